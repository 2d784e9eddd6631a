//! An order of fields, held without a heap.

use super::cursor::{Cursor, Packing, Slot};

/// The most fields that a type may have. The derive refuses more.
pub const MAX_FIELDS: usize = 4096;

/// What to sort by. Ties keep declared order.
#[derive(Clone, Copy)]
pub(crate) enum Key<'a> {
    /// Each field's offset. Zero-sized fields come before others at the same one.
    Offset(&'a [usize]),
    SizeAscending,
    SizeDescending,
    /// Alignment as limited by this packing.
    AlignAscending(usize),
    AlignDescending(usize),
}

/// Indices of fields.
#[derive(Clone)]
pub struct Sequence {
    pub(crate) len: usize,
    indices: [u16; MAX_FIELDS],
}

impl Sequence {
    pub(crate) const fn range(start: usize, end: usize) -> Sequence {
        let len = end - start;
        let mut sequence = Sequence { len, indices: [0; MAX_FIELDS] };
        let mut position = 0;
        while position < len {
            sequence.indices[position] = (start + position) as u16;
            position += 1;
        }
        sequence
    }

    pub(crate) const fn of(mut indices: &[usize]) -> Sequence {
        let mut sequence = Sequence::range(0, 0);
        while let [index, rest @ ..] = indices {
            sequence.indices[sequence.len] = *index as u16;
            sequence.len += 1;
            indices = rest;
        }
        sequence
    }

    pub const fn index_at(&self, position: usize) -> usize {
        self.indices[position] as usize
    }

    /// The first position that holds another field than as declared.
    pub(crate) const fn first_moved(&self) -> Option<usize> {
        let mut position = 0;
        while position < self.len {
            if self.indices[position] as usize != position {
                return Some(position);
            }
            position += 1;
        }
        None
    }

    /// The cursor after placing the fields in this order.
    pub const fn place<T>(&self, slots: &[Slot<T>], packing: Packing) -> Cursor {
        let mut cursor = Cursor::new(packing);
        let mut position = 0;
        while position < self.len {
            cursor.push(&slots[self.indices[position] as usize]);
            position += 1;
        }
        cursor
    }

    /// Sorts the positions `start..end`. A heapsort, as a quadratic sort of 4,096 fields would
    /// pass the compiler's step limit.
    pub(crate) const fn sort<T>(&mut self, slots: &[Slot<T>], start: usize, end: usize, key: Key) {
        let mut sorted = start + 1;
        while sorted < end && self.precedes(slots, sorted - 1, sorted, key) {
            sorted += 1;
        }
        if sorted >= end {
            return;
        }
        let mut len = end - start;
        let mut unheaped = (end - start) / 2;
        while len > 1 {
            if unheaped > 0 {
                unheaped -= 1;
            } else {
                len -= 1;
                self.swap(start, start + len);
            }
            let mut parent = unheaped;
            let mut child = 2 * unheaped + 1;
            while child < len {
                if child + 1 < len && self.precedes(slots, start + child, start + child + 1, key) {
                    child += 1;
                }
                if self.precedes(slots, start + child, start + parent, key) {
                    break;
                }
                self.swap(start + parent, start + child);
                parent = child;
                child = 2 * child + 1;
            }
        }
    }

    const fn swap(&mut self, a: usize, b: usize) {
        (self.indices[a], self.indices[b]) = (self.indices[b], self.indices[a]);
    }

    const fn precedes<T>(&self, slots: &[Slot<T>], a: usize, b: usize, key: Key) -> bool {
        let a = self.indices[a] as usize;
        let b = self.indices[b] as usize;
        let of_a = &slots[a];
        let of_b = &slots[b];
        let (left, right) = match key {
            Key::Offset(offsets) if offsets[a] == offsets[b] => (of_a.size, of_b.size),
            Key::Offset(offsets) => (offsets[a], offsets[b]),
            Key::SizeAscending => (of_a.size, of_b.size),
            Key::SizeDescending => (of_b.size, of_a.size),
            Key::AlignAscending(pack) | Key::AlignDescending(pack)
                if of_a.align >= pack && of_b.align >= pack =>
            {
                (0, 0)
            }
            Key::AlignAscending(_) => (of_a.align, of_b.align),
            Key::AlignDescending(_) => (of_b.align, of_a.align),
        };
        left < right || (left == right && a < b)
    }
}
