//! `same_cache_line`, `separate_cache_lines` and `cache_line`.
//!
//! They must hold at every address that the type's alignment allows. A type aligned to less than a
//! line can start at any multiple of its alignment, so each such multiple can be a line boundary.

use super::refusals::depends_on_length;
use super::remedies::write_raised_alignment;
use crate::model::{Field, Kind, Layout};
use crate::placement::{Key, Sequence};
use crate::report::{write_order_caveat, write_table};
use crate::text::{Bytes, Text, part, say};

/// An array field whose elements must each have their own lines.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "not public API")]
pub struct Elements {
    pub field: usize,
    pub stride: usize,
    pub count: usize,
}

pub(super) const fn line_size(out: &mut Text, layout: &Layout) {
    let line = layout.form().cache_line;
    if !line.is_power_of_two() {
        say!(out, "`cache_line` of ", layout, " is ", line);
        say!(out, ", but must be a power of two, such as 64 or 128");
    }
}

/// The last byte of a field. A zero-sized field is a marker, and stands for the byte at its offset.
const fn last_byte(field: Field) -> usize {
    if field.size() == 0 { field.offset } else { field.end() - 1 }
}

/// The line size and the alignment within a line, or `None` if `line_size` has already failed.
const fn line_and_step(layout: &Layout) -> Option<(usize, usize)> {
    let line = layout.form().cache_line;
    let align = layout.align();
    if line.is_power_of_two() {
        Some((line, if align < line { align } else { line }))
    } else {
        None
    }
}

pub(super) const fn same_line(out: &mut Text, layout: &Layout, mut indices: &[usize]) {
    let Some((line, step)) = line_and_step(layout) else { return };
    let mut first = layout.field_at(indices[0]);
    let mut last = first;
    while let [index, rest @ ..] = indices {
        let field = layout.field_at(*index);
        if field.is_slice_tail() {
            return depends_on_length(out, layout, "same_cache_line");
        }
        if field.offset < first.offset {
            first = field;
        }
        if last_byte(field) > last_byte(last) {
            last = field;
        }
        indices = rest;
    }
    let low = first.offset;
    let high = last_byte(last);
    let mut needed = step;
    while needed < line && low / needed != high / needed {
        needed *= 2;
    }
    let alignment_helps = low / needed == high / needed;
    if alignment_helps && needed == step {
        return;
    }
    if first.index == last.index {
        say!(out, first, " in ", layout, " can straddle two ", line, "-byte cache lines");
    } else {
        say!(out, first, " and ", last, " in ", layout, " can be on different ", line);
        say!(out, "-byte cache lines");
    }
    write_table(out, layout, Some(last));
    part!(out, Cause, "bytes ", low, " to ", high, " must be on one line, but ");
    if alignment_helps {
        say!(out, "at alignment ", layout.align(), " a line can start between them");
        part!(out, Help, "to keep them on one line, write ");
        write_raised_alignment(out, layout, needed);
    } else if high - low < line {
        say!(out, "a line can start at offset ", high / line * line);
        part!(out, Help, "move them to the start of the struct");
        let span = (high - low + 1).next_power_of_two();
        if span > step {
            say!(out, ", and write ");
            write_raised_alignment(out, layout, span);
        }
    } else {
        say!(out, "that is ", Bytes(high - low + 1));
        part!(out, Help, "put the fields side by side, or shrink them");
    }
    write_order_caveat(out, layout);
}

/// Whether some address puts both bytes on one line. The likeliest puts `low` early in a line.
const fn can_share(low: usize, high: usize, step: usize, line: usize) -> bool {
    high <= low || low % step + (high - low) < line
}

/// The first two fields that can share a line. In order of offset, if any two can, then two
/// neighbours can.
const fn sharing_pair<'a>(
    layout: &'a Layout,
    by_offset: &Sequence,
    step: usize,
    line: usize,
) -> Option<(Field<'a>, Field<'a>)> {
    let mut position = 1;
    while position < by_offset.len {
        let early = layout.field_at(by_offset.index_at(position - 1));
        let late = layout.field_at(by_offset.index_at(position));
        if can_share(last_byte(early), late.offset, step, line) {
            return Some((early, late));
        }
        position += 1;
    }
    None
}

pub(super) const fn separate_lines(
    out: &mut Text,
    layout: &Layout,
    indices: &[usize],
    mut arrays: &[Elements],
) {
    let Some((line, step)) = line_and_step(layout) else { return };
    while let [array, rest @ ..] = arrays {
        let field = layout.field_at(array.field);
        // Neighbours touch, so each but the first must start a line, wherever the type lies.
        let starts = (field.offset + array.stride) | if array.count > 2 { array.stride } else { 0 };
        let apart = step == line && array.stride > 0 && starts.is_multiple_of(line);
        if array.count > 1 && !apart {
            return elements_share(out, field, array.stride, line);
        }
        arrays = rest;
    }
    let mut by_offset = Sequence::of(indices);
    by_offset.sort(layout.types, 0, indices.len(), Key::Offset(layout.offsets));
    let Some((early, late)) = sharing_pair(layout, &by_offset, step, line) else { return };
    say!(out, early, " and ", late, " in ", layout, " can share a ", line, "-byte cache line");
    write_table(out, layout, Some(late));
    if let Kind::Union = layout.kind() {
        return part!(out, Cause, "every member of a union starts at its first byte");
    }
    part!(out, Cause, early, " reaches byte ", last_byte(early), " and ", late);
    say!(out, " starts at ", late.offset);
    let mut needed = step;
    while needed < line && sharing_pair(layout, &by_offset, needed, line).is_some() {
        needed *= 2;
    }
    if sharing_pair(layout, &by_offset, needed, line).is_none() {
        say!(out, "; at alignment ", layout.align(), " one line can hold both");
        part!(out, Help, "to keep them apart, write ");
        write_raised_alignment(out, layout, needed);
    } else {
        part!(out, Help, unpacking(layout), "wrap each in a #[repr(align(", line, "))] struct");
        let apart = last_byte(early) / step * step + line;
        if late.offset >= early.end() && apart > late.offset {
            say!(out, ", or move ", late, " to offset ", apart, " or later");
        }
    }
    write_order_caveat(out, layout);
}

const fn elements_share(out: &mut Text, field: Field, stride: usize, line: usize) {
    let layout = field.layout;
    say!(out, "two elements of ", field, " in ", layout, " can share a ", line, "-byte cache line");
    write_table(out, layout, Some(field));
    part!(out, Cause, "each is ", Bytes(stride), " with alignment ", field.placed_align());
    part!(out, Help, unpacking(layout), "give the element type ");
    say!(out, if stride == 0 { "a byte and " } else { "" }, "#[repr(align(", line, "))]");
    say!(out, ", or wrap it in a struct that has that");
}

/// A packed type can't hold an aligned one.
const fn unpacking(layout: &Layout) -> &'static str {
    if layout.pack().is_some() { "remove `packed`, and " } else { "" }
}
