//! What `same_as` compares of two fields besides their places: whether they hold the same kind of number.

use crate::model::{Contents, Inside, Name, Number, Type};
use crate::text::{Piece, Text, say};

/// What a field is made of, once arrays and wrappers are peeled off.
#[derive(Clone, Copy)]
pub(super) enum Scalar {
    Number(Number),
    /// An integer whose type has no number of its own, such as a `NonZero`.
    Integer,
    Pointer,
}

/// As much of a field's type as is compared. It points to nothing, so rustc validates it quickly.
#[derive(Clone, Copy)]
pub struct Counterpart {
    pub(super) size: usize,
    pub(super) scalar: Option<Scalar>,
    is_lone_byte: bool,
}

impl Counterpart {
    pub(crate) const fn of(ty: &Type) -> Counterpart {
        let is_lone_byte = ty.size == 1 && !matches!(ty.contents.name, Name::Array(..));
        Counterpart { size: ty.size, scalar: scalar(ty.contents), is_lone_byte }
    }
}

#[derive(Clone, Copy)]
enum Class {
    Signed,
    Unsigned,
    /// An integer that either sign may stand for.
    AnySign,
    Float,
    Pointer,
}

/// What the two are made of, if both are numbers or pointers and those differ.
pub(super) const fn differing(ours: Counterpart, theirs: Counterpart) -> Option<(Scalar, Scalar)> {
    let (Some(here), Some(there)) = (ours.scalar, theirs.scalar) else { return None };
    let agree = match (class(here, ours.is_lone_byte), class(there, theirs.is_lone_byte)) {
        (Class::Float, Class::Float) | (Class::Pointer, Class::Pointer) => true,
        (Class::Float | Class::Pointer, _) | (_, Class::Float | Class::Pointer) => false,
        (Class::Signed, Class::Unsigned) | (Class::Unsigned, Class::Signed) => false,
        _ => true,
    };
    // A tail has no size to show how large its elements are.
    let is_other_width = matches!(
        (ours.size, here, there),
        (0, Scalar::Number(here), Scalar::Number(there)) if here.size() != there.size()
    );
    if agree && !is_other_width { None } else { Some((here, there)) }
}

const fn scalar(contents: &Contents) -> Option<Scalar> {
    let mut name = &contents.name;
    while let Name::Array(inner, _) | Name::Around(_, inner, _) = name {
        name = inner;
    }
    match (contents.inside, name) {
        (Inside::Pointer, _) => Some(Scalar::Pointer),
        (Inside::Integer | Inside::Float, Name::Number(number)) => Some(Scalar::Number(*number)),
        (Inside::Integer, _) => Some(Scalar::Integer),
        _ => None,
    }
}

/// `c_char` is `i8` on some targets and `u8` on others, so an array of bytes has no sign.
const fn class(scalar: Scalar, is_lone_byte: bool) -> Class {
    use Number::*;
    match scalar {
        Scalar::Pointer => Class::Pointer,
        Scalar::Number(f32 | f64) => Class::Float,
        Scalar::Integer | Scalar::Number(bool) => Class::AnySign,
        Scalar::Number(u8 | i8) if !is_lone_byte => Class::AnySign,
        Scalar::Number(i8 | i16 | i32 | i64 | i128 | isize) => Class::Signed,
        Scalar::Number(u8 | u16 | u32 | u64 | u128 | usize | char) => Class::Unsigned,
    }
}

impl Piece<Scalar> {
    pub(super) const fn write(self, out: &mut Text) {
        match self.0 {
            Scalar::Number(number) => say!(out, "`", Number::NAMES[number as usize], "`"),
            Scalar::Integer => say!(out, "an integer"),
            Scalar::Pointer => say!(out, "a pointer"),
        }
    }
}
