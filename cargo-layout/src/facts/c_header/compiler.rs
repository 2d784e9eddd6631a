//! Choosing and running the C compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::flags::harmless;
use super::target::{MISMATCH, Triple};
use crate::logging::LogCommand;

#[derive(PartialEq)]
pub struct Headers {
    pub files: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// What the paths in the flags are relative to.
    pub directory: PathBuf,
}

/// The name of the source file, by which the compiler's errors refer to it.
pub const SOURCE: &str = "layout_probe.c";
/// Where this machine keeps its own C library's headers.
const HOST_HEADERS: &str = "/usr/include/";

pub struct Compiler<'a> {
    tool: Tool,
    headers: &'a Headers,
    scratch: TempDir,
}

struct Tool {
    program: OsString,
    arguments: Vec<OsString>,
    is_clang: bool,
}

/// Which of the headers' types the debug info has.
#[derive(Clone, Copy, PartialEq)]
pub enum Described {
    All,
    Used,
}

pub enum Failure {
    CannotRun(std::io::Error),
    Refused(String),
}

impl<'a> Compiler<'a> {
    /// The first compiler that really is for this target, and its object with the headers' types.
    pub fn find(headers: &'a Headers, target: Triple<'_>) -> Result<(Compiler<'a>, PathBuf)> {
        // Without a definition, some compilers write no debug info at all.
        let source = target.guard() + "char layout_probe;\n";
        let mut problems = Vec::new();
        for tool in candidates(target) {
            let mut compiler = Compiler { tool, headers, scratch: TempDir::new()? };
            let mut outcome = compiler.compile(&source, Described::All);
            let is_foreign = compiler.tool.is_clang && !target.shares_headers_with(Triple::HOST);
            let hides_host_headers = is_foreign
                && match &outcome {
                    Err(Failure::Refused(errors)) => names_host_header(errors),
                    Err(Failure::CannotRun(_)) => false,
                    Ok(_) => compiler.used_host_headers(target)?,
                };
            if hides_host_headers {
                // clang takes this machine's headers for any target. Its own stdint.h and the like stay.
                compiler.tool.arguments.push("-nostdlibinc".into());
                outcome = compiler.compile(&source, Described::All);
            }
            let errors = match outcome {
                Ok(object) => return Ok((compiler, object)),
                Err(Failure::Refused(errors)) => errors,
                Err(Failure::CannotRun(error)) => {
                    problems.push(format!(
                        "couldn't run the C compiler {:?}: {error}",
                        compiler.tool.program
                    ));
                    continue;
                }
            };
            let program = compiler.tool.program.clone();
            let none = Headers {
                files: Vec::new(),
                flags: Vec::new(),
                directory: headers.directory.clone(),
            };
            let unfit =
                match (Compiler { headers: &none, ..compiler }).compile(&source, Described::Used) {
                    Err(Failure::Refused(errors)) => errors,
                    _ if errors.contains(MISMATCH) => errors,
                    _ => bail!(refusal(&program, target, &errors, hides_host_headers)),
                };
            let said = unfit.lines().next().filter(|_| !unfit.contains(MISMATCH));
            let said = said.map(|line| format!(": {line}")).unwrap_or_default();
            problems
                .push(format!("the C compiler {program:?} doesn't compile for {}{said}", target.0));
        }
        bail!(
            "{}\nhelp: name another in CC or CC_{}; clang compiles for any target",
            problems.join("\n"),
            target.0.replace(['-', '.'], "_")
        )
    }

    /// The object for the headers and `source`.
    pub fn compile(&self, source: &str, described: Described) -> Result<PathBuf, Failure> {
        let input = self.scratch.path().join(SOURCE);
        let object = self.scratch.path().join("probe.o");
        fs::write(&input, source).map_err(Failure::CannotRun)?;
        let flags = self
            .tool
            .arguments
            .iter()
            .cloned()
            .chain(self.headers.flags.iter().map(OsString::from));
        let mut command = Command::new(&self.tool.program);
        command.current_dir(&self.headers.directory).args(["-g", "-gdwarf"]).args(harmless(flags));
        command.args(["-fno-lto", "-w", "-MD", "-MF"]).arg(self.included());
        command.args((described == Described::All).then_some("-fno-eliminate-unused-debug-types"));
        // Each error names a question to drop, so one run must give them all.
        command.args(self.tool.is_clang.then_some("-ferror-limit=0"));
        for header in &self.headers.files {
            command.arg("-include").arg(located(header));
        }
        let output = command
            .arg("-c")
            .arg(input)
            .arg("-o")
            .arg(&object)
            .log()
            .output()
            .map_err(Failure::CannotRun)?;
        if output.status.success() {
            Ok(object)
        } else {
            Err(Failure::Refused(String::from_utf8_lossy(&output.stderr).into_owned()))
        }
    }

    /// Where the compiler lists the files that it read.
    fn included(&self) -> PathBuf {
        self.scratch.path().join("probe.d")
    }

    /// Debian shares that directory between targets, and has a smaller one beside it for each.
    fn used_host_headers(&self, target: Triple<'_>) -> Result<bool> {
        let list = fs::read(self.included()).context("the C compiler didn't list its inputs")?;
        let list = String::from_utf8_lossy(&list);
        let has_own = target.multiarch().is_some_and(|name| list.contains(&format!("/{name}/")));
        Ok(!has_own && names_host_header(&list))
    }
}

fn names_host_header(text: &str) -> bool {
    text.split_whitespace().any(|word| word.starts_with(HOST_HEADERS))
}

fn refusal(
    program: &OsString,
    Triple(target): Triple<'_>,
    errors: &str,
    hides_host_headers: bool,
) -> String {
    let mut text = format!(
        "the C compiler {program:?} refused the header for {target}\n{}\n",
        errors.trim_end()
    );
    if hides_host_headers {
        text +=
            "note: this machine's system headers aren't the target's, so they weren't searched\n";
    }
    text + "help: pass what it needs with --c-flag, such as --c-flag=-I<directory>, --c-flag=-D<name> or --c-flag=--sysroot=<directory>"
}

/// The compiler that the `cc` crate picks and, unless the user named that one, clang after it.
fn candidates(target: Triple<'_>) -> impl Iterator<Item = Tool> {
    let mut build = cc::Build::new();
    build.target(target.0).host(Triple::HOST.0).opt_level(0).debug(false).warnings(false);
    build.cargo_metadata(false).cargo_warnings(false);
    if target.has_short_enums() {
        build.flag("-fshort-enums");
    }
    let tool_of = |tool: cc::Tool| {
        let command = tool.to_command();
        let arguments = command.get_args().map(ToOwned::to_owned).collect();
        Tool {
            program: command.get_program().to_owned(),
            arguments,
            is_clang: tool.is_like_clang(),
        }
    };
    // cl.exe writes no DWARF, and gcc has no MSVC targets.
    let is_usable =
        |tool: &cc::Tool| !tool.is_like_msvc() && (tool.is_like_clang() || !target.is_msvc());
    let picked = build.try_get_compiler().ok().filter(is_usable).map(tool_of);
    let tries_clang = picked.is_none() || variables("CC", target).next().is_none();
    // cc gives up on an Apple target without Xcode, and on a target that it doesn't know.
    let clang = move || {
        build.compiler("clang").try_get_compiler().map_or_else(|_| plain_clang(target), tool_of)
    };
    picked.into_iter().chain(tries_clang.then(|| std::iter::once_with(clang)).into_iter().flatten())
}

fn plain_clang(target: Triple<'_>) -> Tool {
    let mut arguments = vec![format!("--target={}", target.0).into()];
    for flags in variables("CFLAGS", target) {
        arguments.extend(flags.split_whitespace().map(OsString::from));
    }
    Tool { program: "clang".into(), arguments, is_clang: true }
}

/// The values of a variable under each name that the `cc` crate knows, the most general first.
fn variables(name: &str, target: Triple<'_>) -> impl Iterator<Item = String> {
    let role = if target == Triple::HOST { "HOST" } else { "TARGET" };
    let names = [
        name.to_owned(),
        format!("{role}_{name}"),
        format!("{name}_{}", target.0.replace(['-', '.'], "_")),
        format!("{name}_{}", target.0),
    ];
    names.into_iter().filter_map(|name| env::var(name).ok()).filter(|value| !value.is_empty())
}

/// A name that is no file here is left for the compiler to find, as in `#include <..>`.
pub fn located(header: &Path) -> PathBuf {
    dunce::canonicalize(header).unwrap_or_else(|_| header.to_owned())
}
