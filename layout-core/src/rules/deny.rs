//! `#[reorder(deny)]`.

use crate::model::{Layout, Placement};
use crate::placement::Reason;
use crate::report::{write_consequences, write_table};
use crate::text::{Part, Text, part, say};
use crate::wording::Misorder;

/// The error for a struct that has an order to suggest. `sources` has each field as it is written.
pub(crate) const fn write_denial(
    out: &mut Text,
    layout: &Layout,
    (placement, reason): (Placement, Reason),
    sources: &[&str],
) {
    let misorder = match reason {
        Reason::Objc => Misorder::NotClangs,
        Reason::BySize | Reason::ByAlignment(_) => {
            Misorder::Larger { size: layout.size(), smallest: placement.size() }
        }
    };
    say!(out, layout, misorder);
    let first_moved = match placement.sequence.first_moved() {
        Some(position) => Some(layout.field_at(position)),
        None => None,
    };
    write_table(out, layout, first_moved);
    part!(out, Help, "write the fields in this order");
    say!(out, if layout.is_tuple() { ":" } else { ", or run `cargo layout fix`:" });
    out.start(Part::Block);
    let mut fields = placement.fields();
    while let Some(field) = fields.next_field() {
        say!(out, "\n    ", sources[field.index], ",");
    }
    say!(out, "\n");
    write_consequences(out, layout, &placement, reason);
}
