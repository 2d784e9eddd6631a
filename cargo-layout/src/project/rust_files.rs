//! Finding the Rust files under some directories.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8Path;
use walkdir::{DirEntry, WalkDir};

/// Each file comes once, though one of the directories may lie in another.
pub fn rust_files<'a>(
    directories: impl Iterator<Item = &'a Utf8Path>,
    enters: impl Fn(&DirEntry) -> bool + Copy,
) -> Result<Vec<PathBuf>> {
    let all: BTreeSet<_> = directories.collect();
    let is_outermost =
        |directory: &&Utf8Path| directory.ancestors().skip(1).all(|outer| !all.contains(outer));
    let outermost: Vec<_> = all.iter().copied().filter(is_outermost).collect();
    let mut files = Vec::new();
    for directory in outermost.into_iter().filter(|directory| directory.is_dir()) {
        for entry in WalkDir::new(directory).into_iter().filter_entry(enters) {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "rs") && path.is_file() {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// Reads a file that may be no part of any crate, and so needn't be UTF-8.
pub fn read_lossily(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("couldn't read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
