//! The futures that lie within a type, and the types that only carry them.

use super::Adviser;
use crate::model::{Field, Kind, TypeId};

/// Which futures a type is or has by value, at any depth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Within {
    None,
    OthersOnly,
    Editable,
}

impl<'a> Adviser<'a> {
    pub(super) fn futures_within(&self, id: TypeId) -> Within {
        *self.futures_within.get(id, || {
            let def = &self.inventory.types[id];
            let own = match (def.kind, def.is_editable) {
                (Kind::Future, true) => Within::Editable,
                (Kind::Future, false) => Within::OthersOnly,
                _ => Within::None,
            };
            def.fields
                .iter()
                .filter_map(Field::nested)
                .map(|id| self.futures_within(id))
                .fold(own, Within::max)
        })
    }

    /// The user's futures within a type, itself among them, and the wrappers on the way to them.
    pub(super) fn editable_within(&self, id: TypeId) -> Vec<TypeId> {
        let mut found = Vec::new();
        let mut seen = foldhash::HashSet::default();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if self.futures_within(id) == Within::Editable && seen.insert(id) {
                found.push(id);
                pending.extend(self.inventory.types[id].fields.iter().filter_map(Field::nested));
            }
        }
        found
    }

    /// A field's type, if that only carries futures, as a tuple or `MaybeDone` does.
    pub(super) fn carrier(&self, field: &Field) -> Option<TypeId> {
        let id = field.nested()?;
        let def = &self.inventory.types[id];
        let largest = def.fields.iter().map(|field| field.size).max()?;
        let adds_little = !def.is_editable && def.size <= largest + self.inventory.machine.word;
        let is_carrier = def.kind != Kind::Future
            && def.size == field.size
            && (def.name.is_tuple() || adds_little);
        (is_carrier && self.futures_within(id) != Within::None).then_some(id)
    }

    /// A field, or what it carries.
    pub(super) fn parts(&self, field: &'a Field) -> Vec<&'a Field> {
        let Some(def) = self.carrier(field).map(|id| &self.inventory.types[id]) else {
            return vec![field];
        };
        def.fields[def.largest_value()].iter().flat_map(|field| self.parts(field)).collect()
    }
}
