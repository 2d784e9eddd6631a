//! Mistakes that only show once the options are seen beside the type.

use proc_macro2::TokenTree;

use crate::errors::Errors;
use crate::item::{Counterpart, Field, FieldName, Item, Kind, ParamKind, Reorder, Rule, Spelling};
use crate::label;
use crate::suggest::suggest;
use crate::tokens::{is_punct, is_word};

/// These keep const evaluation well within the compiler's step limit.
const MAX_FIELDS: usize = 4096;
const MAX_VARIANTS: usize = 4096;
const MAX_LISTED_FIELDS: usize = 256;

pub fn item(item: &Item, errors: &mut Errors) {
    limits(item, errors);
    unsized_tail(item, errors);
    instances(item, errors);
    counterparts(item, errors);
    for stated in &item.options.rules {
        let name = stated.name;
        let span = stated.spans.0;
        match &stated.rule {
            Rule::SameCacheLine(_) | Rule::SeparateCacheLines { .. } if item.kind == Kind::Enum => {
                errors.at(span, format!("`{name}` needs a struct or a union; put it on a struct that holds the variant's fields"));
            }
            Rule::SameCacheLine(fields) | Rule::SeparateCacheLines { fields, .. }
                if fields.len() > MAX_LISTED_FIELDS =>
            {
                errors.at(
                    span,
                    format!("`{name}` takes at most {MAX_LISTED_FIELDS} fields; split the list"),
                );
            }
            Rule::SameCacheLine(fields) | Rule::SeparateCacheLines { fields, .. } => {
                field_list(item, fields, errors)
            }
            Rule::SameAs { .. } if item.kind == Kind::Enum && !item.fields.is_empty() => {
                errors.at(span, "`same_as` can't compare the fields of enums; pin `size`, `align` and each `offset` instead");
            }
            Rule::NoPadding
            | Rule::Figure(..)
            | Rule::CacheLine(_)
            | Rule::SameAs { .. }
            | Rule::Offset(..)
            | Rule::PaddingAfter(..) => {}
        }
    }
    if let Some(options) = &item.options.reorder {
        reorder(item, options, errors);
    }
}

fn limits(item: &Item, errors: &mut Errors) {
    for (count, limit, what) in
        [(item.fields.len(), MAX_FIELDS, "fields"), (item.variants.len(), MAX_VARIANTS, "variants")]
    {
        if count > limit {
            let message = format!(
                "`{}` has {count} {what}, and LayoutReport takes at most {limit}; group some into types of their own",
                item.name
            );
            errors.at(item.name.span(), message);
        }
    }
}

fn unsized_tail(item: &Item, errors: &mut Errors) {
    let Some(last) = item.fields.last() else { return };
    let span = last.ty.first().map_or(last.span, TokenTree::span);
    if last.spelling == Spelling::TraitObject {
        errors.at(span, "a trait object's offset isn't known until run time; put it behind a `Box` or a reference");
    } else if item.slice_tail().is_some() && !item.repr.c && !item.repr.transparent {
        errors.at(span, "the compiler doesn't reveal the offset of this slice; add #[repr(C)], which defines it");
    }
}

fn instances(item: &Item, errors: &mut Errors) {
    let options = &item.options;
    match (item.is_generic(), options.instances_span) {
        (false, Some(span)) => {
            errors.at(span, format!("`{}` has no type or const parameters, so its rules run as they are; remove `instances`", item.name));
        }
        (true, None) => {
            let rules = options.rules.iter().map(|rule| (rule.name, rule.spans.0));
            let Some((name, span)) =
                rules.chain(options.reorder.iter().map(|reorder| ("reorder", reorder.span))).next()
            else {
                return;
            };
            let example = item.generics.params.iter().map(|param| match param.kind {
                ParamKind::Lifetime => "'static",
                ParamKind::Type => "u32",
                ParamKind::Const => "4",
            });
            let example = example.collect::<Vec<_>>().join(", ");
            let message = format!(
                "`{name}` can't be checked on a generic type without its arguments; \
                 list the ones to check, like #[layout(instances({}<{example}>))]",
                item.name
            );
            errors.at(span, message);
        }
        _ => {}
    }
    let mut seen = Vec::new();
    for instance in &options.instances {
        let written = label::of(instance);
        let open = instance.iter().position(|token| is_punct(token, '<'));
        let name = open.and_then(|open| {
            instance[..open].iter().rfind(|token| matches!(token, TokenTree::Ident(_)))
        });
        if name.is_some_and(|name| !is_word(name, &item.name.to_string())) {
            let message =
                format!("an instance is this type with its arguments; write `{}<..>`", item.name);
            errors.at(instance[0].span(), message);
        } else if seen.contains(&written) {
            errors.at(instance[0].span(), "this instance is listed twice; remove one");
        }
        seen.push(written);
    }
}

fn counterparts(item: &Item, errors: &mut Errors) {
    for field in &item.fields {
        match (&field.options.counterpart, item.options.mirrors) {
            (Counterpart::Renamed(FieldName { span, .. }) | Counterpart::None(span), false) => {
                errors.at(
                    *span,
                    format!(
                        "this says what the field mirrors, so `{}` needs #[layout(same_as = Type)]",
                        item.name
                    ),
                );
            }
            (Counterpart::Renamed(FieldName { name, span }), true) => {
                let wants_it = |other: &&Field| {
                    other.counterpart().is_some_and(|(other, _)| {
                        other.trim_start_matches("r#") == name.trim_start_matches("r#")
                    })
                };
                if let Some(other) =
                    item.fields.iter().filter(wants_it).find(|other| other.name != field.name)
                {
                    errors.at(
                        *span,
                        format!(
                            "the field `{}` already stands for `{name}`; give another name, or `_`",
                            other.name
                        ),
                    );
                }
            }
            (Counterpart::Namesake, _) | (Counterpart::None(_), true) => {}
        }
    }
}

fn field_list(item: &Item, fields: &[FieldName], errors: &mut Errors) {
    let mut seen = Vec::new();
    for field in fields {
        match existing_field(item, field, errors) {
            Some(index) if seen.contains(&index) => {
                errors.at(field.span, format!("`{}` is listed twice; remove one", field.name))
            }
            index => seen.extend(index),
        }
    }
}

fn existing_field(item: &Item, field: &FieldName, errors: &mut Errors) -> Option<usize> {
    let index = item.field_index(&field.name);
    if index.is_none() {
        let hint = suggest(&field.name, item.fields.iter().map(|field| field.name.as_str()));
        errors.at(field.span, format!("`{}` has no field `{}`; {hint}", item.name, field.name));
    }
    index
}

fn reorder(item: &Item, reorder: &Reorder, errors: &mut Errors) {
    match item.kind {
        Kind::Struct => {}
        Kind::Union => return errors.at(
            reorder.span,
            "a union's members all start at 0, so there is no order to improve; remove #[reorder]",
        ),
        Kind::Enum => {
            return errors.at(
                reorder.span,
                "#[reorder] needs a struct; put it on a struct that holds the variant's fields",
            );
        }
    }
    if let Some(after) = &reorder.after {
        existing_field(item, after, errors);
    }
    let Some(objc) = reorder.objc else { return };
    if !item.repr.c {
        errors.at(objc, "a mirror of an Objective-C object needs a defined order; add #[repr(C)]");
    }
    if item.fields.is_empty() {
        errors.at(objc, "an Objective-C object starts with its isa; add that field");
    }
    if let Some((span, _)) = reorder.min_savings {
        errors.at(span, "`objc` asks for clang's order whatever it saves; remove `min_savings`");
    }
}
