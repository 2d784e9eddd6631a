//! Rewriting the baseline's checkout: path dependencies and symbolic links are redirected, and lints disabled.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, InlineTable, Item, value};
use walkdir::WalkDir;

use super::places::{Places, normalised};
use crate::project::workspace::MANIFEST;

/// The manifests in a copy.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifests {
    /// By package name. Tests and templates repeat names, and then the outermost manifest counts.
    pub by_name: BTreeMap<String, PathBuf>,
    /// By a manifest's directory, the directories of its path dependencies and patches.
    path_dependencies: BTreeMap<PathBuf, Vec<PathBuf>>,
}

impl Manifests {
    /// Returns the directories `roots`, and those that path dependencies lead to from there.
    pub fn find_reachable<'a>(
        &'a self,
        roots: impl Iterator<Item = &'a Path>,
    ) -> BTreeSet<&'a Path> {
        let mut reachable = BTreeSet::new();
        let mut pending = Vec::from_iter(roots);
        while let Some(directory) = pending.pop() {
            if reachable.insert(directory) {
                let dependencies = self.path_dependencies.get(directory).into_iter().flatten();
                pending.extend(dependencies.map(PathBuf::as_path));
            }
        }
        reachable
    }

    fn add_package(&mut self, name: &str, manifest: &Path) {
        let outermost = self.by_name.entry(name.to_owned()).or_insert_with(|| manifest.to_owned());
        if outermost.iter().count() > manifest.iter().count() {
            *outermost = manifest.to_owned();
        }
    }
}

/// Points each path dependency at its copy, or at the original if the revision has none.
pub fn redirect_dependencies(places: &Places) -> Result<Manifests> {
    let mut manifests = Manifests::default();
    for file in WalkDir::new(&places.tree) {
        let file = file?;
        if file.file_type().is_symlink() {
            redirect_link(file.path(), places)?;
        }
        // Cargo verifies the checksum of a vendored crate's manifest, and ignores its paths and lints.
        if file.file_name() != MANIFEST
            || !file.file_type().is_file()
            || file.path().with_file_name(".cargo-checksum.json").exists()
        {
            continue;
        }
        // Tests keep broken manifests, and Cargo reports one that the build needs.
        let bytes = fs::read(file.path())?;
        let Ok(mut manifest) = String::from_utf8_lossy(&bytes).parse::<DocumentMut>() else {
            log::debug!("skipped the invalid manifest {}", file.path().display());
            continue;
        };
        if let Some(name) =
            manifest.get("package").and_then(|package| package.get("name")?.as_str())
        {
            manifests.add_package(name, file.path());
        }
        let directory = file.path().with_file_name("");
        let dependencies = manifests.path_dependencies.entry(directory.clone()).or_default();
        allow_all_lints(&mut manifest);
        for item in dependency_paths(manifest.as_item_mut()) {
            let Some(path) = item.as_str() else { continue };
            let written = normalised(&directory.join(path));
            let original =
                places.in_working_tree(&directory).context("a manifest is outside the checkout")?;
            let intended = places.for_revision(&original.join(path));
            if intended != written {
                *item = value(&*intended.to_string_lossy());
            }
            dependencies.push(intended);
        }
        fs::write(file.path(), manifest.to_string())?;
    }
    Ok(manifests)
}

/// Points the symbolic link at `link` to the copy of its target, if that is an absolute path in the repository.
fn redirect_link(link: &Path, places: &Places) -> Result<()> {
    #[cfg(unix)]
    if let Some(copy) = places.in_copy(&fs::read_link(link)?).filter(|copy| copy.exists()) {
        fs::remove_file(link)?;
        std::os::unix::fs::symlink(copy, link)?;
    }
    // Git for Windows checks a link out as a plain file by default.
    #[cfg(not(unix))]
    let _ = (link, places);
    Ok(())
}

/// Replaces the lint levels of `manifest`. `--cap-lints` doesn't apply to Cargo's own lints, and some
/// of those are denied by default.
fn allow_all_lints(manifest: &mut DocumentMut) {
    let cargo_lints = InlineTable::from_iter([("default", "allow")]);
    let lints = value(InlineTable::from_iter([("cargo", cargo_lints)]));
    if let Some(workspace) = manifest.get_mut("workspace").and_then(Item::as_table_like_mut) {
        workspace.insert("lints", lints.clone());
    }
    if manifest.contains_key("package") {
        manifest.insert("lints", lints);
    }
}

/// The `path` of each dependency and patch within a table.
fn dependency_paths(table: &mut Item) -> Vec<&mut Item> {
    let mut paths = Vec::new();
    for (key, item) in entries(table) {
        let lists = match &*key {
            "workspace" => {
                paths.extend(dependency_paths(item));
                continue;
            }
            "target" => {
                paths.extend(entries(item).flat_map(|(_, target)| dependency_paths(target)));
                continue;
            }
            "patch" => entries(item).map(|(_, list)| list).collect(),
            key if key == "replace" || key.ends_with("dependencies") => vec![item],
            _ => continue,
        };
        let dependencies = lists.into_iter().flat_map(entries);
        paths.extend(
            dependencies
                .filter_map(|(_, dependency)| dependency.as_table_like_mut()?.get_mut("path")),
        );
    }
    paths
}

pub fn entries(table: &mut Item) -> impl Iterator<Item = (String, &mut Item)> {
    let entries = table.as_table_like_mut().into_iter().flat_map(|table| table.iter_mut());
    entries.map(|(key, item)| (key.get().to_owned(), item))
}
