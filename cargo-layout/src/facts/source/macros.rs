//! What can be told of a macro's call without expanding it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Ident, Lit, Macro, Token, Visibility};

use super::attributes::Attributes;
use super::cfg::Cfg;
use super::index::Code;

/// One of the crate's own `macro_rules`.
#[derive(Clone)]
pub struct Definition {
    pub body: TokenStream,
    /// For one that only puts its items under a `cfg`, whether that holds.
    pub keeps_items: Option<bool>,
    pub has_modules: bool,
}

/// `mod name;` or `mod name { .. }` among tokens that syn can't parse whole.
pub struct LooseModule {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub content: Option<TokenStream>,
}

/// An identifier, and what the tokens round it suggest.
#[derive(Clone, Copy, PartialEq)]
pub enum Usage {
    /// It follows `struct`, `enum`, `union` or `fn`.
    Declared,
    /// It starts a path, or takes arguments, so it is declared elsewhere.
    Used,
    Unknown,
}

impl Definition {
    pub fn new(body: TokenStream, cfg: &Cfg) -> Definition {
        Definition {
            keeps_items: keeps_items(body.clone(), cfg),
            has_modules: !modules(body.clone()).is_empty(),
            body,
        }
    }
}

/// Knows the one rule `($($item:item)*) => { $(#[cfg(..)] $item)* }`.
fn keeps_items(body: TokenStream, cfg: &Cfg) -> Option<bool> {
    let rule = Vec::from_iter(body);
    let ([TokenTree::Group(matcher), _, _, TokenTree::Group(output)]
    | [TokenTree::Group(matcher), _, _, TokenTree::Group(output), _]) = &*rule
    else {
        return None;
    };
    let matched = Vec::from_iter(repeated(matcher.stream())?);
    let [_, _, _, TokenTree::Ident(fragment)] = &*matched else { return None };
    let before_item = |input: ParseStream<'_>| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<Token![$]>()?;
        Ident::parse_any(input)?;
        Ok(attributes)
    };
    let added =
        before_item.parse2(repeated(output.stream())?).ok().filter(|_| fragment == "item")?;
    match Attributes::of(&added, cfg) {
        Some(added) => (!added.has_repr() && !added.may_rewrite()).then_some(true),
        None => Some(false),
    }
}

/// The inside of `$( .. )*`, if that is all there is.
fn repeated(tokens: TokenStream) -> Option<TokenStream> {
    match &*Vec::from_iter(tokens) {
        [TokenTree::Punct(_), TokenTree::Group(inside), TokenTree::Punct(_)] => {
            Some(inside.stream())
        }
        _ => None,
    }
}

/// The branch that `cfg_if!` takes.
pub fn cfg_if(call: &Macro, cfg: &Cfg) -> Option<TokenStream> {
    let condition = |input: ParseStream<'_>| {
        input.parse::<Option<Token![else]>>()?;
        if input.parse::<Option<Token![if]>>()?.is_none() {
            return Ok(true);
        }
        let [condition] = &*Attribute::parse_outer(input)? else {
            return Err(input.error("no condition"));
        };
        condition.parse_args_with(|input: ParseStream<'_>| cfg.holds_alone(input))
    };
    first_branch(call, condition)
}

/// The branch that `cfg_select!` takes.
pub fn cfg_select(call: &Macro, cfg: &Cfg) -> Option<TokenStream> {
    let condition = |input: ParseStream<'_>| {
        let holds = input.parse::<Option<Token![_]>>()?.is_some() || cfg.holds(input)?;
        input.parse::<Token![=>]>()?;
        Ok(holds)
    };
    first_branch(call, condition)
}

fn first_branch(
    call: &Macro,
    condition: impl Fn(ParseStream<'_>) -> syn::Result<bool>,
) -> Option<TokenStream> {
    let branches = |input: ParseStream<'_>| {
        let mut taken = None;
        while !input.is_empty() {
            let holds = condition(input)?;
            let branch = input.parse::<proc_macro2::Group>()?;
            input.parse::<Option<Token![,]>>()?;
            taken = taken.or(holds.then(|| branch.stream()));
        }
        Ok(taken.unwrap_or_default())
    };
    call.parse_body_with(branches).ok()
}

/// The text that a call's arguments make, from literals, `concat!` and `env!`.
pub fn text(call: &Macro) -> Option<String> {
    let piece = |argument: &Expr| match argument {
        Expr::Lit(ExprLit { lit: Lit::Str(literal), .. }) => Some(literal.value()),
        Expr::Macro(inner) => match &*name(&inner.mac) {
            "concat" => text(&inner.mac),
            "env" => std::env::var(text(&inner.mac)?).ok(),
            _ => None,
        },
        _ => None,
    };
    let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated).ok()?;
    arguments.iter().map(piece).collect()
}

pub fn name(call: &Macro) -> String {
    call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default()
}

/// The outermost modules among these tokens.
pub fn modules(tokens: TokenStream) -> Vec<LooseModule> {
    let tokens = Vec::from_iter(tokens);
    let mut found = Vec::new();
    let mut start = 0;
    for (at, token) in tokens.iter().enumerate() {
        let content = match token {
            TokenTree::Punct(end) if end.as_char() == ';' => None,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                Some(group.stream())
            }
            _ => continue,
        };
        match &tokens[start..at] {
            head @ [.., TokenTree::Ident(keyword), TokenTree::Ident(name)] if keyword == "mod" => {
                let (attributes, visibility) = module_head(&head[..head.len() - 2])
                    .unwrap_or((Vec::new(), Visibility::Inherited));
                found.push(LooseModule { attributes, visibility, name: name.clone(), content });
            }
            _ => found.extend(content.map(modules).unwrap_or_default()),
        }
        start = at + 1;
    }
    found
}

fn module_head(tokens: &[TokenTree]) -> Option<(Vec<Attribute>, Visibility)> {
    let head = |input: ParseStream<'_>| {
        Attribute::parse_inner(input)?;
        Ok((Attribute::parse_outer(input)?, input.parse()?))
    };
    head.parse2(tokens.iter().cloned().collect()).ok()
}

/// Each identifier among these tokens, at any depth.
pub fn words(tokens: TokenStream, found: &mut impl FnMut(String, Usage)) {
    let tokens = Vec::from_iter(tokens);
    let is = |at: usize, mark: char| matches!(tokens.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == mark);
    let mut follows_keyword = false;
    for (at, token) in tokens.iter().enumerate() {
        let is_declared = std::mem::take(&mut follows_keyword);
        match token {
            TokenTree::Group(group) => words(group.stream(), found),
            TokenTree::Ident(word) => {
                follows_keyword = ["struct", "enum", "union", "fn"].iter().any(|key| word == key);
                let is_used = is(at + 1, '<') || (is(at + 1, ':') && is(at + 2, ':'));
                let usage = match (is_declared, is_used) {
                    (true, _) => Usage::Declared,
                    (false, true) => Usage::Used,
                    (false, false) => Usage::Unknown,
                };
                found(word.unraw().to_string(), usage);
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

/// The words in the names of the macros that await several futures at once.
pub const BRANCHING: [&str; 2] = ["select", "join"];

pub fn is_branching(name: &str) -> bool {
    BRANCHING.iter().any(|word| name.contains(word))
}

/// Notes what these tokens may have of closures, `async` blocks and `await`s, at any depth.
pub fn add_code(tokens: TokenStream, code: &mut Code) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let line = || token.span().start().line;
        let is_call =
            matches!(tokens.peek(), Some(TokenTree::Punct(next)) if next.as_char() == '!');
        let word = match &token {
            TokenTree::Group(group) => {
                add_code(group.stream(), code);
                continue;
            }
            TokenTree::Literal(_) => continue,
            TokenTree::Ident(_) | TokenTree::Punct(_) => token.to_string(),
        };
        if ["async", "move", "|"].contains(&&*word) {
            code.starts.insert(line());
        } else if word == "await" {
            code.awaits.insert(line());
        } else if is_call && is_branching(&word) {
            code.branchings.push((line(), word));
        }
    }
}
