//! The part of a doc comment that pages show.

/// A longer first paragraph is no summary, and is cut.
const MAX_CHARS: usize = 600;

pub fn first_paragraph<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    // A block comment may have a star at the start of each line.
    let lines = lines
        .map(str::trim)
        .map(|line| if line == "*" { "" } else { line.strip_prefix("* ").unwrap_or(line) });
    let paragraph = lines
        .skip_while(|line| line.is_empty())
        .take_while(|line| !line.is_empty() && !line.starts_with("```"));
    let paragraph = paragraph.collect::<Vec<_>>().join(" ").replace(char::is_control, " ");
    match paragraph.char_indices().nth(MAX_CHARS) {
        Some((cut, _)) => format!("{}…", &paragraph[..cut]),
        None => paragraph,
    }
}
