//! Inputs of which some types can't be analysed, or are easily missed.

use std::process::Command;

use test_support::{Project, Run};

use crate::{CargoLayout, underived};

fn create_with_budgets(source: &str, budgets: &str) -> Project {
    let project = underived(source);
    let manifest = project.read("Cargo.toml");
    project
        .write("Cargo.toml", &format!("{manifest}[package.metadata.layout.max-size]\n{budgets}"));
    project
}

#[test]
fn types_past_the_nesting_limit_fail_a_budget() {
    let enums = (1..1200).map(|depth| format!("pub enum E{depth} {{ A(E{}), B }}\n", depth - 1));
    let source = format!(
        "#![recursion_limit = \"8000\"]\npub enum E0 {{ A(u8), B }}\n{}",
        String::from_iter(enums)
    );
    create_with_budgets(&source, "enum = 4096").layout("check").fails().prints("can't be checked");
}

#[test]
fn a_library_that_is_built_only_as_a_test_fails_a_budget() {
    create_with_budgets("pub struct Unused(pub [u8; 500]);", "struct = 16")
        .layout("check --tests")
        .fails()
        .prints("add --lib");
}

#[test]
fn a_type_without_a_fixed_size_is_no_failure() {
    create_with_budgets("pub struct Object(pub u8, pub dyn Send);", "struct = 16")
        .layout("check")
        .succeeds()
        .reports("no budget could be checked for `net::Object`");
}

#[test]
fn a_name_budget_notes_a_same_named_generic_without_an_instance() {
    let source = "pub struct Slot(u8); pub mod generic { pub struct Slot<T>(T); }";
    create_with_budgets(source, "Slot = 16")
        .layout("check")
        .succeeds()
        .reports("the budget `Slot` doesn't bound every type of that name");
}

#[test]
fn an_async_block_in_a_default_method_is_named_with_the_generics() {
    let source = "pub trait Service { fn call(&self) -> impl Future { async {} } }";
    create_with_budgets(source, "future = 16").layout("check").succeeds().reports("Service::call");
}

/// Root can write to a read-only directory, so this looks for writes instead.
#[test]
fn a_check_creates_no_file_in_the_source_tree() {
    let project = create_with_budgets("pub struct Unused(pub [u8; 500]);", "struct = 16");
    project.cargo("check").succeeds();
    let read_modification_times = || {
        ["", "src"].map(|directory| project.path(directory).metadata().unwrap().modified().unwrap())
    };
    let before = read_modification_times();
    project.layout("check").fails().prints("is 500 bytes");
    assert_eq!(read_modification_times(), before);
}

#[test]
fn the_log_has_the_commands_and_is_not_replayed() {
    let project = underived("pub struct Byte(pub u8);");
    let with_log = |mut command: Command| Run::of(command.env("CARGO_LAYOUT_LOG", "debug"));
    with_log(project.layout_command("")).succeeds().reports("\"check\"").reports("__layout_probe");
    project.layout("").succeeds().omits("[DEBUG]");
    with_log(project.layout_command("")).succeeds().reports("[DEBUG]");
}
