//! Headers through `cc`, which is also what rustc links with on Unix.

#![cfg(unix)]

use std::ffi::OsString;

use insta::assert_snapshot;

use super::flags::harmless;
use super::{Headers, c_header};
use crate::analysis::mirrors::{Opaque, Pairs, compare};
use crate::facts::Builder;
use crate::model::Inventory;
use crate::project::HOST;
use crate::samples::{self, edited, find};

const API: &str = "#include <stdint.h>
typedef struct { uint8_t flag; uint64_t id; uint16_t port; } Packet;
struct queue { uint8_t len; Packet head; uint32_t history[12]; uint16_t opaque; };
union word { uint8_t byte; uint16_t halves[3]; uint32_t whole; };
struct frame { uint8_t len; uint32_t samples[]; };
struct free { char small; };";

fn read(text: &str) -> anyhow::Result<Inventory> {
    let directory = tempfile::tempdir()?;
    let file = directory.path().join("api.h");
    std::fs::write(&file, text)?;
    c_header(
        &Headers { files: vec![file], flags: Vec::new(), directory: directory.path().into() },
        HOST,
    )
}

fn verdicts(rust: &Inventory, c: &Inventory) -> String {
    let opaque = Opaque::default();
    let pairs = Pairs::new(rust, &Vec::from_iter(&rust.entries), c, &opaque);
    let comparison = compare(rust, c, &pairs.paired, &Default::default(), &opaque);
    let mut text = String::new();
    for twins in &pairs.paired {
        text +=
            &format!("{} mirrors {}\n", rust.types[twins.rust].name.full(), c.types[twins.c].name);
        for fault in comparison.faults.iter().filter(|fault| fault.twins == *twins) {
            text.extend(
                fault.differences.iter().map(|difference| format!("  {}\n", difference.text)),
            );
            text.extend(
                fault.holders.iter().map(|&id| format!("  held by {}\n", rust.types[id].name)),
            );
        }
    }
    text.extend(pairs.unpaired.iter().map(|entry| format!("{} has no C type\n", entry.path)));
    text
}

#[test]
fn c_types_have_the_figures_of_their_rust_twins() {
    let c = read(API).unwrap();
    let rust = samples::inventory();
    let figures = |inventory, name| {
        let (_, def) = find(inventory, name);
        let fields = def.fields.iter().map(|field| (field.bytes(), field.align));
        (def.size, def.align, def.tail_stride, fields.collect::<Vec<_>>())
    };
    for (in_c, in_rust) in
        [("Packet", "Packet"), ("queue", "Queue"), ("word", "Word"), ("frame", "Frame")]
    {
        assert_eq!(figures(&c, in_c), figures(&rust, in_rust), "{in_c}");
    }
}

#[test]
fn mirrors_pair_by_name_and_an_edit_is_not_blamed_on_its_holder() {
    let c = read(API).unwrap();
    let edited = Builder::default().with::<edited::Packet>().with::<edited::Queue>().build();
    assert_snapshot!(verdicts(&samples::inventory(), &c) + "\n" + &verdicts(&edited, &c));
}

#[test]
fn a_header_that_does_not_compile_gives_the_compilers_error() {
    let error = read("struct s { no_such_type x; };").err().unwrap().to_string();
    assert!(error.contains("no_such_type") && error.contains("--c-flag"), "{error}");
}

#[test]
fn only_flags_about_debug_info_and_side_files_are_dropped() {
    let kept = harmless(
        "-Iinclude -g0 -MF deps -DWIDE -Xclang -gcodeview -gdwarf-4 -save-temps"
            .split(' ')
            .map(OsString::from),
    );
    assert_eq!(kept, ["-Iinclude", "-DWIDE", "-Xclang", "-gcodeview", "-gdwarf-4"]);
}

#[test]
fn a_typedef_that_only_changes_the_alignment_makes_no_mirror_ambiguous() {
    let aligned = "typedef struct packet { char flag; unsigned long long id; unsigned short port; } packet __attribute__((aligned(32)));";
    let rust = samples::only::<samples::Packet>();
    assert_eq!(verdicts(&rust, &read(aligned).unwrap()), "net::Packet mirrors packet\n");
}
