//! The two languages' types, and the questions about one type that a comparison asks.

use std::collections::{HashMap, HashSet};

use layout_core::Repr;

use super::names::hides_contents;
use super::opaque::Opaque;
use crate::model::{Field, Inventory, Kind, Tag, Ty, TypeDef, TypeId, Types};

/// A Rust type and the C type that it is compared with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Twins {
    pub rust: TypeId,
    pub c: TypeId,
}

pub struct Languages<'a> {
    pub rust: &'a Inventory,
    pub c: &'a Inventory,
    /// The C namesake of each Rust type that has one.
    pub namesakes: HashMap<TypeId, TypeId>,
    /// The types that the compiler says have no `repr`, where the source doesn't show it.
    pub without_repr: &'a HashSet<TypeId>,
    pub opaque: &'a Opaque<'a>,
}

pub fn record<'t>(ty: &Ty, types: &'t Types) -> Option<(TypeId, &'t TypeDef)> {
    let Ty::Record { link, .. } = ty else { return None };
    types.linked(*link).map(|id| (id, &types[id]))
}

pub fn type_of(field: &Field) -> &Ty {
    field.ty.as_deref().unwrap_or(&Ty::Unseen)
}

pub fn element(mut ty: &Ty) -> &Ty {
    while let Ty::Array(inner, _) = ty {
        ty = inner;
    }
    ty
}

/// The one field that a Rust type is laid out as: a newtype's, or the pointer in an `Option`.
pub fn wrapped(def: &TypeDef) -> Option<&Field> {
    let is_option = matches!(def.tag, Tag::Niche { .. }) && def.is_standard();
    // bindgen wraps a flexible array in a type without bytes.
    let counts = |field: &&Field| match def.size {
        0 => matches!(type_of(field), Ty::Array(..)),
        _ => field.size > 0,
    };
    let mut counted = def.fields.iter().filter(counts);
    let only = counted.next().filter(|_| counted.next().is_none())?;
    let is_plain = !def.has_variants() || is_option;
    (is_plain && only.size == def.size && def.tail_stride.is_none()).then_some(only)
}

/// Whether a Rust type has no bytes, and so only stands for what a pointer leads to.
pub fn is_placeholder(def: &TypeDef) -> bool {
    let is_void = |field: &Field| matches!(type_of(field), Ty::Void);
    (def.size == 0 && def.tail_stride.is_none()) || wrapped(def).is_some_and(is_void)
}

impl<'a> Languages<'a> {
    pub fn lacks_repr(&self, id: TypeId) -> bool {
        let def = &self.rust.types[id];
        def.repr() == Some(Repr::Rust)
            || self.without_repr.contains(&id)
            || (def.is_standard() && wrapped(def).is_none() && !def.name.module().contains("arch"))
    }

    /// Whether a wrapper's field says not to look inside it.
    pub fn is_sealed(&self, wrapper: &TypeDef, field: &Field) -> bool {
        !wrapper.is_standard()
            && (hides_contents(&field.name) || self.opaque.has_field(wrapper, field))
    }

    /// A Rust type without its wrappers.
    pub fn unwrapped<'t>(&self, mut ty: &'t Ty) -> &'t Ty
    where
        'a: 't,
    {
        while let Some((id, def)) = record(ty, &self.rust.types)
            && let Some(field) = wrapped(def).filter(|_| !self.lacks_repr(id))
        {
            ty = type_of(field);
        }
        ty
    }

    /// Whether a Rust type is made of nothing but integers.
    pub fn is_bytes(&self, ty: &Ty) -> bool {
        match (element(ty), record(element(ty), &self.rust.types)) {
            (_, Some((_, def))) => {
                let mut sized = def.fields.iter().filter(|field| field.size > 0);
                def.kind != Kind::Enum && sized.all(|field| self.is_bytes(type_of(field)))
            }
            (other, None) => matches!(other, Ty::Integer { .. }),
        }
    }

    /// Whether the source of facts couldn't see a Rust type.
    pub fn is_unseen(&self, ty: &Ty) -> bool {
        let ty = element(self.unwrapped(element(ty)));
        matches!(ty, Ty::Unseen | Ty::Record { .. }) && record(ty, &self.rust.types).is_none()
    }
}
