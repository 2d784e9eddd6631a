//! `check --header` beside ctest, on the same faults in libgit2-sys.

use std::process::Stdio;
use std::time::Instant;

use test_support::{Project, faults};

use crate::CARGO;

/// ctest 0.5 can't expand a crate that has dependencies.
const MANIFEST: &str = r#"[package]
name = "systest"
edition = "2021"
[dependencies]
libc = "0.2"
libgit2-sys = { path = ".." }
[build-dependencies]
ctest = "=0.4.11"
[workspace]"#;

/// Functions and statics are left out, as we don't compare them, and ctest would have to link them.
/// The rest is what it takes for ctest to pass.
const BUILD: &str = r#"fn main() {
    println!("cargo:rerun-if-changed=../lib.rs");
    let mut tests = ctest::TestGenerator::new();
    tests.header("all.h").include("..").include("../libgit2/include");
    tests.skip_fn(|_| true).skip_static(|_| true).skip_roundtrip(|_| true);
    tests.type_name(|name, _, _| name.replace("git_refdb_mode_t", "mode_t"));
    tests.field_name(|_, field| match field { "kind" => "type", "reference" => "ref", _ => field }.to_owned());
    tests.skip_type(|name| name == "git_status_list");
    tests.skip_const(|name| ["GIT_STATUS_OPT_NO_REFRESH", "GIT_FILEMODE_BLOB_GROUP_WRITABLE"].contains(&name));
    tests.skip_field_type(|name, field| (name, field) == ("git_rebase_operation", "id"));
    tests.skip_signededness(|name| name.ends_with("_cb") || name.contains("callback") || name.contains("progress") || name.contains("_fn"));
    tests.generate("../lib.rs", "all.rs");
}"#;

const MAIN: &str = r#"#![allow(warnings)]
use libc::*;
use libgit2_sys::*;
include!(concat!(env!("OUT_DIR"), "/all.rs"));"#;

/// Whether it passed, and its wall time.
fn timed(project: &Project, program: &str, arguments: &str) -> (bool, f64) {
    let mut command = project.command(program);
    command.args(arguments.split(' ')).env("CARGO", CARGO).env_remove("CARGO_INCREMENTAL");
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    (status.success(), start.elapsed().as_secs_f64())
}

pub fn ctest(tool: &str) {
    let project = faults::libgit2_sys();
    faults::MENDS.iter().for_each(|(from, to)| project.edit("lib.rs", from, to));
    project.write("systest/Cargo.toml", MANIFEST);
    project.write("systest/Cargo.lock", &project.read("Cargo.lock"));
    project.write("systest/build.rs", BUILD);
    project.write("systest/src/main.rs", MAIN);
    let source = project.read("lib.rs");
    let both = |source: &str| {
        project.write("lib.rs", source);
        let ours = timed(&project, tool, "check --header all.h --c-flag=-Ilibgit2/include");
        [ours, timed(&project, CARGO, "run --manifest-path systest/Cargo.toml")]
    };
    let mut seconds = [f64::MAX; 2];
    for edit in 0..4 {
        for (best, (passed, wall)) in seconds.iter_mut().zip(both(&format!("{source}\n// {edit}")))
        {
            assert!(passed, "the mended bindings must pass both");
            *best = best.min(wall);
        }
    }
    let [ours, theirs] = seconds;
    println!(
        "After an edit: {ours:.2} s, and {theirs:.2} s for ctest; {:.2} of its time\n",
        ours / theirs
    );
    println!("| fault | in | `check --header` | ctest |\n|---|---|---|---|");
    for fault in faults::plant(&source, 25, 1) {
        let [ours, theirs] =
            both(&fault.source).map(|(passed, _)| if passed { "missed" } else { "caught" });
        println!("| {} | `{}` | {ours} | {theirs} |", fault.kind, fault.item);
    }
}
