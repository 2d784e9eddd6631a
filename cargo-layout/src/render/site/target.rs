//! What the pages need to know of one target.

use std::collections::HashMap;

use super::links::Links;
use crate::analysis::advice::Adviser;
use crate::analysis::select::{self, Sort};
use crate::analysis::short_names::ShortNames;
use crate::model::{Crate, Entry, Inventory, Origin, TypeDef, TypeId};

/// The list has the fullest form of a change that is no longer than this.
const CHANGE_BYTES: usize = 60;

pub struct Target<'a> {
    pub adviser: Adviser<'a>,
    pub links: Links<'a>,
    pub names: ShortNames<'a>,
    /// Each listed type's position in the list.
    ranks: HashMap<TypeId, usize>,
}

/// A type on one target.
#[derive(Clone, Copy)]
pub struct Source<'a, 'b> {
    pub target: &'b Target<'a>,
    pub entry: &'a Entry,
}

impl<'a> Target<'a> {
    pub fn new(inventory: &'a Inventory, is_documented: &dyn Fn(&Crate) -> bool) -> Target<'a> {
        let is_wanted =
            |entry: &&Entry| entry.is_listed() && entry.krate.as_ref().is_none_or(is_documented);
        let mut listed: Vec<_> = inventory.entries.iter().filter(is_wanted).collect();
        // A binary has the types of every crate in it.
        if inventory.origin == Origin::Object && listed.iter().any(|entry| entry.is_own) {
            listed.retain(|entry| entry.is_own);
        }
        let adviser = Adviser::new(inventory);
        let listed = select::sorted(&adviser, listed, Sort::Impact);
        Target {
            adviser,
            links: Links::new(inventory, &listed),
            names: ShortNames::of(inventory),
            ranks: listed.iter().enumerate().map(|(rank, entry)| (entry.id, rank)).collect(),
        }
    }

    pub fn name(&self) -> &'a str {
        &self.adviser.inventory.target
    }

    pub fn listed(&self) -> impl Iterator<Item = &'a Entry> {
        self.adviser.inventory.entries.iter().filter(|entry| self.ranks.contains_key(&entry.id))
    }

    /// Each type that a listed one holds, with that holder. A future holds what its states have.
    pub fn holdings(&self) -> Vec<(TypeId, &'a Entry)> {
        let inventory = self.adviser.inventory;
        let listed: HashMap<_, _> = self.listed().map(|entry| (entry.id, entry)).collect();
        let mut holdings = Vec::new();
        for (entry, def) in inventory.defs() {
            let holders = self.adviser.holders().of_type(entry.id).iter();
            holdings.extend(holders.filter_map(|by| Some((entry.id, *listed.get(&by.holder)?))));
            if listed.contains_key(&entry.id) {
                let held = def.fields.iter().filter_map(|field| self.links.destination(def, field));
                holdings.extend(held.map(|(held, _)| (held.id, entry)));
            }
        }
        holdings
    }
}

impl<'a> Source<'a, '_> {
    pub fn def(&self) -> &'a TypeDef {
        self.target.adviser.inventory.def(self.entry)
    }

    /// Its position in the list.
    pub fn rank(&self) -> Option<usize> {
        self.target.ranks.get(&self.entry.id).copied()
    }

    pub fn change(&self) -> Option<String> {
        let mut forms = self.target.adviser.in_few_words(self.entry.id);
        let briefest = forms.pop();
        forms.into_iter().find(|form| form.len() <= CHANGE_BYTES).or(briefest)
    }
}
