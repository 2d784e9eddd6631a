//! Which nested types `--expand` opens, and which it folds away.

use crate::model::{Field, TypeDef, Types};

/// How deep in a standard type one of the user's makes it worth opening.
const WRAPPED_DEPTH: usize = 4;

/// A field's type, past the standard library's wrappers. The insides of a `String` or a `Vec` are
/// nothing that a user can change.
pub(super) fn worth_opening<'a>(types: &'a Types, field: &Field) -> Option<&'a TypeDef> {
    let mut def = types.nested(field)?;
    while def.is_standard() && !def.has_variants() {
        match def.fields.iter().find(|field| field.size == def.size && def.size > 0) {
            Some(only) => def = types.nested(only)?,
            None => return holds_other_types(types, def, WRAPPED_DEPTH).then_some(def),
        }
    }
    Some(def)
}

fn holds_other_types(types: &Types, def: &TypeDef, depth: usize) -> bool {
    let mut nested =
        def.fields.iter().filter(|field| field.size > 0).filter_map(|field| types.nested(field));
    nested.any(|nested| {
        !nested.is_standard() || (depth > 0 && holds_other_types(types, nested, depth - 1))
    })
}
