//! The part of `cargo layout check` that enforces the saved `max-size`.

mod excess;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use layout_core::__tool::Part;

use self::excess::excess;
use super::messages::Messages;
use crate::analysis::advice::Adviser;
use crate::analysis::budgets::Standing;
use crate::analysis::targets::merged;
use crate::analysis::{budgets, lookup};
use crate::facts::{self, Build};
use crate::model::{Diagnostic, Entry, Inventory};
use crate::project::{Budget, Workspace};
use crate::words::{count, listed, quoted};

const CODE: &str = "max_size";

#[derive(Default)]
pub struct Checked {
    pub diagnostics: Vec<Diagnostic>,
    /// What was checked, and what was left out.
    pub notes: Vec<String>,
}

/// `built` is a build with debug info, if there is one already.
pub fn check(
    workspace: &Workspace,
    derived: &[Inventory],
    built: Option<&Build>,
    messages: &mut Messages<'_>,
) -> Result<Checked> {
    let saved = workspace.settings.budgets(workspace.selected());
    if saved.is_empty() {
        return Ok(Checked::default());
    }
    let declarations = |name: &str| workspace.count_declarations(name);
    let mut inventories = derived;
    let needs_debug_info = |inventory: &Inventory| {
        let needs_it = |budget| {
            matches!(budgets::standing(budget, inventory, declarations), Standing::NeedsDebugInfo)
        };
        facts::has_dwarf(&inventory.target) && saved.iter().any(needs_it)
    };
    let with_debug_info;
    if derived.iter().any(needs_debug_info) {
        let build = match built {
            Some(build) => build,
            None => &Build::with_debug_info(workspace, messages)?,
        };
        build.require_code()?;
        with_debug_info = facts::with_debug_info(build)?;
        inventories = &with_debug_info;
    }
    let mut checker = Checker { workspace, inventories, checked: Checked::default() };
    saved.iter().for_each(|budget| checker.require_checkable(budget));
    checker.enforce(&saved);
    Ok(checker.checked)
}

struct Checker<'a> {
    workspace: &'a Workspace,
    inventories: &'a [Inventory],
    checked: Checked,
}

impl Checker<'_> {
    fn fail(
        &mut self,
        budget: &Budget<'_>,
        problem: &str,
        helps: impl IntoIterator<Item = String>,
    ) {
        let headline = format!("the budget `{}` {problem}", budget.key);
        let error = Diagnostic::error(CODE, headline, Some(budget.span(self.workspace.root())));
        let parts = helps.into_iter().map(|help| (Part::Help, help)).collect();
        self.checked.diagnostics.push(Diagnostic { parts, ..error });
    }

    fn require_checkable(&mut self, budget: &Budget<'_>) {
        let mut lacking = Vec::new();
        let mut bounds_any = false;
        for inventory in self.inventories {
            let target = &inventory.target;
            match budgets::standing(budget, inventory, |name| {
                self.workspace.count_declarations(name)
            }) {
                Standing::Inapplicable => {}
                Standing::Bounds => bounds_any = true,
                Standing::MatchesNothing => lacking.push(target.clone()),
                Standing::NeedsDebugInfo => {
                    let help = "that target writes no DWARF; check a `-gnu` one, which needs no linker, or give the whole path of a type that has the derive";
                    return self.fail(
                        budget,
                        &format!("can't be checked on {target}"),
                        [help.to_owned()],
                    );
                }
                Standing::Unsized(Entry { path, .. }) => {
                    let help =
                        format!("`{path}` ends in a slice, so its size depends on its length");
                    return self.fail(budget, "can't be checked", [help]);
                }
            }
        }
        if bounds_any
            && budgets::kind(budget).is_none()
            && let Err(reason) = lookup::require_layout(budget.key, self.inventories)
        {
            self.checked.notes.push(format!(
                "the budget `{}` doesn't bound every type of that name: {reason}",
                budget.key
            ));
        }
        if !bounds_any && budgets::kind(budget).is_none() {
            self.report_unmatched(budget);
        } else if !lacking.is_empty() {
            let targets = listed(lacking.into_iter());
            self.checked
                .notes
                .push(format!("the budget `{}` bounds no type on {targets}", budget.key));
        }
    }

    fn report_unmatched(&mut self, budget: &Budget<'_>) {
        let workspace = self.workspace;
        if let Err(reason) = lookup::require_layout(budget.key, self.inventories) {
            return self.fail(budget, "can't be checked", [reason.to_string()]);
        }
        let may_be_elsewhere =
            budget.package.is_none() && workspace.selected().count() < workspace.members().len();
        if may_be_elsewhere && workspace.names_packages() {
            let note = format!(
                "the budget `{}` names nothing in these packages, and wasn't checked",
                budget.key
            );
            return self.checked.notes.push(note);
        }
        let names = [budget.key.to_owned()];
        let namesake =
            self.inventories.iter().flat_map(|inventory| lookup::named(inventory, &names)).next();
        let nearest = budgets::nearest(budget, self.inventories);
        let helps = [
            nearest.map(|key| format!("the nearest name is `{key}`")),
            namesake.map(|entry| format!("for another crate's `{}`, write that whole path", entry.path)),
            may_be_elsewhere.then(|| "if it is in another member, pass --workspace".to_owned()),
            Some("a type counts only if this run's features and crates have it, and it is public or used".to_owned()),
        ];
        self.fail(budget, "matches no type and no future", helps.into_iter().flatten());
    }

    fn enforce(&mut self, saved: &[Budget<'_>]) {
        let mut found = Vec::new();
        let mut bounded = 0;
        // Finding a key parses its manifest.
        let mut keys = HashMap::new();
        for inventory in self.inventories {
            let reach: Vec<_> =
                saved.iter().map(|budget| (budget, budgets::reached(budget, inventory))).collect();
            let bounds = budgets::bounds(&reach);
            bounded += bounds.len();
            let adviser = Adviser::new(inventory);
            let over = bounds
                .into_iter()
                .filter(|(entry, budget)| inventory.def(entry).size > budget.bytes);
            for (entry, budget) in over {
                let key = keys.entry((budget.package, budget.key));
                let key = key.or_insert_with(|| budget.span(self.workspace.root()));
                found.push((&*inventory.target, excess(&adviser, entry, budget, key.clone())));
            }
            self.require_complete(saved, inventory);
            self.note_omissions(saved, inventory);
        }
        let has_several = self.inventories.len() > 1;
        let groups = merged(found, |error| (error.span.clone(), error.headline.clone()));
        let mut errors: Vec<_> =
            groups.into_iter().map(|alike| alike.said_once(has_several)).collect();
        errors.sort_by(|a, b| a.span.cmp(&b.span));
        self.checked.diagnostics.extend(errors);
        self.checked.notes.push(format!(
            "checked {} against {}",
            count(bounded, "layout"),
            count(saved.len(), "budget")
        ));
    }

    /// Reports an error for each failure of extraction that may hide a type which one of `saved` bounds.
    fn require_complete(&mut self, saved: &[Budget<'_>], inventory: &Inventory) {
        let mut reported = HashSet::new();
        for budget in saved {
            let is_in_scope = |package: &str| budget.package.is_none_or(|own| own == package);
            let failures = match budgets::kind(budget) {
                Some(_) => inventory.describe_extraction_failures(is_in_scope),
                // Of the skipped types, a name can bound only those that it matches.
                None => {
                    let skipped = lookup::left_out(inventory, budget.key);
                    let skipped = skipped.filter(|left_out| left_out.is_failure());
                    let gaps = inventory.describe_failed_gaps(is_in_scope);
                    gaps.chain(skipped.take(1).map(ToString::to_string)).collect()
                }
            };
            for failure in failures.into_iter().filter(|failure| reported.insert(failure.clone())) {
                self.fail(
                    budget,
                    &format!("can't be checked on {}: {failure}", inventory.target),
                    [],
                );
            }
        }
    }

    /// A kind's budget would have bound these too.
    fn note_omissions(&mut self, saved: &[Budget<'_>], inventory: &Inventory) {
        if saved.iter().all(|budget| budgets::kind(budget).is_none()) {
            return;
        }
        let left_out = inventory.missing_from_list().filter(|left_out| !left_out.is_failure());
        let left_out = left_out.map(|left_out| left_out.name.full());
        let slices =
            inventory.defs().filter(|(entry, def)| entry.is_listed() && def.tail_stride.is_some());
        let left_out = left_out.chain(slices.map(|(entry, _)| &*entry.path));
        let names = quoted(left_out.chain(inventory.without_instances.iter().map(String::as_str)));
        let unbounded = format!(
            "no budget could be checked for {names}, as each is generic and has no instance, or has no fixed size"
        );
        let notes = inventory.gaps.iter().filter(|gap| !gap.is_failure()).map(ToString::to_string);
        for note in notes.chain((!names.is_empty()).then_some(unbounded)) {
            if !self.checked.notes.contains(&note) {
                self.checked.notes.push(note);
            }
        }
    }
}
