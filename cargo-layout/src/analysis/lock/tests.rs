//! What the lock records, and how it words a drift.

use std::slice;

use insta::assert_snapshot;
use test_support::Project;

use super::{Comparison, compare};
use crate::facts::Builder;
use crate::model::{Inventory, Lock};
use crate::project::{CargoOptions, Workspace};
use crate::samples::{self, Message, Packet, Queue, Word, edited, only};
use crate::store::lock_file::{parse, print};

fn against(stored: &Lock, inventory: &Inventory) -> Comparison {
    let project = Project::new("net", "src/lib.rs", "");
    project.write("Cargo.toml", &Project::manifest("net", "[features]\ntls = []"));
    let options =
        CargoOptions { manifest_path: Some(project.path("Cargo.toml")), ..CargoOptions::default() };
    compare(&Workspace::open(options).unwrap(), stored, slice::from_ref(inventory))
}

fn lock_of(inventory: &Inventory) -> Lock {
    against(&Lock::new(), inventory).current
}

#[test]
fn the_file() {
    assert_snapshot!(print(&lock_of(&samples::inventory())).unwrap());
}

#[test]
fn a_lock_reads_back_however_it_is_saved_and_has_no_drift() {
    let inventory = samples::inventory();
    let lock = lock_of(&inventory);
    let text = print(&lock).unwrap();
    for saved in [text.clone(), text.replace('\n', "\r\n"), format!("\u{feff}{text}")] {
        assert!(parse(&saved).unwrap() == lock);
    }
    assert!(against(&lock, &inventory).drifts.is_empty());
}

#[test]
fn a_key_that_is_unknown_or_missing_is_refused() {
    let text = print(&lock_of(&only::<Message>())).unwrap();
    for (from, to) in [
        ("\nsize = ", "\ncolour = 1\nsize = "),
        ("\nsize = ", "\n# "),
        ("\nalign = ", "\n# "),
        ("\nrepr = ", "\n# "),
        ("value = 0, ", ""),
        ("{ offset", "{ ofset"),
    ] {
        assert!(text.contains(from) && parse(&text.replace(from, to)).is_err(), "{to}");
    }
}

#[test]
fn drift_in_words() {
    let old = Builder::default()
        .with::<Packet>()
        .with::<Queue>()
        .with::<Message>()
        .with::<Word>()
        .build();
    let new = Builder::default()
        .with::<edited::Packet>()
        .with::<edited::Queue>()
        .with::<edited::Message>()
        .with::<samples::Frame>()
        .build();
    let drifts = against(&lock_of(&old), &new).drifts;
    let lines =
        drifts.iter().map(|drift| format!("{}\n  {}\n", drift.key.path, drift.lines.join("\n  ")));
    assert_snapshot!(lines.collect::<String>());
}

#[test]
fn a_type_that_a_feature_or_a_target_hides_is_kept_and_named() {
    let mut with_tls = only::<Word>();
    for made_with in with_tls.crates.values_mut() {
        made_with.features.insert("tls".to_owned());
    }
    let mut on_wasm = only::<Message>();
    on_wasm.target = "wasm32-unknown-unknown".to_owned();
    let lock: Lock = [with_tls, on_wasm, only::<Packet>()].iter().flat_map(lock_of).collect();
    let comparison = against(&lock, &only::<Packet>());
    assert!(comparison.drifts.is_empty() && comparison.current == lock);
    assert_eq!(Vec::from_iter(&comparison.hidden), ["net::Word"]);
    assert_eq!(comparison.lacking.flags(), "--features tls");
    assert!(comparison.limits()[0].ends_with("`-p net --target wasm32-unknown-unknown`"));
}
