//! The lines below a table.

use crate::cost::{Allocator, HeapBlock, Machine};
use crate::placement::Shape;
use crate::text::{Bytes, Label, Part, Piece, Text, say};

/// The pieces of the sentence that suggests an order. The names go after `OPENING`.
pub mod order {
    pub const OPENING: &str = "the order `";
    /// A `Gain` follows.
    pub const TAKES: &str = "` takes ";
    pub const IS_CLANGS: &str = "` is the one that clang gives this object";
}

/// What is wrong with a struct's order. It follows the struct's name.
#[derive(Clone, Copy)]
pub enum Misorder {
    Larger { size: usize, smallest: usize },
    NotClangs,
}

impl Piece<Misorder> {
    pub(crate) const fn write(self, out: &mut Text) {
        match self.0 {
            Misorder::Larger { size, smallest } => {
                say!(out, " takes ", size, " bytes, but ", smallest, " would do")
            }
            Misorder::NotClangs => {
                say!(out, " isn't in the order that clang gives this Objective-C object")
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Gain {
    pub before: usize,
    pub after: usize,
    /// Whether `after` may be less.
    pub is_bound: bool,
}

impl Piece<Gain> {
    pub(crate) const fn write(self, out: &mut Text) {
        let Gain { before, after, is_bound } = self.0;
        say!(out, if is_bound { "at most " } else { "" }, after, " bytes instead of ", before);
    }
}

#[derive(Clone, Copy)]
pub enum Note<'a> {
    Padding(Padding<'a>),
    ObjcInstance(usize),
    HeapBlock(Allocator, Option<HeapBlock>),
    /// The names and payloads of the two largest variants.
    LargestVariants([(&'a str, usize); 2]),
    /// Follows `BOXING` and the list of what to box.
    BoxingSaves {
        before: usize,
        after: usize,
    },
    HiddenTag,
    CompilersOrder,
    CompilerSaves {
        declared: usize,
        size: usize,
    },
    /// The size that size-descending order would take.
    ByAlignment(usize),
    /// What an order does to the heap block.
    BlockChange(Option<(Allocator, usize, usize)>),
    Consequences {
        drop_order: bool,
        positions: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Padding<'a> {
    pub own: Option<usize>,
    pub size: usize,
    /// The variant that has that much.
    pub variant: Option<&'a str>,
    pub inside: usize,
    /// If so, the list of those fields is to follow.
    pub has_unknown_fields: bool,
}

impl Note<'_> {
    pub const BOXING: &'static str = "boxing ";
    /// Stands before a variant that is boxed whole.
    pub const ALL_OF: &'static str = "all of ";

    pub const fn block_change(machine: &Machine, shape: Shape, size: usize) -> Note<'static> {
        Note::BlockChange(machine.block_change(shape, size))
    }

    pub const fn part(&self) -> Part {
        match self {
            Note::Padding(_)
            | Note::ObjcInstance(_)
            | Note::HeapBlock(..)
            | Note::LargestVariants(_) => Part::Detail,
            Note::BoxingSaves { .. } => Part::Help,
            Note::HiddenTag
            | Note::CompilersOrder
            | Note::CompilerSaves { .. }
            | Note::ByAlignment(_)
            | Note::BlockChange(_)
            | Note::Consequences { .. } => Part::Note,
        }
    }

    /// Writes it as a line of its own.
    pub(crate) const fn add_to(self, out: &mut Text) {
        out.start(self.part());
        say!(out, self);
    }
}

impl Piece<Note<'_>> {
    pub(crate) const fn write(self, out: &mut Text) {
        match self.0 {
            Note::Padding(padding) => write_padding(out, padding),
            Note::ObjcInstance(size) => say!(out, "Objective-C instance size: ", Bytes(size)),
            Note::HeapBlock(allocator, block) => write_heap_block(out, allocator, block),
            Note::LargestVariants(variants) => write_largest(out, variants),
            Note::BoxingSaves { before, after } => {
                say!(
                    out,
                    " would save about ",
                    Bytes(before - after),
                    " and leave ",
                    after,
                    " (an estimate)"
                )
            }
            Note::HiddenTag => {
                say!(out, "without a repr, the compiler doesn't reveal the tag or the offsets")
            }
            Note::CompilersOrder => {
                say!(
                    out,
                    "without repr(C), this order is the compiler's choice and isn't guaranteed"
                )
            }
            Note::CompilerSaves { declared, size } => {
                say!(out, "the compiler's order saves ", Bytes(declared - size));
                say!(out, " over declared order, which takes ", declared);
            }
            Note::ByAlignment(by_size) => {
                say!(out, "this order goes by alignment, as size-descending order would take ");
                say!(out, by_size, " bytes");
            }
            Note::BlockChange(None) => {
                say!(out, "the heap block may or may not shrink; no allocator model holds here")
            }
            Note::BlockChange(Some((allocator, before, after))) => {
                say!(out, "the heap block (", allocator.name());
                if before == after {
                    say!(out, ") stays at ", before, " bytes");
                } else {
                    say!(out, ") shrinks from ", before, " to ", after, " bytes");
                }
            }
            Note::Consequences { drop_order, positions } => {
                say!(out, "reordering changes the C ABI");
                say!(out, if drop_order { ", the drop order" } else { "" });
                say!(out, if positions { ", the tuple positions" } else { "" });
                say!(out, ", and any derived ordering, hash or serialised form");
            }
        }
    }
}

const fn write_heap_block(out: &mut Text, allocator: Allocator, block: Option<HeapBlock>) {
    say!(out, "heap block (", allocator.name(), "): ");
    match block {
        Some(block) => say!(out, Bytes(block.size()), ", slack ", block.slack()),
        None => say!(out, "unknown, as the model doesn't hold at this size, alignment or target"),
    }
}

const fn write_largest(out: &mut Text, [(first, most), (second, next)]: [(&str, usize); 2]) {
    say!(out, "largest variants: `", Label(first));
    match most - next {
        0 => say!(out, "` and `", Label(second), "` tie, with ", Bytes(most), " of fields"),
        gap => say!(out, "` has ", Bytes(gap), " more of fields than `", Label(second), "`"),
    }
}

const fn write_padding(
    out: &mut Text,
    Padding { own, size, variant, inside, has_unknown_fields }: Padding,
) {
    say!(out, "padding: ");
    match own {
        None => say!(out, "unknown"),
        Some(0) if has_unknown_fields => say!(out, "0 of its own"),
        Some(0) => say!(out, "none"),
        Some(own) => {
            say!(out, own, " of ", Bytes(size), " (");
            match own as u128 * 100 / size as u128 {
                0 => say!(out, "under 1%)"),
                percent => say!(out, percent, "%)"),
            }
            if let Some(variant) = variant {
                say!(out, " in `", Label(variant), "`");
            }
        }
    }
    match variant {
        _ if inside == 0 => {}
        // That may be another variant, so the two figures don't add up.
        Some(_) => say!(out, "; the most inside any variant's fields is ", Bytes(inside)),
        None => say!(out, ", and ", Bytes(inside), " inside fields"),
    }
    if has_unknown_fields {
        say!(out, "; unknown inside ");
    }
}
