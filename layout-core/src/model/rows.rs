//! Walking a type from its first byte to its last.

use super::description::{Kind, Layout};
use super::field::{Field, Fields};
use super::padding;
use crate::placement::{Key, Sequence};

/// A run of padding bytes. Zero-sized fields don't split it.
#[derive(Clone, Copy, Debug)]
pub struct Hole<'a> {
    offset: usize,
    size: usize,
    before: Option<Field<'a>>,
}

impl<'a> Hole<'a> {
    /// Bytes from the start of the type.
    pub const fn offset(&self) -> usize {
        self.offset
    }

    /// The number of padding bytes.
    pub const fn size(&self) -> usize {
        self.size
    }

    /// The field that starts where the hole ends, or `None` for tail padding.
    pub const fn before(&self) -> Option<Field<'a>> {
        self.before
    }
}

/// One stretch of a type's bytes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Row<'a> {
    /// An enum's tag, of this size, at offset 0.
    Tag(usize),
    /// A field.
    Field(Field<'a>),
    /// Padding.
    Hole(Hole<'a>),
}

/// Fields and holes by offset. It is an `Iterator`, and constants can call `next_row`.
#[derive(Clone)]
pub struct Rows<'a> {
    layout: &'a Layout,
    sequence: Sequence,
    position: usize,
    /// The first byte that no row has covered yet.
    covered: usize,
    /// The field that the walk stops short of, if it doesn't run to the end.
    beyond: Option<Field<'a>>,
}

/// Some of a type's rows, and how many fields were left out on either side.
pub(crate) struct Window<'a> {
    pub(crate) rows: Rows<'a>,
    pub(crate) above: usize,
    pub(crate) below: usize,
}

impl<'a> Rows<'a> {
    pub(crate) const fn new(fields: Fields<'a>) -> Rows<'a> {
        let layout = fields.layout;
        let mut sequence = Sequence::range(fields.start, fields.end);
        if !layout.is_in_declared_order() {
            sequence.sort(layout.types, 0, sequence.len, Key::Offset(layout.offsets));
        }
        Rows { layout, sequence, position: 0, covered: 0, beyond: None }
    }

    /// The rows within `reach` fields of the field with index `focus`. It takes constant time where
    /// the order is defined, since one misplaced field can break thousands of `offset` rules.
    pub(crate) const fn window(fields: Fields<'a>, focus: usize, reach: usize) -> Window<'a> {
        let layout = fields.layout;
        let count = fields.end - fields.start;
        let (mut rows, mut skipped) = if layout.is_in_declared_order() {
            let skipped = (focus - fields.start).saturating_sub(reach);
            let end = if focus + reach + 2 < fields.end { focus + reach + 2 } else { fields.end };
            (Rows::new(Fields::new(layout, fields.start + skipped, end)), skipped)
        } else {
            (Rows::new(fields), 0)
        };
        let mut position = 0;
        while rows.sequence.index_at(position) != focus {
            position += 1;
        }
        rows.position = position.saturating_sub(reach);
        if position + reach + 1 < rows.sequence.len {
            rows.sequence.len = position + reach + 1;
            rows.beyond = Some(Field::at(layout, rows.sequence.index_at(rows.sequence.len)));
        }
        let below = count - skipped - rows.sequence.len;
        skipped += rows.position;
        if matches!(layout.kind(), Kind::Union) {
            rows.covered = padding::covered(layout);
        } else if skipped > 0 {
            rows.covered = Field::at(layout, rows.sequence.index_at(rows.position)).offset;
        }
        Window { rows, above: skipped, below }
    }

    const fn limit(&self) -> usize {
        match self.beyond {
            Some(field) => field.offset,
            None => self.layout.size(),
        }
    }

    /// `Iterator::next` as a const fn.
    pub const fn next_row(&mut self) -> Option<Row<'a>> {
        let layout = self.layout;
        if let (0, Some(tag)) = (self.covered, layout.tag_size()) {
            self.covered = tag;
            return Some(Row::Tag(tag));
        }
        let hidden = layout.hides_offsets();
        if self.position == self.sequence.len {
            return if hidden || self.covered >= self.limit() { None } else { Some(self.hole()) };
        }
        let field = Field::at(layout, self.sequence.index_at(self.position));
        if !hidden && field.offset > self.covered {
            return Some(self.hole());
        }
        if !hidden && field.end() > self.covered {
            self.covered = field.end();
        }
        self.position += 1;
        Some(Row::Field(field))
    }

    /// The hole from here to the next field that has bytes. It is blamed on the most aligned field
    /// that starts there, which may be a zero-sized one.
    const fn hole(&mut self) -> Row<'a> {
        let layout = self.layout;
        let mut position = self.position;
        let mut end = self.limit();
        let mut before = None::<Field>;
        while position < self.sequence.len {
            let field = Field::at(layout, self.sequence.index_at(position));
            before = match before {
                Some(other) if other.offset == field.offset && other.align() > field.align() => {
                    before
                }
                _ => Some(field),
            };
            if field.size() > 0 || field.is_slice_tail() {
                end = field.offset;
                break;
            }
            position += 1;
        }
        if !matches!(before, Some(field) if field.offset == end) {
            before = self.beyond;
        }
        let hole = Hole { offset: self.covered, size: end - self.covered, before };
        self.covered = end;
        Row::Hole(hole)
    }
}

impl<'a> Iterator for Rows<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        self.next_row()
    }
}
