//! What moving an enum's largest fields to the heap would save.

#![allow(missing_docs, reason = "not public API")]

use super::cursor::{Cursor, Slot};
use super::variants::{Enum, Tagging};

/// How many distinct sizes of variants are searched for the widest gap.
const TIERS: usize = 8;
/// Boxing something no larger than a `Vec` costs more than it saves.
const SMALL_WORDS: usize = 3;

/// What to box in one variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boxed {
    Nothing,
    /// The field with this index.
    Field(usize),
    /// All its fields, as one struct.
    Whole,
}

/// Boxing whatever makes a variant's payload larger than `limit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boxing {
    pub limit: usize,
    pub word: usize,
}

impl Boxing {
    /// Boxes the variants above the widest gap between payloads, if that shrinks the enum.
    pub const fn worthwhile<T, V>(of: &Enum<T, V>, size: usize, word: usize) -> Option<Boxing> {
        let mut upper = of.largest_payload_below(usize::MAX);
        let mut tier = 0;
        let mut widest = 0;
        let mut limit = 0;
        while upper > SMALL_WORDS * word && tier < TIERS && of.runs.len() > 1 {
            let below = of.largest_payload_below(upper);
            let lower = if below > word { below } else { word };
            if upper - lower > widest && (Boxing { limit: lower, word }).spares_a_variant(of) {
                widest = upper - lower;
                limit = lower;
            }
            upper = lower;
            tier = tier + 1;
        }
        let boxing = Boxing { limit, word };
        if widest >= 2 * word && boxing.size(of) < size { Some(boxing) } else { None }
    }

    /// Whether some variant with fields stays as it is. Boxing them all would only move the bytes.
    pub const fn spares_a_variant<T, V>(&self, of: &Enum<T, V>) -> bool {
        let mut variant = 0;
        while variant < of.runs.len() {
            let run = &of.runs[variant];
            if run.end > run.start && of.payload(variant) <= self.limit {
                return true;
            }
            variant += 1;
        }
        false
    }

    pub const fn in_variant<T, V>(&self, of: &Enum<T, V>, variant: usize) -> Boxed {
        let run = &of.runs[variant];
        let payload = of.payload(variant);
        if payload <= self.limit {
            return Boxed::Nothing;
        }
        let mut index = run.start;
        let mut largest = run.start;
        while index < run.end {
            if of.slots[index].size > of.slots[largest].size {
                largest = index;
            }
            index += 1;
        }
        let size = of.slots[largest].size;
        if size > self.word && payload - size <= self.limit {
            Boxed::Field(largest)
        } else {
            Boxed::Whole
        }
    }

    /// The enum's size afterwards. Without a `repr` the tag may find a niche, and the real size is
    /// then one alignment less.
    pub const fn size<T, V>(&self, of: &Enum<T, V>) -> usize {
        let align = self.placed(of, Cursor::new(of.packing)).shape().align;
        self.placed(of, of.start_at_alignment(align)).shape().size
    }

    const fn placed<T, V>(&self, of: &Enum<T, V>, start: Cursor) -> Cursor {
        let pointer = Slot { size: self.word, align: self.word, contents: () };
        let mut whole = start;
        let mut variant = 0;
        while variant < of.runs.len() {
            let boxed = self.in_variant(of, variant);
            let mut cursor = start;
            let mut bytes = 0;
            let first = of.runs[variant].start;
            let mut index = of.runs[variant].start;
            while index < of.runs[variant].end {
                let slot = match boxed {
                    Boxed::Field(field) if field == index => pointer,
                    Boxed::Whole if index == first => pointer,
                    Boxed::Whole => break,
                    Boxed::Field(_) | Boxed::Nothing => {
                        let Slot { size, align, .. } = of.slots[index];
                        Slot { size, align, contents: () }
                    }
                };
                cursor.push(&slot);
                bytes = bytes + slot.size;
                index = index + 1;
            }
            if let Tagging::Free = of.tagging {
                // The compiler orders the fields so that only the tag's byte costs anything.
                cursor.end = 1 + bytes;
            }
            whole.overlay(cursor);
            variant += 1;
        }
        whole
    }
}
