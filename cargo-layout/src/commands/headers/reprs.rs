//! What rustc's lint says of the types whose `repr` the source doesn't show.

use std::collections::{BTreeSet, HashSet};

use crate::analysis::mirrors::Comparison;
use crate::model::{Entry, Inventory, TypeId, TypeName};

#[derive(Default)]
pub struct Reprs {
    pub lacking: HashSet<TypeId>,
    /// The types that the lint looked at and didn't name.
    present: HashSet<TypeId>,
    /// Those of them in which it found nothing at any depth.
    wholly_present: HashSet<TypeId>,
}

impl Reprs {
    /// `asked` are the types that the lint was shown.
    pub fn add(
        &mut self,
        rust: &Inventory,
        asked: &[&Entry],
        lacking: &BTreeSet<String>,
        wholly_present: &BTreeSet<String>,
    ) {
        let named: HashSet<_> =
            lacking.iter().filter_map(|path| path.rsplit("::").next()).collect();
        self.lacking.extend(lacking.iter().filter_map(|path| type_named(rust, path)));
        for entry in asked {
            let name = rust.def(entry).name.bare();
            self.present.extend((!named.contains(name)).then_some(entry.id));
            self.wholly_present.extend(wholly_present.contains(name).then_some(entry.id));
        }
    }

    /// The compared types of which neither the source nor the lint says whether they have one.
    pub fn unknown(&self, rust: &Inventory, comparison: &Comparison) -> BTreeSet<String> {
        let is_unknown = |id: &TypeId| {
            rust.types[*id].repr().is_none()
                && !rust.types[*id].is_standard()
                && !self.lacking.contains(id)
                && !self.present.contains(id)
                && !comparison.way_to(*id).any(|holder| self.wholly_present.contains(&holder))
        };
        let compared = comparison.compared.iter().map(|twins| twins.rust);
        compared.filter(is_unknown).map(|id| rust.types[id].name.full().to_owned()).collect()
    }
}

/// The one type of unknown `repr` that rustc could mean by this path.
fn type_named(rust: &Inventory, path: &str) -> Option<TypeId> {
    let name = path.rsplit("::").next()?;
    let namesakes =
        rust.types.iter().filter(|(_, def)| def.repr().is_none() && def.name.bare() == name);
    let mut ranked: Vec<_> = namesakes
        .map(|(id, def)| (TypeName::shared_end(def.name.without_arguments(), path), id))
        .collect();
    ranked.sort_unstable();
    let (shared, best) = ranked.pop()?;
    ranked.last().is_none_or(|(second, _)| *second < shared).then_some(best)
}
