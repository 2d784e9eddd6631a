//! The list of types, for a terminal.

use std::fmt::Write;

use anstyle::Style;
use rayon::prelude::*;

use super::fit::{COLUMNS, Words, fitted};
use crate::analysis::advice::{Adviser, CouldBe};
use crate::analysis::holders::Holders;
use crate::analysis::notes;
use crate::analysis::short_names::ShortNames;
use crate::model::{Entry, Inventory, Kind, Listing, Origin, TypeDef};
use crate::terminal::{BAD, BOLD, DIM, GOOD, WASTE};
use crate::words::{all_quoted, count, figure};

pub struct List<'a> {
    pub adviser: &'a Adviser<'a>,
    /// Each is a table of types and one of futures.
    pub screens: Vec<Vec<&'a Entry>>,
    /// How many entries there are, shown or not.
    pub total: usize,
    pub shows_padding: bool,
}

/// One type's cells.
struct Line {
    figures: Vec<(Figure, Style)>,
    words: Words,
    remark: Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Heading(&'static str),
    Exact(usize),
    Estimate(usize),
    Unknown,
}

impl Figure {
    fn text(self) -> String {
        match self {
            Figure::Heading(heading) => heading.to_owned(),
            Figure::Exact(number) => number.to_string(),
            Figure::Estimate(number) => format!("~{number}"),
            Figure::Unknown => figure(None),
        }
    }
}

impl List<'_> {
    pub fn text(&self) -> String {
        let inventory = self.adviser.inventory;
        let names = ShortNames::of(inventory);
        let holders = self.adviser.holders();
        let padding = self.shows_padding.then_some("padding");
        let headings = ["size"].into_iter().chain(padding).chain(["could be"]);
        let mut text = String::new();
        let mut marks = Marks::default();
        for screen in &self.screens {
            let (futures, types): (Vec<_>, Vec<_>) =
                screen.iter().partition(|entry| inventory.def(entry).kind == Kind::Future);
            for (entries, noun, last) in
                [(types, "type", Some("held by")), (futures, "future", None)]
            {
                let lines: Vec<_> = entries
                    .into_par_iter()
                    .map(|entry| self.line(entry, &names, holders))
                    .collect();
                lines.iter().for_each(|line| marks.add(line));
                text += &table(headings.clone().chain(last), noun, lines);
            }
        }
        let _ = writeln!(text, "{DIM}{}{DIM:#}", self.legend(&marks).join("\n"));
        text + &failures(inventory)
    }

    fn line(&self, entry: &Entry, names: &ShortNames<'_>, holders: &Holders) -> Line {
        let def = self.adviser.inventory.def(entry);
        let is_future = def.kind == Kind::Future;
        let mut figures = vec![(Figure::Exact(def.size), Style::new())];
        if self.shows_padding {
            let style = if def.padding() > Some(0) && !is_future { WASTE } else { Style::new() };
            figures.push((def.padding().map_or(Figure::Unknown, Figure::Exact), style));
        }
        figures.push(match self.adviser.could_be(entry.id) {
            CouldBe::About(size) => (Figure::Estimate(size), GOOD),
            CouldBe::Exactly(size) if size < def.size => (Figure::Exact(size), GOOD),
            CouldBe::Exactly(size) => (Figure::Exact(size), Style::new()),
            CouldBe::Unknown => (Figure::Unknown, Style::new()),
        });
        if !is_future {
            figures.push((Figure::Exact(holders.of_type(entry.id).len()), Style::new()));
        }
        let (remarks, remark) = remarks(entry, def, self.adviser.in_few_words(entry.id));
        let place = def.span.as_ref().map(ToString::to_string).unwrap_or_default();
        Line { figures, words: Words { name: names.get(entry, def), place, remarks }, remark }
    }

    fn legend(&self, marks: &Marks) -> Vec<String> {
        let inventory = self.adviser.inventory;
        let shown: usize = self.screens.iter().map(Vec::len).sum();
        let foreign = inventory.entries.iter().filter(|entry| entry.listing == Listing::Foreign);
        let foreign = foreign.count();
        let missing = inventory.missing_from_list().count();
        let total = count(self.total, "type");
        let lines = [
            Some(format!(
                "{total} on {}, in bytes; `cargo layout NAME` explains one",
                inventory.target
            )),
            (missing > 0).then(|| format!("{} left out", count(missing, "more type"))),
            (shown < self.total).then(|| {
                format!(
                    "these are the first {shown}; --top 0 shows all, and --sort changes the order"
                )
            }),
            marks.has_unknown.then(|| "? is unknown".to_owned()),
            marks.has_estimate.then(|| "~ is an estimate".to_owned()),
            (foreign > 0).then(|| {
                format!(
                    "--foreign adds {foreign} that other crates define, such as a `Result` of yours"
                )
            }),
            match inventory.origin {
                Origin::Derive => Some("these have the derive; --all-types shows the rest"),
                Origin::AllTypes => {
                    Some("from debug info, which lacks private types that no code uses")
                }
                Origin::Object => Some("from debug info, so unused types aren't seen"),
                Origin::Header => None,
            }
            .map(str::to_owned),
        ];
        lines.into_iter().flatten().collect()
    }
}

/// The signs that the legend has to explain.
#[derive(Default)]
struct Marks {
    has_unknown: bool,
    has_estimate: bool,
}

impl Marks {
    fn add(&mut self, line: &Line) {
        self.has_unknown |= line.figures.iter().any(|(cell, _)| *cell == Figure::Unknown);
        self.has_estimate |=
            line.figures.iter().any(|(cell, _)| matches!(cell, Figure::Estimate(_)));
    }
}

/// The ways to say the change, with what else the row must say.
fn remarks(entry: &Entry, def: &TypeDef, mut remarks: Vec<String>) -> (Vec<String>, Style) {
    let unknown = notes::unknown_inside(def);
    let mut add = |forms: &[String]| {
        let joined = |own: &String| forms.iter().map(|form| format!("{own} {form}")).collect();
        remarks = match remarks.is_empty() {
            true => forms.to_vec(),
            false => remarks.iter().flat_map::<Vec<_>, _>(joined).collect(),
        };
    };
    if !unknown.is_empty() {
        let names = all_quoted(&unknown);
        add(&[format!("(padding unknown inside {names})"), "(padding unknown)".to_owned()]);
    }
    if entry.failures.is_empty() {
        return (remarks, Style::new());
    }
    add(&["(a rule fails)".to_owned()]);
    (remarks, BAD)
}

/// With a blank line after it, or nothing if it has no lines.
fn table(headings: impl Iterator<Item = &'static str>, noun: &str, mut lines: Vec<Line>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let has_places = lines.iter().any(|line| !line.words.place.is_empty());
    let words = Words {
        name: noun.to_owned(),
        place: if has_places { "where" } else { "" }.to_owned(),
        remarks: vec!["change".to_owned()],
    };
    let figures = headings.map(|heading| (Figure::Heading(heading), BOLD)).collect();
    lines.insert(0, Line { figures, words, remark: BOLD });
    let widest = |column: usize| lines.iter().map(|line| line.figures[column].0.text().len()).max();
    let widths: Vec<_> = (0..lines[0].figures.len()).filter_map(widest).collect();
    let room = COLUMNS - widths.iter().map(|width| width + 2).sum::<usize>();
    let cells = fitted(&Vec::from_iter(lines.iter().map(|line| &line.words)), room);
    let mut text = String::new();
    for (row, (line, [name, place, remark])) in lines.iter().zip(cells).enumerate() {
        for ((cell, style), width) in line.figures.iter().zip(&widths) {
            let _ = write!(text, "{style}{:>width$}{style:#}  ", cell.text());
        }
        let [plain, dim] = if row == 0 { [BOLD; 2] } else { [Style::new(), DIM] };
        let style = line.remark;
        let _ = writeln!(text, "{plain}{name}{plain:#}{dim}{place}{dim:#}{style}{remark}{style:#}");
    }
    text + "\n"
}

/// One line for each broken rule.
pub fn failures(inventory: &Inventory) -> String {
    inventory
        .failures()
        .map(|failure| {
            format!("{BAD}rule fails{BAD:#} at {}: {}\n", failure.span, failure.headline)
        })
        .collect()
}
