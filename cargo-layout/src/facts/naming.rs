//! Giving each layout a path of its own.

use rayon::prelude::*;

use crate::model::{Crate, Entry, Inventory};

/// Sorts the entries, numbers namesakes within a crate in source order, and names the crate where
/// two share a path.
pub fn keep_apart(mut inventory: Inventory) -> Inventory {
    let Inventory { entries, types, .. } = &mut inventory;
    // Those with the derive come first, so that they have the same names with debug info.
    let order = |entry: &Entry| {
        (!types[entry.id].is_derived(), &types[entry.id].span, types[entry.id].size)
    };
    entries.par_sort_by(|a, b| {
        (&a.path, &a.krate).cmp(&(&b.path, &b.krate)).then_with(|| order(a).cmp(&order(b)))
    });
    entries.chunk_by_mut(|a, b| a.path == b.path).filter(|same| same.len() > 1).for_each(rename);
    inventory
}

fn rename(namesakes: &mut [Entry]) {
    let differs = |part: fn(&Crate) -> &String| {
        let mut parts = namesakes.iter().filter_map(|entry| entry.krate.as_ref().map(part));
        parts.next().is_some_and(|first| parts.any(|other| other != first))
    };
    let packages_differ = differs(|krate| &krate.package);
    let crates_differ = differs(|krate| &krate.name);
    for in_crate in namesakes.chunk_by_mut(|a, b| a.krate == b.krate) {
        for (number, entry) in (1..).zip(in_crate) {
            if number > 1 {
                entry.path_in_crate += &format!(" #{number}");
            }
            let path = &entry.path_in_crate;
            entry.path = match &entry.krate {
                Some(Crate { package, name }) if packages_differ => {
                    format!("{path} ({package} {name})")
                }
                Some(krate) if crates_differ && !krate.is_library() => {
                    format!("{path} ({})", krate.name)
                }
                _ => path.clone(),
            };
        }
    }
}
