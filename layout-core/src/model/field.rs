//! One field of a layout.

use super::description::{Inside, Kind, Layout, Type};
use crate::strings::{split_once, utf8};

const UNKNOWN_OFFSET: usize = usize::MAX;

/// A field and its place in a type.
///
/// ```
/// # use layout_report::LayoutReport;
/// #[derive(LayoutReport)]
/// #[repr(C)]
/// struct Entry { used: bool, key: u32 }
///
/// let key = Entry::LAYOUT.field("key").unwrap();
/// assert_eq!((key.type_name(), key.offset(), key.size()), ("u32", 4, 4));
/// ```
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) index: usize,
    pub(crate) offset: usize,
}

impl<'a> Field<'a> {
    pub(crate) const fn at(layout: &'a Layout, index: usize) -> Field<'a> {
        let offset =
            if index < layout.offsets.len() { layout.offsets[index] } else { UNKNOWN_OFFSET };
        Field { layout, index, offset }
    }

    /// The name as written: `id`, `r#type` or `0`.
    pub const fn name(&self) -> &'static str {
        utf8(split_once(self.filled_label(), b':').0)
    }

    /// The type as written.
    pub const fn type_name(&self) -> &'static str {
        utf8(split_once(self.filled_label().trim_ascii_end(), b' ').1)
    }

    /// The position among the type's fields, in declared order.
    pub const fn index(&self) -> usize {
        self.index
    }

    /// Bytes from the start of the type.
    ///
    /// # Panics
    /// In an enum without a `repr`; see [`known_offset`](Self::known_offset).
    #[track_caller]
    pub const fn offset(&self) -> usize {
        self.known_offset().expect("the compiler doesn't reveal offsets in an enum without a repr")
    }

    /// The offset, or `None` in an enum without a `repr`, where the compiler doesn't reveal it.
    pub const fn known_offset(&self) -> Option<usize> {
        match self.offset {
            UNKNOWN_OFFSET => None,
            offset => Some(offset),
        }
    }

    /// `size_of` the field's type, or 0 for a trailing slice.
    pub const fn size(&self) -> usize {
        self.layout.types[self.index].size
    }

    /// `align_of` the field's type. Packing may place the field at less.
    pub const fn align(&self) -> usize {
        self.layout.types[self.index].align
    }

    /// The layout of the field's type, or of its elements, if that has the derive. A type
    /// with more than 16,384 fields at all depths together isn't linked.
    pub const fn nested(&self) -> Option<&'static Layout> {
        match self.ty().contents.inside {
            Inside::Derived(layout) => Some(layout),
            _ => None,
        }
    }

    /// Padding inside the field at any depth, as far as its type can be seen into. For a trailing
    /// slice, that of one element.
    pub const fn inner_padding(&self) -> usize {
        self.ty().contents.padding
    }

    /// The padding inside the field, or `None` if some of its type can't be seen into.
    pub const fn known_inner_padding(&self) -> Option<usize> {
        if self.ty().contents.complete { Some(self.inner_padding()) } else { None }
    }

    /// Whether packing put the field at an offset that its type's alignment doesn't divide.
    pub const fn is_misaligned(&self) -> bool {
        self.offset != UNKNOWN_OFFSET && !self.offset.is_multiple_of(self.align())
    }

    /// How many aligned reads of `granule` bytes (a word, a cache line) fetch the field, when the
    /// type starts on such a boundary.
    ///
    /// # Panics
    /// If `granule` is 0, or where [`offset`](Self::offset) does.
    #[track_caller]
    pub const fn reads(&self, granule: usize) -> usize {
        assert!(granule > 0, "a granule has at least one byte");
        if self.size() == 0 {
            0
        } else {
            crate::placement::reads(self.offset(), self.size(), granule)
        }
    }

    pub(crate) const fn is_named(&self, name: &str) -> bool {
        // Bytes are compared in place and from the end, where numbered names differ, since a search
        // of thousands of fields has to stay within the compiler's step limit.
        let labels = self.layout.labels.as_bytes();
        let name = name.as_bytes();
        let width = labels.len() / self.layout.types.len();
        let mut left = name.len();
        let start = self.index * width;
        if left >= width || labels[start + left] != b':' {
            return false;
        }
        while left > 0 && labels[start + left - 1] == name[left - 1] && name[left - 1] != b':' {
            left -= 1;
        }
        left == 0
    }

    pub(crate) const fn label(&self) -> &'static str {
        utf8(self.filled_label().trim_ascii_end())
    }

    const fn filled_label(&self) -> &'static [u8] {
        let labels = self.layout.labels.as_bytes();
        let width = labels.len() / self.layout.types.len();
        labels.split_at(self.index * width).1.split_at(width).0
    }

    pub(crate) const fn ty(&self) -> &'static Type {
        &self.layout.types[self.index]
    }

    pub(crate) const fn end(&self) -> usize {
        self.offset + self.layout.types[self.index].size
    }

    /// The alignment that packing leaves the field.
    pub(crate) const fn placed_align(&self) -> usize {
        let pack = self.layout.head.form.pack;
        if self.align() < pack { self.align() } else { pack }
    }

    pub(crate) const fn is_slice_tail(&self) -> bool {
        self.layout.head.form.tail.is_some() && self.index + 1 == self.layout.types.len()
    }

    pub(crate) const fn has_mark(&self, mark: u8) -> bool {
        let marks = self.layout.head.form.marks;
        self.index < marks.len() && marks[self.index] & mark != 0
    }

    /// The index of the variant that holds the field, if it is an enum's.
    pub(crate) const fn variant_index(&self) -> Option<usize> {
        let variants = self.layout.form().variants;
        let mut low = 0;
        let mut high = variants.len();
        while low < high {
            let middle = (low + high) / 2;
            if variants[middle].end <= self.index { low = middle + 1 } else { high = middle }
        }
        if low < variants.len() { Some(low) } else { None }
    }

    pub(crate) const fn variant_name(&self) -> Option<&'static str> {
        match self.variant_index() {
            Some(variant) => Some(self.layout.form().variants[variant].about.0),
            None => None,
        }
    }

    /// The fields that share a value with this one.
    pub(crate) const fn siblings(&self) -> Fields<'a> {
        match (self.layout.kind(), self.variant_index()) {
            (Kind::Union, _) => Fields::new(self.layout, self.index, self.index + 1),
            (_, Some(variant)) => Fields::of_variant(self.layout, variant),
            (_, None) => Fields::all(self.layout),
        }
    }

    /// The padding between the end of this field and the next byte that is in use.
    pub(crate) const fn padding_after(&self) -> usize {
        let mut others = self.siblings();
        let ordered = self.layout.is_in_declared_order();
        if ordered {
            others.start = self.index + 1;
        }
        let mut next = self.layout.size();
        while let Some(other) = others.next_field() {
            let has_bytes = other.size() > 0 || other.is_slice_tail();
            if has_bytes && other.offset >= self.end() && other.offset < next {
                next = other.offset;
                if ordered {
                    break;
                }
            }
        }
        next - self.end()
    }
}

impl core::fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Field")
            .field("name", &self.name())
            .field("offset", &self.known_offset())
            .field("size", &self.size())
            .field("align", &self.align())
            .finish()
    }
}

/// Fields in declared order. It is an `Iterator`, and constants can call `next_field`.
#[derive(Clone, Debug)]
pub struct Fields<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<'a> Fields<'a> {
    pub(crate) const fn new(layout: &'a Layout, start: usize, end: usize) -> Fields<'a> {
        Fields { layout, start, end }
    }

    pub(crate) const fn all(layout: &'a Layout) -> Fields<'a> {
        Fields { layout, start: 0, end: layout.types.len() }
    }

    pub(crate) const fn of_variant(layout: &'a Layout, variant: usize) -> Fields<'a> {
        let run = &layout.head.form.variants[variant];
        Fields { layout, start: run.start, end: run.end }
    }

    /// The sets of fields that one value can hold: a struct's all, a union's each, an enum's by
    /// variant.
    pub(crate) const fn alternative(layout: &'a Layout, index: usize) -> Option<Fields<'a>> {
        match layout.head.form.kind {
            Kind::Struct if index == 0 => Some(Fields::all(layout)),
            Kind::Union if index < layout.types.len() => {
                Some(Fields::new(layout, index, index + 1))
            }
            Kind::Enum if index < layout.head.form.variants.len() => {
                Some(Fields::of_variant(layout, index))
            }
            Kind::Struct | Kind::Union | Kind::Enum => None,
        }
    }

    /// `Iterator::next` as a const fn.
    pub const fn next_field(&mut self) -> Option<Field<'a>> {
        if self.start == self.end {
            return None;
        }
        self.start += 1;
        Some(Field::at(self.layout, self.start - 1))
    }

    pub(crate) const fn named(mut self, name: &str) -> Option<Field<'a>> {
        while let Some(field) = self.next_field() {
            if field.is_named(name) {
                return Some(field);
            }
        }
        None
    }

    pub(crate) const fn total_size(&self) -> usize {
        let mut index = self.start;
        let mut total = 0;
        while index < self.end {
            total += self.layout.types[index].size;
            index += 1;
        }
        total
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Field<'a>;

    fn next(&mut self) -> Option<Field<'a>> {
        self.next_field()
    }
}
