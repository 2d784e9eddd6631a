//! Compiling one of the workspace's crates, once the compiler has passed the self-test.

use std::path::Path;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use super::collect::{self, Outcome};
use super::dep_info::DepInfo;
use super::environment::{self, RUN_ID};
use super::objects;
use super::rustc::Rustc;
use super::self_test::{self, VerifyAnalysis};
use crate::facts::cargo::findings::{Code, Findings};
use crate::facts::has_dwarf;
use crate::threads::join_thread;

/// Prints the compiler's messages, and returns the crate's findings, or `None` if it doesn't compile.
/// Cargo caches nothing if this fails.
pub fn compile(rustc: &Rustc<'_>, verify_analysis: VerifyAnalysis) -> Result<Option<Findings>> {
    let needs_debug_info = environment::needs_debug_info() && !rustc.is_linked();
    let (compiled, self_test_result) = thread::scope(|scope| {
        let self_test = scope.spawn(|| {
            let has_dwarf = has_dwarf(&rustc.target()?);
            match needs_debug_info && has_dwarf {
                true => self_test::verify_debug_info(rustc, verify_analysis),
                false => Ok(()),
            }
        });
        let compiled = match needs_debug_info {
            true => objects::compile(rustc).map(|(outcome, code)| (outcome, Some(code))),
            false => collect::check(rustc).map(|outcome| (outcome, None)),
        };
        (compiled, join_thread(self_test))
    });
    // The user's errors come first: a target that isn't installed fails the self-test too.
    if let Ok((Outcome { messages, collected: None, .. }, _)) = &compiled {
        eprint!("{messages}");
        return Ok(None);
    }
    self_test_result?;
    let (outcome, code) = compiled?;
    if outcome.uses_derive {
        self_test::verify_records(rustc)?;
    }
    eprint!("{}", outcome.messages);
    let run_id = env::var(RUN_ID)?;
    let dep_info_path = rustc.output("", "d")?;
    let dep_info = DepInfo::read(&dep_info_path)?;
    // The derive turns its rules off for the tool, so a crate with lost records mustn't pass.
    let shows_expansion = dep_info.shows_derive_expansion();
    ensure!(
        outcome.uses_derive || !shows_expansion,
        "#[derive(LayoutReport)] was expanded, but {} didn't forward the macro's stderr, which has the layouts",
        rustc.describe()?
    );
    ensure!(
        shows_expansion || !outcome.uses_derive || outcome.has_incompatible_derive,
        "#[derive(LayoutReport)] was expanded, but the dep-info file of {} has no `env-dep` line for it",
        rustc.describe()?
    );
    dep_info.write(&dep_info_path, &run_id, code.as_ref().map(|code| &*code.validity_marker))?;
    let absolute_inputs = dep_info.list_files().filter(|file| file.is_absolute()).collect();
    Ok(Some(Findings { run_id, absolute_inputs, ..create_findings(rustc, outcome, code)? }))
}

/// Returns the findings of a crate that compiled, without those from its dep-info file.
pub fn create_findings(
    rustc: &Rustc<'_>,
    outcome: Outcome,
    code: Option<Code>,
) -> Result<Findings> {
    let get_file_name =
        |path: &Path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let collected = outcome.collected.context("the crate didn't compile")?;
    Ok(Findings {
        output: get_file_name(&rustc.output("lib", "rmeta")?),
        uses: rustc.externs().map(|(_, path)| get_file_name(path)).collect(),
        target: rustc.target()?,
        run_id: String::new(),
        cross: rustc.arguments.value("--target").is_some(),
        as_test: rustc.arguments.has_flag("--test")
            || rustc.arguments.values("--cfg").any(|cfg| cfg == "test"),
        is_linked: rustc.is_linked(),
        reported: collected.reported,
        texts: collected.texts,
        has_incompatible_derive: outcome.has_incompatible_derive,
        absolute_inputs: Vec::new(),
        code,
    })
}
