//! Finding out what a field's type is without requiring anything of it.
//!
//! Each probe has an inherent `PROBED_TYPE` for the types that it recognises. For any other, name
//! resolution falls through to the trait const of that name. Either is evaluated once per type.

use core::marker::PhantomData;

use super::described::Described;
use super::known::Known;
use super::links::Linked;
use super::unpromoted;
use crate::model::{Contents, Inside, Type};
use crate::std_lists::each_arity;

pub trait Fallback {
    const PROBED_TYPE: Type;
}

/// One probe for a tuple of fields that are all spelled as numbers. If one of those names stands for
/// a type that can't be seen into, none of them is seen.
pub struct Numbers<Tuple>(PhantomData<Tuple>);

pub trait Tuple {
    const SHAPES: &'static [Type];
}

macro_rules! tuples {
    ($($field:ident)*) => {
        impl<$($field),*> Tuple for ($($field,)*) {
            const SHAPES: &'static [Type] =
                unpromoted!([$(<Probe<$field> as Fallback>::PROBED_TYPE),*]);
        }
        impl<$($field: Known),*> Numbers<($($field,)*)> {
            pub const PROBED_TYPES: &'static [Type] = unpromoted!([$(Probe::<$field>::PROBED_TYPE),*]);
        }
    };
}
each_arity!(tuples: A B C D E F G H I J K L M N O P);

/// This trait is in scope within its own impls, so this fallback costs the expansion no import.
impl<T: Tuple> Described for Numbers<T> {
    type Role = ();
    const PROBED_TYPES: &'static [Type] = T::SHAPES;
}

/// Not a function, as only a constant can give the contents a `'static` home. Where it can, it
/// keeps the contents that it was given, as rustc needn't validate those that are in a static.
macro_rules! field_type {
    ($ty:ty, $contents:expr) => {{
        let (size, drops, given) = (size_of::<$ty>(), core::mem::needs_drop::<$ty>(), $contents);
        let contents = match size > 0 && drops == given.drops {
            true => given,
            false => {
                const {
                    &$crate::macro_support::known::fitted(
                        $contents,
                        size_of::<$ty>(),
                        core::mem::needs_drop::<$ty>(),
                    )
                }
            }
        };
        Type { size, align: align_of::<$ty>(), contents }
    }};
}
#[cfg(any(feature = "zerocopy", feature = "bytemuck"))]
pub(super) use field_type;

pub struct Probe<T>(PhantomData<T>);

impl<T: Known> Probe<T> {
    pub const PROBED_TYPE: Type = field_type!(T, T::CONTENTS);
}

pub(super) static UNSEEN: Contents = Contents::UNSEEN;

impl<T> Fallback for Probe<T> {
    const PROBED_TYPE: Type = field_type!(T, &UNSEEN);
}

/// Finds out whether a type is `Copy`, in the same way.
pub struct CopyProbe<T: ?Sized>(PhantomData<T>);

impl<T: Copy> CopyProbe<T> {
    pub const IS_COPY: bool = true;
}

pub trait NotCopy {
    const IS_COPY: bool = false;
}

impl<T: ?Sized> NotCopy for CopyProbe<T> {}

/// The second try. `Function` is a function pointer that is written somewhere in the field's type,
/// and rustc infers `Route`.
pub struct LinkProbe<T, Function, Route>(PhantomData<(T, Function, Route)>);

impl<T: Linked<Function, Route>, Function, Route> LinkProbe<T, Function, Route> {
    pub const PROBED_TYPE: Type = field_type!(T, T::CONTENTS);
}

impl<T, Function> Fallback for LinkProbe<T, Function, ()> {
    const PROBED_TYPE: Type = field_type!(T, &UNSEEN);
}

impl Type {
    /// The one of two probes of a type that saw more.
    pub const fn or(self, second: Type) -> Type {
        match (self.contents, second.contents) {
            (_, Contents { inside: Inside::Unseen, .. }) => self,
            (Contents { inside: Inside::Unseen, .. }, _)
            | (
                Contents { inside: Inside::Pointer, .. },
                Contents { inside: Inside::Pointer, .. },
            )
            | (Contents { solid: false, .. }, Contents { solid: true, .. })
            | (Contents { solid: false, complete: false, .. }, Contents { complete: true, .. }) => {
                second
            }
            _ => self,
        }
    }
}

/// A generic type's `N` fields, with some of them probed again at an instance's arguments.
pub const fn reprobed<const N: usize>(generic: &[Type], mut probes: &[(usize, Type)]) -> [Type; N] {
    let mut types = *generic.first_chunk().expect("the derive counted the fields");
    while let [(index, ty), rest @ ..] = probes {
        types[*index] = *ty;
        probes = rest;
    }
    types
}
