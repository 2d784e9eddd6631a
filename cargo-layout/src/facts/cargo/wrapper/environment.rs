//! The environment variables through which the tool configures itself as Cargo's rustc wrapper.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::project::{Age, Workspace, identify_tool};

/// The result of `compute_run_id`. Its presence makes this program the wrapper.
pub const RUN_ID: &str = "LAYOUT_REPORT_RUN_ID";
/// The directory in which passed self-tests are recorded.
const SELF_TEST_DIRECTORY: &str = "LAYOUT_REPORT_SELF_TEST_DIRECTORY";
/// Set when the wrapper runs for every crate, to make debug info.
const DEBUG_INFO: &str = "LAYOUT_REPORT_DEBUG_INFO";
/// Set for the baseline of `diff`.
const BASELINE: &str = "LAYOUT_REPORT_BASELINE";
/// Cargo sets this for build scripts, and not for the compiler.
const BUILD_SCRIPT_VARIABLE: &str = "CARGO_CFG_TARGET_ARCH";
const MEMBER_WRAPPER: &str = "RUSTC_WORKSPACE_WRAPPER";
const GLOBAL_WRAPPER: &str = "RUSTC_WRAPPER";

/// Identifies this build of the tool and the root of `workspace`. Cargo itself doesn't distinguish
/// two checkouts that share a target directory.
pub fn compute_run_id(workspace: &Workspace) -> Result<String> {
    Ok(format!("{:016x}", crate::hash::compute_stable_hash((identify_tool()?, workspace.root()))))
}

/// Makes `cargo` run this program as its rustc wrapper.
pub fn install(cargo: &mut Command, workspace: &Workspace, needs_debug_info: bool) -> Result<()> {
    let tool = dunce::canonicalize(env::current_exe()?)?;
    cargo
        .env(RUN_ID, compute_run_id(workspace)?)
        .env(SELF_TEST_DIRECTORY, workspace.ensure_tool_directory()?.join("self-test"))
        .env_remove(BUILD_SCRIPT_VARIABLE);
    let (directory, name) =
        tool.parent().zip(tool.file_name()).context("the tool's path has no directory")?;
    match workspace.age {
        Age::WorkingTree => cargo.env(MEMBER_WRAPPER, &tool),
        // Cargo keeps separate artifacts for each spelling of the wrapper. Its cache of rustc's
        // answers goes by the resolved path, so a bare name keeps that valid for both builds.
        Age::Past => cargo.env(MEMBER_WRAPPER, name).env(BASELINE, "1"),
    };
    if needs_debug_info {
        // Both builds get one `PATH`, since a shared dependency's build script may depend on it.
        cargo.env("PATH", append_to_search_path(directory)?);
        cargo.env(GLOBAL_WRAPPER, &tool).env(DEBUG_INFO, "1");
    }
    Ok(())
}

/// Returns the value of `PATH`, with `directory` at its end unless it has that already.
fn append_to_search_path(directory: &Path) -> Result<OsString> {
    let mut directories = Vec::from_iter(env::var_os("PATH").iter().flat_map(env::split_paths));
    if !directories.iter().any(|other| other == directory) {
        directories.push(directory.to_owned());
    }
    env::join_paths(directories)
        .with_context(|| format!("couldn't add {} to PATH", directory.display()))
}

/// Removes the wrapper from the environment of `compiler`, since a proc macro may run Cargo.
pub fn uninstall(compiler: &mut Command) -> &mut Command {
    compiler.env_remove(MEMBER_WRAPPER).env_remove(RUN_ID).env_remove(BASELINE);
    if needs_debug_info() {
        compiler.env_remove(GLOBAL_WRAPPER).env_remove(DEBUG_INFO);
    }
    compiler
}

pub fn is_active() -> bool {
    env::var_os(RUN_ID).is_some()
}

pub fn needs_debug_info() -> bool {
    env::var_os(DEBUG_INFO).is_some()
}

pub fn is_baseline() -> bool {
    env::var_os(BASELINE).is_some()
}

pub fn is_in_build_script() -> bool {
    env::var_os(BUILD_SCRIPT_VARIABLE).is_some()
}

/// Whether `program` is this tool, as the wrapper for the workspace's members.
pub fn is_member_wrapper(program: &OsString) -> bool {
    env::var_os(MEMBER_WRAPPER).as_ref() == Some(program)
}

pub fn get_self_test_directory() -> Result<PathBuf> {
    let directory = env::var_os(SELF_TEST_DIRECTORY);
    Ok(directory.with_context(|| format!("{SELF_TEST_DIRECTORY} isn't set"))?.into())
}
