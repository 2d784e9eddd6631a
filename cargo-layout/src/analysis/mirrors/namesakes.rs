//! Which C type a Rust type stands for.

use std::collections::{HashMap, HashSet};

use super::names::folded;
use crate::model::{Entry, Inventory, Summary, TypeDef, TypeId};
use crate::words::quoted;

pub enum Namesake {
    None,
    One(TypeId),
    /// Why no C type could be chosen.
    Unclear(String),
}

pub struct Namesakes<'a> {
    c: &'a Inventory,
    by_folded_name: HashMap<String, Vec<(&'a str, &'a Entry)>>,
    rust_names: HashSet<&'a str>,
}

impl<'a> Namesakes<'a> {
    pub fn new(c: &'a Inventory, rust_names: HashSet<&'a str>) -> Namesakes<'a> {
        let mut by_folded_name = HashMap::<_, Vec<_>>::new();
        for (entry, def) in c.defs() {
            let typedefs = entry.aliases.iter().map(String::as_str);
            for name in [def.name.short()].into_iter().chain(typedefs) {
                by_folded_name.entry(folded(name)).or_default().push((name, entry));
            }
        }
        Namesakes { c, by_folded_name, rust_names }
    }

    /// The C types that a name could mean. One of exactly that name is the only one.
    fn candidates(&self, name: &str, def: &TypeDef) -> Vec<&'a Entry> {
        let name = name.rsplit(' ').next().unwrap_or(name);
        let alike = self.by_folded_name.get(&folded(name)).map_or(&[][..], Vec::as_slice);
        let has_exact = alike.iter().any(|(other, _)| *other == name);
        // Beside a mirror of exactly that name may stand a safe wrapper, or libc's `__timeval`.
        let is_second_mirror = def.is_derived() || (def.has_repr() && !name.starts_with('_'));
        let is_free = |other: &str| is_second_mirror || !self.rust_names.contains(other);
        let is_meant = |other: &str| if has_exact { other == name } else { is_free(other) };
        alike.iter().filter(|(other, _)| is_meant(other)).map(|(_, entry)| *entry).collect()
    }

    pub fn of(&self, def: &TypeDef, aliases: &[String]) -> Namesake {
        let mut candidates: Vec<_> =
            aliases.iter().flat_map(|alias| self.candidates(alias, def)).collect();
        if candidates.is_empty() && !aliases.is_empty() && def.is_derived() && def.has_repr() {
            return Namesake::Unclear(format!(
                "the alias {} of `{}` names no struct, union or enum in the header",
                quoted(aliases),
                def.name
            ));
        } else if candidates.is_empty() {
            candidates = self.candidates(def.name.bare(), def);
        }
        candidates.sort_by_key(|candidate| candidate.id);
        candidates.dedup_by_key(|candidate| candidate.id);
        match *candidates {
            [] => Namesake::None,
            [only] => Namesake::One(only.id),
            [first, second] if is_realigned(self.c.def(first), self.c.def(second)) => {
                Namesake::One(if self.c.def(second).align == def.align { second } else { first }.id)
            }
            _ => Namesake::Unclear(format!(
                "`{}` is ambiguous: it could mirror {}",
                def.name,
                quoted(candidates.iter().map(|candidate| &candidate.path))
            )),
        }
    }
}

/// Whether these are one struct, by its tag and by a typedef that changes its alignment.
pub fn is_realigned(one: &TypeDef, other: &TypeDef) -> bool {
    one.align != other.align
        && Summary { align: other.align, ..Summary::of(one) } == Summary::of(other)
}
