//! Layouts. `None` is a figure that the source of facts doesn't know.

use std::ops::Range;
use std::sync::Arc;

use layout_core::__tool::{self as core, Machine, Packing, Shape};
use layout_core::Repr;
use serde::{Deserialize, Serialize};

use super::arena::TypeId;
use super::futures::State;
use super::name::TypeName;
use super::padding::Padding;
use super::span::Span;
use super::ty::Ty;
use super::value::Value;

#[derive(Clone)]
pub struct TypeDef {
    pub name: TypeName,
    pub kind: Kind,
    pub source: Source,
    /// The tag's type: the `u8` of `repr(u8)`, or empty.
    pub integer: String,
    pub size: usize,
    pub align: Option<usize>,
    pub packing: Packing,
    /// Whether it is a struct whose fields the C rules place, so that another order moves them.
    pub follows_c_rules: bool,
    pub tag: Tag,
    /// The element size of a trailing slice or flexible array, which is the last field.
    pub tail_stride: Option<usize>,
    /// In declared order, over all variants.
    pub fields: Vec<Field>,
    /// A future's are its states.
    pub variants: Vec<Variant>,
    pub span: Option<Span>,
    pub doc: String,
    /// Whether it is known to implement `Copy`.
    pub is_copy: bool,
    /// Whether it is in source that the user can change.
    pub is_editable: bool,
    pub policy: Policy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Struct,
    Union,
    Enum,
    Future,
    Closure,
}

/// What told us of a type, which decides what can be known of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Derive(Repr),
    /// It has every offset, and doesn't say what has a destructor. Only the source has a `repr`.
    RustDebugInfo(Option<Repr>),
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    None,
    /// The compiler didn't say where it is. How many bytes it takes may still be certain.
    Hidden {
        bytes: Option<usize>,
    },
    /// What a `repr` defines, at offset 0.
    Defined(Shape),
    At {
        offset: usize,
        size: usize,
    },
    /// Values that one variant's field can't have stand for the other variants.
    Niche {
        offset: usize,
        size: usize,
    },
}

/// What the user's attributes ask for, as against what is so.
#[derive(Clone)]
pub struct Policy {
    pub order: core::Policy,
    pub has_reorder: bool,
    /// `None` for the target's own.
    pub cache_line: Option<usize>,
    /// The rules that a smaller order would break, as written.
    pub pins: Vec<String>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub role: Role,
    /// The type as the source has it.
    pub written: String,
    /// The same at the holder's arguments, where that differs.
    pub concrete: Option<String>,
    /// The type as rustc prints it, which only the derive in one of the workspace's crates can tell.
    /// For a trailing slice, its element.
    pub full_type: Option<Box<str>>,
    pub resolved: Option<Resolved>,
    /// Only where mirrors are checked. For a trailing slice, its element.
    pub ty: Option<Arc<Ty>>,
    /// Whether it has `#[layout(opaque)]`.
    pub is_opaque: bool,
    pub offset: Option<usize>,
    /// A bit-field's offset and size are those of the bytes that it touches.
    pub size: usize,
    pub align: Option<usize>,
    /// A bit-field's bits, from the start of the holder.
    pub bits: Option<Range<usize>>,
    pub holds: Holds,
    /// The whole name of a `Box` from debug info, which is otherwise only a pointer.
    pub boxed: Option<Box<str>>,
    /// For a future's local, the user's `let` that declares it.
    pub binding: Option<Box<Span>>,
    /// The padding inside it. For a trailing slice, that of one element.
    pub inner: Padding,
    pub drops: bool,
    pub doc: String,
}

/// As much of a type's name as the derive's probes can see. The name of a derived type within it goes between the two.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resolved {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Named,
    /// A tuple's, whose name is its position.
    Positional,
    /// A C struct or union whose members count as its holder's.
    Anonymous,
    /// The future that a state is waiting for.
    Awaited,
    /// What `select!`, `join!` or the like keeps its futures in.
    Branches,
}

/// What a field's type is made of, once arrays and transparent wrappers are peeled off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holds {
    Unseen,
    Integer,
    Float,
    Pointer,
    /// Any other type of the standard library that has no padding.
    Plain,
    /// A type whose padding is counted, though it has no layout to show.
    Summed,
    Nested(TypeId),
    /// A type whose layout was left out for its length.
    Unlinked,
}

#[derive(Clone)]
pub struct Variant {
    pub name: String,
    /// `None` for the variant that holds a niche.
    pub value: Option<Value>,
    pub fields: Range<usize>,
    /// `None` in an enum.
    pub state: Option<State>,
    pub doc: String,
}

impl Kind {
    /// Whether the compiler makes it, so that only debug info has it.
    pub fn is_generated(self) -> bool {
        matches!(self, Kind::Future | Kind::Closure)
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Struct => "struct",
            Kind::Union => "union",
            Kind::Enum => "enum",
            Kind::Future => "future",
            Kind::Closure => "closure",
        }
    }
}

impl Resolved {
    pub fn around(&self, nested: &str) -> String {
        format!("{}{nested}{}", self.before, self.after)
    }
}

impl Variant {
    pub fn new(name: String, value: Option<Value>, fields: Range<usize>) -> Variant {
        Variant { name, value, fields, state: None, doc: String::new() }
    }
}

impl Field {
    /// A field of which nothing else is known.
    pub fn new(name: String, written: String, size: usize, holds: Holds) -> Field {
        Field {
            role: if name.starts_with(|c: char| c.is_ascii_digit()) {
                Role::Positional
            } else {
                Role::Named
            },
            name,
            written,
            concrete: None,
            full_type: None,
            resolved: None,
            ty: None,
            is_opaque: false,
            offset: None,
            size,
            align: None,
            bits: None,
            holds,
            boxed: None,
            binding: None,
            inner: Padding::NONE,
            drops: false,
            doc: String::new(),
        }
    }

    /// The name that a table gives it.
    pub fn label(&self) -> &str {
        if self.role == Role::Awaited { "(awaited)" } else { &self.name }
    }

    /// Its type at its holder's arguments.
    pub fn type_name(&self) -> &str {
        self.concrete.as_ref().unwrap_or(&self.written)
    }

    pub fn nested(&self) -> Option<TypeId> {
        if let Holds::Nested(id) = self.holds { Some(id) } else { None }
    }

    pub fn bytes(&self) -> Option<Range<usize>> {
        self.offset.map(|offset| offset..offset + self.size)
    }
}

impl Tag {
    /// The bytes that hold it, where that is known.
    pub fn bytes(self) -> Option<Range<usize>> {
        match self {
            Tag::None | Tag::Hidden { .. } => None,
            Tag::Defined(Shape { size, .. }) => Some(0..size),
            Tag::At { offset, size } | Tag::Niche { offset, size } => Some(offset..offset + size),
        }
    }
}

impl TypeDef {
    /// A type without members, of which nothing else is known.
    pub fn new(name: TypeName, kind: Kind, source: Source, size: usize) -> TypeDef {
        TypeDef {
            name,
            kind,
            source,
            integer: String::new(),
            size,
            align: None,
            packing: Packing::NONE,
            follows_c_rules: false,
            tag: Tag::None,
            tail_stride: None,
            fields: Vec::new(),
            variants: Vec::new(),
            span: None,
            doc: String::new(),
            is_copy: false,
            is_editable: !matches!(source, Source::RustDebugInfo(_)),
            policy: Policy {
                order: core::Policy::FREE,
                has_reorder: false,
                cache_line: None,
                pins: Vec::new(),
            },
        }
    }

    /// Where it is written, and where a future's `await`s and locals are.
    pub fn spans_mut(&mut self) -> impl Iterator<Item = &mut Span> {
        let awaits =
            self.variants.iter_mut().filter_map(|state| state.suspension_mut()?.at.as_mut());
        let locals = self.fields.iter_mut().filter_map(|field| field.binding.as_deref_mut());
        self.span.iter_mut().chain(awaits).chain(locals)
    }

    pub fn is_derived(&self) -> bool {
        matches!(self.source, Source::Derive(_))
    }

    pub fn is_standard(&self) -> bool {
        matches!(self.source, Source::RustDebugInfo(_)) && self.name.is_standard()
    }

    pub fn repr(&self) -> Option<Repr> {
        match self.source {
            Source::Derive(repr) => Some(repr),
            Source::RustDebugInfo(repr) => repr,
            Source::C => Some(Repr::C),
        }
    }

    /// Whether it is known to have a `repr` that defines its layout.
    pub fn has_repr(&self) -> bool {
        self.repr().is_some_and(|repr| repr != Repr::Rust)
    }

    pub fn cache_line(&self, machine: &Machine) -> usize {
        self.policy.cache_line.unwrap_or(machine.cache_line())
    }

    pub fn has_variants(&self) -> bool {
        matches!(self.kind, Kind::Enum | Kind::Future)
    }

    /// The variants of an enum without fields are all alike, so tables show the tag once.
    pub fn lists_variants(&self) -> bool {
        self.has_variants() && !self.fields.is_empty()
    }

    pub fn tag_size(&self) -> Option<usize> {
        match self.tag {
            Tag::Niche { .. } => None,
            tag => tag.bytes().map(|bytes| bytes.len()),
        }
    }

    pub fn is_tail(&self, field: usize) -> bool {
        self.tail_stride.is_some() && field + 1 == self.fields.len()
    }

    pub fn variant_index(&self, field: usize) -> usize {
        self.variants.partition_point(|variant| variant.fields.end <= field)
    }

    pub fn variant_of(&self, field: usize) -> Option<&Variant> {
        self.variants.get(self.variant_index(field))
    }

    /// A field's name, which in an enum is `Variant.field`.
    pub fn field_name(&self, index: usize) -> String {
        match self.variant_of(index) {
            Some(variant) => format!("{}.{}", variant.name, self.fields[index].name),
            None => self.fields[index].name.clone(),
        }
    }

    /// The element size of a field, if it is the trailing slice.
    pub fn stride_of(&self, field: usize) -> Option<usize> {
        self.tail_stride.filter(|_| self.is_tail(field))
    }

    /// The fields of a struct, or of an enum's largest variant.
    pub fn largest_value(&self) -> Range<usize> {
        let largest = self.variants.iter().rev().max_by_key(|variant| self.payload(variant));
        largest.map_or(0..self.fields.len(), |variant| variant.fields.clone())
    }

    pub fn payload(&self, variant: &Variant) -> usize {
        self.fields[variant.fields.clone()].iter().map(|field| field.size).sum()
    }
}
