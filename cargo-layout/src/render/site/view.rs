//! A type as it is on the targets that agree about it.

use std::hash::Hash;

use layout_core::Repr;

use super::chain::Chain;
use super::segments::{Lane, lanes};
use super::table::{Line, Table};
use super::target::{Source, Target};
use crate::analysis::notes::{self, Note, Topic};
use crate::analysis::targets::Alike;
use crate::analysis::{order, rows};
use crate::model::{Kind, TypeDef};
use crate::words::sentence;

/// Nested types open until they have added this many rows, as there can be exponentially many.
const NESTED_ROWS: usize = 200;

pub struct View<'a> {
    pub targets: Vec<&'a str>,
    pub def: &'a TypeDef,
    pub headline: String,
    pub chain: Chain,
    pub shown: Drawn,
    pub suggested: Option<(TypeDef, Drawn)>,
    pub notes: Vec<String>,
}

pub struct Drawn {
    pub title: &'static str,
    pub table: Table,
    pub lanes: Vec<Lane>,
}

impl<'a> View<'a> {
    pub fn new(
        Source { target, entry }: Source<'a, '_>,
        order: Option<&[usize]>,
        line: usize,
        is_listed: bool,
    ) -> View<'a> {
        let Target { adviser, links, .. } = target;
        let inventory = adviser.inventory;
        let def = inventory.def(entry);
        let machine = &inventory.machine;
        let draw = |title, def: &TypeDef, order| {
            let budget = is_listed.then_some(NESTED_ROWS);
            let opens = |nested: &TypeDef| links.is_shown_in_place(nested);
            let rows = rows::with_lines(def, inventory, line, budget, &opens);
            Drawn { title, table: Table::of(&rows, links), lanes: lanes(def, &rows, order, links) }
        };
        let title = match (def.kind, def.repr()) {
            (Kind::Struct | Kind::Union | Kind::Enum, Some(Repr::C | Repr::Primitive)) => {
                "As declared"
            }
            _ => "As compiled",
        };
        // The suggestion and the chain have said the rest.
        let is_new = |note: &Note| match note.topic {
            Topic::Layout => true,
            Topic::OrderOnHeap => machine.allocator.is_some(),
            Topic::Values | Topic::Order | Topic::Shrinking | Topic::Effect => false,
        };
        let of_order = order.map(|_| adviser.notes(entry.id)).unwrap_or_default();
        let own_line = Some(def.cache_line(machine)).filter(|&own| own != line && def.size > line);
        let own_line = own_line.map(|own| {
            format!(
                "The cache lines shown are of {line} bytes. On `{}` they are of {own}.",
                inventory.target
            )
        });
        View {
            targets: Vec::new(),
            def,
            headline: notes::headline(def).to_string(),
            chain: Chain::of(entry.id, target),
            shown: draw(title, def, None),
            suggested: order.map(|order| {
                let after = order::reordered(def, order);
                let drawn = draw("Suggested", &after, Some(order));
                (after, drawn)
            }),
            notes: notes::of(def, inventory)
                .into_iter()
                .chain(of_order)
                .filter(is_new)
                .map(|note| sentence(&note.text))
                .chain(own_line)
                .collect(),
        }
    }

    /// What targets must agree on to share a view.
    pub fn appearance(&self) -> impl Hash + Eq + use<'a> {
        let suggested = self.suggested.as_ref().map(|(def, _)| def.size);
        let table = self.shown.table.clone();
        (self.headline.clone(), self.chain.clone(), table, suggested, self.values())
    }

    /// Heap blocks may differ where all else agrees.
    pub fn of_alike(Alike { mut first, others, targets }: Alike<'a, View<'a>>) -> View<'a> {
        for note in others.into_iter().flat_map(|other| other.notes) {
            if !first.notes.contains(&note) {
                first.notes.push(note);
            }
        }
        View { targets, ..first }
    }

    pub fn hides_offsets(&self) -> bool {
        self.shown.lanes.iter().any(|lane| !lane.has_offsets)
    }

    /// Each variant's bytes with its line of the table, largest first.
    pub fn variants(&self) -> Vec<(&Lane, &Line)> {
        let Drawn { lanes, table, .. } = &self.shown;
        let lanes = lanes.iter().filter(|_| self.def.lists_variants());
        lanes.filter_map(|lane| Some((lane, &table.lines[lane.heading.as_ref()?.row]))).collect()
    }

    /// The name, value and doc comment of each variant of an enum without fields.
    pub fn values(&self) -> Vec<(&'a str, String, &'a str)> {
        let variants = self.def.variants.iter().filter(|_| !self.def.lists_variants());
        variants
            .filter_map(|variant| Some((&*variant.name, variant.value?.to_string(), &*variant.doc)))
            .collect()
    }
}
