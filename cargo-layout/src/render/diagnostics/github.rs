//! Diagnostics as the workflow commands that GitHub Actions turns into annotations.

use super::sources::{Sources, flat};
use crate::model::{Diagnostic, Span};

pub fn github(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    let command = |diagnostic: &Diagnostic| {
        let mut properties = Vec::new();
        if let Some(span @ Span { start, end, .. }) = &diagnostic.span {
            properties.push(format!(
                "file={},line={},endLine={}",
                property(&sources.in_repository(span)),
                start.line,
                end.line
            ));
            // GitHub takes columns only within one line.
            properties.extend(
                (start.line == end.line)
                    .then(|| format!("col={},endColumn={}", start.column, end.column)),
            );
        }
        properties
            .push(format!("title={}", property(&format!("cargo layout ({})", diagnostic.code))));
        format!(
            "::{} {}::{}\n",
            diagnostic.severity.name(),
            properties.join(","),
            data(&flat(diagnostic))
        )
    };
    diagnostics.iter().map(command).collect()
}

/// A line break would let a user's text start a command of its own.
fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
