//! Cargo's configuration for building a copy. It overrides the user's, which otherwise applies.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use toml_edit::{DocumentMut, Item, Table, value};

use super::Revision;
use super::manifests::entries;
use super::places::{Places, normalised};
use crate::project::cargo_config::{self, ConfigLayer};
use crate::project::workspace::{CARGO_LOCK, Workspace};

#[derive(Deserialize)]
struct CargoLock {
    #[serde(default)]
    package: BTreeSet<Locked>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Locked {
    name: String,
    version: String,
    /// `None` for a package that is found by its path.
    source: Option<String>,
}

impl CargoLock {
    fn read(path: &Path) -> Result<CargoLock> {
        let parse = || anyhow::Ok(toml_edit::de::from_str(&fs::read_to_string(path)?)?);
        parse().with_context(|| format!("couldn't read {}", path.display()))
    }
}

/// Loads the revision's versions of the configuration files that apply in the current directory.
/// Their base directories are those in the working tree.
pub fn load_revision_layers(places: &Places) -> Result<Vec<ConfigLayer>> {
    let current_directory = std::env::current_dir()?;
    let copies =
        Vec::from_iter(current_directory.ancestors().map_while(|path| places.in_copy(path)));
    let mut layers = Vec::new();
    for copy in copies.iter().rev() {
        layers.extend(cargo_config::load_directory(copy)?);
    }
    for layer in &mut layers {
        if let Some(original) = places.in_working_tree(&layer.base_directory) {
            layer.base_directory = original;
        }
    }
    Ok(layers)
}

/// Finds the lock file that the revision commits: at the path that `revision_layers` configure, at the
/// path of `working_tree_lock`, or in the root of `baseline`.
pub fn find_lock(
    baseline: &Workspace,
    places: &Places,
    revision_layers: &[ConfigLayer],
    working_tree_lock: &Path,
) -> Option<PathBuf> {
    let configured = cargo_config::find_in_layers(revision_layers, "resolver", "lockfile-path");
    let candidates = [
        configured.map(|(path, base_directory)| base_directory.join(path)),
        Some(working_tree_lock.to_owned()),
        places.in_working_tree(&baseline.root().join(CARGO_LOCK)),
    ];
    let mut copies = candidates.into_iter().flatten().map(|path| places.for_revision(&path));
    copies.find(|copy| copy.starts_with(&places.tree) && copy.is_file())
}

/// The configuration that overrides the user's in the baseline's build.
pub struct Overrides {
    pub document: DocumentMut,
    /// The packages that the configuration's `patch` gives by path.
    pub patch_directories: Vec<PathBuf>,
    /// Whether a vendored crate has the working tree's version and other contents, which Cargo can't detect.
    pub has_modified_vendored_crate: bool,
}

/// `layers` are all that apply, lowest precedence first. `lock` is the baseline's lock file.
pub fn build_overrides(
    revision: &Revision,
    places: &Places,
    layers: Vec<ConfigLayer>,
    working_tree_lock: &Path,
    lock: &Path,
) -> Result<Overrides> {
    let working_tree_packages = CargoLock::read(working_tree_lock)?;
    let baseline_packages = CargoLock::read(lock)?;
    let mut patch_directories = Vec::new();
    let mut config = DocumentMut::new();
    table_at(&mut config, &["resolver"]).insert("lockfile-path", value(&*lock.to_string_lossy()));
    table_at(&mut config, &["build"]).insert("warnings", value("allow"));
    // The working tree's vendored crates are used if they suffice, since their build is then shared.
    let has_other_packages = baseline_packages
        .package
        .difference(&working_tree_packages.package)
        .any(|package| package.source.is_some());
    let mut has_modified_vendored_crate = false;
    for ConfigLayer { base_directory: directory, mut document } in layers {
        for (registry, patches) in document.get_mut("patch").into_iter().flat_map(entries) {
            for (name, patch) in entries(patches) {
                make_absolute(patch, "path", &directory, places);
                patch_directories
                    .extend(patch.get("path").and_then(Item::as_str).map(PathBuf::from));
                table_at(&mut config, &["patch", &registry]).insert(&name, patch.clone());
            }
        }
        for (name, source) in document.get_mut("source").into_iter().flat_map(entries) {
            let vendor_directory = source
                .get("directory")
                .and_then(Item::as_str)
                .map(|path| normalised(&directory.join(path)));
            if let Some(path) = vendor_directory.filter(|path| places.is_copied(path)) {
                has_modified_vendored_crate |= revision.has_modified_file_in(&path)?;
            }
            if has_other_packages || has_modified_vendored_crate {
                make_absolute(source, "directory", &directory, places);
                table_at(&mut config, &["source"]).insert(&name, source.clone());
            }
        }
        for (name, variable) in document.get_mut("env").into_iter().flat_map(entries) {
            if variable.get("relative").and_then(Item::as_bool) == Some(true) {
                make_absolute(variable, "value", &directory, places);
                table_at(&mut config, &["env"]).insert(&name, variable.clone());
            }
        }
    }
    Ok(Overrides { document: config, patch_directories, has_modified_vendored_crate })
}

fn table_at<'a>(root: &'a mut Table, keys: &[&str]) -> &'a mut Table {
    keys.iter().fold(root, |table, key| {
        table
            .entry(key)
            .or_insert_with(toml_edit::table)
            .as_table_mut()
            .expect("only tables are put on the way")
    })
}

fn make_absolute(table: &mut Item, key: &str, directory: &Path, places: &Places) {
    if let Some(item) = table.as_table_like_mut().and_then(|table| table.get_mut(key))
        && let Some(path) = item.as_str()
    {
        *item = value(&*places.for_revision(&directory.join(path)).to_string_lossy());
    }
}
