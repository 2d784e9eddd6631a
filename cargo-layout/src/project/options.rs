//! The options that we share with Cargo.

use std::ffi::OsString;
use std::path::PathBuf;

use cargo_metadata::{Package, Target};
use clap::{ArgAction, Args, ColorChoice};

use super::HOST;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Cargo's options")]
pub struct CargoOptions {
    /// Only this package
    #[arg(global = true, short, long, value_name = "SPEC")]
    pub package: Vec<String>,
    /// Every package in the workspace
    #[arg(global = true, long, alias = "all")]
    pub workspace: bool,
    /// With --workspace, leave this package out
    #[arg(global = true, long, value_name = "SPEC")]
    pub exclude: Vec<String>,
    /// Only the library
    #[arg(global = true, long)]
    pub lib: bool,
    /// Only this binary
    #[arg(global = true, long, value_name = "NAME")]
    pub bin: Vec<String>,
    /// All binaries
    #[arg(global = true, long)]
    pub bins: bool,
    /// Only this example
    #[arg(global = true, long, value_name = "NAME")]
    pub example: Vec<String>,
    /// All examples
    #[arg(global = true, long)]
    pub examples: bool,
    /// Only this test
    #[arg(global = true, long, value_name = "NAME")]
    pub test: Vec<String>,
    /// All tests
    #[arg(global = true, long)]
    pub tests: bool,
    /// Only this benchmark
    #[arg(global = true, long, value_name = "NAME")]
    pub bench: Vec<String>,
    /// All benchmarks
    #[arg(global = true, long)]
    pub benches: bool,
    /// All of the above
    #[arg(global = true, long)]
    pub all_targets: bool,
    /// Features to turn on
    #[arg(global = true, short = 'F', long)]
    pub features: Vec<String>,
    /// Turn on all features
    #[arg(global = true, long)]
    pub all_features: bool,
    /// Leave the default features off
    #[arg(global = true, long)]
    pub no_default_features: bool,
    /// The target to report on; repeat it for several
    #[arg(global = true, long, value_name = "TRIPLE")]
    pub target: Vec<String>,
    /// Use the release profile
    #[arg(global = true, short, long)]
    pub release: bool,
    /// Use this profile
    #[arg(global = true, long, value_name = "NAME")]
    pub profile: Option<String>,
    /// The directory for build artifacts
    #[arg(global = true, long, value_name = "DIRECTORY")]
    pub target_dir: Option<PathBuf>,
    /// The path to Cargo.toml
    #[arg(global = true, short, long, value_name = "PATH")]
    pub manifest_path: Option<PathBuf>,
    /// Ignore the `rust-version` of packages
    #[arg(global = true, long)]
    pub ignore_rust_version: bool,
    /// The number of parallel jobs
    #[arg(global = true, short, long, value_name = "N")]
    pub jobs: Option<String>,
    /// Override a value of Cargo's configuration
    #[arg(global = true, long, value_name = "KEY=VALUE")]
    pub config: Vec<String>,
    /// Fail if Cargo.lock would change
    #[arg(global = true, long)]
    pub locked: bool,
    /// Don't use the network
    #[arg(global = true, long)]
    pub offline: bool,
    /// Both --locked and --offline
    #[arg(global = true, long)]
    pub frozen: bool,
    /// Print no progress
    #[arg(global = true, short, long)]
    pub quiet: bool,
    /// Print the commands that Cargo runs
    #[arg(global = true, short, long, action = ArgAction::Count)]
    pub verbose: u8,
    /// When to use colour
    #[arg(global = true, long, value_name = "WHEN", env = "CARGO_TERM_COLOR", default_value_t)]
    pub color: ColorChoice,
}

impl CargoOptions {
    /// Whether an option names the targets to check, in place of the library and binaries.
    pub fn selects_targets(&self) -> bool {
        let named = [&self.bin, &self.example, &self.test, &self.bench]
            .iter()
            .any(|names| !names.is_empty());
        named
            || self.lib
            || self.bins
            || self.examples
            || self.tests
            || self.benches
            || self.all_targets
    }

    /// Whether Cargo would check this crate, if it had its features.
    pub fn asks_for(&self, target: &Target) -> bool {
        let (all, named) = match target {
            _ if target.is_bin() => (self.bins || !self.selects_targets(), &*self.bin),
            _ if target.is_example() => (self.examples, &*self.example),
            _ if target.is_test() => (self.tests, &*self.test),
            _ if target.is_bench() => (self.benches, &*self.bench),
            _ => (self.lib || !self.selects_targets(), &[][..]),
        };
        self.all_targets || all || named.contains(&target.name)
    }

    /// Selects just these packages.
    pub fn select<'a>(&mut self, packages: impl IntoIterator<Item = &'a Package>) {
        // An id tells a member from a dependency of its name, but Cargo can't read back an escaped name.
        let spec = |package: &Package| match package.name.is_ascii() {
            true => package.id.repr.clone(),
            false => format!("{}@{}", package.name, package.version),
        };
        self.package = packages.into_iter().map(spec).collect();
        self.workspace = false;
        self.exclude.clear();
    }

    pub fn retain_features(&mut self, keep: impl Fn(&str) -> bool) {
        let named = self.features.iter().flat_map(|list| list.split([',', ' ']));
        self.features = named.filter(|feature| keep(feature)).map(str::to_owned).collect();
    }

    /// The targets that are named, or else this program's own.
    pub fn targets_or_host(&self) -> impl Iterator<Item = &str> {
        let host = self.target.is_empty().then_some(HOST);
        self.target.iter().map(String::as_str).chain(host)
    }

    /// The options for `cargo clean` to remove every member's artifacts of this profile and these targets.
    pub fn clean_arguments(&self) -> Vec<OsString> {
        let options = CargoOptions {
            workspace: true,
            quiet: self.quiet,
            target: self.target.clone(),
            release: self.release,
            profile: self.profile.clone(),
            manifest_path: self.manifest_path.clone(),
            config: self.config.clone(),
            locked: self.locked,
            offline: self.offline,
            frozen: self.frozen,
            ..CargoOptions::default()
        };
        options.check_arguments()
    }

    /// The options to pass on to `cargo check`, but for the target directory.
    pub fn check_arguments(&self) -> Vec<OsString> {
        let flags = [
            ("--workspace", self.workspace),
            ("--lib", self.lib),
            ("--bins", self.bins),
            ("--examples", self.examples),
            ("--tests", self.tests),
            ("--benches", self.benches),
            ("--all-targets", self.all_targets),
            ("--all-features", self.all_features),
            ("--no-default-features", self.no_default_features),
            ("--release", self.release),
            ("--ignore-rust-version", self.ignore_rust_version),
            ("--locked", self.locked),
            ("--offline", self.offline),
            ("--frozen", self.frozen),
            ("--quiet", self.quiet),
        ];
        let lists = [
            ("--package", &*self.package),
            ("--exclude", &self.exclude),
            ("--bin", &self.bin),
            ("--example", &self.example),
            ("--test", &self.test),
            ("--bench", &self.bench),
            ("--features", &self.features),
            ("--target", &self.target),
            ("--config", &self.config),
            ("--profile", self.profile.as_slice()),
            ("--jobs", self.jobs.as_slice()),
        ];
        let mut arguments: Vec<OsString> =
            flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag.into()).collect();
        for (option, values) in lists {
            arguments.extend(values.iter().map(|value| format!("{option}={value}").into()));
        }
        arguments.extend(
            self.manifest_path.iter().flat_map(|path| ["--manifest-path".into(), path.into()]),
        );
        arguments.extend((0..self.verbose).map(|_| "--verbose".into()));
        if self.color != ColorChoice::Auto {
            arguments.push(format!("--color={}", self.color).into());
        }
        arguments
    }
}
