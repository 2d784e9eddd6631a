//! The lines that suggest another order, or what to box.

use crate::cost::Machine;
use crate::model::{Layout, PlacedFields, Placement};
use crate::placement::{Boxed, Boxing, Reason};
use crate::text::{Label, Text, list_item, part, say};
use crate::wording::{Gain, Note, order};

/// An error lists this many names of a suggested order. `#[reorder(deny)]` lists them all.
const NAMES_IN_ERRORS: usize = 32;

/// Starts the line that names the order, and writes up to `count` names.
pub(super) const fn write_order(out: &mut Text, fields: &mut PlacedFields, count: usize) {
    part!(out, Help, order::OPENING);
    let mut written = 0;
    while written < count {
        let Some(field) = fields.next_field() else { return };
        say!(out, if written == 0 { "" } else { ", " }, Label(field.name()));
        written += 1;
    }
}

/// Ends the line that `write_order` started.
pub(super) const fn write_gain(out: &mut Text, layout: &Layout, size: usize, reason: Reason) {
    match reason {
        Reason::Objc => say!(out, order::IS_CLANGS),
        Reason::BySize | Reason::ByAlignment(_) => {
            say!(out, order::TAKES, Gain { before: layout.size(), after: size, is_bound: false });
        }
    }
}

/// The suggested order in one line, if there is one.
pub(crate) const fn write_advice(out: &mut Text, layout: &Layout) {
    let Some((placement, reason)) = layout.suggest() else { return };
    write_order(out, &mut placement.fields(), NAMES_IN_ERRORS);
    if layout.types.len() > NAMES_IN_ERRORS {
        say!(out, ", ...");
    }
    write_gain(out, layout, placement.size(), reason);
    if layout.types.len() > NAMES_IN_ERRORS {
        say!(out, "; #[reorder(deny)] lists it whole");
    }
}

/// Why the order is this one, and what else it changes.
pub(crate) const fn write_consequences(
    out: &mut Text,
    layout: &Layout,
    placement: &Placement,
    reason: Reason,
) {
    if let Reason::ByAlignment(by_size) = reason {
        Note::ByAlignment(by_size).add_to(out);
    }
    if !layout.form().objc && layout.tail_stride().is_none() {
        Note::block_change(&Machine::TARGET, layout.shape(), placement.size()).add_to(out);
    }
    Note::Consequences { drop_order: placement.changes_drop_order(), positions: layout.is_tuple() }
        .add_to(out);
}

/// Lists what is boxed in each variant that has something to box.
pub(crate) const fn write_boxed(out: &mut Text, layout: &Layout, boxing: Boxing) {
    let whole = layout.form().as_enum(layout.types);
    let count = whole.count_above(boxing.limit);
    let mut index = 0;
    let mut position = 0;
    while let Some(variant) = layout.variant_at(index) {
        if variant.payload() > boxing.limit {
            match (list_item(out, position, count), boxing.in_variant(&whole, index)) {
                (true, Boxed::Field(field)) => say!(out, layout.field_at(field)),
                (true, Boxed::Whole) => say!(out, Note::ALL_OF, variant),
                (false, _) | (_, Boxed::Nothing) => {}
            }
            position += 1;
        }
        index += 1;
    }
}
