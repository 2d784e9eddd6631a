//! The messages for `cargo layout`, each in a buffer that is large enough.

use core::marker::PhantomData;

use super::format::{MARK, message};
use super::layouts::{longest_without_labels, write_layout, write_number, write_text, write_wide};
use crate::cost::Machine;
use crate::model::{Inside, Layout, Repr, Type};
use crate::placement::Shape;
use crate::rules::{MESSAGE_BYTES, Rule, write_denial};
use crate::strings::utf8;
use crate::text::{Text, room};

/// What only the compiler can say of a type, besides its layout. The derive prints the rest itself,
/// with the name and the labels, as const evaluation would pay for each byte.
pub struct About<'a> {
    pub module: &'a str,
    /// Asked only of a type with `#[reorder]`.
    pub is_copy: bool,
}

/// The compiler clears the whole buffer, so most types shouldn't pay for the widest.
const SMALL: usize = room(128 * 1024);
const LARGE: usize = room(8 * 1024 * 1024);
/// Nested layouts without an id are written out while this lasts, at their longest possible.
const INLINE_BUDGET: u64 = SMALL as u64 * 3 / 4;
/// No number, array of them or quarter of a header takes more than this.
const NUMBER_BYTES: u64 = 48;
pub const BRIEF_RECORD_BYTES: usize = 1536;

/// A record that the passing check writes, so that the failing one finds it in the incremental cache.
pub struct Draft<const BYTES: usize> {
    bytes: [u8; BYTES],
    /// 0 if it may not fit.
    len: usize,
}

pub const fn draft<const BYTES: usize>(layout: &Layout, about: &About) -> Draft<BYTES> {
    let mut draft = Draft { bytes: [0; BYTES], len: 0 };
    if longest_own(layout, about) <= BYTES as u64 && !has_inline(layout.types) {
        let out = &mut Text::for_tool(&mut draft.bytes);
        write_record(out, layout, about);
        draft.len = out.len();
    }
    draft
}

impl<const BYTES: usize> Draft<BYTES> {
    /// Const evaluation validates text byte by byte, so the cache has that done too.
    pub const fn text(&self) -> &str {
        utf8(self.bytes.split_at(self.len).0)
    }
}

/// Fails the build with a layout's record, which is the draft unless that is empty.
#[track_caller]
pub const fn record(draft: &str, layout: &Layout, about: &About) {
    if !draft.is_empty() {
        panic!("{}", draft);
    } else if longest_own(layout, about) + INLINE_BUDGET <= SMALL as u64 {
        record_within::<SMALL>(layout, about);
    } else {
        record_within::<LARGE>(layout, about);
    }
}

/// The record of a `repr(C)` struct that has no other attribute, if its fields are all numbers with
/// bytes. It takes so few steps that it needs no draft.
pub const fn encoded_numbers<'a>(
    buffer: &'a mut [u8; BRIEF_RECORD_BYTES],
    id: u64,
    Shape { size, align }: Shape,
    mut types: &[Type],
    about: &About,
) -> Option<&'a str> {
    if about.module.len() as u64 + (4 + types.len() as u64) * NUMBER_BYTES
        > BRIEF_RECORD_BYTES as u64
    {
        return None;
    }
    let mut text = Text::for_tool(buffer);
    let out = &mut text;
    start_record(out, about);
    write_wide(out, id as u128);
    out.push_compact(&[size, align, types.len(), Repr::C as usize, true as usize]);
    while let [ty, rest @ ..] = types {
        if ty.size == 0 || !write_number(out, ty) {
            return None;
        }
        types = rest;
    }
    Some(text.into_str())
}

/// The longest that a record can be without its nested layouts.
const fn longest_own(layout: &Layout, about: &About) -> u64 {
    longest_without_labels(layout) + about.module.len() as u64
}

const fn has_inline(mut types: &[Type]) -> bool {
    while let [ty, rest @ ..] = types {
        if matches!(ty.contents.inside, Inside::Derived(nested) if nested.head.form.id == 0) {
            return true;
        }
        types = rest;
    }
    false
}

#[track_caller]
const fn record_within<const BYTES: usize>(layout: &Layout, about: &About) {
    panic!("{}", encoded_record(&mut [0; BYTES], layout, about));
}

pub const fn encoded_record<'a>(buffer: &'a mut [u8], layout: &Layout, about: &About) -> &'a str {
    let mut out = Text::for_tool(buffer);
    write_record(&mut out, layout, about);
    out.into_str()
}

/// Fails the build with the name of a generic type that lists no instances.
#[track_caller]
pub const fn record_generic(name: &str) {
    let mut buffer = [0; MESSAGE_BYTES];
    let out = &mut Text::for_tool(&mut buffer);
    start(out, message::GENERIC);
    write_text(out, name);
    panic!("{}", out.as_str());
}

/// Fails the build for an `assert_layout!`, as a run that collects must leave no results.
#[track_caller]
pub const fn record_assertion() {
    let mut buffer = [0; 8];
    let out = &mut Text::for_tool(&mut buffer);
    start(out, message::ASSERTION);
    panic!("{}", out.as_str());
}

/// rustc names a generic constant that fails, with its arguments as it has resolved them.
pub struct Tell<FieldTypes, const ID: u64>(PhantomData<FieldTypes>);

impl<FieldTypes, const ID: u64> Tell<FieldTypes, ID> {
    pub const FIELD_TYPES: () = record_id(message::FIELD_TYPES, ID);
}

#[track_caller]
const fn record_id(message: usize, id: u64) {
    let mut buffer = [0; 64];
    let out = &mut Text::for_tool(&mut buffer);
    start(out, message);
    write_wide(out, id as u128);
    panic!("{}", out.as_str());
}

/// Fails the build unless `layout` keeps `rule`.
#[track_caller]
pub const fn record_failure(layout: &Layout, rule: Rule) {
    if let Some(text) = encoded_failure(&mut [0; MESSAGE_BYTES], layout, rule) {
        panic!("{}", text);
    }
}

pub const fn encoded_failure<'a>(
    buffer: &'a mut [u8],
    layout: &Layout,
    rule: Rule,
) -> Option<&'a str> {
    let mut out = Text::for_tool(buffer);
    let header = start_failure(&mut out, layout, rule.name());
    rule.check(&mut out, layout);
    if out.len() > header { Some(out.into_str()) } else { None }
}

/// `#[reorder(deny)]`, as `record_failure` would put it.
#[track_caller]
pub const fn record_denial<const BYTES: usize>(layout: &Layout, sources: &[&str]) {
    let Some(suggestion) = layout.suggest() else { return };
    let mut buffer = [0; BYTES];
    let out = &mut Text::for_tool(&mut buffer);
    start_failure(out, layout, "reorder");
    write_denial(out, layout, suggestion, sources);
    panic!("{}", out.as_str());
}

/// Fails the build if `#[reorder]` would warn, which tells the tool where the attribute stands.
#[track_caller]
pub const fn record_advice(layout: &Layout) {
    if layout.suggest().is_some() {
        record_id(message::ADVICE, layout.head.form.id);
    }
}

const fn start(out: &mut Text, message: usize) {
    out.push_bytes(const { MARK.as_bytes() });
    out.push_compact(&[message]);
}

const fn start_failure(out: &mut Text, layout: &Layout, rule: &str) -> usize {
    start(out, message::FAILURE);
    write_wide(out, layout.head.form.id as u128);
    write_text(out, rule);
    out.len()
}

const fn write_record(out: &mut Text, layout: &Layout, about: &About) {
    start_record(out, about);
    write_layout(out, layout, &mut { INLINE_BUDGET }, 0);
}

const fn start_record(out: &mut Text, about: &About) {
    let Machine { word, arch, system, .. } = Machine::TARGET;
    start(out, message::RECORD);
    out.push_compact(&[word, arch as usize, system as usize, about.is_copy as usize]);
    write_text(out, about.module);
}
