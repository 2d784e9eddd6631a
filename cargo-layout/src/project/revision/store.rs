//! The directory in which the baseline's checkout stays between runs. It has one revision at a time.
//!
//! Cargo decides whether the baseline's build is fresh. This only decides whether the files in the
//! checkout are still those that were written.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::manifests::Manifests;
use crate::files::{self, ignore_not_found};
use crate::hash::compute_stable_hash;

/// Cargo's search for a workspace's root stops at `target/package`, so from within the checkout it
/// can't reach the user's own.
const TREE: &str = "target/package/tree";
const CHECKOUT_DIRECTORY: &str = "checkout";
const STATE_FILE: &str = "state.json";
const ARTIFACT_SETS_FILE: &str = "artifact-sets.json";
/// Each version or set of dependencies gives the members' artifacts other names. After this many
/// sets of names, they are cleaned.
const MAX_ARTIFACT_SETS: usize = 8;

/// Exclusive access to the directory.
pub struct BaselineStore {
    pub directory: PathBuf,
    _lock: File,
}

/// What is known of a checkout that was built successfully.
#[derive(Serialize, Deserialize)]
pub struct CheckoutState {
    /// Identifies the repository, the commit and the tool that wrote it.
    pub key: u64,
    pub tree_hash: u64,
    pub manifests: Manifests,
}

impl BaselineStore {
    /// Waits until no other run uses the store in `tool_directory`.
    pub fn lock(tool_directory: &Path) -> Result<BaselineStore> {
        let directory = tool_directory.join("baseline");
        let acquire = || {
            fs::create_dir_all(&directory)?;
            let lock = File::create(directory.join("lock"))?;
            lock.lock()?;
            std::io::Result::Ok(BaselineStore {
                directory: dunce::canonicalize(&directory)?,
                _lock: lock,
            })
        };
        acquire().with_context(|| format!("couldn't lock {}", directory.display()))
    }

    /// The directory for the revision's files and for others that belong to them.
    pub fn checkout_directory(&self) -> PathBuf {
        self.directory.join(CHECKOUT_DIRECTORY)
    }

    /// The top of the revision's files.
    pub fn tree(&self) -> PathBuf {
        self.checkout_directory().join(TREE)
    }

    /// Returns the state of the checkout if it has this `key`. Its files may have been modified since.
    pub fn load_state(&self, key: u64) -> Result<Option<CheckoutState>> {
        let state = load_json::<CheckoutState>(&self.checkout_directory().join(STATE_FILE))?;
        Ok(state.filter(|state| state.key == key))
    }

    pub fn save_state(&self, state: &CheckoutState) -> Result<()> {
        Ok(fs::write(self.checkout_directory().join(STATE_FILE), serde_json::to_vec(state)?)?)
    }

    /// Replaces the checkout with an empty one.
    pub fn clear_checkout(&self) -> Result<()> {
        // Without its state, a checkout that is only partly removed is never reused.
        ignore_not_found(fs::remove_file(self.checkout_directory().join(STATE_FILE)))?;
        files::remove_directory_if_present(&self.checkout_directory())?;
        Ok(fs::create_dir_all(self.tree())?)
    }

    /// Hashes the path, the length and the modification time of each of the revision's files.
    pub fn hash_tree(&self) -> Result<u64> {
        let mut hasher = fnv::FnvHasher::default();
        if self.tree().is_dir() {
            for entry in WalkDir::new(self.tree()).sort_by_file_name() {
                let entry = entry?;
                if !entry.file_type().is_dir() {
                    let metadata = entry.metadata()?;
                    (entry.path(), metadata.len(), metadata.modified()?).hash(&mut hasher);
                }
            }
        }
        Ok(hasher.finish())
    }

    /// Records that a build of the baseline wrote `outputs`.
    pub fn record_artifacts(&self, outputs: &BTreeSet<PathBuf>) -> Result<()> {
        let mut sets = self.load_artifact_sets()?;
        if sets.insert(compute_stable_hash(outputs)) {
            fs::write(self.directory.join(ARTIFACT_SETS_FILE), serde_json::to_vec(&sets)?)?;
        }
        Ok(())
    }

    pub fn has_too_many_artifacts(&self) -> Result<bool> {
        Ok(self.load_artifact_sets()?.len() >= MAX_ARTIFACT_SETS)
    }

    /// Clears the recorded artifacts, after they have been cleaned.
    pub fn clear_artifact_records(&self) -> Result<()> {
        Ok(fs::remove_file(self.directory.join(ARTIFACT_SETS_FILE))?)
    }

    fn load_artifact_sets(&self) -> Result<BTreeSet<u64>> {
        Ok(load_json(&self.directory.join(ARTIFACT_SETS_FILE))?.unwrap_or_default())
    }
}

/// Returns `None` if the file at `path` is missing, or is of an interrupted run or another version.
fn load_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes = ignore_not_found(fs::read(path));
    let bytes = bytes.with_context(|| format!("couldn't read {}", path.display()))?;
    let parsed = bytes.map(|bytes| serde_json::from_slice(&bytes)).transpose();
    Ok(parsed.unwrap_or_else(|error| {
        log::debug!("ignored {}: {error}", path.display());
        None
    }))
}
