//! `--all-types`: which build to run for it, and when it stands in for the derive.

mod inventory;
mod reconcile;

use anyhow::{Result, ensure};

pub(super) use self::inventory::index;
use self::inventory::{Depth, inventory};
use super::cargo::{Build, Listener};
use super::derive;
use crate::model::Inventory;
use crate::project::Workspace;

pub fn all_types(workspace: &Workspace, listener: &mut dyn Listener) -> Result<Vec<Inventory>> {
    with_debug_info(&built(workspace, listener)?)
}

/// The derive's layouts, or all types if it gives none. Only the compiler can say which holds, so
/// the source is a hint at the build to try first.
pub fn derived_or_all_types(
    workspace: &Workspace,
    listener: &mut dyn Listener,
) -> Result<Vec<Inventory>> {
    if !workspace.can_use_the_derive() {
        return all_types(workspace, listener);
    }
    let could_have_dwarf = require_dwarf_for(workspace).is_ok();
    let checks_first = !could_have_dwarf || workspace.mentions_the_derive();
    let build =
        if checks_first { Build::check(workspace, listener)? } else { built(workspace, listener)? };
    let derived = derive::derived(&build)?;
    let has_derive =
        |found: &Inventory| !found.entries.is_empty() || !found.without_instances.is_empty();
    if derived.iter().any(has_derive)
        || !could_have_dwarf
        || build.units.keys().any(|target| !has_dwarf(target))
    {
        Ok(derived)
    } else if checks_first {
        all_types(workspace, listener)
    } else {
        with_debug_info(&build)
    }
}

fn built(workspace: &Workspace, listener: &mut dyn Listener) -> Result<Build> {
    require_dwarf_for(workspace)?;
    let build = Build::with_debug_info(workspace, listener)?;
    build.units.keys().try_for_each(|target| require_dwarf(target))?;
    build.require_code()?;
    Ok(build)
}

/// Fails if one of the targets that the options name writes no DWARF.
pub fn require_dwarf_for(workspace: &Workspace) -> Result<()> {
    let invocations = workspace.invocations();
    invocations.iter().flat_map(|run| run.options.targets_or_host()).try_for_each(require_dwarf)
}

/// On a target that has no DWARF, these are the derive's layouts alone.
pub fn with_debug_info(build: &Build) -> Result<Vec<Inventory>> {
    read_inventories(build, Depth::Layouts)
}

/// The same with each field's whole type. After a plain check, these are the derive's layouts alone.
pub fn with_whole_types(build: &Build) -> Result<Vec<Inventory>> {
    read_inventories(build, Depth::WholeTypes)
}

fn read_inventories(build: &Build, depth: Depth) -> Result<Vec<Inventory>> {
    build.units.keys().map(|target| inventory(build, target, depth)).collect()
}

/// Whether one of the targets that the options name writes DWARF.
pub fn any_has_dwarf(workspace: &Workspace) -> bool {
    workspace.invocations().iter().flat_map(|run| run.options.targets_or_host()).any(has_dwarf)
}

pub fn has_dwarf(target: &str) -> bool {
    !target.ends_with("-msvc") && !target.ends_with("-uefi")
}

pub fn require_dwarf(target: &str) -> Result<()> {
    let arch = target.split('-').next().unwrap_or_default();
    let other = format!("{arch}-pc-windows-{}", if arch == "aarch64" { "gnullvm" } else { "gnu" });
    ensure!(
        has_dwarf(target),
        "--all-types reads DWARF, which MSVC targets such as {target} don't write; run `rustup target add {other}` \
         and pass `--target {other}`, which needs no linker, or put the derive on the types"
    );
    Ok(())
}
