//! How a future's bytes are shared among its states.
//!
//! rustc puts the arguments, the tag, and each local that can't share its bytes into a prefix. After
//! that, each state has its other locals. Debug info doesn't mark the prefix, so the offsets must.

use std::ops::Range;

use super::Footprint;
use crate::model::{Field, TypeDef, Variant};

pub struct Frame {
    /// One field for each argument and local in the prefix.
    pub prefix: Vec<usize>,
    pub states: Vec<OwnBytes>,
    tag_size: usize,
    /// The bytes in the prefix that no field explains.
    unexplained: usize,
    /// A lost local may need any alignment.
    least_align: usize,
}

/// What one state has after the prefix.
pub struct OwnBytes {
    pub fields: Vec<usize>,
    /// The bytes that its lost locals are known to take there.
    unexplained: usize,
    /// The bytes that they may take.
    assumed: usize,
}

fn bytes(field: &Field) -> Range<usize> {
    field.bytes().unwrap_or_default()
}

fn align(field: &Field) -> usize {
    field.align.unwrap_or(1)
}

/// Where the prefix ends if it has all that starts before `least`.
fn closed(def: &TypeDef, mut least: usize) -> usize {
    loop {
        let inside = || def.fields.iter().filter(|field| bytes(field).start < least);
        let end = inside().map(|field| bytes(field).end).fold(least, usize::max);
        let end = end.next_multiple_of(inside().map(align).max().unwrap_or(1));
        if end == least {
            return end;
        }
        least = end;
    }
}

/// The fields that start before `end`, each once however many states have it.
fn members(def: &TypeDef, end: usize) -> Vec<usize> {
    let mut inside: Vec<_> =
        (0..def.fields.len()).filter(|&index| bytes(&def.fields[index]).start < end).collect();
    let key = |&index: &usize| {
        (def.fields[index].offset, def.fields[index].size, &def.fields[index].name)
    };
    inside.sort_by_key(key);
    inside.dedup_by(|a, b| key(a) == key(b));
    inside
}

/// The least end at which no two members overlap, and each state goes on without a hole.
fn prefix_end(def: &TypeDef) -> usize {
    let arguments = def.arguments().iter().map(|argument| bytes(argument).end);
    let mut end =
        closed(def, arguments.chain(def.tag.bytes().map(|tag| tag.end)).max().unwrap_or(0));
    let has_one_await = def.variants.iter().filter(|state| state.is_suspended()).count() < 2;
    loop {
        let later = |state: &Variant| {
            let fields = def.fields[state.fields.clone()].iter();
            let mut later: Vec<_> =
                fields.filter(|field| field.size > 0 && bytes(field).start >= end).collect();
            later.sort_by_key(|field| field.offset);
            later
        };
        let has_no_hole = |state: &Variant| {
            let follow = |reach: usize, field| {
                (bytes(field).start == reach.next_multiple_of(align(field)))
                    .then_some(bytes(field).end)
            };
            !state.shadowed().is_empty() || later(state).into_iter().try_fold(end, follow).is_some()
        };
        let Some(next) = def.variants.iter().flat_map(later).map(|field| bytes(field).start).min()
        else {
            return end;
        };
        if !has_one_await && def.variants.iter().all(has_no_hole) {
            return end;
        }
        let longer = closed(def, next + 1);
        let sizes = members(def, longer)
            .into_iter()
            .map(|index| &def.fields[index])
            .filter(|field| field.size > 0);
        if !sizes.map(bytes).is_sorted_by(|a, b| a.end <= b.start) {
            return next;
        }
        end = longer;
    }
}

impl Frame {
    pub fn of(def: &TypeDef) -> Frame {
        let end = prefix_end(def);
        let prefix = members(def, end);
        let whole_align = def.align.unwrap_or(1);
        let tag_size = def.tag_size().unwrap_or(0);
        let sum =
            |fields: &[usize]| fields.iter().map(|&index| def.fields[index].size).sum::<usize>();
        // Less than an alignment may be padding.
        let beyond_padding =
            |hole: usize| if def.lacks_locals() && hole >= whole_align { hole } else { 0 };
        let unexplained = beyond_padding(end.saturating_sub(sum(&prefix) + tag_size));

        let mut states = Vec::new();
        let mut furthest = end;
        for state in &def.variants {
            let fields: Vec<_> = state
                .fields
                .clone()
                .filter(|&index| bytes(&def.fields[index]).start >= end)
                .collect();
            let reach =
                fields.iter().map(|&index| bytes(&def.fields[index]).end).fold(end, usize::max);
            furthest = furthest.max(reach);
            let holes = if state.shadowed().is_empty() {
                0
            } else {
                beyond_padding((reach - end).saturating_sub(sum(&fields)))
            };
            states.push(OwnBytes { fields, unexplained: holes, assumed: holes });
        }
        // A lost local that comes last leaves no hole, and shows only if it sets the size.
        let is_size_explained = furthest.next_multiple_of(whole_align) >= def.size;
        for (part, state) in
            states.iter_mut().zip(&def.variants).filter(|(_, state)| !state.shadowed().is_empty())
        {
            let room = def.size.saturating_sub(end + sum(&part.fields));
            if !is_size_explained {
                part.unexplained = room;
                part.assumed = room;
            } else if part.unexplained + unexplained == 0 && state.may_hide_any_size() {
                part.assumed = room;
            }
        }
        let least_align = if def.lacks_locals() { whole_align } else { 1 };
        Frame { prefix, states, tag_size, unexplained, least_align }
    }

    /// The bytes that a state's lost locals are known to take.
    pub fn unexplained(&self, def: &TypeDef, state: usize) -> usize {
        match def.variants[state].shadowed() {
            [] => 0,
            _ => self.unexplained + self.states[state].unexplained,
        }
    }

    /// The bytes that a state needs after the prefix.
    pub fn needs(&self, state: usize, size_of: impl Fn(usize) -> usize) -> usize {
        let part = &self.states[state];
        part.assumed + part.fields.iter().map(|&index| size_of(index)).sum::<usize>()
    }

    /// The state that sets the size. Of equal ones, it is the first `await` that holds most.
    pub fn largest_state(&self, def: &TypeDef) -> Option<usize> {
        self.largest_state_with(def, |index| def.fields[index].size)
    }

    /// The same with fields of these sizes.
    pub fn largest_state_with(
        &self,
        def: &TypeDef,
        size_of: impl Fn(usize) -> usize,
    ) -> Option<usize> {
        let key = |&index: &usize| {
            let state = &def.variants[index];
            let guessed = self.states[index].assumed - self.states[index].unexplained;
            let needs = self.needs(index, &size_of);
            (
                needs,
                guessed == 0,
                state.fields.clone().map(&size_of).sum::<usize>(),
                state.is_suspended(),
            )
        };
        (0..self.states.len()).rev().max_by_key(key)
    }

    pub(super) fn placed(&self, fields: &[Footprint]) -> Footprint {
        let in_prefix = || self.prefix.iter().map(|&index| fields[index]);
        let prefix_align =
            in_prefix().map(|field| field.align).fold(self.tag_size.max(1), usize::max);
        let prefix =
            self.tag_size + self.unexplained + in_prefix().map(|field| field.size).sum::<usize>();
        let align = fields
            .iter()
            .map(|field| field.align)
            .fold(prefix_align.max(self.least_align), usize::max);
        let most =
            (0..self.states.len()).map(|state| self.needs(state, |index| fields[index].size)).max();
        let size =
            (prefix.next_multiple_of(prefix_align) + most.unwrap_or(0)).next_multiple_of(align);
        Footprint { size, align, niche: None }
    }
}
