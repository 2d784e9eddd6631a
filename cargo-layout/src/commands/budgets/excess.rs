//! The error for a type that is over its budget.

use std::cmp::Reverse;

use layout_core::__tool::Part;

use super::CODE;
use crate::analysis::advice::Adviser;
use crate::model::{Diagnostic, Entry, Kind, Span, TypeDef};
use crate::project::Budget;
use crate::words::count;

/// How many of a type's largest fields are named as its causes.
const CAUSES: usize = 3;

/// `key` is where the budget is set.
pub fn excess(adviser: &Adviser<'_>, entry: &Entry, budget: &Budget<'_>, key: Span) -> Diagnostic {
    let def = adviser.inventory.def(entry);
    let name = match def.kind {
        Kind::Future if def.name.is_async_fn() => {
            format!("the future of `{}`", def.name.as_future())
        }
        _ => format!("`{}`", entry.path),
    };
    let headline =
        format!("{name} is {}, but its budget is {}", count(def.size, "byte"), budget.bytes);
    let mut parts: Vec<_> =
        adviser.notes(entry.id).into_iter().map(|note| (note.part, note.text)).collect();
    if parts.iter().all(|(part, _)| *part != Part::Cause) {
        parts.extend(largest_fields(def).into_iter().map(|cause| (Part::Cause, cause)));
    }
    let place = adviser.largest_await(entry.id).or(def.span.as_ref()).filter(|_| entry.is_own);
    Diagnostic {
        parts,
        related: place.map(|_| (key.clone(), "the budget".to_owned())),
        krate: entry.krate.clone(),
        ..Diagnostic::error(CODE, headline, Some(place.cloned().unwrap_or(key)))
    }
}

/// Those of its largest variant or state, if it has any.
fn largest_fields(def: &TypeDef) -> Vec<String> {
    let mut indices = Vec::from_iter(def.largest_value());
    indices.sort_by_key(|&index| Reverse(def.fields[index].size));
    let cause = |index: usize| {
        let field = &def.fields[index];
        let name =
            if def.kind == Kind::Enum { def.field_name(index) } else { field.label().to_owned() };
        format!(
            "`{}` holds `{name}: {}`, {}",
            def.name,
            field.type_name(),
            count(field.size, "byte")
        )
    };
    let matters = |&index: &usize| def.fields[index].size > 0;
    indices.into_iter().take(CAUSES).filter(matters).map(cause).collect()
}
