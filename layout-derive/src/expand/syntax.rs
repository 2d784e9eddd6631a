//! Pieces of syntax that every part of the expansion writes.

use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::item::{Field, Item, Param, ParamKind, Spelling};
use crate::tokens::is_punct;

/// The most fields that one constant asks about. Each `offset_of!` and closure is a body of its own,
/// for which an incremental build hashes the whole constant again.
pub const BATCH: usize = 64;

/// A user's name as if the derive had written it, which spares it the user's lints.
pub fn own(name: &str, at: Span) -> TokenTree {
    let span = Span::call_site().located_at(at);
    match (name.strip_prefix("r#"), name.parse()) {
        (Some(raw), _) => Ident::new_raw(raw, span).into(),
        (None, Ok(position)) => {
            let mut position = Literal::usize_unsuffixed(position);
            position.set_span(span);
            position.into()
        }
        // These are keywords in this crate's edition, though not in every user's.
        _ if matches!(name, "gen" | "async" | "await" | "dyn" | "try") => {
            Ident::new_raw(name, span).into()
        }
        _ => Ident::new(name, span).into(),
    }
}

pub fn own_name(name: &Ident) -> TokenTree {
    own(&name.to_string(), name.span())
}

/// `impl<..> Trait for Type<..> where ..`, with more bounds if given.
pub fn impl_header(item: &Item, trait_: TokenStream, bounds: Option<TokenStream>) -> TokenStream {
    header(item, None, trait_, bounds)
}

/// That of `Described`, with the parameter that keeps rustc from evaluating what nothing asks for.
pub fn lazy_impl_header(item: &Item) -> TokenStream {
    header(item, Some(quote!(__LayoutLazy)), quote!(__layout::Described<__LayoutLazy>), None)
}

fn header(
    item: &Item,
    parameter: Option<TokenStream>,
    trait_: TokenStream,
    bounds: Option<TokenStream>,
) -> TokenStream {
    let name = own_name(&item.name);
    let params = &item.generics.params;
    let predicates = &item.generics.predicates;
    if params.is_empty() && predicates.is_empty() && bounds.is_none() {
        let parameter = parameter.into_iter();
        return quote!(impl #(<#parameter>)* #trait_ for #name);
    }
    let declarations = params.iter().map(declaration);
    let arguments = params.iter().map(|param| match param.kind {
        ParamKind::Lifetime => &param.declaration[..2],
        ParamKind::Type => &param.declaration[..1],
        ParamKind::Const => &param.declaration[1..2],
    });
    // With `T: ?Sized`, there is a layout for the arguments that leave the type sized.
    let relaxes = |tokens: &[TokenTree]| {
        tokens.iter().any(|token| is_punct(token, '?') || matches!(token, TokenTree::Group(_)))
    };
    let may_be_unsized =
        params.iter().any(|param| relaxes(&param.declaration)) || relaxes(predicates);
    let last = item.fields.last().filter(|_| may_be_unsized && item.slice_tail().is_none());
    let sized = last
        .filter(|field| matches!(field.spelling, Spelling::Sized | Spelling::Doubtful))
        .map(|Field { ty, .. }| quote!(#(#ty)*: __layout::Sized,));
    quote! {
        impl<#(#declarations,)* #parameter> #trait_ for #name<#(#(#arguments)*),*> where #bounds #sized #(#predicates)*
    }
}

/// A lifetime is declared as if by the derive, or `single_use_lifetimes` would speak of it.
fn declaration(param: &Param) -> TokenStream {
    let mut tokens = param.declaration.clone();
    if param.kind == ParamKind::Lifetime {
        tokens[..2]
            .iter_mut()
            .for_each(|token| token.set_span(Span::call_site().located_at(token.span())));
    }
    tokens.into_iter().collect()
}

/// The type with `'static` for each lifetime, for a type with no other parameters.
pub fn static_type(item: &Item) -> TokenStream {
    let name = own_name(&item.name);
    let lifetimes = item.generics.params.iter().map(|_| quote!('static));
    if item.generics.params.is_empty() { name.into() } else { quote!(#name<#(#lifetimes),*>) }
}

/// A call into the library whose span runs from `start` to `end`, which is where its error points.
pub fn spanned_call(
    start: Span,
    end: Span,
    function: &str,
    generic: Option<TokenStream>,
    arguments: TokenStream,
) -> TokenStream {
    let function = Ident::new(function, start);
    let generic = generic.map(|generic| quote_spanned!(start=> ::<#generic>));
    let arguments = quote_spanned!(end=> (#arguments));
    quote_spanned!(start=> __layout::#function #generic #arguments)
}

pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

/// A variable that none of the user's tokens can name.
pub fn local(name: &str) -> Ident {
    Ident::new(&format!("__layout_{name}"), Span::mixed_site())
}

/// rustc lexes text several times faster than an unoptimised macro can hand it tokens. proc-macro2
/// would lex the text itself first, which only unit tests need.
pub fn lex(text: &str) -> TokenStream {
    let lexed = match proc_macro::is_available() {
        true => text.parse::<proc_macro::TokenStream>().ok().map(TokenStream::from),
        false => text.parse().ok(),
    };
    lexed.expect("the derive writes whole tokens")
}
