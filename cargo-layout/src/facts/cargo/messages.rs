//! The compiler's own messages, which go to the caller as they come.

use anyhow::Result;
use cargo_metadata::diagnostic as rustc;
use layout_core::__tool::Part;

use crate::model::{Diagnostic, Position, Span};

pub trait Listener {
    /// What to give Cargo as `--message-format`.
    fn message_format(&self) -> &'static str;

    /// `line` is the JSON that Cargo wrote.
    fn hear(&mut self, message: &rustc::Diagnostic, line: String) -> Result<()>;
}

pub fn compiler_error(message: &rustc::Diagnostic) -> Diagnostic {
    let span = message.spans.iter().find(|span| span.is_primary);
    let code = message.code.as_ref().map_or("rustc", |code| &code.code);
    let mut error = Diagnostic::error(code, message.message.clone(), span.map(user_span));
    error.parts.extend(span.and_then(|span| Some((Part::Note, span.label.clone()?))));
    error
}

/// Where the user wrote it, or wrote the call of the macro that did.
pub fn user_span(mut span: &rustc::DiagnosticSpan) -> Span {
    while let Some(expansion) = &span.expansion {
        span = &expansion.span;
    }
    Span {
        file: span.file_name.clone().into(),
        start: Position { line: span.line_start, column: span.column_start },
        end: Position { line: span.line_end, column: span.column_end },
    }
}
