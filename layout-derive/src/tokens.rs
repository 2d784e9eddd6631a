//! Looking at the user's tokens without changing them.
//!
//! rustc ignores the invisible brackets of a `macro_rules` fragment once the group round it has been
//! rebuilt: `[u8; $n * 2]` would change length. So the derive never opens a group that it passes on.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};

pub type Tokens = Vec<TokenTree>;

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

pub fn is_word(token: &TokenTree, wanted: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == wanted)
}

pub fn group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

pub fn contents(group: &Group) -> Tokens {
    group.stream().into_iter().collect()
}

/// The tokens inside any invisible brackets that enclose them all.
pub fn unwrapped(tokens: Tokens) -> Tokens {
    match &*tokens {
        [TokenTree::Group(only)] if only.delimiter() == Delimiter::None => {
            unwrapped(contents(only))
        }
        _ => tokens,
    }
}

/// Whether `test` holds for an identifier at any depth.
pub fn mentions(tokens: &[TokenTree], test: &dyn Fn(&Ident) -> bool) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Ident(ident) => test(ident),
        TokenTree::Group(group) => mentions(&contents(group), test),
        TokenTree::Punct(_) | TokenTree::Literal(_) => false,
    })
}
