//! The fields that keep a type from `no_padding`, each traced to its cause.

use super::holes::undeclared_holes;
use crate::model::{Field, Fields, Form, Inside, Kind, Layout};
use crate::report::{write_advice, write_nested_table};
use crate::strings::contains;
use crate::text::{Bytes, LISTED, Label, Part, Text, part, say};

const LISTED_STEPS: usize = 6;
/// The trait through which `bitflags!` names the type that it wraps.
const BITFLAGS: &str = "PublicFlags>";

/// The next field that isn't proved solid and isn't excused.
pub(super) const fn next_suspect<'a>(fields: &mut Fields<'a>) -> Option<Field<'a>> {
    while let Some(field) = fields.next_field() {
        if !field.ty().contents.solid && !field.has_mark(Form::OPAQUE) {
            return Some(field);
        }
    }
    None
}

/// One step towards the reason that a field isn't solid, unless its own type is the reason.
const fn step_inside(field: Field<'_>) -> Option<Field<'_>> {
    let Some(nested) = field.nested() else { return None };
    match nested.tag_bytes() {
        Some(_) if !leaves_bytes_unset(nested) => next_suspect(&mut nested.fields()),
        _ => None,
    }
}

const fn leaves_bytes_unset(layout: &Layout) -> bool {
    let mut fields = layout.fields();
    while let (Kind::Union, Some(member)) = (layout.kind(), fields.next_field()) {
        if member.size() < layout.size() {
            return true;
        }
    }
    layout.padding() > 0
}

/// The innermost field to blame, and how many steps lead to it.
const fn root_cause(mut field: Field<'_>) -> (Field<'_>, usize) {
    let mut steps = 0;
    while let Some(inner) = step_inside(field) {
        field = inner;
        steps = steps + 1;
    }
    (field, steps)
}

const fn write_path(out: &mut Text, mut field: Field) {
    let mut step = 0;
    let (_, steps) = root_cause(field);
    say!(out, "`", Label(field.name()));
    while let Some(inner) = step_inside(field) {
        field = inner;
        step = step + 1;
        if step < LISTED_STEPS || step == steps {
            say!(out, ".", Label(field.name()));
        } else if step == LISTED_STEPS {
            say!(out, ".(...)");
        }
    }
    say!(out, ": ", Label(field.type_name()), "`");
}

pub(super) const fn write_suspects(out: &mut Text, layout: &Layout, declared_bytes: usize) {
    let mut fields = layout.fields();
    let mut count = 0;
    let mut padded = None;
    let mut unseen = false;
    let mut tuple = false;
    let mut bitflags = false;
    while let Some(field) = next_suspect(&mut fields) {
        count += 1;
        if count > LISTED {
            continue;
        }
        let (root, _) = root_cause(field);
        out.start(Part::Cause);
        write_path(out, field);
        match root.ty().contents.inside {
            Inside::Derived(nested) if nested.tag_bytes().is_none() => {
                say!(out, " is an enum without a repr, so the compiler doesn't reveal its padding");
            }
            Inside::Derived(nested) => {
                say!(out, " has padding of its own");
                if padded.is_none() {
                    padded = Some(nested);
                }
            }
            Inside::Unlinked(_) => {
                say!(out, " nests too many fields to trace from here; put `no_padding` on that");
                say!(out, " type to go on");
            }
            Inside::WideOption => {
                say!(out, " is several words wide, and `None` sets only one of them")
            }
            Inside::Tuple if root.inner_padding() > 0 => {
                say!(out, " has ", Bytes(root.inner_padding()), " of padding in a tuple");
                tuple = true;
            }
            Inside::Range if root.inner_padding() > 0 => {
                say!(out, " has ", Bytes(root.inner_padding()), " of padding in a range's bounds");
            }
            Inside::Unseen if contains(root.type_name(), BITFLAGS) => {
                say!(out, " is a type that `bitflags!` hides");
                bitflags = true;
            }
            Inside::Tuple
            | Inside::Range
            | Inside::Unseen
            | Inside::Integer
            | Inside::Float
            | Inside::Pointer
            | Inside::Plain
            | Inside::Vouched => {
                say!(out, " is of a type that can't be seen into");
                unseen = true;
            }
        }
    }
    if count > LISTED {
        part!(out, Detail, "... and ", count - LISTED, " more fields");
    }
    if let Some(nested) = padded {
        let holes = undeclared_holes(nested);
        write_nested_table(out, nested, nested.variant_at(holes.alternative), holes.after);
        if holes.bytes == 0 {
            part!(out, Note, "a hole that ", nested);
            say!(out, " declares is still padding to the types that hold it");
        }
        write_advice(out, nested);
    }
    if unseen {
        part!(out, Help, "if the type is yours, add #[derive(LayoutReport)] to it");
        part!(out, Help, "if it has zerocopy's `IntoBytes` or bytemuck's `NoUninit`, turn on");
        say!(out, " layout-report's feature `zerocopy` or `bytemuck`");
    }
    if bitflags {
        part!(
            out,
            Help,
            "declare the struct yourself, with the derive and the integer as its field,"
        );
        say!(out, " and give it its flags with `bitflags! { impl Name: u32 { .. } }`;");
        say!(out, " the docs have this as the recipe \"bitflags\"");
    }
    if tuple {
        part!(out, Help, "replace the tuple with a struct that fills its holes with fields");
    }
    if count > 0 {
        part!(out, Help, "if you mean only the holes in ", layout, " itself, write `padding = ");
        say!(out, declared_bytes, "` in place of `no_padding`");
        part!(out, Help, "to answer for a field's inside yourself, mark it #[layout(opaque)]");
    }
}

pub(super) const fn is_unseen(field: Field) -> bool {
    let (root, _) = root_cause(field);
    matches!(root.ty().contents.inside, Inside::Unseen)
}
