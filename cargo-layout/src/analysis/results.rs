//! The `Result`s that an error type makes larger.

use crate::model::{Field, Inventory, TypeDef, TypeId};

/// The value and the error, if this is the standard library's `Result`.
pub fn sides(def: &TypeDef) -> Option<(&Field, &Field)> {
    let [value, error] = &*def.fields else { return None };
    (def.is_standard() && def.name.bare() == "Result").then_some((value, error))
}

/// By error type, in how many it is larger than the value, and than a pointer to it would be.
pub type Enlarged = foldhash::HashMap<TypeId, usize>;

pub fn enlarged(inventory: &Inventory) -> Enlarged {
    let mut counts = Enlarged::default();
    for (_, def) in inventory.defs().filter(|(_, def)| !def.name.is_residual()) {
        if let Some((value, error)) = sides(def)
            && let Some(id) = error.nested().filter(|&id| inventory.types[id].size == error.size)
            && error.size > value.size.max(inventory.machine.word)
        {
            *counts.entry(id).or_default() += 1;
        }
    }
    counts
}
