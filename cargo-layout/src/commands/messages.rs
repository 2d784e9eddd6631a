//! What becomes of the compiler's own messages.

use anyhow::Result;
use cargo_metadata::diagnostic::{self as rustc, DiagnosticLevel};

use crate::facts::{self, Listener};
use crate::model::Diagnostic;
use crate::terminal;

pub enum Messages<'a> {
    /// Print its errors.
    Shown,
    /// Print its errors, and keep them too.
    Kept(&'a mut Vec<Diagnostic>),
    /// Print all that it says as Cargo's own JSON, and keep the lines so as to print each once.
    Forwarded(std::collections::HashSet<Option<String>>),
}

impl Listener for Messages<'_> {
    fn message_format(&self) -> &'static str {
        match self {
            Messages::Forwarded(_) => "json",
            Messages::Shown | Messages::Kept(_) => "json-diagnostic-rendered-ansi",
        }
    }

    fn hear(&mut self, message: &rustc::Diagnostic, line: String) -> Result<()> {
        if let Messages::Forwarded(printed) = self {
            // A crate that is checked plainly and as a test says most things twice.
            if printed.insert(message.rendered.clone()) {
                terminal::result(&(line + "\n"))?;
            }
            return Ok(());
        }
        if !matches!(message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) {
            return Ok(());
        }
        terminal::diagnostic(message.rendered.as_ref().unwrap_or(&message.message));
        if let Messages::Kept(kept) = self {
            kept.push(facts::compiler_error(message));
        }
        Ok(())
    }
}
