//! The part of `cargo layout check` that reports broken rules and `#[reorder]`'s advice.

use std::collections::{HashMap, HashSet};

use layout_core::__tool::wording::Misorder;
use layout_core::__tool::{Part, Reason};

use crate::analysis::targets::merged;
use crate::analysis::{notes, order};
use crate::model::{
    Crate, Diagnostic, Edit, Entry, Failure, Inventory, ReorderWarning, Severity, Span, TypeDef,
};
use crate::render::text::plain_table;
use crate::rewrite::{FilePlan, Planned};

/// What `fix` would do with each struct, and which of its edits were offered.
struct Fixes<'a> {
    by_place: HashMap<&'a Span, (&'a FilePlan<'a>, &'a Planned<'a>)>,
    offered: HashSet<&'a Span>,
}

/// What several targets or crates say alike is said once.
pub fn diagnostics(
    inventories: &[Inventory],
    unlisted: &[(Crate, Failure)],
    plans: &[FilePlan<'_>],
) -> Vec<Diagnostic> {
    let structs = plans
        .iter()
        .flat_map(|file| file.structs.iter().map(move |planned| (planned.span, (file, planned))));
    let mut fixes = Fixes { by_place: structs.collect(), offered: HashSet::new() };
    let found = inventories.iter().flat_map(|inventory| {
        of_target(inventory, &mut fixes)
            .into_iter()
            .map(|diagnostic| (&*inventory.target, diagnostic))
    });
    let groups = merged(found, |diagnostic| (diagnostic.span.clone(), diagnostic.headline.clone()));
    let mut all: Vec<_> =
        groups.into_iter().map(|alike| alike.said_once(inventories.len() > 1)).collect();
    let errors = all.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let mut failing: HashSet<_> =
        errors.map(|error| (error.span.clone(), error.code.clone())).collect();
    let others =
        unlisted.iter().map(|(krate, failure)| Diagnostic::of_failure(failure, Some(krate)));
    all.extend(others.filter(|other| failing.insert((other.span.clone(), other.code.clone()))));
    all.sort_by(|a, b| a.span.cmp(&b.span));
    all
}

fn of_target(inventory: &Inventory, fixes: &mut Fixes<'_>) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for entry in &inventory.entries {
        let def = inventory.def(entry);
        let plan = def.span.as_ref().and_then(|span| fixes.by_place.get(span)).copied();
        let change = plan.and_then(|(_, planned)| planned.outcome.as_ref().ok());
        let failures = entry
            .failures
            .iter()
            .map(|failure| Diagnostic::of_failure(failure, entry.krate.as_ref()));
        for mut diagnostic in
            failures.chain(advice(inventory, entry, def, change.map(|change| &*change.order)))
        {
            if let Some((file, planned)) = plan.filter(|_| diagnostic.code == "reorder") {
                match &planned.outcome {
                    // One edit serves every instance and target.
                    Ok(change) if fixes.offered.insert(planned.span) => {
                        diagnostic.edit = Some(Edit {
                            title: "reorder the fields".to_owned(),
                            span: file.lines.span(planned.span.file.clone(), change.bytes.clone()),
                            replacement: change.replacement.clone(),
                        });
                    }
                    Ok(_) => {}
                    Err(obstacle) => diagnostic
                        .parts
                        .push((Part::Note, format!("`cargo layout fix` skips it: {obstacle}"))),
                }
            }
            found.push(diagnostic);
        }
    }
    found.extend(
        inventory
            .assertions
            .iter()
            .map(|(krate, failure)| Diagnostic::of_failure(failure, Some(krate))),
    );
    found
}

/// `order` is the one that `fix` would apply, which may differ from this target's own.
fn advice(
    inventory: &Inventory,
    entry: &Entry,
    def: &TypeDef,
    order: Option<&[usize]>,
) -> Option<Diagnostic> {
    let ReorderWarning { span, is_denied } = entry.reorder_warning.as_ref()?;
    let mut suggestion = order::suggestion(def)?;
    if let Some(order) = order.filter(|order| *order != suggestion.order) {
        suggestion.order = order.to_vec();
        suggestion.reason = Reason::BySize;
    }
    let misorder = match suggestion.reason {
        Reason::Objc => Misorder::NotClangs,
        Reason::BySize | Reason::ByAlignment(_) => {
            Misorder::Larger { size: def.size, smallest: suggestion.size }
        }
    };
    let headline = format!("`{}`{misorder}", def.name);
    let mut parts = vec![(Part::Table, format!("\n{}\n", plain_table(inventory, def).join("\n")))];
    parts.extend(
        notes::advice(def, &suggestion, &inventory.machine)
            .into_iter()
            .chain(notes::pinned(def))
            .map(|note| (note.part, note.text)),
    );
    parts.extend(
        is_denied
            .then(|| (Part::Note, "warnings are denied here, so this fails the build".to_owned())),
    );
    Some(Diagnostic {
        severity: if *is_denied { Severity::Error } else { Severity::Warning },
        parts,
        krate: entry.krate.clone(),
        ..Diagnostic::error("reorder", headline, Some(span.clone()))
    })
}
