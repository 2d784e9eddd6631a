//! The part of `cargo layout check` that compares layouts with the lock.

use std::collections::HashSet;

use anyhow::Result;
use layout_core::__tool::Part;

use crate::analysis::lock::{Drift, compare, require_targets};
use crate::model::{Diagnostic, Inventory, Key, LOCK_FILE, Lock, Span};
use crate::project::Workspace;
use crate::terminal;

/// Tests that nobody asked for bring no new types to the lock.
pub fn drop_unlocked_tests(with_tests: &mut [Inventory], asked_for: &[Inventory], stored: &Lock) {
    let keys = |inventory: &Inventory| {
        Vec::from_iter(inventory.entries.iter().map(|entry| Key::of(inventory, entry)))
    };
    let asked_for: HashSet<_> = asked_for.iter().flat_map(keys).flatten().collect();
    for inventory in with_tests {
        let mut keys = keys(inventory).into_iter();
        inventory.entries.retain(|entry| {
            let key = keys.next().flatten();
            !entry.only_in_tests
                || key.is_some_and(|key| stored.contains_key(&key) || asked_for.contains(&key))
        });
    }
}

pub fn check(
    workspace: &Workspace,
    stored: &Lock,
    inventories: &[Inventory],
) -> Result<Vec<Diagnostic>> {
    require_targets(stored, inventories)?;
    let comparison = compare(workspace, stored, inventories);
    comparison.limits().iter().for_each(terminal::note);
    let hidden = comparison.hidden(workspace).map(|(problem, help)| Diagnostic {
        parts: vec![(Part::Help, help)],
        ..Diagnostic::error("lock", problem, Some(Span::line(LOCK_FILE.into(), 1)))
    });
    Ok(comparison.drifts.into_iter().map(of_drift).chain(hidden).collect())
}

fn of_drift(Drift { key, lines, notes, span }: Drift) -> Diagnostic {
    let headline =
        format!("`{}` differs from {LOCK_FILE} on {}: {}", key.path, key.target, lines[0]);
    let details = lines.into_iter().skip(1).map(|line| (Part::Detail, line));
    let help = (Part::Help, "if that is meant, run `cargo layout lock` and commit it".to_owned());
    let parts =
        details.chain(notes.into_iter().map(|note| (Part::Note, note))).chain([help]).collect();
    let span = span.unwrap_or_else(|| Span::line(LOCK_FILE.into(), 1));
    Diagnostic { parts, krate: Some(key.krate), ..Diagnostic::error("lock", headline, Some(span)) }
}
