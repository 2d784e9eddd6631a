//! An attribute macro that alters a struct after the derive has seen it.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

/// Puts its argument before the struct's first field.
#[proc_macro_attribute]
pub fn prepend(field: TokenStream, item: TokenStream) -> TokenStream {
    let alter = |token| match token {
        TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
            Group::new(Delimiter::Brace, [field.clone(), body.stream()].into_iter().collect())
                .into()
        }
        other => other,
    };
    item.into_iter().map(alter).collect()
}

/// Replaces the struct's fields with its argument.
#[proc_macro_attribute]
pub fn replace(fields: TokenStream, item: TokenStream) -> TokenStream {
    let mut tokens: Vec<_> = item.into_iter().collect();
    tokens.pop();
    tokens.push(Group::new(Delimiter::Brace, fields).into());
    tokens.into_iter().collect()
}
