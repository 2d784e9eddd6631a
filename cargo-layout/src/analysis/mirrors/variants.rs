//! Which variant of a Rust enum stands for which enumerator.

use std::collections::{HashMap, HashSet};

use super::names::{folded, word_starts};
use crate::analysis::diff::Pair;
use crate::model::{TypeDef, Value};

/// A value's bits in an enum of this size, whose sign is the compiler's choice. `None` if it doesn't fit.
pub fn bits(value: Value, size: usize) -> Option<u128> {
    let unused = 128 - 8 * size.clamp(1, 16) as u32;
    match value {
        Value::Natural(value) => (value << unused >> unused == value).then_some(value),
        Value::Negative(value) => {
            (value << unused >> unused == value).then_some((value as u128) << unused >> unused)
        }
    }
}

/// The pairs whose values differ, and what is left alone. Variants pair by name, and those that are left by value. An enumerator that repeats a value needs
/// no variant.
pub fn differing(rust: &TypeDef, c: &TypeDef) -> Vec<Pair> {
    let mut partners = by_name(rust, c);
    let value = |def: &TypeDef, index: usize| bits(def.variants[index].value?, c.size);
    let mut by_value = HashMap::new();
    for old in 0..c.variants.len() {
        by_value.entry(value(c, old)).or_insert(old);
    }
    for (new, partner) in partners.iter_mut().enumerate().filter(|(_, partner)| partner.is_none()) {
        *partner = by_value.get(&value(rust, new)).copied();
    }
    let mut values: HashSet<_> = partners.iter().flatten().map(|&old| value(c, old)).collect();
    let missing = (0..c.variants.len()).filter(|&old| values.insert(value(c, old)));
    let pairs = partners.iter().enumerate().filter_map(|(new, partner)| match *partner {
        Some(old) => (value(c, old) != value(rust, new)).then_some(Pair::Both { old, new }),
        None => Some(Pair::OnlyNew(new)),
    });
    pairs.chain(missing.map(Pair::OnlyOld)).collect()
}

/// For each variant, its enumerator. The surest way to pair goes first.
fn by_name(rust: &TypeDef, c: &TypeDef) -> Vec<Option<usize>> {
    let ours = Names::of(rust);
    let theirs = Names::of(c);
    let mut partners = vec![None; rust.variants.len()];
    let mut taken = HashSet::new();
    for endings in [theirs.after_shared_letters(), theirs.after_any_word()] {
        for start in ours.shared_words() {
            for (name, partner) in ours.0.iter().zip(&mut partners) {
                let found = endings.get(&folded(&name[start..])).copied();
                *partner = partner.or_else(|| found.filter(|&old| taken.insert(old)));
            }
        }
    }
    partners
}

struct Names<'a>(Vec<&'a str>);

/// The ends of names, folded, each with the index of the shortest name that has it.
type Endings = HashMap<String, usize>;

impl<'a> Names<'a> {
    fn of(def: &'a TypeDef) -> Names<'a> {
        Names(def.variants.iter().map(|variant| variant.name.trim_start_matches("r#")).collect())
    }

    /// How many bytes all names start with alike.
    fn shared(&self) -> usize {
        let [first, _, ..] = *self.0 else { return 0 };
        let differs = |(at, letter): &(usize, char)| {
            self.0.iter().any(|name| !name[*at..].starts_with(*letter))
        };
        first.char_indices().find(differs).map_or(first.len(), |(at, _)| at)
    }

    /// 0, and each place at which all names start a word after the same prefix.
    fn shared_words(&self) -> Vec<usize> {
        let shared = self.shared();
        let starts_word =
            |&at: &usize| self.0.iter().all(|name| word_starts(name).any(|start| start == at));
        [0].into_iter().chain((1..=shared).filter(starts_word)).collect()
    }

    fn after_shared_letters(&self) -> Endings {
        let shared = self.shared();
        self.endings(|name| (0..=shared).filter(|&at| name.is_char_boundary(at)).collect())
    }

    /// One odd name, such as `NUM_COLORS`, leaves the others no common prefix.
    fn after_any_word(&self) -> Endings {
        self.endings(|name| word_starts(name).collect())
    }

    fn endings(&self, starts: impl Fn(&str) -> Vec<usize>) -> Endings {
        let mut endings = Endings::new();
        for (index, name) in self.0.iter().enumerate() {
            for start in starts(name) {
                let shortest = endings.entry(folded(&name[start..])).or_insert(index);
                if name.len() < self.0[*shortest].len() {
                    *shortest = index;
                }
            }
        }
        endings
    }
}
