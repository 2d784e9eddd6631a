//! The holes that no `padding_after` declares.

use crate::model::{Field, Fields, Form, Layout, Row, Rows};

/// Those of the member or variant that has the most.
#[derive(Clone, Copy)]
pub(super) struct Holes<'a> {
    /// The member's or variant's index.
    pub(super) alternative: usize,
    pub(super) bytes: usize,
    /// The first hole's size and the field before it, which a tag isn't.
    pub(super) first_size: usize,
    pub(super) after: Option<Field<'a>>,
}

pub(super) const fn undeclared_holes(layout: &Layout) -> Holes<'_> {
    let none = Holes { alternative: 0, bytes: 0, first_size: 0, after: None };
    let mut worst = none;
    let mut alternative = 0;
    while let Some(fields) = Fields::alternative(layout, alternative) {
        let mut holes = Holes { alternative, ..none };
        if layout.hides_offsets() {
            holes.bytes = layout.padding();
        }
        let mut rows = Rows::new(fields);
        let mut previous = None::<Field>;
        let mut declared = None;
        while let Some(row) = rows.next_row() {
            match row {
                // What follows is the slice's, once that isn't empty.
                Row::Field(field) if field.is_slice_tail() => break,
                Row::Field(field) if !layout.hides_offsets() => {
                    if field.size() > 0 || previous.is_none() {
                        previous = Some(field);
                    }
                    if field.has_mark(Form::PADDING_AFTER) {
                        declared = Some(field.end());
                    }
                }
                Row::Hole(hole) if !matches!(declared, Some(end) if end == hole.offset()) => {
                    if holes.bytes == 0 {
                        holes.first_size = hole.size();
                        holes.after = previous;
                    }
                    holes.bytes += hole.size();
                }
                _ => {}
            }
        }
        if holes.bytes > worst.bytes {
            worst = holes;
        }
        alternative += 1;
    }
    worst
}
