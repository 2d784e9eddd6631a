//! All the layouts of one target, and the ids by which they refer to each other.

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use super::span::Span;
use super::types::{Field, Holds, TypeDef};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(usize);

/// No type holds itself, at any depth.
#[derive(Default)]
pub struct Types {
    defs: Vec<TypeDef>,
    links: Vec<Option<TypeId>>,
}

/// Stands for a type that may be read later or never, as a pointer's target may.
#[derive(Clone, Copy, Debug)]
pub struct Link(usize);

impl Types {
    pub fn add(&mut self, def: TypeDef) -> TypeId {
        self.defs.push(def);
        TypeId(self.defs.len() - 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (TypeId, &TypeDef)> {
        self.defs.iter().enumerate().map(|(index, def)| (TypeId(index), def))
    }

    pub fn fields_mut(&mut self) -> impl Iterator<Item = &mut Field> {
        self.defs.iter_mut().flat_map(|def| &mut def.fields)
    }

    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        self.defs.iter_mut().flat_map(TypeDef::spans_mut)
    }

    pub fn add_link(&mut self, to: Option<TypeId>) -> Link {
        self.links.push(to);
        Link(self.links.len() - 1)
    }

    pub fn set_link(&mut self, link: Link, to: TypeId) {
        self.links[link.0] = Some(to);
    }

    pub fn linked(&self, link: Link) -> Option<TypeId> {
        self.links[link.0]
    }

    /// Makes each field and link that leads to one type lead to its replacement, if it has one.
    pub fn redirect(&mut self, replacement: impl Fn(TypeId) -> Option<TypeId>) {
        for field in self.fields_mut() {
            field.holds = field.nested().and_then(&replacement).map_or(field.holds, Holds::Nested);
        }
        for id in self.links.iter_mut().flatten() {
            *id = replacement(*id).unwrap_or(*id);
        }
    }

    pub fn nested(&self, field: &Field) -> Option<&TypeDef> {
        field.nested().map(|id| &self[id])
    }
}

/// A value for each type, worked out when it is first needed.
pub struct PerType<T>(Vec<OnceLock<T>>);

impl<T> PerType<T> {
    pub fn new(types: &Types) -> PerType<T> {
        PerType(types.defs.iter().map(|_| OnceLock::new()).collect())
    }

    pub fn get(&self, id: TypeId, work_out: impl FnOnce() -> T) -> &T {
        self.0[id.0].get_or_init(work_out)
    }
}

impl Index<TypeId> for Types {
    type Output = TypeDef;

    fn index(&self, id: TypeId) -> &TypeDef {
        &self.defs[id.0]
    }
}

impl IndexMut<TypeId> for Types {
    fn index_mut(&mut self, id: TypeId) -> &mut TypeDef {
        &mut self.defs[id.0]
    }
}
