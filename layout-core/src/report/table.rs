//! The table of fields and holes.

use crate::cost::Machine;
use crate::model::{Field, Fields, Hole, Kind, Layout, Repr, Row, Rows, Variant};
use crate::text::{Column, Figure, Label, Part, Text, digits, say};
use crate::wording::{CacheLine, Flag, HoleCause, Place, VariantHeading};

/// An error shows a whole type up to this many fields and variants, and else this many fields on
/// each side of the fault.
const WHOLE_TABLE: usize = 24;
const REACH: usize = 6;

const fn cause<'a>(layout: &Layout, hole: Hole<'a>) -> HoleCause<'a> {
    let bytes = hole.offset()..hole.offset() + hole.size();
    let is_enum = matches!(layout.kind(), Kind::Enum);
    match hole.before() {
        Some(field) => HoleCause::before(&bytes, field.name(), Some(field.placed_align()), is_enum),
        None => HoleCause::at_end(&bytes, Some(layout.align()), is_enum),
    }
}

const fn write_flags(out: &mut Text, mut flags: &[Option<Flag>]) {
    while let [flag, rest @ ..] = flags {
        if let Some(flag) = *flag {
            say!(out, "  [", flag, "]");
        }
        flags = rest;
    }
}

/// The columns of one table, and the part of it that is being written.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    pub(crate) layout: &'a Layout,
    /// Where `layout` starts in the outermost type, if that is known.
    pub(crate) base: Option<usize>,
    pub(crate) depth: usize,
    width: usize,
    /// The cache line of the last row.
    line: usize,
}

impl<'a> Table<'a> {
    pub(crate) const fn new(layout: &'a Layout) -> Table<'a> {
        let width = digits(layout.size());
        Table { layout, base: Some(0), depth: 0, width, line: 0 }
    }

    /// The part of this table that expands a field.
    pub(crate) const fn within(&self, field: Field<'a>, layout: &'a Layout) -> Table<'a> {
        let base = match (self.base, field.known_offset()) {
            (Some(base), Some(offset)) => Some(base + offset),
            _ => None,
        };
        Table { layout, base, depth: self.depth + 1, ..*self }
    }

    const fn widths(&self) -> (usize, usize) {
        (if self.width > 6 { self.width } else { 6 }, if self.width > 4 { self.width } else { 4 })
    }

    pub(crate) const fn write_header(&self, out: &mut Text) {
        let (offset, size) = self.widths();
        say!(out, "\n");
        out.push_spaces(offset - 4);
        say!(out, "offset");
        out.push_spaces(size - 2);
        say!(out, "size  field");
    }

    /// Starts a line that has text in the last column only.
    pub(crate) const fn start_remark(&self, out: &mut Text) {
        let (offset, size) = self.widths();
        say!(out, "\n");
        out.push_spaces(offset + size + 6 + 2 * self.depth);
    }

    const fn start_row(&self, out: &mut Text, offset: Option<usize>, size: usize) {
        let widths = self.widths();
        say!(out, "\n  ");
        if let (Some(base), Some(offset)) = (self.base, offset) {
            let offset = Figure(base + offset);
            out.push_spaces(widths.0.saturating_sub(offset.width(out)));
            say!(out, offset);
        } else {
            out.push_spaces(widths.0 - 1);
            say!(out, "?");
        }
        say!(out, "  ", Column(size, widths.1));
        out.push_spaces(2 + 2 * self.depth);
    }

    /// Writes a variant's heading, and gives the part of the table for its rows.
    pub(crate) const fn write_variant(
        &self,
        out: &mut Text,
        variant: Variant<'a>,
        largest: Option<Variant<'a>>,
    ) -> Table<'a> {
        self.start_remark(out);
        let sets_the_size =
            matches!(largest, Some(largest) if largest.extent() == variant.extent());
        let heading = VariantHeading {
            payload: variant.payload(),
            padding: variant.known_padding(),
            sets_the_size,
        };
        say!(out, Label(variant.name()), ": ", heading);
        Table { depth: self.depth + 1, ..*self }
    }

    pub(crate) const fn write_row(&mut self, out: &mut Text, row: Row<'a>) {
        match row {
            Row::Tag(size) => {
                self.start_row(out, Some(0), size);
                say!(out, "(tag)");
            }
            Row::Hole(hole) => {
                self.mark_cache_line(out, hole.offset());
                self.start_row(out, Some(hole.offset()), hole.size());
                say!(out, "(", cause(self.layout, hole), ")");
            }
            Row::Field(field) => {
                if let Some(offset) = field.known_offset() {
                    self.mark_cache_line(out, offset);
                }
                self.start_row(out, field.known_offset(), field.size());
                say!(out, Label(field.label()));
                self.write_flags(out, field);
            }
        }
    }

    /// The size of a cache line, if the table marks them.
    const fn cache_line(&self) -> Option<usize> {
        let line = self.layout.form().cache_line;
        let outermost = self.depth == matches!(self.layout.kind(), Kind::Enum) as usize;
        if outermost && line > 0 && self.layout.size() > line { Some(line) } else { None }
    }

    const fn mark_cache_line(&mut self, out: &mut Text, offset: usize) {
        let Some(size) = self.cache_line() else { return };
        if let Some(mark) = CacheLine::before(offset, size, self.line, self.layout.size()) {
            self.line = mark.index;
            self.start_remark(out);
            say!(out, "--- ", mark, " ---");
        }
    }

    const fn write_flags(&self, out: &mut Text, field: Field<'a>) {
        let stride = if field.is_slice_tail() { self.layout.tail_stride() } else { None };
        let is_complete = field.known_inner_padding().is_some();
        write_flags(out, &Flag::of_contents(stride, field.inner_padding(), is_complete));
        if let Some(offset) = field.known_offset() {
            let place = Place { offset, size: field.size(), align: Some(field.align()) };
            let word = if self.layout.pack().is_some() { Some(Machine::TARGET.word) } else { None };
            write_flags(out, &Flag::of_place(place, word, self.cache_line()));
        }
    }

    const fn write_rows(&mut self, out: &mut Text, rows: &mut Rows<'a>) {
        while let Some(row) = rows.next_row() {
            self.write_row(out, row);
        }
    }

    const fn write_left_out(&self, out: &mut Text, count: usize, what: &str, place: &str) {
        if count > 0 {
            self.start_remark(out);
            say!(out, "... ", count, " ", what, if count == 1 { " " } else { "s " }, place);
            say!(out, "not shown");
        }
    }

    const fn write_window(&mut self, out: &mut Text, fields: Fields<'a>, focus: Option<Field<'a>>) {
        if fields.end - fields.start <= WHOLE_TABLE {
            return self.write_rows(out, &mut Rows::new(fields));
        }
        let focus = match focus {
            Some(field) => field.index,
            None => fields.end - 1,
        };
        let mut window = Rows::window(fields, focus, REACH);
        self.write_left_out(out, window.above, "field", "above ");
        self.write_rows(out, &mut window.rows);
        self.write_left_out(out, window.below, "field", "below ");
    }
}

/// The table for an error, between blank lines. A long one is cut to the rows round `focus`, or
/// without one to its end.
pub(crate) const fn write_table(out: &mut Text, layout: &Layout, focus: Option<Field>) {
    let holder = if let Some(field) = focus { field.variant_index() } else { None };
    let variant =
        if let Some(index) = holder { layout.variant_at(index) } else { layout.largest_variant() };
    write_table_at(out, layout, variant, focus);
}

/// Like `write_table`, for a fault in a variant that may have no field to focus on.
pub(crate) const fn write_table_at(
    out: &mut Text,
    layout: &Layout,
    variant: Option<Variant>,
    focus: Option<Field>,
) {
    out.start(Part::Table);
    write_lines(out, layout, variant, focus);
}

/// Like `write_table_at`, for a type within the one that the error is about.
pub(crate) const fn write_nested_table(
    out: &mut Text,
    layout: &Layout,
    variant: Option<Variant>,
    focus: Option<Field>,
) {
    out.start(Part::Block);
    say!(out, "\n  inside ", layout, ":\n");
    write_lines(out, layout, variant, focus);
}

const fn write_lines(
    out: &mut Text,
    layout: &Layout,
    variant: Option<Variant>,
    focus: Option<Field>,
) {
    let mut table = Table::new(layout);
    if Figure(layout.size()).width(out) > table.widths().0 {
        table.width = Figure(layout.size()).width(out);
    }
    if layout.types.is_empty() && (layout.size() == 0 || matches!(layout.repr(), Repr::Rust)) {
        return;
    }
    table.write_header(out);
    let count = layout.form().variants.len();
    let largest = layout.largest_variant();
    if !layout.lists_variants() {
        table.write_window(out, layout.fields(), focus);
    } else if count + layout.types.len() <= WHOLE_TABLE {
        let mut index = 0;
        while let Some(variant) = layout.variant_at(index) {
            table.write_variant(out, variant, largest).write_rows(out, &mut variant.rows());
            index += 1;
        }
    } else if let Some(variant) = variant {
        table.write_variant(out, variant, largest).write_window(out, variant.fields(), focus);
        table.write_left_out(out, count - 1, "other variant", "");
    }
    say!(out, "\n");
}
