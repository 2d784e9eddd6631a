//! What `cargo layout diff` says of a change.

use test_support::Project;

use crate::{CargoLayout, execute, library, underived};

pub const SPANS: &str = "pub struct Span { pub start: u32 }\npub struct Token { pub span: Span, pub kind: u32 }\npub enum Node { Leaf(Token), Pair([Token; 2]) }\n";
pub const GROWN: [&str; 3] =
    ["net::Node 20 44 [net::Span]", "net::Span 4 16 []", "net::Token 8 20 [net::Span]"];

pub fn grow_span(project: &Project, file: &str) {
    project.edit(file, "start: u32", "start: u32, pub end: [u32; 3]");
}

fn committed(project: Project) -> Project {
    project.commit();
    project
}

#[test]
fn the_cause_leads_in_every_format() {
    let project = committed(underived(SPANS));
    project
        .layout("diff --max-growth 0")
        .succeeds()
        .prints("compared 3 types with `HEAD`")
        .prints("none changed");
    grow_span(&project, "src/lib.rs");
    let confirmed = "const _: () = assert!(size_of::<Span>() == 16 && size_of::<Token>() == 20 && size_of::<Node>() == 44);";
    project.write("src/lib.rs", &(project.read("src/lib.rs") + confirmed));
    let cause = "`Span` 4 to 16 bytes: gained `end: [u32; 3]`, src/lib.rs:1\n";
    let effects = "2 types grew with it: `Node` 20 to 44, `Token` 8 to 20\n";
    let text = project.layout("diff").succeeds().stdout;
    assert!(text.starts_with(&format!("{cause}    {effects}")), "{text}");
    project.layout("diff --format markdown").succeeds().prints(&format!("- {cause}  - {effects}"));
    assert_eq!(project.changes(""), GROWN);
    assert_eq!(project.changes("--kind enum"), GROWN[..2]);
    project.layout("diff --max-growth 24").succeeds();
    project
        .layout("diff --max-growth 23")
        .fails()
        .prints(cause)
        .reports("1 type grew by more than 23 bytes: `Node` by 24");
}

#[test]
fn it_shows_what_shrank_moved_came_and_went() {
    let project = committed(underived(
        "#[repr(C)] pub struct Header { pub a: u32, pub b: u32 } pub struct Free { pub a: u8, pub b: u8 }
         pub struct Wide(pub u64); pub struct Old { pub table: [u8; 500] }",
    ));
    project.write(
        "src/lib.rs",
        "#[repr(C)] pub struct Header { pub b: u32, pub a: u32 } pub struct Free { pub b: u8, pub a: u8 }
         pub struct Wide(pub u16); pub struct Large(pub [u8; 4096]); pub struct Tiny;",
    );
    project
        .layout("diff --max-growth 0")
        .succeeds()
        .prints("2 fields moved: `b` from 4 to 0, `a` from 0 to 4")
        .prints("`Wide` 8 to 2 bytes: `0` went from `u64` to `u16`")
        .prints(
            "2 types added, among them `Large` of 4096 bytes\n1 type removed: `Old` of 500 bytes",
        )
        .omits("Free")
        .omits("Tiny");
    assert!(
        project
            .changes("")
            .ends_with(&["net::Tiny null 0 []".into(), "net::Old 500 null []".into()])
    );
}

const FUTURES: &str = "
pub async fn pause() {}
pub async fn read() {
    let head = [0u8; 16];
    pause().await;
    std::hint::black_box(&head);
}
pub async fn serve() {
    pause().await;
    read().await;
}
pub fn spawn(id: u64) {
    // above
    std::hint::black_box(async { let page = [0u8; 200]; pause().await; std::hint::black_box(&page); });
    std::hint::black_box(move || id);
}
pub mod wire { pub struct Frame { pub bytes: [u8; 300] } }
pub struct Queue { pub head: Option<wire::Frame> }
";

#[test]
fn a_futures_cause_is_its_local_or_what_it_awaits() {
    let project = committed(underived(FUTURES));
    project.edit("src/lib.rs", "[0u8; 16];", "[0u8; 16]; let body = [0u8; 4096];");
    project.edit("src/lib.rs", "(&head)", "((&head, &body))");
    project
        .layout("diff")
        .succeeds()
        .prints("`net::read` 18 to 4114 bytes: now holds `body: [u8; 4096]` across the `await` on line 5, src/lib.rs:3\n    1 type grew with it: `net::serve` 19 to 4115\n");
    project.write("src/lib.rs", &FUTURES.replace("serve() {", "serve() { large().await;"));
    project.edit("src/lib.rs", "pub mod wire", "async fn large() { let all = [0u8; 999]; pause().await; std::hint::black_box(&all); } pub mod wire");
    project.layout("diff").succeeds().prints("`net::serve` 19 to 1002 bytes: now awaits `large` (1001 bytes) on line 8, src/lib.rs:8\n\n");
}

#[test]
fn code_that_only_moved_is_no_change() {
    let project = committed(underived(FUTURES));
    let above = "std::hint::black_box(async { let few = [0u8; 8]; pause().await; std::hint::black_box(&few); }); let flag = std::hint::black_box(1u8); std::hint::black_box(move || flag);";
    project.edit("src/lib.rs", "// above", above);
    project.edit("src/lib.rs", "wire", "codec");
    project.edit(
        "src/lib.rs",
        "pub async fn serve",
        "pub mod server { use super::*; pub async fn serve",
    );
    project.edit("src/lib.rs", "pub fn spawn", "} pub fn spawn");
    let added = ["net::spawn::{async block#0} null 10 []", "net::spawn::{closure#1} null 1 []"];
    assert_eq!(project.changes(""), added);
    project.edit("src/lib.rs", "200", "400");
    project.edit("src/lib.rs", "300", "301");
    let grown = [
        "net::Queue 301 302 [net::codec::Frame]",
        "net::codec::Frame 300 301 []",
        "net::spawn::{async block#2} 202 402 []",
    ];
    assert_eq!(project.changes(""), [&grown[..], &added].concat());
}

#[test]
fn adding_or_removing_the_derive_does_not_affect_the_comparison() {
    let derived = SPANS.replace("pub struct Token", "#[derive(LayoutReport)] pub struct Token");
    let project = committed(library(&derived));
    grow_span(&project, "src/lib.rs");
    assert_eq!(project.changes(""), GROWN);
    project.edit("src/lib.rs", "#[derive(LayoutReport)]", "");
    assert_eq!(project.changes(""), GROWN);
    project.edit("src/lib.rs", "pub enum Node", "#[derive(LayoutReport)] pub enum Node");
    assert_eq!(project.changes(""), GROWN);
}

#[test]
fn many_causes_fit_one_screen_and_top_0_has_them_all() {
    let types = |ty: &str| {
        String::from_iter((0..80).map(|index| {
            format!("pub struct S{index}(pub {ty}); pub struct H{index}(pub S{index});\n")
        }))
    };
    let project = committed(underived(&types("u8")));
    project.write("src/lib.rs", &types("u64"));
    let text = project.layout("diff").succeeds().prints("65 more causes").stdout;
    assert!(text.lines().count() <= 40 && text.lines().all(|line| line.len() <= 120), "{text}");
    assert_eq!(
        project.layout("diff --top 0").succeeds().stdout.matches("grew with it").count(),
        80
    );
}

#[test]
fn two_binaries() {
    let project = Project::empty();
    let source = "struct in { int a; }; struct out { struct in in; int x:3, y:4; } value;";
    project.write("old.c", source);
    project.write("new.c", &source.replace("int a;", "int a, b;").replace("x:3", "x:5"));
    execute(&project, "cc -g -c old.c new.c");
    let both = "--object old.o --object new.o";
    assert_eq!(project.changes(both), ["in 4 8 []", "out 8 12 [in]"]);
    project
        .layout(&format!("diff {both}"))
        .succeeds()
        .prints("gained `b: int`")
        .prints("fields moved in `out` (`x` from bit 32 to bit 64 and 1 more)");
    project.layout("diff --object old.o").fails().reports("give --object twice");
    project.layout("diff --object old.c --object new.o").fails().reports("old.c");
}

#[test]
fn blocks_that_look_alike_keep_their_places() {
    let source = |sizes: [usize; 3]| {
        let block = |size| {
            format!(
                "std::hint::black_box(async {{ let all = [0u8; {size}]; pause().await; drop(all); }});\n"
            )
        };
        format!("async fn pause() {{}} pub fn spawn() {{\n{}}}", sizes.map(block).concat())
    };
    let project = committed(underived(&source([100, 200, 400])));
    let changes = |sizes| {
        project.write("src/lib.rs", &source(sizes));
        project.changes("").join(", ").replace("net::spawn::{async block", "").replace(" []", "")
    };
    assert_eq!(changes([200, 400, 800]), "#0} 102 202, #1} 202 402, #2} 402 802");
    assert_eq!(changes([200, 200, 400]), "#0} 102 202");
    assert_eq!(changes([400, 100, 200]), "");
}

#[test]
fn each_reason_has_its_words() {
    let [before, after] =
        [0, 1].map(|side| String::from_iter(REASONS.map(|case| format!("{}\n", case[side]))));
    let common = "#![allow(warnings)] use std::hint::black_box as keep; async fn pause() {}\n";
    let project = committed(underived(&format!("{common}{before}")));
    project.write("src/lib.rs", &format!("{common}{after}"));
    let run = project.layout("diff --top 0").succeeds();
    REASONS.iter().fold(run, |run, [.., said]| run.prints(said));
}

/// The source before and after, and what is said of that.
const REASONS: [[&str; 3]; 14] = [
    [
        "pub struct A(u8, u32, u8);",
        "#[repr(C)] pub struct A(u8, u32, u8);",
        "`A` 8 to 12 bytes: its `repr` went from Rust to C",
    ],
    [
        "pub struct B(u8);",
        "#[repr(align(8))] pub struct B(u8);",
        "`B` 1 to 8 bytes: its alignment went from 1 to 8,",
    ],
    [
        "#[repr(u8)] pub enum C { X }",
        "#[repr(u32)] pub enum C { X }",
        "`C` 1 to 4 bytes: its tag went from 1 to 4 bytes,",
    ],
    ["pub enum D { X }", "pub enum D { X, Y(u32, u32) }", "gained the variant `Y`, of 8 bytes"],
    ["pub union E { a: u8, b: u64 }", "pub union E { a: u8 }", "`E` 8 to 1 byte: lost `b: u64`"],
    [
        "#[repr(C)] pub struct F(u32, f32);",
        "#[repr(C)] pub struct F(f32, u32);",
        "`1` from 4 to 0, `0` from 0 to 4",
    ],
    [
        "pub mod x { pub struct Error(u8); } pub mod y { pub struct Error(u64); } pub struct G(x::Error);",
        "pub mod x { pub struct Error(u8); } pub mod y { pub struct Error(u64); } pub struct G(y::Error);",
        "`G` 1 to 8 bytes: `0` went from `x::Error` to `y::Error`",
    ],
    [
        "pub struct Ring<const N: usize>([u8; N]); pub struct H(Ring<16>);",
        "pub struct Ring<const N: usize>([u8; N]); pub struct H(Ring<64>);",
        "`H` 16 to 64 bytes: `0` went from `Ring<16>` to `Ring<64>`",
    ],
    ["", "", "`Ring<64>` 16 to 64 bytes"],
    [
        "pub fn i(a: u8, b: u8) { keep(|| a); }",
        "pub fn i(a: u8, b: u8) { keep(|| a + b); }",
        "8 to 16 bytes: now captures `b: &u8`",
    ],
    [
        "pub async fn j() { let all = [0u8; 99]; pause().await; keep(&all); }",
        "pub async fn j() { pause().await; }",
        "no longer holds `all: [u8; 99]`",
    ],
    [
        "pub async fn k() { let f = 1u8; keep(&f); let f = [0u8; 10]; pause().await; keep(&f); }",
        "pub async fn k() { let f = 1u8; keep(&f); let f = [0u8; 99]; pause().await; keep(&f); }",
        "as it has only one of two locals named `f`",
    ],
    [
        "pub fn l() -> impl Future { async { let all = [0u8; 10]; pause().await; keep(&all); } }",
        "pub async fn l() { let all = [0u8; 50]; pause().await; keep(&all); }",
        "`net::l` 12 to 52 bytes: `all` went from `[u8; 10]` to `[u8; 50]`",
    ],
    [
        "macro_rules! made { ($name:ident) => { #[repr(C)] pub struct $name { a: u8, b: u8 } } } made!(M);",
        "macro_rules! made { ($name:ident) => { #[repr(C)] pub struct $name { b: u8, a: u8 } } } made!(M);",
        "fields moved in `M`, which matters if the `repr`, unknown here, is `C`",
    ],
];

#[test]
fn c_types_are_followed_into_bit_fields_enums_and_unnamed_members() {
    let project = Project::empty();
    let source = "struct b { unsigned a:3, b:5; } b; enum e { A = 1 } e;
                  struct n { int k; struct { short x, y; }; struct { char u, v; } p; } n;";
    project.write("old.c", source);
    let edits = [("a:3", "a:4"), ("= 1", "= 1L << 40"), ("x, y", "y, x"), ("u, v", "v, u")];
    project.write(
        "new.c",
        &edits.iter().fold(source.to_owned(), |text, (from, to)| text.replace(from, to)),
    );
    execute(&project, "cc -g -c old.c new.c");
    project
        .layout("diff --object old.o --object new.o")
        .succeeds()
        .prints("`b` still 4 bytes: `a` went from 3 to 4 bits")
        .prints("`e` 4 to 8 bytes: its tag went from 4 to 8 bytes")
        .prints("4 fields moved: `y` from 6 to 4, `x` from 4 to 6, `p.v` from 9 to 8, `p.u` from 8 to 9");
}

#[test]
fn the_cause_that_reaches_most_types_leads_and_foreign_adds_its_results() {
    let source =
        format!("{SPANS} pub struct Alone(pub [u8; 8]); pub fn take(_: Result<Token, ()>) {{}}");
    let project = committed(underived(&source));
    grow_span(&project, "src/lib.rs");
    project.edit("src/lib.rs", "; 8]", "; 48]");
    assert!(
        project.layout("diff").succeeds().prints("`Alone` 8 to 48").stdout.starts_with("`Span`")
    );
    assert!(
        project
            .changes("--foreign")
            .contains(&"core::result::Result<net::Token, ()> 12 24 [net::Span]".to_owned())
    );
}

#[test]
#[ignore = "needs a toolchain with wasm32, macOS and MSVC in CROSS_TOOLCHAIN"]
fn each_target_is_compared_by_itself() {
    let project = committed(library("pub struct Length(pub u32);"));
    project.edit("src/lib.rs", "u32", "usize");
    let diff = |targets: &str| project.run_with_cross_toolchain(&format!("diff {targets}"));
    diff("--target wasm32-unknown-unknown --target aarch64-apple-darwin")
        .succeeds()
        .prints("on aarch64-apple-darwin: 1 grew")
        .prints("on wasm32-unknown-unknown: none changed");
    diff("--target x86_64-pc-windows-msvc").fails().reports("reads DWARF");
}

#[test]
#[ignore = "needs a toolchain with MSVC in CROSS_TOOLCHAIN"]
fn only_derived_types_are_compared_on_msvc() {
    let source = "#[derive(LayoutReport)] pub struct Derived(u8); pub struct Plain(u8);";
    let project = committed(library(source));
    project.edit("src/lib.rs", "u8", "u32");
    let diff = "diff --target x86_64-pc-windows-msvc";
    project
        .run_with_cross_toolchain(diff)
        .succeeds()
        .prints("`Derived` 1 to 4 bytes")
        .prints("only the types with the derive are compared")
        .omits("Plain");
    project.run_with_cross_toolchain(&format!("{diff} --all-types")).fails().reports("reads DWARF");
}
