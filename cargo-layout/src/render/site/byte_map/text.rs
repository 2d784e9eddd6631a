//! Fitting text into a picture, whose font is of fixed width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

fn fitting(text: &str, columns: usize) -> &str {
    let mut used = 0;
    let past = text.char_indices().find(|(_, c)| {
        used += c.width().unwrap_or(0);
        used > columns
    });
    past.map_or(text, |(end, _)| &text[..end])
}

pub fn clipped(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        text.to_owned()
    } else {
        format!("{}…", fitting(text, columns.saturating_sub(1)))
    }
}

/// Lines that end at a space, a `:` or a `_` where they can.
pub fn wrapped(mut text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let most = fitting(text, columns);
        let end = most
            .rfind([' ', ':', '_'])
            .filter(|&at| most.len() < text.len() && at > most.len() / 2)
            .map_or(most.len(), |at| at + 1);
        lines.push(text[..end].to_owned());
        text = &text[end..];
    }
    lines
}
