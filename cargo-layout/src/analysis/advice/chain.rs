//! Following a future's size down to what makes it so.

use std::collections::HashSet;

use super::Adviser;
use super::futures::{least_saving, tie};
use super::moves::{Movable, SMALL};
use super::within::Within;
use crate::analysis::predict::{Changed, Footprint};
use crate::model::{Await, Field, Kind, Role, Span, TypeDef, TypeId, Variant};

pub struct Link<'a> {
    /// The future or the wrapper that holds it.
    pub holder: TypeId,
    pub held: Held<'a>,
    pub size: usize,
    /// The state that holds it, or that holds the wrapper round it.
    pub state: &'a Variant,
    /// How many links lie round it.
    pub depth: usize,
    /// What the user would pin to move it.
    pub(super) pinnable: Option<Movable>,
}

#[derive(Clone, Copy)]
pub enum Held<'a> {
    /// A future, or a wrapper round one.
    Future(TypeId, &'a TypeDef),
    /// A local, or a wrapper's field.
    Value(&'a Field),
    Argument {
        field: &'a Field,
        is_stored_twice: bool,
    },
    /// Locals of these names, which debug info lacks.
    Unexplained(&'a [String]),
}

struct Chain<'a, 'b> {
    adviser: &'b Adviser<'a>,
    id: TypeId,
    outermost: &'a TypeDef,
    links: Vec<Link<'a>>,
    opened: HashSet<TypeId>,
}

impl<'a> Link<'a> {
    pub fn span(&self) -> Option<&'a Span> {
        self.state.span()
    }

    pub fn name(&self) -> String {
        match self.held {
            Held::Future(_, def) => def.name.as_future().to_owned(),
            Held::Value(field) | Held::Argument { field, .. } => field.name.clone(),
            Held::Unexplained(names) => format!("{} (unexplained)", names.join(", ")),
        }
    }
}

impl<'a> Adviser<'a> {
    /// Outermost first, and each link before those that it holds.
    pub fn chain(&self, id: TypeId) -> Vec<Link<'a>> {
        let outermost = &self.inventory.types[id];
        let mut chain =
            Chain { adviser: self, id, outermost, links: Vec::new(), opened: HashSet::new() };
        if outermost.kind == Kind::Future {
            chain.open_future(id, 0);
        }
        chain.links
    }

    /// The `await` of the state that sets a future's size, if the user wrote it.
    pub fn largest_await(&self, id: TypeId) -> Option<&'a Span> {
        let def = Some(&self.inventory.types[id]).filter(|def| def.kind == Kind::Future)?;
        let state = &def.variants[self.predictor.frame(id).largest_state(def)?];
        let is_in_its_file = |at: &&Span| def.span.as_ref().is_some_and(|own| own.file == at.file);
        state.span().filter(|_| state.written_as() != Await::Unseen).filter(is_in_its_file)
    }

    /// The outermost future's size if a link of its chain were pinned, where the user can pin it.
    pub fn size_if_link_pinned(&self, outermost: TypeId, link: &Link<'_>) -> Option<usize> {
        Some(self.after_moving(outermost, link.holder, &[link.pinnable?]).size)
    }
}

impl<'a> Chain<'a, '_> {
    fn matters(&self, size: usize) -> bool {
        size > SMALL && size >= self.outermost.size / 8
    }

    /// Whether any change within a type could be worth advising for the outermost future.
    fn could_shrink(&self, id: TypeId) -> bool {
        let emptied = Changed::from_iter([(id, Some(Footprint::EMPTY))]);
        self.adviser.outermost_after(self.id, emptied).size + least_saving(self.outermost)
            <= self.outermost.size
    }

    /// The fields that make up its size, each with its state: those of the prefix, and those of the
    /// largest state and of any that ties with it.
    fn causes(&self, id: TypeId) -> Vec<(usize, usize)> {
        let def = &self.adviser.inventory.types[id];
        let frame = self.adviser.predictor.frame(id);
        let size_of = |index: usize| def.fields[index].size;
        let Some(largest) = frame.largest_state(def) else { return Vec::new() };
        let needs = |state: usize| {
            frame.states[state].fields.iter().map(|&index| size_of(index)).sum::<usize>()
        };
        let ties = |&state: &usize| {
            state != largest && needs(state) + tie(def) > frame.needs(largest, size_of)
        };
        let mut causes: Vec<_> =
            def.variants[largest].fields.clone().map(|index| (largest, index)).collect();
        for &index in &frame.prefix {
            let is_same = |&(_, other): &(usize, usize)| {
                def.fields[other].bytes() == def.fields[index].bytes()
            };
            if !causes.iter().any(is_same) {
                causes.push((def.variant_index(index), index));
            }
        }
        causes.sort_by_key(|&(_, index)| std::cmp::Reverse(size_of(index)));
        for state in (0..def.variants.len()).filter(ties) {
            causes.extend(frame.states[state].fields.iter().map(|&index| (state, index)));
        }
        // A local that lives across several `await`s is a field of each state.
        let mut seen = HashSet::new();
        causes.retain(|&(_, index)| {
            let Field { name, offset, size, role, .. } = &def.fields[index];
            *role == Role::Awaited || seen.insert((name, offset, size))
        });
        causes
    }

    fn open_future(&mut self, id: TypeId, depth: usize) {
        let adviser = self.adviser;
        let def = &adviser.inventory.types[id];
        let frame = adviser.predictor.frame(id);
        if let Some(largest) = frame.largest_state(def) {
            let size = frame.unexplained(def, largest);
            let state = &def.variants[largest];
            let held = Held::Unexplained(state.shadowed());
            self.links.extend(self.matters(size).then_some(Link {
                holder: id,
                held,
                size,
                state,
                depth,
                pinnable: None,
            }));
        }
        for (position, index) in self.causes(id) {
            let field = &def.fields[index];
            let state = &def.variants[position];
            if !self.matters(field.size) {
                continue;
            }
            let pinnable = adviser.pinnable(id, position);
            let link = |held, size, branch| {
                let movable = Movable { state: position, field: index, branch };
                Link {
                    holder: id,
                    held,
                    size,
                    state,
                    depth,
                    pinnable: pinnable.contains(&movable).then_some(movable),
                }
            };
            if field.role == Role::Branches {
                for (branch, part) in self.large(adviser.parts(field)) {
                    self.add(link(self.as_future(part), part.size, Some(branch)), part);
                }
            } else if field.role == Role::Awaited {
                // `#[instrument]` awaits its body in two ways.
                let is_repeat = state.written_as() == Await::Unseen
                    && field.nested().is_some_and(|id| self.opened.contains(&id));
                if !is_repeat {
                    self.add(link(self.as_future(field), field.size, None), field);
                }
            } else if def.locals(state).contains(&index) {
                self.add(link(Held::Value(field), field.size, None), field);
            } else {
                let is_second = |index: usize| {
                    def.fields[index].name == field.name
                        && def.fields[index].written == field.written
                };
                let is_stored_twice = def.locals(state).any(is_second);
                self.add(link(Held::Argument { field, is_stored_twice }, field.size, None), field);
            }
        }
    }

    /// The larger parts with their positions, however many there are to share the bytes.
    fn large(&self, parts: Vec<&'a Field>) -> Vec<(usize, &'a Field)> {
        let largest = parts.iter().map(|part| part.size).max().unwrap_or(0);
        let is_large = |size| self.matters(size) || (size > SMALL && size >= largest / 4);
        parts.into_iter().enumerate().filter(|(_, part)| is_large(part.size)).collect()
    }

    fn as_future(&self, field: &'a Field) -> Held<'a> {
        let types = &self.adviser.inventory.types;
        let id = field.nested().filter(|&id| types[id].size == field.size);
        id.map_or(Held::Value(field), |id| Held::Future(id, &types[id]))
    }

    /// Adds a link and what lies inside it. Another crate's future is opened only to reach the user's.
    fn add(&mut self, link: Link<'a>, field: &'a Field) {
        let adviser = self.adviser;
        let Link { state, depth, held, .. } = link;
        self.links.push(link);
        let Some(id) = field.nested() else { return };
        let def = &adviser.inventory.types[id];
        let least = if self.outermost.is_editable && def.kind == Kind::Future {
            Within::Editable
        } else {
            Within::OthersOnly
        };
        // Where states tie, no one of them matters alone, so the first links are opened all the same.
        let matters = || depth == 0 || self.could_shrink(id);
        let is_large = field.size >= self.outermost.size / 4;
        if adviser.futures_within(id) < least || !is_large || !matters() || !self.opened.insert(id)
        {
            return;
        }
        if def.kind == Kind::Future {
            return self.open_future(id, depth + 1);
        }
        let has_future = |part: &Field| {
            part.nested().is_some_and(|id| adviser.futures_within(id) != Within::None)
        };
        let parts = def.fields[def.largest_value()].iter().flat_map(|field| adviser.parts(field));
        let is_wrapper = matches!(held, Held::Future(..));
        let parts = parts.filter(|part| has_future(part) || (is_wrapper && def.is_editable));
        for (_, part) in self.large(parts.collect()) {
            let held = if has_future(part) { self.as_future(part) } else { Held::Value(part) };
            self.add(
                Link { holder: id, held, size: part.size, state, depth: depth + 1, pinnable: None },
                part,
            );
        }
    }
}
