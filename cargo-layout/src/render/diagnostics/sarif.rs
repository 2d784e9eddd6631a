//! Diagnostics as SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::sources::{Sources, flat};
use crate::model::{Diagnostic, Span};

const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn sarif(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    let codes: BTreeSet<_> = diagnostics.iter().map(|diagnostic| &diagnostic.code).collect();
    let driver = json!({
        "name": "cargo-layout",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(codes.iter().map(|code| json!({ "id": code }))),
    });
    let results = Vec::from_iter(diagnostics.iter().map(|diagnostic| result(diagnostic, sources)));
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    format!(
        "{:#}\n",
        json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] })
    )
}

/// In a message, `[text](address)` would be a link.
fn message(text: &str) -> Value {
    json!({ "text": text.replace("](", "\\](") })
}

fn result(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let artifact = |span: &Span| {
        let path = utf8_percent_encode(&sources.in_repository(span), IN_PATH).to_string();
        json!({ "uri": if path.starts_with('/') { format!("file://{path}") } else { path } })
    };
    let region = |Span { start, end, .. }: &Span| match start == end {
        true => json!({ "startLine": start.line }),
        false => {
            json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
        }
    };
    let place = |span: &Span| json!({ "artifactLocation": artifact(span), "region": region(span) });
    let fixes = diagnostic.edit.iter().map(|edit| {
        let replacement = json!({ "deletedRegion": region(&edit.span), "insertedContent": { "text": edit.replacement } });
        json!({ "description": message(&edit.title), "artifactChanges": [{ "artifactLocation": artifact(&edit.span), "replacements": [replacement] }] })
    });
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity.name(),
        "message": message(&flat(diagnostic)),
        "locations": Vec::from_iter(diagnostic.span.iter().map(|span| json!({ "physicalLocation": place(span) }))),
        "relatedLocations": Vec::from_iter(diagnostic.related.iter().map(|(span, label)| json!({ "physicalLocation": place(span), "message": message(label) }))),
        "fixes": Vec::from_iter(fixes),
    })
}
