//! Which fields of the user's types hold each type, by value or on the heap.

use foldhash::HashMap;
use rayon::prelude::*;

use super::contents::{How, Search};
use crate::model::{Inventory, Layer, Origin, TypeDef, TypeId};

#[derive(Clone, Copy)]
pub struct Holding {
    pub holder: TypeId,
    pub field: usize,
    pub how: How,
}

/// A future's locals and a closure's captures are no fields, and don't count.
pub struct Holders {
    by_held: HashMap<TypeId, Vec<Holding>>,
    /// The types that some `Vec` has as its elements, in a field or not.
    pub elements: foldhash::HashSet<TypeId>,
}

impl Holders {
    pub fn of(inventory: &Inventory) -> Holders {
        let search = Search::new(inventory);
        let holdings = |holder: TypeId| {
            let def = &inventory.types[holder];
            let of_field = |(index, field)| {
                let held = search.contents(def, field, |_| true).into_iter();
                held.map(move |(id, how)| (id, Holding { holder, field: index, how }))
            };
            Vec::from_iter(def.fields.iter().enumerate().flat_map(of_field))
        };
        let ids = inventory.entries.par_iter().map(|entry| entry.id);
        let found: Vec<_> = ids.filter(|&id| search.is_own(id)).map(holdings).collect();
        let mut by_held = HashMap::<_, Vec<_>>::default();
        // The instances of a generic type have the same fields, which are written once.
        let mut seen = foldhash::HashSet::default();
        for (held, holding) in found.into_iter().flatten() {
            let name = &inventory.types[holding.holder].name;
            if !name.has_arguments() || seen.insert((held, name.without_arguments(), holding.field))
            {
                by_held.entry(held).or_default().push(holding);
            }
        }
        let of_vector = |def: &TypeDef| match Layer::of(def.name.full()) {
            Layer::Named { bare: "Vec", arguments, .. } => search.named(arguments.first()?),
            _ => None,
        };
        let vectors =
            inventory.defs().map(|(_, def)| def).filter(|def| def.name.short().starts_with("Vec<"));
        let mut elements: foldhash::HashSet<_> = vectors.filter_map(of_vector).collect();
        if inventory.origin == Origin::Derive {
            let is_in_vector = |holding: &Holding| holding.how == How::In("Vec");
            elements.extend(
                by_held.iter().filter(|(_, all)| all.iter().any(is_in_vector)).map(|(id, _)| id),
            );
        }
        Holders { by_held, elements }
    }

    /// One for each field that holds it.
    pub fn of_type(&self, id: TypeId) -> &[Holding] {
        self.by_held.get(&id).map_or(&[], Vec::as_slice)
    }
}
