//! The geometry of a type's picture.

mod bars;
mod grid;
mod text;

use std::collections::HashSet;

use askama::Template;

use self::grid::MAX_KEY;
pub use self::text::wrapped;
use super::chain::Step;
use super::links::Address;
use super::segments::{Lane, Segment};
use crate::model::{Kind, TypeDef};
use crate::words::count;

const ROW_BYTES: usize = 8;
const BYTE_WIDTH: usize = 44;
const GUTTER: usize = 44;
const LINE_HEIGHT: usize = 15;
pub const PANEL_WIDTH: usize = GUTTER + ROW_BYTES * BYTE_WIDTH + 4;
/// The width of a character of a name, in tenths of a pixel.
const NAME_ADVANCE: usize = 73;
const NOTE_COLUMNS: usize = 52;
/// A panel stops at this many rows or bars, and says so.
const MAX_ROWS: usize = 64;

/// Where a picture is shown, which decides what it can link to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Report,
    File,
    Rustdoc,
}

impl Place {
    fn link(self, Address { stem, is_listed }: &Address) -> Option<String> {
        match self {
            Place::Report => Some(format!("#{stem}")),
            Place::File => is_listed.then(|| format!("{stem}.svg")),
            Place::Rustdoc => None,
        }
    }
}

/// One layout's bytes.
#[derive(Template)]
#[template(path = "panel.svg")]
pub struct Panel {
    pub height: usize,
    pub caption: String,
    place: Place,
    cells: Vec<Cell>,
    labels: Vec<Label>,
    key: Vec<String>,
    /// The links that have a cell already.
    linked: HashSet<String>,
}

struct Cell {
    /// Its left, top, width and height.
    area: [usize; 4],
    class: String,
    tooltip: String,
    link: Option<String>,
    /// Whether the Tab key stops at its link.
    is_stop: bool,
}

pub struct Label {
    pub x: usize,
    pub y: usize,
    pub class: &'static str,
    pub text: String,
}

impl Panel {
    pub fn new(title: &str, def: &TypeDef, chain: &[Step], lanes: &[Lane], place: Place) -> Panel {
        // Each variant has its own padding, which its bar gives.
        let sums_padding = !def.lists_variants();
        let padding = def.padding().filter(|_| sums_padding);
        let padding = padding.map(|padding| format!(", {padding} of padding")).unwrap_or_default();
        let caption = format!("{title}: {}{padding}", count(def.size, "byte"));
        let mut panel = Panel {
            height: 0,
            caption: caption.clone(),
            place,
            cells: Vec::new(),
            labels: Vec::new(),
            key: Vec::new(),
            linked: HashSet::new(),
        };
        panel.text("caption", &caption, NOTE_COLUMNS - 4);
        let inner = def.inner_padding();
        if !inner.complete && def.kind != Kind::Future {
            panel.note("and the padding inside some fields is unknown");
        } else if inner.bytes > 0 && sums_padding {
            panel.note(&format!("and {} of padding inside fields", inner.bytes));
        }
        if !chain.is_empty() {
            chain.iter().for_each(|step| panel.step(step, def.size));
            panel.height += 6;
            panel.text("caption", "Its states", NOTE_COLUMNS);
        }
        let mut is_whole = lanes.len() <= MAX_ROWS;
        for lane in lanes.iter().take(MAX_ROWS) {
            match &lane.heading {
                Some(heading) => panel.variant(heading, lane, def.size),
                None => is_whole &= panel.grid(lane),
            }
        }
        if !is_whole {
            panel.note("… the rest is in the table");
        }
        if let Some((stride, tail)) = def.tail_stride.zip(def.fields.last()) {
            panel.note(&format!(
                "{} goes on, {} for each element",
                tail.name,
                count(stride, "byte")
            ));
        }
        let key = std::mem::take(&mut panel.key);
        key.iter().take(MAX_KEY).for_each(|line| panel.note(line));
        if key.len() > MAX_KEY {
            panel.note("… the table has the other names in full");
        }
        panel.height += 6;
        panel
    }

    fn note(&mut self, text: &str) {
        self.text("note", text, NOTE_COLUMNS);
    }

    /// Adds lines of text below all that there is.
    fn text(&mut self, class: &'static str, text: &str, columns: usize) {
        for text in wrapped(text, columns) {
            self.height += LINE_HEIGHT;
            self.labels.push(Label { x: GUTTER, y: self.height, class, text });
        }
    }

    fn label(&mut self, x: usize, y: usize, class: &'static str, text: String) {
        self.labels.extend((!text.is_empty()).then_some(Label { x, y, class, text }));
    }

    fn cell(&mut self, area: [usize; 4], class: String, segment: &Segment) {
        let link = segment.link.as_ref().and_then(|address| self.place.link(address));
        // In the report, the table below has each of these links.
        let is_stop = self.place != Place::Report
            && link.clone().is_some_and(|link| self.linked.insert(link));
        self.cells.push(Cell { area, class, tooltip: segment.tooltip(), link, is_stop });
    }
}
