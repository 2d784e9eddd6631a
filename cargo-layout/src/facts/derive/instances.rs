//! The fields of a generic type at one instance's arguments.

use std::collections::HashMap;

use syn::spanned::Spanned;

use crate::model::TypeDef;
use crate::model::is_in_word;

pub fn substitute(def: &mut TypeDef, params: &[String]) {
    let arguments = arguments(def.name.short());
    if arguments.is_empty() {
        return;
    }
    let substitutes: HashMap<_, _> = params.iter().map(String::as_str).zip(arguments).collect();
    for field in &mut def.fields {
        field.concrete = Some(substituted(&field.written, &substitutes));
    }
}

/// The type and const arguments in the name of an instance.
fn arguments(name: &str) -> Vec<&str> {
    let path = name.contains('<').then(|| syn::parse_str::<syn::Path>(name).ok()).flatten();
    let Some(syn::PathArguments::AngleBracketed(list)) =
        path.as_ref().and_then(|path| Some(&path.segments.last()?.arguments))
    else {
        return Vec::new();
    };
    let written =
        list.args.iter().filter(|argument| !matches!(argument, syn::GenericArgument::Lifetime(_)));
    written.filter_map(|argument| name.get(argument.span().byte_range())).collect()
}

fn substituted(written: &str, substitutes: &HashMap<&str, &str>) -> String {
    let is_separator = |c| !is_in_word(c);
    let replace = |piece: &'_ str| {
        let word = piece.trim_end_matches(is_separator);
        format!("{}{}", substitutes.get(word).unwrap_or(&word), &piece[word.len()..])
    };
    written.split_inclusive(is_separator).map(replace).collect()
}
