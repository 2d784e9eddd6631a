//! The row tree as the stretches of bytes that a byte map draws.

use std::ops::Range;

use super::links::{Address, Links};
use crate::analysis::rows::{FieldRow, Row, RowKind};
use crate::model::{Kind, Tag, TypeDef};
use crate::words::count;

/// Nested structs are drawn field by field while the map has fewer stretches than this.
const DETAIL: usize = 64;
const DRAWN_ELEMENTS: usize = 4;
const COLOURS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    /// The position of the outermost field, in declared order.
    Field(usize),
    /// One element of a trailing slice.
    Tail(usize),
    Padding,
    Tag,
    /// Bytes that are neither this lane's nor known to be padding.
    Other,
}

pub struct Segment {
    pub bytes: Range<usize>,
    pub paint: Paint,
    pub name: String,
    pub detail: String,
    pub link: Option<Address>,
}

/// All the bytes of one value: a struct, a union's member or an enum's variant.
pub struct Lane {
    /// A member and a variant have one. They are drawn to scale, so that they can be compared.
    pub heading: Option<Heading>,
    pub segments: Vec<Segment>,
    /// Otherwise the segments have the right sizes, in an order that means nothing.
    pub has_offsets: bool,
}

pub struct Heading {
    pub name: String,
    /// Its size, and what else the table says of it.
    pub remark: String,
    /// Its position among the table's rows.
    pub row: usize,
}

/// A field that others are drawn as parts of.
#[derive(Clone, Copy)]
struct Outer<'a> {
    paint: Paint,
    path: &'a str,
    /// How far this element is from the first, whose offsets the rows have.
    shift: usize,
}

/// The largest comes first. `order` maps a field's index to its colour, which is its index in the declared type.
pub fn lanes(
    def: &TypeDef,
    rows: &[Row<'_>],
    order: Option<&[usize]>,
    links: &Links<'_>,
) -> Vec<Lane> {
    let is_hidden = matches!(def.tag, Tag::Hidden { .. });
    let lane = |heading: Option<Heading>, rows: &[Row<'_>]| {
        let mut lane = Lane { heading, segments: Vec::new(), has_offsets: !is_hidden };
        lane.push_rows(rows, None, order, links);
        if def.kind == Kind::Union {
            lane.push(
                lane.end()..def.size - def.padding().unwrap_or(0),
                Paint::Other,
                "other members",
            );
        }
        let (paint, name) = if !is_hidden {
            (Paint::Padding, "padding")
        } else if def.fields.is_empty() {
            (Paint::Other, "tag")
        } else {
            (Paint::Other, "tag and padding")
        };
        lane.push(lane.end()..def.size, paint, name);
        if def.lacks_locals() {
            for hole in lane.segments.iter_mut().filter(|segment| segment.paint == Paint::Padding) {
                hole.paint = Paint::Other;
                hole.name = "padding, or a local that the debug info lacks".to_owned();
            }
        }
        lane
    };
    if def.kind != Kind::Union && !def.lists_variants() {
        return vec![lane(None, rows)];
    }
    let own_lane = |(position, row): (usize, &Row<'_>)| {
        let heading =
            |name: &str, remark| Some(Heading { name: name.to_owned(), remark, row: position });
        match &row.kind {
            RowKind::Variant(own) => {
                Some(lane(heading(&own.variant.name, own.to_string()), &row.children))
            }
            RowKind::Field(member) => {
                let heading = heading(&member.field.name, count(row.size, "byte"));
                Some(lane(heading, std::slice::from_ref(row)))
            }
            _ => None,
        }
    };
    let mut rows: Vec<_> = rows.iter().enumerate().collect();
    rows.sort_by_key(|(_, row)| row.largest_first());
    rows.into_iter().filter_map(own_lane).collect()
}

impl Paint {
    pub fn class(self) -> String {
        match self {
            Paint::Field(index) | Paint::Tail(index) => format!("c{}", index % COLOURS),
            Paint::Padding => "padding".to_owned(),
            Paint::Tag => "tag".to_owned(),
            Paint::Other => "other".to_owned(),
        }
    }
}

impl Segment {
    /// Its name, with its type if it has one.
    pub fn whole(&self) -> String {
        match &*self.detail {
            "" => self.name.clone(),
            detail => format!("{}: {detail}", self.name),
        }
    }

    pub fn tooltip(&self) -> String {
        format!("{}, {}", self.whole(), count(self.bytes.len(), "byte"))
    }

    /// What stands in a bar. A position, such as `0`, says less than a type.
    pub fn label(&self) -> &str {
        let is_nameless = self.name.starts_with(|c: char| c.is_ascii_digit() || c == '(');
        match self.paint {
            Paint::Field(_) | Paint::Tail(_) if is_nameless => &self.detail,
            Paint::Field(_) | Paint::Tail(_) | Paint::Other => &self.name,
            Paint::Tag => "tag",
            Paint::Padding => "",
        }
    }
}

impl Lane {
    fn end(&self) -> usize {
        self.segments.last().map_or(0, |segment| segment.bytes.end)
    }

    fn push(&mut self, bytes: Range<usize>, paint: Paint, name: &str) {
        self.add(Segment {
            bytes,
            paint,
            name: name.to_owned(),
            detail: String::new(),
            link: None,
        });
    }

    /// Bit-fields that share a byte share a stretch.
    fn add(&mut self, mut segment: Segment) {
        let end = self.end();
        if let Some(last) = self
            .segments
            .last_mut()
            .filter(|_| segment.bytes.start < end && matches!(segment.paint, Paint::Field(_)))
        {
            last.name += &format!(", {}", segment.name);
            last.detail = "bit-fields".to_owned();
            segment.detail = "the rest of its bits".to_owned();
        }
        segment.bytes.start = segment.bytes.start.max(end);
        if !segment.bytes.is_empty() {
            self.segments.push(segment);
        }
    }

    fn push_rows(
        &mut self,
        rows: &[Row<'_>],
        outer: Option<Outer<'_>>,
        order: Option<&[usize]>,
        links: &Links<'_>,
    ) {
        let shift = outer.map_or(0, |outer| outer.shift);
        for row in rows {
            let start = row.offset.map_or(self.end(), |offset| offset + shift);
            let bytes = start..start + row.size;
            let held @ FieldRow { holder, index, field, opened, stride, .. } = match &row.kind {
                RowKind::Field(held) => held,
                RowKind::Tag(tag) => {
                    self.push(bytes, Paint::Tag, &tag.to_string());
                    continue;
                }
                RowKind::Hole(_) => {
                    self.push(bytes, Paint::Padding, "padding");
                    continue;
                }
                RowKind::UnusedBits(_)
                | RowKind::Variant(_)
                | RowKind::CacheLine(_)
                | RowKind::Expansion(_) => continue,
            };
            let colour = order.map_or(*index, |order| order[*index]);
            let mut segment = Segment {
                bytes,
                paint: outer.map_or(Paint::Field(colour), |outer| outer.paint),
                name: outer.map_or(field.label().to_owned(), |outer| {
                    format!("{}.{}", outer.path, field.label())
                }),
                detail: if field.bits.is_some() {
                    held.flags().concat()
                } else {
                    field.type_name().to_owned()
                },
                link: links.of_field(holder, field).cloned(),
            };
            let has_parts =
                |nested: &&TypeDef| nested.kind == Kind::Struct && nested.fields.len() > 1;
            if let (Some(stride), None) = (stride, outer) {
                segment.bytes.end = start + stride;
                segment.paint = Paint::Tail(colour);
                segment.name += "[0]";
            } else if let Some(nested) = opened.filter(has_parts).filter(|_| self.heading.is_none())
            {
                self.push_elements(&mut segment, row, nested, shift, links);
            }
            self.add(segment);
        }
    }

    /// Draws a nested struct's fields, for a few elements, and leaves the rest in `segment`.
    fn push_elements(
        &mut self,
        segment: &mut Segment,
        row: &Row<'_>,
        nested: &TypeDef,
        shift: usize,
        links: &Links<'_>,
    ) {
        let count = row.size / nested.size;
        let first = self.segments.len();
        let mut drawn = 0;
        let wanted = if count <= DRAWN_ELEMENTS { count } else { 1 };
        while drawn < wanted
            && self.segments.len() + nested.fields.len() + segment.name.matches('.').count() * 8
                < DETAIL
        {
            let path = if count == 1 {
                segment.name.clone()
            } else {
                format!("{}[{drawn}]", segment.name)
            };
            self.push_rows(
                &row.children,
                Some(Outer {
                    paint: segment.paint,
                    path: &path,
                    shift: shift + drawn * nested.size,
                }),
                None,
                links,
            );
            drawn += 1;
        }
        self.segments[first..]
            .iter_mut()
            .filter(|part| part.link.is_none())
            .for_each(|part| part.link = segment.link.clone());
        if drawn > 0 {
            segment.bytes.start = if drawn == count {
                segment.bytes.end
            } else {
                segment.bytes.start + drawn * nested.size
            };
            segment.name += &format!("[{drawn}..]");
        }
    }
}
