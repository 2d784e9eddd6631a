//! What differs between two layouts. `pairing` says which field is which, and the caller words it.

mod matcher;
mod pairing;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;

pub use self::matcher::{Matcher, in_order};
pub use self::pairing::{Pair, Pairing};
use crate::model::{FieldSummary, Kind, ReprName, Summary, VariantSummary};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Both<T> {
    pub old: T,
    pub new: T,
}

/// `None` is a figure that one side lacks or doesn't know. An `index` is that of the new side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change<'a> {
    Size(Both<usize>),
    Kind(Both<Kind>),
    Repr(Both<Option<ReprName>>),
    Align(Both<Option<usize>>),
    TagSize(Both<Option<usize>>),
    TagType(Both<Option<&'a str>>),
    TailStride(Both<Option<usize>>),
    Padding(Both<Option<usize>>),
    /// The fields that both sides have are declared in another order.
    Order,
    Field {
        index: usize,
        field: Both<&'a FieldSummary>,
        aspect: Aspect,
    },
    FieldAdded {
        index: usize,
        field: &'a FieldSummary,
    },
    FieldRemoved(&'a FieldSummary),
    Value {
        index: usize,
        variant: Both<&'a VariantSummary>,
    },
    VariantAdded {
        index: usize,
        variant: &'a VariantSummary,
    },
    VariantRemoved(&'a VariantSummary),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Offset,
    Size,
    Type,
}

impl<T> Both<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Both<U> {
        Both { old: convert(self.old), new: convert(self.new) }
    }

    pub fn as_ref(&self) -> Both<&T> {
        Both { old: &self.old, new: &self.new }
    }

    pub fn zip<U>(self, other: Both<U>) -> Both<(T, U)> {
        Both { old: (self.old, other.old), new: (self.new, other.new) }
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl Both<usize> {
    pub fn distance(self) -> usize {
        self.old.abs_diff(self.new)
    }
}

impl<T> Both<Option<T>> {
    /// What isn't known can't be said to differ.
    pub fn known(self) -> Option<Both<T>> {
        Some(Both { old: self.old?, new: self.new? })
    }
}

fn differing<T: PartialEq>(old: T, new: T) -> Option<Both<T>> {
    (old != new).then_some(Both { old, new })
}

/// The type's own figures first, and then the members in the pairing's order.
pub fn changes<'a>(old: &'a Summary, new: &'a Summary, pairing: &Pairing) -> Vec<Change<'a>> {
    let figures = [
        differing(old.size, new.size).map(Change::Size),
        differing(old.kind, new.kind).map(Change::Kind),
        differing(old.repr, new.repr).map(Change::Repr),
        differing(old.align, new.align).map(Change::Align),
        differing(old.tag_size, new.tag_size).map(Change::TagSize),
        differing(old.tag_type.as_deref(), new.tag_type.as_deref()).map(Change::TagType),
        differing(old.tail_stride, new.tail_stride).map(Change::TailStride),
        differing(old.padding, new.padding).map(Change::Padding),
    ];
    let mut changes: Vec<_> = figures.into_iter().flatten().collect();
    let kept = pairing.fields.iter().filter_map(|pair| match *pair {
        Pair::Both { old, .. } => Some(old),
        Pair::OnlyOld(_) | Pair::OnlyNew(_) => None,
    });
    changes.extend((!kept.is_sorted()).then_some(Change::Order));
    for pair in &pairing.fields {
        match *pair {
            Pair::Both { old: was, new: index } => {
                let field = Both { old: &old.fields[was], new: &new.fields[index] };
                changes.extend(aspects(field).map(|aspect| Change::Field { index, field, aspect }));
            }
            Pair::OnlyNew(index) => {
                changes.push(Change::FieldAdded { index, field: &new.fields[index] })
            }
            Pair::OnlyOld(was) => changes.push(Change::FieldRemoved(&old.fields[was])),
        }
    }
    changes.extend(pairing.variants.iter().filter_map(|pair| match *pair {
        Pair::Both { old: was, new: index } => {
            let variant = Both { old: &old.variants[was], new: &new.variants[index] };
            (variant.old.value != variant.new.value).then_some(Change::Value { index, variant })
        }
        Pair::OnlyNew(index) => Some(Change::VariantAdded { index, variant: &new.variants[index] }),
        Pair::OnlyOld(was) => Some(Change::VariantRemoved(&old.variants[was])),
    }));
    changes
}

fn aspects(Both { old, new }: Both<&FieldSummary>) -> impl Iterator<Item = Aspect> + use<> {
    let differs = [
        (Aspect::Offset, old.offset != new.offset),
        (Aspect::Size, old.size != new.size),
        (Aspect::Type, (&old.ty, old.unseen) != (&new.ty, new.unseen)),
    ];
    differs.into_iter().filter_map(|(aspect, differs)| differs.then_some(aspect))
}
