//! One free constant for each rule and instance.
//!
//! Only a free constant is sure to be evaluated by `cargo check`, and one for each rule lets a
//! build report every broken one.

use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::mirror;
use super::mode::Mode;
use super::scope::Scope;
use super::subject::Subject;
use super::syntax::number;
use crate::item::{FieldName, Figure, Item, Rule, StatedRule};
use crate::tokens::{Tokens, contents};

/// Gives the body of each constant. The items that they need go to `output`.
pub fn checks(
    item: &Item,
    subjects: &[Subject],
    mode: Mode,
    output: &mut TokenStream,
) -> Vec<TokenStream> {
    let mut bodies = Vec::new();
    let mut scope = Scope::new("__RulesOfThisType");
    for (index, stated) in item.options.rules.iter().enumerate() {
        let name = format_ident!("RULE_{index}");
        let earlier = earlier_pin(&item.options.rules[..index], &stated.rule);
        let scoped = needs_scope(item, &stated.rule)
            || earlier.is_some_and(|(_, offset)| item.may_need_impl(offset));
        let value = value(item, &stated.rule, earlier);
        match (&stated.rule, scoped) {
            (Rule::SameAs { .. }, true) => scope.add_type(&name, &value),
            (_, true) => scope.add_constant(&name, &quote!(__layout::Rule<'static>), &value),
            (_, false) => {}
        }
        for Subject { ty, layout, .. } in subjects {
            let value = if scoped { scope.path(ty, &name) } else { value.clone() };
            let body = if let Rule::SameAs { other, open } = &stated.rule {
                let (gate, rule) = mirror::rule(item, other, &value, *open, stated.spans);
                let call = mode.enforce(stated.spans, layout, &rule);
                quote!({ #gate #call })
            } else {
                mode.enforce(stated.spans, layout, &value)
            };
            bodies.push(body);
        }
    }
    output.extend(scope.finish(item));
    bodies
}

/// Whether a rule's value may name `Self` or a parameter, which a free constant can't.
fn needs_scope(item: &Item, rule: &Rule) -> bool {
    match rule {
        Rule::NoPadding | Rule::CacheLine(_) | Rule::SameCacheLine(_) => false,
        Rule::SeparateCacheLines { arrays, .. } => !arrays.is_empty(),
        Rule::Figure(_, value)
        | Rule::SameAs { other: value, .. }
        | Rule::Offset(_, value)
        | Rule::PaddingAfter(_, value) => item.may_need_impl(value),
    }
}

/// The library's `Rule`, or for `same_as` the other type.
fn value(item: &Item, rule: &Rule, earlier: Option<(usize, &Tokens)>) -> TokenStream {
    let index = |field: &FieldName| item.field_index(&field.name);
    match rule {
        Rule::NoPadding => quote!(__layout::Rule::NoPadding),
        Rule::CacheLine(_) => quote!(__layout::Rule::CacheLine),
        Rule::Figure(figure, value) => bound(*figure, value),
        Rule::Offset(index, value) => {
            let earlier = match earlier {
                Some((index, value)) => quote!(__layout::Some(__layout::Pin(#index, #(#value)*))),
                None => quote!(__layout::None),
            };
            in_its_radix(
                quote!(__layout::Rule::Offset(__layout::Pin(#index, #(#value)*), #earlier)),
                value,
            )
        }
        Rule::PaddingAfter(index, value) => {
            quote!(__layout::Rule::PaddingAfter(#index, #(#value)*))
        }
        Rule::SameCacheLine(fields) => {
            let indices = fields.iter().filter_map(index).map(number);
            quote!(__layout::Rule::SameCacheLine { fields: &[#(#indices),*] })
        }
        Rule::SeparateCacheLines { fields, arrays } => {
            let indices = fields.iter().filter_map(index).map(number);
            let arrays =
                arrays.iter().filter_map(|&position| index(&fields[position])).map(|index| {
                    let ty = &item.fields[index].ty;
                    quote!(__layout::elements::<#(#ty)*>(#index))
                });
            quote!(__layout::Rule::SeparateCacheLines { fields: &[#(#indices),*], arrays: const { &[#(#arrays),*] } })
        }
        Rule::SameAs { other, .. } => quote!(#(#other)*),
    }
}

pub fn bound(figure: Figure, value: &[TokenTree]) -> TokenStream {
    let variant = match figure {
        Figure::Padding => quote!(Padding),
        Figure::MaxPadding => quote!(MaxPadding),
        Figure::Size => quote!(Size),
        Figure::MaxSize => quote!(MaxSize),
        Figure::Align => quote!(Align),
    };
    let rule = quote!(__layout::Rule::#variant(#(#value)*));
    if matches!(figure, Figure::Size | Figure::MaxSize) { in_its_radix(rule, value) } else { rule }
}

/// For an `offset`, the nearest field before it that has one too, and that field's offset.
fn earlier_pin<'a>(before: &'a [StatedRule], rule: &Rule) -> Option<(usize, &'a Tokens)> {
    let Rule::Offset(field, _) = rule else { return None };
    before.iter().rev().find_map(|stated| match &stated.rule {
        Rule::Offset(index, offset) if index < field => Some((*index, offset)),
        _ => None,
    })
}

fn in_its_radix(rule: TokenStream, value: &[TokenTree]) -> TokenStream {
    if has_hex(value) { quote!(__layout::Rule::InHex { rule: &#rule }) } else { rule }
}

fn has_hex(tokens: &[TokenTree]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Literal(number) => number.to_string().starts_with("0x"),
        TokenTree::Group(group) => has_hex(&contents(group)),
        TokenTree::Ident(_) | TokenTree::Punct(_) => false,
    })
}
