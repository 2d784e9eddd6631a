//! What each `cargo layout` command costs, beside the Cargo command under it and beside its peers.
//! `docs/performance.md` gives the method.

mod debug_info;
mod derived;
mod diff;
mod growth;
mod mirrors;

use std::path::Path;
use std::process::Command;

use test_support::measure::{Cost, best_of, cost, run_sections};
use test_support::{Project, Run, repository};

const CARGO: &str = env!("CARGO");

/// What happens before a command runs.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    Nothing,
    Edit,
    /// The package's own artifacts and caches go, and its dependencies' stay.
    Clean,
}

/// A name, what happens first, and a program with its arguments.
type Case<'a> = (&'a str, Before, &'a str, &'a str);

/// Prints each case's wall time, and its ratio to the first one's.
fn compare(project: &Project, package: &str, rounds: usize, cases: &[Case<'_>]) {
    let source = project.read("src/lib.rs");
    let mut edits = 0;
    let run = |&(_, before, program, arguments): &Case<'_>| -> Cost {
        let command = || {
            let mut command = project.command(program);
            command.args(arguments.split_whitespace()).env("CARGO", CARGO);
            command.env_remove("CARGO_INCREMENTAL").env_remove("CARGO_PROFILE_DEV_STRIP");
            command
        };
        if before == Before::Clean {
            for directory in ["target", "target/layout"] {
                project.cargo(&format!("clean -p {package} --target-dir {directory}"));
            }
        } else {
            // Each command has a cache of its own, which must be one edit behind and no more.
            cost(&mut command(), false);
        }
        if before == Before::Edit {
            edits += 1;
            project.write(
                "src/lib.rs",
                &format!("{source}\n/// Edited.\npub fn edited() -> u32 {{ {edits} }}"),
            );
        }
        cost(&mut command(), false)
    };
    let costs = best_of(rounds, cases, run);
    println!("| | wall s | x {} |\n|---|---|---|", cases[0].0);
    for ((name, ..), cost) in cases.iter().zip(&costs) {
        println!(
            "| {name} | {:.2} | {:.2} |",
            cost.wall_seconds,
            cost.wall_seconds / costs[0].wall_seconds
        );
    }
    println!();
}

/// Prints each reader's cost, and the first one's time as a share of it.
fn print_shares<'a>(names: impl Iterator<Item = &'a str>, costs: &[Cost]) {
    println!("| | wall s | peak MB | our time as a share |\n|---|---|---|---|");
    for (name, cost) in names.zip(costs) {
        let share = costs[0].wall_seconds / cost.wall_seconds;
        println!("| {name} | {:.2} | {:.0} | {share:.2} |", cost.wall_seconds, cost.peak_megabytes);
    }
}

fn main() {
    let build = ["build", "--release", "-p", "cargo-layout", "--target-dir", "target"];
    Run::of(Command::new(CARGO).args(build).current_dir(repository())).succeeds();
    let tool = Path::new(repository()).join("target/release/cargo-layout");
    run_sections(
        &tool.to_str().unwrap(),
        &[
            ("real-crate", |tool| derived::real_crate(tool)),
            ("one-type", |tool| derived::synthetic(tool, 1, 5)),
            ("5000-types", |tool| derived::synthetic(tool, 5000, 1)),
            ("growth", |tool| growth::growth(tool)),
            ("all-types", |tool| debug_info::all_types(tool)),
            ("object", |tool| debug_info::object(tool)),
            ("diff", |tool| diff::revision(tool)),
            ("diff-object", |tool| diff::objects(tool)),
            ("object-scale", |tool| debug_info::scale(tool)),
            ("header", |tool| debug_info::header(tool)),
            ("ctest", |tool| mirrors::ctest(tool)),
        ],
    );
}
