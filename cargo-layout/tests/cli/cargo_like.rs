//! Behaving as Cargo does, and leaving the user's builds alone.

use std::path::Path;
use std::process::Stdio;

use test_support::Run;

use crate::{CargoLayout, PACKET, USE, library, workspace};

#[test]
fn selects_packages() {
    let project = workspace();
    assert_eq!(project.paths(""), ["app::Queue", "net::Packet"]);
    assert_eq!(project.paths("-p app"), ["app::Queue"]);
    assert_eq!(project.paths("--workspace --exclude a*"), ["net::Packet"]);
    assert_eq!(project.paths("--manifest-path net/Cargo.toml"), ["net::Packet"]);
    assert_eq!(project.paths("-m net/Cargo.toml"), ["net::Packet"]);
    project.layout("-p app Queue --expand").succeeds().prints("    id: u64");
    project.layout("-p nope").fails().reports("`nope` isn't a member");
}

#[test]
fn selects_features_and_targets() {
    let gated =
        |cfg: &str, name: &str| format!("#[cfg({cfg})] #[derive(LayoutReport)] struct {name};\n");
    let project = library(
        &[
            gated("feature = \"on\"", "On"),
            gated("feature = \"off\"", "Off"),
            gated("test", "Test"),
        ]
        .concat(),
    );
    project
        .write("Cargo.toml", &crate::manifest("[features]\ndefault = [\"on\"]\non = []\noff = []"));
    assert_eq!(project.paths(""), ["net::On"]);
    assert_eq!(project.paths("--no-default-features --features off"), ["net::Off"]);
    assert_eq!(project.paths("--all-features"), ["net::Off", "net::On"]);

    // The library's stored result has to give way once another target needs its metadata.
    project.write(
        "examples/demo.rs",
        &format!("{USE}use net as _; #[derive(LayoutReport)] struct Demo; fn main() {{}}"),
    );
    assert_eq!(project.paths("--example demo"), ["demo::Demo"]);
    assert_eq!(project.paths("--all-targets"), ["demo::Demo", "net::On", "net::Test"]);
}

#[test]
fn a_new_dependent_gets_real_metadata() {
    let project = workspace();
    project.edit("Cargo.toml", "[\"app\", \"net\"]", "[\"net\"]");
    assert_eq!(project.paths(""), ["net::Packet"]);
    project.edit("Cargo.toml", "[\"net\"]", "[\"app\", \"net\"]");
    assert_eq!(project.paths(""), ["app::Queue", "net::Packet"]);
}

#[test]
fn build_scripts_and_their_output() {
    let project = library("include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));");
    let made = PACKET.replace("#[repr(C)]", "#[repr(C)] #[reorder]");
    project.write("build.rs", &format!("fn main() {{ std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", {made:?}).unwrap() }}"));
    assert_eq!(project.paths(""), ["net::Packet"]);
    project.layout("fix --allow-no-vcs").succeeds().reports("a build script writes its file");
}

#[test]
fn both_kinds_of_check_stay_fresh_and_neither_goes_stale() {
    let project = workspace();
    project.cargo("check").succeeds();
    project.layout("").succeeds().reports("Checking net");
    project.cargo("check").succeeds().omits("Checking");
    project.layout("").succeeds().omits("Checking").prints("  Packet  ");
    project.edit("net/src/lib.rs", "id: u64", "id: [u64; 2]");
    assert_eq!(project.json("Queue")["types"][0]["size"], 40);
    assert_eq!(project.layout("--quiet").succeeds().stderr, "");
}

#[test]
fn two_checkouts_may_share_a_target_directory() {
    let first = library(PACKET);
    let second = library(&PACKET.replace("Packet", "Other"));
    second.write("Cargo.toml", &first.read("Cargo.toml"));
    assert_eq!(first.paths(""), ["net::Packet"]);
    assert_eq!(second.paths(""), ["net::Other"]);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = library(PACKET);
    let mut child = project
        .layout_command("--quiet")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn runs_as_a_subcommand_of_cargo() {
    let project = library(PACKET);
    let ours = Path::new(env!("CARGO_BIN_EXE_cargo-layout")).parent().unwrap().to_owned();
    let path = std::env::join_paths(
        [ours].into_iter().chain(std::env::split_paths(&std::env::var_os("PATH").unwrap())),
    );
    Run::of(project.command(env!("CARGO")).arg("layout").env("PATH", path.unwrap()))
        .succeeds()
        .prints("  Packet  ");
}

#[test]
fn ignore_rust_version_is_passed_to_cargo() {
    let project = library(PACKET);
    project.edit("Cargo.toml", "edition =", "rust-version = \"1.9999\"\nedition =");
    project.layout("").fails().reports("requires rustc 1.9999");
    assert_eq!(project.paths("--ignore-rust-version"), ["net::Packet"]);
}
