//! The rules on one field: `offset` and `padding_after`.

use super::refusals::{depends_on_length, is_undefined, undefined};
use crate::model::{Field, Kind, Layout, Name};
use crate::placement::Cursor;
use crate::report::write_table;
use crate::text::{Bytes, Figure, Part, Text, part, say};

/// A field's index, and the offset that it must have.
#[derive(Clone, Copy)]
pub struct Pin(pub usize, pub usize);

/// Where the field before this one would end, if the earlier pinned field were where it must be.
const fn end_once_mended(field: Field, Pin(earlier, offset): Pin) -> usize {
    let types = field.layout.types;
    let mut cursor = Cursor::new(field.layout.form().packing());
    cursor.end = offset.saturating_add(types[earlier].size) & isize::MAX as usize;
    cursor.push_all(types.split_at(field.index).0.split_at(earlier + 1).1);
    cursor.end
}

/// One slip moves every later field. Those that its mending would put right get no error.
pub(super) const fn offset(
    out: &mut Text,
    layout: &Layout,
    Pin(index, expected): Pin,
    earlier: Option<Pin>,
) {
    let field = layout.field_at(index);
    if is_undefined(field) {
        return undefined(out, layout, "offset", Some(field));
    } else if field.offset == expected {
        return;
    }
    let misplaced = match earlier {
        Some(pin @ Pin(other, offset))
            if other >= field.siblings().start && layout.offsets[other] != offset =>
        {
            Some((layout.field_at(other), end_once_mended(field, pin)))
        }
        _ => None,
    };
    if matches!(misplaced, Some((_, free)) if free.next_multiple_of(field.placed_align()) == expected)
    {
        return;
    }
    say!(out, field, " is at offset ", Figure(field.offset), " in ", layout);
    say!(out, ", but must be at ", Figure(expected));
    write_table(out, layout, Some(field));
    if matches!(layout.kind(), Kind::Union) {
        return part!(out, Cause, "every member of a union starts at its first byte");
    }
    if !layout.is_in_declared_order() {
        return part!(out, Cause, "a transparent type's field starts at its first byte");
    }
    out.start(Part::Cause);
    let free = if let Some((other, free)) = misplaced {
        say!(out, other, " is out of place too; once that is mended, ");
        say!(out, layout.field_at(index - 1), " ends at ", Figure(free));
        free
    } else if index > field.siblings().start {
        let previous = layout.field_at(index - 1);
        say!(out, previous, " ends at ", Figure(previous.end()));
        previous.end()
    } else if let Some(tag) = layout.tag_size() {
        say!(out, "the tag ends at ", Figure(tag));
        tag
    } else {
        say!(out, "nothing comes before it");
        0
    };
    write_offset_help(out, field, free, expected);
}

/// `free` is where the bytes before the field end.
const fn write_offset_help(out: &mut Text, field: Field, free: usize, expected: usize) {
    let placed = free.next_multiple_of(field.placed_align());
    if placed > free {
        say!(out, ", and alignment adds ", Bytes(placed - free), " of padding");
    }
    if expected < free {
        part!(out, Help, "what comes before it is ", Bytes(free - expected), " too long");
    } else if !expected.is_multiple_of(field.placed_align()) {
        let is_enum = matches!(field.layout.kind(), Kind::Enum);
        part!(out, Help, "it needs alignment ", field.placed_align());
        say!(out, if is_enum { ", so only" } else { ", so only packing or" });
        say!(out, " a less aligned type can put it at ", Figure(expected));
    } else if expected > placed {
        part!(out, Help, "if no field is missing, put `_reserved: [u8; ", expected - free);
        say!(out, "]` before it");
        if field.index > field.siblings().start {
            let previous = field.layout.field_at(field.index - 1);
            if matches!(previous.ty().contents.name, Name::Array(..)) {
                say!(out, ", or make ", previous, " ", Bytes(expected - free), " longer");
            }
        }
    }
}

pub(super) const fn padding_after(out: &mut Text, field: Field, expected: usize) {
    let layout = field.layout;
    if is_undefined(field) {
        return undefined(out, layout, "padding_after", Some(field));
    }
    if field.is_slice_tail() && layout.padding_varies() {
        return depends_on_length(out, layout, "padding_after");
    }
    let actual = field.padding_after();
    if actual == expected {
        return;
    }
    say!(out, field, " in ", layout, " is followed by ", Bytes(actual), " of padding, not ");
    say!(out, expected);
    write_table(out, layout, Some(field));
    if actual == 0 {
        part!(out, Help, "if this layout is meant, remove `padding_after`");
    } else {
        part!(out, Help, "if this layout is meant, write `padding_after = ", actual, "`");
    }
}
