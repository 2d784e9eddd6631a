//! Listing and printing.

use serde_json::json;
use test_support::{Project, random};

use crate::{CargoLayout, PACKET, USE, library};

#[test]
fn lists_the_worst_waste_first() {
    let project = library(&format!("#[derive(LayoutReport)] pub struct Alone(u32);\n{PACKET}"));
    let run = project.layout("").succeeds().prints("--all-types shows the rest");
    let rows: Vec<_> =
        run.stdout.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect();
    assert_eq!(rows[1..3], ["24 16 0 Packet src/lib.rs:6 reorder", "4 4 0 Alone src/lib.rs:3"]);
    project.layout("Packet --allocator jemalloc").succeeds().prints("(jemalloc): 32 bytes");
}

#[test]
fn json_has_the_documented_shape() {
    let json = library(PACKET).json("");
    let packet = &json["types"][0];
    assert_eq!(json["version"], 1);
    assert!(json["target"].as_str().unwrap().starts_with(std::env::consts::ARCH));
    let figures =
        ["path", "name", "size", "align", "padding", "min_size"].map(|key| packet[key].clone());
    assert_eq!(json!(figures), json!(["net::Packet", "Packet", 24, 8, 13, 16]));
    assert_eq!(
        packet["fields"][1],
        json!({ "name": "id", "type": "u64", "offset": 8, "size": 8, "align": 8 })
    );
}

#[test]
fn names_print_tables_and_wrong_names_get_near_matches() {
    let project = library(&format!("{PACKET}#[derive(LayoutReport)] pub struct Open<T>(T);"));
    project
        .layout("Packet")
        .succeeds()
        .prints("src/lib.rs:5")
        .prints("(padding: `id` needs alignment 8)")
        .omits("\x1b[");
    project.layout("net::Packet --color always").succeeds().prints("\x1b[33m");
    project.layout("packt").fails().reports("did you mean `net::Packet`?");
    project.layout("Open").fails().reports("instances(Open<..>)");
    project.layout("").succeeds().reports("gives their arguments: `Open`");
}

#[test]
fn debug_info_is_used_where_no_type_has_the_derive() {
    let project = Project::new("bare", "src/lib.rs", "");
    assert_eq!(project.layout("").succeeds().reports("no public type").stdout, "");
    for mention in ["", "use layout_report::LayoutReport as _;"] {
        let assertion = "layout_report::assert_layout!(Job, size = 2);";
        project.write("src/lib.rs", &format!("{mention} pub struct Job(pub u8); {assertion}"));
        project.layout("").succeeds().prints("Job  ").prints("rule fails at src/lib.rs:1");
    }
}

#[test]
fn finds_every_type_and_keeps_namesakes_apart() {
    let project = library(
        "#[derive(LayoutReport)] struct Same(u8);
         mod inner { #[derive(layout_report::LayoutReport)] struct Same(u16); }
         fn first() { #[derive(LayoutReport)] struct Same(u32); }
         fn second() {
             { #[derive(LayoutReport)] struct Same(u64); }
             { #[derive(LayoutReport)] struct Same(u128); }
         }
         impl Same { fn method<T>() { #[derive(LayoutReport)] struct Local; } }
         macro_rules! make { () => { #[derive(LayoutReport)] struct Made; } }
         make!();
         #[derive(LayoutReport)] #[layout(instances(Slot<u8>, Slot<Same>))] struct Slot<T>(T);",
    );
    project.write(
        "src/main.rs",
        &format!("{USE}#[derive(LayoutReport)] struct Same; fn main() {{ panic!() }}"),
    );
    assert_eq!(
        project.paths(""),
        [
            "net::Made",
            "net::Same",
            "net::Same (bin:net)",
            "net::Same::method::Local",
            "net::Slot<Same>",
            "net::Slot<u8>",
            "net::first::Same",
            "net::inner::Same",
            "net::second::Same",
            "net::second::Same #2",
        ]
    );
    assert_eq!(project.paths("Slot").len(), 2);
    assert_eq!(project.json("inner::Same")["types"][0]["size"], 2);
}

#[test]
fn works_while_a_rule_fails() {
    let project = crate::workspace();
    project.edit(
        "net/src/lib.rs",
        "#[repr(C)]",
        "#[repr(C)] #[layout(no_padding)] #[reorder(deny)]",
    );
    project.cargo("check").fails();
    project
        .layout("")
        .succeeds()
        .prints("Queue  ")
        .prints("`Packet` has 13 bytes of unexpected padding");
    project
        .layout("Packet")
        .succeeds()
        .prints("rule fails at net/src/lib.rs:4")
        .prints("padding_after = 7");
    assert_eq!(project.json("Packet")["types"][0]["failures"][0]["rule"], "no_padding");
}

#[test]
fn an_error_in_a_dependency_is_shown_once() {
    let project = crate::workspace();
    project.edit("net/src/lib.rs", "port: u16 }", "port: u16 } fn f() -> u8 { \"\" }");
    assert_eq!(project.layout("").fails().stderr.matches("mismatched types").count(), 1);
}

#[test]
fn a_real_error_is_shown_and_no_list_is() {
    for (mistake, message) in [
        ("fn f() -> u8 { \"\" }", "mismatched types"),
        ("const _: () = panic!(\"mine\");", "mine"),
        ("#[derive(LayoutReport)] #[layout(sise = 1)] struct S;", "did you mean `size`?"),
    ] {
        let run = library(&format!("{PACKET}{mistake}"))
            .layout("")
            .fails()
            .reports(message)
            .omits("layout-report:");
        assert_eq!(run.stdout, "");
    }
}

/// The records lose nothing: the tool's tables are those that the program itself prints.
#[test]
fn tables_equal_the_programs_own() {
    let records = random::records(6, 60, 6, false);
    let mut names: Vec<_> = records.iter().map(|record| record.name.as_str()).collect();
    names.extend(["Tagged", "Hidden", "Tail", "Object", "Holder"]);
    let prints: String =
        names.iter().map(|name| format!("println!(\"{{:#}}\\n\", {name}::LAYOUT);")).collect();
    let source = format!(
        "{USE}{}
        #[derive(LayoutReport)] #[repr(C, u16)] enum Tagged {{ A(u8, T1), B }}
        #[derive(LayoutReport)] enum Hidden {{ A(u8, String), B {{ größe: u32 }} }}
        #[derive(LayoutReport)] #[repr(C)] #[layout(cache_line = 4)] struct Tail {{ a: u8, b: u64, c: u8, rest: [T0] }}
        #[derive(LayoutReport)] #[repr(C)] #[reorder(objc)] struct Object {{ isa: usize, a: String, b: Box<u8> }}
        #[derive(LayoutReport)] #[repr(C)] struct Pair<T>(u8, T);
        #[derive(LayoutReport)] #[repr(C)] struct Holder(Pair<Pair<Tagged>>, elsewhere::Far);
        fn main() {{ {prints} }}",
        records.iter().map(random::Record::rust).collect::<String>()
    );
    let elsewhere = Project::new(
        "elsewhere",
        "src/lib.rs",
        &format!("{USE}{}", PACKET.replace("Packet", "Far")),
    );
    let project = Project::new("tables", "src/main.rs", &source);
    project.write(
        "Cargo.toml",
        &Project::manifest("tables", &format!("elsewhere = {{ path = {:?} }}", elsewhere.root())),
    );
    let shown = project.layout(&format!("--expand {}", names.join(" "))).succeeds().stdout;
    // The tool puts its advice first, and has more of it.
    let is_ours_alone = |line: &str| {
        let starts = [
            "tables::",
            "  held ",
            "  note: that also",
            "  help: a `Box<[T]>`",
            "  help: the order `A.",
        ];
        starts.iter().any(|start| line.starts_with(start))
    };
    let parted = |text: &str| -> (Vec<String>, Vec<String>) {
        let lines =
            text.lines().filter(|line| !line.is_empty() && !is_ours_alone(line)).map(str::to_owned);
        let (mut notes, rows): (Vec<_>, _) =
            lines.partition(|line| line.starts_with("  help:") || line.starts_with("  note:"));
        notes.sort();
        (rows, notes)
    };
    assert_eq!(parted(&shown), parted(&project.cargo("run").succeeds().stdout));
}

#[test]
fn the_widest_and_deepest_types() {
    let mut source = test_support::synthetic::loose_structs(1, 4096, "#[derive(LayoutReport)]");
    source += "#[derive(LayoutReport)] pub struct L0(u8, u16);";
    source.extend((1..=32).map(|level| {
        format!("#[derive(LayoutReport)] pub struct L{level}(L{0}, L{0});", level - 1)
    }));
    let project = library(&source);
    assert_eq!(project.json("S0")["types"][0]["fields"].as_array().unwrap().len(), 4096);
    project.layout("L32 --expand").succeeds().prints("4294967296 bytes inside fields");
    project.layout("doc").succeeds();
    assert!(project.read("layouts/net.S0.svg").contains("the rest is in the table"));
}
