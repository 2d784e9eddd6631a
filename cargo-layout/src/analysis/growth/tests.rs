//! Two versions of a crate are two modules here, so every figure is rustc's.

#![expect(dead_code, reason = "only their layouts are used")]

use layout_report::LayoutReport;

use super::{Reason, Scope, compare, snapshot};
use crate::analysis::diff::Both;
use crate::facts::Builder;

macro_rules! version {
    ($module:ident: $($(#[$attribute:meta])* $keyword:ident $name:ident { $($body:tt)* })*) => {
        mod $module {
            $(#[derive(super::LayoutReport)] $(#[$attribute])* pub $keyword $name { $($body)* })*

            pub fn inventory() -> crate::model::Inventory {
                super::Builder::default()$(.with::<$name>())*.build()
            }
        }
    };
}

version! { old:
    struct Span { start: u32 }
    struct Small { a: u8 }
    struct Flag { on: bool }
    struct Bytes { all: [u8; 8] }
    struct Token { span: Span }
    struct Row { cells: [Span; 2] }
    struct Tagged { tag: u8, bytes: Bytes }
    struct Shifted { first: u8 }
    enum Node { Leaf(Small), Branch(Token, [u32; 8]) }
    enum Maybe { No, Yes(Flag) }
    enum Wide { A(u8, [u32; 4]), B([u32; 32]) }
    enum Renamed { Before(Span) }
    #[repr(C)] struct Header { a: u32, b: u32 }
    struct Free { a: u32, b: u32 }
    struct Padded { span: Span, wide: u32, on: u8, narrow: u16 }
    struct Gone { a: u8 }
}

version! { new:
    struct Span { start: u32, end: [u32; 3] }
    struct Small { a: u8, b: u8 }
    struct Flag { on: u8 }
    struct Bytes { all: u64 }
    struct Token { span: Span }
    struct Row { cells: [Span; 3] }
    struct Tagged { tag: u8, bytes: Bytes }
    struct Shifted { renamed: u8, more: u16 }
    enum Node { Leaf(Small), Branch(Token, [u32; 8]) }
    enum Maybe { No, Yes(Flag) }
    enum Wide { A(u8, u8, [u32; 4]), B(Box<[u32; 32]>) }
    enum Renamed { After(Span) }
    #[repr(C)] struct Header { b: u32, a: u32 }
    struct Free { b: u32, a: u32 }
    struct Padded { span: Span, wide: u32, on: u8, narrow: u16, also: u8 }
    struct Fresh { z: u8 }
}

/// The roots of a type's change, and its own reasons. `None` if it has no change.
fn blame(name: &str) -> Option<(Vec<String>, Vec<String>)> {
    let snapshots = Both { old: snapshot(&old::inventory()), new: snapshot(&new::inventory()) };
    let comparison = compare(snapshots.as_ref(), Scope::default());
    let change = comparison.changes.iter().find(|change| change.outlines.new.label == name)?;
    let root = |&index: &usize| comparison.changes[index].outlines.new.label.clone();
    let reason = |reason: &Reason<'_>| match reason {
        Reason::Gained(slot) => format!("+{}", slot.member.name),
        Reason::Changed(slots) => format!("~{}", slots.new.member.name),
        Reason::Order => "order".to_owned(),
        _ => "other".to_owned(),
    };
    Some((change.roots.iter().map(root).collect(), change.reasons.iter().map(reason).collect()))
}

#[track_caller]
fn assert_blames(name: &str, roots: &[&str], reasons: &[&str]) {
    let (found_roots, found_reasons) = blame(name).expect("it has no change");
    assert_eq!(found_roots, roots);
    assert_eq!(found_reasons, reasons);
}

#[test]
fn a_holder_blames_the_type_whose_definition_changed() {
    assert_blames("Span", &[], &["+end"]);
    assert_blames("Token", &["Span"], &[]);
}

#[test]
fn a_variant_that_still_fits_is_no_cause() {
    assert_blames("Node", &["Span"], &[]);
    assert_blames("Wide", &[], &["~0"]);
}

#[test]
fn a_field_that_fits_in_the_padding_is_no_cause() {
    assert_blames("Padded", &["Span"], &[]);
}

#[test]
fn a_type_may_change_both_by_itself_and_by_what_it_holds() {
    assert_blames("Row", &["Span"], &["~cells"]);
}

#[test]
fn a_type_that_kept_its_size_is_the_cause_if_it_lost_a_niche_or_is_aligned_further() {
    assert_eq!(size_of::<old::Flag>(), size_of::<new::Flag>());
    assert_blames("Maybe", &["Flag"], &[]);
    assert_blames("Tagged", &["Bytes"], &[]);
    assert_blames("Bytes", &[], &["~all"]);
}

#[test]
fn a_new_name_is_no_cause() {
    assert_blames("Shifted", &[], &["+more"]);
    assert_blames("Renamed", &["Span"], &[]);
}

#[test]
fn an_order_counts_only_where_a_repr_defines_it() {
    assert_blames("Header", &[], &["order"]);
    assert!(blame("Free").is_none());
}

#[test]
fn unrelated_types_are_added_and_removed() {
    let snapshots = Both { old: snapshot(&old::inventory()), new: snapshot(&new::inventory()) };
    let comparison = compare(snapshots.as_ref(), Scope::default());
    let labels = [&comparison.added, &comparison.removed]
        .map(|outlines| Vec::from_iter(outlines.iter().map(|outline| &*outline.label)));
    assert_eq!(labels, [["Fresh"], ["Gone"]]);
}
