//! Matching the findings to what Cargo compiled, so that each selected crate counts exactly once.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Artifact, Package, PackageId, Target};

use super::findings::Findings;
use crate::model::Crate;
use crate::project::{Invocation, Workspace, crate_of};

/// One run of rustc on one of the workspace's crates.
pub struct Unit {
    pub findings: Findings,
    pub krate: Crate,
    /// Otherwise it is only a dependency, or another copy of a selected crate.
    pub is_selected: bool,
    /// The crate's name in paths.
    pub name: String,
    pub features: BTreeSet<String>,
    /// Whether its package is a proc macro, which is built for the host whatever the target.
    pub is_proc_macro: bool,
}

/// What Cargo said of the workspace's crates in one run.
#[derive(Default)]
pub struct Compiled {
    pub artifacts: Vec<Artifact>,
    pub findings: Vec<(PackageId, Target, Findings)>,
    /// Whether Cargo sent its last message.
    pub is_finished: bool,
}

impl Unit {
    fn new(package: &Package, target: &Target, findings: Findings) -> Unit {
        Unit {
            findings,
            krate: crate_of(package, target),
            is_selected: false,
            name: target.name.replace('-', "_"),
            features: BTreeSet::new(),
            is_proc_macro: package.targets.iter().any(Target::is_proc_macro),
        }
    }
}

pub fn of(workspace: &Workspace, invocation: &Invocation, compiled: Compiled) -> Result<Vec<Unit>> {
    let members: HashMap<_, _> =
        workspace.members().iter().map(|member| (&member.id, member)).collect();
    let mut units = Vec::new();
    let mut checked = HashMap::new();
    for (id, target, findings) in compiled.findings {
        match members.get(&id) {
            Some(package) if findings.is_linked => {
                units.push(Unit::new(package, &target, findings))
            }
            _ => drop(checked.insert(findings.output.clone(), findings)),
        }
    }
    for artifact in compiled.artifacts {
        let Some(package) = members.get(&artifact.package_id) else { continue };
        // A crate that the build itself runs has other outputs too, and its findings were taken above.
        let [output] = &*artifact.filenames else { continue };
        if output.extension() != Some("rmeta") {
            continue;
        }
        let findings = output.file_name().and_then(|name| checked.remove(name)).with_context(|| {
            format!(
                "`{}` of the package `{}` didn't report its layouts; does another rustc wrapper hide them?",
                artifact.target.name, package.name
            )
        })?;
        units.push(Unit {
            is_selected: invocation.selects(package, &artifact.target, findings.as_test),
            features: artifact.features.into_iter().collect(),
            ..Unit::new(package, &artifact.target, findings)
        });
    }
    if let Some(output) = checked.keys().next() {
        bail!("Cargo reported no artifact for {output}, which rustc checked");
    }
    Ok(units)
}

/// Cargo checks a library again for a proc macro or a test that needs it built otherwise. The copy
/// that counts is the one that neither uses. The units are those of one target.
pub fn select_one_of_each(units: &mut [Unit]) -> Result<()> {
    let for_host = used_by(units, |unit| unit.is_proc_macro);
    let for_tests = used_by(units, |unit| unit.findings.as_test);
    let rank =
        |unit: &Unit| [&for_host, &for_tests].map(|used| used.contains(&unit.findings.output));
    let identity = |unit: &Unit| (unit.is_selected, unit.krate.clone(), unit.findings.as_test);
    units.sort_by_cached_key(|unit| (identity(unit), rank(unit), unit.findings.output.clone()));
    for copies in units.chunk_by_mut(|a, b| a.is_selected && identity(a) == identity(b)) {
        let Some((chosen, others)) = copies.split_first_mut() else { continue };
        for other in others {
            ensure!(
                rank(other) != rank(chosen) || other.features == chosen.features,
                "Cargo checked `{}` twice, with different features; select it alone with --package",
                chosen.name
            );
            other.is_selected = false;
        }
    }
    Ok(())
}

/// The outputs that these units use, at any depth.
fn used_by(units: &[Unit], is_root: fn(&Unit) -> bool) -> HashSet<String> {
    let by_output: HashMap<_, _> = units.iter().map(|unit| (&unit.findings.output, unit)).collect();
    let mut used = HashSet::new();
    let mut pending: Vec<_> = units.iter().filter(|unit| is_root(unit)).collect();
    while let Some(unit) = pending.pop() {
        let new = unit.findings.uses.iter().filter(|&output| used.insert(output.clone()));
        pending.extend(new.filter_map(|output| by_output.get(output)));
    }
    used
}
