//! A field's whole type, through its pointers and functions.

use std::collections::HashMap;
use std::sync::Arc;

use gimli::constants as dw;

use crate::facts::debug_info::entries::{Attributes, Class, Raw, Reference, Role, Unit, resolve};
use crate::facts::debug_info::names::text;
use crate::facts::debug_info::recursion;
use crate::model::{Link, Sign, Signature, Ty, Types, shortened};

/// No real type has more pointers, typedefs and callbacks one within another.
const MAX_DEPTH: usize = 64;

pub struct Resolver<'a, 'data> {
    units: &'a [Unit<'data>],
    fingerprints: &'a [Vec<u64>],
    known: HashMap<Reference, Arc<Ty>>,
    /// The records that were met, by fingerprint. A pointer's target may be converted after it.
    links: Vec<(u64, Link)>,
    depth: usize,
}

impl<'a, 'data> Resolver<'a, 'data> {
    pub fn new(units: &'a [Unit<'data>], fingerprints: &'a [Vec<u64>]) -> Resolver<'a, 'data> {
        Resolver { units, fingerprints, known: HashMap::new(), links: Vec::new(), depth: 0 }
    }

    pub fn into_links(self) -> Vec<(u64, Link)> {
        self.links
    }

    /// The type of an entry within `from`.
    pub fn type_of(
        &mut self,
        from: Reference,
        about: &Attributes<'_>,
        types: &mut Types,
    ) -> Arc<Ty> {
        let Some(ty) = resolve(self.units, from.unit, about.ty) else {
            return Arc::new(if about.ty.is_none() { Ty::Void } else { Ty::Unseen });
        };
        if let Some(known) = self.known.get(&ty) {
            return known.clone();
        } else if self.depth == MAX_DEPTH {
            return Arc::new(Ty::Unseen);
        }
        self.depth += 1;
        let resolved = Arc::new(self.convert(ty, types));
        self.depth -= 1;
        self.known.insert(ty, resolved.clone());
        resolved
    }

    fn convert(&mut self, ty: Reference, types: &mut Types) -> Ty {
        let raw = ty.raw(self.units);
        let is_rust = self.units[ty.unit].is_rust();
        match raw.class {
            Class::Base if raw.about.name == recursion::MARKER => Ty::Pointer(Arc::new(Ty::Unseen)),
            Class::Base => base(raw, is_rust),
            Class::Pointer if is_rust => self.rust_pointer(ty, types),
            Class::Pointer => Ty::Pointer(self.type_of(ty, &raw.about, types)),
            Class::Qualifier(_) | Class::Atomic => Ty::clone(&self.type_of(ty, &raw.about, types)),
            Class::Typedef => match &*self.type_of(ty, &raw.about, types) {
                // A struct without a tag has a layout of its own under each typedef.
                Ty::Record { name, .. } if name.is_empty() => self.record(ty, types),
                named => named.clone(),
            },
            Class::Array if self.units[ty.unit].is_slice(raw) => {
                Ty::clone(&self.type_of(ty, &raw.about, types))
            }
            Class::Array => {
                let element = Ty::clone(&self.type_of(ty, &raw.about, types));
                raw.members.iter().rev().fold(element, |element, dimension| {
                    let length =
                        dimension.about.value.and_then(|value| value.get().try_into().ok());
                    Ty::Array(Arc::new(element), length.unwrap_or(0))
                })
            }
            Class::Function => Ty::Function(Arc::new(self.signature(ty, types))),
            _ if raw.about.is_declaration => Ty::Incomplete(text(raw.about.name).into()),
            _ if is_rust && raw.about.name == b"c_void" => Ty::Void,
            // Tuples, wide pointers and trait objects lie in no module.
            _ if is_rust && raw.scope == 0 => {
                Ty::Unspecified(shortened(&text(raw.about.name)).into())
            }
            Class::Struct | Class::Union | Class::Enum => self.record(ty, types),
            Class::Stub | Class::CppOnly(_) => Ty::Unseen,
        }
    }

    fn record(&mut self, ty: Reference, types: &mut Types) -> Ty {
        let link = types.add_link(None);
        self.links.push((self.fingerprints[ty.unit][ty.index], link));
        Ty::Record { name: shortened(&text(ty.raw(self.units).about.name)).into(), link }
    }

    /// Only a function pointer's name has its ABI and its `...`.
    fn rust_pointer(&mut self, ty: Reference, types: &mut Types) -> Ty {
        let about = &ty.raw(self.units).about;
        let target = resolve(self.units, ty.unit, about.ty);
        let Some(function) = target.filter(|ty| ty.raw(self.units).class == Class::Function) else {
            return Ty::Pointer(self.type_of(ty, about, types));
        };
        let Ok(named) = syn::parse_str::<syn::TypeFnPtr>(&text(about.name)) else {
            return Ty::Pointer(Arc::new(Ty::Unseen));
        };
        let signature = Signature {
            abi: Signature::abi_of(&named),
            is_variadic: named.variadic.is_some(),
            ..self.signature(function, types)
        };
        Ty::Pointer(Arc::new(Ty::Function(Arc::new(signature))))
    }

    fn signature(&mut self, ty: Reference, types: &mut Types) -> Signature {
        let raw = ty.raw(self.units);
        let named = raw.members.iter().filter(|member| member.role == Role::Parameter);
        let parameters: Vec<_> =
            named.map(|member| Ty::clone(&self.type_of(ty, &member.about, types))).collect();
        let is_variadic = parameters.len() < raw.members.len();
        Signature {
            abi: abi(gimli::DwCc(raw.about.convention)),
            parameters: (!is_variadic || !parameters.is_empty()).then_some(parameters),
            is_variadic,
            result: Ty::clone(&self.type_of(ty, &raw.about, types)),
        }
    }
}

fn base(raw: &Raw<'_>, is_rust: bool) -> Ty {
    let name = text(raw.about.name);
    let size = raw.about.size.and_then(|size| size.try_into().ok()).unwrap_or(0);
    let float = |size| match size {
        4 | 8 if !name.contains("long double") => Ty::Float { size },
        _ if is_rust => Ty::Float { size },
        _ => Ty::ExoticFloat { size },
    };
    let sign = match raw.about.encoding {
        _ if size == 0 => return Ty::Void,
        Some(dw::DW_ATE_float) => return float(size),
        Some(dw::DW_ATE_complex_float) => return Ty::Array(Arc::new(float(size / 2)), 2),
        _ if name == "char" && !is_rust => Sign::Either,
        Some(dw::DW_ATE_signed | dw::DW_ATE_signed_char) => Sign::Signed,
        Some(
            dw::DW_ATE_unsigned | dw::DW_ATE_unsigned_char | dw::DW_ATE_boolean | dw::DW_ATE_UTF,
        ) => Sign::Unsigned,
        _ => return Ty::Unseen,
    };
    Ty::Integer { size, sign }
}

/// The codes are LLVM's, from its `Dwarf.def`.
fn abi(convention: gimli::DwCc) -> String {
    let name = match convention.0 {
        0 | 1 => Signature::C,
        0xb1 => "stdcall",
        0xb3 => "fastcall",
        0xb5 => "thiscall",
        0xc0 => "vectorcall",
        0xc1 => "win64",
        0xc2 => "sysv64",
        0xc3 => "aapcs",
        other => return format!("convention {other:#x}"),
    };
    name.to_owned()
}
