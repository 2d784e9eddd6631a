//! A struct's last field, which alone may be unsized.

#![allow(missing_docs, reason = "not public API")]

use core::marker::PhantomData;

use crate::model::Type;

/// Everything that needs a struct to be sized goes through here, so that one that isn't gets one
/// error and not three.
#[diagnostic::on_unimplemented(
    message = "`{Self}` ends in the unsized type `{Last}`, which LayoutReport can't measure",
    label = "the only unsized fields that it takes are `[T]` and `str`, written out",
    note = "write the field as a slice or `str`, or put it behind a `Box` or a reference"
)]
pub trait EndsIn<Last: ?Sized> {
    type Whole;
    type Last;
}

#[diagnostic::do_not_recommend]
impl<Whole, Last> EndsIn<Last> for Whole {
    type Whole = Whole;
    type Last = Last;
}

// This never applies. With a single impl, rustc would use its types before checking its bounds,
// and go on to report each thing that is wrong with them.
#[diagnostic::do_not_recommend]
impl<Whole: ?Sized, Last: ?Sized> EndsIn<Last> for Whole
where
    Never<Whole>: Copy,
{
    type Whole = ();
    type Last = ();
}

pub struct Never<T: ?Sized>(PhantomData<T>);

/// A type that can end a `repr(C)` or transparent struct.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is written like a slice or `str`, but isn't one"
)]
pub trait SliceTail {
    type Element;
}

impl<T> SliceTail for [T] {
    type Element = T;
}

impl SliceTail for str {
    type Element = u8;
}

/// An unsized field while it is empty, with the contents of one element.
pub const fn empty_slice(element: Type) -> Type {
    Type { size: 0, ..element }
}
