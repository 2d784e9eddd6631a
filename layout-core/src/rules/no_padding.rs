//! `no_padding`: a proof that every byte of every value is initialised.

use super::holes::{Holes, undeclared_holes};
use super::refusals::{depends_on_length, undecidable};
use super::suspects::{is_unseen, next_suspect, write_suspects};
use crate::model::{Contents, Form, Kind, Layout, Repr, Type};
use crate::report::{write_advice, write_order_caveat, write_table, write_table_at};
use crate::text::{Bytes, Text, part, say};

/// The usual way to pass, in one loop without calls. `check` decides all the rest.
pub(crate) const fn is_plainly_solid(layout: &Layout) -> bool {
    let mut types = layout.types;
    let mut bytes = 0;
    if !matches!(layout.head.form, Form { kind: Kind::Struct, tail: None, .. }) {
        return false;
    }
    while let [Type { size, contents: Contents { solid: true, .. }, .. }, rest @ ..] = types {
        bytes += *size;
        types = rest;
    }
    matches!(types, []) && bytes == layout.head.size
}

pub(super) const fn check(out: &mut Text, layout: &Layout) {
    if layout.padding_varies() {
        return depends_on_length(out, layout, "no_padding");
    }
    if Contents::summed(layout).solid {
        return;
    }
    if layout.tag_bytes().is_none() {
        return undecidable(out, layout, "no_padding", None);
    }
    let holes = undeclared_holes(layout);
    let suspect = next_suspect(&mut layout.fields());
    match (holes.bytes, suspect) {
        (0, None) => return,
        (0, Some(field)) if field.inner_padding() == 0 || is_unseen(field) => {
            say!(out, layout, " can't be proved free of padding: the inside of ", field);
            say!(out, " is unknown");
        }
        (0, Some(field)) => {
            say!(out, layout, " has ", Bytes(field.inner_padding()));
            say!(out, " of unexpected padding inside ", field);
        }
        (bytes, _) => say!(out, layout, " has ", Bytes(bytes), " of unexpected padding"),
    }
    if holes.bytes > 0 {
        write_table_at(out, layout, layout.variant_at(holes.alternative), holes.after);
        write_own_help(out, layout, holes);
    } else {
        write_table(out, layout, suspect);
    }
    write_suspects(out, layout, layout.padding().saturating_sub(holes.bytes));
    write_order_caveat(out, layout);
}

const fn write_own_help(out: &mut Text, layout: &Layout, holes: Holes) {
    if let (true, Some(variant)) = (layout.lists_variants(), layout.variant_at(holes.alternative)) {
        part!(out, Cause, "the variant ", variant, " leaves ");
        say!(out, Bytes(holes.bytes), " unset");
    } else if matches!(layout.kind(), Kind::Union) {
        let member = layout.field_at(holes.alternative);
        part!(out, Cause, "storing ", member, " sets only ", member.size(), " of the union's ");
        say!(out, Bytes(layout.size()));
    }
    write_advice(out, layout);
    match holes.after {
        Some(_) => {
            part!(out, Help, "to keep a hole, ");
            if let Repr::Rust = layout.repr() {
                say!(out, "add #[repr(C)] and ");
            }
            say!(out, "mark the field before it:");
            say!(out, " #[layout(padding_after = ", holes.first_size, ")]");
        }
        None if layout.lists_variants() => {
            part!(out, Help, "fill the bytes with explicit fields, or widen the tag")
        }
        None => {
            part!(out, Help, "widen the tag or lower the alignment, so that the tag fills the");
            say!(out, " type");
        }
    }
}
