//! One variant of an enum.

use super::description::Layout;
use super::field::{Field, Fields};
use super::rows::Rows;

/// An enum variant and its fields.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) index: usize,
}

impl<'a> Variant<'a> {
    /// The name as written.
    pub const fn name(&self) -> &'static str {
        self.layout.form().variants[self.index].about.0
    }

    /// The fields in declared order.
    pub const fn fields(&self) -> Fields<'a> {
        Fields::of_variant(self.layout, self.index)
    }

    /// The field with this name as written.
    pub const fn field(&self, name: &str) -> Option<Field<'a>> {
        self.fields().named(name)
    }

    /// The tag, fields and holes by offset. Without a `repr`, only the fields.
    pub const fn rows(&self) -> Rows<'a> {
        Rows::new(self.fields())
    }

    /// The sizes of the fields, added up.
    pub const fn payload(&self) -> usize {
        self.fields().total_size()
    }

    /// Bytes in neither the tag nor a field, or `None` where the compiler doesn't reveal the tag.
    pub const fn known_padding(&self) -> Option<usize> {
        match self.layout.tag_bytes() {
            Some(tag) => Some(self.layout.size() - tag - self.payload()),
            None => None,
        }
    }

    /// Where the last field ends, or the payload where offsets are unknown.
    pub(crate) const fn extent(&self) -> usize {
        let fields = self.fields();
        if self.layout.hides_offsets() || fields.start == fields.end {
            return self.payload();
        }
        Field::at(self.layout, fields.end - 1).end()
    }

    /// The discriminant. That of a `repr(u128)` enum wraps.
    pub(crate) const fn value(&self) -> i128 {
        self.layout.form().variants[self.index].about.1
    }
}
