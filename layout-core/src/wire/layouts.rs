//! A layout as the numbers and texts that a record holds.

use super::format::{leaf, name};
use crate::model::{Form, Inside, Kind, Layout, Name, Repr, Type};
use crate::placement::{Packing, Policy};
use crate::text::Text;

/// Each level takes two of the 128 frames that const evaluation allows.
const MAX_INLINE_DEPTH: usize = 32;
/// No field, variant or quarter of a header takes more than this, apart from its label.
const ITEM_BYTES: u64 = 96 + MAX_NAME_LEVELS as u64 * 32;
/// A name that nests deeper is written as unknown.
const MAX_NAME_LEVELS: usize = 8;

const fn longest_record(layout: &Layout) -> u64 {
    longest_without_labels(layout) + layout.name.len() as u64 + layout.labels.len() as u64
}

pub(super) const fn longest_without_labels(layout: &Layout) -> u64 {
    let mut variants = layout.head.form.variants;
    let mut bytes = (4 + layout.types.len() as u64 + variants.len() as u64) * ITEM_BYTES;
    while let [variant, rest @ ..] = variants {
        bytes = bytes + variant.about.0.len() as u64;
        variants = rest;
    }
    bytes
}

pub(super) const fn write_layout(out: &mut Text, layout: &Layout, budget: &mut u64, depth: usize) {
    const LINE: usize = Form::C.cache_line;
    let form = layout.head.form;
    let mut types = layout.types;
    let policy = layout.policy();
    let is_default = matches!(
        (form, policy),
        (
            Form {
                kind: Kind::Struct,
                pack: Packing::UNPACKED,
                min_align: 1,
                tail: None,
                cache_line: LINE,
                marks: [],
                generic_id: 0,
                ..
            },
            Policy::FREE
        )
    );
    write_wide(out, form.id as u128);
    out.push_compact(&[
        layout.head.size,
        layout.head.align,
        types.len(),
        form.repr as usize,
        is_default as usize,
    ]);
    if depth > 0 {
        write_text(out, layout.name);
        write_text(out, layout.labels);
    }
    if !is_default {
        write_form(out, form, policy);
        out.push_compact(&[if let Some(bytes) = layout.tag_bytes() { bytes + 1 } else { 0 }]);
    }
    if !matches!((form.kind, form.repr), (Kind::Struct, Repr::C)) {
        out.push_compact(&[layout.offsets.len()]);
        out.push_compact(layout.offsets);
    }
    while let [ty, rest @ ..] = types {
        if !write_number(out, ty) {
            write_type(out, ty, budget, depth);
        }
        types = rest;
    }
}

/// Says whether it is a number or an array of them, which take a short form.
pub(super) const fn write_number(out: &mut Text, ty: &Type) -> bool {
    match ty.contents.name {
        Name::Number(number) => {
            out.push_compact(&[leaf::FIRST_NUMBER + number as usize, ty.size, ty.align])
        }
        Name::Array(Name::Number(number), length) => {
            out.push_compact(&[leaf::FIRST_ARRAY + *number as usize, ty.size, ty.align, length])
        }
        _ => return false,
    }
    true
}

const fn write_form(out: &mut Text, form: &Form, policy: Policy) {
    let pack = if form.pack == Packing::UNPACKED { 0 } else { form.pack };
    let stride = if let Some(element) = form.tail { element.size + 1 } else { 0 };
    out.push_compact(&[
        form.kind as usize,
        pack,
        form.min_align,
        form.tag.size,
        form.tag.align,
        stride,
    ]);
    out.push_compact(&[policy.fixed, policy.objc as usize, policy.min_savings, form.cache_line]);
    write_wide(out, form.generic_id as u128);
    let mut marks = form.marks;
    out.push_compact(&[marks.len()]);
    while let [mark, rest @ ..] = marks {
        out.push_compact(&[(*mark & Form::OPAQUE) as usize]);
        marks = rest;
    }
    write_text(out, form.integer);
    let mut variants = form.variants;
    out.push_compact(&[variants.len()]);
    while let [variant, rest @ ..] = variants {
        let (name, value) = variant.about;
        out.push_compact(&[variant.end]);
        write_text(out, name);
        // The sign goes in the lowest bit, which keeps small negative values short.
        write_wide(out, ((value << 1) ^ (value >> 127)) as u128);
        variants = rest;
    }
}

const fn write_type(out: &mut Text, ty: &Type, budget: &mut u64, depth: usize) {
    let contents = ty.contents;
    let (leaf, id) = match contents.inside {
        Inside::Unseen => (leaf::UNSEEN, 0),
        Inside::Integer => (leaf::INTEGER, 0),
        Inside::Float => (leaf::FLOAT, 0),
        Inside::Pointer => (leaf::POINTER, 0),
        Inside::Plain => (leaf::PLAIN, 0),
        Inside::Vouched | Inside::Tuple | Inside::Range | Inside::WideOption => (leaf::SUMMED, 0),
        Inside::Derived(nested) if nested.head.form.id != 0 => (leaf::BY_ID, nested.head.form.id),
        Inside::Unlinked(id @ 1..) => (leaf::BY_ID, id),
        Inside::Derived(nested)
            if depth < MAX_INLINE_DEPTH && longest_record(nested) <= *budget =>
        {
            (leaf::INLINE, 0)
        }
        Inside::Derived(_) | Inside::Unlinked(_) => (leaf::UNLINKED, 0),
    };
    out.push_compact(&[
        leaf,
        ty.size,
        ty.align,
        contents.padding,
        contents.complete as usize,
        contents.drops as usize,
    ]);
    write_name(out, &contents.name);
    match (leaf, contents.inside) {
        (leaf::BY_ID, _) => write_wide(out, id as u128),
        (leaf::INLINE, Inside::Derived(nested)) => {
            *budget -= longest_record(nested);
            write_layout(out, nested, budget, depth + 1);
        }
        _ => {}
    }
}

const fn write_name(out: &mut Text, mut name: &Name) {
    let mut levels = 0;
    while levels < MAX_NAME_LEVELS {
        name = match name {
            Name::Unknown => break,
            Name::Number(number) => return out.push_compact(&[name::NUMBER, *number as usize]),
            Name::Nested => return out.push_compact(&[name::NESTED]),
            Name::Word(word) => {
                out.push_compact(&[name::WORD]);
                return write_text(out, word);
            }
            Name::Array(element, count) => {
                out.push_compact(&[name::ARRAY, *count]);
                element
            }
            Name::Around(open, inner, close) => {
                out.push_compact(&[name::AROUND]);
                write_text(out, open);
                write_text(out, close);
                inner
            }
        };
        levels += 1;
    }
    out.push_compact(&[name::UNKNOWN]);
}

/// A number that may not fit the target's `usize`.
pub(super) const fn write_wide(out: &mut Text, mut number: u128) {
    let mut digits = [0; 26];
    let mut count = 0;
    while number > 31 {
        digits[count] = b'P' + (number & 31) as u8;
        number = number >> 5;
        count = count + 1;
    }
    digits[count] = b'0' + number as u8;
    out.push_bytes(digits.split_at(count + 1).0);
}

pub(super) const fn write_text(out: &mut Text, text: &str) {
    let bytes = text.as_bytes();
    out.push_compact(&[bytes.len()]);
    out.push_bytes(bytes);
}
