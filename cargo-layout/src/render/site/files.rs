//! The text of each generated file.

use askama::{Result, Template};
use rayon::prelude::*;

use super::byte_map::{Label, PANEL_WIDTH, Panel, Place, wrapped};
use super::catalogue::Site;
use super::figures::Column;
use super::markup;
use super::page::Page;
use super::table::{LineKind, Table};
use super::view::View;
use crate::model::Kind;
use crate::words;

const MARGIN: usize = 12;
/// The report shows this many rows until it is asked for more, which keeps a long one quick.
const FIRST_ROWS: usize = 500;
/// What stands before a type's file and line in the report.
const PLACE: &str = "<span class=\"place\">";

#[derive(Template)]
#[template(path = "index.md")]
struct Index<'a> {
    site: &'a Site<'a>,
    has_html: bool,
}

#[derive(Template)]
#[template(path = "page.md")]
struct TypePage<'a> {
    page: &'a Page<'a>,
    /// A line of Markdown or of HTML, or nothing.
    picture: String,
    has_links: bool,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    site: &'a Site<'a>,
    /// What each address opens.
    details: Vec<(&'a Page<'a>, String)>,
}

#[derive(Template)]
#[template(path = "detail.html")]
struct Detail<'a> {
    page: &'a Page<'a>,
}

/// Every view of a type, one below the other, with a suggestion beside each.
#[derive(Template)]
#[template(path = "byte_map.svg")]
struct Picture<'a> {
    title: &'a str,
    width: usize,
    height: usize,
    labels: Vec<Label>,
    panels: Vec<(usize, usize, Panel)>,
}

impl View<'_> {
    fn panels(&self, place: Place) -> Vec<Panel> {
        let drawn = [(self.def, &self.shown)]
            .into_iter()
            .chain(self.suggested.iter().map(|(def, drawn)| (def, drawn)));
        drawn
            .map(|(def, drawn)| {
                Panel::new(drawn.title, def, &self.chain.steps, &drawn.lanes, place)
            })
            .collect()
    }

    /// Each panel of the report, and the table that goes below it.
    fn columns(&self) -> Vec<(Panel, &Table)> {
        let tables = [&self.shown.table]
            .into_iter()
            .chain(self.suggested.iter().map(|(_, drawn)| &drawn.table));
        self.panels(Place::Report).into_iter().zip(tables).collect()
    }
}

impl Page<'_> {
    /// A page that rustdoc includes can reach no other file, so it has its picture inside it.
    pub fn markdown(&self, has_picture: bool, is_in_rustdoc: bool) -> Result<String> {
        let picture = match (is_in_rustdoc, has_picture) {
            (true, _) => format!("<div>{}</div>", self.drawn(Place::Rustdoc)?.replace('\n', "")),
            (false, true) => format!("![Byte map]({}.svg)", self.stem()),
            (false, false) => String::new(),
        };
        TypePage { page: self, picture, has_links: !is_in_rustdoc }.render()
    }

    pub fn picture(&self) -> Result<String> {
        self.drawn(Place::File)
    }

    fn drawn(&self, place: Place) -> Result<String> {
        let columns = if self.views.iter().any(|view| view.suggested.is_some()) { 2 } else { 1 };
        let mut picture = Picture {
            title: self.path(),
            width: columns * (PANEL_WIDTH + MARGIN) + MARGIN,
            height: MARGIN,
            labels: Vec::new(),
            panels: Vec::new(),
        };
        picture.text("title", self.path(), 92);
        for view in &self.views {
            picture.text("note", &view.targets.join(", "), 68);
            let panels = view.panels(place);
            let top = picture.height + 8;
            picture.height = top + panels.iter().map(|panel| panel.height).max().unwrap_or(0);
            picture.panels.extend(
                panels
                    .into_iter()
                    .enumerate()
                    .map(|(column, panel)| (column * (PANEL_WIDTH + MARGIN), top, panel)),
            );
        }
        picture.height += MARGIN;
        picture.render()
    }
}

impl Picture<'_> {
    /// `advance` is the width of a character in tenths of a pixel.
    fn text(&mut self, class: &'static str, text: &str, advance: usize) {
        for text in wrapped(text, (self.width - 2 * MARGIN) * 10 / advance) {
            self.height += 18;
            self.labels.push(Label { x: MARGIN, y: self.height, class, text });
        }
    }
}

impl Site<'_> {
    pub fn index(&self, has_html: bool) -> Result<String> {
        Index { site: self, has_html }.render()
    }

    pub fn html(&self) -> Result<String> {
        let pages = self.pages.par_iter().chain(&self.linked);
        let details =
            pages.map(|page| Ok((page, Detail { page }.render()?))).collect::<Result<_>>()?;
        Report { site: self, details }.render()
    }
}

/// A report less its types' files and lines, which change whenever code moves.
pub fn without_places(html: &str) -> String {
    let mut pieces = html.split(PLACE);
    let first = pieces.next();
    first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once('<')?.1))).collect()
}
