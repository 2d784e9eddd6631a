//! `same_as`: a pattern that proves the mirror whole, and the other type's numbers.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{format_ident, quote, quote_spanned};

use super::syntax::{BATCH, local, number, own, own_name};
use crate::item::{Field, Item, Kind};
use crate::label;

/// The most fields that the library's `field_types` takes at once.
const RUN: usize = 16;

/// The items that the rule needs, and the library's `Rule`. `other` names the type as `written`.
pub fn rule(
    item: &Item,
    written: &[TokenTree],
    other: &TokenStream,
    open: bool,
    spans: (Span, Span),
) -> (TokenStream, TokenStream) {
    let checked = quote!(__layout::Checked<#other, __LayoutGate>);
    let path = quote_spanned!(spans.0=> __layout::Same::<#checked>);
    let (constants, original) = match item.kind {
        Kind::Enum => variants(item, other, &path, open, spans),
        Kind::Struct | Kind::Union => fields(item, other, &checked, &path, open, spans),
    };
    let name = label::of(written);
    let items = quote!(#constants type __LayoutGate = __layout::Gate<{ __layout::open_gate(__LAYOUT_OTHER) }>;);
    let mirror =
        quote!(name: #name, shape: __layout::shape::<#other>(), open: #open, original: #original);
    (items, quote!(__layout::Rule::SameAs(__layout::Mirror { #mirror })))
}

/// rustc names what a pattern lacks only if the pattern has the user's spans. Its entries have the
/// derive's, or rustc would suggest edits to the user's fields as if they were the pattern.
fn fields(
    item: &Item,
    other: &TokenStream,
    checked: &TokenStream,
    path: &TokenStream,
    open: bool,
    (_, end): (Span, Span),
) -> (TokenStream, TokenStream) {
    let paired = || item.fields.iter().filter_map(Field::counterpart);
    let located: Vec<_> = paired().map(|(name, at)| own(name, at)).collect();
    let names: Vec<_> = paired().map(|(name, _)| own(name, Span::call_site())).collect();
    let mut types = probes(item.kind, other, &located);
    let mut offsets: Vec<_> =
        names.iter().map(|name| quote!(__layout::offset_of!(#checked, #name))).collect();
    let mut items = TokenStream::new();
    let all_offsets = if names.len() <= BATCH {
        quote!([#(#offsets),*])
    } else {
        offsets = offsets.chunks(BATCH).map(|batch| quote!(&[#(#batch),*])).collect();
        items.extend(in_constants(&mut offsets, "OFFSETS", quote!(__layout::usize)));
        items.extend(in_constants(&mut types, "TYPES", quote!(__layout::Counterpart)));
        let count = number(names.len());
        quote!(*const { &__layout::joined::<_, #count>(&[#(#offsets),*]) })
    };
    // No pattern can tell whether a union has more members.
    let pattern = (!open && item.kind == Kind::Struct).then(|| {
        let mut entries = Group::new(Delimiter::Brace, quote!(#(#names: _,)*));
        entries.set_span(end);
        quote!(if let __layout::Some(#path #entries) = __layout::None::<&#checked> {})
    });
    let unpaired = (0..item.fields.len())
        .filter(|&index| item.fields[index].counterpart().is_none())
        .map(number);
    (
        quote!(#items const __LAYOUT_OTHER: &[&[__layout::Counterpart]] = &[#(#types),*];),
        quote!({
            #pattern
            __layout::Original::Fields { unpaired: &[#(#unpaired),*], offsets: &#all_offsets, types: __LAYOUT_OTHER }
        }),
    )
}

/// Expressions that each give the types of some of the other type's fields.
fn probes(kind: Kind, other: &TokenStream, names: &[TokenTree]) -> Vec<TokenStream> {
    let value = local("value");
    let member = local("member");
    let at = local("at");
    let of_member = |name: &TokenTree| {
        let store = quote!(let #at = __layout::At(&raw const #member); #value.#name = #member;);
        quote!(__layout::member_type::<#other, _, _>(|#value, #member| { #store (#at.probe(),) }))
    };
    let of_fields = |names: &[TokenTree]| quote!(__layout::field_types::<#other, _>(|#value| (#(__layout::At(&raw const #value.#names).probe(),)*)));
    match kind {
        Kind::Union => names.iter().map(of_member).collect(),
        Kind::Struct | Kind::Enum => names.chunks(RUN).map(of_fields).collect(),
    }
}

/// Gives each list a constant of its own, and puts that constant's name in its place.
fn in_constants(lists: &mut [TokenStream], prefix: &str, element: TokenStream) -> TokenStream {
    let constant = |(index, list): (usize, &mut TokenStream)| {
        let name = format_ident!("__LAYOUT_{prefix}_{index}");
        let list = std::mem::replace(list, quote!(#name));
        quote!(const #name: &[#element] = #list;)
    };
    lists.iter_mut().enumerate().map(constant).collect()
}

fn variants(
    item: &Item,
    other: &TokenStream,
    path: &TokenStream,
    open: bool,
    (start, _): (Span, Span),
) -> (TokenStream, TokenStream) {
    let value = local("value");
    let located = item.variants.iter().map(|variant| own_name(&variant.name));
    let pattern = (!open).then(|| {
        let names = item.variants.iter().map(|variant| own(&variant.name.to_string(), Span::call_site()));
        let scrutinee = Ident::new("__layout_value", value.span().located_at(start));
        quote!(__layout::matching::<#path>(|#value| match #scrutinee { #(<#path>::#names)|* => {} });)
    });
    (
        quote!(const __LAYOUT_OTHER: &[__layout::i128] = &[#(<#other>::#located as __layout::i128),*];),
        quote!({ #pattern __layout::Original::Values(__LAYOUT_OTHER) }),
    )
}
