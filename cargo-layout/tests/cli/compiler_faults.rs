//! Fault injection: a shim in `RUSTC` breaks one assumption about the compiler, and no check may pass.

#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use test_support::{Project, Run};

use crate::{CargoLayout, library, underived};

const SHIM: &str = "faulty-rustc";
const SELF_TEST_FAILURE: &str = "failed cargo-layout's self-test";
const NO_FAULT: &str = "none";
const CHECK_HEADER: &str = "check --header api.h";
const OVER_BUDGET: &str = "is 500 bytes, but its budget is 16";

const UNUSED_STRUCT: &str = "pub struct Unused(pub [u8; 500]);";
const LARGE_FUTURE: &str = "pub async fn serve() {
    let buffer = [0u8; 499];
    std::future::pending::<()>().await;
    std::hint::black_box(&buffer);
}";

fn add_shim(project: &Project) {
    project.write(SHIM, include_str!("fixtures/faulty_rustc.sh"));
    fs::set_permissions(project.path(SHIM), Permissions::from_mode(0o755)).unwrap();
}

/// Returns a project in which `source` has a 500-byte type, and every type's budget is 16.
fn create_over_budget(source: &str) -> Project {
    let project = underived(source);
    let budgets = "[package.metadata.layout.max-size]\nstruct = 16\nfuture = 16\n";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + budgets));
    add_shim(&project);
    project
}

/// Returns a project in which `source` mirrors the C declarations in `header`.
fn create_mirror(header: &str, source: &str) -> Project {
    let project = underived(&format!("#[repr(C)] pub struct Good {{ pub a: u8 }}\n{source}"));
    project.write("api.h", &format!("struct good {{ unsigned char a; }};\n{header}"));
    add_shim(&project);
    project
}

/// Returns a project in which a type breaks `no_padding`.
fn create_broken_rule() -> Project {
    let project = library(
        "#[derive(LayoutReport)] #[repr(C)] #[layout(no_padding)] pub struct Padded(u8, u32);",
    );
    add_shim(&project);
    project
}

fn run_with_fault(project: &Project, arguments: &str, fault: &str) -> Run {
    let mut command = project.layout_command(arguments);
    Run::of(command.env("RUSTC", project.path(SHIM)).env("FAULT", fault))
}

/// Asserts that `fault` fails the self-test with `behaviour`. Once the fault is gone, the command must
/// print `finding`, which shows that the failure wasn't cached.
#[track_caller]
fn assert_self_test_fails(
    project: &Project,
    arguments: &str,
    fault: &str,
    behaviour: &str,
    finding: &str,
) {
    let version = Run::of(project.command("rustc").arg("-V")).stdout;
    run_with_fault(project, arguments, fault)
        .fails()
        .reports(version.trim())
        .reports(SELF_TEST_FAILURE)
        .reports(behaviour);
    run_with_fault(project, arguments, NO_FAULT).fails().prints(finding);
}

#[track_caller]
fn assert_budget_fails_closed(source: &str, fault: &str, behaviour: &str) {
    assert_self_test_fails(&create_over_budget(source), "check", fault, behaviour, OVER_BUDGET);
}

/// Runs `arguments` with a `fault` that starts after the self-test has passed.
fn run_with_late_fault(project: &Project, arguments: &str, fault: &str) -> Run {
    run_with_fault(project, "--all-types", NO_FAULT).succeeds();
    project.write("src/lib.rs", &(project.read("src/lib.rs") + "\n"));
    run_with_fault(project, arguments, fault).omits(SELF_TEST_FAILURE)
}

#[test]
fn self_test_detects_a_failing_probe() {
    assert_budget_fails_closed(UNUSED_STRUCT, "probe-fails", "injected fault");
}

#[test]
fn self_test_detects_missing_objects() {
    assert_budget_fails_closed(LARGE_FUTURE, "objects-not-emitted", "reported no object file");
}

#[test]
fn self_test_detects_objects_without_debug_info() {
    assert_budget_fails_closed(UNUSED_STRUCT, "debug-info-omitted", "debug info");
}

#[test]
fn self_test_detects_that_dead_code_is_dropped() {
    let source = "#[allow(dead_code)] struct Private([u8; 500]);
                  #[allow(dead_code)] fn take(_: Private) {}";
    assert_budget_fails_closed(source, "dead-code-ignored", "`-Clink-dead-code`");
}

#[test]
fn self_test_detects_a_renamed_future() {
    assert_budget_fails_closed(LARGE_FUTURE, "dwarf:s/async_fn_env/async_fx_env/g", "suspend");
}

#[test]
fn self_test_detects_a_renamed_awaited_field() {
    assert_budget_fails_closed(LARGE_FUTURE, "dwarf:s/__awaitee/__pending/g", "`__awaitee`");
}

#[test]
fn self_test_detects_another_metadata_terminator() {
    let source = "macro_rules! declare { () => { pub struct Generated(pub [u8; 500]); } }
                  declare!();";
    assert_budget_fails_closed(source, "metadata-terminator", "no longer end in the byte 0xC1");
}

#[test]
fn self_test_detects_a_reworded_module_error() {
    let fault = "diagnostic:s/found module/found namespace/g";
    assert_budget_fails_closed(UNUSED_STRUCT, fault, "found namespace");
}

#[test]
fn self_test_detects_a_reworded_repr_lint() {
    let project = create_mirror(
        "struct pair { unsigned char a, b; };",
        "macro_rules! declare { ($name:ident) => { pub struct $name { pub a: u8, pub b: u8 } } }
         declare!(Pair);",
    );
    let fault = "diagnostic:s/unspecified layout/no stable layout/g";
    assert_self_test_fails(&project, CHECK_HEADER, fault, "`improper_ctypes`", "repr(C)");
}

#[test]
fn self_test_detects_a_reworded_constant_panic() {
    let project = create_broken_rule();
    let fault = "diagnostic:s/evaluation panicked/constant failed/g";
    assert_self_test_fails(&project, "check", fault, "unknown wording", "padding");
}

#[test]
fn self_test_runs_once_for_a_compiler() {
    let project = create_over_budget(UNUSED_STRUCT);
    let run_logged = || {
        project.write("src/lib.rs", &(project.read("src/lib.rs") + "\n"));
        let mut command = project.layout_command("");
        Run::of(command.env("RUSTC", project.path(SHIM)).env("CARGO_LAYOUT_LOG", "debug"))
    };
    let started = "running the debug-info self-test";
    run_logged().succeeds().reports(started);
    run_logged().succeeds().reports("Checking net").omits(started);
}

#[test]
fn lost_derive_output_fails_the_check() {
    let project = create_broken_rule();
    run_with_fault(&project, "check", "diagnostic:/^layout-report:/d")
        .fails()
        .reports("didn't forward the macro's stderr");
}

#[test]
fn probe_failure_fails_a_budget_and_is_not_cached() {
    for fault in ["probe-fails", "probe-crashes"] {
        let project = create_over_budget(UNUSED_STRUCT);
        run_with_late_fault(&project, "check", fault).fails().prints("can't be checked");
        run_with_fault(&project, "check", NO_FAULT).fails().prints(OVER_BUDGET);
    }
}

#[test]
fn probe_failure_fails_a_mirror() {
    let project =
        create_mirror("struct wide { long a; };", "#[repr(C)] pub struct Wide { pub a: u8 }");
    run_with_late_fault(&project, CHECK_HEADER, "probe-fails").fails().prints("injected fault");
    run_with_fault(&project, CHECK_HEADER, NO_FAULT).fails().prints("`Wide`");
}

#[test]
fn probe_failure_fails_the_growth_limit() {
    let project = create_over_budget(UNUSED_STRUCT);
    project.commit();
    project.edit("src/lib.rs", "500", "900");
    run_with_late_fault(&project, "diff --max-growth 0", "probe-fails")
        .fails()
        .reports("--max-growth can't be checked");
    run_with_fault(&project, "diff --max-growth 0", NO_FAULT).fails().reports("`Unused` by 400");
}

#[test]
fn probe_failure_leaves_a_partial_list_with_a_warning() {
    let project = create_over_budget(&format!("{UNUSED_STRUCT}\n{LARGE_FUTURE}"));
    run_with_late_fault(&project, "", "probe-fails")
        .succeeds()
        .prints("net::serve")
        .reports("warning: the unused public types of `net` are left out");
}

#[test]
fn deleted_objects_fail_a_budget() {
    run_with_late_fault(&create_over_budget(LARGE_FUTURE), "check", "objects-deleted")
        .fails()
        .reports("which is missing");
}

#[test]
fn a_declared_future_without_debug_info_fails_a_budget() {
    let fault = "dwarf:s/async_fn_env/async_fx_env/g";
    run_with_late_fault(&create_over_budget(LARGE_FUTURE), "check", fault)
        .fails()
        .prints("has no layout for `serve`");
}

#[test]
fn a_reexported_type_without_debug_info_fails_a_budget() {
    let project =
        create_over_budget(&format!("mod inner {{ {UNUSED_STRUCT} }} pub use inner::Unused;"));
    run_with_late_fault(&project, "check", "dwarf:s/Unused/Hidden/g")
        .fails()
        .prints("has no layout for `net::inner::Unused`");
}

#[test]
fn a_binary_without_debug_info_fails_a_budget() {
    let project = create_over_budget("");
    project.write("src/main.rs", "fn main() {}");
    run_with_fault(&project, "check", NO_FAULT).succeeds();
    let main = "fn main() { std::hint::black_box(Unused([0; 500])); }";
    project.write("src/main.rs", &format!("{UNUSED_STRUCT} {main}"));
    run_with_fault(&project, "check --bins", "debug-info-omitted")
        .fails()
        .prints("rustc wrote no debug info for `net`");
}

#[test]
fn missing_type_arguments_fail_the_lock_check() {
    let project =
        library("#[derive(LayoutReport)] #[repr(C)] pub struct Packet { port: Option<u16> }");
    add_shim(&project);
    run_with_fault(&project, "lock", NO_FAULT).succeeds();
    project.edit("src/lib.rs", "u16", "i16");
    run_with_fault(&project, "lock --check", "diagnostic:s/Tell::</Tell::[/g")
        .fails()
        .reports("no list of type arguments");
}

#[test]
fn a_crash_while_collecting_fails_the_check() {
    run_with_fault(&create_broken_rule(), "check", "collector-crashes")
        .fails()
        .reports("the rustc that collects the layouts ended with");
}
