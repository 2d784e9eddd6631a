//! The entries of one unit that describe types, with names borrowed from the file.

use std::hash::BuildHasher;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use foldhash::quality::FixedState;
use gimli::{Dwarf, EndianSlice, RunTimeEndian, UnitOffset};

use crate::model::{Extension, Span};

pub type Bytes<'data> = EndianSlice<'data, RunTimeEndian>;

pub struct Unit<'data> {
    pub dwarf: &'data Dwarf<Bytes<'data>>,
    pub header: gimli::Unit<Bytes<'data>>,
    /// Which of the given files it is in.
    pub binary: usize,
    /// Its position. Positions count bytes through the sections of all files, as if they were one.
    pub start: usize,
    pub dialect: Dialect,
    /// The first is the unit itself.
    pub scopes: Vec<Scope<'data>>,
    pub types: Vec<Raw<'data>>,
    /// The position of each type. They stand apart, as every reference searches them.
    pub positions: Vec<usize>,
    pub impl_functions: Vec<ImplFunction>,
    /// The methods that stand in a Rust type, and not in their impl: its index, and their entries.
    pub methods: Vec<(usize, UnitOffset)>,
    /// The other functions: the index of each one's scope, and its entry.
    pub functions: Vec<(usize, UnitOffset)>,
}

/// A function that is nested in an `{impl#n}` namespace.
pub struct ImplFunction {
    /// The index of that namespace in the unit's scopes.
    pub scope: usize,
    /// The number of namespaces between that one and the function.
    pub depth: usize,
    pub offset: UnitOffset,
}

/// What a unit says that it is written in.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Dialect {
    Rust,
    C,
    Cpp,
    Other,
    /// dwz gathers what units share into partial units, which name no language.
    Unstated,
}

pub struct Scope<'data> {
    pub parent: usize,
    pub name: &'data [u8],
    /// Of the whole path.
    pub hash: u64,
}

impl Scope<'_> {
    pub fn hash(outer: u64, name: &[u8]) -> u64 {
        FixedState::default().hash_one((outer, name))
    }

    /// Returns the hash of the scope that has this `::`-separated `path`.
    pub fn hash_path(path: &str) -> u64 {
        path.split("::").fold(0, |outer, name| Scope::hash(outer, name.as_bytes()))
    }
}

pub struct Raw<'data> {
    pub class: Class,
    pub scope: usize,
    /// Hashes of its path and of its members' names, taken while the text is in the cache.
    pub path_hash: u64,
    pub members_hash: u64,
    /// Whether no path leads to it: the fields of one variant, or a type within a C function.
    pub is_inner: bool,
    /// What makes it more than plain C.
    pub extension: Option<Extension>,
    pub about: Attributes<'data>,
    pub members: Vec<Member<'data>>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Class {
    Base,
    Pointer,
    Array,
    Typedef,
    /// `const` and the like.
    Qualifier(&'static str),
    Atomic,
    Struct,
    Union,
    Enum,
    Function,
    /// Stands for a type that is defined in a type unit.
    Stub,
    /// A kind of type that only C++ has.
    CppOnly(Extension),
}

impl Class {
    pub fn is_record(self) -> bool {
        matches!(self, Class::Struct | Class::Union | Class::Enum)
    }
}

pub struct Member<'data> {
    pub role: Role,
    pub about: Attributes<'data>,
}

#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Role {
    Field,
    Tag,
    Variant,
    Enumerator,
    /// One dimension of an array.
    Length,
    Parameter,
    /// C's `...`.
    MoreParameters,
}

/// A large program has millions of these, so their size decides its time.
#[derive(Default)]
pub struct Attributes<'data> {
    pub name: &'data [u8],
    /// The position of its type.
    pub ty: Option<NonZeroUsize>,
    pub size: Option<u64>,
    pub align: Option<u32>,
    pub offset: Option<u64>,
    pub bits: Option<Box<Bits>>,
    /// A variant's or enumerator's value, or a dimension's length.
    pub value: Option<Number>,
    /// The width of a variant's value, which LLVM writes in the fewest bytes that keep its sign.
    pub value_bytes: Option<u8>,
    /// Where in the unit the declaration is that gives it its scope, or 0.
    pub declared_at: u32,
    pub encoding: Option<gimli::DwAte>,
    /// A function's `DW_CC_*`, or 0. Only clang writes it.
    pub convention: u8,
    pub is_declaration: bool,
    pub is_artificial: bool,
    pub is_stub: bool,
    pub is_objc_class: bool,
    pub is_vector: bool,
    pub file: u32,
    pub line: u32,
}

#[derive(Default, Hash)]
pub struct Bits {
    pub width: Option<u64>,
    /// From the start of the holder.
    pub offset: Option<u64>,
    /// The older way: from the highest bit of the member's `size` bytes at its `offset`.
    pub from_top: Option<i64>,
}

/// An `i128` without its alignment.
#[derive(Clone, Copy, Hash)]
pub struct Number([u8; 16]);

impl Number {
    pub fn new(value: i128) -> Number {
        Number(value.to_ne_bytes())
    }

    pub fn get(self) -> i128 {
        i128::from_ne_bytes(self.0)
    }
}

/// A type, by the index of its unit and its index there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reference {
    pub unit: usize,
    pub index: usize,
}

/// The type at a position, as seen from a unit. A type unit or link-time optimisation may have put
/// it in another.
pub fn resolve(
    units: &[Unit<'_>],
    from: usize,
    position: Option<NonZeroUsize>,
) -> Option<Reference> {
    let at = |position: usize| {
        let find = |unit: usize| {
            let index = units[unit].positions.binary_search(&position).ok()?;
            Some(Reference { unit, index })
        };
        find(from)
            .or_else(|| find(units.partition_point(|unit| unit.start <= position).checked_sub(1)?))
    };
    let found = at(position?.get())?;
    match found.raw(units) {
        Raw { class: Class::Stub, about, .. } => at(about.ty?.get()),
        _ => Some(found),
    }
}

impl Reference {
    pub fn raw<'a, 'data>(self, units: &'a [Unit<'data>]) -> &'a Raw<'data> {
        &units[self.unit].types[self.index]
    }
}

impl<'data> Unit<'data> {
    /// Reads a string `attribute` of the entry at `offset`.
    pub fn read_string(&self, offset: UnitOffset, attribute: gimli::DwAt) -> Option<&'data [u8]> {
        let value = self.header.entry(offset).ok()?.attr_value(attribute)?;
        Some(self.dwarf.attr_string(&self.header, value).ok()?.slice())
    }

    pub fn is_rust(&self) -> bool {
        self.dialect == Dialect::Rust
    }

    /// Whether `raw` is a Rust slice, which since Rust 1.98 is an array without a length.
    pub fn is_slice(&self, raw: &Raw<'_>) -> bool {
        self.is_rust()
            && raw.class == Class::Array
            && raw.members.iter().all(|dimension| dimension.about.value.is_none())
    }

    /// The names of a scope and those round it, outermost first.
    pub fn path(&self, mut scope: usize) -> Vec<&[u8]> {
        let mut names = Vec::new();
        while scope > 0 {
            names.push(self.scopes[scope].name);
            scope = self.scopes[scope].parent;
        }
        names.reverse();
        names
    }

    pub fn span(&self, about: &Attributes<'_>) -> Option<Span> {
        let line = usize::try_from(about.line).ok().filter(|&line| line > 0)?;
        let program = self.header.line_program.as_ref()?.header();
        let file = program.file(about.file.into())?;
        let text = |value| {
            Some(self.dwarf.attr_string(&self.header, value).ok()?.to_string_lossy().into_owned())
        };
        let root = self.header.comp_dir.map(|root| root.to_string_lossy().into_owned());
        let parts = [root, file.directory(program).and_then(text), text(file.path_name())];
        let path: PathBuf =
            parts.into_iter().flatten().map(|part| part.replace(char::is_control, "?")).collect();
        Some(Span::line(path.components().collect(), line))
    }
}
