//! One of each type, as the model has it. A type whose figures can't be known is left out.

mod fields;
mod records;
mod resolve;
mod simple;
mod variants;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use self::resolve::Resolver;
use super::closures::Closures;
use super::entries::{Attributes, Class, Dialect, Raw, Reference, Unit, resolve};
use super::names::Impls;
use super::questions::Questions;
use super::read::Extras;
use super::walk::{Visitor, Walker};
use crate::model::{Cause, Holds, LeftOut, Omission, Padding, TypeId, Types, shortened};

/// No target allows a larger type, and sums of a few such sizes can't overflow.
const MAX_SIZE: u64 = 1 << 47;

type Outcome<T> = Result<T, Omission>;

/// A struct, union or enum that has a name.
pub struct Found {
    pub id: TypeId,
    /// The index of the first file that has it.
    pub binary: usize,
    /// A C type's typedefs.
    pub aliases: Vec<String>,
    pub site: Option<Box<Site>>,
}

/// Where rustc says that a type lies.
pub struct Site {
    /// Below the crate, with `{impl#0}` and the like as rustc writes them.
    pub scopes: Vec<String>,
    /// Without arguments.
    pub name: String,
}

/// Any type, as a field needs it.
struct Described {
    name: String,
    size: usize,
    align: Option<usize>,
    holds: Holds,
    /// The whole name of the `Box` that it is, or is an array of.
    boxed: Option<Box<str>>,
    inner: Padding,
    is_signed: bool,
    /// The size of one element of an array that has none, or whose length is open.
    empty_stride: Option<usize>,
    /// Whether it is or holds a zero-length array.
    marks_place: bool,
    /// Whether a value may go on past its size.
    is_open_ended: bool,
    /// Whether it is the element of a Rust slice that the debug info marks as one.
    is_slice_element: bool,
    /// Whether it is an `_Atomic` that the compiler may have made larger than `size`.
    may_be_larger: bool,
    /// How many structs, unions and enums deep it goes.
    depth: usize,
}

pub struct Converter<'a, 'data> {
    units: &'a [Unit<'data>],
    fingerprints: &'a [Vec<u64>],
    unsized_structs: foldhash::HashSet<u64>,
    impls: Impls<'a, 'data>,
    known: foldhash::HashMap<u64, Outcome<Rc<Described>>>,
    types: &'a mut Types,
    questions: Option<&'a mut Questions>,
    own_crates: Vec<&'a str>,
    closures: Closures<'a, 'data>,
    resolver: Option<Resolver<'a, 'data>>,
    found: Vec<Found>,
    /// Where in `found` each C type is, for its typedefs.
    positions: HashMap<TypeId, usize>,
    left_out: Vec<LeftOut>,
}

fn size(bytes: Option<u64>) -> Outcome<usize> {
    let bytes = bytes.filter(|&bytes| bytes <= MAX_SIZE).and_then(|bytes| bytes.try_into().ok());
    Ok(bytes.ok_or(Cause::Damaged)?)
}

fn product(a: usize, b: usize) -> Outcome<usize> {
    size((a as u64).checked_mul(b as u64))
}

fn alignment(bytes: Option<u32>) -> Option<usize> {
    size(bytes.map(u64::from)).ok().filter(|align| align.is_power_of_two())
}

impl Described {
    fn scalar(name: String, size: usize, align: Option<usize>, holds: Holds) -> Described {
        Described {
            name,
            size,
            align,
            holds,
            boxed: None,
            inner: Padding::NONE,
            is_signed: false,
            empty_stride: None,
            marks_place: false,
            is_open_ended: false,
            is_slice_element: false,
            may_be_larger: false,
            depth: 0,
        }
    }

    /// A Rust pointer of any width, by its whole name.
    fn pointer(full: &str, size: usize, align: Option<usize>) -> Described {
        Described {
            boxed: full.starts_with("alloc::boxed::Box<").then(|| full.into()),
            ..Described::scalar(shortened(full), size, align, Holds::Pointer)
        }
    }

    /// The same under another name.
    fn renamed(&self, name: String) -> Described {
        Described { name, boxed: self.boxed.clone(), ..*self }
    }
}

impl<'a, 'data> Converter<'a, 'data> {
    /// The types that have names, and those of them that are left out.
    pub fn run(
        units: &'a [Unit<'data>],
        fingerprints: &'a [Vec<u64>],
        unsized_structs: foldhash::HashSet<u64>,
        types: &'a mut Types,
        extras: Extras<'a>,
    ) -> (Vec<Found>, Vec<LeftOut>) {
        let mut converter = Converter {
            units,
            fingerprints,
            unsized_structs,
            impls: Impls::of(units),
            known: foldhash::HashMap::default(),
            types,
            questions: extras.questions,
            own_crates: extras.own_crates,
            closures: Closures::of(units),
            resolver: extras.resolves_fields.then(|| Resolver::new(units, fingerprints)),
            found: Vec::new(),
            positions: HashMap::new(),
            left_out: Vec::new(),
        };
        let mut walker = Walker::default();
        for (unit, Unit { types, .. }) in units.iter().enumerate() {
            for (index, raw) in types.iter().enumerate() {
                let ty = Reference { unit, index };
                if (raw.class.is_record() || raw.class == Class::Typedef) && converter.is_listed(ty)
                {
                    walker.walk(units, ty, &mut converter);
                }
            }
        }
        for (fingerprint, link) in converter.resolver.into_iter().flat_map(Resolver::into_links) {
            let described = converter.known.get(&fingerprint).and_then(|known| known.as_ref().ok());
            if let Some(Described { holds: Holds::Nested(id), .. }) = described.map(Rc::as_ref) {
                converter.types.set_link(link, *id);
            }
        }
        // Freeing these one by one would take a twentieth of the time.
        std::mem::forget(converter.known);
        (converter.found, converter.left_out)
    }

    fn raw(&self, ty: Reference) -> &'a Raw<'data> {
        ty.raw(self.units)
    }

    /// An object's C types count wherever they stand. Those in a header's functions are no part of it.
    fn is_listed(&self, ty: Reference) -> bool {
        !self.raw(ty).is_inner || (!self.units[ty.unit].is_rust() && self.questions.is_none())
    }

    fn fingerprint(&self, ty: Reference) -> u64 {
        self.fingerprints[ty.unit][ty.index]
    }

    fn target(&self, from: Reference, about: &Attributes<'_>) -> Outcome<Reference> {
        Ok(resolve(self.units, from.unit, about.ty).ok_or(Cause::Damaged)?)
    }

    /// The type of an entry within `from`, which the walk has been through already.
    fn held(&self, from: Reference, about: &Attributes<'_>) -> Outcome<Rc<Described>> {
        let fingerprint = self.fingerprint(self.target(from, about)?);
        self.known.get(&fingerprint).ok_or(Cause::Damaged)?.clone()
    }

    /// The value of a constant expression, if there is a C compiler and it has been asked.
    fn ask(&mut self, expression: impl FnOnce(&Self) -> String) -> Option<usize> {
        let expression = self.questions.is_some().then(|| expression(self))?;
        self.questions.as_mut()?.ask(expression)
    }

    /// A type's alignment, which DWARF has only for Rust, and for C where an attribute sets it.
    fn align_of(&mut self, ty: Reference, spelling: &str) -> Option<usize> {
        let raw = self.raw(ty);
        let asked = (!raw.is_inner).then(|| self.ask(|_| format!("_Alignof({spelling})")));
        asked.flatten().or(alignment(raw.about.align))
    }

    fn convert(&mut self, ty: Reference) -> Outcome<Described> {
        match self.raw(ty).class {
            Class::Base => self.base(ty),
            Class::Pointer => Ok(self.pointer(ty)),
            Class::Qualifier(_) => {
                Ok(self.held(ty, &self.raw(ty).about)?.renamed(self.c_name(Some(ty), 0)))
            }
            Class::Atomic => self.atomic(ty),
            Class::Typedef => self.typedef(ty),
            Class::Array => self.array(ty),
            Class::Struct | Class::Union | Class::Enum => self.record(ty, ty),
            Class::CppOnly(extension) => Err(Cause::NotPlainC(extension).into()),
            Class::Function | Class::Stub => Err(Cause::Damaged.into()),
        }
    }
}

impl Visitor for Converter<'_, '_> {
    fn enter(&mut self, ty: Reference) -> bool {
        let Entry::Vacant(outcome) = self.known.entry(self.fingerprint(ty)) else { return false };
        // This is what a type finds that holds itself.
        outcome.insert(Err(Cause::Damaged.into()));
        true
    }

    fn leave(&mut self, ty: Reference) {
        let is_variant = self.raw(ty).is_inner && self.units[ty.unit].dialect == Dialect::Rust;
        if !is_variant {
            let outcome = self.convert(ty).map(Rc::new);
            self.known.insert(self.fingerprint(ty), outcome);
        }
    }
}
