//! What can be told of types that aren't `Known`, and what pointers point to.
//!
//! Each impl has a `Route` of its own, which keeps it from overlapping the others. No type may have
//! two routes, or rustc couldn't infer one.

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
use alloc::sync::Arc;
#[cfg(feature = "alloc")]
use alloc::{boxed::Box, rc::Rc};
use core::ffi::c_void;
use core::marker::PhantomData;
use core::ptr::NonNull;

use super::known::{Known, array, wrapper};
use crate::model::{Contents, LayoutReport, Name};
use crate::std_lists::each_wrapper;

pub trait Linked<Function, Route> {
    const CONTENTS: &'static Contents;
}

pub struct ByDerive;
pub struct ByKeyword;
pub struct ByOptionalKeyword;
pub struct ByPointee;
pub struct ByBorrows<Arguments>(PhantomData<Arguments>);
pub struct ByOptionalBorrows<Arguments>(PhantomData<Arguments>);
pub struct Within<Route>(PhantomData<Route>);

/// A derived type with any arguments.
impl<T: LayoutReport, Function> Linked<Function, ByDerive> for T {
    const CONTENTS: &'static Contents = &Contents::of(T::LAYOUT);
}

// No impl can cover all function pointers. The derive vouches that `Function` is one, as only a
// keyword can start that type, and these impls have the compiler confirm that the field holds it.
impl<Function> Linked<Function, ByKeyword> for Function {
    const CONTENTS: &'static Contents = <fn() as Known>::CONTENTS;
}

impl<Function> Linked<Function, ByOptionalKeyword> for Option<Function> {
    const CONTENTS: &'static Contents = <Option<fn()> as Known>::CONTENTS;
}

/// The `Function` of a field in whose type none is written.
pub enum NoFunction {}

/// A function pointer that takes references, which makes it another type than any that is `Known`.
pub trait Borrows<Arguments> {}

impl<T: Borrows<Arguments>, Arguments> Linked<NoFunction, ByBorrows<Arguments>> for T {
    const CONTENTS: &'static Contents = <fn() as Known>::CONTENTS;
}

impl<T: Borrows<Arguments>, Arguments> Linked<NoFunction, ByOptionalBorrows<Arguments>>
    for Option<T>
{
    const CONTENTS: &'static Contents = <Option<fn()> as Known>::CONTENTS;
}

/// One impl for each choice of the arguments that are references, marked by an array's length.
macro_rules! borrowing {
    ([$($param:ident)*] [$($done:ty,)*] $mark:ty, borrows;) => {
        impl<R, $($param: ?Sized),*> Borrows<$mark> for fn($($done),*) -> R {}
        impl<R, $($param: ?Sized),*> Borrows<$mark> for unsafe fn($($done),*) -> R {}
        impl<R, $($param: ?Sized),*> Borrows<$mark> for extern "C" fn($($done),*) -> R {}
        impl<R, $($param: ?Sized),*> Borrows<$mark> for unsafe extern "C" fn($($done),*) -> R {}
    };
    ($params:tt $done:tt $mark:ty, owns;) => {};
    ($params:tt [$($done:ty,)*] $mark:ty, $state:ident; $next:ident $($rest:ident)*) => {
        borrowing!($params [$($done,)* $next,] [$mark; 0], $state; $($rest)*);
        borrowing!($params [$($done,)* &$next,] [$mark; 1], borrows; $($rest)*);
        borrowing!($params [$($done,)* &mut $next,] [$mark; 2], borrows; $($rest)*);
    };
}
borrowing!([A] [] (), owns; A);
borrowing!([A B] [] (), owns; A B);
borrowing!([A B C] [] (), owns; A B C);
impl<A: ?Sized, R: ?Sized> Borrows<u8> for fn(&A) -> &R {}
impl<A: ?Sized, R: ?Sized> Borrows<u16> for fn(&mut A) -> &mut R {}

impl<T: Linked<Function, Route>, Function, Route, const N: usize> Linked<Function, Within<Route>>
    for [T; N]
{
    const CONTENTS: &'static Contents = &array(T::CONTENTS, N);
}

macro_rules! wrapped {
    ($name:ident $wrapper:ty) => {
        impl<T: Linked<Function, Route>, Function, Route> Linked<Function, Within<Route>>
            for $wrapper
        {
            const CONTENTS: &'static Contents =
                &wrapper(concat!(stringify!($name), "<"), T::CONTENTS);
        }
    };
}
each_wrapper!(wrapped);

/// A type that can be named without its layout, which may well hold the pointer.
pub trait Pointee {
    const NAME: &'static Name;
}

impl<T: LayoutReport + ?Sized> Pointee for T {
    const NAME: &'static Name = &Name::Word(T::__NAME);
}

macro_rules! pointees {
    ($($ty:ty)*) => {$(
        impl Pointee for $ty {
            const NAME: &'static Name = &Name::Word(stringify!($ty));
        }
    )*};
}

pointees!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char str c_void);

impl<T: Pointee> Pointee for [T] {
    const NAME: &'static Name = &Name::Around("[", T::NAME, "]");
}

impl<T: Pointee, const N: usize> Pointee for [T; N] {
    const NAME: &'static Name = &Name::Array(T::NAME, N);
}

impl<T: Pointee + ?Sized> Pointee for *const T {
    const NAME: &'static Name = &Name::Around("*const ", T::NAME, "");
}

impl<T: Pointee + ?Sized> Pointee for *mut T {
    const NAME: &'static Name = &Name::Around("*mut ", T::NAME, "");
}

macro_rules! pointers {
    ($($(#[$cfg:meta])* $open:literal $ty:ty, $close:literal;)*) => {$(
        $(#[$cfg])*
        impl<T: Pointee + ?Sized, Function> Linked<Function, ByPointee> for $ty {
            const CONTENTS: &'static Contents = &Contents {
                name: Name::Around($open, T::NAME, $close),
                ..*<Self as Known>::CONTENTS
            };
        }
    )*};
}

pointers! {
    "*const " *const T, "";
    "*mut " *mut T, "";
    "&" &T, "";
    "&mut " &mut T, "";
    "NonNull<" NonNull<T>, ">";
    "Option<&" Option<&T>, ">";
    "Option<&mut " Option<&mut T>, ">";
    "Option<NonNull<" Option<NonNull<T>>, ">>";
    #[cfg(feature = "alloc")] "Box<" Box<T>, ">";
    #[cfg(feature = "alloc")] "Option<Box<" Option<Box<T>>, ">>";
    #[cfg(feature = "alloc")] "Rc<" Rc<T>, ">";
    #[cfg(all(feature = "alloc", target_has_atomic = "ptr"))] "Arc<" Arc<T>, ">";
}
