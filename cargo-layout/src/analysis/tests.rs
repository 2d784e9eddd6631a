//! Rows, notes and the choice of entries.

use std::fmt::Write;

use insta::assert_snapshot;

use super::advice::Adviser;
use super::contents::How;
use super::holders::Holders;
use super::notes;
use super::select::{self, Sort};
use super::short_names::ShortNames;
use super::targets::{merged, pair_types};
use crate::analysis::lookup;
use crate::facts::Builder;
use crate::model::{Entry, Kind, Source, TypeDef, TypeName};
use crate::render::text::plain_table;
use crate::samples::{self, Message, Packet, edited, find, only};

fn paths(entries: Vec<&Entry>) -> Vec<&str> {
    entries.iter().map(|entry| &*entry.path).collect()
}

#[test]
fn rows_put_each_hole_where_it_is_and_say_why() {
    let inventory = samples::inventory();
    let table = |(entry, def): (&Entry, _)| {
        format!("{}\n{}\n", entry.path, plain_table(&inventory, def).join("\n"))
    };
    assert_snapshot!(inventory.defs().map(table).collect::<String>());
}

#[test]
fn notes_of_each_kind_of_type() {
    let inventory = samples::inventory();
    let mut text = String::new();
    for (entry, def) in inventory.defs() {
        writeln!(text, "{}: {}", entry.path, notes::headline(def)).unwrap();
        for note in
            Adviser::new(&inventory).notes(entry.id).into_iter().chain(notes::of(def, &inventory))
        {
            writeln!(text, "  {:?}: {}", note.part, note.text).unwrap();
        }
    }
    assert_snapshot!(text);
}

#[test]
fn what_a_target_has_twice_is_merged_twice() {
    let values = [("a", 1), ("a", 1), ("b", 2), ("b", 1), ("b", 1)];
    let groups: Vec<_> = merged(values, |&value| value)
        .into_iter()
        .map(|group| (group.first, group.targets))
        .collect();
    assert_eq!(groups, [(1, vec!["a", "b"]), (1, vec!["a", "b"]), (2, vec!["b"])]);
}

#[test]
fn entries_sort_by_what_could_be_saved_or_by_size() {
    let inventory = samples::inventory();
    let top = |sort| {
        paths(select::sorted(&Adviser::new(&inventory), inventory.entries.iter().collect(), sort))
            [..3]
            .to_vec()
    };
    assert_eq!(top(Sort::Size), ["net::Message", "net::Queue", "net::Free"]);
    assert_eq!(top(Sort::Waste), ["net::Message", "net::Queue", "net::Packet"]);
}

#[test]
fn a_name_is_the_end_of_a_path_and_a_slip_gets_a_near_match() {
    let inventories = [samples::inventory()];
    let named = |name: &str| paths(lookup::named(&inventories[0], &[name.to_owned()]));
    for name in ["Packet", "net::Packet", "struct Packet"] {
        assert_eq!(named(name), ["net::Packet"]);
    }
    assert!(named("acket").is_empty() && named("other::Packet").is_empty());
    let error = lookup::require_known("Pakcet", &inventories).unwrap_err().to_string();
    assert!(error.ends_with("did you mean `net::Packet`?"), "{error}");
}

#[test]
fn a_derived_type_is_held_by_what_owns_it_and_by_no_reference() {
    #[derive(layout_report::LayoutReport)]
    struct Owner {
        plain: [Packet; 2],
        boxed: Option<Box<samples::Packet>>,
        listed: std::collections::HashMap<u8, Vec<(Packet, Packet)>>,
        borrowed: &'static Packet,
        called: Box<dyn Fn(Packet) -> Packet>,
        marked: std::marker::PhantomData<Packet>,
        namesake: Vec<samples::edited::Packet>,
    }
    let mut inventory = Builder::default().with::<Packet>().with::<Owner>().build();
    let packet = find(&inventory, "Packet").0.id;
    inventory.types[packet].name = TypeName::parse("net::samples::Packet".to_owned());
    let holders = Holders::of(&inventory);
    let held: Vec<_> = holders.of_type(packet).iter().map(|held| (held.field, held.how)).collect();
    assert_eq!(held, [(0, How::ByValue), (1, How::In("Box")), (2, How::In("Vec"))]);
}

#[test]
fn a_short_name_reaches_its_type_and_no_other() {
    let mut inventory = samples::inventory();
    inventory.entries.clear();
    let cases = [
        ("net::a::Error", Kind::Enum, "a::Error"),
        ("net::b::Error", Kind::Enum, "net::b::Error"),
        ("net::a::b::Error", Kind::Enum, "a::b::Error"),
        ("net::ParseError", Kind::Enum, "ParseError"),
        ("net::sys::lock", Kind::Struct, "sys::lock"),
        ("net::a::Slot<net::a::Error>", Kind::Struct, "Slot<a::Error>"),
        ("net::a::Slot<net::b::Error>", Kind::Struct, "Slot<b::Error>"),
        ("net::a::Slot<net::a::b::f::{closure#0}>", Kind::Struct, "Slot<b::f::{closure#0}>"),
        ("net::a::Slot<net::c::f::{closure#0}>", Kind::Struct, "Slot<c::f::{closure#0}>"),
        ("net::a::Slot<net::ParseError>", Kind::Struct, "Slot<ParseError>"),
        ("net::Conn::read::{async fn}", Kind::Future, "Conn::read"),
        ("net::Conn::open::{async block#1}", Kind::Future, "Conn::open::{async#1}"),
    ];
    for (path, kind, _) in cases {
        let def =
            TypeDef::new(TypeName::parse(path.to_owned()), kind, Source::RustDebugInfo(None), 1);
        let id = inventory.types.add(def);
        inventory.entries.push(Entry::new(id, &inventory.types[id]));
    }
    let names = ShortNames::of(&inventory);
    for ((entry, def), (path, _, short)) in inventory.defs().zip(cases) {
        assert_eq!(names.get(entry, def), short);
        assert_eq!(paths(lookup::named(&inventory, &[short.to_owned()])), [path]);
    }
}

#[test]
fn types_pair_by_path_and_a_side_may_lack_one() {
    let inventories =
        [Builder::default().with::<Message>().with::<Packet>().build(), only::<edited::Packet>()];
    let paths: Vec<Vec<_>> = pair_types(&inventories, |_| true)
        .iter()
        .map(|sides| sides.iter().map(|side| side.map(|(_, entry)| &*entry.path)).collect())
        .collect();
    assert_eq!(paths, [[Some("net::Message"), None], [Some("net::Packet"); 2]]);
}
