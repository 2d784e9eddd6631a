//! Advice on a type's `repr`, which has to be one that rustc accepts.

use crate::model::{Inside, Kind, Layout, Repr};
use crate::text::{Text, say};

/// How deep `can_pack` looks before it gives up.
const MAX_DEPTH: usize = 4;

/// What to write for this alignment. Neither `packed` nor `transparent` allows `align` beside it.
pub(super) const fn write_raised_alignment(out: &mut Text, layout: &Layout, align: usize) {
    match (layout.repr(), layout.pack()) {
        (Repr::Transparent, _) => {
            say!(out, "#[repr(C, align(", align, "))] in place of `transparent`")
        }
        (_, Some(_)) => say!(out, "#[repr(align(", align, "))] in place of `packed`"),
        (_, None) => say!(out, "#[repr(align(", align, "))]"),
    }
}

/// Whether `packed` is sure to be accepted, which it isn't round any `repr(align)` type.
pub(super) const fn can_pack(layout: &Layout) -> bool {
    !matches!(layout.kind(), Kind::Enum)
        && !matches!(layout.repr(), Repr::Transparent)
        && is_never_aligned(layout, MAX_DEPTH)
}

const fn is_never_aligned(layout: &Layout, depth: usize) -> bool {
    let mut types = layout.types;
    while let [ty, rest @ ..] = types {
        match ty.contents.inside {
            Inside::Integer | Inside::Float | Inside::Pointer | Inside::WideOption => {}
            Inside::Derived(nested) if depth > 0 && is_never_aligned(nested, depth - 1) => {}
            _ => return false,
        }
        types = rest;
    }
    layout.form().min_align == 1
}
