//! Choosing an order for a struct's fields.

#![allow(missing_docs, reason = "not public API")]

use super::cursor::{Cursor, Packing, Slot};
use super::sequence::{Key, Sequence};

/// The limits on a suggested order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Policy {
    /// How many leading fields stay in place.
    pub fixed: usize,
    /// Asks for clang's order of an Objective-C object, whatever it saves.
    pub objc: bool,
    pub min_savings: usize,
}

impl Policy {
    pub const FREE: Policy = Policy { fixed: 0, objc: false, min_savings: 1 };
}

/// Why a suggestion has the order that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    BySize,
    /// Size-descending order would take this many bytes.
    ByAlignment(usize),
    Objc,
}

pub struct Suggestion {
    pub sequence: Sequence,
    pub reason: Reason,
}

/// The order to advise for a struct of `size` bytes, if there is anything to gain.
pub const fn suggest<T>(
    slots: &[Slot<T>],
    size: usize,
    ends_in_slice: bool,
    packing: Packing,
    policy: Policy,
) -> Option<Suggestion> {
    if policy.objc {
        let sequence = in_clangs_order(slots, policy.fixed, ends_in_slice);
        return match sequence.first_moved() {
            Some(_) => Some(Suggestion { sequence, reason: Reason::Objc }),
            None => None,
        };
    }
    let saved = size.saturating_sub(smallest_size(slots, policy.fixed, packing));
    if saved == 0 || saved < policy.min_savings {
        return None;
    }
    Some(smallest(slots, policy.fixed, packing))
}

/// The free fields can always follow the fixed ones without costing more than rounding does, so
/// this takes no sort.
pub const fn smallest_size<T>(slots: &[Slot<T>], fixed: usize, packing: Packing) -> usize {
    let mut cursor = Cursor::new(packing);
    let (prefix, mut free) = slots.split_at(fixed);
    cursor.push_all(prefix);
    let mut end = cursor.end;
    cursor.push_all(free);
    while let [slot, rest @ ..] = free {
        end += slot.size;
        free = rest;
    }
    cursor.end = end;
    cursor.shape().size
}

pub(crate) const fn smallest<T>(slots: &[Slot<T>], fixed: usize, packing: Packing) -> Suggestion {
    let best = smallest_size(slots, fixed, packing);
    let sequence = size_descending(slots, fixed);
    let by_size = sequence.place(slots, packing).shape().size;
    if by_size == best {
        return Suggestion { sequence, reason: Reason::BySize };
    }
    // Descending alignment reads better, but only ascending is sure to work after a prefix.
    let mut sequence = sorted(slots, fixed, Key::AlignDescending(packing.pack));
    if sequence.place(slots, packing).shape().size != best {
        sequence = sorted(slots, fixed, Key::AlignAscending(packing.pack));
    }
    Suggestion { sequence, reason: Reason::ByAlignment(by_size) }
}

pub(crate) const fn size_descending<T>(slots: &[Slot<T>], fixed: usize) -> Sequence {
    sorted(slots, fixed, Key::SizeDescending)
}

/// Clang sorts every property, but nothing can follow a slice.
pub(crate) const fn in_clangs_order<T>(
    slots: &[Slot<T>],
    ivars: usize,
    ends_in_slice: bool,
) -> Sequence {
    let mut sequence = Sequence::range(0, slots.len());
    sequence.sort(slots, ivars, slots.len() - ends_in_slice as usize, Key::SizeAscending);
    sequence
}

const fn sorted<T>(slots: &[Slot<T>], fixed: usize, key: Key) -> Sequence {
    let mut sequence = Sequence::range(0, slots.len());
    let mut end = slots.len();
    // A trailing `[T; 0]` is a flexible array member.
    while end > 0 && slots[end - 1].size == 0 {
        end -= 1;
    }
    sequence.sort(slots, fixed, end, key);
    sequence
}
