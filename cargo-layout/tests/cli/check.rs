//! `cargo layout check`.

use std::collections::HashSet;

use cargo_metadata::Message;
use test_support::Project;

use crate::{CargoLayout, FIX, MARKED, PACKET, USE, library, workspace};

const JOB: &str = "pub struct Job { // größe\n    done: bool, // polled\n    /// Its key.\n    id: u64,\n    prio: u8,\n}\n";

/// A broken rule on line 4, advice on line 6, and drift on line 12.
fn with_one_of_each() -> Project {
    let project =
        library(&format!("{PACKET}{MARKED}\n{JOB}#[derive(LayoutReport)] pub struct Id(u32);"));
    project.layout("lock").succeeds();
    project.edit(
        "src/lib.rs",
        "#[repr(C)]\npub struct Packet",
        "#[repr(C)] #[layout(no_padding)]\npub struct Packet",
    );
    project.edit("src/lib.rs", "Id(u32)", "Id(u64)");
    project
}

#[test]
fn advice_alone_passes_and_has_the_order_and_the_table() {
    let run = library(&format!("{MARKED}\n{JOB}")).layout("check").succeeds();
    let run = run
        .prints("warning[reorder]: `Job` takes 24 bytes, but 16 would do")
        .prints("--> src/lib.rs:3:");
    run.prints("the order `id, done, prio`").prints("(padding: `id` needs alignment 8)");
    assert_eq!(
        library(PACKET).layout("check").succeeds().reports("Checked 1 derived layout,").stdout,
        ""
    );
}

#[test]
fn broken_rules_and_drift_are_errors_with_their_source() {
    let project = with_one_of_each();
    let lock = project.read("layout.lock");
    let run = project.layout("check").fails().reports("2 errors and 1 warning");
    let run = run
        .prints("`Packet` has 13 bytes of unexpected padding")
        .prints("#[repr(C)] #[layout(no_padding)]");
    run.prints("`net::Id` differs from layout.lock").prints("pub struct Id(u64);");
    assert_eq!(project.read("layout.lock"), lock);
}

#[test]
fn a_failing_assertion_is_reported() {
    let project = library(
        "async fn serve(_: [u8; 99]) {} layout_report::assert_layout!(async serve(_), max_size = 8);",
    );
    project.layout("check").fails().prints("error[max_size]").prints("src/lib.rs:3");
}

#[test]
fn json_is_cargos_with_the_compilers_messages_too() {
    let project = with_one_of_each();
    project.edit("src/lib.rs", "Id(u64);", "Id(u64); fn f(unused: u8) {}");
    let stdout = project.layout("check --message-format json").fails().stdout;
    let mut found = Vec::new();
    for message in Message::parse_stream(stdout.as_bytes()) {
        match message.unwrap() {
            Message::CompilerMessage(compiled) => found
                .push((compiled.message.code.unwrap().code, compiled.message.spans[0].line_start)),
            Message::BuildFinished(finished) => assert!(!finished.success),
            other => panic!("{other:?}"),
        }
    }
    let expected = [("unused_variables", 13), ("no_padding", 4), ("reorder", 6), ("lock", 13)];
    assert_eq!(found, expected.map(|(code, line)| (code.to_owned(), line)));
}

#[test]
fn the_edit_applied_by_rustfix_is_what_fix_writes() {
    let source = format!(
        "{USE}{MARKED}\n{JOB}{MARKED} #[derive(Hash)] struct Key {{ a: u8, b: u64, c: u8 }}\n{MARKED} struct Row {{ a: u8, b: u64, c: u8 }}\n"
    );
    for saved in [source.clone(), format!("\u{feff}{}", source.replace('\n', "\r\n"))] {
        let project = Project::new("net", "src/lib.rs", &saved);
        let stdout = project.layout("check --message-format json").succeeds().stdout;
        let messages = stdout
            .lines()
            .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].take());
        let messages: String = messages
            .filter(|message| !message.is_null())
            .map(|message| message.to_string())
            .collect();
        let edits = rustfix::get_suggestions_from_json(
            &messages,
            &HashSet::new(),
            rustfix::Filter::MachineApplicableOnly,
        )
        .unwrap();
        assert_eq!(edits.len(), 2);
        project.layout(FIX).succeeds();
        assert_eq!(rustfix::apply_suggestions(&saved, &edits).unwrap(), project.read("src/lib.rs"));
    }
}

#[test]
#[ignore = "builds real crates"]
fn sarif_is_read_back_by_its_schema() {
    let reader = Project::new("reader", "src/main.rs", include_str!("fixtures/sarif_reader.rs"));
    reader.write(
        "Cargo.toml",
        &Project::manifest("reader", "serde-sarif = \"0.8\"\nserde_json = \"1\"\nserde = { version = \"1\", features = [\"derive\"] }"),
    );
    reader.write(
        "report.sarif",
        &with_one_of_each().layout("check --message-format sarif").fails().stdout,
    );
    assert_eq!(
        reader.cargo("run").succeeds().stdout,
        "no_padding Error src/lib.rs:4\nreorder Warning src/lib.rs:6\nlock Error src/lib.rs:13\n"
    );
}

#[test]
fn github_gets_one_line_for_each_and_users_text_stays_text() {
    let project = library("#[path = \"a,b: 100%.rs\"] mod odd;");
    project.write("src/a,b: 100%.rs", "#[derive(layout_report::LayoutReport)] #[repr(C)] #[layout(size = 1)]\nstruct S([u8; \"%0A\n::error::x\".len()]);");
    let run = project.layout("check --message-format github").fails();
    assert_eq!(run.stdout.lines().count(), 1, "{}", run.stdout);
    run.prints("::error file=src/a%2Cb%3A 100%25.rs,line=1,").prints("%250A");
}

#[test]
fn a_build_that_fails_is_no_clean_report() {
    let project = workspace();
    project.edit("net/src/lib.rs", "u16 }", "u16 } fn f() -> u8 { \"\" }");
    for format in ["json", "github", "sarif"] {
        project
            .layout(&format!("check --message-format {format}"))
            .fails()
            .prints("mismatched types")
            .prints("net/src/lib.rs");
    }
}
