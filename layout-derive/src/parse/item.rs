//! The derive's input. rustc has already checked its syntax.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Lifetime, Result, Token, braced, parenthesized, token};

use super::attribute::{Named, attributes};
use super::options::{Place, Reader};
use super::repr;
use super::spelling::{FieldType, field_type};
use super::verbatim::{self, bracketed_objects, take};
use crate::errors::Errors;
use crate::item::{
    Field, FieldOptions, Generics, Item, Kind, Options, Param, ParamKind, Repr, Variant,
};
use crate::tokens::{Tokens, unwrapped};

pub fn item(input: TokenStream, errors: &mut Errors) -> Result<Item> {
    let parser = |input: ParseStream| {
        let attributes = attributes(input)?;
        input.parse::<syn::Visibility>()?;
        let kind = match &*input.call(Ident::parse_any)?.to_string() {
            "struct" => Kind::Struct,
            "union" => Kind::Union,
            _ => Kind::Enum,
        };
        let item = Item {
            name: input.call(Ident::parse_any)?,
            kind,
            repr: Repr::default(),
            generics: Generics::default(),
            attributes: Vec::new(),
            fields: Vec::new(),
            variants: Vec::new(),
            options: Options::default(),
            allowed_lints: Vec::new(),
            deprecated: false,
        };
        let mut builder = Builder { item, errors };
        builder.attributes(&attributes, Place::Type);
        builder.params(input)?;
        builder.body(input)?;
        Ok(Item { attributes, ..builder.item })
    };
    parser.parse2(input)
}

struct Builder<'a> {
    item: Item,
    errors: &'a mut Errors,
}

impl Builder<'_> {
    fn attributes(&mut self, attributes: &[Group], place: Place) -> FieldOptions {
        let item = &mut self.item;
        let mut reader = Reader::new(&mut item.options, place, self.errors);
        for named in attributes.iter().filter_map(Named::of) {
            match (named.name.to_string().trim_start_matches("r#"), named.list()) {
                ("layout", _) => reader.layout(&named),
                ("reorder", _) => reader.reorder(&named),
                ("repr", Some(list)) if place == Place::Type => repr::add(&mut item.repr, list),
                ("allow" | "expect", Some(list)) => item.allowed_lints.push(list.clone()),
                ("deprecated", _) if item.kind != Kind::Enum || place == Place::Type => {
                    item.deprecated = true
                }
                _ => {}
            }
        }
        reader.field
    }

    fn params(&mut self, input: ParseStream) -> Result<()> {
        if input.parse::<Option<Token![<]>>()?.is_none() {
            return Ok(());
        }
        while input.parse::<Option<Token![>]>>()?.is_none() {
            self.attributes(&attributes(input)?, Place::Other);
            let (Declared(kind, name), mut declaration) = take(input)?;
            declaration.splice(..1, unwrapped(declaration[..1].to_vec()));
            if input.parse::<Option<Token![=]>>()?.is_some() {
                take::<syn::GenericArgument>(input)?;
            }
            input.parse::<Option<Token![,]>>()?;
            self.item.generics.params.push(Param { kind, name, declaration });
        }
        Ok(())
    }

    fn body(&mut self, input: ParseStream) -> Result<()> {
        if input.peek(token::Paren) {
            self.fields(input)?;
        }
        if input.peek(Token![where]) {
            let (_, clause) = take::<syn::WhereClause>(input)?;
            self.item.generics.predicates = bracketed_objects(clause[1..].to_vec());
        }
        if self.item.kind == Kind::Enum {
            let variants;
            braced!(variants in input);
            return self.variants(&variants);
        }
        if input.parse::<Option<Token![;]>>()?.is_none() {
            self.fields(input)?;
        }
        Ok(())
    }

    fn variants(&mut self, input: ParseStream) -> Result<()> {
        while !input.is_empty() {
            let attributes = attributes(input)?;
            self.attributes(&attributes, Place::Other);
            input.parse::<syn::Visibility>()?;
            let name = input.call(Ident::parse_any)?;
            let start = self.item.fields.len();
            if input.peek(token::Paren) || input.peek(token::Brace) {
                self.fields(input)?;
            }
            let discriminant = match input.parse::<Option<Token![=]>>()? {
                Some(_) => Some(verbatim::expression(input)?.1),
                None => None,
            };
            let fields = start..self.item.fields.len();
            self.item.variants.push(Variant { name, attributes, fields, discriminant });
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }

    fn fields(&mut self, input: ParseStream) -> Result<()> {
        let named = input.peek(token::Brace);
        let first = self.item.fields.len();
        let list;
        if named {
            braced!(list in input);
        } else {
            parenthesized!(list in input);
        }
        while !list.is_empty() {
            let index = self.item.fields.len();
            let attributes = attributes(&list)?;
            let options = self.attributes(&attributes, Place::Field(index));
            let visibility = visibility(&list)?;
            let (name, span) = if named {
                let name = list.call(Ident::parse_any)?;
                list.parse::<Token![:]>()?;
                (name.to_string(), name.span())
            } else {
                ((index - first).to_string(), list.span())
            };
            let FieldType { tokens: ty, text: ty_text, spelling, function } = field_type(&list)?;
            self.item.fields.push(Field {
                name,
                span,
                attributes,
                visibility,
                ty,
                ty_text,
                spelling,
                function,
                options,
            });
            if !list.is_empty() {
                list.parse::<Token![,]>()?;
            }
        }
        Ok(())
    }
}

fn visibility(input: ParseStream) -> Result<Tokens> {
    // The two usual cases need no parser.
    let usual = input.step(|cursor| match cursor.token_tree() {
        Some((TokenTree::Ident(word), _)) if word != "pub" => Ok((Some(Tokens::new()), *cursor)),
        Some((word @ TokenTree::Ident(_), after)) if after.ident().is_some() => {
            Ok((Some(vec![word]), after))
        }
        _ => Ok((None, *cursor)),
    })?;
    usual.map_or_else(|| Ok(unwrapped(take::<syn::Visibility>(input)?.1)), Ok)
}

/// A generic parameter, up to its default.
struct Declared(ParamKind, Ident);

impl Parse for Declared {
    fn parse(input: ParseStream) -> Result<Declared> {
        if input.peek(Lifetime) {
            return Ok(Declared(
                ParamKind::Lifetime,
                input.parse::<syn::LifetimeParam>()?.lifetime.ident,
            ));
        }
        let is_const = input.parse::<Option<Token![const]>>()?.is_some();
        let name = input.call(Ident::parse_any)?;
        let has_bounds = input.parse::<Option<Token![:]>>()?.is_some();
        if is_const {
            return input.parse::<syn::Type>().map(|_| Declared(ParamKind::Const, name));
        }
        while has_bounds
            && !(input.is_empty()
                || input.peek(Token![,])
                || input.peek(Token![>])
                || input.peek(Token![=]))
        {
            input.parse::<syn::TypeParamBound>()?;
            input.parse::<Option<Token![+]>>()?;
        }
        Ok(Declared(ParamKind::Type, name))
    }
}
