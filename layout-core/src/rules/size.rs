//! `size`, `max_size`, `padding`, `max_padding` and `align`.

use super::refusals::{depends_on_length, undecidable};
use super::remedies::{can_pack, write_raised_alignment};
use crate::cost::Machine;
use crate::model::{Field, Hole, Inside, Kind, Layout, Origin, Row, Rows};
use crate::placement::Boxing;
use crate::report::{write_advice, write_boxed, write_order_caveat, write_table, write_table_at};
use crate::text::{Bytes, Figure, Label, Part, Text, list_item, part, say};

#[derive(Clone, Copy)]
pub(super) enum Limit {
    Exactly(usize),
    AtMost(usize),
}

impl Limit {
    const fn bytes(self) -> usize {
        let (Limit::Exactly(bytes) | Limit::AtMost(bytes)) = self;
        bytes
    }

    const fn allows(self, actual: usize) -> bool {
        match self {
            Limit::Exactly(bytes) => actual == bytes,
            Limit::AtMost(bytes) => actual <= bytes,
        }
    }

    const fn words(self) -> &'static str {
        match self {
            Limit::Exactly(_) => "",
            Limit::AtMost(_) => "at most ",
        }
    }
}

/// Ends the error for a type that `assert_layout!` names, and gives whether it is one.
const fn points_to_the_tool(out: &mut Text, layout: &Layout) -> bool {
    let shown = match layout.form().origin {
        Origin::Derive => return false,
        Origin::Assertion => "its fields and padding",
        Origin::Future => "what it holds across each `await`",
    };
    out.start(Part::Block);
    part!(out, Help, "`cargo layout --all-types ", Label(layout.labels), "` shows ", shown);
    true
}

pub(super) const fn size(out: &mut Text, layout: &Layout, limit: Limit) {
    if matches!((limit, layout.tail_stride()), (Limit::AtMost(_), Some(_))) {
        return depends_on_length(out, layout, "max_size");
    }
    let actual = layout.size();
    let expected = limit.bytes();
    if limit.allows(actual) {
        return;
    }
    say!(out, layout, " is ", Figure(actual), if actual == 1 { " byte" } else { " bytes" });
    say!(out, ", but must be ", limit.words(), Figure(expected));
    if points_to_the_tool(out, layout) {
        return;
    }
    if actual < expected {
        write_table(out, layout, None);
        part!(out, Cause, "it is ", Bytes(expected - actual), " short");
        if !expected.is_multiple_of(layout.align()) {
            say!(out, ", and a size is always a multiple of the alignment, here ", layout.align());
        } else {
            out.start(Part::Help);
            if layout.form().fixed > 0 {
                say!(out, "mend any wrong `offset` first; then ");
            }
            say!(out, "look for a missing or narrowed field, or reserve the bytes with");
            say!(out, " a `[u8; N]`");
        }
    } else if layout.lists_variants() {
        variants_too_large(out, layout, expected);
    } else {
        too_large(out, layout, limit);
    }
    write_order_caveat(out, layout);
}

/// Names every variant that doesn't fit, since shrinking only some of them saves nothing.
const fn variants_too_large(out: &mut Text, layout: &Layout, expected: usize) {
    let whole = layout.form().as_enum(layout.types);
    let word = Machine::TARGET.word;
    let fitting = expected - expected % layout.align();
    let mut limit = fitting.saturating_sub(whole.start().end);
    let largest = whole.largest_payload_below(usize::MAX);
    if largest <= limit {
        // The tag or the holes make the difference.
        limit = whole.largest_payload_below(largest);
    } else if layout.hides_offsets() && limit > 0 {
        limit -= 1;
    }
    let count = whole.count_above(limit);
    write_table(out, layout, None);
    if count == 0 {
        return part!(out, Cause, "its tag and alignment take that much");
    }
    part!(out, Cause, if count == 1 { "the variant " } else { "the variants " });
    let mut index = 0;
    let mut position = 0;
    while let Some(variant) = layout.variant_at(index) {
        if variant.payload() > limit {
            if list_item(out, position, count) {
                say!(out, variant);
            }
            position += 1;
        }
        index += 1;
    }
    say!(out, if count == 1 { " sets the size, with " } else { " set the size, with up to " });
    say!(out, Bytes(largest), " of fields");
    part!(out, Help, if count == 1 { "shrink that variant" } else { "shrink each of them" });
    let boxing = Boxing { limit, word };
    if boxing.spares_a_variant(&whole) && boxing.size(&whole) <= expected {
        say!(out, "; boxing ");
        write_boxed(out, layout, boxing);
        say!(out, " would leave about ", Bytes(boxing.size(&whole)));
    }
}

/// No number or pointer needs more on any target, but for those of 128 bits.
const USUAL_ALIGN: usize = 8;

/// The smallest field with an unusual alignment, if the rounding within such fields could be all
/// that makes `excess`. A vector of three lanes takes the room of four.
const fn over_aligned_field(layout: &Layout, excess: usize) -> Option<Field<'_>> {
    let mut fields = layout.fields();
    let mut smallest = None::<Field>;
    let mut slack = 0;
    while let Some(field) = fields.next_field() {
        let rounding = match field.ty().contents.inside {
            _ if field.align() <= USUAL_ALIGN => 0,
            Inside::Integer | Inside::Float | Inside::Pointer | Inside::Plain => 0,
            Inside::Derived(_) if field.inner_padding() > 0 => field.inner_padding(),
            Inside::Derived(_) if field.known_inner_padding().is_some() => 0,
            // Its inside is unknown, and the error only says that it may be so.
            _ => field.size() / 4,
        };
        slack += rounding;
        if rounding > 0 && !matches!(smallest, Some(other) if other.size() <= field.size()) {
            smallest = Some(field);
        }
    }
    if slack >= excess { smallest } else { None }
}

const fn too_large(out: &mut Text, layout: &Layout, limit: Limit) {
    let expected = limit.bytes();
    let padding = match layout.known_padding() {
        Some(padding) => padding,
        None => 0,
    };
    let used = layout.size() - padding;
    let hole = largest_hole(layout.rows());
    let largest = extreme_field(layout, false);
    let over_aligned =
        if used > expected { over_aligned_field(layout, used - expected) } else { None };
    let focus = match (over_aligned, hole) {
        (Some(field), _) => Some(field),
        (None, Some(hole)) if used <= expected => hole.before(),
        (None, _) => largest,
    };
    write_table(out, layout, focus);
    if let Some(field) = over_aligned {
        part!(
            out,
            Cause,
            field,
            " needs alignment ",
            field.align(),
            ", so its own size and that of "
        );
        say!(out, layout, " round up to a multiple of ", field.align());
        part!(out, Help, "if a type with less alignment can hold the same, use it for ", field);
        say!(out, "; otherwise shrink or remove a field");
    } else if let (true, Some(field)) = (used > expected, largest) {
        part!(out, Cause, "the fields alone take ", Bytes(used), "; the largest is ", field);
        say!(out, ", with ", field.size());
        part!(out, Help, "shrink or remove a field");
        // An exact size is that of a format, which a pointer can't stand in.
        let is_budget = matches!(limit, Limit::AtMost(_));
        if is_budget && field.size() > Machine::TARGET.word && expected >= Machine::TARGET.word {
            say!(out, ", or move a large one into a `Box`");
        }
    } else if used > expected {
        part!(out, Cause, "its tag and alignment take that much");
    }
    if let (true, Some(hole)) = (used <= expected, hole) {
        write_hole_cause(out, layout, hole, padding);
    }
    write_advice(out, layout);
    if used <= expected && layout.min_size() > expected && can_pack(layout) {
        part!(out, Help, "no order of the fields is small enough; #[repr(C, packed)] takes ");
        say!(out, Bytes(used));
    }
}

pub(super) const fn padding(out: &mut Text, layout: &Layout, limit: Limit) {
    let rule = if matches!(limit, Limit::AtMost(_)) { "max_padding" } else { "padding" };
    if layout.padding_varies() {
        return depends_on_length(out, layout, rule);
    }
    let Some(actual) = layout.known_padding() else { return undecidable(out, layout, rule, None) };
    if limit.allows(actual) {
        return;
    }
    say!(out, layout, " has ", Bytes(actual), " of padding, but must have ", limit.words());
    say!(out, limit.bytes());
    let hole = largest_hole(layout.rows());
    write_table_at(
        out,
        layout,
        layout.smallest_variant(),
        if let Some(hole) = hole { hole.before() } else { None },
    );
    if let (true, Some(variant)) = (layout.lists_variants(), layout.smallest_variant()) {
        part!(out, Note, "an enum's padding is that of the variant with the most, here ", variant);
    }
    if let Some(hole) = hole {
        write_hole_cause(out, layout, hole, actual);
    }
    if actual > limit.bytes() {
        write_advice(out, layout);
    }
    part!(out, Help, "if this layout is meant, write `", rule, " = ", actual, "`");
    write_order_caveat(out, layout);
}

pub(super) const fn align(out: &mut Text, layout: &Layout, expected: usize) {
    let actual = layout.align();
    if actual == expected {
        return;
    }
    say!(out, layout, " has alignment ", actual, ", but must have ", expected);
    if points_to_the_tool(out, layout) {
        return;
    }
    write_table(out, layout, extreme_field(layout, true));
    out.start(Part::Cause);
    write_alignment_source(out, layout);
    if !expected.is_power_of_two() {
        part!(out, Help, "an alignment is a power of two, so no type has ", expected);
    } else if expected > actual || layout.form().min_align == actual {
        part!(out, Help, "write ");
        write_raised_alignment(out, layout, expected);
    } else {
        part!(out, Help, "use a less aligned type there");
        if can_pack(layout) {
            say!(out, ", or write #[repr(packed(", expected, "))]");
        }
    }
}

const fn write_alignment_source(out: &mut Text, layout: &Layout) {
    let align = layout.align();
    match extreme_field(layout, true) {
        Some(field) if field.align() == align => say!(out, field, " needs alignment ", align),
        Some(field) if field.align() > align => {
            say!(out, "packing limits ", field, " to alignment ", align)
        }
        _ if layout.form().min_align == align && align > 1 => {
            say!(out, "`repr(align(", align, "))` asks for it")
        }
        _ if matches!(layout.kind(), Kind::Enum) => say!(out, "the tag needs alignment ", align),
        _ => say!(out, "no field needs more"),
    }
}

const fn write_hole_cause(out: &mut Text, layout: &Layout, hole: Hole, padding: usize) {
    out.start(Part::Cause);
    if hole.size() < padding {
        say!(out, Bytes(padding), " are padding; the largest hole is ");
    }
    say!(out, Bytes(hole.size()));
    match hole.before() {
        Some(field) => {
            say!(out, if hole.size() < padding { " before " } else { " of padding before " });
            say!(out, field, ", which needs alignment ", field.placed_align());
        }
        None if hole.size() >= layout.align() => say!(out, " of tail padding"),
        None => {
            say!(out, " of tail padding, because ");
            write_alignment_source(out, layout);
        }
    }
}

const fn largest_hole(mut rows: Rows<'_>) -> Option<Hole<'_>> {
    let mut largest = None::<Hole>;
    while let Some(row) = rows.next_row() {
        match (row, largest) {
            (Row::Hole(hole), Some(other)) if hole.size() <= other.size() => {}
            (Row::Hole(hole), _) => largest = Some(hole),
            _ => {}
        }
    }
    largest
}

/// The first of the largest fields, or of the most aligned.
const fn extreme_field(layout: &Layout, by_align: bool) -> Option<Field<'_>> {
    let mut fields = layout.fields();
    let mut best = None;
    let mut most = 0;
    while let Some(field) = fields.next_field() {
        let measure = if by_align { field.align() } else { field.size() };
        if measure > most {
            best = Some(field);
            most = measure;
        }
    }
    best
}
