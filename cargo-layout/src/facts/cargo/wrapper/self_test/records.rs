//! The self-test of the diagnostics that the derive relies on.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use layout_core::__tool::format::{MARK, message};

use super::create_check;
use crate::facts::cargo::wrapper::collected::{Collected, LEVEL_PROBE};
use crate::facts::cargo::wrapper::rustc::{Rustc, diagnostics};
use crate::logging::LogCommand;

const RECORDS_SOURCE: &str = include_str!("../../../../../self-test/records.rs");
const WARNING_SOURCE: &str = include_str!("../../../../../self-test/warning.rs");
/// The length of the message that must arrive whole. It fits the address space of a 16-bit target.
const RECORD_BYTES: usize = 10_000;

pub fn verify(user_crate: &Rustc<'_>, directory: &Path) -> Result<()> {
    let record = format!("{MARK}{}{}", message::RECORD, "x".repeat(RECORD_BYTES));
    let source = RECORDS_SOURCE
        .replace("$RECORD_MESSAGE", &format!("{record:?}"))
        .replace("$FIELD_TYPES_MESSAGE", &format!("\"{MARK}{}\"", message::FIELD_TYPES))
        .replace("$LEVEL_PROBE", LEVEL_PROBE);
    let stderr = compile(user_crate, directory, &source)?;
    let collected = Collected::from_stderr(&stderr)?;
    if let Some(error) = diagnostics(&collected.errors).next() {
        let start = &error.message[..error.message.floor_char_boundary(200)];
        bail!("an error that the derive provokes has unknown wording: `{start}`");
    }
    let reported = collected.reported.iter().find(|reported| reported.message == record);
    let reported = reported.context("a constant's panic doesn't have its whole message")?;
    ensure!(
        source.lines().nth(reported.span.start.line - 1).is_some_and(|line| line.contains(&record)),
        "a `#[track_caller]` panic in a constant isn't reported at its caller"
    );
    let field_types = collected.reported.iter().find(|reported| !reported.is_announced);
    let field_types = field_types.context("a constant isn't evaluated after another has failed")?;
    ensure!(
        field_types.arguments.ends_with("Option<[u8; 3]>, fn(u16) -> u32), 7"),
        "the error for a generic constant doesn't have its type arguments in full"
    );
    ensure!(
        diagnostics(&stderr).any(|diagnostic| diagnostic.message.contains(LEVEL_PROBE)),
        "`unknown_lints` doesn't name the lint"
    );
    let warnings = compile(user_crate, directory, WARNING_SOURCE)?;
    ensure!(
        diagnostics(&warnings).any(|warning| warning.message.contains("<24, 16, (u64, u8)>")),
        "`unused_results` doesn't print the type's arguments, which `#[reorder]` relies on"
    );
    Ok(())
}

/// Checks `source`, and returns the compiler's stderr.
fn compile(user_crate: &Rustc<'_>, directory: &Path, source: &str) -> Result<String> {
    let rustc = create_check(user_crate, directory, source, &[])?;
    let output = rustc.command(&[], directory)?.log().output().context("couldn't run rustc")?;
    Ok(String::from_utf8_lossy(&output.stderr).into_owned())
}
