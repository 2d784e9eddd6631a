//! What a row can be, and the words for what the library has none for.

use std::cmp::Reverse;
use std::fmt;

use layout_core::__tool::wording::{self, CacheLine, Expansion, VariantHeading};

use super::holes::Cause;
use crate::model::{Field, TypeDef, Value, Variant};
use crate::words::count;

pub struct Row<'a> {
    /// From the start of the outermost type.
    pub offset: Option<usize>,
    pub size: usize,
    pub kind: RowKind<'a>,
    /// A variant's rows, or those of a field's type.
    pub children: Vec<Row<'a>>,
}

pub enum RowKind<'a> {
    Tag(TagRow),
    Hole(Cause<'a>),
    UnusedBits(usize),
    Field(FieldRow<'a>),
    Variant(VariantRow<'a>),
    CacheLine(CacheLine),
    Expansion(Expansion),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct TagRow {
    /// What the tag holds in this variant, where the compiler chose that.
    pub value: Option<Value>,
    pub in_niche: bool,
}

pub struct FieldRow<'a> {
    pub holder: &'a TypeDef,
    pub index: usize,
    pub field: &'a Field,
    pub flags: Vec<Flag>,
    /// The type whose rows are the children.
    pub opened: Option<&'a TypeDef>,
    /// The element size, if it is a trailing slice.
    pub stride: Option<usize>,
}

pub struct VariantRow<'a> {
    pub index: usize,
    pub variant: &'a Variant,
    pub heading: VariantHeading,
    /// The bytes of a state's locals that debug info lacks.
    pub unexplained: usize,
    /// The future's size if this state's `await` were pinned.
    pub if_pinned: Option<usize>,
}

pub enum Flag {
    Shared(wording::Flag),
    Bits {
        width: usize,
        from: usize,
    },
    /// Which of the field's bytes the tag starts at.
    Niche(usize),
}

impl<'a> Row<'a> {
    pub(super) fn new(offset: Option<usize>, size: usize, kind: RowKind<'a>) -> Row<'a> {
        Row { offset, size, kind, children: Vec::new() }
    }

    /// A key that sorts the variant that sets the size first, and the others by their size.
    pub fn largest_first(&self) -> Reverse<(bool, usize)> {
        let sets_the_size =
            matches!(&self.kind, RowKind::Variant(row) if row.heading.sets_the_size);
        Reverse((sets_the_size, self.size))
    }
}

impl FieldRow<'_> {
    pub fn flags(&self) -> Vec<String> {
        self.flags.iter().map(Flag::to_string).collect()
    }
}

impl fmt::Display for TagRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("tag")?;
        self.value.iter().try_for_each(|value| write!(f, " {value}"))?;
        f.write_str(if self.in_niche { ", in a niche" } else { "" })
    }
}

impl fmt::Display for VariantRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = count(self.heading.payload, "byte");
        match (&self.variant.state, self.variant.span()) {
            (None, _) => return self.heading.fmt(f),
            (Some(_), Some(span)) => write!(f, "the `await` at {span} holds {bytes}")?,
            (Some(_), None) => write!(f, "{bytes} before it starts")?,
        }
        if self.unexplained > 0 {
            write!(f, ", and {} that are unexplained", self.unexplained)?;
        }
        f.write_str(if self.heading.sets_the_size { VariantHeading::SETS_THE_SIZE } else { "" })?;
        self.if_pinned.iter().try_for_each(|size| write!(f, "; ~{size} if pinned"))?;
        self.variant
            .shadowed()
            .iter()
            .try_for_each(|name| write!(f, "; a second `{name}` is missing from the debug info"))
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Flag::Shared(flag) => flag.fmt(f),
            Flag::Bits { width, from } => write!(f, "{} from bit {from}", count(*width, "bit")),
            Flag::Niche(byte) => write!(f, "has the tag's niche, at its byte {byte}"),
        }
    }
}
