//! Reading the records out of the errors of the run that fails with them.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use layout_core::__tool::format::{self, message};

use crate::facts::cargo::findings::Reported;
use crate::facts::cargo::messages::user_span;
use crate::facts::cargo::texts::{Texts, TextsById};
use crate::files::read_text;
use crate::project::SourceFile;

/// An unknown lint that the derive names where `#[reorder]` would warn, to learn a warning's level.
pub const LEVEL_PROBE: &str = "layout_report_level";
/// rustc's code for a lint's level that a `forbid` rules out.
const OVERRULED: &str = "E0453";
/// What precedes the message of a constant's panic in rustc's error.
const PANIC_PREFIX: &str = "evaluation panicked: ";
const DIAGNOSTIC_PREFIX: &str = r#"{"$message_type":"diagnostic""#;

#[derive(Default)]
pub struct Collected {
    pub reported: Vec<Reported>,
    /// The lines of any other errors, for Cargo.
    pub errors: String,
    pub texts: TextsById,
}

impl Collected {
    pub fn from_stderr(stderr: &str) -> Result<Collected> {
        let mut collected = Collected::default();
        let mut denied = HashSet::new();
        let mut warned = HashSet::new();
        let mut overruled = HashSet::new();
        for line in stderr.lines() {
            if let Some((id, texts)) = Texts::parse(line)
                && let Some(Texts { name, .. }) = collected.texts.insert(id, texts)
            {
                bail!("two types named `{name}` got one id: rustc didn't keep the derive's state");
            }
            let diagnostic = match serde_json::from_str::<Diagnostic>(line) {
                Ok(diagnostic) => diagnostic,
                Err(error) if line.starts_with(DIAGNOSTIC_PREFIX) => {
                    bail!("couldn't parse a rustc diagnostic: {error}")
                }
                // The derive's own lines, and artifact notifications.
                Err(_) => continue,
            };
            let is_error =
                matches!(diagnostic.level, DiagnosticLevel::Error | DiagnosticLevel::Ice);
            let place = || diagnostic.spans.iter().find(|span| span.is_primary).map(user_span);
            if !is_error && diagnostic.message.contains(LEVEL_PROBE) {
                warned.extend(place());
            } else if !is_error
                || diagnostic.message.starts_with("aborting due to")
                || collected.take(&diagnostic)?
            {
                continue;
            } else if diagnostic.message.contains(LEVEL_PROBE) {
                denied.extend(place());
            } else if diagnostic.code.as_ref().is_some_and(|code| code.code == OVERRULED) {
                // The real run has the user's own, so this is the probe's, which then tells nothing.
                overruled.extend(place());
            } else {
                collected.errors.extend([line, "\n"]);
            }
        }
        for reported in &mut collected.reported {
            reported.denies_warnings =
                denied.contains(&reported.span) && !overruled.contains(&reported.span);
            reported.allows_warnings =
                [&denied, &warned, &overruled].iter().all(|spans| !spans.contains(&reported.span));
        }
        add_scopes(&mut collected.reported)?;
        Ok(collected)
    }

    /// Keeps a diagnostic that is ours, and says whether it was.
    fn take(&mut self, diagnostic: &Diagnostic) -> Result<bool> {
        let span = diagnostic.spans.iter().find(|span| span.is_primary);
        let text = diagnostic.message.strip_prefix(PANIC_PREFIX);
        let (Some(span), Some(text)) = (span, text.filter(|text| text.starts_with(format::MARK)))
        else {
            return Ok(false);
        };
        let number = text[format::MARK.len()..].get(..1).and_then(|digit| digit.parse().ok());
        let is_announced =
            !matches!(number, Some(message::FAILURE | message::ADVICE | message::FIELD_TYPES));
        let arguments = match number {
            Some(message::FIELD_TYPES) => find_type_arguments(span)?,
            _ => "",
        };
        self.reported.push(Reported {
            message: text.to_owned(),
            span: user_span(span),
            is_announced,
            written: if is_announced { String::new() } else { highlighted(span) },
            arguments: arguments.to_owned(),
            scopes: Vec::new(),
            denies_warnings: false,
            allows_warnings: false,
        });
        Ok(true)
    }
}

/// Returns the arguments of `Tell` in the label of `span`, which names the constant that failed.
fn find_type_arguments(span: &DiagnosticSpan) -> Result<&str> {
    let label = span.label.as_deref().unwrap_or("");
    let arguments =
        label.split_once("Tell::<").and_then(|(_, rest)| rest.rsplit_once(">::FIELD_TYPES`"));
    let (arguments, _) = arguments
        .filter(|(arguments, _)| arguments.starts_with('('))
        .with_context(|| format!("rustc's error has no list of type arguments: `{label}`"))?;
    Ok(arguments)
}

fn highlighted(span: &DiagnosticSpan) -> String {
    let Some(line) = span.text.first() else { return String::new() };
    line.text.chars().take(line.highlight_end - 1).skip(line.highlight_start - 1).collect()
}

/// A file that can't be parsed leaves its types without scopes. They are numbered apart instead.
fn add_scopes(reported: &mut [Reported]) -> Result<()> {
    let mut by_file = HashMap::<PathBuf, Vec<&mut Reported>>::new();
    for record in reported.iter_mut().filter(|reported| reported.is_announced) {
        by_file.entry(record.span.file.clone()).or_default().push(record);
    }
    for (file, records) in by_file {
        let text = read_text(&file)?;
        // Generated bindings are long, and have every type at the margin, outside any function.
        let lines: Vec<_> = text.lines().collect();
        let may_be_local = |record: &&mut Reported| {
            lines
                .get(record.span.start.line - 1)
                .is_none_or(|line| line.starts_with([' ', '\t']) || line.contains("fn "))
        };
        let Some(Ok(source)) = records.iter().any(may_be_local).then(|| SourceFile::parse(&text))
        else {
            continue;
        };
        let outline = source.outline();
        records.into_iter().for_each(|record| record.scopes = outline.scopes_at(&record.span));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Collected, DIAGNOSTIC_PREFIX};

    #[track_caller]
    fn assert_rejects(stderr: &str, expected: &str) {
        let error = Collected::from_stderr(stderr).err().expect("the output was accepted");
        assert!(error.to_string().contains(expected), "{error}");
    }

    #[test]
    fn a_duplicate_id_is_an_error() {
        assert_rejects(&"layout-report:texts\t7\tPacket\t\tfalse\t\t\t\n".repeat(2), "one id");
    }

    #[test]
    fn a_truncated_diagnostic_is_an_error() {
        assert_rejects(DIAGNOSTIC_PREFIX, "couldn't parse");
    }
}
