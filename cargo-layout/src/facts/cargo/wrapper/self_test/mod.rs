//! Checks that the compiler behaves as the tool assumes, once for each compiler and target.
//!
//! `docs/architecture.md` lists the assumptions. Each test compiles an embedded crate with the target
//! arguments of the user's crate, and reads the result with the code that reads the user's.

mod debug_info;
mod records;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};

pub use self::debug_info::VerifyAnalysis;
use super::arguments::Arguments;
use super::environment;
use super::rustc::Rustc;
use crate::files::remove_directory_if_present;

const CRATE_NAME: &str = "layout_self_test";
const PASSED: &str = "passed\n";

/// Verifies how `rustc` describes types in debug info, and passes those types to `verify_analysis`.
pub fn verify_debug_info(rustc: &Rustc<'_>, verify_analysis: VerifyAnalysis) -> Result<()> {
    run_once(rustc, "debug-info", |directory| debug_info::verify(rustc, directory, verify_analysis))
}

/// Verifies how `rustc` reports the failing constants that carry the derive's records.
pub fn verify_records(rustc: &Rustc<'_>) -> Result<()> {
    run_once(rustc, "records", |directory| records::verify(rustc, directory))
}

/// Runs `test` in an empty directory, unless the test of this `name` has passed with this compiler.
fn run_once(rustc: &Rustc<'_>, name: &str, test: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let cache_directory = environment::get_self_test_directory()?;
    let directory = cache_directory.join(format!("{name}-{:016x}", rustc.compute_compiler_id()?));
    let result_path = directory.with_extension("result");
    let open_result = || {
        fs::create_dir_all(&cache_directory)?;
        let file = File::options().read(true).append(true).create(true).open(&result_path)?;
        // Wrappers run in parallel. The others wait here for the first one's result.
        file.lock()?;
        std::io::Result::Ok(file)
    };
    let mut result_file =
        open_result().with_context(|| format!("couldn't open {}", result_path.display()))?;
    let mut result = Vec::new();
    result_file.read_to_end(&mut result)?;
    if result.ends_with(PASSED.as_bytes()) {
        return Ok(());
    }
    let compiler = rustc.describe()?;
    log::debug!("running the {name} self-test on {compiler}");
    remove_directory_if_present(&directory)?;
    fs::create_dir_all(&directory)?;
    test(&directory).map_err(|error| {
        anyhow!(
            "{compiler} failed cargo-layout's self-test: {error:#}\n\
             help: its layouts can't be trusted; upgrade cargo-layout, or use an earlier compiler"
        )
    })?;
    remove_directory_if_present(&directory)?;
    Ok(result_file.write_all(PASSED.as_bytes())?)
}

/// Writes `source` to `directory`, and returns a check of it for the target of `user_crate`.
fn create_check<'a>(
    user_crate: &Rustc<'a>,
    directory: &Path,
    source: &str,
    extra_arguments: &[&str],
) -> Result<Rustc<'a>> {
    let file = directory.join("lib.rs");
    fs::write(&file, source)?;
    let arguments = [
        "--crate-type=lib",
        "--edition=2021",
        "--emit=dep-info,metadata",
        "--error-format=json",
        "--json=artifacts",
        "-Cextra-filename=-self-test",
    ];
    let mut all_arguments = user_crate.list_target_arguments();
    all_arguments.extend(arguments.iter().chain(extra_arguments).map(ToString::to_string));
    all_arguments.push(format!("--crate-name={CRATE_NAME}"));
    all_arguments.push(format!("--out-dir={}", directory.display()));
    all_arguments.push(file.to_string_lossy().into_owned());
    let mut arguments = Arguments::parse(all_arguments.into_iter())?;
    arguments.came_in_file = user_crate.arguments.came_in_file;
    Ok(Rustc::new(user_crate.program, arguments))
}
