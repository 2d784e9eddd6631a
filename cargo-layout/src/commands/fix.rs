//! `cargo layout fix`.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail};

use super::gather::HeaderOptions;
use super::headers;
use super::messages::Messages;
use crate::analysis::enclosing;
use crate::analysis::order::reordered;
use crate::facts::{self, Build};
use crate::model::{Entry, Failure, Inventory, TypeDef};
use crate::project::Workspace;
use crate::rewrite::git::Tree;
use crate::rewrite::{FilePlan, Rewrite, Ties, apply, plan};
use crate::terminal;

#[derive(clap::Args)]
pub struct Options {
    /// Write nothing, and print the diff
    #[arg(long)]
    dry_run: bool,
    /// Reorder even where the program may then behave differently
    #[arg(long)]
    allow_meaning_change: bool,
    /// Fix even with uncommitted changes
    #[arg(long)]
    allow_dirty: bool,
    /// Fix even outside a Git repository
    #[arg(long)]
    allow_no_vcs: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    // Before Cargo runs, since it may update its own lock file.
    let tree = Tree::inspect(workspace.root());
    let build = Build::check(workspace, &mut Messages::Shown)?;
    let inventories = facts::derived(&build)?;
    let mut plans = plan(workspace, &build.generated, &inventories, options.allow_meaning_change)?;
    let baseline = Baseline::of(workspace, &inventories, &plans)?;
    if let Some(baseline) = &baseline {
        let mut ties = baseline.ties()?;
        if options.allow_meaning_change {
            ties.unions.clear();
        }
        ties.apply(&mut plans);
    }
    let rewrites: Vec<_> = plans.into_iter().filter_map(rewrite).collect();
    let Some(baseline) = baseline.filter(|_| !rewrites.is_empty()) else {
        terminal::status("Finished", "with nothing reordered");
        return Ok(());
    };
    if options.dry_run {
        let diffs = rewrites
            .iter()
            .map(|rewrite| terminal::diff(&rewrite.shown, &rewrite.before, &rewrite.after));
        return Ok(terminal::result(&diffs.collect::<String>())?);
    }
    if !options.allow_no_vcs {
        tree.require_recoverable(
            rewrites.iter().map(|rewrite| &*rewrite.path),
            options.allow_dirty,
        )?;
    }
    apply(workspace.root(), &rewrites, || baseline.require_no_worse())?;
    rewrites
        .iter()
        .flat_map(|rewrite| &rewrite.fixed)
        .for_each(|line| terminal::status("Reordered", line));
    Ok(())
}

/// The members that a rewrite would affect, as they build before it. Only generating their code
/// finds an index past the new size, or a union that a generic type makes.
struct Baseline {
    affected: Workspace,
    build: Build,
    inventories: Vec<Inventory>,
}

impl Baseline {
    /// `None` if nothing would be rewritten.
    fn of(
        workspace: &Workspace,
        inventories: &[Inventory],
        plans: &[FilePlan<'_>],
    ) -> Result<Option<Baseline>> {
        let structs = plans.iter().flat_map(|file| &file.structs);
        let changed: HashSet<_> =
            structs.filter(|planned| planned.outcome.is_ok()).map(|planned| planned.span).collect();
        let mut packages = BTreeSet::new();
        for inventory in inventories {
            let is_changed = |entry: &&Entry| {
                inventory.def(entry).span.as_ref().is_some_and(|span| changed.contains(span))
            };
            packages.extend(
                inventory
                    .entries
                    .iter()
                    .filter(is_changed)
                    .filter_map(|entry| Some(&*entry.krate.as_ref()?.package)),
            );
        }
        if packages.is_empty() {
            return Ok(None);
        }
        let affected = workspace.with_dependents(packages.into_iter())?;
        let build = Build::with_debug_info(&affected, &mut Messages::Shown).context(
            "a member that depends on the change doesn't build as it is, so nothing was rewritten",
        )?;
        if build.require_code().is_err() {
            terminal::warning(
                "some code doesn't compile for this target as it is, so the new order is only type-checked there",
            );
        }
        let inventories = facts::with_debug_info(&build)?;
        let failures =
            inventories.iter().flat_map(|inventory| inventory.describe_failed_gaps(|_| true));
        failures.for_each(terminal::warning);
        Ok(Some(Baseline { affected, build, inventories }))
    }

    fn ties(&self) -> Result<Ties> {
        let mirrors = headers::check(&self.affected, &HeaderOptions::default(), &self.build)
            .context("the saved headers say which structs must keep their order")?;
        let c_type = |def: &TypeDef| mirrors.mirrored.get(def.span.as_ref()?).cloned();
        Ok(Ties {
            in_mirrors: self
                .inventories
                .iter()
                .flat_map(|inventory| enclosing::within(inventory, c_type))
                .collect(),
            unions: self.inventories.iter().flat_map(enclosing::unions).collect(),
            mirrors: mirrors.mirrored,
        })
    }

    fn require_no_worse(&self) -> Result<()> {
        let after = Build::with_debug_info(&self.affected, &mut Messages::Shown)?;
        after.require_code_of(&self.build)?;
        let mut known = HashMap::<_, usize>::new();
        for (rule, _) in failures(&self.build)? {
            *known.entry(rule).or_default() += 1;
        }
        for (rule, failure) in failures(&after)? {
            match known.get_mut(&rule) {
                Some(left @ 1..) => *left -= 1,
                _ => bail!(
                    "it breaks the rule `{}` at {}: {}",
                    failure.written,
                    failure.span,
                    failure.headline
                ),
            }
        }
        Ok(())
    }
}

/// Each broken rule, under a target, an owner and a text that a rewrite doesn't change.
fn failures(build: &Build) -> Result<Vec<([String; 3], Failure)>> {
    let mut all = Vec::new();
    let mut add = |target: &str, owner: &str, failure: &Failure| {
        all.push(([target.to_owned(), owner.to_owned(), failure.written.clone()], failure.clone()));
    };
    for inventory in facts::derived(build)? {
        for entry in &inventory.entries {
            entry.failures.iter().for_each(|failure| add(&inventory.target, &entry.path, failure));
        }
        inventory
            .assertions
            .iter()
            .for_each(|(krate, failure)| add(&inventory.target, &krate.package, failure));
    }
    facts::unlisted_failures(build)?
        .iter()
        .for_each(|(krate, failure)| add("", &krate.package, failure));
    Ok(all)
}

fn rewrite(FilePlan { path, lines, structs }: FilePlan<'_>) -> Option<Rewrite> {
    let before = lines.text;
    let mut after = String::new();
    let mut copied = 0;
    let mut fixed = Vec::new();
    for planned in &structs {
        let name = planned.path;
        let span = planned.span;
        let def = planned.layouts[0];
        match &planned.outcome {
            Ok(change) => {
                after.extend([&before[copied..change.bytes.start], &change.replacement]);
                copied = change.bytes.end;
                fixed.push(format!(
                    "{name} at {span}, from {} to {} bytes",
                    def.size,
                    reordered(def, &change.order).size
                ));
            }
            Err(obstacle) => {
                terminal::warning(format_args!("{span}: skipped `{name}`: {obstacle}"))
            }
        }
    }
    after += &before[copied..];
    let shown = structs.first()?.span.file.display().to_string();
    (!fixed.is_empty()).then_some(Rewrite { path, shown, before, after, fixed })
}
