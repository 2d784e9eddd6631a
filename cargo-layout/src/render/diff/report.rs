//! Choosing what fits on one screen.

use std::cmp::Reverse;

use unicode_width::UnicodeWidthStr;

use super::gaps::gaps;
use super::reasons::reasons;
use crate::analysis::diff::Both;
use crate::analysis::growth::{Cause, Change, Comparison, Direction, Move};
use crate::model::Outline;
use crate::render::fit::without_end;
use crate::words::{count, listed};

/// The lines that causes may take by default. The rest of the report takes up to ten more.
const SCREEN: usize = 30;
/// The causes of growth that are shown for each of another kind.
const GROWN_PER_TURN: usize = 3;
/// An added or removed type of this size is named.
const LARGE: usize = 128;
const WIDEST_NAME: usize = 40;

pub struct Report<'a> {
    pub comparison: &'a Comparison<'a>,
    /// What the old side is, as a sentence has it.
    pub baseline: &'a str,
    /// How many causes to show. `None` is a screenful, and 0 is all of them with nothing cut short.
    pub top: Option<usize>,
}

pub(super) struct Section {
    pub direction: Direction,
    pub items: Vec<Item>,
    /// The causes that there is no room for.
    pub rest: Option<Line>,
}

pub(super) struct Item {
    pub headline: Line,
    pub beneath: Vec<Line>,
}

/// A list within a sentence, of which as much is shown as fits.
pub(super) struct Line {
    start: String,
    items: Vec<String>,
    separator: &'static str,
    end: String,
}

impl Line {
    fn list(start: String, items: impl Iterator<Item = String>) -> Line {
        Line { start, items: items.collect(), separator: ", ", end: String::new() }
    }

    fn with_first(&self, shown: usize) -> String {
        let Line { start, items, separator, end } = self;
        let more = match items.len() - shown {
            0 => String::new(),
            more => format!("{separator}and {more} more"),
        };
        let line = format!("{start}{}{more}{end}", items[..shown].join(separator));
        line.replace(char::is_control, "?")
    }
}

impl Item {
    fn height(&self) -> usize {
        1 + self.beneath.len()
    }
}

impl Report<'_> {
    fn shows_all(&self) -> bool {
        self.top == Some(0)
    }

    pub(super) fn fitted(&self, line: &Line, columns: usize) -> String {
        let total = line.items.len();
        // Each item takes a column at least.
        let fits = |&shown: &usize| line.with_first(shown).width() <= columns;
        let most = || (1..=total.min(columns)).rfind(fits).unwrap_or(total.min(1));
        line.with_first(if self.shows_all() { total } else { most() })
    }

    fn shorten(&self) -> fn(&str) -> String {
        if self.shows_all() { str::to_owned } else { |name| without_end(name, WIDEST_NAME) }
    }

    fn name(&self, outline: &Outline) -> String {
        format!("`{}`", self.shorten()(&outline.label))
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        let causes = self.comparison.causes();
        let groups: Vec<_> = causes.chunk_by(|a, b| a.direction == b.direction).collect();
        let section = |(causes, shown): (&&[Cause<'_>], usize)| {
            let (shown, rest) = causes.split_at(shown);
            let start = format!("{}, which --top 0 explains: ", count(rest.len(), "more cause"));
            let roots = rest.iter().map(|cause| self.with_sizes(cause.root));
            Section {
                direction: causes[0].direction,
                items: shown.iter().map(|cause| self.item(cause)).collect(),
                rest: (!rest.is_empty()).then(|| Line::list(start, roots)),
            }
        };
        groups.iter().zip(self.shares(&groups)).map(section).collect()
    }

    /// How many causes of each group there is room for. They take turns, so that each has a place.
    fn shares(&self, groups: &[&[Cause<'_>]]) -> Vec<usize> {
        let mut queue = Vec::new();
        for (group, causes) in groups.iter().enumerate() {
            let per_turn = if causes[0].direction == Direction::Grew { GROWN_PER_TURN } else { 1 };
            queue.extend(
                causes.iter().enumerate().map(|(rank, cause)| (rank / per_turn, group, cause)),
            );
        }
        queue.sort_by_key(|&(turn, ..)| turn);
        let mut shares = vec![0; groups.len()];
        let mut lines = 0;
        for (shown, (_, group, cause)) in queue.into_iter().enumerate() {
            lines += self.item(cause).height();
            if self.top.map_or(lines > SCREEN, |top| top > 0 && shown >= top) {
                break;
            }
            shares[group] += 1;
        }
        shares
    }

    fn item(&self, Cause { root, effects, .. }: &Cause<'_>) -> Item {
        let outline = root.outlines.new;
        let Both { old, new } = root.sizes();
        let sizes = match old == new {
            true => format!("still {}", count(new, "byte")),
            false => format!("{old} to {}", count(new, "byte")),
        };
        let dependency = root.dependency().map(|name| format!(", in the dependency `{name}`"));
        let headline = Line {
            start: format!("{} {sizes}{}: ", self.name(outline), dependency.unwrap_or_default()),
            items: reasons(root, self.shorten()),
            separator: "; ",
            end: outline.span.as_ref().map(|span| format!(", {span}")).unwrap_or_default(),
        };
        let mut beneath = Vec::new();
        if !root.moved.is_empty() {
            let moves = root.moved.iter().map(moved);
            beneath
                .push(Line::list(format!("{} moved: ", count(root.moved.len(), "field")), moves));
        }
        for (direction, verb) in [(Direction::Grew, "grew"), (Direction::Shrank, "shrank")] {
            let resized: Vec<_> =
                effects.iter().filter(|effect| effect.direction() == direction).collect();
            let start = format!("{} {verb} with it: ", count(resized.len(), "type"));
            let types = resized.iter().map(|effect| self.with_sizes(effect));
            beneath.extend((!resized.is_empty()).then(|| Line::list(start, types)));
        }
        let first_move = |effect: &&Change<'_>| {
            let outline = effect.outlines.new;
            let first = moved(effect.moved.first()?);
            let more = Some(effect.moved.len() - 1).filter(|&more| more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            Some(format!("{} ({first}{more})", self.name(outline)))
        };
        let moves =
            Line::list("fields moved in ".to_owned(), effects.iter().filter_map(first_move));
        beneath.extend(Some(moves).filter(|moves| !moves.items.is_empty()));
        Item { headline, beneath }
    }

    fn with_sizes(&self, change: &Change<'_>) -> String {
        let name = self.name(change.outlines.new);
        let Both { old, new } = change.sizes();
        if old == new { name } else { format!("{name} {old} to {new}") }
    }

    pub(super) fn added_and_removed(&self) -> Vec<Line> {
        let line = |(verb, outlines): (&str, &Vec<&Outline>)| {
            let is_named = |outline: &&&Outline| outline.size >= LARGE || self.shows_all();
            let mut named: Vec<_> = outlines.iter().filter(is_named).collect();
            named.sort_by_key(|outline| Reverse(outline.size));
            let link = match named.len() {
                0 => "",
                all if all == outlines.len() => ": ",
                _ => ", among them ",
            };
            let start = format!("{} {verb}{link}", count(outlines.len(), "type"));
            let with_size = |outline: &&Outline| {
                format!("{} of {}", self.name(outline), count(outline.size, "byte"))
            };
            (!outlines.is_empty()).then(|| Line::list(start, named.into_iter().map(with_size)))
        };
        [("added", &self.comparison.added), ("removed", &self.comparison.removed)]
            .into_iter()
            .filter_map(line)
            .collect()
    }

    pub(super) fn summary(&self) -> Vec<String> {
        let Comparison { changes, compared, .. } = self.comparison;
        let target = self.comparison.target();
        let in_scope = || changes.iter().filter(|change| change.is_in_scope);
        let with = |direction| in_scope().filter(|change| change.direction() == direction).count();
        let counts = [
            (with(Direction::Grew), "grew"),
            (with(Direction::Shrank), "shrank"),
            (in_scope().filter(|change| !change.moved.is_empty()).count(), "had fields moved"),
        ];
        let found = counts.iter().filter(|(number, _)| *number > 0);
        let found = listed(found.map(|(number, what)| format!("{number} {what}")));
        let outcome = match (&*found, &*self.comparison.doubtful) {
            ("", []) => "none changed its size or moved a field",
            ("", _) => "none changed its size",
            (found, _) => found,
        };
        let totals = format!(
            "compared {} with {} on {target}: {outcome}",
            count(*compared, "type"),
            self.baseline
        );
        [totals].into_iter().chain(gaps(self.comparison, self.baseline)).collect()
    }
}

fn moved(Move { field, first_bit: Both { old, new }, is_bit_field }: &Move) -> String {
    match is_bit_field {
        true => format!("`{field}` from bit {old} to bit {new}"),
        false => format!("`{field}` from {} to {}", old / 8, new / 8),
    }
}
