//! What a check of mirrors compared, and what it left out.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;

use super::Run;
use crate::analysis::mirrors::{Comparison, Pairs};
use crate::facts::has_dwarf;
use crate::model::Entry;
use crate::words::{all_quoted, count, quoted};

/// A longer list would push the errors off the screen.
const MOST_NAMES: usize = 24;

pub struct Coverage<'a> {
    pub pairs: &'a Pairs<'a>,
    pub comparison: &'a Comparison,
    pub constants: usize,
    /// The constants that have an enumerator's name, and whose values couldn't be had.
    pub unread: BTreeSet<String>,
    pub unknown_reprs: BTreeSet<String>,
}

impl Coverage<'_> {
    pub fn lines(&self, run: &Run<'_>) -> Vec<String> {
        let Coverage { pairs, comparison, .. } = self;
        let target = &run.rust.target;
        let mut lines = vec![format!(
            "compared {} of types and {} with {} on {target}; functions and macros weren't compared",
            count(pairs.paired.len(), "pair"),
            count(self.constants, "constant"),
            run.files(),
        )];
        if !has_dwarf(target) {
            lines.push(format!(
                "on {target}, constants and the types without the derive aren't compared"
            ));
        }
        let compared: HashSet<_> = comparison.compared.iter().map(|twins| twins.rust).collect();
        let paths = |entries: &[&Entry]| {
            let left = entries.iter().filter(|entry| !compared.contains(&entry.id));
            left.map(|entry| entry.path.clone()).collect()
        };
        let left_out = run.rust.missing_from_list().map(|left_out| left_out.name.full().to_owned());
        let lists: [(_, Vec<_>); 8] = [
            ("no C type found for", paths(&pairs.unpaired)),
            ("not compared, as they have no bytes in Rust:", paths(&pairs.placeholders)),
            ("not compared, as the saved `opaque` asks:", paths(&pairs.skipped)),
            ("not compared, as their layouts couldn't be read:", left_out.collect()),
            (
                "not compared, as they are private or not integers:",
                self.unread.iter().cloned().collect(),
            ),
            ("not compared, as they are generic:", run.rust.without_instances.clone()),
            (
                "compared, though their `repr` couldn't be read:",
                self.unknown_reprs.iter().cloned().collect(),
            ),
            (
                "compared only by offset and size:",
                comparison.by_size_only.iter().cloned().collect(),
            ),
        ];
        let is_verbose = run.workspace.options.verbose > 0;
        let said = lists.into_iter().filter(|(_, names)| !names.is_empty());
        lines.extend(said.map(|(what, names)| format!("{what} {}", list(&names, is_verbose))));
        lines
    }
}

fn list(names: &[impl Display], is_verbose: bool) -> String {
    if is_verbose || names.len() <= MOST_NAMES {
        all_quoted(names)
    } else {
        format!("{}; --verbose names them all", quoted(names))
    }
}
