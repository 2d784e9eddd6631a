//! Which types each `max-size` key bounds.

use std::collections::{BTreeMap, HashSet};

use clap::ValueEnum;

use super::lookup::Wanted;
use crate::model::{Entry, Inventory, Kind, Origin, TypeDef};
use crate::project::Budget;

/// The kind that a key names, unless it is a `NAME`.
pub fn kind(budget: &Budget<'_>) -> Option<Kind> {
    Kind::from_str(budget.key, false).ok()
}

/// Whether its package was selected for this target.
fn applies(budget: &Budget<'_>, inventory: &Inventory) -> bool {
    budget.package.is_none_or(|package| inventory.packages.contains(package))
}

fn is_its_own(budget: &Budget<'_>, entry: &Entry) -> bool {
    let package = entry.krate.as_ref().map(|krate| &*krate.package);
    entry.is_own && budget.package.is_none_or(|own| package == Some(own))
}

/// Another crate's type has to be spelled out, or it could take the place of a renamed namesake.
pub fn reached<'a>(budget: &Budget<'_>, inventory: &'a Inventory) -> Vec<&'a Entry> {
    if !applies(budget, inventory) {
        return Vec::new();
    }
    let having = |test: &dyn Fn(&Entry, &TypeDef) -> bool| {
        Vec::from_iter(inventory.entries.iter().filter(|entry| test(entry, inventory.def(entry))))
    };
    if let Some(kind) = kind(budget) {
        return having(&|entry, def| is_its_own(budget, entry) && def.kind == kind);
    }
    let wanted = Wanted::new(budget.key);
    let is_named = |entry: &Entry, def: &TypeDef| wanted.is(entry, def) || wanted.encloses(def);
    let own = having(&|entry, def| is_its_own(budget, entry) && is_named(entry, def));
    if own.is_empty() {
        having(&|entry, def| wanted.spells_out(def) && is_named(entry, def))
    } else {
        own
    }
}

/// What a budget can bound on one target.
pub enum Standing<'a> {
    /// Its package isn't selected for the target.
    Inapplicable,
    Bounds,
    MatchesNothing,
    /// It may bound more than the types with the derive, and the inventory has only those.
    NeedsDebugInfo,
    /// It names a type whose size depends on its length.
    Unsized(&'a Entry),
}

/// `declarations` counts the items of a name in the source, where a namesake may lack the derive.
pub fn standing<'a>(
    budget: &Budget<'_>,
    inventory: &'a Inventory,
    declarations: impl Fn(&str) -> usize,
) -> Standing<'a> {
    if !applies(budget, inventory) {
        return Standing::Inapplicable;
    }
    let entries = reached(budget, inventory);
    let is_name = kind(budget).is_none();
    // The derive has only the listed instances of a generic type.
    let has_all_instances =
        |entry: &&Entry| !inventory.def(entry).name.has_arguments() || budget.key.contains('<');
    let has_all_namesakes = |first: &Entry| {
        let places =
            HashSet::<_>::from_iter(entries.iter().map(|entry| &inventory.def(entry).span));
        first.path == budget.key || declarations(inventory.def(first).name.bare()) <= places.len()
    };
    let derive_suffices = || {
        is_name
            && entries.iter().all(has_all_instances)
            && entries.first().is_some_and(|first| has_all_namesakes(first))
    };
    if inventory.origin == Origin::Derive && !derive_suffices() {
        return Standing::NeedsDebugInfo;
    }
    match entries.iter().find(|entry| is_name && inventory.def(entry).tail_stride.is_some()) {
        Some(entry) => Standing::Unsized(entry),
        None if entries.is_empty() => Standing::MatchesNothing,
        None => Standing::Bounds,
    }
}

/// Each type with the budget that binds it: a name before a kind, then the key that reaches the fewest
/// types, then a package's before the workspace's, and then the smallest.
pub fn bounds<'a, 'b>(
    reach: &[(&'b Budget<'b>, Vec<&'a Entry>)],
) -> Vec<(&'a Entry, &'b Budget<'b>)> {
    let mut ranked: Vec<_> = reach.iter().collect();
    ranked.sort_by_key(|(budget, entries)| {
        (kind(budget).is_some(), entries.len(), budget.package.is_none(), budget.bytes)
    });
    let mut bounds = BTreeMap::new();
    for (budget, entries) in ranked {
        for &entry in entries {
            bounds.entry(&entry.path).or_insert((entry, *budget));
        }
    }
    bounds.into_values().collect()
}

/// The key that would reach the type or the kind whose name is most like this one's.
pub fn nearest(budget: &Budget<'_>, inventories: &[Inventory]) -> Option<String> {
    let wanted = Wanted::new(budget.key);
    let defs = inventories.iter().flat_map(Inventory::defs);
    let own = defs.filter(|(entry, _)| entry.is_listed() && is_its_own(budget, entry));
    let names = own.map(|(_, def)| {
        let key = Vec::from_iter(def.name.named_segments()).join("::");
        // Of methods that are as like as each other, the one of the same type is meant.
        let is_beside = budget.key.rsplit("::").nth(1) == key.rsplit("::").nth(1);
        (wanted.likeness(&def.name), is_beside, key)
    });
    let kinds = Kind::value_variants().iter().map(|kind| kind.name());
    let is_misspelled = |kind: &&str| strsim::osa_distance(kind, &budget.key.to_lowercase()) <= 1;
    let best = || names.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)).then(b.2.cmp(&a.2)));
    kinds.into_iter().find(is_misspelled).map(str::to_owned).or_else(|| Some(best()?.2))
}
