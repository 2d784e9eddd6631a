//! The command that Cargo meant to run.

use std::ffi::OsString;
use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

use super::arguments::Arguments;
use super::environment::uninstall;
use crate::hash::compute_stable_hash;
use crate::logging::LogCommand;
use crate::project::identify_tool;

pub struct Rustc<'a> {
    pub program: &'a OsString,
    pub arguments: Arguments,
    /// The output of `rustc -vV`.
    version: OnceLock<String>,
}

impl<'a> Rustc<'a> {
    pub fn new(program: &'a OsString, arguments: Arguments) -> Rustc<'a> {
        Rustc { program, arguments, version: OnceLock::new() }
    }

    /// Whether the build itself will run it: a build script, a proc macro, or a dependency of one.
    pub fn is_linked(&self) -> bool {
        self.arguments.emits("link")
    }

    /// Whether it can export types.
    pub fn is_library(&self) -> bool {
        self.arguments.values("--crate-type").any(|kind| kind.ends_with("lib"))
    }

    /// A number that stands for the crate.
    pub fn seed(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        self.arguments.codegen("metadata").for_each(|metadata| hasher.write(metadata.as_bytes()));
        hasher.finish()
    }

    /// Identifies the compiler, the target and the options that can change the self-test's result.
    pub fn compute_compiler_id(&self) -> Result<u64> {
        // A bare name is a program on `PATH`, which only its version identifies.
        let program = Path::new(self.program);
        let file = program.is_file().then(|| program.metadata()).transpose()?;
        let file = file.map(|file| anyhow::Ok((file.len(), file.modified()?))).transpose()?;
        let options = self.arguments.only(|name, value| match name {
            "--codegen" => {
                value.starts_with("dwarf-version") || value.starts_with("symbol-mangling")
            }
            _ => ["--target", "--sysroot", "-Z"].contains(&name),
        });
        Ok(compute_stable_hash((identify_tool()?, program, file, self.read_version()?, options)))
    }

    /// The compiler's version and target, for a message.
    pub fn describe(&self) -> Result<String> {
        let version = self.read_version()?.lines().next().context("`rustc -vV` printed nothing")?;
        Ok(format!("{version} for {}", self.target()?))
    }

    pub fn out_dir(&self) -> Result<&Path> {
        self.arguments.value("--out-dir").map(Path::new).context("Cargo gave no output directory")
    }

    /// Returns the path in `--out-dir` that rustc documents for an output of this kind.
    pub fn output(&self, prefix: &str, extension: &str) -> Result<PathBuf> {
        Ok(self.out_dir()?.join(self.format_output_name(prefix, extension)?))
    }

    fn format_output_name(&self, prefix: &str, extension: &str) -> Result<String> {
        Ok(format!("{prefix}{}{}.{extension}", self.crate_name()?, self.extra_filename()))
    }

    pub fn crate_name(&self) -> Result<&str> {
        self.arguments.value("--crate-name").context("Cargo gave no crate name")
    }

    /// The suffix of the crate's output files, which may be empty.
    pub fn extra_filename(&self) -> &str {
        self.arguments.codegen("extra-filename").next_back().unwrap_or("")
    }

    /// The name and the file of each crate that it uses.
    pub fn externs(&self) -> impl Iterator<Item = (&str, &Path)> {
        let named = self.arguments.values("--extern").filter_map(|used| used.split_once('='));
        named.map(|(name, path)| (name, Path::new(path)))
    }

    /// With Cargo's arguments and these. Paths stay real, as the tool has to open the files.
    pub fn command(&self, more: &[String], out_dir: &Path) -> Result<Command> {
        let mut words = self.arguments.without(&["--remap-path-prefix", "--out-dir"]);
        words.extend_from_slice(more);
        words.push(format!("--out-dir={}", out_dir.display()));
        let file = out_dir.join(self.format_output_name("", "arguments")?);
        self.with_words(words, &file)
    }

    /// Returns the command for another crate on the same target, with the same dependencies.
    pub fn for_same_target(&self) -> Result<Command> {
        self.with_words(self.list_target_arguments(), &self.output("", "probe.arguments")?)
    }

    /// Returns the arguments of `for_same_target`.
    pub fn list_target_arguments(&self) -> Vec<String> {
        let mut words = self.arguments.only(|name, value| match name {
            "--codegen" => {
                !value.starts_with("incremental") && !value.starts_with("extra-filename")
            }
            _ => ["--target", "--sysroot", "--extern", "-L", "-Z"].contains(&name),
        });
        // Cargo passes `-L` only for indirect dependencies. For the other crate, all are indirect.
        let directories = self.externs().filter_map(|(_, file)| file.parent());
        words.extend(directories.map(|directory| format!("-Ldependency={}", directory.display())));
        words
    }

    /// They go through the file if Cargo's own did.
    fn with_words(&self, mut words: Vec<String>, file: &Path) -> Result<Command> {
        if self.arguments.came_in_file {
            fs::write(file, words.join("\n"))?;
            words = vec![format!("@{}", file.display())];
        }
        let mut command = Command::new(self.program);
        uninstall(command.args(words));
        Ok(command)
    }

    /// The `cfg` options that are set, one to a line.
    pub fn cfg(&self) -> Result<String> {
        let words = self.arguments.without(&["--remap-path-prefix", "--extern"]);
        let mut command = self.with_words(words, &self.output("", "cfg.arguments")?)?;
        let output = command.arg("--print=cfg").log().output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`rustc --print=cfg` failed: {stderr}");
        Ok(String::from_utf8(output.stdout)?)
    }

    pub fn target(&self) -> Result<String> {
        let Some(target) = self.arguments.value("--target") else {
            let host = self.read_version()?.lines().find_map(|line| line.strip_prefix("host: "));
            return Ok(host.context("`rustc -vV` printed no host")?.to_owned());
        };
        // A custom target is a path to its specification.
        Ok(target.rsplit(['/', '\\']).next().unwrap_or(target).trim_end_matches(".json").to_owned())
    }

    /// Returns the output of `rustc -vV`, which is run once.
    fn read_version(&self) -> Result<&str> {
        if let Some(version) = self.version.get() {
            return Ok(version);
        }
        let output = Command::new(self.program).arg("-vV").log().output();
        let output = output.context("couldn't run `rustc -vV`")?;
        ensure!(output.status.success(), "`rustc -vV` failed with {}", output.status);
        let version = String::from_utf8(output.stdout)?;
        Ok(self.version.get_or_init(|| version))
    }
}

/// What the compiler wrote as JSON.
pub fn diagnostics(stderr: &str) -> impl Iterator<Item = Diagnostic> {
    stderr.lines().filter_map(|line| serde_json::from_str(line).ok())
}

pub fn errors(stderr: &str) -> Vec<Diagnostic> {
    diagnostics(stderr).filter(|said| said.level == DiagnosticLevel::Error).collect()
}
