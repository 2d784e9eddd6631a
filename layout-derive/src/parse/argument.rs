//! The grammar of one option: `flag`, `name = value` or `name(list)`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprLit, ExprUnary, Lit, LitStr, Result, Token, UnOp, token};

use super::verbatim::{self, take};
use crate::errors::Errors;
use crate::item::FieldName;
use crate::label;
use crate::tokens::{Tokens, group, is_punct, unwrapped};

/// An option, its name, and an example of its use for error messages.
pub type Usage<T> = (T, &'static str, &'static str);

/// An option whose name has been read.
pub struct Argument<'a> {
    pub name: &'static str,
    pub span: Span,
    /// The span of the last token that has been read.
    pub end: Span,
    usage: &'static str,
    input: ParseStream<'a>,
}

/// Has `add` read each option of a list. After a mistake it goes on at the next comma.
pub fn each<T: Copy>(
    input: ParseStream,
    known: &[Usage<T>],
    unknown: fn(&Ident, &[&str]) -> Error,
    errors: &mut Errors,
    mut add: impl FnMut(T, &mut Argument) -> Result<()>,
) {
    let mut one = || {
        let name = input.call(Ident::parse_any).map_err(|error| {
            Error::new(error.span(), format!("expected an option, such as `{}`", known[0].2))
        })?;
        let Some(&(option, text, usage)) = known.iter().find(|(_, text, _)| name == text) else {
            return Err(unknown(
                &name,
                &known.iter().map(|(_, text, _)| *text).collect::<Vec<_>>(),
            ));
        };
        let mut argument =
            Argument { name: text, span: name.span(), end: name.span(), usage, input };
        add(option, &mut argument)?;
        argument.require_comma(input)
    };
    while !input.is_empty() {
        if let Err(error) = one() {
            errors.push(error);
        }
        while input.parse::<TokenTree>().is_ok_and(|token| !is_punct(&token, ',')) {}
    }
}

fn at_end(input: ParseStream) -> bool {
    input.is_empty() || input.peek(Token![,])
}

impl Argument<'_> {
    fn mistake(&self, span: Span, problem: &str) -> Error {
        Error::new(span, format!("`{}` {problem}; write it like `{}`", self.name, self.usage))
    }

    /// Adds its name to those that were `given`, and fails if it is there already.
    pub fn once(&self, given: &mut Vec<&'static str>) -> Result<()> {
        if given.contains(&self.name) {
            return Err(Error::new(
                self.span,
                format!("`{}` is given twice; remove one", self.name),
            ));
        }
        given.push(self.name);
        Ok(())
    }

    fn next_span(&self) -> Span {
        if at_end(self.input) { self.span } else { self.input.span() }
    }

    fn require_comma(&self, input: ParseStream) -> Result<()> {
        match input.cursor().token_tree() {
            _ if at_end(input) => Ok(()),
            Some((next @ (TokenTree::Ident(_) | TokenTree::Literal(_)), _)) => Err(Error::new(
                next.span(),
                format!("expected `,` before `{}`", label::of(&[next])),
            )),
            _ => Err(self.mistake(input.span(), "doesn't take this")),
        }
    }

    pub fn flag(&self) -> Result<()> {
        match at_end(self.input) || self.input.peek(Ident::peek_any) {
            true => Ok(()),
            false => Err(self.mistake(self.next_span(), "takes no value")),
        }
    }

    /// Reads the `=`, and gives the span of what follows.
    fn equals(&self, what: &str) -> Result<Span> {
        let input = self.input;
        let span = self.next_span();
        if input.parse::<Token![=]>().is_err() || at_end(input) {
            Err(self.mistake(span, &format!("needs `=` and {what}")))
        } else if input.peek(LitStr) {
            Err(self.mistake(input.span(), "takes no quotes"))
        } else {
            Ok(input.span())
        }
    }

    fn ending_in(&mut self, tokens: Tokens) -> Tokens {
        self.end = tokens.last().map_or(self.end, TokenTree::span);
        tokens
    }

    pub fn number(&mut self) -> Result<Tokens> {
        const WHAT: &str = "a number of bytes";
        let span = self.equals(WHAT)?;
        let (value, tokens) = verbatim::expression(self.input)
            .map_err(|_| self.mistake(span, &format!("needs {WHAT}")))?;
        match may_be_usize(&value) {
            true => Ok(self.ending_in(tokens)),
            false => Err(self.mistake(span, &format!("needs {WHAT}, as a `usize`"))),
        }
    }

    /// A type, and whether `{ .. }` follows it.
    pub fn open_type(&mut self) -> Result<(Tokens, bool)> {
        let span = self.equals("a type")?;
        let (_, ty) =
            verbatim::type_(self.input).map_err(|_| self.mistake(span, "needs a type"))?;
        let ty = self.ending_in(ty);
        if !self.input.peek(token::Brace) {
            return Ok((ty, false));
        }
        let braces = self.input.parse::<Group>()?;
        self.end = braces.span();
        match syn::parse2::<Token![..]>(braces.stream()) {
            Ok(_) => Ok((ty, true)),
            Err(_) => Err(self.mistake(braces.span(), "takes only `{ .. }` after its type")),
        }
    }

    pub fn path(&mut self) -> Result<Tokens> {
        let span = self.equals("a path")?;
        let (_, path) =
            take::<syn::Path>(self.input).map_err(|_| self.mistake(span, "needs a path"))?;
        Ok(unwrapped(path))
    }

    pub fn field(&mut self) -> Result<FieldName> {
        let span = self.equals("a field's name")?;
        field_name(self.input).ok_or_else(|| self.mistake(span, "needs a field's name"))
    }

    /// Has `entry` read each entry of the list in parentheses.
    fn list<T>(
        &mut self,
        what: &str,
        mut entry: impl FnMut(ParseStream) -> Option<T>,
    ) -> Result<Vec<T>> {
        let span = self.next_span();
        let next = self.input.cursor().token_tree().map(|(next, _)| next);
        let list = next.as_ref().and_then(|next| group(next, Delimiter::Parenthesis));
        let Some(list) = list.filter(|list| !list.stream().is_empty()) else {
            return Err(self.mistake(span, &format!("needs {what} in parentheses")));
        };
        self.end = self.input.parse::<TokenTree>()?.span();
        let entries = |input: ParseStream| {
            let mut entries = Vec::new();
            while !input.is_empty() {
                let span = input.span();
                let read = entry(input).filter(|_| at_end(input));
                entries.push(read.ok_or_else(|| {
                    self.mistake(span, &format!("needs {what} with commas between"))
                })?);
                input.parse::<Option<Token![,]>>()?;
            }
            Ok(entries)
        };
        entries.parse2(list.stream())
    }

    pub fn fields(&mut self) -> Result<Vec<FieldName>> {
        self.list("fields' names", field_name)
    }

    /// At least two things to keep apart, and the positions of the fields that have `[..]`.
    pub fn fields_or_arrays(&mut self) -> Result<(Vec<FieldName>, Vec<usize>)> {
        let entries = self.list("fields' names", |input| {
            let name = field_name(input)?;
            if !input.peek(token::Bracket) {
                return Some((name, false));
            }
            let range = input.parse::<Group>().ok()?.stream();
            syn::parse2::<Token![..]>(range).ok().map(|_| (name, true))
        })?;
        if let [(_, false)] = &*entries {
            return Err(self.mistake(
                self.end,
                "needs at least 2 fields, or an array's elements as `name[..]`",
            ));
        }
        let arrays = (0..entries.len()).filter(|&position| entries[position].1).collect();
        Ok((entries.into_iter().map(|(name, _)| name).collect(), arrays))
    }

    pub fn types(&mut self) -> Result<Vec<Tokens>> {
        self.list("types", |input| Some(verbatim::type_(input).ok()?.1))
    }
}

/// Catches the usual slips. rustc reports the rest, on the same tokens.
fn may_be_usize(value: &Expr) -> bool {
    match value {
        Expr::Group(inner) => may_be_usize(&inner.expr),
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => {
            matches!(number.suffix(), "" | "usize") && number.base10_parse::<u64>().is_ok()
        }
        Expr::Lit(_) | Expr::Unary(ExprUnary { op: UnOp::Neg(_), .. }) => false,
        _ => true,
    }
}

fn field_name(input: ParseStream) -> Option<FieldName> {
    if at_end(input) {
        return None;
    }
    let [only] = &*unwrapped(vec![input.parse().ok()?]) else { return None };
    let name = only.to_string();
    let is_name = matches!(only, TokenTree::Ident(_)) || name.parse::<usize>().is_ok();
    is_name.then(|| FieldName { name, span: only.span() })
}
