//! How many of a type's bytes are padding.

use super::description::{Contents, Form, Inside, Kind, Layout};
use super::field::{Field, Fields};
use super::name::Name;

/// When a program uses a constant, rustc follows every path through its pointers, however often it
/// has seen their targets. Types that each hold two of the next would never finish compiling.
const MAX_LINKED_FIELDS: u32 = 16 * 1024;

/// The bytes in a struct's fields, a union's largest member, or an enum's smallest variant.
pub(super) const fn covered(layout: &Layout) -> usize {
    let is_union = matches!(layout.kind(), Kind::Union);
    let mut index = 0;
    let mut covered = 0;
    while let Some(fields) = Fields::alternative(layout, index) {
        let size = fields.total_size();
        if index == 0 || (size > covered) == is_union {
            covered = size;
        }
        index += 1;
    }
    covered
}

/// What lies within these fields. An opaque one counts as solid.
pub(super) const fn inner_contents(fields: &Fields) -> Contents {
    let types = fields.layout.types;
    let mut index = fields.start;
    let mut total = Contents::PLAIN;
    while index < fields.end {
        let contents = types[index].contents;
        let was_solid = total.solid;
        total.add(contents);
        if !contents.solid && Field::at(fields.layout, index).has_mark(Form::OPAQUE) {
            total.solid = was_solid;
        }
        index += 1;
    }
    total
}

impl Contents {
    /// Sums up a derived type for those that hold it.
    pub const fn of(layout: &'static Layout) -> Contents {
        let contents = Contents { name: Name::Nested, ..Contents::summed(layout) };
        if contents.linked_fields <= MAX_LINKED_FIELDS {
            Contents { inside: Inside::Derived(layout), ..contents }
        } else {
            Contents { inside: Inside::Unlinked(layout.head.form.id), linked_fields: 0, ..contents }
        }
    }

    /// A type's declared holes count: they leak all the same.
    pub(crate) const fn summed(layout: &Layout) -> Contents {
        let tag = layout.tag_bytes();
        let mut total = Contents {
            solid: tag.is_some(),
            complete: tag.is_some(),
            linked_fields: layout.types.len() as u32,
            ..Contents::PLAIN
        };
        let mut index = 0;
        while let Some(fields) = Fields::alternative(layout, index) {
            let inner = inner_contents(&fields);
            let own = match tag {
                // Saturating, so that a description which `verify` rejects gets only that error.
                Some(tag) => layout.size().saturating_sub(tag + fields.total_size()),
                None => 0,
            };
            total.add(&Contents { padding: 0, solid: inner.solid && own == 0, ..inner });
            if own + inner.padding > total.padding {
                total.padding = own + inner.padding;
            }
            index += 1;
        }
        total
    }
}
