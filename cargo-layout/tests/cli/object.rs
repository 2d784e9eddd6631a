//! `--object`.

use std::fs;

use fastrand::Rng;
use test_support::{Project, Run};

use crate::{CargoLayout, find};

const SOURCE: &str =
    "pub struct Job { pub done: bool, pub id: u64 } pub enum Step { Run(Job), Wait(u8) }
    #[inline(never)] pub fn take(_: &Step) {} pub fn main() { take(&Step::Wait(1)) }";

/// A directory that is no Cargo project, with rustc's output as `made`.
fn compiled(options: &str) -> Project {
    let project = Project::empty();
    project.write("jobs.rs", SOURCE);
    Run::of(project.command("rustc").args(["jobs.rs", "-o", "made"]).args(options.split(' ')))
        .succeeds();
    project
}

#[cfg(target_os = "linux")]
#[test]
fn reads_objects_archives_and_programs() {
    for options in
        ["-g --emit=obj", "-g --crate-type=rlib", "-g", "-g -Cdwarf-version=5", "-g -Clto"]
    {
        let json = compiled(options).json("--object made");
        assert_eq!(
            [&find(&json, "jobs::Job")["size"], &find(&json, "jobs::Step")["size"]],
            [16, 16],
            "{options}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_without_types_says_why() {
    let project = compiled("-Cstrip=symbols");
    let whole = fs::read(project.path("made")).unwrap();
    fs::write(project.path("cut"), &whole[..whole.len() / 2]).unwrap();
    project.write("empty", "");
    for (file, cause) in [
        ("made", "stripped"),
        ("cut", "truncated"),
        ("jobs.rs", "isn't an object file"),
        ("empty", "isn't an object file"),
        (".", "is a directory"),
        ("none", "couldn't read none"),
    ] {
        project.layout(&format!("--object {file}")).fails().reports(cause);
    }
}

#[test]
fn a_damaged_file_gives_a_result_or_a_message() {
    let project = compiled("-g --emit=obj");
    let whole = fs::read(project.path("made")).unwrap();
    let mut rng = Rng::with_seed(14);
    let mut outcomes = [0, 0];
    for round in 0..400 {
        let mut bytes = whole.clone();
        for _ in 0..rng.usize(1..24) {
            bytes[rng.usize(..whole.len())] =
                rng.choice([0, 0xff, 0x7f, 0x80, rng.clone().u8(..)]).unwrap();
        }
        fs::write(project.path("damaged"), bytes).unwrap();
        let arguments = ["--expand", "--format json", "--sort padding"][round % 3];
        let mut command = project.layout_command(&format!("--object damaged {arguments}"));
        // Past a gigabyte or ten seconds of CPU time, the system ends it.
        if cfg!(target_os = "linux") {
            let limited = "ulimit -v 1000000 && ulimit -t 10 && exec \"$0\" --object damaged $1";
            command = project.command("sh");
            command
                .args(["-c", limited, env!("CARGO_BIN_EXE_cargo-layout"), arguments])
                .env("RAYON_NUM_THREADS", "2");
        }
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.success()
                || (output.status.code() == Some(1) && said.contains("error: ")),
            "round {round}: {said}"
        );
        outcomes[usize::from(output.status.success())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 20), "{outcomes:?}");
}
