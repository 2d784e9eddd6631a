//! Reading the standard library's types.
//!
//! Wide pointers, `String` and `Vec` are left out, since nothing says which word is which.

#[cfg(feature = "alloc")]
use alloc::boxed::Box;
use core::cell::Cell;
use core::cmp::Reverse;
use core::mem::ManuallyDrop;
use core::num::{NonZero, Saturating, Wrapping};
use core::ptr::{self, NonNull};

use super::byte::{Byte, Dump, Path, skippable};
use crate::std_lists::{each_arity, each_atomic};

/// Types that are stored as another value that safe code can get from them.
macro_rules! stored_as {
    ($($(#[$cfg:meta])* [$($param:tt)*] $ty:ty: |$this:ident| $stored:expr;)*) => {$(
        $(#[$cfg])*
        impl<$($param)*> Dump for $ty {
            fn byte_at(&self, offset: usize, path: &mut Path<'_>) -> Byte {
                let $this = self;
                Dump::byte_at(&$stored, offset, path)
            }
        }
    )*};
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Dump for $number {
            fn byte_at(&self, offset: usize, _: &mut Path<'_>) -> Byte {
                Byte::of(&self.to_ne_bytes(), offset)
            }
        }
    )*};
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        numbers!($int);
        stored_as! {
            [] NonZero<$int>: |this| this.get();
            [] Option<NonZero<$int>>: |this| this.map_or(0, NonZero::get);
        }
    )*};
}

macro_rules! atomic {
    ([$($param:tt)*] $atomic:ty, $value:ty) => {
        stored_as!([$($param)*] $atomic: |this| this.load(core::sync::atomic::Ordering::Relaxed););
    };
}

/// A pointer that is never null, and its `Option`, in which `None` is null.
macro_rules! non_null {
    ($($(#[$cfg:meta])* [$($param:tt)*] $ty:ty: |$this:ident| $address:expr;)*) => {$(
        stored_as! {
            $(#[$cfg])* [$($param)*] $ty: |$this| $address;
            $(#[$cfg])* [$($param)*] Option<$ty>: |this| this.as_ref().map_or(0, |$this| $address);
        }
    )*};
}

macro_rules! function_pointers {
    ($($arg:ident)*) => {
        non_null! {
            [R, $($arg),*] fn($($arg),*) -> R: |this| *this as usize;
            [R, $($arg),*] extern "C" fn($($arg),*) -> R: |this| *this as usize;
            [R, $($arg),*] unsafe extern "C" fn($($arg),*) -> R: |this| *this as usize;
        }
    };
}

numbers!(f32 f64);
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
each_arity!(function_pointers: A B C D);
each_atomic!(atomic);

non_null! {
    [T] NonNull<T>: |this| this.addr().get();
    [T] &T: |this| ptr::from_ref::<T>(this).addr();
    [T] &mut T: |this| ptr::from_ref::<T>(this).addr();
    #[cfg(feature = "alloc")]
    [T] Box<T>: |this| ptr::from_ref::<T>(this).addr();
}

stored_as! {
    [] bool: |this| u8::from(*this);
    [] char: |this| u32::from(*this);
    [] NonZero<char>: |this| this.get();
    [] str: |this| *this.as_bytes();
    [T] *const T: |this| this.addr();
    [T] *mut T: |this| this.addr();
    [T: Dump + Copy] Cell<T>: |this| this.get();
    [T: Dump] ManuallyDrop<T>: |this| **this;
    [T: Dump] Wrapping<T>: |this| this.0;
    [T: Dump] Saturating<T>: |this| this.0;
    [T: Dump] Reverse<T>: |this| this.0;
    [T: Dump, const N: usize] [T; N]: |this| *this.as_slice();
}

impl<T: Dump> Dump for [T] {
    fn byte_at(&self, offset: usize, path: &mut Path<'_>) -> Byte {
        let index = offset / size_of::<T>();
        let size = size_of_val(self);
        // A word of bytes reads better as one name than as eight.
        let mut byte = if size_of::<T>() == 1 {
            if size > size_of::<usize>() {
                path.push(format_args!("[{index}..]"));
            }
            Byte { remaining: size - offset, ..self[index].byte_at(0, &mut Path::silent()) }
        } else {
            path.push(format_args!("[{index}]"));
            self[index].byte_at(offset % size_of::<T>(), path)
        };
        byte.skippable = byte.skippable.max(skippable(offset, size));
        byte
    }
}
