//! A derived field's whole type, from its name, where debug info doesn't have it.

use std::collections::HashMap;
use std::sync::Arc;

use syn::spanned::Spanned;
use syn::{Expr, ExprLit, GenericArgument, Lit, PathArguments, ReturnType, Type};

use crate::model::{
    Field, Holds, Sign, Signature, Ty, TypeDef, TypeId, TypeName, Types, shortened,
};

/// The standard types that are laid out as their argument.
const WRAPPERS: [&str; 10] = [
    "Atomic",
    "Cell",
    "ManuallyDrop",
    "MaybeUninit",
    "NonZero",
    "Pin",
    "Reverse",
    "Saturating",
    "UnsafeCell",
    "Wrapping",
];
const POINTERS: [&str; 3] = ["AtomicPtr", "Box", "NonNull"];

/// `word` is the size of a pointer.
pub fn resolve_fields(types: &mut Types, word: usize) {
    let mut by_name = HashMap::<_, Vec<_>>::new();
    let mut open = Vec::new();
    for (id, def) in types.iter() {
        by_name.entry(def.name.bare().to_owned()).or_default().push(id);
        let fields = def.fields.iter().enumerate().filter(|(_, field)| field.ty.is_none());
        open.extend(fields.filter(|_| def.is_derived()).map(|(index, _)| (id, index)));
    }
    for (id, index) in open {
        let field = &types[id].fields[index];
        let text = name_of(field, types);
        let unparsed = match field.holds {
            Holds::Pointer => Ty::Pointer(Arc::new(Ty::Unseen)),
            _ => Ty::Unseen,
        };
        let mut resolver =
            Resolver { held: field.nested(), types, by_name: &by_name, word, text: &text };
        let ty = syn::parse_str(&text).map_or(unparsed, |ty| resolver.ty(&ty));
        types[id].fields[index].ty = Some(Arc::new(ty));
    }
}

fn name_of(field: &Field, types: &Types) -> String {
    let nested = types.nested(field).map_or("", |nested| nested.name.bare());
    let probed = || field.resolved.as_ref().map(|name| name.around(nested));
    field.full_type.as_deref().map(str::to_owned).or_else(probed).unwrap_or_default()
}

struct Resolver<'a> {
    types: &'a mut Types,
    by_name: &'a HashMap<String, Vec<TypeId>>,
    word: usize,
    text: &'a str,
    /// The derived type that the field holds by value.
    held: Option<TypeId>,
}

impl Resolver<'_> {
    fn ty(&mut self, ty: &Type) -> Ty {
        match ty {
            Type::Ptr(pointer) => self.pointer(&pointer.elem, ty),
            Type::Reference(reference) => self.pointer(&reference.elem, ty),
            Type::Array(array) => match &array.len {
                Expr::Lit(ExprLit { lit: Lit::Int(length), .. }) => length
                    .base10_parse()
                    .map_or(Ty::Unseen, |length| Ty::Array(Arc::new(self.ty(&array.elem)), length)),
                _ => Ty::Unseen,
            },
            Type::FnPtr(function) => {
                Ty::Pointer(Arc::new(Ty::Function(Arc::new(self.signature(function)))))
            }
            Type::Never(_) => Ty::Void,
            Type::Tuple(tuple) if tuple.elems.is_empty() => Ty::Void,
            Type::Tuple(_) => self.unspecified(ty),
            Type::Path(named) => self.named(&named.path, ty),
            _ => Ty::Unseen,
        }
    }

    fn written(&self, ty: &Type) -> &str {
        self.text.get(ty.span().byte_range()).unwrap_or(self.text)
    }

    fn unspecified(&self, ty: &Type) -> Ty {
        Ty::Unspecified(shortened(self.written(ty)).into())
    }

    fn pointer(&mut self, target: &Type, whole: &Type) -> Ty {
        match target {
            Type::Slice(_) | Type::TraitObject(_) | Type::Paren(_) => self.unspecified(whole),
            Type::Path(named) if named.path.is_ident("str") => self.unspecified(whole),
            _ => Ty::Pointer(Arc::new(self.ty(target))),
        }
    }

    fn signature(&mut self, function: &syn::TypeFnPtr) -> Signature {
        Signature {
            abi: Signature::abi_of(function),
            parameters: Some(function.inputs.iter().map(|input| self.ty(&input.ty)).collect()),
            is_variadic: function.variadic.is_some(),
            result: match &function.output {
                ReturnType::Default => Ty::Void,
                ReturnType::Type(_, result) => self.ty(result),
            },
        }
    }

    fn named(&mut self, path: &syn::Path, whole: &Type) -> Ty {
        let Some(last) = path.segments.last() else { return Ty::Unseen };
        let name = last.ident.to_string();
        let is_bare = path.segments.len() == 1;
        if let Some(number) = self.number(&name).filter(|_| is_bare) {
            return number;
        }
        // The derive's own probes give the standard types no module.
        let is_standard =
            path.segments[0].ident == "std" || (is_bare && !self.by_name.contains_key(&name));
        let argument = match &last.arguments {
            PathArguments::AngleBracketed(list) => list.args.first(),
            _ => None,
        };
        let atomic =
            name.strip_prefix("Atomic").and_then(|value| self.number(&value.to_lowercase()));
        match (&*name, argument, atomic) {
            ("c_void", ..) => Ty::Void,
            (_, _, Some(number)) if is_standard => number,
            (_, Some(GenericArgument::Type(inner)), _) if is_standard => match &*name {
                _ if WRAPPERS.contains(&&*name) => self.ty(inner),
                _ if POINTERS.contains(&&*name) => self.pointer(inner, whole),
                "Option" => self.option(inner, whole),
                _ => Ty::Unseen,
            },
            _ => self.record(whole),
        }
    }

    /// Only a type that is never zero leaves `None` a place.
    fn option(&mut self, inner: &Type, whole: &Type) -> Ty {
        let is_plain = match inner {
            Type::Ptr(_) => true,
            Type::Path(named) => {
                named.path.get_ident().is_some_and(|name| self.number(&name.to_string()).is_some())
            }
            _ => false,
        };
        if is_plain { self.unspecified(whole) } else { self.ty(inner) }
    }

    fn number(&self, name: &str) -> Option<Ty> {
        let size = |bits: &str| match bits {
            "size" => Some(self.word),
            "8" | "16" | "32" | "64" | "128" => bits.parse().ok().map(|bits: usize| bits / 8),
            _ => None,
        };
        Some(match name.split_at_checked(1)? {
            _ if name == "bool" => Ty::Integer { size: 1, sign: Sign::Unsigned },
            _ if name == "char" => Ty::Integer { size: 4, sign: Sign::Unsigned },
            ("i", bits) => Ty::Integer { size: size(bits)?, sign: Sign::Signed },
            ("u", bits) => Ty::Integer { size: size(bits)?, sign: Sign::Unsigned },
            ("f", bits) => Ty::Float { size: size(bits)? },
            _ => return None,
        })
    }

    /// rustc prints a type of the crate itself without the crate, and another's by the path that it
    /// is exported at. Where that leaves two types, it leads to neither.
    fn record(&mut self, whole: &Type) -> Ty {
        let name = TypeName::parse(self.written(whole).to_owned());
        let namesakes = self.by_name.get(name.bare()).map_or(&[][..], Vec::as_slice);
        let path = name.without_arguments();
        let ends_in_path = |def: &TypeDef| {
            def.name.without_arguments().split_once("::").is_some_and(|(_, within)| within == path)
        };
        let is_it = |id: &&TypeId| {
            let def = &self.types[**id];
            let is_same = !def.name.has_arguments() || def.name.short() == name.short();
            is_same
                && (ends_in_path(def) || (path.contains("::") && def.name.krate() == name.krate()))
        };
        let mut found: Vec<_> = namesakes.iter().filter(is_it).copied().collect();
        // A derived type has a twin in debug info.
        if found.iter().any(|&id| self.types[id].is_derived()) {
            found.retain(|&id| self.types[id].is_derived());
        }
        let held = self.held.filter(|held| namesakes.contains(held));
        let link =
            self.types.add_link(held.or(if let [only] = *found { Some(only) } else { None }));
        Ty::Record { name: name.short().into(), link }
    }
}
