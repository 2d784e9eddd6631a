//! Building the working tree and a Git revision, and capturing a snapshot of each for every target.

use std::fs;
use std::path::Path;
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use super::messages::Messages;
use crate::analysis::diff::Both;
use crate::analysis::growth;
use crate::facts::{self, Build};
use crate::files::{ignore_not_found, read_text};
use crate::model::{BlindSpot, Origin, Snapshot};
use crate::project::{BaselineLock, Checkout, Revision, Workspace};
use crate::terminal;
use crate::threads::join_thread;

/// Returns the snapshots of `revision` and of `workspace` for each of the latter's targets. With
/// `lists_foreign`, they include other crates' types that are made of the user's.
pub fn capture_snapshots(
    workspace: &Workspace,
    revision: &Revision,
    lists_foreign: bool,
) -> Result<Vec<Both<Snapshot>>> {
    let baseline_lock = BaselineLock::new(revision, workspace)?;
    let name = revision.described();
    let (build, checkout) = thread::scope(|scope| {
        let checkout = scope.spawn(|| baseline_lock.check_out(workspace));
        (build_with_debug_info(workspace), join_thread(checkout))
    });
    let build = &build?;
    let checkout = checkout.with_context(|| format!("the revision {name} can't be checked out"))?;
    let (new, old) = thread::scope(|scope| {
        let new = scope.spawn(|| capture_build(build, workspace.root(), lists_foreign));
        let old = capture_baseline(checkout, workspace, build, &name, lists_foreign);
        (join_thread(new), old)
    });
    let (new, mut old) = (new?, old?);
    let pair_by_target = |new: Snapshot| {
        let old = old.extract_if(.., |old| old.target == new.target).next();
        Both { old: old.unwrap_or_else(|| Snapshot::without_crates(&new.target)), new }
    };
    Ok(new.into_iter().map(pair_by_target).collect())
}

fn build_with_debug_info(workspace: &Workspace) -> Result<Build> {
    let build = Build::with_debug_info(workspace, &mut Messages::Shown)?;
    build.require_code()?;
    Ok(build)
}

/// Returns a snapshot for each target of `build`, whose workspace is at `root`.
fn capture_build(build: &Build, root: &Path, lists_foreign: bool) -> Result<Vec<Snapshot>> {
    let mut snapshots = Vec::new();
    for mut inventory in facts::with_debug_info(build)? {
        ensure!(
            inventory.origin != Origin::Derive || !build.has_incompatible_derive(),
            "the revision's version of layout-report can't be read, and {} has no DWARF to compare instead; pass a `-gnu` target",
            inventory.target
        );
        if lists_foreign {
            inventory.list_foreign();
        }
        let mut snapshot = growth::snapshot(&inventory);
        let own_types = snapshot.types.iter().filter(|outline| outline.is_users());
        for span in own_types.filter_map(|outline| outline.span.as_ref()) {
            if !snapshot.sources.contains_key(&span.file) && root.join(&span.file).is_file() {
                snapshot.sources.insert(span.file.clone(), read_text(&root.join(&span.file))?);
            }
        }
        snapshots.push(snapshot);
        // The process ends soon, and many types take long to free.
        std::mem::forget(inventory);
    }
    Ok(snapshots)
}

/// Builds `checkout`, which is the revision `name`, and returns a snapshot for each of its targets.
fn capture_baseline(
    mut checkout: Checkout<'_>,
    working_tree: &Workspace,
    working_tree_build: &Build,
    name: &str,
    lists_foreign: bool,
) -> Result<Vec<Snapshot>> {
    let baseline = checkout.configure(working_tree);
    let baseline = baseline.with_context(|| format!("the revision {name} can't be built"))?;
    let Some(baseline) = baseline else { return Ok(Vec::new()) };
    if !checkout.is_reused() {
        terminal::status("Building", format_args!("the revision {name}"));
    }
    let build = build_with_debug_info(&baseline)
        .with_context(|| format!("the revision {name} doesn't build from its committed files"))?;
    let outputs = build.list_outputs_within(&checkout.places.tree);
    let working_tree_outputs = working_tree_build.list_outputs_within(working_tree.root());
    let shared = Vec::from_iter(outputs.intersection(&working_tree_outputs));
    if let Some(first) = shared.first() {
        // Cargo would treat the revision's files as fresh artifacts of the working tree.
        shared.iter().try_for_each(|file| ignore_not_found(fs::remove_file(file)).map(drop))?;
        bail!("Cargo wrote {} for both the revision and the working tree", first.display());
    }
    let mut snapshots = capture_build(&build, baseline.root(), lists_foreign)?;
    let working_tree_input = find_working_tree_input(&build, &checkout)?;
    for snapshot in &mut snapshots {
        for span in snapshot.types.iter_mut().filter_map(|outline| outline.span.as_mut()) {
            if let Some(original) = checkout.places.in_working_tree(&span.file) {
                span.file = original;
            }
        }
        let file =
            working_tree_input.map(|file| file.strip_prefix(working_tree.root()).unwrap_or(file));
        snapshot.blind_spots.extend(file.map(|file| BlindSpot::WorkingTreeFile(file.into())));
    }
    checkout.save_state(&outputs, build.has_compiled)?;
    Ok(snapshots)
}

/// Finds a file of the working tree that `build` read in place of a different one in `checkout`.
fn find_working_tree_input<'a>(
    build: &'a Build,
    checkout: &Checkout<'_>,
) -> Result<Option<&'a Path>> {
    let places = &checkout.places;
    // A manifest stands for all the files of its package.
    if let Some(manifest) = build.list_local_manifests().find(|manifest| places.is_copied(manifest))
    {
        return Ok(Some(manifest));
    }
    for file in build.list_absolute_inputs().filter(|file| file.is_file() && places.is_copied(file))
    {
        if fs::read(file)? != fs::read(places.for_revision(file))? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}
