//! The sentences of a report, as plain values that both the library and `cargo layout` print.
//!
//! A const fn can't call a trait, so the two can't share a walk over a type. They share what is
//! said of each part instead: a const fn picks the value from numbers, and one `write` words it.

#![allow(missing_docs, reason = "not public API")]

mod headline;
mod notes;
mod rows;

use core::fmt;

pub use headline::{Declared, Headline};
pub use notes::{Gain, Misorder, Note, Padding, order};
pub use rows::{CacheLine, Expansion, Flag, HoleCause, Place, VariantHeading};

use crate::text::{Piece, Text};

/// Room for a sentence with two names at their longest.
const SENTENCE_BYTES: usize = 1024;

macro_rules! displayed {
    ($($value:ty),*) => {$(
        impl fmt::Display for $value {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut buffer = [0; SENTENCE_BYTES];
                let mut out = Text::new(&mut buffer);
                Piece(*self).write(&mut out);
                f.write_str(out.as_str())
            }
        }
    )*};
}

displayed!(
    CacheLine,
    Expansion,
    Flag,
    Gain,
    Headline<'_>,
    HoleCause<'_>,
    Misorder,
    Note<'_>,
    VariantHeading
);
