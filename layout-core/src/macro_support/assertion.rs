//! The layouts of the types and futures that `assert_layout!` names.

use super::heads::head;
use crate::model::{Form, Layout, Origin};

/// `query` is what `cargo layout` knows the type by. With no fields, it can stand as the labels.
pub const fn foreign<T>(name: &'static str, query: &'static str) -> Layout {
    let form = &Form { origin: Origin::Assertion, ..Form::C };
    Layout { name, head: head::<T>(form), labels: query, types: &[], offsets: &[] }
}

/// The layout of what a closure returns. It is never called.
pub const fn foreign_future<T: Future>(
    name: &'static str,
    query: &'static str,
    _: &impl Fn() -> T,
) -> Layout {
    let form = &Form { origin: Origin::Future, ..Form::C };
    Layout { head: head::<T>(form), ..foreign::<T>(name, query) }
}

/// An argument of any type, for a call that is never made.
pub fn any<T>() -> T {
    unreachable!()
}
