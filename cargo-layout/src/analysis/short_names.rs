//! The shortest name of each listed type that works as a `NAME`, and tells it from the others.

use foldhash::HashMap;
use rayon::prelude::*;

use crate::model::{Entry, Inventory, Kind, TypeDef, TypeName};

/// A `NAME` that is one of these would run that command.
pub const COMMANDS: [&str; 5] = ["check", "diff", "doc", "fix", "lock"];

/// No short name has a longer path among its arguments.
pub const MAX_ARGUMENT_SEGMENTS: usize = 4;

pub struct ShortNames<'a> {
    /// By a path without arguments, how many of its last segments tell it from all others.
    lengths: HashMap<&'a str, usize>,
    /// By the same and its short name, the instances that only their arguments' modules tell apart.
    alike: HashMap<(&'a str, &'a str), Vec<&'a TypeName>>,
}

impl<'a> ShortNames<'a> {
    pub fn of(inventory: &'a Inventory) -> ShortNames<'a> {
        let listed = || inventory.defs().filter(|(entry, _)| entry.is_listed());
        let mut paths: Vec<_> = listed().map(|(_, def)| def.name.without_arguments()).collect();
        // They come sorted, so this leaves few repeats.
        paths.dedup();
        // Those that end alike then stand together.
        paths.par_sort_unstable_by(|a, b| a.bytes().rev().cmp(b.bytes().rev()));
        paths.dedup();
        let length = |(index, path): (usize, &&'a str)| {
            let neighbours = [index.wrapping_sub(1), index + 1].map(|other| paths.get(other));
            let most = neighbours
                .into_iter()
                .flatten()
                .map(|other| TypeName::shared_end(path, other))
                .max();
            (*path, most.unwrap_or(0) + 1)
        };
        let mut alike = HashMap::<_, Vec<_>>::default();
        for name in listed().map(|(_, def)| &def.name).filter(|name| name.has_arguments()) {
            alike.entry((name.without_arguments(), name.short())).or_default().push(name);
        }
        ShortNames { lengths: paths.iter().enumerate().map(length).collect(), alike }
    }

    pub fn get(&self, entry: &Entry, def: &TypeDef) -> String {
        let name = &def.name;
        let least = match def.kind {
            // A function's name says little without its type or module.
            Kind::Future | Kind::Closure => name.unnamed_segments() + 2,
            _ if COMMANDS.contains(&name.short()) => 2,
            _ => 1,
        };
        let length =
            self.lengths.get(name.without_arguments()).map_or(least, |own| least.max(*own));
        let alike = self.alike.get(&(name.without_arguments(), name.short())).into_iter().flatten();
        let others = alike.filter(|other| other.full() != name.full());
        let tells_apart = |&kept: &usize| {
            others.clone().all(|other| other.concise(1, kept) != name.concise(1, kept))
        };
        let in_arguments =
            (1..MAX_ARGUMENT_SEGMENTS).find(tells_apart).unwrap_or(MAX_ARGUMENT_SEGMENTS);
        name.concise(length, in_arguments) + entry.distinction(def)
    }
}
