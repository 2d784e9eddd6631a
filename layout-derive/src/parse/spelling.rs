//! Reading a field's type, and the hints in how it is written.

use proc_macro2::{Delimiter, TokenTree};
use syn::buffer::Cursor;
use syn::parse::{ParseStream, Parser};
use syn::{Result, Type};

use super::verbatim;
use crate::item::Spelling;
use crate::tokens::{Tokens, contents, is_punct, mentions};

pub struct FieldType {
    pub tokens: Tokens,
    pub text: Option<String>,
    pub spelling: Spelling,
    pub function: Option<Tokens>,
}

pub fn field_type(input: ParseStream) -> Result<FieldType> {
    // Most types are one word or an array of one, which need no parser.
    let is_last =
        |after: Cursor| after.eof() || after.punct().is_some_and(|(next, _)| next.as_char() == ',');
    let simple = input.step(|cursor| match (simple_type(*cursor), cursor.token_tree()) {
        (Some((text, spelling)), Some((token, after))) if is_last(after) => {
            let ty = FieldType { tokens: vec![token], text: Some(text), spelling, function: None };
            Ok((Some(ty), after))
        }
        _ => Ok((None, *cursor)),
    })?;
    if let Some(simple) = simple {
        return Ok(simple);
    }
    let (ty, tokens) = verbatim::type_(input)?;
    let spelling = of_type(&ty);
    let function = if spelling == Spelling::Number { None } else { function_in(&tokens) };
    Ok(FieldType { tokens, text: None, spelling, function })
}

/// The text and the spelling of `word` or `[word; 4]`.
fn simple_type<'a>(cursor: Cursor<'a>) -> Option<(String, Spelling)> {
    let word = |cursor: Cursor<'a>| match cursor.token_tree()? {
        (TokenTree::Ident(word), after) => Some((word.to_string(), after)),
        _ => None,
    };
    if let Some((word, _)) = word(cursor) {
        let spelling = of_word(&word);
        return Some((word, spelling));
    }
    let (element, after) = word(cursor.group(Delimiter::Bracket)?.0)?;
    let (_, after) = after.punct().filter(|(separator, _)| separator.as_char() == ';')?;
    let (length, _) = after.literal().filter(|(_, after)| after.eof())?;
    // The text goes into the expansion unescaped.
    let length =
        Some(length.to_string()).filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?;
    let spelling =
        if of_word(&element) == Spelling::Number { Spelling::Number } else { Spelling::Sized };
    Some((["[", &element, "; ", &length, "]"].concat(), spelling))
}

fn of_word(word: &str) -> Spelling {
    match word {
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" | "i8" | "i16" | "i32" | "i64" | "i128"
        | "isize" | "f32" | "f64" | "bool" | "char" => Spelling::Number,
        "str" => Spelling::Slice,
        _ if word.starts_with(char::is_uppercase) => Spelling::Doubtful,
        _ => Spelling::Sized,
    }
}

fn of_type(ty: &Type) -> Spelling {
    const INDIRECT: [&str; 6] = ["PhantomData", "Box", "Vec", "Rc", "Arc", "NonNull"];
    match ty {
        Type::Group(inner) => of_type(&inner.elem),
        Type::Paren(inner) => of_type(&inner.elem),
        Type::Array(array) if of_type(&array.elem) == Spelling::Number => Spelling::Number,
        Type::Array(_) | Type::Tuple(_) => Spelling::Sized,
        Type::Slice(_) => Spelling::Slice,
        Type::TraitObject(_) => Spelling::TraitObject,
        Type::Reference(_) | Type::Ptr(_) | Type::FnPtr(_) => Spelling::Indirect,
        Type::Path(syn::TypePath { qself: None, path, .. }) => {
            let mut names = path.segments.iter().rev();
            let (Some(last), module) = (names.next(), names.next()) else {
                return Spelling::Doubtful;
            };
            if last.arguments.is_empty() && module.is_none_or(|module| module.ident == "primitive")
            {
                of_word(&last.ident.to_string())
            } else if !last.arguments.is_empty() && INDIRECT.iter().any(|name| last.ident == name) {
                Spelling::Indirect
            } else {
                Spelling::Doubtful
            }
        }
        _ => Spelling::Doubtful,
    }
}

/// The first function pointer in a type. Only a keyword starts one, so no alias can fool this. It
/// looks into nothing that could bind a lifetime, or that isn't a type.
fn function_in(tokens: &[TokenTree]) -> Option<Tokens> {
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(word) => match &*word.to_string() {
                "dyn" => return None,
                "fn" | "unsafe" | "extern" | "for" => {
                    let first = |input: ParseStream| {
                        Ok((verbatim::type_(input)?, input.parse::<proc_macro2::TokenStream>()?).0)
                    };
                    let (ty, function) =
                        first.parse2(tokens[index..].iter().cloned().collect()).ok()?;
                    return matches!(ty, Type::FnPtr(_)).then_some(function);
                }
                _ => {}
            },
            TokenTree::Group(inner) if inner.delimiter() != Delimiter::Brace => {
                let inner = contents(inner);
                if mentions(&inner, &|word| word == "fn") {
                    return function_in(&inner);
                }
            }
            _ if is_punct(token, ';') || is_punct(token, '!') => return None,
            _ => {}
        }
    }
    None
}
