//! `--all-types`, on crates without the derive and with it.

use std::fs;

use serde_json::{Value, json};
use test_support::Project;

use crate::{CargoLayout, PACKET, find, library, underived};

const FRAMES: &str = "pub mod frame {
    pub struct Header { pub kind: u8, pub length: u32 }
    pub enum Frame { Ping, Data(Header, [u8; 200]), Close { code: u16 } }
    pub enum Either { Left([u64; 8]), Right([u64; 8]) }
    pub struct Slot<T>(pub T, pub u8);
    pub fn parse(_: Either, _: Slot<u64>, _: Option<Box<Header>>) -> Result<Frame, std::num::ParseIntError> { Ok(Frame::Ping) }
    pub fn sorter(key: u64) -> impl Fn(u8) -> u64 { move |_| key }
    pub fn hook() -> Slot<impl Sized> { Slot(sorter, 0) }
}
";
const SERVER: &str = "pub struct Conn;
impl Conn {
    pub async fn read(&self, seed: u8) -> u8 {
        let buffer = [seed; 4096];
        std::future::ready(()).await;
        std::hint::black_box(&buffer)[0]
    }
}
pub async fn serve(conn: Conn) {
    std::future::ready(()).await;
    conn.read(1).await;
}
";

fn offsets(ty: &Value) -> Value {
    let fields = ty["fields"].as_array().unwrap().iter();
    fields.map(|field| (field["name"].as_str().unwrap(), field["offset"].clone())).collect()
}

#[test]
fn an_untouched_crate_shows_its_types_whatever_its_profile() {
    let project = underived(FRAMES);
    project.write(
        "Cargo.toml",
        &(project.read("Cargo.toml")
            + "[profile.dev]\ndebug = false\nstrip = true\nlto = true\nopt-level = 3"),
    );
    let json = project.json("");
    assert_eq!(find(&json, "frame::Header")["size"], 8);
    assert_eq!(
        offsets(find(&json, "frame::Frame")).as_object().unwrap().keys().collect::<Vec<_>>(),
        ["Close.code", "Data.0", "Data.1"]
    );
    assert_eq!(find(&json, "Slot<u64>")["size"], 16);
    assert_eq!(find(&json, "sorter::{closure#0}")["kind"], "closure");
    assert_eq!(project.json("Option<Box<Header>>")["types"][0]["size"], 8);
    let run = project
        .layout("")
        .succeeds()
        .prints("lacks private types that no code uses")
        .omits("left out")
        .omits("Global");
    assert!(!run.stdout.contains("ParseIntError"));
    project.layout("ParseIntError").succeeds().prints("core::num::error::ParseIntError on");
}

#[test]
fn the_list_is_sorted_and_cut_as_asked() {
    let project = underived(FRAMES);
    let column = |arguments: &str, key: &str| {
        let types = project.json(arguments)["types"].take();
        types.as_array().unwrap().iter().map(|ty| ty[key].as_u64().unwrap()).collect::<Vec<_>>()
    };
    for (arguments, key) in
        [("--sort waste", "avoidable"), ("--sort size", "size"), ("--sort padding", "padding")]
    {
        let figures = column(arguments, key);
        assert!(figures.is_sorted_by(|a, b| a >= b) && figures[0] > 0, "{arguments}: {figures:?}");
    }
    assert_eq!(column("--top 2", "size").len(), 2);
    project.layout("--top 2").succeeds().prints("--top 0 shows all");
}

#[test]
fn an_enum_says_what_to_box_unless_that_is_every_variant() {
    let project = underived(FRAMES);
    project
        .layout("Frame")
        .succeeds()
        .prints("`Data` has 206 bytes more of fields than `Close`")
        .prints("boxing")
        .prints("(an estimate)");
    project.layout("Either").succeeds().omits("boxing");
}

#[test]
fn a_future_leads_to_the_local_that_makes_it_large() {
    let project = underived(SERVER);
    assert_eq!(project.json("serve")["types"][0]["kind"], "future");
    let run = project.layout("serve").succeeds().prints("the `await` at src/lib.rs:10 holds");
    run.prints("`net::serve` holds the future of `net::Conn::read`")
        .prints("`net::Conn::read` holds `buffer: [u8; 4096]`, 4096 bytes, across the `await` at src/lib.rs:5");
}

#[test]
fn a_shadowed_local_is_said_to_be_missing() {
    let project = underived(
        "pub async fn twice() { let x = [0u8; 8]; let first = &x; let x = [0u8; 512]; let second = &x;
         std::future::ready(()).await; std::hint::black_box((first, second)); }",
    );
    assert_eq!(project.json("twice")["types"][0]["padding"], Value::Null);
    project.layout("twice").succeeds().prints("two locals named `x`");
}

#[test]
fn derived_types_keep_their_rules_and_gain_offsets() {
    let project = library(&format!(
        "{}#[derive(LayoutReport)] pub enum Reply {{ Sent(u32), Lost(u8) }} pub struct Plain(u8, Packet, Reply); pub fn used(_: Plain) {{}}",
        PACKET.replace("#[repr(C)]", "#[repr(C)] #[layout(no_padding)]")
    ));
    assert_eq!(
        offsets(&project.json("Reply")["types"][0]),
        json!({ "Sent.0": null, "Lost.0": null })
    );
    let json = project.json("--all-types");
    assert_eq!(offsets(find(&json, "Reply")), json!({ "Sent.0": 4, "Lost.0": 1 }));
    assert_eq!(
        json!([find(&json, "Packet")["line"], find(&json, "Packet")["failures"][0]["rule"]]),
        json!([5, "no_padding"])
    );
    assert_eq!(project.paths("--all-types"), ["net::Packet", "net::Plain", "net::Reply"]);
    project.layout("--all-types Plain --expand").succeeds().prints("    port: u16");
}

#[test]
fn the_users_own_build_stays_as_it_was() {
    let mut project = underived("");
    project.build_apart();
    project.write(
        "src/main.rs",
        "struct Job(u8, u64); fn main() { let job = Job(1, 2); print!(\"{}{}\", job.0, job.1) }",
    );
    project.cargo("build").succeeds();
    let binary = project.path(&format!("target/debug/net{}", std::env::consts::EXE_SUFFIX));
    let before = fs::read(&binary).unwrap();
    project.layout("").succeeds().prints("  Job  ");
    assert!(fs::read(&binary).unwrap() == before);
    project.cargo("build").succeeds().omits("Compiling");
}

#[test]
fn an_edit_is_seen_through_the_incremental_cache() {
    let project = underived(
        "pub mod a { pub fn f(_: Old) {} pub struct Old(pub u8); } pub mod b { pub fn g(_: Kept) {} pub struct Kept(pub u8); }",
    );
    let listing = || {
        test_support::Run::of(project.layout_command("").env("CARGO_INCREMENTAL", "1")).succeeds()
    };
    listing().prints("  Old  ");
    project.edit(
        "src/lib.rs",
        "pub mod a { pub fn f(_: Old) {} pub struct Old",
        "pub mod c { pub fn f(_: New) {} pub struct New",
    );
    listing().prints("  New  ").prints("  Kept  ").omits("Old");
}

#[test]
fn namesakes_with_different_layouts_both_appear() {
    let project = underived(
        "pub fn f() { { struct Id(u8); std::hint::black_box(Id(0)); } { struct Id(u64); std::hint::black_box(Id(0)); } }",
    );
    assert_eq!(project.paths(""), ["net::f::Id", "net::f::Id #2"]);
}

#[test]
fn a_type_in_a_method_has_the_impls_type_in_its_path() {
    let project = underived(
        "pub struct Conn; impl Conn { pub fn open(&self) { struct Guard(u8); std::hint::black_box(Guard(0)); } }",
    );
    assert_eq!(project.paths(""), ["net::Conn", "net::Conn::open::Guard"]);
}

#[test]
fn an_msvc_target_is_refused_with_the_way_round() {
    let project = Project::new("net", "src/lib.rs", "");
    project
        .layout("--all-types --target x86_64-pc-windows-msvc")
        .fails()
        .reports("--target x86_64-pc-windows-gnu");
}

#[test]
fn doc_draws_all_of_it() {
    let project = underived(&format!("{SERVER}{FRAMES}"));
    project.layout("doc --all-types").succeeds();
    let index = project.read("layouts/index.md");
    assert!(
        ["net::serve::{async fn}", "net::frame::Frame", "Slot<u64>"]
            .iter()
            .all(|name| index.contains(name)),
        "{index}"
    );
    assert!(project.read("layouts/net.frame.Frame.svg").contains("Close"));
    project.layout("doc --check").succeeds();
}

#[test]
fn what_lies_in_an_impl_for_a_foreign_type_is_the_crates_own() {
    let project = underived(
        "pub trait Ext { fn go(&self) -> impl Future<Output = u8>; }
         impl Ext for String { async fn go(&self) -> u8 { let held = [0; 4096]; std::future::ready(()).await; held[0] } }",
    );
    assert_eq!(project.paths(""), ["alloc::string::String::go::{async fn}"]);
}

#[test]
fn the_residual_of_the_question_mark_is_not_listed() {
    let project = underived(
        "pub struct Error([u8; 200]);
         pub fn widen(input: Result<u8, Error>) -> Result<u16, Error> { Ok(input?.into()) }",
    );
    let results = ["u16", "u8"].map(|value| format!("core::result::Result<{value}, net::Error>"));
    assert_eq!(project.paths("--foreign"), [&*results[0], &results[1], "net::Error"]);
    project.layout("Error").succeeds().prints("2 `Result`s");
}
