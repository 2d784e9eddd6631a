//! The `Form`: what a type's attributes say about its layout.

use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::quote;

use super::syntax::{number, own_name};
use super::{probes, record};
use crate::item::{Item, Kind, Rule};
use crate::parse::bracketed_fragments;
use crate::tokens::{contents, mentions};

/// The library's `Form::OPAQUE` and `Form::PADDING_AFTER`.
const OPAQUE: u8 = 1;
const PADDING_AFTER: u8 = 2;

pub fn is_default(item: &Item, id: Option<u64>) -> bool {
    item.kind == Kind::Struct && !item.repr.transparent && settings(item, id).is_empty()
}

pub fn head(item: &Item, id: Option<u64>) -> TokenStream {
    let whole = probes::through_last_field(item, "Whole").unwrap_or_else(|| quote!(Self));
    if is_default(item, id) {
        return if item.repr.c {
            quote!(__layout::c_struct::<#whole>())
        } else {
            quote!(__layout::rust_struct::<#whole>())
        };
    }
    let form = form(item, id);
    quote!(__layout::head::<#whole>(#form))
}

pub fn form(item: &Item, id: Option<u64>) -> TokenStream {
    let kind = match item.kind {
        Kind::Struct => quote!(Struct),
        Kind::Union => quote!(Union),
        Kind::Enum => quote!(Enum),
    };
    let repr = match &item.repr {
        repr if repr.c => quote!(C),
        repr if repr.transparent => quote!(Transparent),
        repr if repr.integer.is_some() => quote!(Primitive),
        _ => quote!(Rust),
    };
    let settings = settings(item, id);
    quote!(const {
        &__layout::Form { kind: __layout::Kind::#kind, repr: __layout::Repr::#repr, #settings ..__layout::Form::C }
    })
}

/// The fields of `Form` that differ from the default, each followed by a comma.
fn settings(item: &Item, id: Option<u64>) -> TokenStream {
    let mut settings = match id {
        Some(first) if item.is_generic() => {
            let id = record::generic_id(item, first);
            quote!(generic_id: #id,)
        }
        Some(id) => quote!(id: #id,),
        None => TokenStream::new(),
    };
    if let Some(pack) = &item.repr.pack {
        settings.extend(quote!(pack: #pack,));
    }
    if let [aligns @ .., last] = &*item.repr.aligns {
        // Powers of two: the highest bit that any sets is the largest.
        let largest = if aligns.is_empty() {
            last.clone()
        } else {
            quote!(1 << __layout::usize::ilog2(#(#aligns |)* #last))
        };
        settings.extend(quote!(min_align: #largest,));
    }
    if item.kind == Kind::Enum {
        let variants = variants(item);
        let tag = item.repr.defines_tag().then(|| tag(item));
        settings.extend(quote!(variants: &[#variants], #tag));
    }
    if let Some(element) = probes::of_element(item) {
        settings.extend(quote!(tail: __layout::Some(#element),));
    }
    if item.is_generic() {
        settings.extend(quote!(type_name: __layout::Some(__layout::type_name::<Self>),));
    }
    let mut marks: Vec<u8> =
        item.fields.iter().map(|field| if field.options.opaque { OPAQUE } else { 0 }).collect();
    for stated in &item.options.rules {
        match &stated.rule {
            Rule::PaddingAfter(index, _) => marks[*index] |= PADDING_AFTER,
            Rule::CacheLine(bytes) => settings.extend(quote!(cache_line: #(#bytes)*,)),
            Rule::NoPadding
            | Rule::Figure(..)
            | Rule::SameCacheLine(_)
            | Rule::SeparateCacheLines { .. }
            | Rule::SameAs { .. }
            | Rule::Offset(..) => {}
        }
    }
    if marks.iter().any(|&mark| mark != 0) {
        let marks = Literal::byte_string(&marks);
        settings.extend(quote!(marks: #marks,));
    }
    if let fixed @ 1.. = item.fixed_fields() {
        let fixed = number(fixed);
        settings.extend(quote!(fixed: #fixed,));
    }
    if let Some(reorder) = &item.options.reorder {
        settings.extend(reorder.objc.map(|_| quote!(objc: true,)));
        settings.extend(
            reorder.min_savings.as_ref().map(|(_, bytes)| quote!(min_savings: #(#bytes)*,)),
        );
    }
    settings
}

/// Each variant's fields, name and value. One without a value counts on from the last that has one.
fn variants(item: &Item) -> TokenStream {
    let integer =
        item.repr.integer.clone().unwrap_or_else(|| Ident::new("isize", Span::call_site()));
    let mut written = None;
    let runs = item.variants.iter().enumerate().map(|(index, variant)| {
        written = variant.discriminant.as_ref().map(|value| (index, value)).or(written);
        let since = number(index - written.map_or(0, |(at, _)| at));
        let value = match written {
            Some((_, value)) => quote!((__layout::identity::<__layout::#integer>(#(#value)*) as __layout::i128).wrapping_add(#since)),
            None => quote!(#since),
        };
        let name = variant.name.to_string();
        let start = number(variant.fields.start);
        let end = number(variant.fields.end);
        quote!(__layout::Run { start: #start, end: #end, about: (#name, #value) },)
    });
    runs.collect()
}

/// A `repr(C)` tag is as large as a C enum with the same values, which depends on the target. So
/// the compiler is asked about just such an enum.
fn tag(item: &Item) -> TokenStream {
    if let Some(integer) = &item.repr.integer {
        let name = integer.to_string();
        return quote!(tag: __layout::shape::<__layout::#integer>(), integer: #name,);
    }
    let TokenTree::Ident(name) = own_name(&item.name) else { return TokenStream::new() };
    let variants = item.variants.iter().enumerate().map(|(index, variant)| {
        let label = Ident::new(&format!("V{index}"), Span::call_site());
        let value =
            variant.discriminant.as_ref().map(|value| replace_self(value, &name)).into_iter();
        quote!(#label #(= #value)*)
    });
    quote!(tag: {
        #[repr(C)]
        enum __LayoutTag { #(#variants),* }
        __layout::shape::<__LayoutTag>()
    },)
}

/// The tokens with `Self` replaced, for use outside an impl. Other groups stay unopened.
fn replace_self(tokens: &[TokenTree], name: &Ident) -> TokenStream {
    let is_self = |ident: &Ident| ident == "Self";
    let replace = |token: &TokenTree| match token {
        TokenTree::Ident(ident) if is_self(ident) => name.clone().into(),
        TokenTree::Group(outer) if mentions(std::slice::from_ref(token), &is_self) => {
            let inner = replace_self(&bracketed_fragments(&contents(outer)), name);
            Group::new(outer.delimiter(), inner).into()
        }
        _ => token.clone(),
    };
    tokens.iter().map(replace).collect()
}
