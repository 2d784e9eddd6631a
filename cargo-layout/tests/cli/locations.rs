//! What the source adds to debug info.

use serde_json::{Value, json};

use crate::{CargoLayout, find, underived};

fn place(json: &Value, name: &str) -> String {
    let ty = find(json, name);
    ty["file"].as_str().map_or("unknown".to_owned(), |file| format!("{file}:{}", ty["line"]))
}

#[test]
fn a_type_has_the_line_of_the_item_that_was_compiled() {
    let project = underived(
        "#[cfg(test)] pub struct Twin(u8);
        #[cfg(not(test))] pub struct Twin(u8);
        #[cfg_attr(debug_assertions, path = \"debug.rs\")] pub mod sys;
        pub struct A; pub struct B; use std::hint::black_box as keep;
        impl Drop for A { fn drop(&mut self) { struct Guard(u8); keep(Guard(0)); } }
        impl Drop for B { fn drop(&mut self) { struct Guard(u8); keep(Guard(0)); } }
        pub fn f() { { struct Id(u8); keep(Id(0)); } { struct Id(u64); keep(Id(0)); } }
        macro_rules! make { ($name:ident) => { pub struct $name(u8); } }
        make!(Made);
        #[cfg(any())] pub struct Made(u8);
        pub fn g() { { struct Half(u64); keep(Half(0)); } { make!(Half); keep(Half(0)); } }
        #[macros::replaced] pub struct Bits { a: u8 }
        pub struct Slot<T>(pub T); pub fn slot(_: Slot<u8>) {}
        pub fn h() { { struct Idle(u8); } { make!(Idle); keep(Idle(0)); } }",
    );
    project.write("src/debug.rs", "/// A socket.\npub struct Socket(u8);");
    project.write("src/sys.rs", "pub struct Socket(u8);");
    project.write(
        "src/main.rs",
        "\n\nstruct Twin(u16); fn main() { std::hint::black_box((Twin(0), net::Slot(0u32))); }",
    );
    let json = project.json("");
    for (name, expected) in [
        ("Twin", "src/lib.rs:2"),
        ("Twin (bin:net)", "src/main.rs:3"),
        ("Socket", "src/debug.rs:2"),
        ("A::drop::Guard", "src/lib.rs:5"),
        ("B::drop::Guard", "src/lib.rs:6"),
        ("Slot<u8>", "src/lib.rs:13"),
        ("Slot<u32>", "src/lib.rs:13"),
    ] {
        assert_eq!(place(&json, name), expected, "{name}");
    }
    for name in ["Id", "Id #2", "Made", "Half", "Half #2", "Bits", "Idle"] {
        assert_eq!(place(&json, name), "unknown", "{name}");
    }
    project.layout("doc").succeeds();
    assert!(project.read("layouts/net.sys.Socket.md").contains("A socket."));
}

#[test]
fn futures_and_closures_have_their_lines() {
    let json = underived(
        "pub async fn serve(
            port: u16,
        ) -> u16 {
            let twice = move || port * 2;
            async move { twice() }.await
        }
        macro_rules! make { ($name:ident) => { pub async fn $name() {} } }
        make!(made);",
    )
    .json("");
    assert_eq!(place(&json, "serve::{async fn}"), "src/lib.rs:1");
    assert_eq!(place(&json, "serve::{closure#0}"), "src/lib.rs:4");
    assert_eq!(place(&json, "serve::{async block#1}"), "src/lib.rs:5");
    assert_eq!(place(&json, "made::{async fn}"), "unknown");
}

#[test]
fn a_repr_decides_the_order_and_an_aligned_enums_size() {
    let project = underived(
        "#[repr(C)] pub struct Fixed { a: u8, b: u64, c: u8 }
        pub struct Open<T: ?Sized> { a: u8, b: T }
        pub struct Last<T: ?Sized> { a: u64, b: u8, c: u8, d: T }
        #[repr(u8)] pub enum Tagged { A(u64, u8), B }
        #[repr(align(8))] enum Aligned { A }
        #[repr(align(8))] enum Two { A, B }
        const _: () = assert!(size_of::<Two>() == 8 && size_of::<Aligned>() == 0);
        pub fn used(_: Last<u128>, _: Open<u64>) { std::hint::black_box((&Two::A, &Two::B, &Aligned::A)); }",
    );
    let json = project.json("");
    let facts = |name| json!([find(&json, name)["repr"], find(&json, name)["suggested_order"]]);
    assert_eq!(facts("Fixed"), json!(["C", ["b", "a", "c"]]));
    assert_eq!(facts("Last<u128>"), json!(["Rust", null]));
    assert_eq!(find(&json, "Tagged")["min_size"], 16);
    assert_eq!(json!([find(&json, "Two")["size"], find(&json, "Two")["align"]]), json!([8, 8]));
    assert_eq!(find(&json, "Aligned")["size"], 0);
}

#[test]
fn a_file_that_cannot_be_parsed_costs_only_its_own_lines() {
    let project = underived("pub struct Old(u8); pub fn async() {} pub mod new;");
    project.edit("Cargo.toml", "2024", "2015");
    project.write("src/new.rs", "pub struct New(u8);");
    project.layout("").succeeds().reports("the types in src/lib.rs have no line");
    let json = project.json("");
    assert_eq!([place(&json, "Old"), place(&json, "New")], ["unknown", "src/new.rs:1"]);
}
