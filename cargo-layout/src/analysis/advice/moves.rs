//! What the user could move from a future to the heap, and the sizes afterwards.

use super::Adviser;
use super::within::Within;
use crate::analysis::predict::{Changed, Footprint};
use crate::model::{Await, Field, Role, TypeDef, TypeId};

/// Nothing this small is worth moving.
pub const SMALL: usize = 32;

/// It stands for the same thing in each instance of a generic function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Movable {
    pub(super) state: usize,
    pub(super) field: usize,
    /// For a branch of a `select!` or a `join!`, its position among the field's parts.
    pub(super) branch: Option<usize>,
}

/// The locals of a state that a `let` of the user's declares.
pub fn boxable(def: &TypeDef, state: usize) -> Vec<Movable> {
    let locals =
        def.locals(&def.variants[state]).filter(|&field| def.fields[field].binding.is_some());
    locals.map(|field| Movable { state, field, branch: None }).collect()
}

fn is_same_local(local: &Field, other: &Field) -> bool {
    local.binding.is_some()
        && (&local.binding, &local.name, local.offset)
            == (&other.binding, &other.name, other.offset)
}

/// Whether they are instances of one function, so that an edit to one is an edit to the other.
fn is_same_code(def: &TypeDef, other: &TypeDef) -> bool {
    let names =
        |def: &'_ TypeDef| Vec::from_iter(def.fields.iter().map(|field| field.name.clone()));
    def.name.without_arguments() == other.name.without_arguments()
        && def.span == other.span
        && names(def) == names(other)
}

impl<'a> Adviser<'a> {
    /// A state's awaited future, or its branches.
    pub(super) fn pinnable(&self, id: TypeId, state: usize) -> Vec<Movable> {
        let def = &self.inventory.types[id];
        let variant = &def.variants[state];
        let mut found = Vec::new();
        for field in def.locals(variant) {
            let local = &def.fields[field];
            if local.role == Role::Awaited && variant.written_as() == Await::Plain {
                found.push(Movable { state, field, branch: None });
            } else if local.role == Role::Branches {
                let large =
                    self.parts(local).into_iter().enumerate().filter(|(_, part)| part.size > SMALL);
                found.extend(large.map(|(branch, _)| Movable {
                    state,
                    field,
                    branch: Some(branch),
                }));
            }
        }
        found
    }

    /// The local or the branch itself.
    pub(super) fn moved(&self, id: TypeId, movable: Movable) -> &'a Field {
        let local = &self.inventory.types[id].fields[movable.field];
        movable.branch.map_or(local, |branch| self.parts(local)[branch])
    }

    /// Changes the field that has `movable`. `all` has it too, and the other branches that have gone.
    pub(super) fn put_on_heap(
        &self,
        id: TypeId,
        movable: Movable,
        all: &[Movable],
        fields: &mut [Footprint],
    ) {
        let def = &self.inventory.types[id];
        let local = &def.fields[movable.field];
        fields[movable.field] = match movable.branch {
            None => self.predictor.pointer(1),
            Some(_) => {
                let mut are_pinned =
                    (0..).map(|branch| all.contains(&Movable { branch: Some(branch), ..movable }));
                self.with_parts_pinned(local, fields[movable.field], &mut are_pinned)
            }
        };
        // Each state that has the local has a field for it.
        for index in (0..fields.len()).filter(|&index| is_same_local(local, &def.fields[index])) {
            fields[index] = fields[movable.field];
        }
    }

    /// `are_pinned` answers for each of the field's parts in turn.
    fn with_parts_pinned(
        &self,
        field: &Field,
        now: Footprint,
        are_pinned: &mut dyn Iterator<Item = bool>,
    ) -> Footprint {
        let Some(id) = self.carrier(field) else {
            return if are_pinned.next() == Some(true) { self.predictor.pointer(1) } else { now };
        };
        let def = &self.inventory.types[id];
        let mut fields = self.predictor.fields(id);
        for index in def.largest_value() {
            fields[index] = self.with_parts_pinned(&def.fields[index], fields[index], are_pinned);
        }
        self.predictor.with_fields(id, &fields)
    }

    /// The outermost future once these things in the function `id` are on the heap.
    pub(super) fn after_moving(&self, outermost: TypeId, id: TypeId, all: &[Movable]) -> Footprint {
        let types = &self.inventory.types;
        let mut instances = vec![id];
        if types[id].name.has_arguments() {
            instances = self.editable_within(outermost);
            instances.retain(|&other| is_same_code(&types[id], &types[other]));
        }
        let edited = |instance| {
            let mut fields = self.predictor.fields(instance);
            all.iter().for_each(|&movable| self.put_on_heap(instance, movable, all, &mut fields));
            (instance, Some(self.predictor.with_fields(instance, &fields)))
        };
        self.outermost_after(outermost, instances.into_iter().map(edited).collect())
    }

    pub(super) fn outermost_after(&self, outermost: TypeId, mut changed: Changed) -> Footprint {
        let least =
            changed.keys().map(|&id| self.futures_within(id)).min().unwrap_or(Within::Editable);
        let may_hold = |holder| self.futures_within(holder) >= least.max(Within::OthersOnly);
        let predicted = self.predictor.type_after(outermost, &mut changed, &may_hold);
        predicted.unwrap_or_else(|| self.predictor.of_type(outermost))
    }

    /// A future's size if one state's own `await` were pinned, where that is in the user's code.
    pub fn size_if_pinned(&self, id: TypeId, state: usize) -> Option<usize> {
        self.inventory.types[id].variants[state].span()?;
        let awaited =
            self.pinnable(id, state).into_iter().find(|movable| movable.branch.is_none())?;
        Some(self.after_moving(id, id, &[awaited]).size)
    }
}
