//! One figure of a type on each target.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::target::Source;
use crate::analysis::advice::CouldBe;
use crate::analysis::costs;
use crate::analysis::diff::{self, Aspect, Change, Pairing};
use crate::model::{Kind, Summary};
use crate::words::figure;

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Absent,
    /// It doesn't apply to this kind of type.
    Blank,
    Unknown,
    Exact(usize),
    Estimate(usize),
    Placed {
        size: usize,
        offset: Option<usize>,
    },
}

pub struct Compared {
    pub name: String,
    pub values: Vec<Cell>,
    /// Whether the layouts differ in it. Allocators may differ regardless.
    pub is_marked: bool,
}

/// A figure that the list has.
#[derive(Clone, Copy)]
pub enum Column {
    Size,
    CouldBe,
    HeldBy,
    Padding,
    Align,
    HeapBlock,
}

pub struct Figures {
    /// One for each `Column`.
    pub columns: [Compared; 6],
    /// The size and offset of each field in which the targets differ.
    pub places: Vec<Compared>,
}

impl Column {
    pub const ALL: [Column; 6] = [
        Column::Size,
        Column::CouldBe,
        Column::HeldBy,
        Column::Padding,
        Column::Align,
        Column::HeapBlock,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Column::Size => "Size",
            Column::CouldBe => "Could be",
            Column::HeldBy => "Held by",
            Column::Padding => "Padding",
            Column::Align => "Alignment",
            Column::HeapBlock => "Heap block",
        }
    }

    /// Its name in an address. Readers keep links, so these stay as they are.
    pub fn key(self) -> &'static str {
        match self {
            Column::Size => "size",
            Column::CouldBe => "could-be",
            Column::HeldBy => "held-by",
            Column::Padding => "padding",
            Column::Align => "alignment",
            Column::HeapBlock => "heap-block",
        }
    }

    fn cell(self, source: Source<'_, '_>) -> Cell {
        let adviser = &source.target.adviser;
        let id = source.entry.id;
        let def = source.def();
        let exact = |number: Option<usize>| number.map_or(Cell::Unknown, Cell::Exact);
        match self {
            Column::Size => Cell::Exact(def.size),
            Column::CouldBe => match adviser.could_be(id) {
                CouldBe::Exactly(size) => Cell::Exact(size),
                CouldBe::About(size) => Cell::Estimate(size),
                CouldBe::Unknown => Cell::Unknown,
            },
            Column::HeldBy if def.kind == Kind::Future => Cell::Blank,
            Column::HeldBy => Cell::Exact(adviser.holders().of_type(id).len()),
            Column::Padding => exact(def.padding()),
            Column::Align => exact(def.align),
            Column::HeapBlock => {
                exact(costs::heap_block(def, &adviser.inventory.machine).map(|block| block.size()))
            }
        }
    }
}

impl Figures {
    pub fn of(sources: &[Option<Source<'_, '_>>]) -> Figures {
        let is_partial = sources.iter().any(Option::is_none);
        let compared = |column: Column| Compared {
            name: column.heading().to_owned(),
            values: sources
                .iter()
                .map(|source| source.map_or(Cell::Absent, |source| column.cell(source)))
                .collect(),
            is_marked: is_partial
                && matches!(column, Column::Size | Column::Padding | Column::Align),
        };
        let mut figures = Figures { columns: Column::ALL.map(compared), places: Vec::new() };
        if sources.len() > 1 {
            let summary =
                |source: &Option<Source<'_, '_>>| Some(Summary::of(source.as_ref()?.def()));
            figures.mark(&sources.iter().map(summary).collect::<Vec<_>>());
        }
        figures
    }

    fn mark(&mut self, summaries: &[Option<Summary>]) {
        let present: Vec<_> = summaries.iter().flatten().collect();
        let pairs = present
            .iter()
            .enumerate()
            .flat_map(|(index, new)| present[..index].iter().map(move |old| (old, new)));
        let mut moved = HashSet::new();
        for change in
            pairs.flat_map(|(old, new)| diff::changes(old, new, &Pairing::by_name(old, new)))
        {
            match change {
                Change::Size(_) => self.columns[Column::Size as usize].is_marked = true,
                Change::Align(align) => {
                    self.columns[Column::Align as usize].is_marked |= align.known().is_some()
                }
                Change::Padding(padding) => {
                    self.columns[Column::Padding as usize].is_marked |= padding.known().is_some()
                }
                Change::Field { field, aspect: Aspect::Offset, .. }
                    if field.old.offset.and(field.new.offset).is_none() => {}
                Change::Field {
                    field: diff::Both { new: field, .. },
                    aspect: Aspect::Offset | Aspect::Size,
                    ..
                }
                | Change::FieldAdded { field, .. }
                | Change::FieldRemoved(field) => drop(moved.insert(&field.name)),
                _ => {}
            }
        }
        let mut rows = HashMap::new();
        for (target, summary) in summaries.iter().enumerate() {
            for field in summary
                .iter()
                .flat_map(|summary| &summary.fields)
                .filter(|field| moved.contains(&field.name))
            {
                let row = *rows.entry(&field.name).or_insert(self.places.len());
                if row == self.places.len() {
                    self.places.push(Compared {
                        name: field.name.clone(),
                        values: vec![Cell::Absent; summaries.len()],
                        is_marked: true,
                    });
                }
                self.places[row].values[target] =
                    Cell::Placed { size: field.size, offset: field.offset };
            }
        }
    }

    pub fn size(&self) -> &Compared {
        &self.columns[Column::Size as usize]
    }

    /// Those that a page sets side by side where its targets differ.
    pub fn of_layout(&self) -> [&Compared; 5] {
        [Column::Size, Column::Align, Column::Padding, Column::CouldBe, Column::HeapBlock]
            .map(|column| &self.columns[column as usize])
    }
}

impl Compared {
    /// The one value, or each target's.
    pub fn summary(&self) -> Vec<String> {
        let is_shared = self.values.iter().all(|value| *value == self.values[0]);
        let shown = if is_shared { &self.values[..1] } else { &self.values };
        let text = |value: &Cell| {
            if *value == Cell::Absent { "–".to_owned() } else { value.to_string() }
        };
        if self.values.contains(&Cell::Blank) {
            Vec::new()
        } else {
            shown.iter().map(text).collect()
        }
    }

    /// What the HTML report sorts by.
    pub fn largest(&self) -> usize {
        let number = |value: &Cell| {
            if let Cell::Exact(number) | Cell::Estimate(number) = *value { number } else { 0 }
        };
        self.values.iter().map(number).max().unwrap_or(0)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Cell::Absent => f.write_str("absent"),
            Cell::Blank => Ok(()),
            Cell::Unknown => f.write_str(&figure(None)),
            Cell::Exact(number) => write!(f, "{number}"),
            Cell::Estimate(number) => write!(f, "~{number}"),
            Cell::Placed { size, offset } => write!(f, "{size} at {}", figure(offset)),
        }
    }
}
