//! Compiling a crate, and getting its records from a second run beside the first.
//!
//! The second run starts once the first meets the derive. It has the same options, and so the same
//! incremental cache, and it fails with each type's record.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::Sender;
use std::{fs, thread};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::semver::Version;
use serde::Deserialize;

use super::collected::Collected;
use super::rustc::Rustc;
use super::{environment, self_test};
use crate::files::remove_directory_if_present;
use crate::logging::LogCommand;
use crate::threads::join_thread;

/// The derive reads these two, and prints the mark.
const MODE: &str = "LAYOUT_REPORT_COLLECT";
const RECORDS: &str = "LAYOUT_REPORT_RECORDS";
const ANNOUNCEMENT: &str = "layout-report:type\t";

pub struct Outcome {
    /// The compiler's messages, for Cargo.
    pub messages: String,
    /// `None` after errors.
    pub collected: Option<Collected>,
    /// The files that the compiler reported writing.
    pub artifacts: Vec<Artifact>,
    pub uses_derive: bool,
    /// Whether a baseline has a version of the derive whose records can't be read.
    pub has_incompatible_derive: bool,
}

/// A notification of rustc's `--json=artifacts`.
#[derive(Clone, Deserialize)]
pub struct Artifact {
    #[serde(rename = "artifact")]
    pub path: PathBuf,
    #[serde(rename = "emit")]
    pub kind: ArtifactKind,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum ArtifactKind {
    DepInfo,
    Metadata,
    #[serde(rename = "obj")]
    Object,
}

/// Compiles the crate with Cargo's arguments.
pub fn check(rustc: &Rustc<'_>) -> Result<Outcome> {
    compile(rustc, &[], rustc.out_dir()?, None)
}

/// Compiles the crate into `out_dir` with `extra_arguments`. Sends each artifact to `sender` once
/// rustc has written it.
pub fn compile(
    rustc: &Rustc<'_>,
    extra_arguments: &[String],
    out_dir: &Path,
    sender: Option<Sender<Artifact>>,
) -> Result<Outcome> {
    // The second run's output directory. If it exists, the previous check found the derive.
    let records_directory = rustc.output("", "collecting")?;
    let create_command = |out_dir: &Path| -> Result<Command> {
        let mut command = rustc.command(extra_arguments, out_dir)?;
        command.env(MODE, format!("collect {}", rustc.seed())).stderr(Stdio::piped());
        Ok(command)
    };
    let collect_records = || {
        fs::create_dir_all(&records_directory)?;
        let output = create_command(&records_directory)?.env(RECORDS, "1").log().output()?;
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        // After a crash or a signal, a broken rule's message may be missing.
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "the rustc that collects the layouts ended with {}",
            output.status
        );
        Ok(stderr)
    };
    thread::scope(|scope| {
        let mut child = create_command(out_dir)?.log().spawn()?;
        let mut second_run = records_directory.exists().then(|| scope.spawn(collect_records));
        let mut versions = BTreeSet::new();
        let mut expected_count = 0;
        let mut messages = String::new();
        let mut artifacts = Vec::new();
        for line in BufReader::new(child.stderr.take().context("rustc has no stderr")?).split(b'\n')
        {
            let line = String::from_utf8_lossy(&line?).into_owned();
            if let Some((version, count)) =
                line.strip_prefix(ANNOUNCEMENT).and_then(|rest| rest.split_once('\t'))
            {
                let version = version.parse::<Version>()?;
                // Only the version has the same format in every release.
                if is_compatible(&version) {
                    expected_count += count.parse::<usize>()?;
                    second_run.get_or_insert_with(|| scope.spawn(collect_records));
                }
                versions.insert(version);
                continue;
            }
            if let Ok(artifact) = serde_json::from_str::<Artifact>(&line) {
                // Sending fails once the receiver has all the artifacts that it waits for.
                sender.iter().for_each(|sender| _ = sender.send(artifact.clone()));
                artifacts.push(artifact);
            }
            messages.extend([&line, "\n"]);
        }
        let has_compiled = child.wait()?.success();
        let records = second_run.map(join_thread);
        let has_incompatible_derive = !versions.iter().all(is_compatible);
        if !environment::is_baseline() {
            require_compatible(&versions)?;
        }
        let uses_derive = !versions.is_empty();
        let mut outcome =
            Outcome { messages, collected: None, artifacts, uses_derive, has_incompatible_derive };
        if !has_compiled {
            return Ok(outcome);
        }
        let Some(records) =
            records.filter(|_| uses_derive && !has_incompatible_derive).transpose()?
        else {
            remove_directory_if_present(&records_directory)?;
            return Ok(Outcome { collected: Some(Collected::default()), ..outcome });
        };
        let collected = Collected::from_stderr(&records)?;
        if !collected.errors.is_empty() {
            // Our own errors look like the user's if rustc has changed their text.
            self_test::verify_records(rustc)?;
            outcome.messages += &collected.errors;
            return Ok(outcome);
        }
        let record_count = collected.reported.iter().filter(|record| record.is_announced).count();
        ensure!(
            record_count == expected_count,
            "{} reported {record_count} of this crate's {expected_count} layouts",
            rustc.describe()?
        );
        Ok(Outcome { collected: Some(collected), ..outcome })
    })
}

fn is_compatible(library: &Version) -> bool {
    let major_and_minor = [library.major, library.minor].map(|number| number.to_string());
    major_and_minor == [env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR")]
}

fn require_compatible(versions: &BTreeSet<Version>) -> Result<()> {
    let ours: Version = env!("CARGO_PKG_VERSION").parse()?;
    let Some(theirs) = versions.iter().find(|version| !is_compatible(version)) else {
        return Ok(());
    };
    let upgrade = match *theirs > ours {
        true => format!("cargo-layout to {theirs}"),
        false => format!("layout-report to {ours} in Cargo.toml"),
    };
    let used: Vec<_> = versions.iter().map(Version::to_string).collect();
    bail!(
        "this crate uses layout-report {}, and cargo-layout {ours} can't read {theirs}; upgrade {upgrade}",
        used.join(" and ")
    )
}
