//! `#[repr(..)]`. rustc reports any mistake in it.

use proc_macro2::{Group, Ident, Literal, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Token, token};

use crate::item::Repr;

pub fn add(repr: &mut Repr, hints: &Group) {
    let hints_parser = |input: ParseStream| {
        while !input.is_empty() {
            let name = input.call(Ident::parse_any)?;
            let value = match input.peek(token::Paren) {
                true => input.parse::<Group>()?.stream().into_iter().next().map(TokenStream::from),
                false => None,
            };
            match name.to_string().trim_start_matches("r#") {
                "C" => repr.c = true,
                "transparent" => repr.transparent = true,
                "packed" => {
                    repr.pack =
                        value.or_else(|| Some(TokenTree::from(Literal::usize_unsuffixed(1)).into()))
                }
                "align" => repr.aligns.extend(value),
                "u8" | "u16" | "u32" | "u64" | "u128" | "usize" | "i8" | "i16" | "i32" | "i64"
                | "i128" | "isize" => repr.integer = Some(name),
                _ => {}
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(())
    };
    let _ = hints_parser.parse2(hints.stream());
}
