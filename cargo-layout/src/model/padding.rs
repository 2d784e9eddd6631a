//! Counting the bytes that a value leaves unset.

use std::ops::Range;

use super::ranges::Ranges;
use super::types::{Field, Kind, Tag, TypeDef};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Padding {
    pub bytes: usize,
    /// Otherwise there may be more.
    pub complete: bool,
}

impl Padding {
    pub const NONE: Padding = Padding { bytes: 0, complete: true };

    pub fn known(self) -> Option<usize> {
        self.complete.then_some(self.bytes)
    }
}

impl TypeDef {
    /// The sets of fields that one value can hold: a struct's all, a union's each, an enum's by
    /// variant.
    fn alternatives(&self) -> impl Iterator<Item = Range<usize>> {
        let count = match self.kind {
            Kind::Struct | Kind::Closure => 1,
            Kind::Union => self.fields.len(),
            Kind::Enum | Kind::Future => self.variants.len(),
        };
        (0..count).map(|index| match self.kind {
            Kind::Struct | Kind::Closure => 0..self.fields.len(),
            Kind::Union => index..index + 1,
            Kind::Enum | Kind::Future => self.variants[index].fields.clone(),
        })
    }

    /// The bytes in neither the tag nor one of these fields.
    pub fn uncovered(&self, fields: Range<usize>) -> Option<usize> {
        let fields = &self.fields[fields];
        let sum = || fields.iter().map(|field| field.size).sum::<usize>();
        let covered = match self.tag {
            Tag::Hidden { bytes } => bytes? + sum(),
            Tag::None if fields.iter().all(|field| field.bits.is_none()) => sum(),
            tag => fields
                .iter()
                .filter_map(Field::bytes)
                .chain(tag.bytes())
                .collect::<Ranges>()
                .count(),
        };
        Some(self.size.saturating_sub(covered))
    }

    /// Whether it is a struct with a hole between its fields, without which no order is smaller.
    pub fn has_inner_hole(&self) -> bool {
        let end = self.fields.iter().filter_map(Field::bytes).map(|bytes| bytes.end).max();
        let tail = self.size - end.unwrap_or(0).min(self.size);
        self.kind == Kind::Struct && self.padding() > Some(tail)
    }

    /// Its own padding. In a union that is the bytes in no member, in an enum those of the
    /// variant that has the most, and in a future those of its largest state.
    pub fn padding(&self) -> Option<usize> {
        let each = self.alternatives().map(|fields| self.uncovered(fields));
        let padding = match self.kind {
            Kind::Future if self.lacks_locals() => return None,
            Kind::Union | Kind::Future => each.min(),
            Kind::Struct | Kind::Enum | Kind::Closure => each.max(),
        };
        padding.unwrap_or(Some(0))
    }

    /// The padding inside the fields, in the member or variant that has the most.
    pub fn inner_padding(&self) -> Padding {
        let bytes = self.alternatives().map(|fields| self.inside(fields)).max().unwrap_or(0);
        Padding { bytes, complete: self.fields.iter().all(|field| field.inner.complete) }
    }

    /// The most that a value leaves unset, at any depth, which is what it brings to a holder.
    pub fn total_padding(&self) -> Padding {
        let each = |fields: Range<usize>| {
            self.uncovered(fields.clone()).unwrap_or(0).saturating_add(self.inside(fields))
        };
        let complete = self.tag != Tag::Hidden { bytes: None }
            && self.fields.iter().all(|field| field.inner.complete);
        let each = self.alternatives().map(each);
        let bytes = if self.kind == Kind::Future { each.min() } else { each.max() };
        Padding { bytes: bytes.unwrap_or(0), complete }
    }

    fn inside(&self, fields: Range<usize>) -> usize {
        self.fields[fields].iter().map(|field| field.inner.bytes).fold(0, usize::saturating_add)
    }
}
