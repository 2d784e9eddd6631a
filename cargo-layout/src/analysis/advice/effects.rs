//! What a change does beyond its own type.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::{Advice, Adviser};
use crate::analysis::predict::Changed;
use crate::model::{Field, TypeId};

/// A `Vec`'s first block has room for 4 elements of up to this size, and for 1 of any larger.
pub const SMALL_ELEMENT: usize = 1024;

/// The user's structs and enums, the elements of `Vec`s, and all that those have by value.
pub struct Graph {
    own: HashSet<TypeId>,
    holders: HashMap<TypeId, Vec<TypeId>>,
}

#[derive(Clone, Copy)]
pub struct Shrunk {
    pub id: TypeId,
    pub size: usize,
}

pub struct Effects {
    /// The user's other types that shrink, by how much they gain.
    pub holders: Vec<Shrunk>,
    /// The elements of `Vec`s that would no longer be large.
    pub small_elements: Vec<Shrunk>,
}

impl Adviser<'_> {
    fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let types = &self.inventory.types;
            let own = self.inventory.defs().filter(|(entry, def)| entry.is_own_data(def));
            let own: HashSet<_> = own.map(|(entry, _)| entry.id).collect();
            let mut seen: HashSet<_> = own.union(&self.holders().elements).copied().collect();
            let mut pending = Vec::from_iter(seen.iter().copied());
            let mut holders = HashMap::<_, Vec<_>>::default();
            while let Some(holder) = pending.pop() {
                for held in types[holder].fields.iter().filter_map(Field::nested) {
                    holders.entry(held).or_default().push(holder);
                    pending.extend(seen.insert(held).then_some(held));
                }
            }
            Graph { own, holders }
        })
    }

    pub(super) fn effects(&self, id: TypeId, advice: &Advice) -> Effects {
        let types = &self.inventory.types;
        let graph = self.graph();
        let mut affected = HashSet::from_iter([id]);
        let mut pending = vec![id];
        while let Some(held) = pending.pop() {
            let holders = graph.holders.get(&held).into_iter().flatten();
            pending.extend(holders.filter(|&&holder| affected.insert(holder)));
        }
        let mut changed = Changed::from_iter([(id, Some(advice.after))]);
        let after = |&id: &TypeId| {
            let size = self
                .predictor
                .type_after(id, &mut changed, &|holder| affected.contains(&holder))?
                .size;
            (size < types[id].size).then_some(Shrunk { id, size })
        };
        let mut shrunk: Vec<_> = affected.iter().filter_map(after).collect();
        shrunk.sort_by_key(|shrunk| {
            (Reverse(types[shrunk.id].size - shrunk.size), types[shrunk.id].name.full())
        });
        let becomes_small = |shrunk: &Shrunk| {
            self.holders().elements.contains(&shrunk.id)
                && (shrunk.size..types[shrunk.id].size).contains(&SMALL_ELEMENT)
        };
        let small_elements = shrunk.iter().copied().filter(becomes_small).collect();
        shrunk.retain(|shrunk| shrunk.id != id && graph.own.contains(&shrunk.id));
        Effects { holders: shrunk, small_elements }
    }
}
