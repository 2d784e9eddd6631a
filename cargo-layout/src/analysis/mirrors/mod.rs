//! Comparing Rust types with the C types of their names.
//!
//! `namesakes` chooses the C type. `records` compares the two, with `pairing` for which field is
//! which and `agreement` for the fields' types, and goes on to the records that those lead to.

mod abi;
mod agreement;
mod constants;
mod difference;
mod fields;
mod languages;
mod members;
mod mismatch;
mod names;
mod namesakes;
mod opaque;
mod pairing;
mod records;
mod variants;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub use self::constants::{Enumerators, WrongConstants};
pub use self::difference::{Difference, Subject};
pub use self::languages::Twins;
use self::languages::{Languages, is_placeholder};
use self::namesakes::{Namesake, Namesakes};
pub use self::opaque::Opaque;
use self::records::{Comparer, Verdict};
use crate::model::{Entry, Inventory, TypeId};

/// The Rust types, sorted by what their names lead to.
#[derive(Default)]
pub struct Pairs<'a> {
    pub paired: Vec<Twins>,
    /// Each with the reason that no C type could be chosen.
    pub unclear: Vec<(&'a Entry, String)>,
    pub unpaired: Vec<&'a Entry>,
    /// Those that have no bytes, and only stand behind pointers.
    pub placeholders: Vec<&'a Entry>,
    /// Those that the saved `opaque` names.
    pub skipped: Vec<&'a Entry>,
}

pub struct Comparison {
    pub faults: Vec<Fault>,
    /// Each two records that were compared, whether by their names or because a field led to them.
    pub compared: Vec<Twins>,
    /// The fields and types of which only the place and size could be compared.
    pub by_size_only: BTreeSet<String>,
    /// For each Rust type that a field led to, the first type with such a field.
    holders: HashMap<TypeId, TypeId>,
}

/// One cause.
pub struct Fault {
    pub twins: Twins,
    pub differences: Vec<Difference>,
    /// The types that differ only because they hold it.
    pub holders: BTreeSet<TypeId>,
    /// For two records that aren't namesakes, the type and the field that led to them.
    pub origin: Option<(TypeId, usize)>,
}

impl<'a> Pairs<'a> {
    pub fn new(
        rust: &'a Inventory,
        entries: &[&'a Entry],
        c: &'a Inventory,
        opaque: &Opaque<'_>,
    ) -> Pairs<'a> {
        let namesakes =
            Namesakes::new(c, entries.iter().map(|entry| rust.def(entry).name.bare()).collect());
        let mut pairs = Pairs::default();
        for &entry in entries {
            let def = rust.def(entry);
            match namesakes.of(def, &entry.aliases) {
                _ if opaque.has_type(def) => pairs.skipped.push(entry),
                Namesake::One(id)
                    if !is_placeholder(def) || (c.types[id].size == 0 && def.has_repr()) =>
                {
                    pairs.paired.push(Twins { rust: entry.id, c: id })
                }
                _ if is_placeholder(def) => pairs.placeholders.push(entry),
                Namesake::Unclear(problem) => pairs.unclear.push((entry, problem)),
                Namesake::One(_) | Namesake::None => pairs.unpaired.push(entry),
            }
        }
        pairs
    }
}

/// `without_repr` has the types that lack one though the inventory doesn't say so.
pub fn compare(
    rust: &Inventory,
    c: &Inventory,
    paired: &[Twins],
    without_repr: &HashSet<TypeId>,
    opaque: &Opaque<'_>,
) -> Comparison {
    let namesakes = paired.iter().map(|twins| (twins.rust, twins.c)).collect();
    let languages = Languages { rust, c, namesakes, without_repr, opaque };
    let Comparer { verdicts, origins, by_size_only, .. } =
        Comparer::run(&languages, paired.iter().copied());
    let mut holders = holders(&verdicts);
    let compared = verdicts.keys().copied().collect();
    let first_holders = origins.iter().map(|(twins, &(holder, _))| (twins.rust, holder)).collect();
    let fault = |(twins, Verdict { differences, .. }): (Twins, Verdict)| Fault {
        twins,
        differences,
        holders: holders.remove(&twins).unwrap_or_default(),
        origin: origins
            .get(&twins)
            .copied()
            .filter(|_| !languages.namesakes.contains_key(&twins.rust)),
    };
    let faulty = verdicts.into_iter().filter(|(_, verdict)| !verdict.differences.is_empty());
    Comparison {
        faults: faulty.map(fault).collect(),
        compared,
        by_size_only,
        holders: first_holders,
    }
}

impl Comparison {
    /// The type, and those through which the comparison came to it.
    pub fn way_to(&self, id: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(id), |id| self.holders.get(id).copied())
            .take(self.holders.len() + 1)
    }
}

/// For each two records, the types without a fault of their own that hold them at any depth.
fn holders(verdicts: &BTreeMap<Twins, Verdict>) -> BTreeMap<Twins, BTreeSet<TypeId>> {
    let mut holders = BTreeMap::<_, BTreeSet<_>>::new();
    for (holder, verdict) in verdicts.iter().filter(|(_, verdict)| verdict.differences.is_empty()) {
        let mut pending = verdict.holds.clone();
        while let Some(held) = pending.pop() {
            if holders.entry(held).or_default().insert(holder.rust) {
                pending.extend(&verdicts[&held].holds);
            }
        }
    }
    holders
}
