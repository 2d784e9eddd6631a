//! One byte of a value, and the trait that fetches it.

#![allow(missing_docs, reason = "only `Dump` is public API")]

use core::fmt::{self, Write};

/// A type whose bytes [`dump`](crate::dump()) can read. `#[layout(dump)]` implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be dumped",
    note = "if the type is yours, add #[derive(LayoutReport)] and #[layout(dump)] to it"
)]
pub trait Dump {
    /// The byte at `offset`. On the way to it, writes the names that lead there.
    #[doc(hidden)]
    fn byte_at(&self, offset: usize, path: &mut Path<'_>) -> Byte;
}

/// An array longer than this shows only its start and its end.
const LONG_ARRAY: usize = 128;
const SHOWN_START: usize = 64;
const SHOWN_END: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Value(u8),
    Padding,
    Unreadable,
}

#[derive(Clone, Copy)]
pub struct Byte {
    pub(super) content: Content,
    /// The bytes from here to the end of the number, pointer or hole that this one is part of.
    pub(super) remaining: usize,
    /// How many bytes from here on aren't worth a line each.
    pub(super) skippable: usize,
}

impl Byte {
    pub(super) fn of(bytes: &[u8], offset: usize) -> Byte {
        Byte {
            content: Content::Value(bytes[offset]),
            remaining: bytes.len() - offset,
            skippable: 0,
        }
    }

    pub(super) fn blank(content: Content, offset: usize, size: usize) -> Byte {
        Byte { content, remaining: size - offset, skippable: skippable(offset, size) }
    }

    pub fn unreadable(offset: usize, size: usize) -> Byte {
        Byte::blank(Content::Unreadable, offset, size)
    }
}

/// How much of a long run of like bytes can be left out, from `offset` on.
pub(super) fn skippable(offset: usize, size: usize) -> usize {
    if size > LONG_ARRAY && offset >= SHOWN_START {
        (size - SHOWN_END).saturating_sub(offset)
    } else {
        0
    }
}

/// Where the names that lead to a byte are written, if anywhere.
pub struct Path<'a> {
    out: Option<&'a mut dyn Write>,
    started: bool,
    result: fmt::Result,
}

impl<'a> Path<'a> {
    pub(super) fn silent() -> Path<'a> {
        Path { out: None, started: false, result: Ok(()) }
    }

    pub(super) fn to(out: &'a mut dyn Write) -> Path<'a> {
        Path { out: Some(out), ..Path::silent() }
    }

    pub(super) fn push(&mut self, step: fmt::Arguments<'_>) {
        if let (Some(out), Ok(())) = (&mut self.out, self.result) {
            self.result = out.write_fmt(step);
        }
        self.started = true;
    }

    pub(super) fn push_name(&mut self, name: &str) {
        let dot = if self.started { "." } else { "" };
        self.push(format_args!("{dot}{name}"));
    }

    pub(super) fn finish(mut self) -> fmt::Result {
        if !self.started {
            self.push_name("(whole)");
        }
        self.result
    }
}
