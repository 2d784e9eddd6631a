//! Having a check generate code as well, for the debug info that comes with it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::Diagnostic;

use super::collect::{self, ArtifactKind, Outcome};
use super::rustc::{Rustc, errors};
use super::{run_to_completion, survey};
use crate::facts::cargo::findings::{Code, CompileError, Reach};
use crate::facts::has_dwarf;
use crate::facts::source::Index;
use crate::files::{ignore_not_found, remove_directory_if_present};
use crate::project::HOST;
use crate::threads::join_thread;

/// The extension of a crate's work directory. It has all that the wrapper generates for the crate.
const WORK_DIRECTORY: &str = "layout";
const INDEX_FILE: &str = "index.json";
const VALIDITY_MARKER: &str = "valid";
/// Cargo treats an input with an mtime after the build's start as modified.
const MARKER_AGE: Duration = Duration::from_secs(24 * 60 * 60);
pub const DEBUG_INFO: [&str; 2] = ["-Cdebuginfo=2", "-Cstrip=none"];

/// One way to generate a member's code.
#[derive(Clone, Copy)]
struct Attempt {
    reach: Reach,
    /// Assembly may refer to what is local to its unit.
    in_one_unit: bool,
    /// Code may compile only once the optimiser has removed some.
    keeps_optimisation: bool,
}

/// The most types, and the quickest.
const BEST: Attempt =
    Attempt { reach: Reach::DeadCode, in_one_unit: false, keeps_optimisation: false };
/// Each is nearer to the user's own build than the one before.
const FALLBACKS: [Attempt; 3] = [
    Attempt { in_one_unit: true, ..BEST },
    Attempt { reach: Reach::LiveCode, in_one_unit: true, keeps_optimisation: false },
    Attempt { reach: Reach::LiveCode, in_one_unit: true, keeps_optimisation: true },
];

/// Checks a member, and generates as much of its code as compiles.
pub fn compile(rustc: &Rustc<'_>) -> Result<(Outcome, Code)> {
    let directory = &rustc.output("", WORK_DIRECTORY)?;
    let mut code = Code {
        reach: Reach::Nothing,
        objects: Vec::new(),
        index: None,
        validity_marker: directory.join(VALIDITY_MARKER),
        error: None,
    };
    let mut last = attempt(rustc, BEST, directory)?;
    let mut reach = BEST.reach;
    if last.index.is_none() {
        let checked = collect::check(rustc)?;
        if checked.collected.is_none() {
            return Ok((checked, code));
        }
        for fallback in FALLBACKS {
            if fallback.reach == Reach::LiveCode {
                code.error.get_or_insert_with(|| first_error(&last.outcome.messages));
            }
            last = attempt(rustc, fallback, directory)?;
            reach = fallback.reach;
            if last.index.is_some() {
                break;
            }
        }
        if last.index.is_none() {
            return Ok((
                checked,
                Code { error: Some(first_error(&last.outcome.messages)), ..code },
            ));
        }
    }
    let AttemptResult { outcome, index } = last;
    code.reach = reach;
    code.objects = publish_artifacts(rustc, &outcome)?;
    code.index = Some(directory.join(INDEX_FILE));
    fs::write(directory.join(INDEX_FILE), serde_json::to_vec(&index)?)?;
    // Without the marker Cargo compiles the crate again, so a failure isn't cached.
    if code.error.is_none() && index.is_some_and(|index| index.probe_error.is_none()) {
        File::create(&code.validity_marker)?.set_modified(SystemTime::now() - MARKER_AGE)?;
    }
    Ok((outcome, code))
}

struct AttemptResult {
    outcome: Outcome,
    /// `None` if the crate didn't compile.
    index: Option<Index>,
}

/// Compiles the crate into `directory`, which is emptied first.
fn attempt(rustc: &Rustc<'_>, attempt: Attempt, directory: &Path) -> Result<AttemptResult> {
    remove_directory_if_present(directory)?;
    fs::create_dir_all(directory)?;
    let units = match rustc.arguments.codegen("incremental").next() {
        _ if attempt.in_one_unit => 1,
        // Each unit repeats the types that it uses, so more of them cost more to read than they save.
        Some(_) => 48,
        None => 4,
    };
    let mut options = unlinked(rustc, attempt.keeps_optimisation);
    options.extend(DEBUG_INFO.into_iter().chain(["--emit=obj"]).map(str::to_owned));
    // A library for C alone has no metadata, which the probe needs.
    let is_for_c = |kind: &str| ["cdylib", "staticlib"].contains(&kind);
    if rustc.is_library() && rustc.arguments.values("--crate-type").all(is_for_c) {
        options.push("--crate-type=rlib".to_owned());
    }
    options.push(format!("-Ccodegen-units={units}"));
    options.extend((attempt.reach == Reach::DeadCode).then(|| "-Clink-dead-code".to_owned()));
    let (sender, artifacts) = mpsc::channel();
    thread::scope(|scope| {
        let surveyor = thread::Builder::new().stack_size(survey::STACK_BYTES);
        let survey = surveyor.spawn_scoped(scope, || survey::run(rustc, artifacts, directory))?;
        let outcome = collect::compile(rustc, &options, directory, Some(sender))?;
        let index = join_thread(survey);
        // After a compile error, the survey lacks its inputs.
        let index = outcome.collected.is_some().then_some(index).transpose()?;
        Ok(AttemptResult { outcome, index })
    })
}

/// Copies the outputs that Cargo asked for to its `--out-dir`, and returns the object files.
fn publish_artifacts(rustc: &Rustc<'_>, outcome: &Outcome) -> Result<Vec<PathBuf>> {
    let mut objects = Vec::new();
    for artifact in &outcome.artifacts {
        let shown = artifact.path.display();
        ensure!(artifact.path.is_file(), "rustc reported the output {shown}, which is missing");
        match artifact.kind {
            ArtifactKind::Object => objects.push(artifact.path.clone()),
            ArtifactKind::DepInfo | ArtifactKind::Metadata => {
                let name = artifact.path.file_name().context("rustc's output has no file name")?;
                let destination = rustc.out_dir()?.join(name);
                // The old file may be a hard link into the incremental cache.
                ignore_not_found(fs::remove_file(&destination))?;
                fs::copy(&artifact.path, destination)?;
            }
        }
    }
    ensure!(
        !objects.is_empty(),
        "{} reported no object file for `{}`, so its debug info can't be read",
        rustc.describe()?,
        rustc.crate_name()?
    );
    Ok(objects)
}

/// Generating a member's code takes its dependencies' MIR, which rustc only keeps if it generates
/// theirs. Bitcode is the cheapest way to ask.
pub fn prepare_dependency(rustc: &Rustc<'_>) -> Result<ExitCode> {
    let mut options = unlinked(rustc, false);
    options.extend(["--emit=llvm-bc", "-Cdebuginfo=0", "-Ccodegen-units=1"].map(str::to_owned));
    let code = run_to_completion(&mut rustc.command(&options, rustc.out_dir()?)?)?;
    ignore_not_found(fs::remove_file(rustc.output("", "bc")?))?;
    Ok(code)
}

/// Options for generating code that nothing will run, with the same `cfg`s as before.
pub fn unlinked(rustc: &Rustc<'_>, keeps_optimisation: bool) -> Vec<String> {
    let arguments = &rustc.arguments;
    let mut options = vec!["-Clto=off", "-Clinker-plugin-lto=off"];
    // rustc rejects this on targets without DWARF.
    if has_dwarf(arguments.value("--target").unwrap_or(HOST)) {
        options.push("-Csplit-debuginfo=off");
    }
    let is_optimised = arguments.has_flag("-O")
        || arguments.codegen("opt-level").next_back().is_some_and(|level| level != "0");
    if !keeps_optimisation {
        options.push("-Copt-level=0");
    }
    if is_optimised && arguments.codegen("debug-assertions").next().is_none() {
        options.push("-Cdebug-assertions=off");
    }
    options.into_iter().map(str::to_owned).collect()
}

pub fn first_error(messages: &str) -> CompileError {
    match errors(messages).into_iter().next() {
        Some(Diagnostic { message, rendered, .. }) => {
            CompileError { rendered: rendered.unwrap_or_else(|| message.clone()), message }
        }
        // LLVM writes plain text.
        None => CompileError {
            message: "the compiler stopped".to_owned(),
            rendered: messages.to_owned(),
        },
    }
}
