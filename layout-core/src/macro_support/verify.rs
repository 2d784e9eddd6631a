//! Checking the derive's description of a type against the compiler's numbers.

use core::marker::PhantomData;

use super::described::{CStruct, Derived, Described, layout_as, outline};
use super::enforce::enforce;
use crate::model::{Fields, Kind, Layout, Repr, Type};
use crate::placement::{Key, Sequence, Shape, place};
use crate::rules::MESSAGE_BYTES;
use crate::rules::Rule;
use crate::text::{Text, say};

enum Mismatch {
    Offset {
        index: usize,
        expected: usize,
        actual: usize,
    },
    Shape(Shape),
    /// A field that is out of bounds, misaligned, or on top of another.
    Impossible(usize),
}

/// Fails the build unless `T`'s description agrees with the compiler.
#[track_caller]
pub const fn check<T: Derived + ?Sized>() {
    verify(&outline::<T::Role, T>());
}

/// The same for a `CStruct`, whose description has no offsets.
pub struct Check<T>(PhantomData<T>);

// A bound on the role would be proved again for every type.
impl<T: Described> Check<T> {
    /// Most derives run just this, so it makes no call unless it fails.
    #[track_caller]
    pub const fn offsets<const N: usize>(offsets: [usize; N]) {
        let types = T::BRIEF.2;
        let mut end = 0;
        let mut align_mask = 0;
        let mut index = 0;
        while index < N && offsets[index] == place!(types[index], end, align_mask) {
            index += 1;
        }
        if index < N {
            let expected = end - types[index].size;
            return Self::fail(Mismatch::Offset { index, expected, actual: offsets[index] });
        }
        let size = (end + align_mask) & !align_mask;
        if size != size_of::<T>() || align_mask + 1 != align_of::<T>() {
            Self::fail(Mismatch::Shape(Shape { size, align: align_mask + 1 }));
        }
    }

    /// The same and `no_padding`. Numbers without holes pass both in one loop.
    #[track_caller]
    pub const fn solid_offsets<const N: usize>(offsets: [usize; N]) {
        let types = T::BRIEF.2;
        let mut end = 0;
        let mut align_mask = 0;
        let mut index = 0;
        while index < N {
            let Type { size, align, contents } = types[index];
            align_mask |= align - 1;
            if offsets[index] != end || end & (align - 1) != 0 || !contents.solid {
                break;
            }
            end += size;
            index += 1;
        }
        if index < N || end != size_of::<T>() || align_mask + 1 != align_of::<T>() {
            Self::offsets(offsets);
            enforce(&layout_as::<CStruct, T>(), Rule::NoPadding);
        }
    }

    #[track_caller]
    const fn fail(mismatch: Mismatch) {
        fail(&outline::<CStruct, T>(), mismatch);
    }
}

/// A generic type has no item to check each instantiation in, so its description passes through here.
#[track_caller]
pub const fn verified(layout: Layout) -> Layout {
    verify(&layout);
    layout
}

#[track_caller]
const fn verify(layout: &Layout) {
    let form = layout.head.form;
    // An enum that can have no value gets neither a tag nor its alignment, whatever its repr.
    let mismatch = match (form.kind, form.repr) {
        (Kind::Struct, Repr::C) => c_struct(layout),
        (Kind::Enum, _) if layout.head.size == 0 && layout.fields().total_size() == 0 => None,
        (Kind::Enum, Repr::Rust) => payloads_fit(layout),
        (Kind::Union, Repr::C) | (Kind::Enum, _) => overlaid(layout),
        (Kind::Struct | Kind::Union, _) => compilers_choice(layout),
    };
    if let Some(mismatch) = mismatch {
        fail(layout, mismatch);
    }
}

#[track_caller]
const fn fail(layout: &Layout, mismatch: Mismatch) {
    let mut buffer = [0; MESSAGE_BYTES];
    let mut out = Text::new(&mut buffer);
    explain(&mut out, layout, mismatch);
    panic!("{}", out.as_str());
}

const fn c_struct(layout: &Layout) -> Option<Mismatch> {
    let Layout { types, offsets, .. } = *layout;
    let pack_mask = layout.head.form.pack - 1;
    let count = types.len();
    let mut end = 0;
    let mut align_mask = layout.head.form.min_align - 1;
    let mut index = 0;
    while index < count {
        let offset = place!(types[index], end, align_mask, pack_mask);
        if offset != offsets[index] {
            return Some(Mismatch::Offset { index, expected: offset, actual: offsets[index] });
        }
        index += 1;
    }
    let shape = Shape { size: (end + align_mask) & !align_mask, align: align_mask + 1 };
    same_shape(layout, shape)
}

const fn same_shape(layout: &Layout, shape: Shape) -> Option<Mismatch> {
    if shape.size == layout.head.size && shape.align == layout.head.align {
        None
    } else {
        Some(Mismatch::Shape(shape))
    }
}

const fn overlaid(layout: &Layout) -> Option<Mismatch> {
    let mut index = 0;
    while matches!(layout.kind(), Kind::Union) && index < layout.offsets.len() {
        if layout.offsets[index] != 0 {
            return Some(Mismatch::Offset { index, expected: 0, actual: layout.offsets[index] });
        }
        index += 1;
    }
    same_shape(layout, overlaid_shape(layout))
}

/// The size and alignment that the rules give a union or an enum with a `repr`.
const fn overlaid_shape(layout: &Layout) -> Shape {
    let start = layout.form().as_enum(layout.types).start();
    let mut whole = start;
    let mut index = 0;
    while let Some(Fields { start: first, end, .. }) = Fields::alternative(layout, index) {
        let mut cursor = start;
        cursor.push_all(layout.types.split_at(end).0.split_at(first).1);
        whole.overlay(cursor);
        index += 1;
    }
    whole.shape()
}

/// Without a `repr`, all that must hold is that each variant fits.
const fn payloads_fit(layout: &Layout) -> Option<Mismatch> {
    let size = layout.form().as_enum(layout.types).largest_payload_below(usize::MAX);
    let needed = Shape { size, align: overlaid_shape(layout).align };
    if needed.size <= layout.size() && needed.align <= layout.align() {
        None
    } else {
        Some(Mismatch::Shape(needed))
    }
}

/// What the Reference promises of any struct or union, whatever order the compiler chose.
const fn compilers_choice(layout: &Layout) -> Option<Mismatch> {
    let Layout { types, offsets, head, .. } = *layout;
    let pack_mask = head.form.pack - 1;
    let count = types.len();
    let is_struct = matches!(head.form.kind, Kind::Struct);
    // One bit per byte finds overlaps in a small struct, which spares it a sort.
    let use_bits = is_struct && head.size < 128;
    let mut index = 0;
    let mut taken = 0u128;
    let mut align_mask = 0;
    while index < count {
        let ty = &types[index];
        let mut end = offsets[index];
        let offset = place!(*ty, end, align_mask, pack_mask);
        if offset != offsets[index] || end > head.size || align_mask >= head.align {
            return Some(Mismatch::Impossible(index));
        }
        if use_bits {
            let bytes = (1 << end) - (1 << offset);
            if taken & bytes != 0 {
                return Some(Mismatch::Impossible(index));
            }
            taken |= bytes;
        }
        index += 1;
    }
    match head.form.repr {
        Repr::Transparent => {
            same_shape(layout, Shape { size: layout.fields().total_size(), align: align_mask + 1 })
        }
        _ if is_struct && !use_bits => overlap(layout),
        _ => None,
    }
}

const fn overlap(layout: &Layout) -> Option<Mismatch> {
    let mut sequence = Sequence::range(0, layout.types.len());
    sequence.sort(layout.types, 0, sequence.len, Key::Offset(layout.offsets));
    let mut position = 0;
    let mut covered = 0;
    while position < sequence.len {
        let index = sequence.index_at(position);
        let offset = layout.offsets[index];
        let size = layout.types[index].size;
        if size > 0 {
            if offset < covered {
                return Some(Mismatch::Impossible(index));
            }
            covered = offset + size;
        }
        position += 1;
    }
    None
}

const fn explain(out: &mut Text, layout: &Layout, mismatch: Mismatch) {
    say!(out, "the compiler lays out ", layout);
    say!(out, " differently from the definition that the derive saw\n\n  ");
    match mismatch {
        Mismatch::Offset { index, expected, actual } => {
            let field = layout.field_at(index);
            say!(out, field, " should be at offset ", expected, ", but is at ", actual);
        }
        Mismatch::Shape(Shape { size, align }) => {
            say!(out, "it should have size ", size, " and alignment ", align);
            say!(out, ", but has size ", layout.size(), " and alignment ", layout.align());
        }
        Mismatch::Impossible(index) => {
            let field = layout.field_at(index);
            say!(out, field, " is at offset ", field.offset, ", where a field of size ");
            say!(out, field.size(), " and alignment ", field.align(), " doesn't fit");
        }
    }
    say!(out, "\n\n  help: if an attribute macro changes this type, put it above");
    say!(out, " #[derive(LayoutReport)]");
}
