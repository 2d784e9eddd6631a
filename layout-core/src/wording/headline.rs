//! The line above a table.

use crate::model::Repr;
use crate::placement::Packing;
use crate::strings::same_bytes;
use crate::text::{Piece, Text, say};

#[derive(Clone, Copy)]
pub struct Headline<'a> {
    pub size: usize,
    pub align: Option<usize>,
    pub tail_stride: Option<usize>,
    pub packing: Packing,
    /// `struct`, `enum` and so on.
    pub kind: &'a str,
    pub declared: Declared<'a>,
}

#[derive(Clone, Copy)]
pub enum Declared<'a> {
    /// `integer` is the `u8` of `repr(u8)`, or empty.
    InRust {
        repr: Repr,
        integer: &'a str,
    },
    InC,
    Unknown,
}

impl Piece<Headline<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        let Headline { size, align, tail_stride, packing, kind, declared } = self.0;
        say!(out, "size ", size);
        match (tail_stride, align) {
            (Some(stride), Some(align)) if stride % align == 0 => say!(out, " + ", stride, "n"),
            (Some(stride), _) => {
                say!(out, " when empty, ", stride, " more per element, rounded up")
            }
            (None, _) => {}
        }
        match align {
            Some(align) => say!(out, ", alignment ", align, ", "),
            None => say!(out, ", alignment unknown, "),
        }
        match declared {
            Declared::InC => say!(out, "C ", kind),
            Declared::Unknown => say!(out, kind),
            Declared::InRust { repr: Repr::C, integer } if !integer.is_empty() => {
                say!(out, "repr(C, ", integer)
            }
            Declared::InRust { repr: Repr::Primitive, integer } => say!(out, "repr(", integer),
            Declared::InRust { repr: Repr::C, .. } => say!(out, "repr(C"),
            Declared::InRust { repr: Repr::Rust, .. } => say!(out, "repr(Rust"),
            Declared::InRust { repr: Repr::Transparent, .. } => say!(out, "repr(transparent"),
        }
        match packing.pack {
            Packing::UNPACKED => {}
            1 => say!(out, ", packed"),
            pack => say!(out, ", packed(", pack, ")"),
        }
        if packing.min_align > 1 {
            say!(out, ", align(", packing.min_align, ")");
        }
        match declared {
            Declared::InRust { .. } if same_bytes(kind.as_bytes(), b"struct") => say!(out, ")"),
            Declared::InRust { .. } => say!(out, ") ", kind),
            Declared::InC | Declared::Unknown => {}
        }
    }
}
