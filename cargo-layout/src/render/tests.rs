//! Each renderer, on the same few types.

use std::slice;

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use layout_core::__tool::Part;
use pulldown_cmark::{Event, Parser, Tag, TextMergeStream};
use test_support::Project;
use unicode_width::UnicodeWidthStr;

use super::diagnostics::{self, Sources};
use super::list::List;
use super::site::Site;
use super::{json, text};
use crate::analysis::advice::Adviser;
use crate::analysis::lookup;
use crate::analysis::select::{self, Sort};
use crate::model::{Diagnostic, Edit, Inventory, Lines, Severity, Span, TypeName};
use crate::samples::{self, Packet, edited, find, only};

fn site(inventories: &[Inventory]) -> Site<'_> {
    Site::new(inventories, &|_| true)
}

fn listed(inventory: &Inventory, places: usize) -> String {
    let adviser = &Adviser::new(inventory);
    let all = inventory.entries.iter().collect();
    let mut entries = select::sorted(adviser, all, Sort::Impact);
    let total = entries.len();
    let screens = vec![select::take_first(inventory, &mut entries, Some(Sort::Impact), places)];
    strip_str(&List { adviser, screens, total, shows_padding: false }.text()).to_string()
}

#[test]
fn the_list() {
    assert_snapshot!(listed(&samples::inventory(), 5));
}

#[test]
fn a_row_fits_whatever_its_words_and_its_name_still_reaches_its_type() {
    let mut inventory = samples::inventory();
    for (entry, length) in inventory.entries.iter_mut().zip([3, 20, 45, 70, 100, 300]) {
        let def = &mut inventory.types[entry.id];
        entry.path = format!("{}<{}>", entry.path, "other::表, ".repeat(length / 4));
        def.name = TypeName::parse(entry.path.clone());
        def.span = Some(Span::line(format!("{}lib.rs", "deep/".repeat(length / 5)).into(), 12));
    }
    let text = listed(&inventory, 6);
    assert!(text.lines().all(|line| line.width() <= 120), "{text}");
    for row in text.lines().skip(1).take(6) {
        let name = row.split("  ").filter(|cell| !cell.is_empty()).nth(3).unwrap().trim();
        assert_eq!(lookup::named(&inventory, &[name.to_owned()]).len(), 1, "{row}");
        assert!(row.contains("lib.rs:12"), "{row}");
    }
}

#[test]
fn an_expanded_table() {
    let inventory = samples::inventory();
    let entries = [find(&inventory, "Queue").0, find(&inventory, "Packet").0];
    assert_snapshot!(strip_str(&text::tables(&Adviser::new(&inventory), &entries, true)));
}

#[test]
fn json() {
    let inventory = only::<Packet>();
    assert_snapshot!(json::document(&Adviser::new(&inventory), &[&inventory.entries[0]]).unwrap());
}

#[test]
fn the_index_and_a_page() {
    let inventories = [samples::inventory()];
    let site = site(&inventories);
    let queue = site.pages.iter().find(|page| page.path() == "net::Queue").unwrap();
    assert_snapshot!(site.index(true).unwrap() + &queue.markdown(true, false).unwrap());
}

#[test]
fn a_page_for_targets_that_differ() {
    let other =
        Inventory { target: "wasm32-unknown-unknown".to_owned(), ..only::<edited::Packet>() };
    assert_snapshot!(site(&[only::<Packet>(), other]).pages[0].markdown(false, false).unwrap());
}

#[test]
fn a_picture_is_xml_with_a_title_on_each_field_and_hole() {
    let svg = site(&[only::<Packet>()]).pages[0].picture().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let titles = document.descendants().filter(|node| node.has_tag_name("title"));
    assert_snapshot!(titles.filter_map(|node| node.text()).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_picture_draws_variants_and_members_to_scale() {
    let inventories = [samples::inventory()];
    let site = site(&inventories);
    let width = |path: &str, field: &str| {
        let svg = site.pages.iter().find(|page| page.path() == path).unwrap().picture().unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let title = document.descendants().find(|node| node.text() == Some(field)).unwrap();
        let cell = title.ancestors().find(|node| node.has_tag_name("rect")).unwrap();
        cell.attribute("width").unwrap().parse::<f64>().unwrap()
    };
    for (path, [large, small], ratio) in [
        ("net::Message", ["0: [u8; 200], 200 bytes", "1: u32, 4 bytes"], 4.0 / 200.0),
        ("net::Word", ["halves: [u16; 3], 6 bytes", "byte: u8, 1 byte"], 1.0 / 6.0),
    ] {
        assert!((width(path, large) * ratio - width(path, small)).abs() < 2.0, "{path}");
    }
}

#[test]
fn the_report_has_every_type_and_a_doc_comment_stays_text() {
    let mut inventory = samples::inventory();
    let id = inventory.entries[0].id;
    inventory.types[id].doc = "</script><b>bold".to_owned();
    let site = site(slice::from_ref(&inventory));
    let html = site.html().unwrap();
    assert!(site.pages.iter().all(|page| html.contains(&format!("href=\"#{}\"", page.stem()))));
    assert!(html.contains("bold") && !html.contains("<b>bold"));
}

#[test]
fn a_doc_comment_starts_no_list_or_rule() {
    for comment in
        ["- a minus", "+ a plus", "1. first", "12) twelfth", "---", "===", "> quoted", "# one"]
    {
        let mut inventory = only::<Packet>();
        let id = inventory.entries[0].id;
        inventory.types[id].doc = comment.to_owned();
        let page = site(&[inventory]).pages[0].markdown(true, false).unwrap();
        let events: Vec<_> = TextMergeStream::new(Parser::new(&page)).collect();
        let paragraph = [Event::Start(Tag::Paragraph), Event::Text(comment.into())];
        assert!(events.windows(2).any(|pair| pair == paragraph), "{page}");
    }
}

#[test]
fn a_diagnostic_in_each_format() {
    let source = "#[reorder]\nstruct Größe { a: u8, b: u64 }\n";
    let project = Project::new("net", "src/lib.rs", source);
    let span = |text: &str| {
        let start = source.find(text).unwrap();
        Lines::new(source.to_owned()).span("src/lib.rs".into(), start..start + text.len())
    };
    let edit = Edit {
        title: "swap them".to_owned(),
        span: span("a: u8, b: u64"),
        replacement: "b: u64, a: u8".to_owned(),
    };
    let found = [Diagnostic {
        severity: Severity::Warning,
        parts: vec![(Part::Help, "100% of it\nin two lines".to_owned())],
        edit: Some(edit),
        ..Diagnostic::error(
            "reorder",
            "`Größe` has a better order".to_owned(),
            Some(span("reorder")),
        )
    }];
    let sources = Sources::read(project.root(), &found);
    assert_snapshot!("human", strip_str(&diagnostics::human(&found, &sources)));
    assert_snapshot!("github", diagnostics::github(&found, &sources));
    let portable = |text: String| {
        text.replace(env!("CARGO_PKG_VERSION"), "[version]")
            .replace(&*project.root().to_string_lossy(), "[root]")
    };
    assert_snapshot!("sarif", portable(diagnostics::sarif(&found, &sources)));
    assert_snapshot!("cargo_json", portable(diagnostics::cargo_json(&found, &sources, None, true)));
}
