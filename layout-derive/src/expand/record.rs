//! What `cargo layout` is told of a type. Ordinary builds get none of this.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::mode::Mode;
use super::probes;
use super::scope::Scope;
use super::syntax::{number, spanned_call, static_type};
use crate::item::{Field, Item, Spelling};

/// Room in a draft for each field or variant. A record that needs more is written afresh in each run.
const DRAFT_BYTES: usize = 400;
/// A wider type's draft would pass what a 16-bit target can hold.
const MAX_DRAFTED: usize = 64;

/// A constant with the record of a layout, which both of the tool's runs have alike, and then the
/// statement that uses it.
pub fn of_layout(item: &Item, layout: &TokenStream, mode: Mode) -> TokenStream {
    let is_copy = is_copy(item);
    let arguments =
        quote!(#layout, &__layout::About { module: __layout::module_path!(), is_copy: #is_copy });
    let bytes =
        number(DRAFT_BYTES * (5 + (item.fields.len() + item.variants.len()).min(MAX_DRAFTED)));
    let statement = if let Mode::Record { .. } = mode {
        let at = item.name.span();
        spanned_call(at, at, "record", None, quote!(__LAYOUT_RECORD, #arguments))
    } else {
        // rustc drops a cached value that a run doesn't read. A constant that is new in each run reads it.
        let run = std::process::id();
        quote!(let _ = (__LAYOUT_RECORD, #run))
    };
    quote! {
        const __LAYOUT_RECORD: &__layout::str = const { &__layout::draft::<#bytes>(#arguments) }.text();
        #statement;
    }
}

/// A call that fails with the record of a `CStruct`.
pub fn of_brief(item: &Item) -> TokenStream {
    let at = item.name.span();
    let is_copy = is_copy(item);
    spanned_call(
        at,
        at,
        "record_brief",
        Some(static_type(item)),
        quote!(__layout::module_path!(), #is_copy),
    )
}

fn is_copy(item: &Item) -> TokenStream {
    if item.options.reorder.is_none() || item.is_generic() {
        return quote!(false);
    }
    let ty = static_type(item);
    quote!({ use __layout::NotCopy as _; __layout::CopyProbe::<#ty>::IS_COPY })
}

/// It follows the ids of the instances.
pub fn generic_id(item: &Item, first_id: u64) -> u64 {
    first_id + item.options.instances.len() as u64
}

/// Constants that fail with the fields' types in their names: one for each layout, and one for a
/// generic type's fields that are the same whatever its arguments.
pub fn field_types(item: &Item, first_id: u64) -> TokenStream {
    let mut told = Vec::new();
    let name = format_ident!("FieldTypes");
    let mut scope = Scope::new("__FieldsOfThisType");
    if let Some(tuple) = tuple_of(item, |_| true) {
        scope.add_type(&name, &tuple);
        let subjects = match item.is_generic() {
            true => item.options.instances.iter().map(|instance| quote!(#(#instance)*)).collect(),
            false => vec![static_type(item)],
        };
        told.extend(subjects.iter().map(|ty| scope.path(ty, &name)).zip(first_id..));
    }
    if item.is_generic() {
        let tuple = tuple_of(item, |field| !item.may_need_impl(&field.ty));
        told.extend(tuple.map(|tuple| (tuple, generic_id(item, first_id))));
    }
    if told.is_empty() {
        return TokenStream::new();
    }
    let scope = scope.finish(item);
    let constants = told
        .iter()
        .map(|(tuple, id)| quote!(const _: () = __layout::Tell::<#tuple, #id>::FIELD_TYPES;));
    quote!(const _: () = { #scope #(#constants)* };)
}

/// The wanted fields' types, with `()` for the others. The record already says which number a number is.
fn tuple_of(item: &Item, is_wanted: impl Fn(&Field) -> bool) -> Option<TokenStream> {
    let is_told = |field: &Field| field.spelling != Spelling::Number && is_wanted(field);
    let types = item.fields.iter().enumerate().map(|(index, field)| match is_told(field) {
        true => probes::probed_type(item, index),
        false => quote!(()),
    });
    item.fields.iter().any(is_told).then(|| quote!((#(#types,)*)))
}

/// A call that fails with the name of a generic type that lists no instances.
pub fn of_generic(item: &Item) -> TokenStream {
    let name = item.name.to_string();
    spanned_call(item.name.span(), item.name.span(), "record_generic", None, quote!(#name))
}
