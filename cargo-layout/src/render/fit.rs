//! Fitting the words of the list's rows into a width.

use rayon::prelude::*;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::analysis::lookup::CUT;

pub const COLUMNS: usize = 120;
const GAP: usize = 2;
/// A longer name or place pushes the rest of its own row along, and leaves the column narrow.
const WIDEST_COLUMN: usize = 34;
/// Neither is cut to less.
const NARROWEST: usize = 20;

pub struct Words {
    pub name: String,
    pub place: String,
    /// Ways to say one thing, from the fullest to the briefest.
    pub remarks: Vec<String>,
}

/// Each row's name, place and remark, with the spaces that line them up.
pub fn fitted(rows: &[&Words], room: usize) -> Vec<[String; 3]> {
    let column = |cell: fn(&Words) -> &String| {
        let widths = rows.iter().map(|row| cell(row).width());
        widths.map(|width| width.min(WIDEST_COLUMN)).max().unwrap_or(0)
    };
    let place_starts = column(|row| &row.name) + GAP;
    let remark_starts = place_starts + with_gap(column(|row| &row.place));
    rows.par_iter().map(|row| row.fitted([place_starts, remark_starts], room)).collect()
}

fn with_gap(width: usize) -> usize {
    if width == 0 { 0 } else { width + GAP }
}

impl Words {
    fn fitted(&self, starts: [usize; 2], room: usize) -> [String; 3] {
        let briefest = self.remarks.iter().min_by_key(|remark| remark.width());
        let (name, place) =
            self.cut(room.saturating_sub(with_gap(briefest.map_or(0, |remark| remark.width()))));
        let remark_starts = starts[1].max(name.width() + with_gap(place.width()) + GAP);
        let fullest = self.remarks.iter().find(|remark| remark_starts + remark.width() <= room);
        spaced([name, place, fullest.or(briefest).cloned().unwrap_or_default()], starts, room)
    }

    /// The name gives way first, down to half of the room, as a place is of most use whole.
    fn cut(&self, room: usize) -> (String, String) {
        let for_name = room.saturating_sub(with_gap(self.place.width()));
        let name = without_end(&self.name, for_name.max(room / 2).max(NARROWEST));
        let place = without_start(&self.place, room.saturating_sub(name.width() + GAP));
        (name, place)
    }
}

/// Moves the place and the remark towards their columns, as far as there is room.
fn spaced([name, place, remark]: [String; 3], starts: [usize; 2], room: usize) -> [String; 3] {
    let mut used = name.width();
    let mut spare = room.saturating_sub(used + with_gap(place.width()) + with_gap(remark.width()));
    let mut indented = |text: String, start: usize| {
        if text.is_empty() {
            return text;
        }
        let more = start.saturating_sub(used + GAP).min(spare);
        spare -= more;
        used += GAP + more + text.width();
        " ".repeat(GAP + more) + &text
    };
    [name, indented(place, starts[0]), indented(remark, starts[1])]
}

/// As many of these characters as fit.
fn taken(characters: impl Iterator<Item = char>, mut room: usize) -> Vec<char> {
    let fits =
        |c: &char| room.checked_sub(c.width().unwrap_or(0)).map(|left| room = left).is_some();
    characters.take_while(fits).collect()
}

pub fn without_end(name: &str, room: usize) -> String {
    if name.width() <= room {
        return name.to_owned();
    }
    String::from_iter(taken(name.chars(), room - CUT.len())).trim_end().to_owned() + CUT
}

fn without_start(place: &str, room: usize) -> String {
    if place.width() <= room.max(NARROWEST) {
        return place.to_owned();
    }
    let end = String::from_iter(taken(place.chars().rev(), room.max(NARROWEST) - 1).iter().rev());
    format!("…{}", end.find('/').map_or(&*end, |at| &end[at..]))
}
