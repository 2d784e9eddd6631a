//! The real binary, on temporary packages. The expected figures are for 64-bit targets.

#![cfg(target_pointer_width = "64")]

mod advice;
mod advice_property;
mod all_types;
mod browser;
mod budgets;
mod c_compilers;
mod c_oracles;
mod cargo_like;
mod check;
mod check_scope;
mod collecting;
mod compiler_faults;
mod debug_info_oracles;
mod diff;
mod diff_property;
mod diff_renames;
mod diff_repository;
mod doc;
mod first_screen;
mod fix;
mod fix_property;
mod fix_safety;
mod generating;
mod guides;
mod headers;
mod impl_names;
mod incomplete;
mod interrupted;
mod left_out;
mod locations;
mod lock;
mod lock_property;
mod mirror_faults;
mod mirror_types;
mod object;
mod other_tools;
mod settings;
mod show;
mod site;
mod unused_types;

use std::process::Command;

use serde_json::Value;
use test_support::{DERIVE, Project, Run, repository};

const USE: &str = "#![allow(dead_code)]\nuse layout_report::LayoutReport;\n";
/// Follows the source of `library`.
const IMPORTS: &str =
    "\n#[allow(unused)] extern crate dependency; #[allow(unused)] extern crate macros;\n";
const MARKED: &str = "#[derive(LayoutReport)] #[repr(C)] #[reorder]";
const C_COMPILERS: [&str; 2] = ["gcc", "clang"];
const FIX: &str = "fix --allow-no-vcs";
const PACKET: &str =
    "#[derive(LayoutReport)]\n#[repr(C)]\npub struct Packet { flag: u8, id: u64, port: u16 }\n";

/// A library called `net`. Like a real crate, it has a dependency, a proc macro and a build script.
fn library(source: &str) -> Project {
    create_library(&format!("{USE}{source}"))
}

/// The same as `library`, without `layout-report`.
fn underived(source: &str) -> Project {
    let project = create_library(source);
    let manifest = project.read("Cargo.toml");
    project.write("Cargo.toml", manifest.split("[dependencies]").next().unwrap());
    project
}

fn create_library(source: &str) -> Project {
    let project = Project::new("net", "src/lib.rs", &format!("{source}{IMPORTS}"));
    project.write("Cargo.toml", &manifest(""));
    project.write("build.rs", "fn main() { println!(\"cargo::rerun-if-changed=build.rs\") }");
    project
}

/// The manifest of `library`, which ends in `[dependencies]`, `layout-report` and then `rest`.
fn manifest(rest: &str) -> String {
    // A table of their own leaves `[dependencies]` to each test.
    let fixtures = format!(
        "[target.'cfg(all())'.dependencies]\n\
         dependency = {{ package = \"fixture-dependency\", path = {:?} }}\n\
         macros = {{ package = \"fixture-macros\", path = {:?} }}\n\n[dependencies]",
        repository().join("tests/fixture-dependency"),
        repository().join("tests/fixture-macros"),
    );
    Project::manifest("net", "").replace("[dependencies]", &fixtures) + rest
}

/// A workspace in which the binary `app` holds the library `net`'s `Packet`.
fn workspace() -> Project {
    let project = Project::empty();
    project.write("Cargo.toml", "[workspace]\nmembers = [\"app\", \"net\"]\nresolver = \"3\"");
    project.write("net/Cargo.toml", &Project::manifest("net", ""));
    project.write("net/src/lib.rs", &format!("{USE}{PACKET}"));
    project.write("app/Cargo.toml", &Project::manifest("app", "net = { path = \"../net\" }"));
    project.write("app/src/main.rs", &format!("{USE}#[derive(LayoutReport)] #[repr(C)] struct Queue {{ len: u8, head: net::Packet }}\nfn main() {{}}"));
    project
}

/// Runs a command line that must succeed, such as a C compiler's.
#[track_caller]
fn execute(project: &Project, line: &str) {
    let (program, arguments) = line.split_once(' ').unwrap();
    Run::of(project.command(program).args(arguments.split_whitespace())).succeeds();
}

/// The type of a listing whose path ends in `name`.
#[track_caller]
fn find<'a>(json: &'a Value, name: &str) -> &'a Value {
    let mut types = json["types"].as_array().unwrap().iter();
    let found = types
        .find(|ty| format!("::{}", ty["path"].as_str().unwrap()).ends_with(&format!("::{name}")));
    found.unwrap_or_else(|| panic!("no `{name}` in {json}"))
}

trait CargoLayout {
    fn layout_command(&self, arguments: &str) -> Command;

    #[track_caller]
    fn layout(&self, arguments: &str) -> Run {
        Run::of(&mut self.layout_command(arguments))
    }

    /// Runs the tool with the toolchain in `CROSS_TOOLCHAIN`, which is older than our `rust-version`.
    #[track_caller]
    fn run_with_cross_toolchain(&self, arguments: &str) -> Run {
        let bin = test_support::toolchain("CROSS_TOOLCHAIN");
        Run::of(
            self.layout_command(&format!("{arguments} --ignore-rust-version"))
                .env("CARGO", bin.join("cargo"))
                .env("RUSTC", bin.join("rustc")),
        )
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.layout(&format!("--format json {arguments}")).succeeds().stdout)
            .unwrap()
    }

    /// Each change of a `diff`, as its path, its sizes and its causes.
    #[track_caller]
    fn changes(&self, arguments: &str) -> Vec<String> {
        let run = self.layout(&format!("diff --format json {arguments}")).succeeds();
        let json: Value = serde_json::from_str(&run.stdout).unwrap();
        let line = |change: &Value| {
            let [path, before, after, causes] =
                ["path", "before", "after", "causes"].map(|key| &change[key]);
            format!("{path} {before} {after} {causes}").replace('"', "")
        };
        json["changes"].as_array().unwrap().iter().map(line).collect()
    }

    /// The paths that a run lists, sorted.
    #[track_caller]
    fn paths(&self, arguments: &str) -> Vec<String> {
        let json = self.json(arguments);
        let mut paths: Vec<_> = json["types"]
            .as_array()
            .unwrap()
            .iter()
            .map(|ty| ty["path"].as_str().unwrap().to_owned())
            .collect();
        paths.sort();
        paths
    }
}

impl CargoLayout for Project {
    fn layout_command(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_cargo-layout"));
        command.arg("layout").args(arguments.split_whitespace());
        command
    }
}
