//! The row tree as the lines of a Markdown or an HTML table.

use askama::Template;

use super::links::{Address, Links};
use super::markup;
use crate::analysis::rows::{FieldRow, Row, RowKind, TagRow};
use crate::model::Variant;
use crate::render::text::columns;
use crate::words::count;

#[derive(Template, Clone, PartialEq, Eq, Hash)]
#[template(path = "table.html")]
pub struct Table {
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum LineKind {
    Field,
    Hole,
    Tag,
    Variant,
    Remark,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line {
    pub kind: LineKind,
    pub offset: String,
    pub size: String,
    pub name: String,
    pub ty: String,
    /// The page of its type.
    pub link: Option<Address>,
    /// Our text, in which only names stand in backticks.
    pub remark: String,
    pub doc: String,
    /// A variant's lines, or those of a field's type.
    pub nested: Option<Table>,
}

impl Table {
    /// One line for each row.
    pub fn of(rows: &[Row<'_>], links: &Links<'_>) -> Table {
        Table { lines: rows.iter().map(|row| Line::of(row, links)).collect() }
    }

    /// With each variant's own lines after it.
    pub fn flat(&self) -> Vec<&Line> {
        let mut flat = Vec::new();
        for line in &self.lines {
            flat.push(line);
            let of_variant = line.nested.iter().filter(|_| line.kind == LineKind::Variant);
            flat.extend(of_variant.flat_map(|table| &table.lines));
        }
        flat
    }
}

impl LineKind {
    pub fn class(self) -> &'static str {
        match self {
            LineKind::Field => "field",
            LineKind::Hole => "hole",
            LineKind::Tag => "tag",
            LineKind::Variant => "variant",
            LineKind::Remark => "remark",
        }
    }
}

impl Line {
    fn of(row: &Row<'_>, links: &Links<'_>) -> Line {
        let [offset, size] = columns(row);
        let line = |kind, remark: String| Line {
            kind,
            offset,
            size,
            name: String::new(),
            ty: String::new(),
            link: None,
            remark,
            doc: String::new(),
            nested: None,
        };
        let children =
            || Some(Table::of(&row.children, links)).filter(|table| !table.lines.is_empty());
        match &row.kind {
            RowKind::Tag(tag) => line(LineKind::Tag, tag.to_string()),
            RowKind::Hole(cause) => line(LineKind::Hole, cause.to_string()),
            RowKind::UnusedBits(bits) => line(LineKind::Hole, count(*bits, "unused bit")),
            RowKind::CacheLine(mark) => line(LineKind::Remark, mark.to_string()),
            RowKind::Expansion(expansion) => line(LineKind::Remark, expansion.to_string()),
            RowKind::Variant(heading) => Line {
                name: with_value(heading.variant, &row.children),
                doc: heading.variant.doc.clone(),
                nested: children(),
                ..line(LineKind::Variant, heading.to_string())
            },
            RowKind::Field(held @ FieldRow { holder, field, opened, .. }) => Line {
                name: field.label().to_owned(),
                ty: field.type_name().to_owned(),
                link: links.of_field(holder, field).cloned(),
                doc: field.doc.clone(),
                nested: opened.and_then(|_| children()),
                ..line(LineKind::Field, held.flags().join("; "))
            },
        }
    }
}

/// A variant's name, and its value unless the row of its tag says more.
fn with_value(variant: &Variant, rows: &[Row<'_>]) -> String {
    let is_told =
        rows.iter().any(|row| matches!(row.kind, RowKind::Tag(tag) if tag != TagRow::default()));
    match variant.value.filter(|_| variant.span().is_none() && !is_told) {
        Some(value) => format!("{} = {value}", variant.name),
        None => variant.name.clone(),
    }
}
