//! The plain data that the derive writes down about a type.

#![allow(missing_docs, reason = "the undocumented items aren't public API")]

use super::name::Name;
use crate::cost::Machine;
use crate::placement::{Enum, Packing, Policy, Run, Shape, Slot, Tagging};

/// A type whose layout is available as a constant. Derive it; don't implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no layout report",
    note = "add `#[derive(LayoutReport)]` to `{Self}`"
)]
pub trait LayoutReport {
    /// The layout on the target that is being compiled for.
    const LAYOUT: &'static Layout;

    /// What a pointer to the type is said to point to. Only `cargo layout` has it filled in.
    #[doc(hidden)]
    const __NAME: &'static str = "_";
}

/// The size, alignment, fields and padding of one type.
///
/// `Display` prints it as a table, and `{:#}` also expands nested types.
///
/// ```
/// # use layout_report::LayoutReport;
/// #[derive(LayoutReport)]
/// #[repr(C)]
/// struct Entry { used: bool, key: u32 }
///
/// const _: () = assert!(Entry::LAYOUT.padding() == 3);
/// let hole = Entry::LAYOUT.holes().next().unwrap();
/// assert_eq!((hole.offset(), hole.size()), (1, 3));
/// assert_eq!(hole.before().unwrap().name(), "key");
/// ```
// The fields are public because a struct literal is the cheapest thing for the compiler to build.
#[derive(Clone, Copy)]
pub struct Layout {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub head: Head,
    /// `name: Type` for each field, filled with spaces to one width in bytes. One string costs the
    /// compiler less than an array of them.
    #[doc(hidden)]
    pub labels: &'static str,
    #[doc(hidden)]
    pub types: &'static [Type],
    /// Empty where the compiler doesn't tell.
    #[doc(hidden)]
    pub offsets: &'static [usize],
}

/// Which kind of item a [`Layout`] describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A named, tuple or unit struct.
    Struct,
    /// A union.
    Union,
    /// An enum.
    Enum,
}

/// The rules that place a type's fields. Packing and alignment modify any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Repr {
    /// The default. The compiler chooses, and may choose differently next time.
    Rust,
    /// `repr(C)`, and on an enum also `repr(C, u8)` and the like.
    C,
    /// `repr(transparent)`.
    Transparent,
    /// `repr(u8)` and the like on an enum.
    Primitive,
}

/// A type's own size and alignment, and what its attributes say.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    pub size: usize,
    pub align: usize,
    pub form: &'static Form,
}

/// Who asked for a layout. Of those that `assert_layout!` names, only the head is known.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Derive,
    Assertion,
    Future,
}

/// Everything that a type's attributes say about its layout.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub kind: Kind,
    pub repr: Repr,
    /// The `N` of `packed(N)`, or `Packing::UNPACKED`.
    pub pack: usize,
    /// The `N` of `align(N)`.
    pub min_align: usize,
    pub tag: Shape,
    /// The `u8` of `repr(u8)`, or empty.
    pub integer: &'static str,
    /// Each variant's fields, name and value.
    pub variants: &'static [Run<(&'static str, i128)>],
    /// The element of a trailing slice. The slice itself is listed as an empty array.
    pub tail: Option<Type>,
    /// `OPAQUE` and `PADDING_AFTER` bits for each field, or empty if no field has any.
    pub marks: &'static [u8],
    /// How many leading fields the attributes keep in place.
    pub fixed: usize,
    pub objc: bool,
    pub min_savings: usize,
    pub cache_line: usize,
    /// `type_name` of a generic type, which can't be called in a constant.
    pub type_name: Option<fn() -> &'static str>,
    pub origin: Origin,
    /// Nonzero only under `cargo layout`, whose records refer to each other by it.
    pub id: u64,
    /// The same for a generic type whatever its arguments, under which its other fields are named.
    pub generic_id: u64,
}

impl Form {
    pub const OPAQUE: u8 = 1;
    pub const PADDING_AFTER: u8 = 2;

    pub const C: Form = Form {
        kind: Kind::Struct,
        repr: Repr::C,
        pack: Packing::NONE.pack,
        min_align: Packing::NONE.min_align,
        tag: Shape { size: 0, align: 1 },
        integer: "",
        variants: &[],
        tail: None,
        marks: &[],
        fixed: Policy::FREE.fixed,
        objc: Policy::FREE.objc,
        min_savings: Policy::FREE.min_savings,
        cache_line: Machine::TARGET.cache_line(),
        type_name: None,
        origin: Origin::Derive,
        id: 0,
        generic_id: 0,
    };

    pub(crate) const fn packing(&self) -> Packing {
        Packing { pack: self.pack, min_align: self.min_align }
    }

    pub(crate) const fn as_enum<'a>(
        &self,
        slots: &'a [Type],
    ) -> Enum<'a, &'static Contents, (&'static str, i128)> {
        let tagging = match (self.tag.size, self.repr) {
            (0, _) => Tagging::Free,
            (_, Repr::C) => Tagging::BeforeUnion(self.tag),
            _ => Tagging::InEachVariant(self.tag),
        };
        Enum { slots, runs: self.variants, tagging, packing: self.packing() }
    }
}

/// What is known about the type of a field. rustc validates one for each field of each type, so it
/// is small, and most share their `Contents`.
pub type Type = Slot<&'static Contents>;

/// A type's insides, summed up once so that no query has to walk nested types.
#[derive(Clone, Copy, Debug)]
pub struct Contents {
    pub inside: Inside,
    pub name: Name,
    /// Bytes known to be padding, at any depth.
    pub padding: usize,
    /// Whether `padding` is all that there is.
    pub complete: bool,
    /// Whether every byte of every value is proved or vouched to be initialised.
    pub solid: bool,
    pub drops: bool,
    /// Whether it may hold a zero-length array, which marks a place if the type has no bytes.
    pub marks_place: bool,
    /// The fields that links lead to, each counted once for every path to it.
    pub linked_fields: u32,
}

/// What a type is made of, once arrays and transparent wrappers are peeled off.
#[derive(Clone, Copy, Debug)]
pub enum Inside {
    Unseen,
    Integer,
    Float,
    Pointer,
    /// Any other type of the standard library that has no padding.
    Plain,
    /// A type that zerocopy or bytemuck has proved free of padding.
    Vouched,
    Tuple,
    /// One of the standard range types, whose fields are its bounds.
    Range,
    /// An `Option` of several words, of which `None` sets only one.
    WideOption,
    Derived(&'static Layout),
    /// A derived type with too many fields below it to link, and its id.
    Unlinked(u64),
}

impl Contents {
    pub const UNSEEN: Contents = Contents {
        inside: Inside::Unseen,
        name: Name::Unknown,
        padding: 0,
        complete: false,
        solid: false,
        drops: false,
        marks_place: true,
        linked_fields: 0,
    };

    pub const PLAIN: Contents = Contents {
        inside: Inside::Plain,
        complete: true,
        solid: true,
        marks_place: false,
        ..Contents::UNSEEN
    };

    /// Takes in a part that lies beside the others.
    pub(crate) const fn add(&mut self, part: &Contents) {
        self.padding += part.padding;
        self.complete &= part.complete;
        self.solid &= part.solid;
        self.marks_place |= part.marks_place;
        self.linked_fields = self.linked_fields.saturating_add(part.linked_fields);
    }
}

// Derived `Debug` would print a nested type once for each path that leads to it.
impl core::fmt::Debug for Layout {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Layout")
            .field("name", &self.name)
            .field("size", &self.size())
            .field("align", &self.align())
            .finish_non_exhaustive()
    }
}

impl Layout {
    /// The type's name, without module path or generic arguments.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// `size_of` the type. For a struct that ends in a slice, the size when that is empty.
    pub const fn size(&self) -> usize {
        self.head.size
    }

    /// `align_of` the type.
    pub const fn align(&self) -> usize {
        self.head.align
    }

    /// Whether the type is a struct, a union or an enum.
    pub const fn kind(&self) -> Kind {
        self.head.form.kind
    }

    /// The rules that place the fields.
    pub const fn repr(&self) -> Repr {
        self.head.form.repr
    }

    /// The `N` of `repr(packed(N))`.
    pub const fn pack(&self) -> Option<usize> {
        match self.head.form.pack {
            Packing::UNPACKED => None,
            pack => Some(pack),
        }
    }

    /// The size of the tag of an enum with a `repr`. The tag is at offset 0. An enum that can have
    /// no value may have no tag.
    pub const fn tag_size(&self) -> Option<usize> {
        match (self.head.form.tag.size, self.head.size) {
            (0, _) | (_, 0) => None,
            (size, _) => Some(size),
        }
    }

    /// The element size of a trailing slice or `str`, which is the last field.
    pub const fn tail_stride(&self) -> Option<usize> {
        match self.head.form.tail {
            Some(element) => Some(element.size),
            None => None,
        }
    }

    /// The number of fields, over all variants in an enum.
    pub const fn field_count(&self) -> usize {
        self.types.len()
    }

    pub(crate) const fn form(&self) -> &'static Form {
        self.head.form
    }

    pub(crate) const fn shape(&self) -> Shape {
        Shape { size: self.head.size, align: self.head.align }
    }

    /// Only an enum without a `repr` hides its offsets.
    pub(crate) const fn hides_offsets(&self) -> bool {
        matches!(self.kind(), Kind::Enum) && self.head.form.tag.size == 0
    }

    /// The bytes that the tag takes, where that is certain.
    pub(crate) const fn tag_bytes(&self) -> Option<usize> {
        let form = self.head.form;
        if self.head.size == 0 {
            Some(0)
        } else if !self.hides_offsets() || form.variants.len() <= 1 {
            Some(form.tag.size)
        } else if self.types.is_empty() && form.min_align == 1 {
            Some(self.size())
        } else {
            None
        }
    }

    /// Whether a walk by offset meets the fields as they are declared.
    pub(crate) const fn is_in_declared_order(&self) -> bool {
        !matches!((self.kind(), self.repr()), (Kind::Struct, Repr::Rust | Repr::Transparent))
    }

    /// Whether the tail padding changes with the length of a trailing slice.
    pub(crate) const fn padding_varies(&self) -> bool {
        matches!(self.head.form.tail, Some(element) if element.size % self.head.align != 0)
    }

    /// The variants of an enum without fields are all alike, so tables show the tag once.
    pub(crate) const fn lists_variants(&self) -> bool {
        matches!(self.kind(), Kind::Enum) && !self.types.is_empty()
    }

    pub(crate) const fn is_tuple(&self) -> bool {
        matches!(self.labels.as_bytes(), [b'0', ..])
    }

    /// The `<..>` of a generic type's name.
    pub(crate) fn arguments(&self) -> &'static str {
        let Some(full) = self.form().type_name.map(|type_name| type_name()) else { return "" };
        let name = self.name.trim_start_matches("r#");
        let mut rests = full.match_indices(name).map(|(at, _)| &full[at + name.len()..]);
        rests.find(|rest| rest.starts_with('<')).unwrap_or("")
    }
}
