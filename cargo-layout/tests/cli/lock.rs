//! `cargo layout lock`.

use test_support::Project;

use crate::{CargoLayout, PACKET, USE, library, underived, workspace};

const FREE: &str = "#[derive(LayoutReport)] pub struct Free { z: u8, a: u32 }\n";

#[test]
fn drift_is_put_into_words() {
    let project = library(
        "#[derive(LayoutReport)] #[repr(C)] pub struct Point { id: u32, x: u32, y: u32 }
         #[derive(LayoutReport)] #[repr(C)] pub struct Stamp { at: u64 }
         #[derive(LayoutReport)] pub struct Old;",
    );
    project.layout("lock").succeeds();
    project.layout("lock --check").succeeds();
    let stored = project.read("layout.lock");
    project.edit("src/lib.rs", "x: u32, y: u32", "y: u32, x: u32");
    project.edit("src/lib.rs", "at: u64", "at: u64, valid: bool");
    project.edit("src/lib.rs", "Old", "New");
    let run = project.layout("lock --check").fails().reports("differs for 4 types");
    let run =
        run.prints("field `x` moved from 4 to 8").prints("grew by 8 bytes, of which 7 are padding");
    run.prints("field `valid: bool` is new, at offset 8")
        .prints("  is gone")
        .prints("  is new")
        .prints("its layout is defined");
    assert_eq!(project.read("layout.lock"), stored);
    project.layout("lock").succeeds();
    project.layout("lock --check").succeeds();
}

#[test]
fn offsets_that_the_compiler_chooses_are_not_locked() {
    let project = library(&FREE.replace("z: u8", "z: u32"));
    project.layout("lock").succeeds();
    project.edit("src/lib.rs", "z: u32, a: u32", "a: u32, z: u32");
    project.layout("lock --check").succeeds();
    project.edit("src/lib.rs", "z: u32", "z: u64");
    project.layout("lock --check").fails().prints("it is repr(Rust)").omits("moved");
}

#[test]
fn one_package_or_crate_leaves_the_others_entries() {
    let project = workspace();
    project.write("net/src/main.rs", &format!("{}{FREE}fn main() {{}}", USE));
    project.layout("lock").succeeds();
    let whole = project.read("layout.lock");
    project.edit("app/src/main.rs", "len: u8", "len: u16");
    project.layout("lock -p net --lib").succeeds();
    project.layout("lock -p net --check").succeeds();
    assert_eq!(project.read("layout.lock"), whole);

    project.edit("Cargo.toml", "\"app\", ", "");
    project.layout("lock --check").fails().prints("app::Queue (bin:app)").prints("is gone");
}

#[test]
fn a_lock_that_cannot_be_used_says_why_and_is_kept() {
    let project = library(PACKET);
    project.layout("lock --check").fails().reports("there is no layout.lock");
    project.layout("lock").succeeds();
    let good = project.read("layout.lock");
    for (text, cause) in [
        (good.replace("version = 3", "version = 4") + "a new syntax", "is version 4"),
        (good.replace("size = 24", "size = \"24\""), "is damaged"),
        (good[..good.len() - 20].to_owned(), "is damaged"),
        (String::new(), "is damaged"),
        (format!("<<<<<<< HEAD\n{good}"), "merge conflict"),
    ] {
        project.write("layout.lock", &text);
        project.layout("lock --check").fails().reports(cause);
        project.layout("lock").fails().reports(cause);
        assert_eq!(project.read("layout.lock"), text);
    }
    project.write("layout.lock", &format!("\u{feff}{}", good.replace('\n', "\r\n")));
    project.layout("lock --check").succeeds();
}

#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#[test]
fn a_version_1_lock_opens_whole() {
    let stored = include_str!("fixtures/version-1.lock");
    let project = library(&format!(
        "{FREE}#[derive(LayoutReport)] #[repr(u8)] pub enum Message {{ Ping(u32), Stop }}
         #[derive(LayoutReport)] #[repr(C)] pub struct Text(u8, str);"
    ));
    project.write("layout.lock", stored);
    project.layout("lock --check").succeeds().reports("`cargo layout lock` upgrades it");
    for (from, to) in [("Ping(u32)", "Ping(i32)"), ("z: u8", "z: u16"), ("Text(u8", "Text(u16")] {
        project.while_edited("src/lib.rs", from, to, || {
            project.layout("lock --check").fails().reports("differs for 1 type")
        });
    }
    assert_eq!(project.read("layout.lock"), stored);

    // The other target's entry stays, as version 1.
    project.layout("lock").succeeds();
    let upgraded = project.read("layout.lock");
    let other = stored.split("\n\n").nth(1).unwrap();
    assert!(upgraded.contains(&other.replacen("]\n", "]\nversion = 1\n", 1)), "{upgraded}");
    project.layout("lock --check").succeeds().omits("upgrades");
    project.edit("src/lib.rs", "Ping(u32), Stop", "Stop, Ping(u32)");
    project.layout("lock --check").fails().prints("variant `Ping` changed its value from 0 to 1");
}

#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#[test]
fn a_version_2_lock_opens_whole() {
    let stored = include_str!("fixtures/version-2.lock");
    let project = library(&format!(
        "{FREE}#[derive(LayoutReport)] #[repr(i8)] pub enum Message {{ Ping(u32) = -1, Stop = 4 }}
         #[derive(LayoutReport)] #[repr(C)] pub struct Pair<T>(T, T);
         #[derive(LayoutReport)] #[repr(C)] pub struct Text(Pair<u16>, std::time::Duration, *const u8, str);
         #[cfg(feature = \"extra\")] #[derive(LayoutReport)] pub struct Extra;"
    ));
    project.write("Cargo.toml", &crate::manifest("[features]\nextra = []"));
    project.write("layout.lock", stored);
    project.layout("lock --check --all-features").succeeds().reports("upgrades it");
    for (from, to) in [("Pair<u16>", "Pair<i16>"), ("*const u8", "*const i8"), ("= 4", "= 5")] {
        project.while_edited("src/lib.rs", from, to, || {
            project.layout("lock --check --all-features").fails().reports("differs for 1 type")
        });
    }
    project.layout("lock --all-features").succeeds();
    let upgraded = project.read("layout.lock");
    let tables = |text: &str| text.lines().filter(|line| line.starts_with('[')).count();
    assert_eq!(tables(&upgraded), tables(stored));
    project.layout("lock --check --all-features").succeeds().omits("upgrades");
}

/// Each release wrote its fixture with Rust 1.95.
#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#[test]
fn a_lock_from_an_earlier_compiler_passes_until_the_source_changes() {
    let project = Project::new("net", "src/lib.rs", include_str!("fixtures/standard_types.rs"));
    for stored in [
        include_str!("fixtures/version-1-rust-1.95.lock"),
        include_str!("fixtures/version-2-rust-1.95.lock"),
        include_str!("fixtures/version-3-rust-1.95.lock"),
    ] {
        project.write("layout.lock", stored);
        project.layout("lock --check").succeeds();
        for (from, to) in [("AtomicU32", "AtomicI32"), ("Range<u32>", "Range<i32>")] {
            project.while_edited("src/lib.rs", from, to, || {
                project.layout("lock --check").fails().prints("changed type")
            });
        }
    }
}

#[test]
fn a_field_is_locked_as_the_compiler_resolves_its_type() {
    let outside = "pub mod big { #[repr(C)] pub struct U32([u8; 4]); }
                   pub mod little { #[repr(C)] pub struct U32([u8; 4]); }
                   pub use core::ffi::c_void;";
    let project = library(
        "use outside::big::U32;
         type Hook = unsafe extern \"C\" fn(&u8, *mut std::ffi::c_void) -> i32;
         #[derive(LayoutReport)] #[repr(C)]
         pub struct Header<'a> { hook: Option<Hook>, next: *const Option<&'a i16>, cell: std::cell::Cell<U32> }
         #[derive(LayoutReport)] #[repr(C)] pub struct Tagged<T>(U32, T);
         #[derive(LayoutReport)] #[repr(C)] pub struct Frame(Tagged<u8>, own::alloc::Block);
         mod own { pub mod alloc { pub struct Block(u32); } pub mod core { pub struct Block(f32); } }",
    );
    project.write("outside/src/lib.rs", outside);
    project.write("outside/Cargo.toml", "[package]\nname = \"outside\"\nedition = \"2024\"");
    project.write("Cargo.toml", &crate::manifest("outside = { path = \"outside\" }"));
    project.layout("lock").succeeds().reports("`std::cell::Cell<outside::big::U32>`");
    for (from, to) in [
        ("Cell<U32>", "Cell<outside::big::U32>"),
        ("std::cell", "core::cell"),
        ("std::ffi::c_void", "outside::c_void"),
        ("Tagged<T>(U32", "Tagged<T>(self::U32"),
        ("use layout_report", "#![no_std] use layout_report"),
    ] {
        project.edit("src/lib.rs", from, to);
        project.layout("lock --check").succeeds();
    }
    for (from, to, said) in [
        (
            "use outside::big",
            "use outside::little",
            "from `outside::big::U32` to `outside::little::U32`",
        ),
        ("own::alloc::Block", "own::core::Block", "to `own::core::Block`"),
        ("-> i32", "-> u32", "field `hook` changed type"),
        ("extern \"C\" fn", "extern \"system\" fn", "field `hook` changed type"),
        ("&'a i16", "&'a u16", "field `next` changed type"),
    ] {
        project.while_edited("src/lib.rs", from, to, || {
            project.layout("lock --check").fails().prints(said)
        });
    }
}

#[test]
fn a_change_of_meaning_fails_though_no_size_changes() {
    let outside = Project::new(
        "outside",
        "src/lib.rs",
        &format!("{USE}#[derive(LayoutReport)] #[repr(C)] pub struct Far {{ lo: u32, hi: u32 }}"),
    );
    let project = library(
        "#[derive(LayoutReport)] #[repr(u8)] pub enum Level { A = 1, B = 2 }
         #[derive(LayoutReport)] #[repr(C)] pub struct Point<T> { x: T, y: T }
         type Unit = u32;
         #[derive(LayoutReport)] #[repr(C)] pub struct Holder { at: [Point<u32>; 2], far: outside::Far, unit: Unit }",
    );
    project.write(
        "Cargo.toml",
        &crate::manifest(&format!("outside = {{ path = {:?} }}", outside.root())),
    );
    project.layout("lock").succeeds();
    for (owner, from, to, said) in [
        (&project, "A = 1, B = 2", "A = 2, B = 1", "variant `A` changed its value from 1 to 2"),
        (&project, "repr(u8)", "repr(i8)", "its tag type changed from u8 to i8"),
        (&project, "B = 2 }", "B = 2, C }", "variant `C` is new, with the value 3"),
        (&project, "x: T, y: T", "y: T, x: T", "field `x` moved from 0 to 4"),
        (&project, "Point<u32>", "Point<f32>", "field `x` changed type from `u32` to `f32`"),
        (&project, "Unit = u32", "Unit = f32", "field `unit` changed type from `u32` to `f32`"),
        (
            &outside,
            "lo: u32, hi: u32",
            "hi: u32, lo: u32",
            "in the `Far` that it holds: field `hi` moved from 4 to 0",
        ),
    ] {
        owner.edit("src/lib.rs", from, to);
        project.layout("lock --check").fails().prints(said);
        owner.edit("src/lib.rs", to, from);
    }
    project.edit("src/lib.rs", "unit: Unit", "unit: core::primitive::u32");
    project.edit("src/lib.rs", "[Point<u32>; 2]", "[self::Point<Unit>; 1 + 1]");
    project.layout("lock --check").succeeds();
}

#[test]
fn the_types_that_it_cannot_see_into_are_named() {
    let project = library(
        "pub struct Own(u32); #[derive(LayoutReport)] #[repr(C)] pub struct Holder(Own, u32);",
    );
    project.layout("lock").succeeds().reports("can't see into").reports("`Own`").omits("`u32`");
}

#[test]
fn a_crate_without_the_derive_has_nothing_to_lock() {
    let project = underived("pub struct Plain(pub u8); pub fn take(_: Plain) {}");
    project
        .layout("lock")
        .fails()
        .reports("#[derive(layout_report::LayoutReport)]")
        .omits("--all-types");
    assert!(!project.path("layout.lock").exists());
}

#[test]
fn a_crate_that_cargo_passes_over_is_hidden_unless_the_user_left_it_out() {
    let project = library(PACKET);
    let gated = "[features]\ncli = []\n[[bin]]\nname = \"tool\"\npath = \"tool.rs\"\nrequired-features = [\"cli\"]";
    project.write("Cargo.toml", &crate::manifest(gated));
    project.write("tool.rs", &format!("{USE}{PACKET}fn main() {{}}"));
    project.layout("lock --features cli").succeeds().reports("2 layouts");
    project.layout("lock --check").fails().reports("pass `--features cli`");
    project
        .layout("lock --check --lib")
        .succeeds()
        .reports("not checked: 1 layout")
        .reports(" --all-targets`");
}
