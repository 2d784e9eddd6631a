//! The input of `assert_layout!`.

use proc_macro2::{Ident, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::{Error, Result, Token, Type, parenthesized, token};

use super::argument::{self, Usage};
use super::verbatim::{self, take};
use crate::errors::Errors;
use crate::item::{Assertion, Figure, Target};
use crate::suggest::suggest;

const OPTIONS: &[Usage<Figure>] = &[
    (Figure::MaxSize, "max_size", "max_size = 64"),
    (Figure::Size, "size", "size = 16"),
    (Figure::Align, "align", "align = 8"),
];
const EXAMPLES: &str = "write it like `assert_layout!(Type, max_size = 64)` or `assert_layout!(async serve(_, _), max_size = 1024)`";

pub fn assertion(input: TokenStream) -> Result<Assertion> {
    let parser = |input: ParseStream| {
        let library = input.parse()?;
        let (target, short_name) = target(input).map_err(|error| {
            Error::new(error.span(), format!("expected a type or a call; {EXAMPLES}"))
        })?;
        if input.parse::<Token![,]>().is_err() || input.is_empty() {
            return Err(Error::new(
                input.span(),
                format!("expected a comma and a rule; {EXAMPLES}"),
            ));
        }
        let mut errors = Errors::default();
        let mut given = Vec::new();
        let mut bounds = Vec::new();
        argument::each(input, OPTIONS, unknown_option, &mut errors, |figure, argument| {
            argument.once(&mut given)?;
            let value = argument.number()?;
            bounds.push((figure, value, (argument.span, argument.end)));
            Ok(())
        });
        errors.finish().map(|()| Assertion { library, target, short_name, bounds })
    };
    parser.parse2(input)
}

fn target(input: ParseStream) -> Result<(Target, String)> {
    if input.parse::<Option<Token![async]>>()?.is_none() {
        let (ty, tokens) = verbatim::type_(input)?;
        return Ok((Target::Type(tokens), short_name(&ty)));
    }
    let (path, function) = take::<syn::ExprPath>(input)?;
    let list;
    let token::Paren { span } = parenthesized!(list in input);
    let mut arguments = Vec::new();
    while !list.is_empty() {
        arguments.push(match list.parse::<Option<Token![_]>>()? {
            Some(_) => None,
            None => Some(verbatim::expression(&list)?.1),
        });
        if !list.is_empty() {
            list.parse::<Token![,]>()?;
        }
    }
    Ok((Target::Future { function, arguments, parentheses: span.join() }, last_name(&path.path)))
}

fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default()
}

fn short_name(ty: &Type) -> String {
    match ty {
        Type::Path(ty) => last_name(&ty.path),
        Type::Group(inner) => short_name(&inner.elem),
        Type::Array(array) => short_name(&array.elem),
        _ => String::new(),
    }
}

fn unknown_option(name: &Ident, known: &[&str]) -> Error {
    let hint = suggest(&name.to_string(), known.iter().copied());
    Error::new(name.span(), format!("`assert_layout!` has no rule `{name}`; {hint}"))
}
