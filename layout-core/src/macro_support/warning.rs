//! `#[reorder]`'s warning.
//!
//! Stable Rust has no way to raise a warning from a constant, but constants can choose among impls,
//! and `unused_results` prints a type. The derive declares an empty type named after each field,
//! and these impls line those up in the suggested order.

use core::marker::PhantomData;

use super::described::{CStruct, Described, layout};
use crate::model::Layout;
use crate::placement::Reason;

/// Everything that the warning depends on. `Order` has the first fields' indices.
pub struct Plan<Order> {
    /// Selects an impl of `Says`.
    pub verdict: u8,
    pub before: usize,
    pub after: usize,
    pub order: Order,
}

/// An order of few fields. Each position takes a constant, and one that reads a field costs a
/// quarter less than one that indexes an array.
type Short = (
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
    usize,
);

const SILENT: u8 = 0;
const SHRINKS: u8 = 1;
const OBJC: u8 = 2;

pub const fn plan<const N: usize>(layout: &Layout) -> Plan<[usize; N]> {
    let Some((placement, reason)) = layout.suggest() else {
        return Plan { verdict: SILENT, before: 0, after: 0, order: [0; N] };
    };
    let mut order = [0; N];
    let mut position = 0;
    while position < N && position < layout.types.len() {
        order[position] = placement.sequence.index_at(position);
        position += 1;
    }
    let verdict = if matches!(reason, Reason::Objc) { OBJC } else { SHRINKS };
    Plan { verdict, before: layout.size(), after: placement.size(), order }
}

pub type ShortPlan = Plan<Short>;

pub const fn short_plan(layout: &Layout) -> ShortPlan {
    let Plan { verdict, before, after, order: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] } =
        plan(layout);
    Plan { verdict, before, after, order: (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p) }
}

/// A size shrinks by whole alignments, so most structs need no layout built to know that they can't.
pub const fn brief_plan<T: Described<Role = CStruct>>() -> ShortPlan {
    let mut types = T::BRIEF.2;
    let mut used = 0;
    while let [ty, rest @ ..] = types {
        used += ty.size;
        types = rest;
    }
    if size_of::<T>() < used + align_of::<T>() {
        return Plan {
            verdict: SILENT,
            before: 0,
            after: 0,
            order: (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
        };
    }
    short_plan(&layout::<T>())
}

pub struct Shrinks<const FROM: usize, const TO: usize, Order>(PhantomData<Order>);
pub struct ObjcSize<const MIRROR: usize, const OBJECT: usize, Order>(PhantomData<Order>);
/// Ends an order that is too long for rustc to print.
pub struct AndMore;

pub struct Verdict<const WHICH: u8>;

/// Choosing between inherent impls would do as well, but draws false errors from rust-analyzer.
pub trait Says<const BEFORE: usize, const AFTER: usize, Order> {
    /// Something to warn about, or else `()`.
    type Warning;
    const WARNING: Self::Warning;
}

impl<const BEFORE: usize, const AFTER: usize, Order> Says<BEFORE, AFTER, Order> for Verdict<0> {
    type Warning = ();
    const WARNING: () = ();
}

impl<const BEFORE: usize, const AFTER: usize, Order> Says<BEFORE, AFTER, Order> for Verdict<1> {
    type Warning = Shrinks<BEFORE, AFTER, Order>;
    const WARNING: Self::Warning = Shrinks(PhantomData);
}

impl<const BEFORE: usize, const AFTER: usize, Order> Says<BEFORE, AFTER, Order> for Verdict<2> {
    type Warning = ObjcSize<BEFORE, AFTER, Order>;
    const WARNING: Self::Warning = ObjcSize(PhantomData);
}

pub const fn advise<
    V: Says<BEFORE, AFTER, Order>,
    const BEFORE: usize,
    const AFTER: usize,
    Order,
>() -> V::Warning {
    V::WARNING
}

pub trait Nth<const INDEX: usize> {
    type Name;
}

pub type Pick<Names, const INDEX: usize> = <Names as Nth<INDEX>>::Name;

macro_rules! names {
    (@nth [$($all:ident)*] $index:literal $name:ident) => {
        impl<$($all),*> Nth<$index> for Names<$($all),*> {
            type Name = $name;
        }
    };
    ($all:tt $($index:literal $name:ident)*) => {
        /// Up to 16 names, or lists of them.
        pub struct Names<$($name = Unused),*>(PhantomData<($($name,)*)>);
        $(names!(@nth $all $index $name);)*
    };
}

pub struct Unused;

names!([A B C D E F G H I J K L M N O P] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L 12 M 13 N 14 O 15 P);
