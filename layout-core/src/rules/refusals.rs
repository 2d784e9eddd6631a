//! The errors for a rule that can't be decided.

use crate::model::{Field, Kind, Layout, Repr};
use crate::report::write_table;
use crate::text::{Text, part, say};

/// Whether the compiler is free to put this field elsewhere.
pub(super) const fn is_undefined(field: Field) -> bool {
    match field.layout.repr() {
        Repr::Rust => true,
        Repr::Transparent => {
            field.layout.hides_offsets() || (field.size() == 0 && !field.is_slice_tail())
        }
        Repr::C | Repr::Primitive => false,
    }
}

/// The error for a rule that promises a position which the language doesn't define.
pub(super) const fn undefined(out: &mut Text, layout: &Layout, rule: &str, focus: Option<Field>) {
    say!(out, "`", rule, "` needs a defined layout, and the compiler is free to change that of ");
    say!(out, layout);
    write_table(out, layout, focus);
    write_defining_repr(out, layout);
}

/// The error for a rule that needs an enum's tag, which only a `repr` defines.
pub(super) const fn undecidable(out: &mut Text, layout: &Layout, rule: &str, focus: Option<Field>) {
    say!(out, "`", rule, "` can't be decided for ", layout);
    say!(out, ": the compiler doesn't reveal this enum's tag or offsets");
    write_table(out, layout, focus);
    write_defining_repr(out, layout);
}

const fn write_defining_repr(out: &mut Text, layout: &Layout) {
    let is_enum = matches!(layout.kind(), Kind::Enum);
    part!(out, Help, if is_enum { "add #[repr(u8)] or #[repr(C)]" } else { "add #[repr(C)]" });
    if let Repr::Transparent = layout.repr() {
        say!(out, " in place of #[repr(transparent)]");
    }
    part!(out, Help, "`size`, `max_size` and `align` work on any type");
}

/// The error for a rule that a struct's trailing slice leaves open.
pub(super) const fn depends_on_length(out: &mut Text, layout: &Layout, rule: &str) {
    let tail = layout.field_at(layout.types.len() - 1);
    say!(out, "`", rule, "` can't be decided for ", layout, ": it depends on the length of ", tail);
    write_table(out, layout, None);
    if layout.padding_varies() {
        part!(out, Note, "the size rounds up to alignment ", layout.align());
        say!(out, ", so some lengths leave tail padding");
    }
    part!(out, Help, "pin the header instead, with `size` or with `offset` on ", tail);
}
