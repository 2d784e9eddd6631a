//! Failing the build with a broken rule's message.

use crate::model::Layout;
use crate::rules::{Elements, MESSAGE_BYTES, Rule, is_plainly_solid, write_denial};
use crate::text::Text;

/// Fails the build unless `layout` keeps `rule`.
#[track_caller]
pub const fn enforce(layout: &Layout, rule: Rule) {
    if matches!(rule, Rule::NoPadding) && is_plainly_solid(layout) {
        return;
    }
    let mut buffer = [0; MESSAGE_BYTES];
    let out = &mut Text::new(&mut buffer);
    rule.check(out, layout);
    if out.len() > 0 {
        panic!("{}", out.as_str());
    }
}

/// Fails the build if there is an order to suggest. `sources` has each field as the user wrote it,
/// and `BYTES` is room for all of them and the rest of the message.
#[track_caller]
pub const fn deny_order<const BYTES: usize>(layout: &Layout, sources: &[&str]) {
    let Some(suggestion) = layout.suggest() else { return };
    let mut buffer = [0; BYTES];
    let out = &mut Text::new(&mut buffer);
    write_denial(out, layout, suggestion, sources);
    panic!("{}", out.as_str());
}

#[diagnostic::on_unimplemented(
    message = "`[..]` needs an array or a slice, and this field is a `{Self}`",
    note = "to keep the field as a whole apart from others, remove the `[..]`"
)]
pub trait Array {
    const STRIDE: usize;
    const COUNT: usize;
}

impl<T, const N: usize> Array for [T; N] {
    const STRIDE: usize = size_of::<T>();
    const COUNT: usize = N;
}

impl<T> Array for [T] {
    const STRIDE: usize = size_of::<T>();
    const COUNT: usize = usize::MAX;
}

pub const fn elements<A: Array + ?Sized>(field: usize) -> Elements {
    Elements { field, stride: A::STRIDE, count: A::COUNT }
}
