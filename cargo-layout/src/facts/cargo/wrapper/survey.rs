//! Indexing a member's source and probing its unused types, while the compiler is at work on it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use anyhow::{Context, Result};

use super::collect::{Artifact, ArtifactKind};
use super::dep_info::DepInfo;
use super::probe;
use super::rustc::Rustc;
use crate::facts::source::{self, Cfg, Compilation, Files, Index};

/// syn recurses as deep as the source nests.
pub const STACK_BYTES: usize = 256 << 20;

/// Returns the crate's index, and writes a library's probe to `directory`. It waits for rustc's
/// `artifacts`, and fails if the compiler stops without them.
pub fn run(rustc: &Rustc<'_>, artifacts: Receiver<Artifact>, directory: &Path) -> Result<Index> {
    let cfg = Cfg::new(&rustc.cfg()?);
    let mut received: Vec<Artifact> = Vec::new();
    let mut wait_for = |kind: ArtifactKind| -> Option<PathBuf> {
        loop {
            if let Some(artifact) = received.iter().find(|artifact| artifact.kind == kind) {
                return Some(artifact.path.clone());
            }
            received.push(artifacts.iter().next()?);
        }
    };
    let dep_info = wait_for(ArtifactKind::DepInfo).context("rustc reported no dep-info file")?;
    let used = rustc.externs().map(|(name, _)| name);
    let (mut index, exports) = source::walk(&Compilation {
        root: rustc.arguments.input().context("Cargo gave no source file")?,
        directory: &std::env::current_dir()?,
        cfg,
        files: Files::new(DepInfo::read(&dep_info)?.list_files())?,
        externs: used.chain(["core", "alloc", "std"]).collect(),
    })?;
    if rustc.is_library() {
        let metadata =
            wait_for(ArtifactKind::Metadata).context("rustc reported no metadata file")?;
        let result = probe::run(rustc, metadata, directory, &exports, &mut index);
        index.probe_error = result.err().map(|error| format!("{error:#}"));
    }
    Ok(index)
}
