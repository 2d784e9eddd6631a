//! Asking the compiler about the type that `same_as` names.

use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::known::Known;
use super::probe::{Fallback, Probe};
use super::unpromoted;
use crate::rules::Counterpart;
use crate::std_lists::each_arity;

/// Lets a pattern or a struct expression start with any way of writing a type.
pub type Same<T> = T;

/// Stands for the constant that first names each of the other type's fields or variants.
pub struct Gate<const OPEN: usize>;

pub const fn open_gate<T>(_: &[T]) -> usize {
    0
}

pub trait Pass<T> {
    type Type;
}

impl<T> Pass<T> for Gate<0> {
    type Type = T;
}

/// `T`, unless the gate's constant has an error. Then it is an erroneous type, of which rustc says
/// no more, so a wrong name gets one error and not one for each use.
pub type Checked<T, G> = <G as Pass<T>>::Type;

/// The other type, under a name that rustc prints when it lacks a field. Nothing can add to that
/// error, so the name has to say what to do.
pub struct Mirrored<T, Help: ?Sized>(PhantomData<Help>, T);

#[allow(non_camel_case_types, reason = "it is printed as the attribute is written")]
pub trait IfRenamedWrite {
    type same_as;
}

#[allow(non_camel_case_types, reason = "it is printed as the attribute is written")]
pub enum its_name_there {}

type WithHelp<T> = Mirrored<T, dyn IfRenamedWrite<same_as = its_name_there>>;

impl<T> Deref for WithHelp<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.1
    }
}

impl<T> DerefMut for WithHelp<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.1
    }
}

/// A field of the other type. No code can name that field's type, so a method call probes it: the
/// one here if the type is `Known`, and otherwise that of `Unseen`.
pub struct At<T>(pub *const T);

pub struct Seen<T>(PhantomData<T>);
pub struct Unseen<T>(PhantomData<T>);

impl<T: Known> At<T> {
    pub fn probe(self) -> Seen<T> {
        Seen(PhantomData)
    }
}

impl<T> Deref for At<T> {
    type Target = Unseen<T>;

    fn deref(&self) -> &Unseen<T> {
        &Unseen(PhantomData)
    }
}

impl<T> Unseen<T> {
    pub fn probe(&self) -> Unseen<T> {
        Unseen(PhantomData)
    }
}

pub trait Probed {
    const TYPE: Counterpart;
}

impl<T: Known> Probed for Seen<T> {
    const TYPE: Counterpart = Counterpart::of(&Probe::<T>::PROBED_TYPE);
}

impl<T> Probed for Unseen<T> {
    const TYPE: Counterpart = Counterpart::of(&<Probe<T> as Fallback>::PROBED_TYPE);
}

pub trait AllProbed {
    const TYPES: &'static [Counterpart];
}

macro_rules! all_probed {
    ($($field:ident)*) => {
        impl<$($field: Probed),*> AllProbed for ($($field,)*) {
            const TYPES: &'static [Counterpart] = unpromoted!([$($field::TYPE),*]);
        }
    };
}
each_arity!(all_probed: A B C D E F G H I J K L M N O P);

/// The types of up to 16 of a struct's fields, given a function that probes them.
pub const fn field_types<T, P: AllProbed>(_: fn(&WithHelp<T>) -> P) -> &'static [Counterpart] {
    P::TYPES
}

/// The type of a union's member, given a function that stores it. Pointing at one is unsafe.
pub const fn member_type<T, F, P: AllProbed>(
    _: fn(&mut WithHelp<T>, F) -> P,
) -> &'static [Counterpart] {
    P::TYPES
}

/// Gives a function that matches on the other type its parameter's type. It is never called.
pub const fn matching<T>(_: fn(&T)) {}
