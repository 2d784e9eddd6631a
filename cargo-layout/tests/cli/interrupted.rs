//! What the next run does after the tool was killed.

#![cfg(unix)]

use std::os::unix::process::{CommandExt, ExitStatusExt};

use test_support::Project;

use crate::{CargoLayout, FIX, MARKED, PACKET, library};

const JOURNAL: &str = ".cargo-layout-fix.json";
const SIGKILL: i32 = 9;

/// Kills its process group when `fix` builds the new order.
const KILLING_BUILD_SCRIPT: &str = r#"
fn main() {
    println!("cargo::rerun-if-changed=src/lib.rs");
    let source = std::fs::read_to_string("src/lib.rs").unwrap();
    if std::env::var_os("KILL_FIX").is_some() && source.contains("Job { b") {
        std::process::Command::new("sh").args(["-c", "kill -KILL 0"]).status().unwrap();
    }
}"#;

/// Returns a project in which `fix` was killed after its edit, and the source before that edit.
fn create_interrupted_fix() -> (Project, String) {
    let project = library(&format!(
        "{MARKED} struct Job {{ a: u8, b: u64, c: u8 }}
         const _: () = assert!(size_of::<Job>() == 24);"
    ));
    project.write("build.rs", KILLING_BUILD_SCRIPT);
    let original = project.read("src/lib.rs");
    let output =
        project.layout_command(FIX).env("KILL_FIX", "1").process_group(0).output().unwrap();
    assert_eq!(output.status.signal(), Some(SIGKILL), "{output:?}");
    assert_ne!(project.read("src/lib.rs"), original);
    (project, original)
}

#[test]
fn the_next_run_restores_the_files_of_a_killed_fix() {
    let (project, original) = create_interrupted_fix();
    project.layout("").succeeds().reports("so the files were restored");
    assert_eq!(project.read("src/lib.rs"), original);
    assert!(!project.path(JOURNAL).exists());
}

#[test]
fn a_check_does_not_pass_on_restored_files() {
    let (project, original) = create_interrupted_fix();
    project.layout("check").fails().reports("run the command again");
    assert_eq!(project.read("src/lib.rs"), original);
    project.layout("check").succeeds();
}

#[test]
fn a_journal_from_another_checkout_modifies_nothing() {
    let (project, _) = create_interrupted_fix();
    let clone = library("");
    for file in ["src/lib.rs", JOURNAL] {
        clone.write(file, &project.read(file));
    }
    clone.layout("").fails().reports("delete that file").reports("it belongs to");
    assert_eq!(clone.read("src/lib.rs"), project.read("src/lib.rs"));
}

#[test]
fn an_edit_after_a_killed_fix_is_kept() {
    let (project, _) = create_interrupted_fix();
    project.edit("src/lib.rs", "== 24", "== 16");
    let edited = project.read("src/lib.rs");
    project.layout("").fails().reports("src/lib.rs couldn't be restored");
    assert_eq!(project.read("src/lib.rs"), edited);
    project.layout("").succeeds();
}

#[test]
fn lock_removes_only_its_own_temporary_files() {
    let project = library(PACKET);
    project.write("layout.lock.4242.tmp", "# partial");
    project.write("notes.4242.tmp", "the user's");
    project.layout("lock").succeeds();
    assert!(!project.path("layout.lock.4242.tmp").exists());
    assert!(project.path("notes.4242.tmp").exists());
}

#[test]
fn doc_removes_only_its_own_temporary_files() {
    let project = library(PACKET);
    project.layout("doc --out-dir pages").succeeds();
    let page = project.read("pages/net.Packet.md");
    project.write("pages/net.Packet.md.4242.tmp", &page[..page.len() / 2]);
    project.write("pages/notes.md.4242.tmp", "the user's");
    project.layout("doc --out-dir pages").succeeds();
    assert!(!project.path("pages/net.Packet.md.4242.tmp").exists());
    assert!(project.path("pages/notes.md.4242.tmp").exists());
}
