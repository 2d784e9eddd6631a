//! The expressions that ask the compiler about each field's type.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::syntax::number;
use crate::item::{Field, Item, Spelling};

/// The most fields that one of the library's tuples has, and so a `CStruct`.
pub const TUPLE: usize = 16;

/// A field that is vouched for may well be no number, and would then blind the probe of them all.
pub fn has_only_numbers(item: &Item) -> bool {
    item.fields.iter().all(|field| field.spelling == Spelling::Number && !field.options.opaque)
}

/// `&[Type]` with only each field's size and alignment.
pub fn shapes(item: &Item) -> TokenStream {
    in_tuples(item, |types| quote!(<(#types) as __layout::Tuple>::SHAPES))
}

/// `&[Type]` with what each field holds.
pub fn contents(item: &Item) -> TokenStream {
    if has_only_numbers(item) {
        return in_tuples(item, |types| quote!(__layout::Numbers::<(#types)>::PROBED_TYPES));
    }
    let probes = (0..item.fields.len()).map(|index| of_own_field(item, index));
    quote!(&[#(#probes),*])
}

fn in_tuples(item: &Item, of_tuple: fn(TokenStream) -> TokenStream) -> TokenStream {
    let from = |start: usize| {
        let mut types = TokenStream::new();
        for index in start..item.fields.len().min(start + TUPLE) {
            let ty = measured_type(item, index);
            types.extend([if index < item.sized_fields().len() {
                quote!(#ty,)
            } else {
                quote!([#ty; 0],)
            }]);
        }
        of_tuple(types)
    };
    if item.fields.len() <= TUPLE {
        return from(0);
    }
    let tuples = (0..item.fields.len()).step_by(TUPLE).map(from);
    let count = number(item.fields.len());
    quote!(&__layout::joined::<_, #count>(&[#(#tuples),*]))
}

/// `contents` as text, if the fields are all plainly numbers.
pub fn numbers_as_text(item: &Item) -> Option<String> {
    let mut text = has_only_numbers(item).then(|| "__layout::Numbers::<(".to_owned())?;
    for field in &item.fields {
        text = text + field.ty_text.as_ref()? + ",";
    }
    Some(text + ")>::PROBED_TYPES")
}

/// `contents` from `types`, in which only the fields that may hold a parameter are probed again.
pub fn contents_again(item: &Item, types: &TokenStream) -> TokenStream {
    let indices =
        (0..item.fields.len()).filter(|&index| item.fields[index].spelling != Spelling::Number);
    let probes = indices.map(|index| {
        let probe = of_own_field(item, index);
        quote!((#index, #probe))
    });
    let count = number(item.fields.len());
    quote!(&__layout::reprobed::<#count>(#types, &[#(#probes),*]))
}

fn of_own_field(item: &Item, index: usize) -> TokenStream {
    let function = item.fields[index].function.as_ref().map(|function| quote!(#(#function)*));
    of_field(item, index, &measured_type(item, index), function)
}

fn measured_type(item: &Item, index: usize) -> TokenStream {
    let last = (index + 1 == item.fields.len()).then(|| through_last_field(item, "Last"));
    last.flatten().unwrap_or_else(|| probed_type(item, index))
}

/// `Type` for a field, whose type and function pointer are given as these tokens.
pub fn of_field(
    item: &Item,
    index: usize,
    ty: &TokenStream,
    function: Option<TokenStream>,
) -> TokenStream {
    let mut probe = quote!(__layout::Probe::<#ty>::PROBED_TYPE);
    if item.fields[index].spelling == Spelling::Number {
        return probe;
    }
    let function = function.unwrap_or_else(|| quote!(__layout::NoFunction));
    probe.extend(quote!(.or(__layout::LinkProbe::<#ty, #function, _>::PROBED_TYPE)));
    if cfg!(feature = "proofs") {
        probe = quote!(__layout::with_proofs!(#probe, #ty));
    }
    if index < item.sized_fields().len() { probe } else { quote!(__layout::empty_slice(#probe)) }
}

/// The type to probe for a field: its own, or a slice's element.
pub fn probed_type(item: &Item, index: usize) -> TokenStream {
    let ty = &item.fields[index].ty;
    if index < item.sized_fields().len() {
        quote!(#(#ty)*)
    } else {
        quote!(<#(#ty)* as __layout::SliceTail>::Element)
    }
}

/// An associated type of `EndsIn`, for a struct whose last field could be unsized in disguise.
pub fn through_last_field(item: &Item, name: &str) -> Option<TokenStream> {
    let Field { ty, .. } = item.last_field(Spelling::Doubtful)?;
    let name = Ident::new(name, Span::call_site());
    Some(quote!(<Self as __layout::EndsIn<#(#ty)*>>::#name))
}

/// `Type` for the element of a trailing slice.
pub fn of_element(item: &Item) -> Option<TokenStream> {
    let ty = item.slice_tail().map(|_| probed_type(item, item.fields.len() - 1))?;
    Some(quote!(__layout::Probe::<#ty>::PROBED_TYPE))
}
