//! Which type a field leads to, and that type's address.

use std::collections::{HashMap, HashSet};

use crate::analysis::advice::{Adviser, Held, Link};
use crate::analysis::contents::{How, Search};
use crate::model::{Entry, Field, Inventory, TypeDef, TypeId};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    pub stem: String,
    /// Only a listed type has files of its own. Any other is in the report alone.
    pub is_listed: bool,
}

/// The links of one target.
pub struct Links<'a> {
    inventory: &'a Inventory,
    search: Search<'a>,
    entries: HashMap<TypeId, &'a Entry>,
    listed: HashSet<TypeId>,
    own_crates: HashSet<&'a str>,
    /// An instance that a field holds is a copy, which only its name ties to the listed one.
    instances: HashMap<&'a str, &'a Entry>,
    addresses: HashMap<TypeId, Address>,
}

/// Whether a reader would rather see what it wraps, as with an `Option` or a tuple.
fn is_wrapping(def: &TypeDef) -> bool {
    def.is_standard() || def.name.is_tuple()
}

impl<'a> Links<'a> {
    pub fn new(inventory: &'a Inventory, listed: &[&'a Entry]) -> Links<'a> {
        let own = listed.iter().filter(|entry| entry.is_own);
        let instances =
            inventory.defs().filter(|(_, def)| def.is_derived() && def.name.has_arguments());
        Links {
            inventory,
            search: Search::new(inventory),
            entries: inventory.entries.iter().map(|entry| (entry.id, entry)).collect(),
            listed: listed.iter().map(|entry| entry.id).collect(),
            own_crates: own.map(|entry| inventory.def(entry).name.krate()).collect(),
            instances: instances.map(|(entry, def)| (def.name.short(), entry)).collect(),
            addresses: HashMap::new(),
        }
    }

    /// The types that aren't listed, and that links lead to. Beyond the user's own types it follows
    /// only what is held by value, or it would take in the whole of each dependency.
    pub fn reached(&self, adviser: &Adviser<'a>) -> Vec<&'a Entry> {
        let mut seen = self.listed.clone();
        let mut pending = Vec::from_iter(self.listed.iter().copied());
        let mut reached = Vec::new();
        while let Some(id) = pending.pop() {
            let def = &self.inventory.types[id];
            let is_listed = self.listed.contains(&id);
            let of_fields =
                def.fields.iter().flat_map(|field| self.followed(def, field, is_listed));
            let chain = adviser.chain(id);
            let of_chain = chain.iter().filter_map(|link| self.destination_of_link(link));
            for entry in of_fields.chain(of_chain) {
                if seen.insert(entry.id) {
                    pending.push(entry.id);
                    reached.push(entry);
                }
            }
        }
        reached
    }

    fn followed(&self, holder: &TypeDef, field: &Field, is_listed: bool) -> Vec<&'a Entry> {
        let is_by_value = |&(_, how): &(_, How)| how == How::ByValue;
        let linked = self.destination(holder, field).filter(|held| is_listed || is_by_value(held));
        // A listed type's table opens a `Result` or a tuple, and links each of its parts.
        let parts = if is_listed { self.within(holder, field) } else { Vec::new() };
        let parts = parts.into_iter().filter(is_by_value);
        linked.into_iter().chain(parts).map(|(entry, _)| entry).collect()
    }

    pub fn set_address(&mut self, id: TypeId, address: Address) {
        self.addresses.insert(id, address);
    }

    pub fn of_type(&self, id: TypeId) -> Option<&Address> {
        self.addresses.get(&id)
    }

    pub fn of_field(&self, holder: &TypeDef, field: &Field) -> Option<&Address> {
        self.of_type(self.destination(holder, field)?.0.id)
    }

    pub fn of_link(&self, link: &Link<'_>) -> Option<&Address> {
        self.of_type(self.destination_of_link(link)?.id)
    }

    /// Whether a table shows its fields where it is nested. A link serves for a future or for another
    /// crate's type.
    pub fn is_shown_in_place(&self, def: &TypeDef) -> bool {
        let is_own = def.is_editable || self.own_crates.contains(def.name.krate());
        !def.kind.is_generated() && (is_own || is_wrapping(def))
    }

    /// The field's own type, or the largest that the standard library's types round it hold.
    pub fn destination(&self, holder: &TypeDef, field: &Field) -> Option<(&'a Entry, How)> {
        let within = self.within(holder, field).into_iter();
        let largest = within.max_by_key(|(entry, _)| self.inventory.def(entry).size);
        largest.or_else(|| Some((self.instance(field)?, How::ByValue)))
    }

    fn within(&self, holder: &TypeDef, field: &Field) -> Vec<(&'a Entry, How)> {
        let types = &self.inventory.types;
        let is_passed = |id: TypeId| is_wrapping(&types[id]) && !self.listed.contains(&id);
        let with_entry = |(id, how): (TypeId, How)| {
            let is_worth_a_link =
                self.listed.contains(&id) || (!is_passed(id) && types[id].size > 0);
            Some((*self.entries.get(&id).filter(|_| is_worth_a_link)?, how))
        };
        self.search.contents(holder, field, is_passed).into_iter().filter_map(with_entry).collect()
    }

    fn destination_of_link(&self, link: &Link<'_>) -> Option<&'a Entry> {
        match link.held {
            Held::Future(id, _) => self.entries.get(&id).copied(),
            Held::Value(field) | Held::Argument { field, .. } => {
                Some(self.destination(&self.inventory.types[link.holder], field)?.0)
            }
            Held::Unexplained(_) => None,
        }
    }

    fn instance(&self, field: &Field) -> Option<&'a Entry> {
        let nested = self.inventory.types.nested(field).filter(|def| def.is_derived())?;
        let written = field.type_name();
        let from_name = &written[written.find(&format!("{}<", nested.name))?..];
        let mut ends = from_name.match_indices('>');
        let entry = *ends.find_map(|(end, _)| self.instances.get(&from_name[..=end]))?;
        (self.inventory.def(entry).size == nested.size).then_some(entry)
    }
}
