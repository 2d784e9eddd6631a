//! What `diff` needs of an inventory.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use layout_core::Repr;

use super::inventory::Crate;
use super::name::TypeName;
use super::omission::Gap;
use super::span::Span;
use super::summary::ReprName;
use super::types::{Kind, Role};
use crate::words::{count, quoted};

pub struct Snapshot {
    pub target: String,
    /// The listed types, and all that they hold by value.
    pub types: Vec<Outline>,
    pub blind_spots: Vec<BlindSpot>,
    /// As in `Inventory`.
    pub shadowing_names: BTreeMap<Crate, BTreeSet<String>>,
    /// The text of each file that defines one of the user's types, by its path in their spans.
    pub sources: BTreeMap<PathBuf, String>,
}

/// Something that a comparison doesn't cover.
#[derive(PartialEq)]
pub enum BlindSpot {
    /// A part of the input that the options exclude.
    Gap(Gap),
    /// The message of an extraction failure.
    Failure(String),
    /// The types that have no fixed size, or are of an unsupported language.
    LeftOut(Vec<String>),
    WithoutInstances(Vec<String>),
    /// The target has no DWARF.
    OnlyDerived,
    /// The revision has none of the selected crates.
    NoCrates,
    /// The revision's build read this file of the working tree, in place of its own.
    WorkingTreeFile(PathBuf),
}

impl BlindSpot {
    /// Whether it may hide the growth of a type that should have been compared.
    pub fn is_failure(&self) -> bool {
        match self {
            BlindSpot::Failure(_) | BlindSpot::WorkingTreeFile(_) => true,
            BlindSpot::Gap(_)
            | BlindSpot::LeftOut(_)
            | BlindSpot::WithoutInstances(_)
            | BlindSpot::OnlyDerived
            | BlindSpot::NoCrates => false,
        }
    }
}

impl fmt::Display for BlindSpot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_examples = |names: &[String], noun: &str| match names {
            [first, _, _, ..] => format!("{}, such as `{first}`", count(names.len(), noun)),
            _ => quoted(names),
        };
        match self {
            BlindSpot::Gap(gap) => gap.fmt(f),
            BlindSpot::Failure(failure) => f.write_str(failure),
            BlindSpot::LeftOut(names) => {
                write!(f, "not compared, with no layout: {}", format_examples(names, "type"))
            }
            BlindSpot::WithoutInstances(names) => {
                write!(f, "not compared, with no instance: {}", format_examples(names, "generic"))
            }
            BlindSpot::OnlyDerived => f.write_str(
                "only the types with the derive are compared, as this target has no DWARF; use a `-gnu` target to compare all types",
            ),
            BlindSpot::NoCrates => f.write_str("none of the selected crates exists"),
            BlindSpot::WorkingTreeFile(file) => write!(
                f,
                "the build read `{}` from the working tree, so changes to it aren't reported",
                file.display()
            ),
        }
    }
}

impl Snapshot {
    pub fn without_crates(target: &str) -> Snapshot {
        Snapshot {
            target: target.to_owned(),
            types: Vec::new(),
            blind_spots: vec![BlindSpot::NoCrates],
            shadowing_names: BTreeMap::new(),
            sources: BTreeMap::new(),
        }
    }
}

pub struct Outline {
    pub name: TypeName,
    /// As the list's JSON has it.
    pub path: String,
    /// As the list's rows have it.
    pub label: String,
    pub owner: Owner,
    pub is_listed: bool,
    pub span: Option<Span>,
    pub kind: Kind,
    pub repr: Option<ReprName>,
    pub size: usize,
    pub align: Option<usize>,
    /// The size of a tag that a `repr` defines, or of one that is all there is.
    pub tag_size: Option<usize>,
    pub payloads: Vec<Payload>,
}

/// Whose definition decides a type's layout.
#[derive(PartialEq)]
pub enum Owner {
    /// A binary doesn't say which of the user's crates it is.
    User(Option<Crate>),
    Dependency(String),
    /// It follows from what its holder writes, as `Option<T>`, a tuple or an anonymous union does.
    Holder,
}

/// The members that exist together: a struct's fields, a variant's, a state's, or one of a union's.
pub struct Payload {
    /// Empty in a struct or a closure.
    pub name: String,
    pub members: Vec<Member>,
    /// A state's `await`.
    pub span: Option<Span>,
    /// The names of a state's locals that debug info lacks.
    pub shadowed: Vec<String>,
}

pub struct Member {
    pub name: String,
    pub role: Role,
    pub ty: String,
    pub offset: Option<usize>,
    pub bits: Option<Range<usize>>,
    /// A bit-field's is its width in whole bytes, wherever it lies.
    pub size: usize,
    pub align: Option<usize>,
    /// The index in the snapshot of its type, or of its elements' type.
    pub nested: Option<usize>,
}

impl Outline {
    /// Whether its fields' places are the language's promise, and not the compiler's choice.
    pub fn has_defined_offsets(&self) -> bool {
        self.repr.is_some_and(|ReprName(repr)| repr != Repr::Rust)
    }

    pub fn is_users(&self) -> bool {
        matches!(self.owner, Owner::User(_))
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.payloads.iter().flat_map(|payload| &payload.members)
    }

    pub fn largest_payload(&self) -> Option<&Payload> {
        self.payloads.iter().rev().max_by_key(|payload| payload.size())
    }
}

impl Payload {
    pub fn size(&self) -> usize {
        self.members.iter().map(|member| member.size).sum()
    }

    /// Where its last member ends, if the offsets are known.
    pub fn end(&self) -> Option<usize> {
        self.members.iter().try_fold(0, |end, member| Some(end.max(member.offset? + member.size)))
    }
}

impl Member {
    /// A bit-field's.
    pub fn width(&self) -> Option<usize> {
        self.bits.as_ref().map(ExactSizeIterator::len)
    }

    pub fn first_bit(&self) -> Option<usize> {
        self.bits.as_ref().map(|bits| bits.start).or(self.offset.map(|offset| offset * 8))
    }
}
