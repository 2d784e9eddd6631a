//! Diagnostics as `cargo check --message-format json` prints rustc's.

use annotate_snippets::Renderer;
use layout_core::__tool::Part;
use serde_json::{Value, json};

use super::human::{rendered, trimmed};
use super::sources::Sources;
use crate::model::{Diagnostic, Span};
use crate::project::{MANIFEST, Workspace};

pub fn cargo_json(
    diagnostics: &[Diagnostic],
    sources: &Sources,
    workspace: Option<&Workspace>,
    success: bool,
) -> String {
    let messages = diagnostics.iter().map(|diagnostic| {
        let (id, manifest, target) = match workspace.and_then(|workspace| workspace.described(diagnostic.krate.as_ref())) {
            Some((package, target)) => (json!(package.id), json!(package.manifest_path), json!(target)),
            // Readers insist on a crate, even where Cargo couldn't tell of any.
            None => {
                let manifest = json!(sources.root.join(MANIFEST).to_string_lossy());
                let target = json!({ "name": "", "kind": ["lib"], "crate_types": ["lib"], "src_path": manifest });
                (json!(""), manifest, target)
            }
        };
        let message = message(diagnostic, sources);
        json!({ "reason": "compiler-message", "package_id": id, "manifest_path": manifest, "target": target, "message": message })
    });
    messages
        .chain([json!({ "reason": "build-finished", "success": success })])
        .map(|line| format!("{line}\n"))
        .collect()
}

fn message(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let child = |level: &str, text: &str, spans: Vec<Value>| json!({ "message": text, "code": null, "level": level, "spans": spans, "children": [], "rendered": null });
    let parts = diagnostic.parts.iter().map(|(part, text)| {
        (if *part == Part::Help { "help" } else { "note" }, trimmed(*part, text))
    });
    let mut children: Vec<_> = parts
        .filter(|(_, text)| !text.is_empty())
        .map(|(level, text)| child(level, &text, Vec::new()))
        .collect();
    children.extend(
        diagnostic
            .related
            .iter()
            .map(|(place, label)| child("note", label, vec![span(place, sources, None)])),
    );
    children.extend(diagnostic.edit.iter().map(|edit| {
        child("help", &edit.title, vec![span(&edit.span, sources, Some(&edit.replacement))])
    }));
    json!({
        "$message_type": "diagnostic",
        "message": diagnostic.headline,
        "code": { "code": diagnostic.code, "explanation": null },
        "level": diagnostic.severity.name(),
        "spans": Vec::from_iter(diagnostic.span.iter().map(|place| span(place, sources, None))),
        "children": children,
        "rendered": rendered(diagnostic, sources, &Renderer::plain()),
    })
}

fn span(span: &Span, sources: &Sources, replacement: Option<&str>) -> Value {
    let Span { start, end, .. } = span;
    let source = sources.lines(span);
    let bytes = source.bytes(span);
    let lines = (start.line..=end.line).map(|number| {
        let line = source.line(number);
        let from = if number == start.line { start.column } else { 1 };
        let to = if number == end.line { end.column } else { line.chars().count() + 1 };
        json!({ "text": line, "highlight_start": from, "highlight_end": to })
    });
    json!({
        "file_name": span.file,
        "byte_start": bytes.start,
        "byte_end": bytes.end,
        "line_start": start.line,
        "line_end": end.line,
        "column_start": start.column,
        "column_end": end.column,
        "is_primary": true,
        "text": Vec::from_iter(lines),
        "label": null,
        "suggested_replacement": replacement,
        "suggestion_applicability": replacement.map(|_| "MachineApplicable"),
        "expansion": null,
    })
}
