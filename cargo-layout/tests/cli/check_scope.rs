//! Whatever fails `cargo check` fails `cargo layout check`, which says what it left out.

use serde_json::Value;
use test_support::{Project, Run};

use crate::{CargoLayout, FIX, MARKED, PACKET, USE, library, workspace};

const BROKEN: &str =
    "#[derive(layout_report::LayoutReport)] #[layout(size = 1)] pub struct Wide(pub u64);\n";
const HEADLINE: &str = "error[size]: `Wide`";
const JOB: &str = "pub struct Job { pub a: u8, pub b: u64, pub c: u8 }";

#[track_caller]
fn both_fail(project: &Project, flags: &str, file: &str) {
    project.cargo(&format!("check {flags}")).fails();
    // The second run has only what Cargo stored.
    for _ in 0..2 {
        project
            .layout(&format!("check {flags}"))
            .fails()
            .prints(&format!("--> {file}:"))
            .reports("have 1 error ");
    }
}

#[test]
fn a_member_that_is_only_a_dependency() {
    let project = workspace();
    project.write("net/src/lib.rs", &format!("{USE}{PACKET}{BROKEN}"));
    both_fail(&project, "-p app", "net/src/lib.rs");
    project.layout("-p app").succeeds().prints("  Queue  ");
}

#[test]
fn a_build_script_and_a_member_that_it_uses() {
    let project = workspace();
    let library = project.read("net/Cargo.toml").split("[dependencies]").nth(1).unwrap().to_owned();
    let manifest = project.read("app/Cargo.toml");
    project.write(
        "app/Cargo.toml",
        &format!("{manifest}\n[build-dependencies]{library}tool = {{ path = \"../tool\" }}"),
    );
    project.write("tool/Cargo.toml", &Project::manifest("tool", ""));
    project.write("tool/src/lib.rs", "");
    project.write("app/build.rs", &format!("{BROKEN} fn main() {{}}"));
    both_fail(&project, "-p app", "app/build.rs");
    project.write("app/build.rs", "fn main() {}");
    project.layout("check -p app").succeeds();
    project.write("tool/src/lib.rs", BROKEN);
    both_fail(&project, "-p app", "tool/src/lib.rs");
}

#[test]
fn advice_where_warnings_are_denied() {
    let project = workspace();
    let write = |lints: &str| {
        project.write("net/src/lib.rs", &format!("{lints}\n{USE}{PACKET}{MARKED} {JOB}"))
    };
    write("#![deny(warnings)]");
    both_fail(&project, "-p net", "net/src/lib.rs");
    both_fail(&project, "-p app", "net/src/lib.rs");
    for lints in ["#![deny(unused, unknown_lints)]", "#![forbid(unknown_lints)]"] {
        write(lints);
        project.cargo("check").succeeds();
        project.layout("check").succeeds().prints("warning[reorder]");
    }
    write("#![forbid(unused_results)]");
    project.cargo("check").fails();
    project.layout("check").fails();
    write("#![deny(warnings)]");
    project.layout(FIX).succeeds();
    project.layout("check").succeeds();
}

#[test]
fn lint_warnings_fail_where_the_configuration_denies_them() {
    let project = workspace();
    project.write(".cargo/config.toml", "build.warnings = 'deny'");
    project.layout("check").succeeds();
    project.write("net/src/lib.rs", &format!("{USE}{PACKET}#[warn(dead_code)] fn unused() {{}}"));
    both_fail(&project, "-p app", "net/src/lib.rs");
    project.layout("check --config build.warnings='warn'").succeeds();
    Run::of(project.layout_command("check").env("CARGO_BUILD_WARNINGS", "allow")).succeeds();
}

#[test]
fn a_reorder_warning_fails_where_the_configuration_denies_it() {
    let project = workspace();
    project.write(".cargo/config.toml", "build.warnings = 'deny'");
    project.write("net/src/lib.rs", &format!("{USE}{PACKET}{MARKED} {JOB}"));
    both_fail(&project, "-p net", "net/src/lib.rs");
    both_fail(&project, "-p app", "net/src/lib.rs");
    project.edit("net/src/lib.rs", "allow(dead_code)", "allow(warnings)");
    project.cargo("check").succeeds();
    project.layout("check").succeeds();
}

#[test]
fn rules_under_cfg_test_are_checked_or_said_to_be_left_out() {
    let project = library(&format!("{PACKET}#[cfg(test)] {BROKEN}"));
    project.layout("check").fails().prints(HEADLINE);
    project
        .layout("check --lib")
        .succeeds()
        .reports("rules under `cfg(test)` were left out for `net`");
    project.edit("src/lib.rs", "size = 1", "size = 8");
    project.layout("lock").succeeds();
    project.layout("check").succeeds().omits("left out");

    project.write("tests/budget.rs", "layout_report::assert_layout!(net::Packet, max_size = 8);");
    project.layout("check").fails().prints("--> tests/budget.rs:1");
    project.write("tests/budget.rs", "fn broken() -> u8 {}");
    project.layout("check").fails().reports("E0308").reports("pass --lib");
}

#[test]
fn the_features_of_dev_dependencies_hide_no_failure() {
    let project = workspace();
    project.write("net/Cargo.toml", &Project::manifest("net", "[features]\nmock = []"));
    project
        .write("net/src/lib.rs", &format!("{USE}{PACKET}#[cfg(not(feature = \"mock\"))] {BROKEN}"));
    let manifest = project.read("app/Cargo.toml");
    project.write(
        "app/Cargo.toml",
        &format!(
            "{manifest}\n[dev-dependencies]\nnet = {{ path = \"../net\", features = [\"mock\"] }}"
        ),
    );
    both_fail(&project, "", "net/src/lib.rs");
}

#[test]
fn every_error_is_anchored_on_a_file() {
    let project = library(PACKET);
    let anchors = |file: &str| {
        let sarif: Value =
            serde_json::from_str(&project.layout("check --message-format sarif").fails().stdout)
                .unwrap();
        let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], file);
        let json = project.layout("check --message-format json").fails().stdout;
        let first = cargo_metadata::Message::parse_stream(json.as_bytes()).next().unwrap().unwrap();
        let cargo_metadata::Message::CompilerMessage(first) = first else { panic!("{json}") };
        assert_eq!(first.message.spans[0].file_name, file);
    };
    project.write("layout.lock", "version = 2\nlayouts = 3");
    anchors("layout.lock");
    project.write("Cargo.toml", &crate::manifest("[package.metadata.layout]\nunknown = 1"));
    anchors("Cargo.toml");
}

#[test]
fn an_annotation_has_the_order_before_github_cuts_it() {
    let fields: String =
        (0..35).map(|index| format!("flag_{index}: u8, count_{index}: u64, ")).collect();
    let run = library(&format!("{MARKED} struct Wide {{ {fields} }}"))
        .layout("check --message-format github")
        .succeeds();
    assert!(
        run.stdout.len() > 4096 && run.stdout[..4096].contains("flag_34` takes 320 bytes"),
        "{}",
        run.stdout
    );
}
