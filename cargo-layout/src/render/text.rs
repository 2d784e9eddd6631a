//! Tables, for a terminal.

use std::fmt::Write;

use anstyle::Style;
use layout_core::__tool::Part;
use layout_core::__tool::wording::Expansion;
use unicode_width::UnicodeWidthStr;

use crate::analysis::advice::Adviser;
use crate::analysis::notes::{self, Note};
use crate::analysis::rows::{self, Row, RowKind};
use crate::model::{Entry, Inventory, Kind, TypeDef};
use crate::terminal::{BAD, BOLD, DIM, GOOD, WASTE};
use crate::words::{count, figure};

/// An enum's table of more rows than this shows one variant whole.
const LONG_TABLE: usize = 30;

pub fn tables(adviser: &Adviser<'_>, entries: &[&Entry], expand: bool) -> String {
    entries.iter().map(|entry| report(adviser, entry, expand)).collect::<Vec<_>>().join("\n")
}

fn report(adviser: &Adviser<'_>, entry: &Entry, expand: bool) -> String {
    let inventory = adviser.inventory;
    let def = inventory.def(entry);
    let target = &inventory.target;
    let place = def.span.as_ref().map(|span| format!("at {span}, ")).unwrap_or_default();
    let mut text = format!(
        "{BOLD}{}{BOLD:#} {DIM}{place}on {target}{DIM:#}\n{}: {}\n",
        entry.path,
        def.name,
        notes::headline(def)
    );
    let answer = adviser.notes(entry.id);
    if !answer.is_empty() {
        text += &(written(answer) + "\n");
    }
    let mut rows = rows::of(def, inventory, expand.then_some(Expansion::MAX_ROWS));
    let is_folded = !expand && fold(def, &mut rows);
    for row in &mut rows {
        if let RowKind::Variant(state) = &mut row.kind {
            state.if_pinned = adviser.size_if_pinned(entry.id, state.index);
        }
    }
    if !rows.is_empty() {
        text += "\n";
        text.extend(
            lines(def, &rows).into_iter().map(|(style, line)| format!("{style}{line}{style:#}\n")),
        );
    }
    text +=
        &written(notes::of(def, inventory).into_iter().chain(notes::of_uses(entry.id, adviser)));
    if is_folded {
        let noun = if def.kind == Kind::Future { "state" } else { "variant" };
        let _ = write!(
            text,
            "{DIM}{}--expand shows the fields of every {noun}{DIM:#}",
            Part::Note.prefix()
        );
    }
    for failure in &entry.failures {
        let _ = write!(
            text,
            "\n\n{BAD}rule fails{BAD:#} at {}: {}",
            failure.span,
            failure.message(false)
        );
    }
    text + "\n"
}

/// Each starts a line.
fn written(notes: impl IntoIterator<Item = Note>) -> String {
    let line = |note: Note| {
        let style = if note.part == Part::Help { GOOD } else { Style::new() };
        format!("{style}{}{}{style:#}", note.part.prefix(), note.text)
    };
    notes.into_iter().map(line).collect()
}

/// Leaves a future or a long enum with the variant that sets its size, and after it one line for each
/// other, largest first. Says whether that hid anything.
fn fold(def: &TypeDef, rows: &mut [Row<'_>]) -> bool {
    let length: usize = rows.iter().map(|row| 1 + row.children.len()).sum();
    if !def.lists_variants() || (def.kind == Kind::Enum && length <= LONG_TABLE) {
        return false;
    }
    rows.sort_by_key(Row::largest_first);
    rows.iter_mut().skip(1).for_each(|row| row.children.clear());
    rows.len() > 1
}

/// A table without colour, as a diagnostic holds it.
pub fn plain_table(inventory: &Inventory, def: &TypeDef) -> Vec<String> {
    lines(def, &rows::of(def, inventory, None)).into_iter().map(|(_, line)| line).collect()
}

/// Two captioned columns of lines.
pub fn side_by_side([left, right]: [Vec<String>; 2]) -> String {
    let width = left.iter().map(|line| line.width()).max().unwrap_or(0);
    let line = |index: usize| {
        let [left, right] =
            [&left, &right].map(|lines| lines.get(index).map_or("", String::as_str));
        format!("\n{left}{}  |{right}", " ".repeat(width - left.width()))
    };
    (0..left.len().max(right.len())).map(line).collect::<String>() + "\n"
}

/// A row's offset and size, each where it has one.
pub(super) fn columns(row: &Row<'_>) -> [String; 2] {
    match row.kind {
        RowKind::Tag(_) | RowKind::Hole(_) | RowKind::Field(_) => {
            [figure(row.offset), row.size.to_string()]
        }
        RowKind::UnusedBits(_) => [figure(row.offset), String::new()],
        RowKind::Variant(_) | RowKind::CacheLine(_) | RowKind::Expansion(_) => Default::default(),
    }
}

fn lines(def: &TypeDef, rows: &[Row<'_>]) -> Vec<(Style, String)> {
    let digits = def.size.to_string().len();
    let mut table = Table { widths: (digits.max(6), digits.max(4)), lines: Vec::new() };
    table.push(DIM, "offset", "size", 0, "field");
    table.rows(rows, 0);
    table.lines
}

struct Table {
    widths: (usize, usize),
    lines: Vec<(Style, String)>,
}

impl Table {
    fn push(&mut self, style: Style, offset: &str, size: &str, depth: usize, text: &str) {
        let (offsets, sizes) = self.widths;
        self.lines.push((
            style,
            format!("  {offset:>offsets$}  {size:>sizes$}  {}{text}", "  ".repeat(depth)),
        ));
    }

    fn rows(&mut self, rows: &[Row<'_>], depth: usize) {
        for row in rows {
            let (style, text) = match &row.kind {
                RowKind::Tag(tag) => (Style::new(), format!("({tag})")),
                RowKind::Hole(cause) => (WASTE, format!("({cause})")),
                RowKind::UnusedBits(bits) => (WASTE, format!("({})", count(*bits, "unused bit"))),
                RowKind::Field(row) => {
                    let flags: String =
                        row.flags.iter().map(|flag| format!("  [{flag}]")).collect();
                    (Style::new(), format!("{}: {}{flags}", row.field.label(), row.field.written))
                }
                RowKind::Variant(row) => (Style::new(), format!("{}: {row}", row.variant.name)),
                RowKind::CacheLine(line) => (DIM, format!("--- {line} ---")),
                RowKind::Expansion(expansion) => (DIM, expansion.to_string()),
            };
            let [offset, size] = columns(row);
            self.push(style, &offset, &size, depth, &text);
            self.rows(&row.children, depth + 1);
        }
    }
}
