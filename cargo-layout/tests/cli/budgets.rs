//! The saved `max-size`.

use serde_json::Value;
use test_support::Project;

use crate::{CargoLayout, PACKET, library, underived, workspace};

const SERVER: &str = "pub struct Listener;
pub async fn pause() {}
impl Listener {
    pub async fn run(&self) {
        pause().await;
        std::hint::black_box(|| async {
            let buffer = [0u8; 3000];
            pause().await;
            std::hint::black_box(&buffer);
        })();
    }
}
pub enum Frame { Ping(u8), Data([u8; 100]) }
pub struct Error(pub u8);
pub fn show(_: Result<Frame, Error>, _: std::fmt::Error) {}
pub async fn connect<T>(_: T) {}
";

/// Replaces the budgets of a manifest.
fn save_in(project: &Project, manifest: &str, owner: &str, budgets: &str) {
    let header = format!("\n[{owner}.metadata.layout.max-size]\n");
    let text = project.read(manifest);
    project.write(manifest, &format!("{}{header}{budgets}", text.split(&header).next().unwrap()));
}

fn with<'a>(project: &'a Project, budgets: &str) -> &'a Project {
    save_in(project, "Cargo.toml", "package", budgets);
    project
}

#[test]
fn a_kind_a_name_and_a_function_are_each_bounded_to_the_byte() {
    let project = underived(&format!("{SERVER} const _: () = assert!(size_of::<Frame>() == 101);"));
    for (key, size) in [
        ("enum", 101),
        ("'net::Frame'", 101),
        ("future", 3002),
        ("'Listener::run'", 3002),
        ("'Result<Frame, Error>'", 101),
    ] {
        with(&project, &format!("{key} = {size}")).layout("check").succeeds();
        with(&project, &format!("{key} = {}", size - 1))
            .layout("check")
            .fails()
            .prints(&format!("is {size} bytes, but its budget is {}", size - 1));
    }
}

#[test]
fn the_narrower_key_overrides() {
    let project = underived(SERVER);
    with(&project, "future = 64\n'Listener::run' = 4096")
        .layout("check")
        .succeeds()
        .reports("no budget could be checked for `connect`");
    with(&project, "future = 4096\n'Listener::run' = 64")
        .layout("check")
        .fails()
        .prints("its budget is 64");
    with(&project, "'Listener::run' = 64\n'run::{closure#0}::{async#0}' = 4096")
        .layout("check")
        .succeeds();
}

#[test]
fn the_error_stands_on_the_await_or_the_type_in_every_format() {
    let project = underived(SERVER);
    with(&project, "future = 2048\nFrame = 64")
        .layout("check")
        .fails()
        .prints("--> src/lib.rs:8:")
        .prints("holds `buffer: [u8; 3000]`, 3000 bytes")
        .prints("--> src/lib.rs:13:")
        .prints("help: boxing `Data.0`")
        .prints("cause: `Frame` holds `Data.0: [u8; 100]`, 100 bytes")
        .prints("Frame = 64");
    project
        .layout("check --message-format github")
        .fails()
        .prints("::error file=src/lib.rs,line=8,")
        .prints("::error file=src/lib.rs,line=13,");
    let sarif: Value =
        serde_json::from_str(&project.layout("check --message-format sarif").fails().stdout)
            .unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        8
    );
    let json = project.layout("check --message-format json").fails().stdout;
    let messages =
        json.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["message"].clone());
    let ours = messages.filter(|message| message["code"]["code"] == "max_size");
    assert_eq!(
        Vec::from_iter(ours.map(|message| message["spans"][0]["line_start"].clone())),
        [8, 13]
    );
}

#[test]
fn a_rename_cannot_switch_a_budget_off() {
    let project = underived(
        &SERVER.replace("struct Error", "struct Errors").replace("Frame, Error", "Frame, Errors"),
    );
    for (key, said) in [
        ("'net::Fram'", "the nearest name is `net::Frame`"),
        ("'Listener::runs'", "the nearest name is `net::Listener::run`"),
        ("futures", "the nearest name is `future`"),
        ("Error", "for another crate's `core::fmt::Error`, write that whole path"),
        ("connect", "is generic, and the code has no instance of it"),
    ] {
        with(&project, &format!("{key} = 9999"))
            .layout("check")
            .fails()
            .prints(said)
            .prints("--> Cargo.toml:");
    }
    with(&project, "future = '2 KB'")
        .layout("check")
        .fails()
        .reports("the budget `future` must be a number of bytes");
}

#[test]
fn debug_info_is_built_only_for_a_budget_that_needs_it() {
    let project = library(PACKET);
    let runs_of_cargo = |budgets: &str| {
        with(&project, budgets).layout("check --lib").succeeds().stderr.matches("Finished").count()
    };
    assert_eq!(["", "Packet = 24", "struct = 24"].map(runs_of_cargo), [1, 1, 2]);
    with(&project, "Packet = 16")
        .layout("check")
        .fails()
        .prints("the order `id, port, flag` takes 16 bytes");
}

#[test]
fn a_packages_budgets_are_its_own_and_the_workspaces_serve_all() {
    let project = workspace();
    save_in(&project, "net/Cargo.toml", "package", "struct = 24");
    project.layout("check").succeeds();
    save_in(&project, "Cargo.toml", "workspace", "struct = 8\nQueue = 31");
    project
        .layout("check")
        .fails()
        .prints("`app::Queue` is 32 bytes, but its budget is 31")
        .omits("`net::Packet` is");
    project
        .layout("check -p net")
        .succeeds()
        .reports("the budget `Queue` names nothing in these packages");
}

#[test]
#[ignore = "needs a toolchain with MSVC in CROSS_TOOLCHAIN"]
fn a_target_without_dwarf_can_only_bound_types_with_the_derive() {
    let project = library(PACKET);
    let check = |budgets: &str| {
        with(&project, budgets).run_with_cross_toolchain("check --target x86_64-pc-windows-msvc")
    };
    check("Packet = 24").succeeds();
    check("Packet = 23").fails().prints("is 24 bytes");
    check("future = 9999").fails().prints("can't be checked on x86_64-pc-windows-msvc");
}

#[test]
fn a_namesake_without_the_derive_is_bounded_too() {
    let project =
        library(&format!("{PACKET} pub mod large {{ pub struct Packet(pub [u8; 500]); }}"));
    with(&project, "Packet = 24")
        .layout("check")
        .fails()
        .prints("`net::large::Packet` is 500 bytes");
    with(&project, "'net::Packet' = 24").layout("check").succeeds();
}

#[test]
fn what_a_budget_cannot_bound_is_said() {
    let project = underived(
        "#[repr(C)] pub struct Tail { pub n: u8, pub rest: [u32] } pub fn take(_: &Tail) {} pub struct Unused(pub [u8; 99]);",
    );
    with(&project, "Tail = 8").layout("check").fails().prints("`net::Tail` ends in a slice");
    with(&project, "struct = 99\nunion = 1")
        .layout("check")
        .succeeds()
        .reports("no budget could be checked for `net::Tail`")
        .reports("the budget `union` bounds no type on");
}
