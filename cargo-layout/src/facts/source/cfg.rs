//! Deciding `cfg` predicates as the compiler did.

use std::collections::HashSet;

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Ident, LitStr, Token, token};

/// The options that are set, as `rustc --print=cfg` writes them.
pub struct Cfg(HashSet<String>);

impl Cfg {
    pub fn new(printed: &str) -> Cfg {
        Cfg(printed.lines().map(str::to_owned).collect())
    }

    /// Reads one predicate. It fails on an unstable one, such as `version(..)`.
    pub fn holds(&self, input: ParseStream<'_>) -> syn::Result<bool> {
        let name = Ident::parse_any(input)?.unraw().to_string();
        if !input.peek(Token![=>]) && input.parse::<Option<Token![=]>>()?.is_some() {
            let value = input.parse::<LitStr>()?.value();
            return Ok(self.0.contains(&format!("{name}=\"{value}\"")));
        }
        if !input.peek(token::Paren) {
            return Ok(name == "true" || self.0.contains(&name));
        }
        let list;
        syn::parenthesized!(list in input);
        let mut each = Vec::new();
        while !list.is_empty() {
            each.push(self.holds(&list)?);
            list.parse::<Option<Token![,]>>()?;
        }
        match (&*name, &*each) {
            ("all", _) => Ok(!each.contains(&false)),
            ("any", _) => Ok(each.contains(&true)),
            ("not", [only]) => Ok(!only),
            _ => Err(input.error("unknown predicate")),
        }
    }

    /// Reads all that stands in the brackets of a `cfg`.
    pub fn holds_alone(&self, input: ParseStream<'_>) -> syn::Result<bool> {
        let holds = self.holds(input)?;
        input.parse::<Option<Token![,]>>()?;
        Ok(holds)
    }
}
