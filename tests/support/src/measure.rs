//! What a command costs.

use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    /// User and system time, of child processes too.
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    pub peak_megabytes: f64,
}

/// Runs a command that must succeed, or with `should_fail` one that must not.
#[track_caller]
pub fn cost(command: &mut Command, should_fail: bool) -> Cost {
    let start = Instant::now();
    let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let used = child.wait4().unwrap();
    assert_ne!(used.status.success(), should_fail, "{command:?}");
    Cost {
        cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
        wall_seconds: start.elapsed().as_secs_f64(),
        peak_megabytes: used.rusage.maxrss as f64 / 1e6,
    }
}

/// The instructions that a command runs. Valgrind counts them, as virtual machines have no counters.
#[track_caller]
pub fn instructions(command: &Command, should_fail: bool) -> u64 {
    let directory = tempfile::tempdir().unwrap();
    let counts = directory.path().join("counts");
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--tool=cachegrind", "--cache-sim=no"]);
    valgrind.arg(format!("--cachegrind-out-file={}", counts.display()));
    valgrind.arg(command.get_program()).args(command.get_args());
    valgrind.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    let output = valgrind.output().expect("counting instructions needs valgrind");
    assert_ne!(output.status.success(), should_fail, "{command:?}");
    let counts = std::fs::read_to_string(counts).unwrap();
    counts.lines().find_map(|line| line.strip_prefix("summary: ")).unwrap().parse().unwrap()
}

/// The cheapest of several runs of each case. Cases take turns, so a slow spell hits them all.
pub fn best_of<Case>(
    rounds: usize,
    cases: &[Case],
    mut run: impl FnMut(&Case) -> Cost,
) -> Vec<Cost> {
    let mut best: Vec<Cost> = cases.iter().map(&mut run).collect();
    for _ in 1..rounds {
        for (best, case) in best.iter_mut().zip(cases) {
            let cost = run(case);
            best.cpu_seconds = best.cpu_seconds.min(cost.cpu_seconds);
            best.wall_seconds = best.wall_seconds.min(cost.wall_seconds);
        }
    }
    best
}

pub type Section<T> = (&'static str, fn(&T));

/// Runs the sections of a benchmark that its arguments name, or all of them.
pub fn run_sections<T>(context: &T, sections: &[Section<T>]) {
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    for (name, section) in sections {
        if wanted.is_empty() || wanted.iter().any(|argument| argument == name) {
            println!("\n### {name}\n");
            section(context);
        }
    }
}
