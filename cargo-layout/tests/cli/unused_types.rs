//! The types that no code uses.

use serde_json::{Value, json};

use crate::{CargoLayout, find, underived};

const UNUSED: &str = "pub struct Plain { secret: u8, id: u64 }
pub struct Borrowed<'a>(&'a str);
pub enum Never {}
pub struct Tail { len: u8, more: u16, bytes: [u8] }
pub mod a { pub struct Error(u8); pub trait Shape {} pub mod b { pub union Error { x: u32 } } }
mod hidden { pub struct Named(u16); pub struct Starred(u32); pub mod inner { pub struct Deep(u64); } }
pub use hidden::{Named as Renamed, *};
pub use std::io::{self, Read};
macro_rules! make { ($module:ident, $name:ident) => {
    pub mod $module { pub struct $name(i8); pub struct Fixed(i16); pub struct Open<T>(T); }
    #[repr(align(32))] pub enum $name { A, B }
} }
make!(made, Shape);
pub struct Slot<T>(T);
pub async fn connect<T>(_: T) {}
mod sealed { pub struct Aliased([u8; 3]); pub struct Sized([u8; 5]); }
pub type Handle = sealed::Aliased;
pub use sealed::Sized as Sized;
pub struct Defaulted<T = u16>(T);
macro_rules! nest { ($name:ident) => { pub mod $name { pub mod $name { pub struct Twice([u8; 6]); } } } }
nest!(again);
macro_rules! ring { ($($name:ident)*) => { $(pub mod $name { pub use super::*; })* } }
ring!(r0 r1 r2 r3 r4 r5 r6 r7 r8 r9);
";

fn lists_every_public_type(json: &Value) {
    let sizes = [
        ("Plain", 16),
        ("Borrowed", 16),
        ("Never", 0),
        ("a::Error", 1),
        ("b::Error", 4),
        ("hidden::Named", 2),
        ("hidden::Starred", 4),
        ("inner::Deep", 8),
        ("made::Shape", 1),
        ("made::Fixed", 2),
        ("net::Shape", 32),
        ("Aliased", 3),
        ("Sized", 5),
        ("Defaulted<u16>", 2),
        ("Twice", 6),
    ];
    for (name, size) in sizes {
        assert_eq!(find(json, name)["size"], size, "{name}");
    }
    assert_eq!(find(json, "Tail")["tail_stride"], 1);
    assert_eq!(json["types"].as_array().unwrap().len(), sizes.len() + 1);
    assert_eq!(json["gaps"], json!([]));
}

#[test]
fn every_public_type_is_listed_and_generics_without_an_instance_are_named() {
    let project = underived(UNUSED);
    lists_every_public_type(&project.json(""));
    project.layout("").succeeds().reports("`connect`, `Slot` and `Open`");
}

#[test]
#[ignore = "needs a toolchain with macOS in CROSS_TOOLCHAIN"]
fn every_public_type_is_listed_on_another_target() {
    let run =
        underived(UNUSED).run_with_cross_toolchain("--format json --target aarch64-apple-darwin");
    lists_every_public_type(&serde_json::from_str(&run.succeeds().stdout).unwrap());
}

#[test]
fn a_name_that_no_source_has_is_found_in_a_library_for_c() {
    let project = underived("pub mod a { #[derive(macros::Builder)] pub struct Job; }");
    project
        .write("Cargo.toml", &(project.read("Cargo.toml") + "\n[lib]\ncrate-type = [\"cdylib\"]"));
    let json = project.json("");
    assert_eq!(find(&json, "a::JobBuilder")["size"], 24);
    assert_eq!(find(&json, "a::JobBuilder")["line"], Value::Null);
}

#[test]
fn namesakes_that_a_macro_makes_are_both_listed() {
    let project = underived(
        "macro_rules! module { ($name:ident, $ty:ty) => { pub mod $name { pub struct Twin(pub $ty); } } }
         module!(narrow, u8); module!(wide, u32);",
    );
    assert_eq!(project.paths(""), ["net::narrow::Twin", "net::wide::Twin"]);
}

#[test]
fn a_struct_whose_callback_takes_it_is_listed_once() {
    let project = underived(
        "#[derive(Debug)] pub struct Driver { open: Option<fn(*mut Driver)>, close: fn(*mut Driver, u8) }",
    );
    assert_eq!(project.paths(""), ["net::Driver"]);
    project.layout("--expand Driver").succeeds().omits("recur");
}

#[test]
fn an_unused_type_that_contains_a_dependencys_type_is_listed() {
    let project = underived("pub struct Big([u8; 5000], dependency::Handle);");
    assert_eq!(find(&project.json(""), "Big")["size"], 5008);
}

#[test]
fn a_type_with_a_name_that_rustc_predefines_is_listed() {
    let paths = underived("dependency::declare_client!();").paths("");
    assert_eq!(paths, ["net::Client", "net::sync::Context"]);
    let paths = underived("#[derive(macros::WithContext)] pub struct Job;").paths("");
    assert_eq!(paths, ["net::Context", "net::Job"]);
}

#[test]
fn an_unusable_export_hides_no_other_type() {
    for export in [
        "pub use core::mem::*;",
        "pub use std::prelude::v1::*; pub use std::*;",
        "pub type IllFormed = Result<u8, [u8]>;",
    ] {
        let project = underived(&format!("{export} pub struct Unused(u8);"));
        assert_eq!(project.paths(""), ["net::Unused"], "{export}");
        assert_eq!(project.json("")["gaps"], json!([]), "{export}");
    }
}

#[test]
fn a_reexported_variant_does_not_hide_a_type_of_its_name() {
    let source = "
        pub enum Message { Ping }
        pub use Message::*;
        macro_rules! declare { ($name:ident) => { pub struct $name(u8); } }
        pub mod wire { declare!(Ping); }
    ";
    assert_eq!(underived(source).paths(""), ["net::Message", "net::wire::Ping"]);
}
