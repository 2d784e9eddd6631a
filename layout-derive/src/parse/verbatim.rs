//! Having syn say where a piece of syntax ends, and keeping the user's own tokens for it.

use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Expr, Result, Type};

use crate::tokens::{Tokens, contents, group, is_punct, is_word, unwrapped};

/// Parses a `T`, and gives the tokens that it was read from.
pub fn take<T: Parse>(input: ParseStream) -> Result<(T, Tokens)> {
    take_with(input, T::parse, T::parse)
}

/// A type, with real brackets round the fragments that need them, as in `&(dyn A + B)`.
pub fn type_(input: ParseStream) -> Result<(Type, Tokens)> {
    take(input).map(|(ty, tokens)| (ty, bracketed_objects(tokens)))
}

pub fn expression(input: ParseStream) -> Result<(Expr, Tokens)> {
    // Without its `full` feature, syn reads any expression only as a variant's value.
    let as_value = |input: ParseStream| {
        let name = Ident::new("Variant", Span::call_site());
        let mut variant =
            TokenStream::from_iter([TokenTree::from(name), Punct::new('=', Spacing::Alone).into()]);
        variant.extend(input.parse::<TokenStream>());
        syn::parse2::<syn::Variant>(variant).map(|_| Expr::Verbatim(TokenStream::new()))
    };
    take_with(input, Expr::parse, as_value)
        .map(|(value, tokens)| (value, bracketed_fragments(&tokens)))
}

/// syn's `full` feature would add half to a user's clean build, and without it syn refuses
/// `[u8; if A { 1 } else { 2 }]`. So a second try hides the lengths and blocks from it, in the
/// tokens up to each comma in turn.
fn take_with<T>(
    input: ParseStream,
    first_try: fn(ParseStream) -> Result<T>,
    second_try: fn(ParseStream) -> Result<T>,
) -> Result<(T, Tokens)> {
    let ahead = input.fork();
    let mut tokens = Tokens::new();
    let error = match first_try(&ahead) {
        Ok(parsed) => {
            while input.cursor() < ahead.cursor() {
                tokens.push(input.parse()?);
            }
            return Ok((parsed, tokens));
        }
        Err(error) => error,
    };
    let ahead = input.fork();
    while !ahead.is_empty() {
        tokens.push(hollow(ahead.parse()?));
        if !ahead.is_empty() && !ahead.peek(syn::Token![,]) {
            continue;
        }
        let prefix = |input: ParseStream| Ok((second_try(input)?, input.parse::<TokenStream>()?));
        if let Ok((parsed, rest)) = prefix.parse2(tokens.iter().cloned().collect()) {
            let used = tokens.len() - rest.into_iter().count();
            return Ok((parsed, (0..used).map(|_| input.parse()).collect::<Result<_>>()?));
        }
    }
    Err(error)
}

/// The token with 0 for each array length and block in it.
fn hollow(token: TokenTree) -> TokenTree {
    let TokenTree::Group(outer) = &token else { return token };
    let mut inner = contents(outer);
    let kept = match outer.delimiter() {
        Delimiter::Brace => Some(0),
        _ => inner.iter().position(|token| is_punct(token, ';')).map(|semicolon| semicolon + 1),
    };
    if let Some(kept) = kept {
        inner.splice(kept.., [Literal::usize_unsuffixed(0).into()]);
    }
    Group::new(outer.delimiter(), inner.into_iter().map(hollow).collect()).into()
}

fn parenthesise(fragment: &Group) -> TokenTree {
    let mut visible = Group::new(Delimiter::Parenthesis, fragment.stream());
    visible.set_span(Span::call_site().located_at(fragment.span()));
    visible.into()
}

/// An expression with real brackets round its operands' fragments, which keeps their precedence.
/// One that reads as a type may be a type, and has no operator to lose.
pub fn bracketed_fragments(tokens: &[TokenTree]) -> Tokens {
    let is_type = |fragment: &Group| {
        syn::parse2(fragment.stream()).is_ok_and(|ty| !matches!(ty, Type::TraitObject(_)))
    };
    let keep = |token: &TokenTree| match group(token, Delimiter::None) {
        Some(fragment) if !is_type(fragment) && contents(fragment).len() > 1 => {
            parenthesise(fragment)
        }
        _ => token.clone(),
    };
    tokens.iter().map(keep).collect()
}

pub fn bracketed_objects(tokens: Tokens) -> Tokens {
    let mut kept = unwrapped(tokens);
    for token in kept.iter_mut().skip(1) {
        let Some(fragment) = group(token, Delimiter::None) else { continue };
        let inner = bracketed_objects(contents(fragment));
        *token = match inner.first() {
            Some(first) if is_word(first, "dyn") => parenthesise(fragment),
            _ => Group::new(Delimiter::None, inner.into_iter().collect()).into(),
        };
    }
    kept
}
