//! The reasons not to reorder a struct.

use std::collections::HashSet;
use std::fmt;

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, FieldsNamed, ItemStruct, Meta, Token};

use super::uses::{Uses, words};
use crate::analysis::order::common_order;
use crate::model::{Field, Holds, TypeDef};
use crate::project::INERT_ATTRIBUTES;

/// Derives whose results don't depend on the fields' order. `Debug` only prints in it.
const HARMLESS_DERIVES: [&str; 7] =
    ["Clone", "Copy", "Debug", "Default", "Eq", "PartialEq", "LayoutReport"];
const HARMLESS_ROOTS: [&str; 3] = ["std", "core", "layout_report"];
/// Derives whose impls call each field's own, in order.
const VISITING_DERIVES: [&str; 3] = ["Clone", "Default", "PartialEq"];

const PRIMITIVES: &str =
    "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub enum Obstacle {
    Firm(String),
    /// The rewrite would work, but the program might then do something else.
    Meaning(String),
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Firm(reason) => f.write_str(reason),
            Obstacle::Meaning(reason) => {
                write!(f, "{reason}; --allow-meaning-change reorders it all the same")
            }
        }
    }
}

/// The struct's fields and the order to put them in, if nothing stands in the way.
pub fn clear<'a>(
    item: Option<&'a ItemStruct>,
    layouts: &[&TypeDef],
    uses: &Uses,
    allow_meaning_change: bool,
) -> Result<(&'a FieldsNamed, Vec<usize>), Obstacle> {
    let firm = |reason: &str| Err(Obstacle::Firm(reason.to_owned()));
    let Some(item) = item else { return firm("it is made by a macro") };
    let Fields::Named(fields) = &item.fields else {
        return firm("it is a tuple struct, whose fields are used by position");
    };
    let on_fields = fields.named.iter().flat_map(|field| &field.attrs);
    if on_fields.clone().any(is_conditional) {
        return firm("it has `cfg` fields, and the best order depends on the configuration");
    }
    let written = || fields.named.iter().flat_map(|field| &field.ident).map(ToString::to_string);
    if !layouts.iter().all(|def| written().eq(def.fields.iter().map(|field| &*field.name))) {
        return firm("its fields are changed by a macro");
    }
    let attributes: Vec<Meta> =
        item.attrs.iter().flat_map(|attribute| under_any_cfg(attribute.meta.clone())).collect();
    if attributes
        .iter()
        .any(|meta| meta.path().is_ident("layout") && words_of(meta).contains("same_as"))
    {
        return firm("its `same_as` ties its order to another type's");
    }
    let Some(order) = common_order(layouts) else {
        return firm("its instances or targets want different orders");
    };
    let meaning = attributes
        .iter()
        .find_map(|meta| follows_order(meta, uses))
        .or_else(|| leans_on_offsets(item, uses))
        .or_else(|| swaps_code(item, &attributes, layouts, &order));
    match meaning {
        Some(reason) if !allow_meaning_change => Err(Obstacle::Meaning(reason)),
        _ => Ok((fields, order)),
    }
}

fn is_conditional(attribute: &Attribute) -> bool {
    let affects_layout =
        |meta: &Meta| meta.path().is_ident("cfg") || meta.path().is_ident("layout");
    attribute.path().is_ident("cfg")
        || (attribute.path().is_ident("cfg_attr")
            && under_any_cfg(attribute.meta.clone()).iter().any(affects_layout))
}

/// The attributes that apply under some configuration, this one or not.
fn under_any_cfg(meta: Meta) -> Vec<Meta> {
    let after_predicate = |input: syn::parse::ParseStream<'_>| {
        while !input.peek(Token![,]) {
            input.parse::<TokenTree>()?;
        }
        input.parse::<Token![,]>()?;
        Punctuated::<Meta, Token![,]>::parse_terminated(input)
    };
    match &meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            match list.parse_args_with(after_predicate) {
                Ok(inner) => inner.into_iter().flat_map(under_any_cfg).collect(),
                Err(_) => vec![meta],
            }
        }
        _ => vec![meta],
    }
}

fn words_of(syntax: &impl ToTokens) -> HashSet<String> {
    words(&Vec::from_iter(syntax.to_token_stream()))
}

fn follows_order(meta: &Meta, uses: &Uses) -> Option<String> {
    let segments = |path: &syn::Path| {
        path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>()
    };
    let name = segments(meta.path());
    if !INERT_ATTRIBUTES.contains(&&*name[0]) {
        return Some(format!("the attribute `{}` may follow the fields' order", name.join("::")));
    }
    let list = meta.require_list().ok().filter(|list| list.path.is_ident("derive"))?;
    let derives =
        list.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated).ok()?;
    derives.iter().map(segments).find_map(|path| {
        let last = &**path.last()?;
        let is_known = (path.len() == 1 && !uses.is_renamed(last))
            || HARMLESS_ROOTS.contains(&&*path[0])
            || last == "LayoutReport";
        let verb =
            if matches!(last, "PartialOrd" | "Ord" | "Hash") { "follows" } else { "may follow" };
        (!is_known || !HARMLESS_DERIVES.contains(&last))
            .then(|| format!("it derives `{}`, which {verb} the fields' order", path.join("::")))
    })
}

fn leans_on_offsets(item: &ItemStruct, uses: &Uses) -> Option<String> {
    let name = item.ident.to_string();
    if uses.names_in_offset_of(&name) {
        return Some("an `offset_of!` names it, and would give another number".to_owned());
    }
    uses.union_round(&name).map(in_union)
}

pub fn in_union(union: &str) -> String {
    format!("the union `{union}` holds it, and its other members lie over its fields")
}

pub fn mirrors(c_type: &str) -> Obstacle {
    Obstacle::Firm(format!("it mirrors C's `{c_type}`, whose order a header sets"))
}

pub fn in_mirror(c_type: &str) -> Obstacle {
    Obstacle::Firm(format!("it lies in the mirror of C's `{c_type}`, whose layout a header sets"))
}

/// Destructors and derived impls visit the fields in order. A field that holds a type parameter
/// counts, since unlisted instances may have any code.
fn swaps_code(
    item: &ItemStruct,
    attributes: &[Meta],
    layouts: &[&TypeDef],
    order: &[usize],
) -> Option<String> {
    let params: HashSet<_> =
        item.generics.type_params().map(|param| param.ident.to_string()).collect();
    let derives: HashSet<_> = attributes
        .iter()
        .filter(|meta| meta.path().is_ident("derive"))
        .flat_map(words_of)
        .collect();
    let is_copy = params.is_empty() && layouts.iter().all(|def| def.is_copy);
    // Beside a derived `Copy`, a derived `Clone` copies the bytes.
    let visits = |derive: &&str| {
        derives.contains(*derive) && !(*derive == "Clone" && derives.contains("Copy"))
    };
    if is_copy && !VISITING_DERIVES.iter().any(visits) {
        return None;
    }
    let fields: Vec<_> = item.fields.iter().collect();
    let drops = |index: usize| layouts.iter().any(|def| def.fields[index].drops);
    let may_run_code = |&&index: &&usize| {
        let ty = &fields[index].ty;
        let holds_param = !matches!(ty, syn::Type::Reference(_) | syn::Type::Ptr(_))
            && !words_of(ty).is_disjoint(&params);
        let compares_pointee = derives.contains("PartialEq")
            && layouts.iter().any(|def| def.fields[index].holds == Holds::Pointer)
            && may_refer_to_code(ty);
        drops(index)
            || holds_param
            || compares_pointee
            || !layouts.iter().all(|def| is_standard(&def.fields[index]))
    };
    let active: Vec<_> = order.iter().filter(may_run_code).copied().collect();
    let &[later, earlier] = active.windows(2).find(|pair| pair[0] > pair[1])? else { return None };
    let names =
        format!("`{}` and `{}`", layouts[0].fields[earlier].name, layouts[0].fields[later].name);
    Some(match drops(earlier) && drops(later) {
        true => format!("the drop order of {names} would change"),
        false => format!(
            "{names} would swap, and may run code in a `Default`, a `Clone`, a `PartialEq` or a `Drop`"
        ),
    })
}

/// References are compared by what they point to, which may have a `PartialEq` of its own.
fn may_refer_to_code(ty: &syn::Type) -> bool {
    match ty {
        syn::Type::Ptr(_) => false,
        syn::Type::Reference(reference) => !words_of(&reference.elem)
            .iter()
            .all(|word| PRIMITIVES.split(' ').any(|name| name == word)),
        _ => true,
    }
}

/// Whether the compiler found a field to be made of the standard library's types alone.
fn is_standard(field: &Field) -> bool {
    match field.holds {
        Holds::Integer | Holds::Float | Holds::Pointer | Holds::Plain => true,
        Holds::Summed => field.resolved.is_some(),
        Holds::Unseen | Holds::Nested(_) | Holds::Unlinked => false,
    }
}
