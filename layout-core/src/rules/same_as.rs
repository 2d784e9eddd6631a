//! `same_as`. That the mirror lacks no field or variant is for a pattern in the expansion to prove.

#![allow(missing_docs, reason = "not public API")]

use super::holes::undeclared_holes;
use super::refusals::undefined;
use super::scalars::{Counterpart, Scalar, differing};
use crate::model::{Field, Form, Layout, Name, Repr};
use crate::placement::Shape;
use crate::report::{Value, write_table};
use crate::text::{Bytes, LISTED, Label, Part, Text, part, say};

#[derive(Clone, Copy)]
pub struct Mirror<'a> {
    /// The other type, as written.
    pub name: &'a str,
    pub shape: Shape,
    /// Whether it was written `Type { .. }`.
    pub open: bool,
    pub original: Original<'a>,
}

/// What the other type has for each of the mirror's fields or variants.
#[derive(Clone, Copy)]
pub enum Original<'a> {
    Fields {
        /// The indices of the fields that have no counterpart, which the other lists leave out.
        unpaired: &'a [usize],
        offsets: &'a [usize],
        /// In runs of any length.
        types: &'a [&'a [Counterpart]],
    },
    Values(&'a [i128]),
}

/// The differences so far.
struct Differences<'a, 'm> {
    layout: &'a Layout,
    mirror: &'m Mirror<'m>,
    count: usize,
}

impl Differences<'_, '_> {
    /// Starts the line for one more, and gives whether there is room to say it.
    const fn add(&mut self, out: &mut Text) -> bool {
        if self.count == 0 {
            say!(out, self.layout, " isn't laid out like `", Label(self.mirror.name), "`");
            out.start(Part::Block);
        }
        self.count += 1;
        if self.count <= LISTED {
            out.start(Part::Detail);
        }
        self.count <= LISTED
    }
}

pub(super) const fn check(out: &mut Text, layout: &Layout, mirror: &Mirror) {
    if matches!(layout.repr(), Repr::Rust) {
        return undefined(out, layout, "same_as", None);
    }
    let mut found = Differences { layout, mirror, count: 0 };
    let Shape { size, align } = mirror.shape;
    if (layout.head.size != size || layout.head.align != align) && found.add(out) {
        say!(out, "size ", layout.size(), " and alignment ", layout.align(), " here, but size ");
        say!(out, size, " and alignment ", align, " there");
    }
    let shapes = found.count;
    let first = match mirror.original {
        Original::Fields { unpaired, offsets, types } => {
            compare_fields(out, &mut found, unpaired, offsets, types)
        }
        Original::Values(values) => {
            compare_values(out, &mut found, values);
            None
        }
    };
    if found.count == 0 {
        if mirror.open && matches!(mirror.original, Original::Fields { .. }) {
            require_declared_holes(out, layout, mirror);
        }
        return;
    }
    if found.count > LISTED {
        part!(out, Detail, "... and ", found.count - LISTED, " more");
    }
    write_table(out, layout, if let Some((field, _)) = first { Some(field) } else { None });
    match (first, mirror.original) {
        (Some((field, Aspect::Contents)), _) => {
            part!(out, Help, "change the type of ", field, "; if the difference is meant, mark it");
            say!(out, " #[layout(opaque)]");
        }
        (Some((field, Aspect::Size)), _) => {
            part!(out, Help, "the first difference is the size of ", field, "; check its type");
        }
        (Some((field, Aspect::Offset)), _) => {
            part!(out, Help, "the first difference is the offset of ", field);
            say!(out, "; check the order, the packing, and for a field missing before it");
        }
        (None, Original::Fields { .. }) => {
            part!(out, Help, "the paired fields agree; check the repr, and the fields at the end");
        }
        (None, Original::Values(_)) if found.count > shapes => {
            part!(out, Help, "give each variant the value that it has there");
        }
        (None, Original::Values(_)) => part!(out, Help, "the values agree; check the repr"),
    }
}

#[derive(Clone, Copy)]
enum Aspect {
    Offset,
    Size,
    Contents,
}

/// Gives the first field that differs, and how.
const fn compare_fields<'a>(
    out: &mut Text,
    found: &mut Differences<'a, '_>,
    mut unpaired: &[usize],
    mut offsets: &[usize],
    mut runs: &[&[Counterpart]],
) -> Option<(Field<'a>, Aspect)> {
    let layout = found.layout;
    let mut first = None;
    let mut index = 0;
    while let [run, later @ ..] = runs {
        let mut types = *run;
        while let ([theirs, other_types @ ..], [offset, other_offsets @ ..]) = (types, offsets) {
            while let [skipped, rest @ ..] = unpaired {
                if *skipped != index {
                    break;
                }
                unpaired = rest;
                index += 1;
            }
            // The usual way to pass makes no call.
            let ours = layout.types[index];
            let is_plainly_same = match (&ours.contents.name, theirs.scalar) {
                (Name::Number(a) | Name::Array(Name::Number(a), _), Some(Scalar::Number(b))) => {
                    *a as u8 == b as u8
                        && ours.size == theirs.size
                        && layout.offsets[index] == *offset
                }
                _ => false,
            };
            if !is_plainly_same {
                let field = layout.field_at(index);
                if let (None, Some(aspect)) =
                    (first, compare_field(out, found, field, *offset, *theirs))
                {
                    first = Some((field, aspect));
                }
            }
            types = other_types;
            offsets = other_offsets;
            index += 1;
        }
        runs = later;
    }
    first
}

const fn compare_field(
    out: &mut Text,
    found: &mut Differences,
    field: Field,
    offset: usize,
    theirs: Counterpart,
) -> Option<Aspect> {
    if field.offset != offset || field.size() != theirs.size {
        if found.add(out) {
            say!(out, field, " has offset ", field.offset, " and size ", field.size());
            say!(out, " here, but offset ", offset, " and size ", theirs.size, " there");
        }
        return Some(if field.offset == offset { Aspect::Size } else { Aspect::Offset });
    }
    let (false, Some((here, there))) =
        (field.has_mark(Form::OPAQUE), differing(Counterpart::of(field.ty()), theirs))
    else {
        return None;
    };
    if found.add(out) {
        say!(out, field, " holds ", here, " here, but ", there, " there");
    }
    Some(Aspect::Contents)
}

const fn compare_values(out: &mut Text, found: &mut Differences, values: &[i128]) {
    let layout = found.layout;
    let mut index = 0;
    while let Some(variant) = layout.variant_at(index) {
        if variant.value() != values[index] && found.add(out) {
            say!(out, variant, " is ", Value(layout, variant.value()), " here, but ");
            say!(out, Value(layout, values[index]), " there");
        }
        index += 1;
    }
}

/// With `{ .. }`, nothing else would notice a field that fits in one of the mirror's holes.
const fn require_declared_holes(out: &mut Text, layout: &Layout, mirror: &Mirror) {
    let holes = undeclared_holes(layout);
    let (1.., Some(field)) = (holes.bytes, holes.after) else { return };
    say!(out, layout, " has a hole of ", Bytes(holes.first_size), " after ", field, ", where `");
    say!(out, Label(mirror.name), "` could have a field");
    write_table(out, layout, Some(field));
    part!(out, Help, "if it has one, add it; mark a private one #[layout(same_as = _)]");
    part!(out, Help, "if it has a hole too, mark ", field, " #[layout(padding_after = ");
    say!(out, holes.first_size, ")]");
}
