//! A user's package in a temporary directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::Run;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The `bin` directory of the toolchain whose prefix is in this environment variable.
pub fn toolchain(variable: &str) -> PathBuf {
    Path::new(&std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} isn't set")))
        .join("bin")
}

pub struct Project {
    directory: TempDir,
    /// Shared by default, so that the dependencies are built once.
    pub target_directory: PathBuf,
}

impl Project {
    /// An empty directory with a space in its path, and the repository's locked versions.
    pub fn empty() -> Project {
        let directory = tempfile::Builder::new().prefix("layout test ").tempdir().unwrap();
        fs::copy(repository().join("Cargo.lock"), directory.path().join("Cargo.lock")).unwrap();
        Project { directory, target_directory: crate::lanes::target_directory() }
    }

    /// A package that depends on `layout-report`, with `file` as its only source.
    pub fn new(name: &str, file: &str, source: &str) -> Project {
        let project = Project::empty();
        project.write("Cargo.toml", &Project::manifest(name, ""));
        project.write(file, source);
        project
    }

    /// A manifest that ends in `[dependencies]`, `layout-report` and then `rest`.
    pub fn manifest(name: &str, rest: &str) -> String {
        // Cargo takes packages of one name and version in a shared target directory for the same.
        let unique = fastrand::u32(..);
        format!(
            "[package]\nname = {name:?}\nversion = \"0.1.{unique}\"\nedition = \"2024\"\n\n\
             [dependencies]\nlayout-report = {{ path = {:?} }}\n{rest}",
            repository()
        )
    }

    /// Gives it a target directory that no other project shares.
    pub fn build_apart(&mut self) {
        self.target_directory = self.path("target");
    }

    pub fn root(&self) -> &Path {
        self.directory.path()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root().join(file)
    }

    pub fn write(&self, file: &str, contents: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap_or_else(|error| panic!("{file}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = self.read(file);
        assert!(text.contains(from), "{file} doesn't contain {from}");
        self.write(file, &text.replace(from, to));
    }

    /// Runs `check` with the edit made, and then undoes it.
    #[track_caller]
    pub fn while_edited(&self, file: &str, from: &str, to: &str, check: impl FnOnce() -> Run) {
        let before = self.read(file);
        self.edit(file, from, to);
        check();
        self.write(file, &before);
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env("CARGO_TARGET_DIR", &self.target_directory);
        // Each project is built once, so these would only fill the disk.
        command.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_STRIP", "debuginfo");
        command
            .env("CARGO_TERM_COLOR", "never")
            .env_remove("RUSTFLAGS")
            .env_remove("RUST_BACKTRACE");
        command
    }

    /// Runs Git with these space-separated arguments, which must succeed.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> Run {
        let identity =
            "-c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false";
        Run::of(self.command("git").args(identity.split(' ')).args(arguments.split(' '))).succeeds()
    }

    /// Commits everything, in a new repository if there is none.
    pub fn commit(&self) {
        for arguments in ["init -q", "add -A", "commit -q --allow-empty -m state"] {
            self.git(arguments);
        }
    }

    /// Runs `cargo build`, and returns every output file that Cargo reports.
    pub fn build_and_list_artifacts(&self) -> Vec<PathBuf> {
        let stdout = self.cargo("build --message-format=json").succeeds().stdout;
        let messages = stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let artifacts = messages.filter(|message| message["reason"] == "compiler-artifact");
        let parse_files = |mut artifact: Value| {
            serde_json::from_value::<Vec<PathBuf>>(artifact["filenames"].take()).unwrap()
        };
        artifacts.flat_map(parse_files).collect()
    }

    /// Runs Cargo with these space-separated arguments.
    pub fn cargo(&self, arguments: &str) -> Run {
        Run::of(self.command(env!("CARGO")).args(arguments.split_whitespace()))
    }
}
