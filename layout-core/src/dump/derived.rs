//! What `#[layout(dump)]` expands to calls of.

#![allow(missing_docs, reason = "not public API")]

use super::byte::{Byte, Content, Dump, Path};
use crate::model::{Field, Layout, Variant};

/// A byte within one field.
#[derive(Clone, Copy)]
pub struct Spot {
    pub index: usize,
    pub offset: usize,
    pub size: usize,
}

/// Finds the byte at `offset` among `fields` of a value of `size` bytes, and has `read` fetch it.
fn locate<'a>(
    fields: impl Iterator<Item = Field<'a>>,
    size: usize,
    offset: usize,
    path: &mut Path<'_>,
    read: &dyn Fn(Spot, &mut Path<'_>) -> Byte,
) -> Byte {
    let mut hole_start = 0;
    let mut hole_end = size;
    for field in fields {
        // The slice's own length is for `read` to check.
        let field_size = if field.is_slice_tail() { size - field.offset } else { field.size() };
        let end = field.offset + field_size;
        if (field.offset..end).contains(&offset) {
            if let Some(variant) = field.variant_name() {
                path.push_name(variant);
            }
            path.push_name(field.name());
            return read(
                Spot { index: field.index, offset: offset - field.offset, size: field_size },
                path,
            );
        } else if field_size > 0 && field.offset > offset {
            hole_end = hole_end.min(field.offset);
        } else if field_size > 0 {
            hole_start = hole_start.max(end);
        }
    }
    padding(offset - hole_start, hole_end - hole_start)
}

fn padding(offset: usize, size: usize) -> Byte {
    Byte::blank(Content::Padding, offset, size)
}

pub fn struct_byte(
    layout: &Layout,
    size: usize,
    offset: usize,
    path: &mut Path<'_>,
    read: &dyn Fn(Spot, &mut Path<'_>) -> Byte,
) -> Byte {
    locate(layout.fields(), size, offset, path, read)
}

/// The byte of an enum with a `repr`, whose value is the variant with this index.
pub fn enum_byte(
    layout: &Layout,
    variant: usize,
    offset: usize,
    path: &mut Path<'_>,
    read: &dyn Fn(Spot, &mut Path<'_>) -> Byte,
) -> Byte {
    let variant = Variant { layout, index: variant };
    let tag = layout.form().tag.size;
    let bytes = variant.value().to_ne_bytes();
    if offset < tag {
        path.push_name("(tag)");
        let low = if cfg!(target_endian = "little") {
            &bytes[..tag]
        } else {
            &bytes[bytes.len() - tag..]
        };
        return Byte::of(low, offset);
    }
    locate(variant.fields(), layout.size(), offset, path, read)
}

// Method resolution tries `Readable`, whose receiver is a `&Reader`, before `Unreadable`, whose
// receiver takes one more borrow. So a field needn't implement `Dump`.
pub struct Reader<'a, T: ?Sized>(pub &'a T);

/// The field with index `FIELD` of a packed struct, which can be copied but not borrowed.
pub struct PackedReader<'a, T: ?Sized, const FIELD: usize>(pub &'a T);

pub trait PackedField<const FIELD: usize> {
    fn packed_byte(&self, offset: usize, path: &mut Path<'_>) -> Byte;
}

pub trait Readable {
    fn read_layout_byte(&self, spot: Spot, path: &mut Path<'_>) -> Byte;
}

pub trait Unreadable {
    fn read_layout_byte(&self, spot: Spot, _: &mut Path<'_>) -> Byte {
        Byte::unreadable(spot.offset, spot.size)
    }
}

impl<T: Dump + ?Sized> Readable for Reader<'_, T> {
    fn read_layout_byte(&self, spot: Spot, path: &mut Path<'_>) -> Byte {
        match size_of_val(self.0) {
            // Only a slice is shorter than its spot, which runs to the end of the value.
            size if spot.offset >= size => padding(spot.offset - size, spot.size - size),
            _ => self.0.byte_at(spot.offset, path),
        }
    }
}

impl<T: PackedField<FIELD> + ?Sized, const FIELD: usize> Readable for PackedReader<'_, T, FIELD> {
    fn read_layout_byte(&self, spot: Spot, path: &mut Path<'_>) -> Byte {
        self.0.packed_byte(spot.offset, path)
    }
}

impl<T: ?Sized> Unreadable for &Reader<'_, T> {}

impl<T: ?Sized, const FIELD: usize> Unreadable for &PackedReader<'_, T, FIELD> {}
