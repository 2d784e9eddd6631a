//! `cargo layout lock`.

use std::fs::File;

use anyhow::{Context, Result, bail, ensure};

use super::messages::Messages;
use super::warnings::{warn_of_failures, warn_of_omissions};
use crate::analysis::lock::{Comparison, Drift, compare, require_targets};
use crate::facts::{self, Build};
use crate::files;
use crate::model::{LOCK_FILE, Lock};
use crate::project::{MANIFEST, Workspace};
use crate::store::lock_file;
use crate::terminal::{self, BOLD};
use crate::words::count;

#[derive(clap::Args)]
pub struct Options {
    /// Write nothing, and fail if a layout differs from the lock
    #[arg(long)]
    check: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    // A lock that can't be used shouldn't wait for a build to say so.
    let exists = lock_file::read(workspace.root())?.is_some();
    ensure!(
        exists || !options.check,
        "there is no {LOCK_FILE} in the workspace's root; run `cargo layout lock` and commit it"
    );
    let inventories = facts::derived(&Build::check(workspace, &mut Messages::Shown)?)?;
    inventories.iter().for_each(warn_of_omissions);
    warn_of_failures(&inventories);
    // Another run may have written meanwhile. The lock file is replaced whole, so it can't be the
    // file that the runs take turns by.
    let manifest = File::open(workspace.root().join(MANIFEST))?;
    manifest
        .lock()
        .with_context(|| format!("couldn't wait for other runs to finish with {LOCK_FILE}"))?;
    let stored = lock_file::read(workspace.root())?;
    if options.check {
        stored.iter().try_for_each(|stored| require_targets(stored, &inventories))?;
    } else {
        files::remove_stale_temporaries_of(&workspace.root().join(LOCK_FILE))?;
    }
    let comparison = compare(workspace, stored.as_ref().unwrap_or(&Lock::new()), &inventories);
    let Comparison { current, drifts, is_outdated, .. } = &comparison;
    ensure!(
        !current.is_empty() || !drifts.is_empty(),
        "there is nothing to lock, as {LOCK_FILE} records the types that have the derive; \
         add layout-report to the dependencies, and put #[derive(layout_report::LayoutReport)] on a type"
    );
    if stored.is_some() {
        terminal::result(&drifts.iter().map(describe).collect::<String>())?;
    }
    comparison.limits().iter().for_each(terminal::note);
    match comparison.hidden(workspace) {
        Some((problem, help)) if options.check => bail!("{problem}\nhelp: {help}"),
        Some((problem, help)) => {
            terminal::warning(format_args!("{problem}; they stay as they were\nhelp: {help}"))
        }
        None => {}
    }
    if options.check && !drifts.is_empty() {
        bail!(
            "{LOCK_FILE} differs for {}; if that is meant, run `cargo layout lock` and commit it",
            count(drifts.len(), "type")
        );
    }
    if options.check && *is_outdated {
        terminal::note(format_args!(
            "{LOCK_FILE} is of an older version, which records less; `cargo layout lock` upgrades it"
        ));
    }
    if options.check || stored.as_ref() == Some(current) {
        terminal::status("Fresh", format_args!("{LOCK_FILE} matches"));
        return Ok(());
    }
    lock_file::write(workspace.root(), current)?;
    terminal::status("Locked", format_args!("{} in {LOCK_FILE}", count(current.len(), "layout")));
    Ok(())
}

fn describe(Drift { key, lines, notes, .. }: &Drift) -> String {
    let lines = lines
        .iter()
        .map(|line| format!("  {line}\n"))
        .chain(notes.iter().map(|note| format!("  note: {note}\n")));
    let krate =
        if key.krate.is_library() { String::new() } else { format!(" ({})", key.krate.name) };
    format!("{BOLD}{}{BOLD:#}{krate} on {}\n{}", key.path, key.target, lines.collect::<String>())
}
