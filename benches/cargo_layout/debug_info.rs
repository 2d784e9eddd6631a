//! The commands that read debug info.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use test_support::measure::{best_of, cost};
use test_support::{Project, Run, downloaded, random, repository};

use crate::Before::{Clean, Edit, Nothing};
use crate::{CARGO, compare, print_shares};

pub fn all_types(tool: &str) {
    for (package, features) in
        [("regex-syntax", ""), ("sqlparser", ""), ("tokio", "--features rt,sync,io-util,time,fs")]
    {
        let project = downloaded::project(package);
        let build = format!("build {features}");
        println!("{package}\n");
        compare(
            &project,
            package,
            3,
            &[
                ("`cargo build` from clean", Clean, CARGO, &build),
                ("`--all-types` from clean", Clean, tool, features),
            ],
        );
        let incremental = [
            ("`cargo build` after an edit", Edit, CARGO, &*build),
            ("`--all-types` after an edit", Edit, tool, features),
            ("`--all-types`, nothing changed", Nothing, tool, features),
        ];
        compare(&project, package, 3, &incremental);
    }
}

/// The tool's own debug build, with Cargo's further arguments, in a directory of this name.
pub fn large_binary(directory: &str, arguments: &[&str]) -> PathBuf {
    let directory = repository().join("target").join(directory);
    let mut cargo = Command::new(CARGO);
    cargo.args(["build", "-p", "cargo-layout", "--target-dir"]).arg(&directory).args(arguments);
    Run::of(cargo.env("CARGO_PROFILE_DEV_DEBUG", "true").current_dir(repository())).succeeds();
    directory.join("debug/cargo-layout")
}

pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").stdout(Stdio::null()).status().is_ok()
}

/// A program of a usual size, in a project that must outlive it.
fn small_binary() -> (Project, PathBuf) {
    let source = "fn main() {
        let text = std::env::args().next().unwrap();
        dbg!(regex::Regex::new(&text).is_ok(), serde_json::from_str::<serde_json::Value>(&text).is_ok());
    }";
    let mut project = Project::new("small", "src/main.rs", source);
    project.build_apart();
    project.write("Cargo.toml", &Project::manifest("small", "regex = \"1\"\nserde_json = \"1\""));
    let mut cargo = project.command(CARGO);
    cargo.arg("build").env_remove("CARGO_PROFILE_DEV_STRIP").env("CARGO_PROFILE_DEV_DEBUG", "true");
    Run::of(&mut cargo).succeeds();
    let binary = project.target_directory.join("debug/small");
    (project, binary)
}

pub fn object(tool: &str) {
    let (_project, small) = small_binary();
    beside_peers(tool, &small);
    beside_peers(tool, &large_binary("with-debug-info", &[]));
}

/// A binary, read by the tool and by whichever peers are installed.
fn beside_peers(tool: &str, binary: &Path) {
    let readers: Vec<_> = [(tool, "--object"), ("layout-audit", "inspect"), ("pahole", "--")]
        .into_iter()
        .filter(|(program, _)| is_installed(program))
        .collect();
    let costs = best_of(5, &readers, |(program, argument)| {
        cost(Command::new(program).arg(argument).arg(binary), false)
    });
    println!("{} MB\n", binary.metadata().unwrap().len() / 1_000_000);
    print_shares(readers.iter().map(|(program, _)| program.rsplit('/').next().unwrap()), &costs);
}

fn with_header(types: usize) -> Project {
    let project = Project::empty();
    project.write(
        "api.h",
        &random::records(1, types, 8, true).iter().map(random::Record::c).collect::<String>(),
    );
    project
}

const COMPILE: &str = "-g -fno-eliminate-unused-debug-types -xc -c api.h -o api.o";

pub fn scale(tool: &str) {
    let projects = [20_000, 200_000].map(with_header);
    for project in &projects {
        Run::of(project.command("cc").args(COMPILE.split(' '))).succeeds();
    }
    let costs = best_of(5, &projects, |project| {
        cost(project.command(tool).args(["--object", "api.o"]), false)
    });
    let time = costs[1].wall_seconds / costs[0].wall_seconds;
    let memory = costs[1].peak_megabytes / costs[0].peak_megabytes;
    println!("Ten times the types: {time:.1}x the time and {memory:.1}x the memory");
}

pub fn header(tool: &str) {
    for types in [10, 10_000] {
        let project = with_header(types);
        project.write("src/lib.rs", "");
        println!("{types} types\n");
        compare(
            &project,
            "",
            3,
            &[("`cc -g`", Nothing, "cc", COMPILE), ("`--header`", Nothing, tool, "--header api.h")],
        );
    }
}
