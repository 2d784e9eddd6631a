//! A struct's bytes, eight to a row.

use unicode_width::UnicodeWidthStr;

use super::text::clipped;
use super::{BYTE_WIDTH, GUTTER, MAX_ROWS, NAME_ADVANCE, Panel, ROW_BYTES};
use crate::render::site::segments::{Lane, Paint, Segment};

const ROW_HEIGHT: usize = 40;
/// The width of a character of a detail, in tenths of a pixel.
const DETAIL_ADVANCE: usize = 61;
/// How many clipped labels are written out below a panel.
pub const MAX_KEY: usize = 16;

/// The part of a segment that lies in one row.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    x: usize,
    y: usize,
    /// More than a row has, where several rows are folded into one.
    bytes: usize,
}

impl Panel {
    /// Gives whether the whole lane was drawn.
    pub(super) fn grid(&mut self, lane: &Lane) -> bool {
        let mut rows = 0;
        self.height += 6;
        for segment in &lane.segments {
            let mut at = segment.bytes.start;
            let mut pieces = Vec::new();
            while at < segment.bytes.end {
                let column = at % ROW_BYTES;
                let left = segment.bytes.end - at;
                if column == 0 {
                    if rows == MAX_ROWS {
                        return false;
                    }
                    rows += 1;
                    self.start_row(lane.has_offsets.then_some(at));
                }
                // Three or more whole rows of one field are drawn as one, with a broken edge.
                let is_folded = column == 0 && left >= 3 * ROW_BYTES;
                let bytes =
                    if is_folded { left - left % ROW_BYTES } else { left.min(ROW_BYTES - column) };
                let y = self.height.saturating_sub(ROW_HEIGHT);
                pieces.push(Piece { x: GUTTER + column * BYTE_WIDTH, y, bytes });
                at += bytes;
            }
            // The widest piece has the most room for the words.
            let widest =
                pieces.iter().rev().max_by_key(|piece| piece.bytes.min(ROW_BYTES)).copied();
            for piece in pieces {
                self.piece(piece, segment, Some(piece) == widest, lane.has_offsets);
            }
        }
        true
    }

    fn start_row(&mut self, offset: Option<usize>) {
        self.height += ROW_HEIGHT;
        if let Some(offset) = offset {
            let text = if offset < 1_000_000 { offset.to_string() } else { "…".into() };
            self.label(GUTTER - 6, self.height - ROW_HEIGHT / 2 + 4, "offset", text);
        }
    }

    fn piece(&mut self, piece: Piece, segment: &Segment, is_main: bool, has_offsets: bool) {
        let Piece { x, y, bytes } = piece;
        let width = bytes.min(ROW_BYTES) * BYTE_WIDTH;
        let room = |advance: usize| (width - 6) * 10 / advance;
        let name_room = room(NAME_ADVANCE);
        let name = short_name(segment, bytes, name_room);
        let detail = if is_main { &*segment.detail } else { "" };
        let fold = match bytes > ROW_BYTES {
            true => {
                format!("{}{bytes} bytes in one row", if detail.is_empty() { "" } else { " · " })
            }
            false => String::new(),
        };
        let detail_room = room(DETAIL_ADVANCE).saturating_sub(fold.width());
        if is_main && (name.width() > name_room || detail.width() > detail_room) {
            let line = match has_offsets {
                true => format!("at {}, {}", segment.bytes.start, segment.whole()),
                false => segment.whole(),
            };
            self.key
                .extend((!self.key.contains(&line) && self.key.len() <= MAX_KEY).then_some(line));
        }
        let detail = clipped(detail, detail_room) + &fold;
        let name_class = match segment.paint {
            Paint::Padding => "gap",
            Paint::Other => "detail",
            Paint::Field(_) | Paint::Tail(_) | Paint::Tag => "name",
        };
        let middle = x + width / 2;
        let name_y = y + if detail.is_empty() { 24 } else { 18 };
        self.label(middle, name_y, name_class, clipped(&name, name_room));
        self.label(middle, y + 31, "detail", detail);
        let is_broken = bytes > ROW_BYTES || matches!(segment.paint, Paint::Tail(_));
        let class = segment.paint.class() + if is_broken { " folded" } else { "" };
        self.cell([x + 1, y + 1, width - 2, ROW_HEIGHT - 2], class, segment);
    }
}

fn short_name(segment: &Segment, bytes: usize, room: usize) -> String {
    match segment.name.rsplit_once('.') {
        _ if segment.paint == Paint::Padding && bytes == 1 => "1".to_owned(),
        _ if segment.paint == Paint::Padding => format!("{bytes} padding"),
        // In a narrow cell, the colour already says which outer field this is.
        Some((_, inner)) if segment.name.width() > room && !inner.ends_with(']') => {
            format!(".{inner}")
        }
        _ => segment.name.clone(),
    }
}
