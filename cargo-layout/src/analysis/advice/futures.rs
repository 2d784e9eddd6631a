//! Advice for futures: what to pin or box in one function, and what that does to the outermost.

use std::collections::HashSet;

use super::moves::{Movable, SMALL, boxable};
use super::within::Within;
use super::{Advice, Adviser, Change, Held, Link, Subject, SubjectKind};
use crate::model::{Await, Field, Kind, Span, TypeDef, TypeId, Variant};

const MAX_ADVICE: usize = 4;

/// A change to one function, which doesn't depend on what awaits that.
pub struct Remedy {
    change: Change,
    moved: Vec<Movable>,
}

/// A future's states tie if they differ by fewer bytes than this.
pub fn tie(future: &TypeDef) -> usize {
    SMALL.max(future.size / 10)
}

/// The bytes that advice must save.
pub fn least_saving(outermost: &TypeDef) -> usize {
    SMALL.max(outermost.size / 20)
}

impl Adviser<'_> {
    pub(super) fn for_future(&self, outermost: TypeId) -> Vec<Advice> {
        let types = &self.inventory.types;
        let least_saving = least_saving(&types[outermost]);
        let mut advice = Vec::new();
        for id in
            self.editable_within(outermost).into_iter().filter(|&id| types[id].size > least_saving)
        {
            for Remedy { change, moved } in self.remedies(id) {
                let after = self.after_moving(outermost, id, moved);
                if after.size + least_saving <= types[outermost].size {
                    let subjects = moved.iter().map(|&movable| self.subject(id, movable)).collect();
                    advice.push(Advice { change: *change, subjects, after, suggestion: None });
                }
            }
        }
        advice.sort_by_key(|advice| (advice.size(), advice.change));
        // The instances of a generic function have the same advice.
        let mut said = HashSet::new();
        advice.retain(|advice| {
            said.insert((advice.change, advice.span().cloned(), advice.subjects[0].short.clone()))
        });
        advice.truncate(MAX_ADVICE);
        advice
    }

    fn remedies(&self, id: TypeId) -> &[Remedy] {
        self.remedies.get(id, || {
            let def = &self.inventory.types[id];
            let changes = [Change::Pin, Change::Box]
                .into_iter()
                .filter(|_| def.kind == Kind::Future && def.is_editable);
            changes.filter_map(|change| self.remedy(id, change)).collect()
        })
    }

    /// Takes the largest thing out of the largest state, and goes on while another state ties.
    fn remedy(&self, id: TypeId, change: Change) -> Option<Remedy> {
        let def = &self.inventory.types[id];
        let frame = self.predictor.frame(id);
        let movable_in = |state| {
            if change == Change::Pin { self.pinnable(id, state) } else { boxable(def, state) }
        };
        let in_prefix: Vec<_> = (0..def.variants.len())
            .flat_map(movable_in)
            .filter(|movable| !frame.states[movable.state].fields.contains(&movable.field))
            .collect();
        let mut fields = self.predictor.fields(id);
        let mut moved = Vec::<Movable>::new();
        let mut size = def.size;
        let mut state = frame.largest_state(def)?;
        loop {
            let mut candidates = [movable_in(state), in_prefix.clone()].concat();
            candidates
                .retain(|movable| fields[movable.field].size > SMALL && !moved.contains(movable));
            let largest =
                *candidates.iter().rev().max_by_key(|&&movable| self.moved(id, movable).size)?;
            // Nothing but its position tells a branch from another of its type, so they go together.
            let is_twin = |other: &Movable| {
                let is_branch = other.state == largest.state && other.branch.is_some();
                *other == largest
                    || (is_branch && self.moved(id, *other).holds == self.moved(id, largest).holds)
            };
            for movable in candidates.into_iter().filter(is_twin) {
                moved.push(movable);
                self.put_on_heap(id, movable, &moved, &mut fields);
            }
            let after = self.predictor.with_fields(id, &fields).size;
            let next = frame.largest_state_with(def, |index| fields[index].size)?;
            if after + tie(def) <= if next == state { def.size } else { size } {
                break;
            }
            size = after;
            state = next;
        }
        moved.sort();
        moved.dedup();
        // Pinning every `await` of a function only moves its bytes.
        let states = moved.chunk_by(|a, b| a.state == b.state).count();
        let is_all = states == def.variants.iter().filter(|state| state.is_suspended()).count();
        (change != Change::Pin || !is_all).then_some(Remedy { change, moved })
    }

    /// Whether the advice would move this link of a chain to the heap.
    pub(super) fn is_about(&self, advice: &Advice, link: &Link<'_>) -> bool {
        let (name, span) = match (link.pinnable, link.held) {
            (Some(movable), _) => {
                let Subject { name, span, .. } = self.subject(link.holder, movable);
                (name, span)
            }
            (None, Held::Value(Field { name, binding: Some(binding), .. })) => {
                (name.clone(), Some((**binding).clone()))
            }
            (None, _) => return false,
        };
        advice.subjects.iter().any(|subject| subject.name == name && subject.span == span)
    }

    fn subject(&self, id: TypeId, movable: Movable) -> Subject {
        let def = &self.inventory.types[id];
        let field = self.moved(id, movable);
        if let Some(binding) = &field.binding {
            let is_future =
                field.nested().is_some_and(|id| self.futures_within(id) != Within::None);
            let kind = if is_future { SubjectKind::LocalFuture } else { SubjectKind::Local };
            return Subject {
                name: field.name.clone(),
                short: field.name.clone(),
                kind,
                span: Some((**binding).clone()),
            };
        }
        let future = self.inventory.types.nested(field).map(|future| &future.name);
        Subject {
            name: future.map_or(&*field.written, |name| name.as_future()).to_owned(),
            short: future.map_or(field.written.clone(), |name| name.as_short_future()),
            kind: SubjectKind::Future,
            span: place(def, &def.variants[movable.state]).cloned(),
        }
    }
}

/// A state's `await`, or its function if that is a macro's call which can't be told from another.
fn place<'a>(def: &'a TypeDef, state: &'a Variant) -> Option<&'a Span> {
    let is_beside = |span: &Span| def.span.as_ref().is_none_or(|own| own.file == span.file);
    state
        .span()
        .filter(|span| state.written_as() == Await::Plain || is_beside(span))
        .or(def.span.as_ref())
}
