//! Saying what a run leaves out, and which rules are broken.

use std::collections::BTreeSet;

use layout_core::__tool::LISTED;

use crate::model::{Inventory, Origin};
use crate::terminal;
use crate::words::{count, quoted};

/// Says what a reader would look for and not find.
pub fn warn_of_omissions(inventory: &Inventory) {
    inventory.gaps.iter().for_each(terminal::warning);
    let missing: Vec<_> = inventory.missing_from_list().collect();
    match &*missing {
        [] => {}
        [only] => terminal::warning(format_args!(
            "left out 1 type, `{}`: {}",
            only.name.full(),
            only.reason
        )),
        _ => terminal::warning(format_args!(
            "left out {}: {}; give one's name to see why",
            count(missing.len(), "type"),
            quoted(missing.iter().map(|left_out| left_out.name.full()))
        )),
    }
    if !inventory.without_instances.is_empty() {
        let names = quoted(&inventory.without_instances);
        let is_cut = inventory.without_instances.len() > LISTED;
        let rest = if is_cut { "; --format json has them all" } else { "" };
        terminal::warning(match inventory.origin {
            Origin::Derive => format!(
                "generic types are left out until #[layout(instances(..))] gives their arguments: {names}"
            ),
            _ => format!(
                "these are generic, and left out as the code has no instance of them: {names}{rest}"
            ),
        });
    }
}

/// The same for a list, which may also be empty.
pub fn warn_of_omissions_or_no_types(inventory: &Inventory) {
    warn_of_omissions(inventory);
    let has_types = inventory.entries.iter().any(|entry| entry.is_listed())
        || inventory.missing_from_list().next().is_some()
        || !inventory.without_instances.is_empty();
    if !has_types {
        terminal::warning(match inventory.origin {
            Origin::Derive => {
                "no type here has a layout report; put #[derive(layout_report::LayoutReport)] on a type, or pass --all-types"
            }
            Origin::AllTypes => {
                "these crates have no public type, and no other that their code uses"
            }
            Origin::Object => "the debug info has no type; unused types aren't seen",
            Origin::Header => {
                "the header itself defines no struct, union or enum; a NAME reaches those that it includes"
            }
        });
    }
}

/// Once for each, however many targets it fails on.
pub fn warn_of_failures(inventories: &[Inventory]) {
    let failures = inventories.iter().flat_map(Inventory::failures);
    for (span, headline) in
        BTreeSet::from_iter(failures.map(|failure| (&failure.span, &failure.headline)))
    {
        terminal::warning(format_args!("{span}: a layout rule fails: {headline}"));
    }
}
