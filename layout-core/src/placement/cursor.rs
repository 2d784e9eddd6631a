//! The C placement rules, which the Reference gives under "Type layout".

#![allow(missing_docs, reason = "not public API")]

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub size: usize,
    pub align: usize,
}

/// A field to place, with whatever else the caller knows of it.
#[derive(Clone, Copy, Debug)]
pub struct Slot<T> {
    pub size: usize,
    pub align: usize,
    pub contents: T,
}

/// What `packed(N)` and `align(N)` say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Packing {
    pub pack: usize,
    pub min_align: usize,
}

impl Packing {
    pub const UNPACKED: usize = 1 << (usize::BITS - 1);
    pub const NONE: Packing = Packing { pack: Packing::UNPACKED, min_align: 1 };
}

/// Places one field after `$end` and gives its offset. This is the only statement of the rule. It
/// is a macro since every derive runs it per field, and calls are what const evaluation pays for.
/// A mask is an alignment less one, so `&` gives the lesser of two and `|` the greater.
macro_rules! place {
    ($slot:expr, $end:expr, $align_mask:expr $(, $pack_mask:expr)?) => {{
        let $crate::placement::Slot { size, align, .. } = $slot;
        let mask = (align - 1) $(& $pack_mask)?;
        let offset = ($end + mask) & !mask;
        $align_mask |= mask;
        $end = offset + size;
        offset
    }};
}
pub(crate) use place;

/// A struct part-way through placement.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    pub end: usize,
    align_mask: usize,
    pack_mask: usize,
}

impl Cursor {
    pub const fn new(Packing { pack, min_align }: Packing) -> Cursor {
        Cursor { end: 0, align_mask: min_align - 1, pack_mask: pack - 1 }
    }

    pub const fn push<T>(&mut self, slot: &Slot<T>) -> usize {
        place!(*slot, self.end, self.align_mask, self.pack_mask)
    }

    pub const fn push_all<T>(&mut self, mut slots: &[Slot<T>]) {
        while let [slot, rest @ ..] = slots {
            place!(*slot, self.end, self.align_mask, self.pack_mask);
            slots = rest;
        }
    }

    /// Makes room for another set of fields that lies over these, as in a union.
    pub const fn overlay(&mut self, other: Cursor) {
        self.align_mask |= other.align_mask;
        if other.end > self.end {
            self.end = other.end;
        }
    }

    /// Adds a union's member, which starts at 0.
    pub const fn push_member<T>(&mut self, slot: &Slot<T>) {
        let mut member = Cursor { end: 0, ..*self };
        member.push(slot);
        self.overlay(member);
    }

    pub const fn shape(&self) -> Shape {
        Shape { size: (self.end + self.align_mask) & !self.align_mask, align: self.align_mask + 1 }
    }
}

/// How many aligned reads of `granule` bytes fetch `size` bytes at `offset`.
pub(crate) const fn reads(offset: usize, size: usize, granule: usize) -> usize {
    if size == 0 { 0 } else { (offset % granule + size).div_ceil(granule) }
}
