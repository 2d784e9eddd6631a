//! The checkout of a revision, prepared so that Cargo can build it beside the working tree.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::places::Places;
use super::store::{BaselineStore, CheckoutState};
use super::{Revision, checkout, config, manifests};
use crate::files::{ignore_not_found, remove_directory_if_present};
use crate::hash::compute_stable_hash;
use crate::logging::LogCommand;
use crate::project::workspace::{CARGO_LOCK, MANIFEST, Workspace};
use crate::project::{CargoConfig, cargo, identify_tool};
use crate::terminal;

const CONFIG_FILE: &str = "config.toml";
/// The lock file as it was before Cargo could update the copy.
const ORIGINAL_LOCK: &str = "Cargo.lock.original";
/// The baseline's target directory, where it can't share the working tree's.
const SEPARATE_TARGET_DIRECTORY: &str = "separate";

/// The store, reserved for one revision.
pub struct BaselineLock<'a> {
    revision: &'a Revision,
    store: BaselineStore,
    key: u64,
    /// `None` unless the store has this revision.
    state: Option<CheckoutState>,
}

/// A revision's files.
pub struct Checkout<'a> {
    revision: &'a Revision,
    pub places: Places,
    /// `None` if the revision has no manifest for the selected packages.
    workspace: Option<Workspace>,
    store: BaselineStore,
    state: CheckoutState,
    is_reused: bool,
}

impl<'a> BaselineLock<'a> {
    /// Waits for any other `diff`. It may clean the members' artifacts, so it must precede both builds.
    pub fn new(revision: &'a Revision, working_tree: &Workspace) -> Result<BaselineLock<'a>> {
        let store = BaselineStore::lock(&working_tree.ensure_tool_directory()?)?;
        let key = compute_stable_hash((&revision.repository, &revision.commit, identify_tool()?));
        let state = store.load_state(key)?;
        if state.is_none() && store.has_too_many_artifacts()? {
            clean_members(working_tree)?;
            remove_directory_if_present(&store.directory.join(SEPARATE_TARGET_DIRECTORY))?;
            store.clear_artifact_records()?;
        }
        Ok(BaselineLock { revision, store, key, state })
    }

    /// Writes the revision's files, unless the store has them unmodified, and reads its workspace.
    pub fn check_out(self, working_tree: &Workspace) -> Result<Checkout<'a>> {
        let BaselineLock { revision, store, key, mut state } = self;
        let places = Places { repository: revision.repository.clone(), tree: store.tree() };
        if let Some(CheckoutState { tree_hash, .. }) = state
            && tree_hash != store.hash_tree()?
        {
            state = None;
        }
        let is_reused = state.is_some();
        let state = match state {
            Some(state) => state,
            None => {
                store.clear_checkout()?;
                let index = store.checkout_directory().join("index");
                checkout::write(&revision.repository, &revision.commit, &places.tree, &index)?;
                let manifests = manifests::redirect_dependencies(&places)?;
                CheckoutState { key, tree_hash: 0, manifests }
            }
        };
        // The workspace may have been in another directory.
        let at_root = places.in_copy(&working_tree.root().join(MANIFEST));
        let by_name = || {
            let mut selected = working_tree.selected();
            selected.find_map(|package| state.manifests.by_name.get(&**package.name).cloned())
        };
        let manifest = at_root.filter(|manifest| manifest.is_file()).or_else(by_name);
        let config_file = store.checkout_directory().join(CONFIG_FILE);
        let workspace =
            manifest.map(|manifest| working_tree.at(manifest, &config_file)).transpose()?;
        Ok(Checkout { revision, places, workspace, store, state, is_reused })
    }
}

impl Checkout<'_> {
    /// Whether the files are those that an earlier run built.
    pub fn is_reused(&self) -> bool {
        self.is_reused
    }

    /// Returns the revision's workspace with the selection of `working_tree`, or `None` if it has none
    /// of those crates. Cargo must have run in `working_tree`, whose lock file may be needed.
    pub fn configure(&mut self, working_tree: &Workspace) -> Result<Option<Workspace>> {
        let Some(mut baseline) = self.workspace.take() else { return Ok(None) };
        let Checkout { places, store, state, .. } = &*self;
        let directory = store.checkout_directory();
        let user_config = CargoConfig::load(&working_tree.options.config)?;
        let revision_layers = config::load_revision_layers(places)?;
        let working_tree_lock =
            user_config.lockfile_path().unwrap_or_else(|| working_tree.root().join(CARGO_LOCK));
        let own_lock = config::find_lock(&baseline, places, &revision_layers, &working_tree_lock);
        let lock = copy_lock(own_lock.as_ref().unwrap_or(&working_tree_lock), &directory)?;
        let layers = [user_config.files, revision_layers, user_config.arguments].concat();
        let overrides =
            config::build_overrides(self.revision, places, layers, &working_tree_lock, &lock)?;
        fs::write(directory.join(CONFIG_FILE), overrides.document.to_string())?;
        // Cargo names the artifacts of a package in the workspace's directory by its relative path,
        // and only a member's by the wrapper too. A non-member's would replace the working tree's.
        let members = baseline.members().iter().map(|member| member.manifest_path.as_std_path());
        let members = Vec::from_iter(members.filter_map(Path::parent));
        let roots = members.iter().copied().chain([baseline.root()]);
        let roots = roots.chain(overrides.patch_directories.iter().map(PathBuf::as_path));
        let is_non_member = |directory: &&Path| {
            directory.starts_with(baseline.root())
                && *directory != baseline.root()
                && !members.contains(directory)
        };
        let non_member = state.manifests.find_reachable(roots).into_iter().find(is_non_member);
        let separate_directory = store.directory.join(SEPARATE_TARGET_DIRECTORY);
        if overrides.has_modified_vendored_crate && !self.is_reused {
            // Cargo would treat another revision's build of the same version as fresh.
            remove_directory_if_present(&separate_directory)?;
        }
        if non_member.is_some() || overrides.has_modified_vendored_crate {
            log::debug!("the baseline is built in {}", separate_directory.display());
            baseline.options.target_dir = Some(separate_directory);
        }
        Ok(baseline.selecting_as(working_tree))
    }

    /// Keeps the checkout for the next run, after a successful build that wrote `outputs`.
    pub fn save_state(mut self, outputs: &BTreeSet<PathBuf>, has_compiled: bool) -> Result<()> {
        self.store.record_artifacts(outputs)?;
        // A build script may have written to its package's directory.
        if has_compiled || !self.is_reused {
            self.state.tree_hash = self.store.hash_tree()?;
            self.store.save_state(&self.state)?;
        }
        Ok(())
    }
}

/// Copies the lock file `source` into `directory`, where Cargo may update it, and returns the copy's path.
fn copy_lock(source: &Path, directory: &Path) -> Result<PathBuf> {
    let contents =
        fs::read(source).with_context(|| format!("couldn't read {}", source.display()))?;
    let lock = directory.join(CARGO_LOCK);
    let original = directory.join(ORIGINAL_LOCK);
    if !lock.is_file() || ignore_not_found(fs::read(&original))?.as_ref() != Some(&contents) {
        fs::write(&lock, &contents)?;
        fs::write(original, contents)?;
    }
    Ok(lock)
}

/// Has Cargo remove the members' artifacts from the tool's directory, for every revision.
fn clean_members(workspace: &Workspace) -> Result<()> {
    terminal::status("Cleaning", "the artifacts of earlier revisions");
    for invocation in workspace.invocations() {
        let mut command = cargo();
        command.arg("clean").args(invocation.options.clean_arguments());
        workspace.use_tool_directory(&mut command)?;
        let status = command.log().status().context("couldn't run Cargo")?;
        ensure!(status.success(), "`cargo clean` failed with {status}");
    }
    Ok(())
}
