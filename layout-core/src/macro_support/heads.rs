//! A type's own numbers: from the compiler, or by the rules where it refuses to tell.

use crate::model::{Form, Head, Repr, Type};
use crate::placement::{Cursor, Shape};

pub const fn shape<T>() -> Shape {
    Shape { size: size_of::<T>(), align: align_of::<T>() }
}

pub const fn head<T>(form: &'static Form) -> Head {
    Head { size: size_of::<T>(), align: align_of::<T>(), form }
}

// The two commonest forms are shared, which saves the compiler a constant for each type.
pub(super) static C_STRUCT: Form = Form::C;
static RUST_STRUCT: Form = Form { repr: Repr::Rust, ..Form::C };

pub const fn c_struct<T>() -> Head {
    Head { size: size_of::<T>(), align: align_of::<T>(), form: &C_STRUCT }
}

pub const fn rust_struct<T>() -> Head {
    Head { size: size_of::<T>(), align: align_of::<T>(), form: &RUST_STRUCT }
}

const fn place_all(form: &Form, types: &[Type]) -> Cursor {
    let mut cursor = Cursor::new(form.packing());
    cursor.push_all(types);
    cursor
}

/// The offset of a trailing slice, which `offset_of!` refuses.
pub const fn tail_offset(form: &Form, types: &[Type]) -> usize {
    place_all(form, types).end
}

/// The head of a struct that ends in a slice, which `size_of` refuses.
pub const fn unsized_head(form: &'static Form, types: &[Type]) -> Head {
    let Shape { size, align } = place_all(form, types).shape();
    Head { size, align, form }
}

/// The offsets of the `N` fields of the enum `T`, which `offset_of!` refuses.
pub const fn variant_offsets<T, const N: usize>(form: &Form, types: &[Type]) -> [usize; N] {
    let start = form.as_enum(types).start();
    let mut offsets = [0; N];
    let mut runs = form.variants;
    // An enum that can have no value may have no tag.
    while let (1.., [run, rest @ ..]) = (size_of::<T>(), runs) {
        let mut cursor = start;
        let mut index = run.start;
        while index < run.end {
            offsets[index] = cursor.push(&types[index]);
            index += 1;
        }
        runs = rest;
    }
    offsets
}

/// The `N` items of these batches, in one list.
pub const fn joined<T: Copy, const N: usize>(mut batches: &[&[T]]) -> [T; N] {
    let mut items = [batches[0][0]; N];
    let mut count = 0;
    while let [batch, rest @ ..] = batches {
        let mut index = 0;
        while index < batch.len() {
            items[count + index] = batch[index];
            index += 1;
        }
        count += index;
        batches = rest;
    }
    items
}
