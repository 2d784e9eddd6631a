//! This program as Cargo's rustc wrapper.
//!
//! Each of the workspace's crates is compiled for real, with only our rules off, and `collect` gets
//! its layouts and broken rules. The findings travel as one diagnostic, which Cargo stores and
//! replays while the crate is fresh.

mod arguments;
mod collect;
mod collected;
mod dep_info;
mod environment;
mod member;
mod objects;
pub(in crate::facts) mod probe;
mod rustc;
mod self_test;
mod survey;

use std::env;
use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use self::arguments::Arguments;
pub use self::environment::is_active;
pub(super) use self::environment::{compute_run_id, install};
pub(in crate::facts) use self::probe::PROBE;
use self::rustc::Rustc;
use self::self_test::VerifyAnalysis;
use super::findings::MARK;
use crate::logging::LogCommand;

/// Runs the compiler in this process's arguments. The self-test passes its types to `verify_analysis`.
pub fn run(verify_analysis: VerifyAnalysis) -> Result<ExitCode> {
    let mut raw_arguments: Vec<OsString> = env::args_os().skip(1).collect();
    // As both wrappers, this program precedes a member's compiler twice.
    let is_wrapped_twice = raw_arguments.first().is_some_and(environment::is_member_wrapper);
    let is_member = is_wrapped_twice || !environment::needs_debug_info();
    raw_arguments.drain(..usize::from(is_wrapped_twice));
    let (program, raw_arguments) = raw_arguments.split_first().context("no compiler to wrap")?;
    let mut unmodified = Command::new(program);
    environment::uninstall(unmodified.args(raw_arguments));
    if environment::is_in_build_script() {
        return run_to_completion(&mut unmodified);
    }
    let mut arguments =
        Arguments::parse(raw_arguments.iter().map(|word| word.to_string_lossy().into_owned()))?;
    if environment::is_baseline() && arguments.value("--cap-lints").is_none() {
        arguments.add("--cap-lints", "warn");
        unmodified.arg("--cap-lints=warn");
    }
    let rustc = Rustc::new(program, arguments);
    let is_check = rustc.arguments.emits("metadata") && !rustc.is_linked();
    if is_member && (is_check || rustc.is_linked()) {
        compile_member(&rustc, verify_analysis)
    } else if is_check {
        objects::prepare_dependency(&rustc)
    } else {
        run_to_completion(&mut unmodified)
    }
}

/// Compiles a member, and prints its findings or the error as a diagnostic for Cargo.
fn compile_member(rustc: &Rustc<'_>, verify_analysis: VerifyAnalysis) -> Result<ExitCode> {
    match member::compile(rustc, verify_analysis) {
        Ok(Some(findings)) => {
            print_diagnostic("note", &format!("{MARK}{}", serde_json::to_string(&findings)?), "");
            return Ok(ExitCode::SUCCESS);
        }
        Ok(None) => {}
        Err(error) => {
            print_diagnostic("error", &format!("{error:#}"), &format!("error: {error:#}\n"))
        }
    }
    Ok(ExitCode::FAILURE)
}

fn print_diagnostic(level: &str, message: &str, rendered: &str) {
    let diagnostic = serde_json::json!({
        "message": message, "level": level, "spans": [], "children": [], "rendered": rendered
    });
    // One write keeps the line whole.
    let line = format!("{diagnostic}\n");
    eprint!("{line}");
}

fn run_to_completion(command: &mut Command) -> Result<ExitCode> {
    // A process that a signal killed has no exit code.
    let code = command.log().status()?.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}
