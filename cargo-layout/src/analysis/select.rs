//! The order of the list, and what goes on its first screen.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::advice::Adviser;
use crate::model::{Entry, Inventory, Kind, Origin};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Sort {
    /// What could be saved, times the fields that hold the type; then futures, by size
    Impact,
    /// What could be saved in one value
    Waste,
    Size,
    Padding,
    Name,
}

pub fn sorted<'a>(
    adviser: &Adviser<'_>,
    mut entries: Vec<&'a Entry>,
    sort: Sort,
) -> Vec<&'a Entry> {
    let inventory = adviser.inventory;
    let holders = adviser.holders();
    // They come sorted by path, which settles ties.
    entries.par_sort_by_cached_key(|entry| {
        let def = inventory.def(entry);
        // Where it is unknown, the padding is the most that it could be.
        let waste = || adviser.avoidable(entry.id).or(def.padding()).unwrap_or(0);
        Reverse(match sort {
            Sort::Impact if def.kind == Kind::Future => (None, def.size),
            // A binary lists every crate's types, and other crates' would fill the screen.
            Sort::Impact if inventory.origin == Origin::Object && !entry.is_own => (Some(0), 0),
            // A type that no field holds is still in some variable.
            Sort::Impact => {
                (Some(waste().saturating_mul(holders.of_type(entry.id).len().max(1))), def.size)
            }
            Sort::Waste => (Some(waste()), def.size),
            Sort::Size => (None, def.size),
            Sort::Padding => (Some(def.padding().unwrap_or(0)), def.size),
            Sort::Name => (None, 0),
        })
    });
    if sort == Sort::Impact {
        put_off_repeats(inventory, &mut entries);
    }
    entries
}

/// One change serves all instances of a generic type, so those past its first two go after the rest.
fn put_off_repeats(inventory: &Inventory, entries: &mut [&Entry]) {
    let mut counts = foldhash::HashMap::<_, usize>::default();
    let is_repeat = |entry: &&Entry| {
        let name = &inventory.def(entry).name;
        entry.is_own && name.has_arguments() && {
            let count = counts.entry(name.without_arguments()).or_default();
            *count += 1;
            *count > 2
        }
    };
    let types = entries.partition_point(|entry| inventory.def(entry).kind != Kind::Future);
    let (repeats, rest): (Vec<_>, Vec<_>) = entries[..types].iter().copied().partition(is_repeat);
    entries[..types].copy_from_slice(&[rest, repeats].concat());
}

/// The first screen and the rest. However long the list is, the first has the largest futures.
pub fn screens<'a>(
    inventory: &Inventory,
    mut entries: Vec<&'a Entry>,
    sort: Option<Sort>,
    rows: usize,
) -> Vec<Vec<&'a Entry>> {
    let has_futures = entries.iter().any(|entry| inventory.def(entry).kind == Kind::Future);
    if !has_futures || sort != Some(Sort::Impact) {
        return vec![entries];
    }
    vec![take_first(inventory, &mut entries, sort, rows), entries]
}

/// Takes out the first entries. By impact futures come last, so they get a quarter of the places.
pub fn take_first<'a>(
    inventory: &Inventory,
    entries: &mut Vec<&'a Entry>,
    sort: Option<Sort>,
    places: usize,
) -> Vec<&'a Entry> {
    let places = places.min(entries.len());
    if sort != Some(Sort::Impact) {
        return entries.drain(..places).collect();
    }
    let types = entries.partition_point(|entry| inventory.def(entry).kind != Kind::Future);
    let for_futures = (places / 4).min(entries.len() - types).max(places.saturating_sub(types));
    let futures: Vec<_> = entries.drain(types..types + for_futures).collect();
    entries.drain(..places - for_futures).chain(futures).collect()
}
