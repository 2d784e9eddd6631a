//! A run against the stored lock.

mod drift;
mod record;
mod spelling;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;
mod visibility;

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use self::record::Recorder;
use self::visibility::{Absence, Lacking, Run};
use crate::model::{Inventory, Key, LOCK_FILE, Lock, Span, Stored, Version};
use crate::project::Workspace;
use crate::words::{all_quoted, count, quoted};

#[derive(Default)]
pub struct Comparison {
    /// What the lock would be after this run.
    pub current: Lock,
    pub drifts: Vec<Drift>,
    /// Whether this run met an entry of an older version.
    pub is_outdated: bool,
    /// The paths of the locked types that the options hide, and what would show them.
    hidden: BTreeSet<String>,
    lacking: Lacking,
    /// The entries for what the user didn't ask for.
    out_of_scope: Vec<Key>,
    /// The field types that no lock can see into.
    opaque: BTreeSet<String>,
    /// Those that the compiler couldn't be asked to name either.
    as_written: BTreeSet<String>,
}

pub struct Drift {
    pub key: Key,
    pub lines: Vec<String>,
    pub notes: Vec<String>,
    /// `None` for a type that is gone.
    pub span: Option<Span>,
}

/// A check of a target that the lock lacks would only list every type as new.
pub fn require_targets(stored: &Lock, inventories: &[Inventory]) -> Result<()> {
    for Inventory { target, entries, .. } in inventories {
        ensure!(
            stored.is_empty()
                || entries.is_empty()
                || stored.keys().any(|key| key.target == *target),
            "{LOCK_FILE} has no layouts for {target}; run `cargo layout lock --target {target}`, or check a target that it has"
        );
    }
    Ok(())
}

pub fn compare(workspace: &Workspace, stored: &Lock, inventories: &[Inventory]) -> Comparison {
    let mut comparison = Comparison { current: stored.clone(), ..Comparison::default() };
    let mut unmatched: HashMap<_, _> = stored.iter().collect();
    for inventory in inventories {
        let recorder = Recorder::new(inventory);
        for (entry, def) in inventory.defs() {
            let Some(key) = Key::of(inventory, entry) else { continue };
            comparison.opaque.extend(record::opaque_types(def).map(str::to_owned));
            let old = unmatched.remove(&key);
            let drift = Drift { key, lines: Vec::new(), notes: Vec::new(), span: def.span.clone() };
            comparison.add(&Run { workspace, inventory }, drift, old, |version| {
                recorder.stored(entry, version)
            });
        }
    }
    for (key, old) in unmatched {
        let run = inventories
            .iter()
            .find(|inventory| inventory.target == key.target)
            .map(|inventory| Run { workspace, inventory });
        match run.map_or(Absence::OutOfScope, |run| run.absence(key, &old.made_with)) {
            Absence::OutOfScope => comparison.out_of_scope.push(key.clone()),
            Absence::Hidden(lacking) => {
                comparison.hidden.insert(key.path.clone());
                comparison.lacking.add(lacking);
            }
            Absence::Gone { added_features } => {
                comparison.current.remove(key);
                let note = (old.version > Version::One && !added_features.is_empty()).then(|| {
                    format!("it was locked without {}; if that hides it, pass `--no-default-features` and only the features that it had", quoted(added_features))
                });
                let lines = vec!["is gone".to_owned()];
                comparison.drifts.push(Drift {
                    key: key.clone(),
                    lines,
                    notes: Vec::from_iter(note),
                    span: None,
                });
            }
        }
    }
    comparison.drifts.sort_by(|a, b| a.key.cmp(&b.key));
    comparison
}

impl Comparison {
    /// Fills in `drift` for a type that this run has, and keeps it if there is any.
    fn add(
        &mut self,
        run: &Run<'_>,
        mut drift: Drift,
        old: Option<&Stored>,
        record: impl Fn(Version) -> Stored,
    ) {
        let mut new = record(Version::default());
        let fields =
            [&new.layout].into_iter().chain(new.holds.values()).flat_map(|layout| &layout.fields);
        self.as_written.extend(fields.filter(|field| field.unseen).map(|field| field.ty.clone()));
        if let Some(old) = old {
            let older = (!old.version.is_current()).then(|| record(old.version));
            self.is_outdated |= older.is_some();
            let comparable = older.as_ref().unwrap_or(&new);
            drift.lines =
                drift::between(&spelling::adopt_current_names(old, comparable), comparable);
            if !drift.lines.is_empty() {
                let lacking = run.lacking(&drift.key, &old.made_with);
                drift.notes.push(drift::caveat(old, &new).to_owned());
                drift.notes.extend((!lacking.is_empty()).then(|| {
                    format!("it was locked with `{}`, which this run lacks", lacking.flags())
                }));
            } else if older.is_none() {
                new.made_with = old.made_with.clone();
            }
        } else {
            drift.lines.push(format!("is new, with {}", count(new.layout.size, "byte")));
        }
        self.current.insert(drift.key.clone(), new);
        self.drifts.extend((!drift.lines.is_empty()).then_some(drift));
    }

    /// If the options hide some locked types, a sentence that says so and one that says what to do.
    pub fn hidden(&self, workspace: &Workspace) -> Option<(String, String)> {
        if self.hidden.is_empty() {
            return None;
        }
        let problem = format!(
            "this run can't see {} of {LOCK_FILE}: {}",
            count(self.hidden.len(), "type"),
            quoted(&self.hidden)
        );
        let flags = self.lacking.flags();
        let table = if workspace.members().len() > 1 { "workspace" } else { "package" };
        let saved = self
            .lacking
            .settings()
            .map(|settings| format!(", or save {settings} under [{table}.metadata.layout]"));
        Some((
            problem,
            format!(
                "pass `{flags}`{}; `cargo layout lock {flags}` drops any that are gone",
                saved.unwrap_or_default()
            ),
        ))
    }

    /// What the run didn't speak for, and what no lock can see.
    pub fn limits(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.out_of_scope.is_empty() {
            let flags = |key: &Key| {
                let is_plain = key.krate.is_library() && !self.current[key].made_with.tests;
                let crates = if is_plain { "" } else { " --all-targets" };
                format!("-p {} --target {}{crates}", key.krate.package, key.target)
            };
            let places: BTreeSet<_> = self.out_of_scope.iter().map(flags).collect();
            notes.push(format!(
                "not checked: {} in {LOCK_FILE} for other targets, packages or crates, within {}",
                count(self.out_of_scope.len(), "layout"),
                quoted(places)
            ));
        }
        for (types, kept) in [(&self.opaque, "names"), (&self.as_written, "spellings")] {
            if !types.is_empty() {
                let names = all_quoted(types);
                notes.push(format!("{LOCK_FILE} can't see into these field types, and has only their sizes and {kept}: {names}"));
            }
        }
        notes
    }
}
