//! Diagnostics as rustc prints its own.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use layout_core::__tool::Part;

use super::sources::Sources;
use crate::model::{Diagnostic, Lines, Severity, Span};

pub fn human(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    diagnostics
        .iter()
        .map(|diagnostic| rendered(diagnostic, sources, &Renderer::styled()))
        .collect()
}

/// A part's text without the blank lines and the margin that it has in a compile error.
pub(super) fn trimmed(part: Part, text: &str) -> String {
    match part {
        Part::Cause => format!("cause: {text}"),
        Part::Table | Part::Block => text
            .trim_matches('\n')
            .lines()
            .map(|line| line.strip_prefix("  ").unwrap_or(line))
            .collect::<Vec<_>>()
            .join("\n"),
        Part::Detail | Part::Help | Part::Note => text.to_owned(),
    }
}

pub(super) fn rendered(diagnostic: &Diagnostic, sources: &Sources, renderer: &Renderer) -> String {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let mut group =
        Group::with_title(level.primary_title(&*diagnostic.headline).id(&*diagnostic.code));
    let primary = diagnostic.span.iter().map(|span| (span, AnnotationKind::Primary, None));
    let related = diagnostic
        .related
        .iter()
        .map(|(span, label)| (span, AnnotationKind::Context, Some(&**label)));
    for (span, kind, label) in primary.chain(related) {
        let lines = sources.lines(span);
        let path = span.file.to_string_lossy();
        // The renderer reads all the text that it is given.
        let first = lines.start(span.start.line);
        let text = &lines.text[first..lines.start(span.end.line + 1)];
        group = if text.is_empty() {
            group.element(Origin::path(path).line(span.start.line))
        } else {
            let bytes = visible(span, lines);
            let annotation = kind.span(bytes.start - first..bytes.end - first).label(label);
            group.element(
                Snippet::source(text).line_start(span.start.line).path(path).annotation(annotation),
            )
        };
    }
    for (part, text) in &diagnostic.parts {
        let level = match part {
            Part::Help => Level::HELP,
            Part::Note => Level::NOTE,
            Part::Table | Part::Block | Part::Detail | Part::Cause => Level::NOTE.no_name(),
        };
        // Only a title is cleaned of control characters for us.
        let text = trimmed(*part, text).replace(|c: char| c.is_control() && c != '\n', " ");
        group = if text.is_empty() { group } else { group.element(level.message(text)) };
    }
    renderer.render(&[group]) + "\n\n"
}

/// A span that only names a line stands for the text on it.
fn visible(span: &Span, lines: &Lines) -> std::ops::Range<usize> {
    let bytes = lines.bytes(span);
    let line = lines.text[bytes.start..].lines().next().unwrap_or_default().trim_end();
    if bytes.is_empty() {
        bytes.start + line.len() - line.trim_start().len()..bytes.start + line.len()
    } else {
        bytes
    }
}
