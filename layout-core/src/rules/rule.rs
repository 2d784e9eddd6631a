//! The list of rules.

use super::cache::{self, Elements};
use super::offset::Pin;
use super::same_as::{self, Mirror};
use super::size::{self, Limit};
use super::{no_padding, offset};
use crate::model::Layout;
use crate::text::{Text, room};

/// Enough for two tables and their notes, with every label at its longest.
pub(crate) const MESSAGE_BYTES: usize = room(48 * 1024);

/// One option of `#[layout(..)]`. Fields are given by index.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "not public API")]
pub enum Rule<'a> {
    NoPadding,
    Padding(usize),
    MaxPadding(usize),
    Size(usize),
    MaxSize(usize),
    Align(usize),
    /// With the nearest field before it that has an `offset` too.
    Offset(Pin, Option<Pin>),
    PaddingAfter(usize, usize),
    CacheLine,
    SameCacheLine {
        fields: &'a [usize],
    },
    SeparateCacheLines {
        fields: &'a [usize],
        arrays: &'a [Elements],
    },
    SameAs(Mirror<'a>),
    /// A rule whose number is written in hexadecimal, and is answered so.
    InHex {
        rule: &'a Rule<'a>,
    },
}

impl Rule<'_> {
    pub(crate) const fn name(&self) -> &'static str {
        match self {
            Rule::NoPadding => "no_padding",
            Rule::Padding(_) => "padding",
            Rule::MaxPadding(_) => "max_padding",
            Rule::Size(_) => "size",
            Rule::MaxSize(_) => "max_size",
            Rule::Align(_) => "align",
            Rule::Offset(..) => "offset",
            Rule::PaddingAfter(..) => "padding_after",
            Rule::CacheLine => "cache_line",
            Rule::SameCacheLine { .. } => "same_cache_line",
            Rule::SeparateCacheLines { .. } => "separate_cache_lines",
            Rule::SameAs(_) => "same_as",
            Rule::InHex { rule } => rule.name(),
        }
    }

    pub(crate) const fn check(self, out: &mut Text, layout: &Layout) {
        match self {
            Rule::NoPadding => no_padding::check(out, layout),
            Rule::Padding(bytes) => size::padding(out, layout, Limit::Exactly(bytes)),
            Rule::MaxPadding(bytes) => size::padding(out, layout, Limit::AtMost(bytes)),
            Rule::Size(bytes) => size::size(out, layout, Limit::Exactly(bytes)),
            Rule::MaxSize(bytes) => size::size(out, layout, Limit::AtMost(bytes)),
            Rule::Align(align) => size::align(out, layout, align),
            Rule::Offset(pin, earlier) => offset::offset(out, layout, pin, earlier),
            Rule::PaddingAfter(index, bytes) => {
                offset::padding_after(out, layout.field_at(index), bytes)
            }
            Rule::CacheLine => cache::line_size(out, layout),
            Rule::SameCacheLine { fields } => cache::same_line(out, layout, fields),
            Rule::SeparateCacheLines { fields, arrays } => {
                cache::separate_lines(out, layout, fields, arrays)
            }
            Rule::SameAs(mirror) => same_as::check(out, layout, &mirror),
            Rule::InHex { rule } => {
                out.is_hex = true;
                rule.check(out, layout)
            }
        }
    }
}
