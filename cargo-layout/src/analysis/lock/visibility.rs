//! Why a run lacks a locked type: it may be gone, out of the run's scope, or hidden by its options.

use std::collections::BTreeSet;

use crate::model::{Inventory, Key, MadeWith};
use crate::project::Workspace;

/// One target's part of a run.
pub struct Run<'a> {
    pub workspace: &'a Workspace,
    pub inventory: &'a Inventory,
}

pub enum Absence {
    /// It was locked without these features, which may hide it too.
    Gone {
        added_features: Vec<String>,
    },
    /// The user asked for other targets, packages or crates.
    OutOfScope,
    Hidden(Lacking),
}

/// What a run would need to see some locked types.
#[derive(Default)]
pub struct Lacking {
    features: BTreeSet<String>,
    all_targets: bool,
    workspace: bool,
}

impl Run<'_> {
    pub fn absence(&self, key: &Key, locked_with: &MadeWith) -> Absence {
        let Run { workspace, inventory } = self;
        let options = &workspace.options;
        let is_covered = workspace.covers(&key.krate.package);
        let Some(target) = workspace.target_of(&key.krate) else {
            return if is_covered {
                Absence::Gone { added_features: Vec::new() }
            } else {
                Absence::OutOfScope
            };
        };
        if !is_covered && !workspace.names_packages() {
            return Absence::Hidden(Lacking { workspace: true, ..Lacking::default() });
        }
        let mut lacking = self.lacking(key, locked_with);
        match inventory.crates.get(&key.krate) {
            _ if !inventory.packages.contains(&key.krate.package) => return Absence::OutOfScope,
            Some(run) if lacking.is_empty() => {
                return Absence::Gone {
                    added_features: run
                        .features
                        .difference(&locked_with.features)
                        .cloned()
                        .collect(),
                };
            }
            Some(_) => {}
            None => {
                // Cargo passes over a crate whose features are off.
                let required = target.required_features.iter().cloned().collect();
                lacking.features.extend(
                    self.lacking(key, &MadeWith { features: required, tests: false }).features,
                );
                lacking.all_targets = !options.asks_for(target) || lacking.features.is_empty();
            }
        }
        if lacking.all_targets && options.selects_targets() {
            Absence::OutOfScope
        } else {
            Absence::Hidden(lacking)
        }
    }

    /// What a type was locked with and this run lacks. A feature that its package no longer has
    /// can't be lacking.
    pub fn lacking(&self, key: &Key, locked_with: &MadeWith) -> Lacking {
        let Run { workspace, inventory } = self;
        let package = &key.krate.package;
        let of_package = || {
            inventory
                .crates
                .iter()
                .find_map(|(krate, run)| (krate.package == *package).then_some(run))
        };
        let run = inventory.crates.get(&key.krate).or_else(of_package);
        let is_lacking = |feature: &&String| {
            run.is_none_or(|run| !run.features.contains(*feature))
                && workspace
                    .member(package)
                    .is_some_and(|member| member.features.contains_key(*feature))
        };
        let is_among_others = workspace.selected().nth(1).is_some();
        let as_cargo_takes_it = |feature: &String| {
            if is_among_others { format!("{package}/{feature}") } else { feature.clone() }
        };
        Lacking {
            features: locked_with
                .features
                .iter()
                .filter(is_lacking)
                .map(as_cargo_takes_it)
                .collect(),
            all_targets: locked_with.tests && run.is_none_or(|run| !run.tests),
            workspace: false,
        }
    }
}

impl Lacking {
    pub fn is_empty(&self) -> bool {
        self.features.is_empty() && !self.all_targets && !self.workspace
    }

    pub fn add(&mut self, other: Lacking) {
        self.features.extend(other.features);
        self.all_targets |= other.all_targets;
        self.workspace |= other.workspace;
    }

    pub fn flags(&self) -> String {
        let features = Vec::from_iter(self.features.iter().map(String::as_str)).join(",");
        let flags = [
            self.workspace.then(|| "--workspace".to_owned()),
            (!features.is_empty()).then(|| format!("--features {features}")),
            self.all_targets.then(|| "--all-targets".to_owned()),
        ];
        flags.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The same as saved settings, where there are such.
    pub fn settings(&self) -> Option<String> {
        let settings = [
            (!self.features.is_empty())
                .then(|| format!("`features = {:?}`", Vec::from_iter(&self.features))),
            self.all_targets.then(|| "`all-targets = true`".to_owned()),
        ];
        (!self.workspace).then(|| settings.into_iter().flatten().collect::<Vec<_>>().join(" and "))
    }
}
