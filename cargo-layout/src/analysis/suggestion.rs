//! How to make a type smaller, on all its targets at once.

use std::collections::{BTreeMap, HashMap};

use layout_core::__tool::wording::order::TAKES;

use super::advice::Adviser;
use super::notes::{self, Topic};
use super::order;
use super::targets::{Alike, merged};
use crate::model::{Entry, Inventory, Kind, TypeDef, TypeId};
use crate::words::{quoted, sentence};

pub struct AcrossTargets {
    pub sentences: Vec<String>,
    /// The order to draw on each target.
    pub orders: Vec<Option<Vec<usize>>>,
}

/// By target, each type's size once it and all that it holds are reordered.
pub type ReorderedSizes<'a> = HashMap<&'a str, HashMap<TypeId, usize>>;

/// The type on one target.
struct Case<'a> {
    inventory: &'a Inventory,
    id: TypeId,
    def: &'a TypeDef,
    order: Option<Vec<usize>>,
    /// In that order.
    size: usize,
    other_ways: Vec<String>,
}

pub fn of<'a>(
    found: &[(&Adviser<'a>, &'a Entry)],
    sizes: &mut ReorderedSizes<'a>,
) -> AcrossTargets {
    let defs: Vec<_> = found.iter().map(|(adviser, entry)| adviser.inventory.def(entry)).collect();
    // A future has no order, and its advice stands in its chain.
    if defs[0].kind == Kind::Future {
        return AcrossTargets { sentences: Vec::new(), orders: vec![None; defs.len()] };
    }
    let is_editable = defs[0].is_editable;
    let common = order::common_order(&defs).filter(|_| is_editable);
    let case = |&(adviser, entry): &(&Adviser<'a>, &Entry)| {
        let inventory = adviser.inventory;
        let notes = adviser.notes(entry.id).into_iter();
        let other_ways =
            notes.filter(|note| note.topic == Topic::Shrinking).map(|note| note.text).collect();
        let def = inventory.def(entry);
        let order = common.clone().or_else(|| Some(adviser.order(entry.id)?.order));
        let size = order.as_ref().map_or(def.size, |order| order::reordered(def, order).size);
        Case { inventory, id: entry.id, def, order, size, other_ways }
    };
    let cases: Vec<_> = found.iter().map(case).collect();
    let mut clauses = Vec::from_iter(reordering(&cases, common.as_deref()));
    if is_editable {
        clauses.extend(nested(&cases, sizes, !clauses.is_empty()));
    }
    for rank in 0..cases.iter().map(|case| case.other_ways.len()).max().unwrap_or(0) {
        // These are long, so their targets come first.
        let ways = alike(&cases, |case| case.other_ways.get(rank).cloned());
        clauses.extend(ways.map(|(way, targets)| match targets {
            Some(targets) => format!("on {targets}, {way}"),
            None => way,
        }));
    }
    if !clauses.is_empty() {
        let pinned = defs.iter().find_map(|def| notes::pinned(def));
        let consequences =
            cases.iter().find_map(|case| Some(notes::consequences(case.def, case.order.as_ref()?)));
        clauses.extend(pinned.into_iter().chain(consequences).map(|note| note.text));
    }
    AcrossTargets {
        sentences: clauses.iter().map(|clause| sentence(clause)).collect(),
        orders: cases.into_iter().map(|case| case.order).collect(),
    }
}

/// Each distinct clause, with its targets unless it holds on all of them.
fn alike<'a>(
    cases: &[Case<'a>],
    mut clause: impl FnMut(&Case<'a>) -> Option<String>,
) -> impl Iterator<Item = (String, Option<String>)> {
    let clauses = cases.iter().filter_map(|case| Some((&*case.inventory.target, clause(case)?)));
    merged(clauses, String::clone).into_iter().map(|Alike { first, targets, .. }| {
        (first, (targets.len() < cases.len()).then(|| quoted(targets)))
    })
}

/// The same as one clause.
fn on_targets<'a>(
    cases: &[Case<'a>],
    clause: impl FnMut(&Case<'a>) -> Option<String>,
) -> Option<String> {
    let with_targets = |(clause, targets)| match targets {
        Some(targets) => format!("{clause} on {targets}"),
        None => clause,
    };
    let each: Vec<_> = alike(cases, clause).map(with_targets).collect();
    (!each.is_empty()).then(|| each.join("; "))
}

fn reordering(cases: &[Case<'_>], common: Option<&[usize]>) -> Option<String> {
    let gain = |case: &Case<'_>| notes::gain(case.def, case.size).to_string();
    if let Some(order) = common {
        return Some(notes::order_sentence(
            cases[0].def,
            order,
            on_targets(cases, |case| Some(gain(case)))?,
        ));
    }
    let own = |case: &Case<'_>| {
        Some(format!(
            "`{}{TAKES}{}",
            notes::order_names(case.def, case.order.as_ref()?),
            gain(case)
        ))
    };
    Some(format!("no one order is smallest on every target: {}", on_targets(cases, own)?))
}

/// What reordering the types that it holds would add.
fn nested<'a>(
    cases: &[Case<'a>],
    sizes: &mut ReorderedSizes<'a>,
    is_addition: bool,
) -> Vec<String> {
    let mut shrinking = BTreeMap::new();
    let further = on_targets(cases, |case| {
        let types = &case.inventory.types;
        let known = sizes.entry(&case.inventory.target).or_default();
        let size = order::size_all_reordered(types, case.id, known);
        for id in case.def.fields.iter().filter_map(|field| field.nested()) {
            if known.get(&id).is_some_and(|&size| size < types[id].size) {
                shrinking.entry(types[id].name.short()).or_insert(&types[id]);
            }
        }
        (size < case.size).then(|| format!("{size} bytes"))
    });
    let Some(further) = further.filter(|_| !shrinking.is_empty()) else { return Vec::new() };
    let too = if is_addition { " as well" } else { "" };
    let saving =
        format!("mending the nested {}{too} would bring it to {further}", quoted(shrinking.keys()));
    let pins = shrinking
        .iter()
        .filter_map(|(name, def)| Some(format!("as for `{name}`, {}", notes::pinned(def)?.text)));
    [saving].into_iter().chain(pins).collect()
}
