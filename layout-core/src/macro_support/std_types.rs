//! What is known about the standard library's types. Assertions have the compiler confirm each size.

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
use alloc::sync::Arc;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};
use core::cmp::Ordering;
use core::marker::{PhantomData, PhantomPinned};
use core::net::{Ipv4Addr, Ipv6Addr};
use core::num::NonZero;
use core::pin::Pin;
use core::ptr::NonNull;
use core::{ops, range};

use static_assertions::{assert_eq_align, assert_eq_size};

use super::described::{Described, Pointer, StandardPointer};
use super::known::{Known, array, plain, tuple, wrapper};
use crate::model::{Contents, Inside, Name, Number};
use crate::std_lists::{each_arity, each_atomic, each_wrapper};

/// A type without padding whose `Option` takes no more room than it does.
pub trait Niche: Known {
    /// The bytes that `None` sets.
    const NICHE: usize = size_of::<usize>();
}

impl<T: Niche> Known for Option<T> {
    const CONTENTS: &'static Contents = &match size_of::<Self>() - T::NICHE {
        0 => wrapper("Option<", T::CONTENTS),
        padding => Contents {
            inside: Inside::WideOption,
            padding,
            solid: false,
            ..wrapper("Option<", T::CONTENTS)
        },
    };
}

macro_rules! solid {
    ($inside:ident: $([$($param:tt)*] $ty:ty = $name:expr),* $(,)?) => {$(
        impl<$($param)*> Known for $ty {
            const CONTENTS: &'static Contents = &plain(Inside::$inside, Name::Word($name));
        }
    )*};
}

macro_rules! non_null {
    ($inside:ident: $([$($param:tt)*] $ty:ty = $name:expr),* $(,)?) => {$(
        solid!($inside: [$($param)*] $ty = $name);
        impl<$($param)*> Niche for $ty {}
    )*};
}

/// Types with values to spare in their only scalar, so that `None` sets every byte.
macro_rules! whole_niche {
    ($($ty:ty: $stored:ty),*) => {$(
        impl Niche for $ty {
            const NICHE: usize = size_of::<$stored>();
        }
        assert_eq_size!($stored, $ty, Option<$ty>);
    )*};
}

macro_rules! fundamental {
    ($($ty:ty = $name:literal),* $(,)?) => {$(
        impl<T: ?Sized> Described for $ty {
            type Role = Pointer;
        }
        impl<T: ?Sized> StandardPointer for $ty {
            const CONTENTS: &'static Contents = &plain(Inside::Pointer, Name::Word($name));
        }
        impl<T: ?Sized> Niche for $ty {}
    )*};
}

macro_rules! numbers {
    ($inside:ident: $($number:ident)*) => {$(
        impl Known for $number {
            const CONTENTS: &'static Contents = {
                static CONTENTS: Contents = plain(Inside::$inside, Name::Number(Number::$number));
                &CONTENTS
            };
        }
    )*};
}

macro_rules! integers {
    ($($int:ident)*) => {$(
        numbers!(Integer: $int);
        solid!(Integer: [] NonZero<$int> = concat!("NonZero<", stringify!($int), ">"));
        whole_niche!(NonZero<$int>: $int);
    )*};
}

macro_rules! atomic {
    ([$($param:ident)?] $atomic:ty, $value:ty) => {
        solid!(Plain: [$($param)?] $atomic = stringify!($atomic));
        const _: () = {
            $(type $param = u8;)?
            assert_eq_size!($atomic, $value);
        };
    };
}

/// These matter behind an alias. Where `fn` is written in the field, the derive sees it.
macro_rules! function_pointers {
    ($($arg:ident)*) => {
        non_null! { Pointer:
            [R, $($arg),*] fn($($arg),*) -> R = "fn",
            [R, $($arg),*] unsafe fn($($arg),*) -> R = "fn",
            [R, $($arg),*] extern "C" fn($($arg),*) -> R = "fn",
            [R, $($arg),*] unsafe extern "C" fn($($arg),*) -> R = "fn",
            [R, $($arg),*] extern "system" fn($($arg),*) -> R = "fn",
            [R, $($arg),*] unsafe extern "system" fn($($arg),*) -> R = "fn",
            [R, $($arg),*] extern "C-unwind" fn($($arg),*) -> R = "fn",
            [R, $($arg),*] unsafe extern "C-unwind" fn($($arg),*) -> R = "fn",
        }
    };
}

macro_rules! variadic_pointers {
    ($($arg:ident)*) => {
        non_null! { Pointer:
            [R, Z, $($arg),*] extern "C" fn(Z, $($arg,)* ...) -> R = "fn",
            [R, Z, $($arg),*] unsafe extern "C" fn(Z, $($arg,)* ...) -> R = "fn",
        }
    };
}

macro_rules! wrapped {
    ($name:ident $wrapper:ty) => {
        impl<T: Known> Known for $wrapper {
            const CONTENTS: &'static Contents =
                &wrapper(concat!(stringify!($name), "<"), T::CONTENTS);
        }
        const _: () = {
            type T = [u16; 3];
            assert_eq_size!($wrapper, T);
            assert_eq_align!($wrapper, T);
        };
    };
}

macro_rules! tuples {
    () => {};
    ($($element:ident)+) => {
        impl<$($element: Known),+> Known for ($($element,)+) {
            const CONTENTS: &'static Contents =
                &tuple(size_of::<Self>(), &[$((size_of::<$element>(), $element::CONTENTS)),+]);
        }
    };
}

/// Each `$range` has only public fields, which are all of type `T`.
macro_rules! ranges {
    ($($range:ty { $($field:ident),+ })*) => {$(
        impl<T: Known> Known for $range {
            const CONTENTS: &'static Contents = &Contents {
                inside: Inside::Range,
                ..tuple(size_of::<Self>(), &[$({
                    // Repeats this block for each `$field`, and fails to compile unless that is public.
                    let _ = core::mem::offset_of!(Self, $field);
                    (size_of::<T>(), T::CONTENTS)
                }),+])
            };
        }
    )*};
}

// Locks record this type as it is written, which `Name::Unknown` preserves.
impl Known for NonZero<char> {
    const CONTENTS: &'static Contents = &plain(Inside::Integer, Name::Unknown);
}
whole_niche!(NonZero<char>: u32);

ranges! {
    ops::Range<T> { start, end }
    ops::RangeFrom<T> { start }
    ops::RangeTo<T> { end }
    ops::RangeToInclusive<T> { end }
    range::Range<T> { start, end }
    range::RangeFrom<T> { start }
    range::RangeInclusive<T> { start, last }
    range::RangeToInclusive<T> { last }
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
numbers!(Float: f32 f64);
numbers!(Integer: bool char);
solid!(Integer: [] Ordering = "Ordering", [] core::sync::atomic::Ordering = "atomic::Ordering");
whole_niche!(bool: u8, char: u32, Ordering: u8, core::sync::atomic::Ordering: u8);
solid!(Plain: [] () = "()", [] PhantomPinned = "PhantomPinned", [T: ?Sized] PhantomData<T> = "PhantomData<_>");
// Each has as many values as its bytes can hold, so no byte is spare.
solid!(Plain: [] Ipv4Addr = "Ipv4Addr", [] Ipv6Addr = "Ipv6Addr");
assert_eq_size!(Ipv4Addr, u32);
assert_eq_size!(Ipv6Addr, u128);

solid!(Pointer: [T: ?Sized] *const T = "*const _", [T: ?Sized] *mut T = "*mut _");
non_null!(Pointer: [T: ?Sized] NonNull<T> = "NonNull<_>");
fundamental!(&T = "&_", &mut T = "&mut _", Pin<&T> = "Pin<&_>", Pin<&mut T> = "Pin<&mut _>");
assert_eq_size!(usize, *const u8, &u8, Option<&u8>, Option<NonNull<u8>>, fn(), Option<fn()>);
assert_eq_size!([usize; 2], *const [u8], &str, &dyn Send, Option<&str>);

each_arity!(function_pointers: A B C D E F G H I J K L);
each_arity!(variadic_pointers: A B C D E);
each_arity!(tuples: A B C D E F G H I J K L);
each_wrapper!(wrapped);
each_atomic!(atomic);

impl<T: Known, const N: usize> Known for [T; N] {
    const CONTENTS: &'static Contents = &array(T::CONTENTS, N);
}

#[cfg(feature = "alloc")]
const _: () = {
    fundamental!(Box<T> = "Box<_>", Pin<Box<T>> = "Pin<Box<_>>");
    non_null!(Pointer: [T: ?Sized] Rc<T> = "Rc<_>", [T: ?Sized] Pin<Rc<T>> = "Pin<Rc<_>>");
    non_null!(Plain: [] String = "String");
    impl<T> Known for Vec<T> {
        const CONTENTS: &'static Contents = &Contents::PLAIN;
    }
    impl<T> Niche for Vec<T> {}
    assert_eq_size!([usize; 3], String, Vec<u8>, Vec<u128>, Option<String>);
    assert_eq_size!(usize, Box<u8>, Option<Box<u8>>, Rc<u8>, Option<Rc<u8>>);
};

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
const _: () = {
    non_null!(Pointer: [T: ?Sized] Arc<T> = "Arc<_>", [T: ?Sized] Pin<Arc<T>> = "Pin<Arc<_>>");
    assert_eq_size!(usize, Arc<u8>, Option<Arc<u8>>);
};
