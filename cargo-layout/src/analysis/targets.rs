//! Saying once what several targets have alike.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use layout_core::__tool::Part;

use crate::model::{Diagnostic, Entry, Inventory};

/// Values with one key, each from another target.
pub struct Alike<'a, T> {
    pub first: T,
    pub others: Vec<T>,
    pub targets: Vec<&'a str>,
}

/// Groups values by a key, in the order in which they come. Those of one target stay apart: its
/// second of a key goes with the others' second.
pub fn merged<'a, T, K: Hash + Eq>(
    values: impl IntoIterator<Item = (&'a str, T)>,
    key: impl Fn(&T) -> K,
) -> Vec<Alike<'a, T>> {
    let mut groups = Vec::<Alike<'a, T>>::new();
    let mut positions = HashMap::<_, Vec<usize>>::new();
    for (target, value) in values {
        let alike = positions.entry(key(&value)).or_default();
        match alike.iter().find(|&&position| !groups[position].targets.contains(&target)) {
            Some(&position) => {
                groups[position].others.push(value);
                groups[position].targets.push(target);
            }
            None => {
                alike.push(groups.len());
                groups.push(Alike { first: value, others: Vec::new(), targets: vec![target] });
            }
        }
    }
    groups
}

/// Each wanted type, by path, with its entry in each of the inventories that has it.
pub fn pair_types(
    inventories: &[Inventory],
    is_wanted: impl Fn(&Entry) -> bool,
) -> Vec<Vec<Option<(&Inventory, &Entry)>>> {
    let mut types = BTreeMap::new();
    for (index, inventory) in inventories.iter().enumerate() {
        for entry in inventory.entries.iter().filter(|entry| is_wanted(entry)) {
            let found = types
                .entry((&entry.path_in_crate, &entry.krate))
                .or_insert_with(|| vec![None; inventories.len()]);
            found[index] = Some((inventory, entry));
        }
    }
    types.into_values().collect()
}

impl Alike<'_, Diagnostic> {
    /// With a note of its targets, if the run has several.
    pub fn said_once(mut self, names_targets: bool) -> Diagnostic {
        let note = || (Part::Note, format!("on {}", self.targets.join(", ")));
        self.first.parts.extend(names_targets.then(note));
        self.first
    }
}
