//! Variants, members and a future's chain, each as one bar on the scale of the whole type.

use super::text::clipped;
use super::{BYTE_WIDTH, GUTTER, NAME_ADVANCE, Panel, ROW_BYTES};
use crate::render::site::chain::Step;
use crate::render::site::segments::{Heading, Lane, Paint, Segment};
use crate::words::count;

const BAR_WIDTH: usize = ROW_BYTES * BYTE_WIDTH;
const BAR_HEIGHT: usize = 24;
/// A cell with room for fewer characters has no label.
const LEAST_COLUMNS: usize = 3;

impl Panel {
    pub(super) fn variant(&mut self, heading: &Heading, lane: &Lane, whole: usize) {
        let caveat = if lane.has_offsets { "" } else { " (sizes only; offsets unknown)" };
        self.bar(&format!("{}: {}{caveat}", heading.name, heading.remark), &lane.segments, whole);
    }

    pub(super) fn step(&mut self, step: &Step, whole: usize) {
        let segment = Segment {
            bytes: 0..step.size,
            paint: Paint::Field(step.depth),
            name: step.name.clone(),
            detail: String::new(),
            link: step.link.clone(),
        };
        let title = format!("{}, {}: {}", step.name, count(step.size, "byte"), step.remark);
        self.bar(&title, &[segment], whole);
    }

    fn bar(&mut self, title: &str, segments: &[Segment], whole: usize) {
        self.height += 3;
        self.note(&title.replace('`', ""));
        let top = self.height + 5;
        self.height = top + BAR_HEIGHT;
        let x = |offset: usize| {
            GUTTER + (offset as u128 * BAR_WIDTH as u128 / whole.max(1) as u128) as usize
        };
        for segment in segments {
            let left = x(segment.bytes.start);
            let width = x(segment.bytes.end) - left;
            let room = width.saturating_sub(6) * 10 / NAME_ADVANCE;
            if room >= LEAST_COLUMNS {
                let class = if segment.paint == Paint::Other { "detail" } else { "name" };
                self.label(left + width / 2, top + 16, class, clipped(segment.label(), room));
            }
            let area = [left, top, width.saturating_sub(1).max(1), BAR_HEIGHT];
            self.cell(area, segment.paint.class(), segment);
        }
    }
}
