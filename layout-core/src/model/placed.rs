//! A struct's fields in another order, or under another packing.

use super::description::Layout;
use super::field::{Field, Fields};
use crate::placement::{Cursor, Packing, Sequence};

/// An order in which to place a struct's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// As written.
    Declared,
    /// Largest first, with ties as written. Trailing zero-sized fields stay last.
    SizeDescending,
    /// `SizeDescending` if no order is smaller, or else an order by alignment that is smallest.
    Smallest,
    /// What clang does to an Objective-C class: the fields after this one are properties, and go
    /// smallest first.
    Objc {
        /// The last hand-written ivar, or the isa if there is none.
        last_ivar: &'static str,
    },
}

/// A struct's fields placed by the C rules in some order; see [`Layout::place`].
///
/// ```
/// # use layout_report::{LayoutReport, Order};
/// #[derive(LayoutReport)]
/// #[repr(C)]
/// struct Job { done: bool, id: u32, priority: u8 }
///
/// let smallest = Job::LAYOUT.place(Order::Smallest);
/// let order: Vec<_> = smallest.fields().map(|field| field.name()).collect();
/// assert_eq!((order, smallest.size()), (vec!["id", "done", "priority"], 8));
/// ```
#[derive(Clone)]
pub struct Placement<'a> {
    layout: &'a Layout,
    pub(crate) sequence: Sequence,
    packing: Packing,
    /// The cursor after the last field.
    finished: Cursor,
}

impl<'a> Placement<'a> {
    pub(crate) const fn new(
        layout: &'a Layout,
        sequence: Sequence,
        packing: Packing,
    ) -> Placement<'a> {
        Placement { layout, finished: sequence.place(layout.types, packing), sequence, packing }
    }

    /// The size, tail padding included.
    pub const fn size(&self) -> usize {
        self.finished.shape().size
    }

    /// The alignment.
    pub const fn align(&self) -> usize {
        self.finished.shape().align
    }

    /// Where the last field ends.
    pub const fn end(&self) -> usize {
        self.finished.end
    }

    /// Bytes that no field covers, tail included.
    pub const fn padding(&self) -> usize {
        self.size() - Fields::all(self.layout).total_size()
    }

    /// The fields in this order, with their offsets in it.
    pub const fn fields(&self) -> PlacedFields<'_> {
        let cursor = Cursor::new(self.packing);
        PlacedFields { layout: self.layout, sequence: &self.sequence, position: 0, cursor }
    }

    /// The field with this name, with its offset in this order.
    pub const fn field(&self, name: &str) -> Option<Field<'a>> {
        let mut fields = self.fields();
        while let Some(field) = fields.next_field() {
            if field.is_named(name) {
                return Some(Field {
                    layout: self.layout,
                    index: field.index,
                    offset: field.offset,
                });
            }
        }
        None
    }

    /// Whether fields with destructors would be dropped in another order than as declared.
    pub const fn changes_drop_order(&self) -> bool {
        let mut position = 0;
        let mut last = 0;
        while position < self.sequence.len {
            let index = self.sequence.index_at(position);
            if self.layout.types[index].contents.drops {
                if index < last {
                    return true;
                }
                last = index;
            }
            position += 1;
        }
        false
    }
}

/// The fields of a [`Placement`]. It is an `Iterator`, and constants can call `next_field`.
#[derive(Clone)]
pub struct PlacedFields<'a> {
    layout: &'a Layout,
    sequence: &'a Sequence,
    position: usize,
    cursor: Cursor,
}

impl<'a> PlacedFields<'a> {
    /// `Iterator::next` as a const fn.
    pub const fn next_field(&mut self) -> Option<Field<'a>> {
        if self.position == self.sequence.len {
            return None;
        }
        let layout = self.layout;
        let index = self.sequence.index_at(self.position);
        self.position += 1;
        Some(Field { layout, index, offset: self.cursor.push(&layout.types[index]) })
    }
}

impl<'a> Iterator for PlacedFields<'a> {
    type Item = Field<'a>;

    fn next(&mut self) -> Option<Field<'a>> {
        self.next_field()
    }
}
