//! The derived types that lie within a union or a mirror, at any depth.

use std::collections::{HashMap, HashSet};

use crate::model::{Field, Inventory, Kind, Span, TypeDef};

/// By where each derived type is written, a union that also gives its bytes to another member.
pub fn unions(inventory: &Inventory) -> HashMap<Span, String> {
    within(inventory, |def| {
        // `MaybeUninit` has one member with bytes. The standard library's others never mix theirs up.
        let is_shared = def.fields.iter().filter(|member| member.size > 0).count() > 1;
        (def.kind == Kind::Union && is_shared && !def.is_standard()).then(|| def.name.to_string())
    })
}

/// By where each derived type is written, the label of a type that holds it and has one.
pub fn within(
    inventory: &Inventory,
    label: impl Fn(&TypeDef) -> Option<String>,
) -> HashMap<Span, String> {
    let mut found = HashMap::new();
    let mut seen = HashSet::new();
    for (_, def) in inventory.defs() {
        let Some(label) = label(def) else { continue };
        let mut pending: Vec<_> = def.fields.iter().filter_map(Field::nested).collect();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                let held = &inventory.types[id];
                found.extend(held.span.clone().map(|span| (span, label.clone())));
                pending.extend(held.fields.iter().filter_map(Field::nested));
            }
        }
    }
    found
}
