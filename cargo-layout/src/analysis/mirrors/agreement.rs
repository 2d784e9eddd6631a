//! Whether a Rust type may stand for a C one. Two records' fields are left for the caller to compare.

use layout_core::Repr;

use super::abi::convention;
use super::languages::{Languages, Twins, element, is_placeholder, record, type_of, wrapped};
use super::mismatch::{Mismatch, Problem, Step};
use super::names::folded;
use super::namesakes::is_realigned;
use crate::model::{Field, Inventory, Kind, Sign, Signature, Ty, TypeDef, TypeId};

type Outcome = Result<(), Mismatch>;

/// What one field's agreement rests on.
pub struct Agreement<'a> {
    languages: &'a Languages<'a>,
    /// The records that the field holds by value.
    pub held: Vec<Twins>,
    /// Those behind its pointers.
    pub reached: Vec<Twins>,
    /// Whether some of it was compared by size alone.
    pub is_partial: bool,
    is_behind_pointer: bool,
    /// The wrappers that are being looked into. A list of one field leads back to itself.
    open: Vec<Twins>,
}

impl<'a> Agreement<'a> {
    pub fn new(languages: &'a Languages<'a>) -> Agreement<'a> {
        Agreement {
            languages,
            held: Vec::new(),
            reached: Vec::new(),
            is_partial: false,
            is_behind_pointer: false,
            open: Vec::new(),
        }
    }

    fn by_size(&mut self) -> Outcome {
        self.is_partial = true;
        Ok(())
    }

    pub fn types(&mut self, ours: &Ty, theirs: &Ty) -> Outcome {
        let languages = self.languages;
        if let Some((c, _)) = record(theirs, &languages.c.types) {
            return self
                .with_record(ours, c)
                .unwrap_or_else(|| Err(Mismatch::of_types(ours, theirs)));
        }
        let inner = languages.unwrapped(ours);
        let agree_if =
            |agrees: bool| if agrees { Ok(()) } else { Err(Mismatch::of_types(inner, theirs)) };
        if let Some((id, def)) = record(inner, &languages.rust.types) {
            return match theirs {
                _ if languages.lacks_repr(id) => undefined(def.name.short()),
                Ty::Integer { size, .. } => agree_if(is_fieldless_enum(def) && def.size == *size),
                Ty::ExoticFloat { size } => {
                    agree_if(languages.is_bytes(inner) && def.size == *size)
                }
                Ty::Array(..) if is_fieldless_enum(def) => self.types(inner, element(theirs)),
                Ty::Array(..) => {
                    agree_if(self.all_fields(def, |this, ty| this.types(ty, element(theirs))))
                }
                Ty::Unseen | Ty::Record { .. } => self.by_size(),
                _ => agree_if(false),
            };
        }
        match (inner, theirs) {
            (Ty::Unseen | Ty::Record { .. }, _) | (_, Ty::Unseen | Ty::Record { .. }) => {
                self.by_size()
            }
            (Ty::Unspecified(name), _) => undefined(name),
            (Ty::Void, Ty::Void) => Ok(()),
            (Ty::Integer { size, sign }, Ty::Integer { size: c_size, sign: c_sign }) => {
                agree_if(size == c_size && (sign == c_sign || *c_sign == Sign::Either))
            }
            (Ty::Float { size }, Ty::Float { size: c_size } | Ty::ExoticFloat { size: c_size }) => {
                agree_if(size == c_size)
            }
            (_, Ty::ExoticFloat { .. }) if languages.is_bytes(inner) => self.by_size(),
            (Ty::Pointer(ours), Ty::Pointer(theirs)) => self.targets(ours, theirs),
            (Ty::Array(our_element, length), Ty::Array(their_element, c_length)) => {
                self.types(our_element, their_element)
                    .map_err(|found| found.within(Step::Element))?;
                // An array of arrays may be written flat.
                let is_alike =
                    size_of(our_element, languages.rust) == size_of(their_element, languages.c);
                agree_if(length == c_length || *length == 0 || *c_length == 0 || !is_alike)
            }
            (Ty::Array(..), _) | (_, Ty::Array(..)) => {
                agree_if(self.types(element(inner), element(theirs)).is_ok())
            }
            _ => agree_if(false),
        }
    }

    fn all_fields(&mut self, def: &TypeDef, agree: impl Fn(&mut Self, &Ty) -> Outcome) -> bool {
        let mut sized = def.fields.iter().filter(|field| field.size > 0);
        def.size > 0 && sized.all(|field| agree(self, type_of(field)).is_ok())
    }

    /// `None` if the two are simply other types.
    pub fn with_record(&mut self, ours: &Ty, c: TypeId) -> Option<Outcome> {
        let languages = self.languages;
        let theirs = &languages.c.types[c];
        if let Some((rust, def)) = record(ours, &languages.rust.types) {
            let namesake = languages.namesakes.get(&rust).copied();
            let is_namesake = namesake
                .is_some_and(|own| own == c || is_realigned(&languages.c.types[own], theirs));
            let is_other_mirror =
                namesake.is_some_and(|own| languages.c.types[own].kind == theirs.kind);
            return match wrapped(def) {
                _ if languages.opaque.has_type(def) => Some(self.by_size()),
                _ if is_namesake => Some(self.meet(Twins { rust, c: namesake.unwrap_or(c) })),
                _ if is_other_mirror => None,
                Some(_) if languages.lacks_repr(rust) => Some(undefined(def.name.short())),
                Some(field) if !languages.is_sealed(def, field) && !is_built_alike(def, theirs) => {
                    self.within(Twins { rust, c }, field)
                }
                _ if def.is_standard() && languages.lacks_repr(rust) => {
                    Some(undefined(def.name.short()))
                }
                _ if theirs.kind == Kind::Union && def.kind != Kind::Union => {
                    self.with_union(ours, theirs)
                }
                _ if namesake.is_some()
                    || (def.kind == Kind::Enum) != (theirs.kind == Kind::Enum) =>
                {
                    None
                }
                _ => Some(self.meet(Twins { rust, c })),
            };
        }
        match (ours, theirs.kind) {
            (Ty::Unseen | Ty::Record { .. }, _) => Some(self.by_size()),
            (Ty::Unspecified(name), _) => Some(undefined(name)),
            (Ty::Array(only, 1), _) => self.with_record(only, c),
            (Ty::Integer { size, .. }, Kind::Enum) => (*size == theirs.size).then_some(Ok(())),
            (_, Kind::Enum) => None,
            (_, Kind::Union) => self.with_union(ours, theirs),
            _ => self.with_struct(ours, theirs).then_some(Ok(())),
        }
    }

    fn within(&mut self, wrapper: Twins, field: &Field) -> Option<Outcome> {
        if self.open.contains(&wrapper) {
            return Some(Ok(()));
        }
        self.open.push(wrapper);
        let outcome = self.with_record(type_of(field), wrapper.c);
        self.open.pop();
        outcome
    }

    fn meet(&mut self, twins: Twins) -> Outcome {
        if self.is_behind_pointer { &mut self.reached } else { &mut self.held }.push(twins);
        Ok(())
    }

    /// A number or an array may stand for a struct that has only such, or only bit-fields.
    fn with_struct(&mut self, ours: &Ty, theirs: &TypeDef) -> bool {
        let is_bytes = self.languages.is_bytes(ours);
        let mut sized = theirs.fields.iter().filter(|field| field.size > 0);
        theirs.size > 0
            && sized.all(|field| match field.bits {
                Some(_) => is_bytes,
                None => self.types(element(ours), element(type_of(field))).is_ok(),
            })
    }

    fn with_union(&mut self, ours: &Ty, theirs: &TypeDef) -> Option<Outcome> {
        (self.languages.is_bytes(ours) || self.is_in_union(ours, theirs, 0)).then(|| self.by_size())
    }

    /// Whether it agrees with something that lies at this offset of a C type, at any depth.
    pub fn is_in_union(&self, ours: &Ty, theirs: &TypeDef, offset: usize) -> bool {
        let types = &self.languages.c.types;
        theirs.fields.iter().any(|field| {
            let bytes = field.bytes().unwrap_or_default();
            let nested = types.nested(field).filter(|nested| nested.size > 0);
            let mut trial = Agreement { open: self.open.clone(), ..Agreement::new(self.languages) };
            (bytes.start == offset && trial.types(ours, type_of(field)).is_ok())
                || (bytes.contains(&offset)
                    && nested.is_some_and(|nested| {
                        self.is_in_union(ours, nested, (offset - bytes.start) % nested.size)
                    }))
        })
    }

    fn targets(&mut self, ours: &Ty, theirs: &Ty) -> Outcome {
        let was_behind_pointer = std::mem::replace(&mut self.is_behind_pointer, true);
        let outcome = match (ours, theirs) {
            (Ty::Function(ours), Ty::Function(theirs)) => self.signatures(ours, theirs),
            _ => self.data_targets(ours, theirs).map_err(|found| found.within(Step::Target)),
        };
        self.is_behind_pointer = was_behind_pointer;
        outcome
    }

    fn data_targets(&mut self, ours: &Ty, theirs: &Ty) -> Outcome {
        let languages = self.languages;
        let inner = languages.unwrapped(ours);
        let def = record(ours, &languages.rust.types);
        let is_opaque = def.is_some_and(|(_, def)| is_placeholder(def))
            || matches!(inner, Ty::Void | Ty::Array(_, 0));
        let agrees = match theirs {
            Ty::Void => true,
            _ if is_opaque => !def.is_some_and(|(_, def)| points_to(theirs, def.name.bare())),
            Ty::Incomplete(_) => match inner {
                Ty::Pointer(_) | Ty::Function(_) => false,
                _ => def.is_none_or(|(id, _)| !languages.namesakes.contains_key(&id)),
            },
            Ty::Record { .. } => return self.unplaced(ours, theirs),
            _ => return self.types(ours, theirs),
        };
        if agrees { Ok(()) } else { Err(Mismatch::of_types(ours, theirs)) }
    }

    fn signatures(&mut self, ours: &Signature, theirs: &Signature) -> Outcome {
        let target = &self.languages.rust.target;
        if convention(&ours.abi, target) != convention(&theirs.abi, target) {
            return Err(Problem::Abi { rust: ours.abi.clone(), c: theirs.abi.clone() }.into());
        }
        if let Some((rust, c)) = ours.parameters.as_ref().zip(theirs.parameters.as_ref()) {
            if rust.len() != c.len() {
                return Err(Problem::Arguments { rust: rust.len(), c: c.len() }.into());
            } else if ours.is_variadic != theirs.is_variadic {
                return Err(Problem::Variadic(ours.is_variadic).into());
            }
            for (number, (rust, c)) in (1..).zip(rust.iter().zip(c)) {
                self.unplaced(rust, c).map_err(|found| found.within(Step::Argument(number)))?;
            }
        }
        self.unplaced(&ours.result, &theirs.result).map_err(|found| found.within(Step::Result))
    }

    /// A target, an argument or a result has no offset to show that its size is right.
    fn unplaced(&mut self, ours: &Ty, theirs: &Ty) -> Outcome {
        let Languages { rust, c, .. } = self.languages;
        let pairs = self.reached.len();
        self.types(ours, theirs)?;
        let sizes = size_of(ours, rust).zip(size_of(theirs, c));
        // Two records of other sizes get an error of their own.
        let differs =
            sizes.is_some_and(|(ours, theirs)| ours != theirs) && self.reached.len() == pairs;
        if differs { Err(Mismatch::of_types(ours, theirs)) } else { Ok(()) }
    }
}

fn undefined(name: &str) -> Outcome {
    Err(Problem::Undefined(name.to_owned()).into())
}

/// Whether a Rust type of one field mirrors the C one field for field, and doesn't only wrap its mirror.
fn is_built_alike(wrapper: &TypeDef, c: &TypeDef) -> bool {
    let has_one_part = c.fields.len() == 1 || c.fields.iter().all(|field| field.bits.is_some());
    has_one_part
        && wrapper.kind == c.kind
        && !wrapper.is_standard()
        && wrapper.repr() != Some(Repr::Transparent)
}

fn is_fieldless_enum(def: &TypeDef) -> bool {
    def.kind == Kind::Enum && def.fields.is_empty()
}

/// Whether one pointer or more leads to the C type of this name.
fn points_to(ty: &Ty, wanted: &str) -> bool {
    let Ty::Pointer(target) = ty else { return false };
    match &**target {
        Ty::Record { name, .. } | Ty::Incomplete(name) => folded(name) == folded(wanted),
        deeper => points_to(deeper, wanted),
    }
}

fn size_of(ty: &Ty, inventory: &Inventory) -> Option<usize> {
    match ty {
        Ty::Integer { size, .. } | Ty::Float { size } | Ty::ExoticFloat { size } => Some(*size),
        Ty::Pointer(_) => Some(inventory.machine.word),
        Ty::Array(element, length) => size_of(element, inventory)?.checked_mul(*length),
        _ => record(ty, &inventory.types).map(|(_, def)| def.size),
    }
}
