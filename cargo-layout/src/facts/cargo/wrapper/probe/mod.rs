//! Getting debug info for a library's unused types, from a small crate that names them.

mod guesses;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

use self::guesses::{Guesses, MAX_DISCOVERIES};
use super::environment::uninstall;
use super::objects::{DEBUG_INFO, unlinked};
use super::rustc::{Rustc, diagnostics};
use crate::facts::source::{Exports, Index, Probe};
use crate::logging::LogCommand;

/// The probe's name, which starts the paths of its own types.
pub const PROBE: &str = "__layout_probe";
/// A name that two globs of another crate give different meanings is only a warning.
const AMBIGUITY_LINT: &str = "ambiguous_glob_imports";
/// The byte after each string in a crate's metadata. It occurs in no UTF-8 text.
const STRING_TERMINATOR: u8 = 0xC1;
/// The identifiers that rustc 1.100 writes to metadata as an index, and not as a string.
pub const PREDEFINED_SYMBOLS: &str = include_str!("predefined_symbols.txt");

/// A path within the probed library.
pub type Module = Vec<String>;

pub fn import(module: &Module) -> String {
    let path: String = module.iter().map(|name| format!("r#{name}::")).collect();
    format!("use ::probed::{path}*;")
}

/// Which of a probe's lines it is about, counted from the one after the prelude.
pub fn line_of(said: &Diagnostic) -> Option<usize> {
    said.spans.iter().find(|span| span.is_primary)?.line_start.checked_sub(2)
}

/// Returns the name of a struct that is in the debug info of the probe for `crate_name`, if that is intact.
pub fn format_sentinel_name(crate_name: &str) -> String {
    format!("Sentinel_{crate_name}")
}

/// Compiles the probe for the library in `metadata`, into `directory`. Adds to `index` the names that
/// turn out to be generic types, and the probe's command.
pub fn run(
    rustc: &Rustc<'_>,
    metadata: PathBuf,
    directory: &Path,
    exports: &Exports,
    index: &mut Index,
) -> Result<()> {
    let metadata_bytes = fs::read(&metadata)?;
    require_string_terminator(&metadata_bytes, rustc.extra_filename())?;
    let mut probe = describe(rustc, metadata, directory.join("probe.o"))?;
    let predefined = PREDEFINED_SYMBOLS.split_whitespace().filter(|_| exports.has_unexpanded_macro);
    let mut guesses = Guesses::new(exports, identifiers(&metadata_bytes).chain(predefined));
    let file = directory.join("probe.rs");
    loop {
        let (source, lines) = guesses.source(&format_sentinel_name(rustc.crate_name()?));
        fs::write(&file, source)?;
        let Said { errors, .. } = compile(&probe, &file, &probe.object, &[])?;
        if errors.is_empty() {
            break;
        }
        guesses.learn(&errors, &lines)?;
    }
    ensure!(
        !guesses.has_given_up,
        "module discovery stopped at the limit of {MAX_DISCOVERIES} re-exported module paths"
    );
    index.made_generics.append(&mut guesses.generics);
    probe.modules = guesses.modules;
    index.probe = Some(probe);
    Ok(())
}

/// Fails unless `known_string`, which every `metadata` has, is followed by `STRING_TERMINATOR`.
fn require_string_terminator(metadata: &[u8], known_string: &str) -> Result<()> {
    let expected = [known_string.as_bytes(), &[STRING_TERMINATOR]].concat();
    ensure!(
        metadata.windows(expected.len()).rev().any(|window| window == expected),
        "the strings in rustc's metadata no longer end in the byte {STRING_TERMINATOR:#X}"
    );
    Ok(())
}

fn describe(rustc: &Rustc<'_>, metadata: PathBuf, object: PathBuf) -> Result<Probe> {
    let mut command = rustc.for_same_target()?;
    command.args(["--crate-name", PROBE, "--crate-type=rlib", "--edition=2021"]);
    command.args(["--error-format=json", "--cap-lints=allow", "-Ccodegen-units=1"]);
    command.args(unlinked(rustc, false)).args(DEBUG_INFO);
    command.arg(format!("--extern=probed={}", metadata.display()));
    Ok(Probe {
        program: rustc.program.into(),
        arguments: command.get_args().map(|word| word.to_string_lossy().into_owned()).collect(),
        directory: std::env::current_dir()?,
        metadata,
        object,
        modules: BTreeSet::new(),
    })
}

/// What the compiler said of a probe.
pub struct Said {
    /// With the ambiguous names, of which rustc would otherwise take one meaning.
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// `lints` are those to turn on.
pub fn compile(probe: &Probe, source: &Path, object: &Path, lints: &[&str]) -> Result<Said> {
    let mut command = Command::new(&probe.program);
    command.current_dir(&probe.directory).args(&probe.arguments);
    command.args(lints.iter().chain([&AMBIGUITY_LINT]).map(|lint| format!("--force-warn={lint}")));
    // With `-o`, rustc writes its temporary files beside `object`. With `--emit=obj=PATH` it would use the source tree.
    command.args(["--emit=obj", "-o"]).arg(object).arg(source);
    let output = uninstall(&mut command).log().output().context("couldn't run rustc")?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    let (errors, warnings): (Vec<_>, Vec<_>) = diagnostics(&stderr)
        .partition(|said| said.level == DiagnosticLevel::Error || is_ambiguous(said));
    ensure!(
        output.status.success() || !errors.is_empty(),
        "rustc failed with {}: {}",
        output.status,
        stderr.trim_end()
    );
    ensure!(!errors.is_empty() || object.is_file(), "rustc wrote no object file");
    Ok(Said { errors, warnings })
}

pub fn has_code(error: &Diagnostic, code: &str) -> bool {
    error.code.as_ref().is_some_and(|own| own.code == code)
}

pub fn is_ambiguous(error: &Diagnostic) -> bool {
    has_code(error, "E0659") || has_code(error, AMBIGUITY_LINT)
}

pub fn can_be_named(word: &str) -> bool {
    let raw = format!("r#{word}");
    syn::parse_str::<syn::Ident>(&raw).is_ok_and(|name| name == raw)
}

/// The identifiers in a crate's metadata.
/// They include the names that macros make up, which no source has.
pub fn identifiers(metadata: &[u8]) -> impl Iterator<Item = &str> {
    metadata.split(|&byte| byte == STRING_TERMINATOR).filter_map(|chunk| {
        // A symbol is a zero, its length and its text.
        let start = chunk.iter().rev().take(128).position(|&byte| byte == 0)?;
        let (&length, text) = chunk[chunk.len() - start..].split_first()?;
        str::from_utf8(text).ok().filter(|_| usize::from(length) == text.len())
    })
}
