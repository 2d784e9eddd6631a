//! Saved settings, and what the lock and the docs remember of their own making.

use test_support::Project;

use crate::{CargoLayout, PACKET, USE, library, workspace};

fn gated(settings: &str) -> Project {
    let project = library(&format!(
        "{PACKET}#[cfg(feature = \"tls\")] #[derive(LayoutReport)] pub struct Record(u8);
         #[cfg(feature = \"gzip\")] #[derive(LayoutReport)] pub struct Block(u8);
         #[cfg(test)] #[derive(LayoutReport)] struct Sample(u8);"
    ));
    project.write(
        "Cargo.toml",
        &crate::manifest(&format!(
            "[features]\ntls = []\ngzip = []\n[package.metadata.layout]\n{settings}"
        )),
    );
    project
}

#[test]
fn every_command_uses_them_and_a_flag_overrides_them() {
    let project = gated(
        "features = [\"tls\"]\nall-targets = true\nout-dir = \"docs/memory\"\nonly = [\"markdown\"]",
    );
    assert_eq!(project.paths(""), ["net::Packet", "net::Record", "net::Sample"]);
    assert_eq!(project.paths("--features gzip --lib"), ["net::Block", "net::Packet"]);
    project.layout("lock").succeeds().reports("3 layouts");
    project.layout("doc").succeeds();
    assert!(
        project.path("docs/memory/net.Record.md").exists()
            && !project.path("docs/memory/index.html").exists()
    );
    project.layout("doc --out-dir other --only html").succeeds();
    assert_eq!(project.path("other").read_dir().unwrap().count(), 1);
    assert_eq!(gated("all-features = true").paths("").len(), 3);
}

#[test]
fn the_workspaces_serve_the_members_that_have_the_feature() {
    let project = workspace();
    project.edit("Cargo.toml", "\"3\"", "\"3\"\n[workspace.metadata.layout]\nfeatures = [\"tls\"]");
    project.write("net/Cargo.toml", &Project::manifest("net", "[features]\ntls = []"));
    project.edit(
        "net/src/lib.rs",
        "u16 }",
        "u16 } #[cfg(feature = \"tls\")] #[derive(LayoutReport)] struct Record;",
    );
    assert_eq!(project.paths(""), ["app::Queue", "net::Packet", "net::Record"]);
    assert_eq!(project.paths("-p app"), ["app::Queue"]);
}

#[test]
fn a_mistake_is_an_error() {
    gated("feature = [\"tls\"]")
        .layout("")
        .fails()
        .reports("unknown field `feature`")
        .reports("`features`");
    gated("all-features = \"yes\"").layout("lock").fails().reports("[package.metadata.layout]");
}

#[test]
fn a_check_that_cannot_see_a_locked_type_fails_and_says_what_would_show_it() {
    let project = gated("");
    project.layout("lock --features tls --all-targets").succeeds();
    let lock = project.read("layout.lock");
    project.layout("lock").succeeds().reports("`net::Record` and `net::Sample`; they stay");
    assert_eq!(project.read("layout.lock"), lock);
    project.layout("lock --check").fails().reports("pass `--features tls --all-targets`");
    project.layout("check").fails().prints("pass `--features tls`, or save `features = [\"tls\"]`");
    project.layout("check --features tls").succeeds();
    project.edit("src/lib.rs", "Sample(u8)", "Sample(u16)");
    project.layout("check --features tls").fails().prints("`net::Sample` differs");

    project.edit("src/lib.rs", "Record", "Renamed");
    project.layout("lock --features tls --all-targets").succeeds().prints("is gone");
    assert!(!project.read("layout.lock").contains("Record"));
}

#[test]
fn a_type_that_is_deleted_fails_though_a_feature_is_lacking() {
    let project = gated("");
    project
        .write("src/lib.rs", &format!("{USE}{PACKET}#[derive(LayoutReport)] pub struct Id(u8);"));
    project.layout("lock --features tls").succeeds();
    project.write("src/lib.rs", &format!("{USE}{PACKET}"));
    project.layout("lock --check").fails().reports("`net::Id`");
}

#[test]
fn locked_examples_and_members_are_missed_unless_the_user_leaves_them_out() {
    let project = gated("");
    project
        .write("Cargo.toml", &(project.read("Cargo.toml") + "[workspace]\nmembers = [\"side\"]"));
    project.write("side/Cargo.toml", &Project::manifest("side", ""));
    project.write("side/src/lib.rs", &format!("{USE}{PACKET}"));
    project.write("examples/demo.rs", &format!("{USE}{PACKET}fn main() {{}}"));
    project.layout("lock --workspace --lib --examples").succeeds();
    project.layout("lock --check").fails().reports("pass `--workspace --all-targets`");
    project.layout("lock --check -p net --lib").succeeds().reports("not checked: 2 layouts");
}

#[test]
fn doc_writes_what_this_run_has_whatever_an_earlier_one_had() {
    let project = gated("");
    project.layout("doc --features tls --all-targets").succeeds();
    project.edit("src/lib.rs", "port: u16", "port: [u64; 9]");
    project.layout("doc").succeeds();
    project.layout("doc --check").succeeds();
    let index = project.read("layouts/index.md");
    assert!(index.contains("| 88 |") && !index.contains("Record"), "{index}");
    assert!(!project.path("layouts/net.Record.md").exists());
}

#[test]
fn a_members_settings_are_its_own() {
    let project = workspace();
    let gated = "#[cfg(feature = \"on\")] #[derive(LayoutReport)] struct On; #[cfg(test)] #[derive(LayoutReport)] struct Test;";
    let features = "[features]\ndefault = [\"on\"]\non = []\n";
    let saved = "[package.metadata.layout]\nno-default-features = true\n";
    project.write("net/Cargo.toml", &Project::manifest("net", features));
    project.write("net/src/lib.rs", &format!("{USE}{gated}"));
    project.write("app/src/main.rs", &format!("{USE}{gated} fn main() {{}}"));
    project.write("app/Cargo.toml", &Project::manifest("app", &format!("{features}{saved}")));
    assert_eq!(project.paths(""), ["net::On"]);
    project.edit("app/Cargo.toml", "= true", "= true\nall-targets = true");
    assert_eq!(project.paths(""), ["app::Test", "net::On"]);
    assert_eq!(project.paths("--features app/on"), ["app::On", "app::Test", "net::On"]);
}
