//! Keeping users' text as text.

use std::fmt;

use askama::filters::{Escaper, Html};

/// A name this short fits any column, and stays one piece of text for a search of the file.
const UNBROKEN: usize = 16;

/// The escaper for `.md` templates.
#[derive(Clone, Copy)]
pub struct Markdown;

impl Escaper for Markdown {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        text.chars().try_for_each(|c| match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' => {
                write!(out, "\\{c}")
            }
            _ => out.write_char(c),
        })
    }
}

fn escaped(escaper: impl Escaper, text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let _ = escaper.write_escaped_str(&mut out, text);
    out
}

/// A Markdown code span, fenced by more backticks than the text has.
pub fn code(text: &str) -> String {
    let fence = "`".repeat(text.matches('`').count() + 1);
    let gap = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{gap}{text}{gap}{fence}")
}

/// A code span for a table, where even code can't hold a bare `|`.
pub fn code_cell(text: &str) -> String {
    in_cell(&code(text))
}

pub fn in_cell(markdown: &str) -> String {
    markdown.replace('|', "\\|")
}

/// The Markdown that ends a clause with its targets, if it has any.
pub fn on(targets: &[&str]) -> String {
    let names = Vec::from_iter(targets.iter().map(|target| code(target))).join(", ");
    if targets.is_empty() { names } else { format!(" on {names}") }
}

/// A Markdown code block. It says that it is text, or rustdoc would run it.
pub fn block(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

/// The pieces of a sentence, and whether each stood in backticks. Rustdoc's brackets round one go.
fn pieces(sentence: &str) -> Vec<(bool, &str)> {
    if sentence.matches('`').count() % 2 == 1 {
        return vec![(false, sentence)];
    }
    let mut pieces: Vec<_> = [false, true].into_iter().cycle().zip(sentence.split('`')).collect();
    for index in (1..pieces.len()).step_by(2) {
        if let (Some(before), Some(after)) =
            (pieces[index - 1].1.strip_suffix('['), pieces[index + 1].1.strip_prefix(']'))
        {
            pieces[index - 1].1 = before;
            pieces[index + 1].1 = after;
        }
    }
    pieces.retain(|(_, text)| !text.is_empty());
    pieces
}

/// A sentence as Markdown, in which only its code is markup.
pub fn sentence(text: &str) -> String {
    let markdown: String = pieces(text.trim_start())
        .iter()
        .map(|(is_code, text)| if *is_code { code(text) } else { escaped(Markdown, text) })
        .collect();
    // At the start of a line, these would begin a list, a rule, a heading's underline or a table.
    let after_digits = markdown.trim_start_matches(|c: char| c.is_ascii_digit());
    let (digits, rest) = markdown.split_at(markdown.len() - after_digits.len());
    let markers: &[char] = if digits.is_empty() { &['-', '+', '=', ':'] } else { &['.', ')'] };
    if rest.starts_with(markers) { format!("{digits}\\{rest}") } else { markdown }
}

/// The same for a table.
pub fn sentence_cell(text: &str) -> String {
    pieces(text)
        .iter()
        .map(|(is_code, text)| if *is_code { code_cell(text) } else { escaped(Markdown, text) })
        .collect()
}

/// A sentence as HTML.
pub fn html(text: &str) -> String {
    pieces(text)
        .iter()
        .map(
            |(is_code, text)| {
                if *is_code { format!("<code>{}</code>", name(text)) } else { escaped(Html, text) }
            },
        )
        .collect()
}

/// A name as HTML. A long one may break after `::`, `_` and `<`.
pub fn name(text: &str) -> String {
    if text.len() <= UNBROKEN {
        return escaped(Html, text);
    }
    let parts = text.split_inclusive("::").flat_map(|part| part.split_inclusive(['_', '<']));
    parts.map(|part| escaped(Html, part)).collect::<Vec<_>>().join("<wbr>")
}
