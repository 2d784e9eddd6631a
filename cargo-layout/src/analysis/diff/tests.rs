//! Pairing, and the changes between any two layouts.

use std::assert_matches;

use insta::assert_snapshot;

use super::{Aspect, Change, Pairing, changes};
use crate::model::{Inventory, Summary};
use crate::samples::{self, Message, Packet, edited, only};

fn summary(inventory: &Inventory) -> Summary {
    Summary::of(inventory.def(&inventory.entries[0]))
}

fn between(old: &Inventory, new: &Inventory) -> String {
    let old = summary(old);
    let new = summary(new);
    let line = |change: &Change<'_>| match change {
        Change::Field { field, aspect, .. } => format!("{aspect:?} of {}\n", field.new.name),
        Change::FieldAdded { field, .. } => format!("Added {}\n", field.name),
        Change::FieldRemoved(field) => format!("Removed {}\n", field.name),
        other => format!("{other:?}\n"),
    };
    changes(&old, &new, &Pairing::by_name(&old, &new)).iter().map(line).collect()
}

#[test]
fn no_layout_differs_from_itself() {
    for (_, def) in samples::inventory().defs() {
        let summary = Summary::of(def);
        assert_eq!(changes(&summary, &summary, &Pairing::by_name(&summary, &summary)), []);
    }
}

#[test]
fn fields_of_one_name_pair_in_order() {
    let mut old = summary(&only::<Packet>());
    old.fields.iter_mut().for_each(|field| field.name.clear());
    let mut new = old.clone();
    new.fields[2].size += 1;
    let found = changes(&old, &new, &Pairing::by_name(&old, &new));
    assert_matches!(*found, [Change::Field { index: 2, aspect: Aspect::Size, .. }]);
}

#[test]
fn an_edited_struct() {
    assert_snapshot!(between(&only::<Packet>(), &only::<edited::Packet>()));
}

#[test]
fn an_edited_enum() {
    assert_snapshot!(between(&only::<Message>(), &only::<edited::Message>()));
}
