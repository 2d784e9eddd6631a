//! Why a hole is there.

use std::fmt;
use std::ops::Range;

use layout_core::__tool::wording::HoleCause;

use super::Item;
use crate::model::{Kind, Source, Tag, TypeDef};

/// The library's causes, and those that only debug info can show.
pub enum Cause<'a> {
    Shared(HoleCause<'a>),
    NewUnitOfBits(&'a str),
    LargerState,
    Unexplained { is_tail: bool, guess: &'static str },
}

/// The hole at `start`, and its cause. It is blamed on the most aligned field that starts at its
/// end, which may be a zero-sized one.
pub(super) fn hole<'a>(
    def: &'a TypeDef,
    start: usize,
    later: &[Item],
) -> (Range<usize>, Cause<'a>) {
    let has_bytes =
        |item: &&Item| item.size > 0 || item.field.is_some_and(|index| def.is_tail(index));
    let next = later.iter().find(has_bytes);
    let bytes = start..next.map_or(def.size, |item| item.offset).max(start);
    let there = later
        .iter()
        .skip_while(|item| item.offset < bytes.end)
        .take_while(|item| item.offset == bytes.end);
    let blamed =
        there.filter_map(|item| Some(&def.fields[item.field?])).max_by_key(|field| field.align);
    let shared = match (blamed, next) {
        (Some(field), _) => {
            let align = field.align.map(|align| align.min(def.packing.pack));
            HoleCause::before(&bytes, field.label(), align, matches!(def.tag, Tag::Defined(_)))
        }
        (None, Some(_)) => HoleCause::CompilersChoice,
        (None, None) => HoleCause::at_end(&bytes, def.align, def.kind == Kind::Enum),
    };
    let cause = match (shared, guess(def)) {
        (HoleCause::Alignment { field, .. }, _)
            if blamed.is_some_and(|field| field.bits.is_some()) =>
        {
            Cause::NewUnitOfBits(field)
        }
        (HoleCause::CompilersTail, _) if def.kind == Kind::Future => Cause::LargerState,
        (HoleCause::CompilersTail, Some(guess)) => Cause::Unexplained { is_tail: true, guess },
        (HoleCause::CompilersChoice, Some(guess)) => Cause::Unexplained { is_tail: false, guess },
        _ => Cause::Shared(shared),
    };
    (bytes, cause)
}

/// What may lie behind a hole that the rules don't explain, as the end of a sentence. `None` where
/// it can only be the compiler's choice.
fn guess(def: &TypeDef) -> Option<&'static str> {
    match (def.kind, def.source) {
        (Kind::Future, _) if def.lacks_locals() => Some(", or a local that the debug info lacks"),
        (Kind::Future, _) => Some(": the room of another state's locals"),
        (_, Source::C) if def.align.is_some() => {
            Some(": an attribute, or a bit-field without a name")
        }
        (_, Source::C) => Some(""),
        (_, Source::Derive(_) | Source::RustDebugInfo(_)) => None,
    }
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::Shared(cause) => cause.fmt(f),
            Cause::NewUnitOfBits(field) => {
                write!(f, "padding: `{field}` starts a new unit of bits")
            }
            Cause::LargerState => f.write_str("tail padding: another state is larger"),
            Cause::Unexplained { is_tail, guess } => {
                write!(f, "{}padding{guess}", if *is_tail { "tail " } else { "" })
            }
        }
    }
}
