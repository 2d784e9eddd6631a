//! Places in source files.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    /// Relative to the workspace's root, if it is inside it.
    pub file: PathBuf,
    pub start: Position,
    pub end: Position,
}

/// Both count from 1. A column is in characters, and a byte-order mark isn't one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl From<proc_macro2::LineColumn> for Position {
    fn from(place: proc_macro2::LineColumn) -> Position {
        Position { line: place.line, column: place.column + 1 }
    }
}

impl Span {
    pub fn line(file: PathBuf, line: usize) -> Span {
        let start = Position { line, column: 1 };
        Span { file, start, end: start }
    }

    pub fn of(file: PathBuf, syntax: proc_macro2::Span) -> Span {
        Span { file, start: syntax.start().into(), end: syntax.end().into() }
    }
}

/// A file's text, and where each of its lines starts.
pub struct Lines {
    pub text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: String) -> Lines {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let starts =
            [first].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Lines { text, starts }
    }

    /// Where a line starts, or the end if there is none of that number.
    pub fn start(&self, line: usize) -> usize {
        self.starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    /// A line without its ending.
    pub fn line(&self, line: usize) -> &str {
        self.text[self.start(line)..].lines().next().unwrap_or_default()
    }

    pub fn span(&self, file: PathBuf, bytes: Range<usize>) -> Span {
        let position = |at: usize| {
            let line = self.starts.partition_point(|&start| start <= at);
            Position { line, column: self.text[self.start(line)..at].chars().count() + 1 }
        };
        Span { file, start: position(bytes.start), end: position(bytes.end) }
    }

    /// Where a span lies, as far as the text reaches.
    pub fn bytes(&self, span: &Span) -> Range<usize> {
        let offset = |Position { line, column }| {
            self.start(line)
                + self.line(line).chars().take(column - 1).map(char::len_utf8).sum::<usize>()
        };
        offset(span.start)..offset(span.end)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.start.line)
    }
}
