//! What `cargo layout check` reports, before any format.

use layout_core::__tool::Part;

use super::inventory::{Crate, Failure};
use super::span::Span;

#[derive(Clone, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: String,
    pub headline: String,
    pub parts: Vec<(Part, String)>,
    pub span: Option<Span>,
    /// Another place that bears on it, and how.
    pub related: Option<(Span, String)>,
    pub edit: Option<Edit>,
    pub krate: Option<Crate>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, PartialEq)]
pub struct Edit {
    pub title: String,
    pub span: Span,
    pub replacement: String,
}

impl Diagnostic {
    pub fn error(code: &str, headline: String, span: Option<Span>) -> Diagnostic {
        let code = code.to_owned();
        let parts = Vec::new();
        Diagnostic {
            severity: Severity::Error,
            code,
            headline,
            parts,
            span,
            related: None,
            edit: None,
            krate: None,
        }
    }

    pub fn of_failure(failure: &Failure, krate: Option<&Crate>) -> Diagnostic {
        let error =
            Diagnostic::error(&failure.code, failure.headline.clone(), Some(failure.span.clone()));
        Diagnostic { parts: failure.parts.clone(), krate: krate.cloned(), ..error }
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
        }
    }
}
