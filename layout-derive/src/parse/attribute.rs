//! Attributes. Their contents stay tokens, as other derives' needn't be syntax that syn knows.

use proc_macro2::{Delimiter, Group, Ident, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Lit, LitStr, Result, Token};

use crate::tokens::{Tokens, contents, group, is_punct, unwrapped};

/// The square brackets of each.
pub fn attributes(input: ParseStream) -> Result<Vec<Group>> {
    input.step(|cursor| {
        let mut rest = *cursor;
        let mut attributes = Vec::new();
        while let Some((_, after)) = rest.punct().filter(|(hash, _)| hash.as_char() == '#') {
            let Some((TokenTree::Group(attribute), after)) = after.token_tree() else { break };
            attributes.push(attribute);
            rest = after;
        }
        Ok((attributes, rest))
    })
}

/// An attribute whose path is one name.
pub struct Named {
    pub name: Ident,
    pub rest: Tokens,
}

impl Named {
    pub fn of(attribute: &Group) -> Option<Named> {
        let mut rest = unwrapped(contents(attribute));
        let first = unwrapped(rest.drain(..rest.len().min(1)).collect());
        match &*first {
            [TokenTree::Ident(name)] if !rest.first().is_some_and(|next| is_punct(next, ':')) => {
                Some(Named { name: name.clone(), rest })
            }
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&Group> {
        match &*self.rest {
            [list] => group(list, Delimiter::Parenthesis),
            _ => None,
        }
    }
}

/// The text of a doc comment.
pub fn doc_text(attribute: &Group) -> Option<String> {
    let Named { rest, .. } = Named::of(attribute).filter(|named| named.name == "doc")?;
    let [TokenTree::Literal(text)] = &*unwrapped(rest.get(1..)?.to_vec()) else { return None };
    if let Lit::Str(text) = Lit::new(text.clone()) { Some(text.value()) } else { None }
}

/// The names in `#[doc(alias = "..")]` and `#[doc(alias(".."))]`. rustc reports any mistake in them.
pub fn aliases(attribute: &Group) -> Vec<String> {
    let names = |input: ParseStream| {
        let mut names = Vec::new();
        while !input.is_empty() {
            if !input.peek(Ident::peek_any) {
                input.parse::<TokenTree>()?;
            } else if input.call(Ident::parse_any)? != "alias" {
                continue;
            } else if input.parse::<Option<Token![=]>>()?.is_some() {
                names.push(input.parse::<LitStr>()?);
            } else {
                let list = input.parse::<Group>()?.stream();
                names.extend(Punctuated::<LitStr, Token![,]>::parse_terminated.parse2(list)?);
            }
        }
        Ok(names.iter().map(LitStr::value).collect())
    };
    let doc = Named::of(attribute).filter(|named| named.name == "doc");
    doc.and_then(|doc| names.parse2(doc.list()?.stream()).ok()).unwrap_or_default()
}
