//! Placing the variants of an enum.

#![allow(missing_docs, reason = "not public API")]

use super::cursor::{Cursor, Packing, Shape, Slot};

/// The indices of a variant's fields, with whatever else the caller knows of it.
#[derive(Clone, Copy, Debug)]
pub struct Run<T> {
    pub start: usize,
    pub end: usize,
    pub about: T,
}

/// How an enum's `repr` places its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tagging {
    /// The compiler chooses.
    Free,
    /// `repr(u8)`: a union of structs that each begin with the tag.
    InEachVariant(Shape),
    /// `repr(C)`: a tag, and then a union that is as aligned as any variant's field.
    BeforeUnion(Shape),
}

pub struct Enum<'a, T, V> {
    pub slots: &'a [Slot<T>],
    pub runs: &'a [Run<V>],
    pub tagging: Tagging,
    pub packing: Packing,
}

impl<T, V> Enum<'_, T, V> {
    /// The sizes of a variant's fields, added up.
    pub const fn payload(&self, variant: usize) -> usize {
        let mut index = self.runs[variant].start;
        let end = self.runs[variant].end;
        let mut total = 0;
        while index < end {
            total += self.slots[index].size;
            index += 1;
        }
        total
    }

    /// The largest payload that is less than `bound`, or 0.
    pub const fn largest_payload_below(&self, bound: usize) -> usize {
        let mut variant = 0;
        let mut most = 0;
        while variant < self.runs.len() {
            let payload = self.payload(variant);
            if payload < bound && payload > most {
                most = payload;
            }
            variant += 1;
        }
        most
    }

    /// How many variants have a payload of more than `limit`.
    pub const fn count_above(&self, limit: usize) -> usize {
        let mut variant = 0;
        let mut count = 0;
        while variant < self.runs.len() {
            count += (self.payload(variant) > limit) as usize;
            variant += 1;
        }
        count
    }

    /// Where each variant's fields start from.
    pub const fn start(&self) -> Cursor {
        let mut slots = self.slots;
        let mut align = 1;
        while let (Tagging::BeforeUnion(_), [slot, rest @ ..]) = (self.tagging, slots) {
            if slot.align > align {
                align = slot.align;
            }
            slots = rest;
        }
        self.start_at_alignment(align)
    }

    pub(super) const fn start_at_alignment(&self, fields_align: usize) -> Cursor {
        let mut cursor = Cursor::new(self.packing);
        if let Tagging::InEachVariant(tag) | Tagging::BeforeUnion(tag) = self.tagging {
            cursor.push(&Slot { size: tag.size, align: tag.align, contents: () });
        }
        if let Tagging::BeforeUnion(_) = self.tagging {
            cursor.push(&Slot { size: 0, align: fields_align, contents: () });
        }
        cursor
    }

    /// The smallest size that any order of each variant's fields gives, with a defined tag.
    pub const fn min_size(&self, align: usize) -> usize {
        (self.start().end + self.largest_payload_below(usize::MAX)).next_multiple_of(align)
    }
}
