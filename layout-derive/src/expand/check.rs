//! The call that compares a type's description with the compiler's numbers.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;

use super::description::Role;
use super::offsets;
use super::syntax::{spanned_call, static_type};
use crate::item::Item;

/// A generic type is checked by its own description, once its arguments are known.
pub fn of_description(item: &Item, role: Role) -> Option<TokenStream> {
    let at = item.name.span();
    match role {
        Role::CStruct => Some(of_offsets(item, "offsets", (at, at))),
        _ if item.is_generic() => None,
        _ => Some(spanned_call(at, at, "check", Some(static_type(item)), TokenStream::new())),
    }
}

/// For a `CStruct`, the same and the rule at these spans in one call.
pub fn with_no_padding(item: &Item, spans: (Span, Span)) -> TokenStream {
    of_offsets(item, "solid_offsets", spans)
}

fn of_offsets(item: &Item, function: &str, (start, end): (Span, Span)) -> TokenStream {
    let ty = static_type(item);
    let function = Ident::new(function, start);
    let offsets = offsets::of_fields(&ty.to_string(), &item.fields);
    let arguments = quote_spanned!(end=> ([#offsets]));
    quote_spanned!(start=> __layout::Check::<#ty>::#function #arguments)
}
