//! What a table says in its rows.

use core::ops::Range;

use crate::placement::reads;
use crate::text::{Bytes, Label, Piece, Text, say};

/// Why a hole is there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HoleCause<'a> {
    Alignment {
        field: &'a str,
        align: usize,
    },
    /// Under `repr(C)`, the fields of all variants start at this offset.
    VariantsStart(usize),
    CompilersChoice,
    RoundsUp(usize),
    LargerVariant,
    CompilersTail,
}

impl<'a> HoleCause<'a> {
    /// For a hole that ends at a field, which is placed by `align`.
    pub const fn before(
        hole: &Range<usize>,
        field: &'a str,
        align: Option<usize>,
        has_defined_tag: bool,
    ) -> HoleCause<'a> {
        match align {
            Some(align) if hole.start.next_multiple_of(align) == hole.end => {
                HoleCause::Alignment { field, align }
            }
            _ if has_defined_tag => HoleCause::VariantsStart(hole.end),
            _ => HoleCause::CompilersChoice,
        }
    }

    /// For a hole at the end of a type that has this alignment.
    pub const fn at_end(hole: &Range<usize>, align: Option<usize>, is_enum: bool) -> HoleCause<'a> {
        match align {
            Some(align) if hole.start.next_multiple_of(align) == hole.end => {
                HoleCause::RoundsUp(align)
            }
            _ if is_enum => HoleCause::LargerVariant,
            _ => HoleCause::CompilersTail,
        }
    }
}

impl Piece<HoleCause<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        match self.0 {
            HoleCause::Alignment { field, align } => {
                say!(out, "padding: `", Label(field), "` needs alignment ", align)
            }
            HoleCause::VariantsStart(at) => {
                say!(out, "padding: every variant's fields start at offset ", at)
            }
            HoleCause::CompilersChoice => say!(out, "padding: the compiler's choice"),
            HoleCause::RoundsUp(align) => {
                say!(out, "tail padding: the size rounds up to alignment ", align)
            }
            HoleCause::LargerVariant => say!(out, "tail padding: another variant is larger"),
            HoleCause::CompilersTail => say!(out, "tail padding: the compiler's choice"),
        }
    }
}

/// Something to know about one field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flag {
    /// The size of one element of a trailing slice.
    Stride(usize),
    PaddingInside {
        bytes: usize,
        complete: bool,
    },
    /// The alignment that it wants.
    Misaligned(usize),
    WordReads {
        reads: usize,
        fewest: usize,
    },
    CacheLines(usize),
}

/// Where a field lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub offset: usize,
    pub size: usize,
    pub align: Option<usize>,
}

impl Flag {
    pub const fn of_contents(
        stride: Option<usize>,
        bytes: usize,
        complete: bool,
    ) -> [Option<Flag>; 2] {
        [
            if let Some(stride) = stride { Some(Flag::Stride(stride)) } else { None },
            if bytes > 0 || !complete {
                Some(Flag::PaddingInside { bytes, complete })
            } else {
                None
            },
        ]
    }

    /// `word` is there for a packed type, and `cache_line` for a table that marks them.
    pub const fn of_place(
        place: Place,
        word: Option<usize>,
        cache_line: Option<usize>,
    ) -> [Option<Flag>; 3] {
        let Place { offset, size, align } = place;
        [
            match align {
                Some(align) if offset % align != 0 => Some(Flag::Misaligned(align)),
                _ => None,
            },
            match word {
                Some(word) if reads(offset, size, word) > size.div_ceil(word) => {
                    Some(Flag::WordReads {
                        reads: reads(offset, size, word),
                        fewest: size.div_ceil(word),
                    })
                }
                _ => None,
            },
            match cache_line {
                Some(line) if reads(offset, size, line) > 1 => {
                    Some(Flag::CacheLines(reads(offset, size, line)))
                }
                _ => None,
            },
        ]
    }
}

impl Piece<Flag> {
    pub(crate) const fn write(self, out: &mut Text) {
        match self.0 {
            Flag::Stride(stride) => say!(out, Bytes(stride), " per element"),
            Flag::PaddingInside { bytes: 0, .. } => say!(out, "padding inside unknown"),
            Flag::PaddingInside { bytes, complete } => {
                say!(
                    out,
                    Bytes(bytes),
                    " of padding inside",
                    if complete { "" } else { ", the rest unknown" }
                )
            }
            Flag::Misaligned(align) => say!(out, "misaligned: wants alignment ", align),
            Flag::WordReads { reads, fewest } => {
                say!(out, reads, " word reads instead of ", fewest)
            }
            Flag::CacheLines(lines) => say!(out, "spans ", lines, " cache lines"),
        }
    }
}

/// The mark before the first row of a cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CacheLine {
    pub index: usize,
    size: usize,
    /// Otherwise the row above reaches into it.
    starts_here: bool,
}

impl CacheLine {
    /// The mark for a row at `offset`, if that lies past the line `last` and within the type.
    pub const fn before(
        offset: usize,
        size: usize,
        last: usize,
        type_size: usize,
    ) -> Option<CacheLine> {
        if offset / size > last && offset < type_size {
            Some(CacheLine { index: offset / size, size, starts_here: offset.is_multiple_of(size) })
        } else {
            None
        }
    }
}

impl Piece<CacheLine> {
    pub(crate) const fn write(self, out: &mut Text) {
        let CacheLine { index, size, starts_here } = self.0;
        say!(out, "cache line ", index, if starts_here { " starts" } else { " started" });
        say!(out, " at offset ", index * size);
    }
}

/// What follows a variant's name.
#[derive(Clone, Copy, Debug)]
pub struct VariantHeading {
    pub payload: usize,
    pub padding: Option<usize>,
    pub sets_the_size: bool,
}

impl VariantHeading {
    pub const SETS_THE_SIZE: &str = "; sets the size";
}

impl Piece<VariantHeading> {
    pub(crate) const fn write(self, out: &mut Text) {
        say!(out, Bytes(self.0.payload), " of fields");
        if let Some(padding) = self.0.padding {
            say!(out, ", ", padding, " of padding");
        }
        if self.0.sets_the_size {
            say!(out, VariantHeading::SETS_THE_SIZE);
        }
    }
}

/// How much of a field's type an expanded table shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expansion {
    Nothing,
    FirstOfSlice,
    FirstOf(usize),
    Whole,
}

impl Expansion {
    /// Types that each hold two of the next have exponentially many rows, so expansion stops here.
    pub const MAX_ROWS: usize = 2000;
    pub const MAX_DEPTH: usize = 32;

    /// For a field that holds this many of a type. A trailing slice counts as none.
    pub const fn of(elements: usize) -> Expansion {
        match elements {
            0 => Expansion::FirstOfSlice,
            1 => Expansion::Whole,
            _ => Expansion::FirstOf(elements),
        }
    }
}

impl Piece<Expansion> {
    pub(crate) const fn write(self, out: &mut Text) {
        match self.0 {
            Expansion::Nothing => say!(out, "... not expanded, to keep the table short"),
            Expansion::FirstOfSlice => say!(out, "the first element:"),
            Expansion::FirstOf(elements) => say!(out, "the first of ", elements, " elements:"),
            Expansion::Whole => {}
        }
    }
}
