//! The record of the files that `fix` has rewritten and not yet verified.
//!
//! It is written before the files are, and is locked while `fix` runs. If `fix` is killed, the next
//! run of the tool finds it unlocked, and restores the files. It is in the workspace's root, where
//! neither `cargo clean` nor another target directory can lose it.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::apply::Rewrite;
use crate::files::{self, ignore_not_found};
use crate::terminal;

const JOURNAL_FILE: &str = ".cargo-layout-fix.json";

pub struct Journal {
    record: JournalRecord,
    _lock: File,
}

/// The journal's file.
#[derive(Serialize, Deserialize)]
struct JournalRecord {
    /// The workspace in which it was written.
    root: PathBuf,
    entries: Vec<JournalEntry>,
}

#[derive(Serialize, Deserialize)]
struct JournalEntry {
    /// Relative to the workspace's root, if it is inside it.
    path: PathBuf,
    before: String,
    after: String,
}

impl Journal {
    /// Records `rewrites` in the workspace at `root`.
    pub fn create(root: &Path, rewrites: &[Rewrite]) -> Result<Journal> {
        let root = dunce::canonicalize(root)?;
        let path = root.join(JOURNAL_FILE);
        ensure!(!path.exists(), "another `cargo layout fix` is running in {}", root.display());
        files::remove_stale_temporaries_of(&path)?;
        let to_entry = |rewrite: &Rewrite| JournalEntry {
            path: rewrite.path.strip_prefix(&root).unwrap_or(&rewrite.path).to_owned(),
            before: rewrite.before.clone(),
            after: rewrite.after.clone(),
        };
        let entries = Vec::from_iter(rewrites.iter().map(to_entry));
        let record = JournalRecord { root, entries };
        let lock = files::replace(&path, &serde_json::to_string(&record)?)?;
        Ok(Journal { record, _lock: lock })
    }

    /// Removes the journal, which keeps the files as they are.
    pub fn commit(self) -> Result<()> {
        let path = self.record.root.join(JOURNAL_FILE);
        fs::remove_file(&path).with_context(|| format!("couldn't remove {}", path.display()))
    }

    /// Restores the files and removes the journal. Fails if a file was edited after it was rewritten,
    /// since that edit mustn't be lost.
    pub fn roll_back(self) -> Result<()> {
        let mut edited = Vec::new();
        for JournalEntry { path: relative_path, before, after } in &self.record.entries {
            let path = self.record.root.join(relative_path);
            files::remove_stale_temporaries_of(&path)?;
            match ignore_not_found(fs::read(&path))? {
                Some(contents) if contents == after.as_bytes() => {
                    drop(files::replace(&path, before)?)
                }
                Some(contents) if contents == before.as_bytes() => {}
                _ => edited.push(relative_path.display().to_string()),
            }
        }
        self.commit()?;
        if !edited.is_empty() {
            bail!(
                "{} couldn't be restored, as it was modified after `fix` rewrote it; check its field order",
                edited.join(", ")
            );
        }
        Ok(())
    }
}

/// Restores the files of a `fix` that was killed in the workspace at `root`. Returns whether there was one.
pub fn recover_interrupted_fix(root: &Path) -> Result<bool> {
    let path = root.join(JOURNAL_FILE);
    let read = || {
        // A `fix` that finishes after the file is opened has removed it.
        let Some(file) = files::open_if_abandoned(&path)?.filter(|_| path.exists()) else {
            return Ok(None);
        };
        let record: JournalRecord = serde_json::from_reader(BufReader::new(&file))?;
        // A journal that was committed or copied mustn't modify another checkout.
        ensure!(
            record.root == dunce::canonicalize(root)?,
            "it belongs to {}",
            record.root.display()
        );
        anyhow::Ok(Some(Journal { record, _lock: file }))
    };
    let describe = || {
        format!(
            "couldn't undo the interrupted `cargo layout fix` in {}; review the field order of your `#[reorder]` structs, and delete that file",
            path.display()
        )
    };
    let Some(journal) = read().with_context(describe)? else {
        return Ok(false);
    };
    let problem = "`cargo layout fix` was interrupted before it had verified the new order";
    journal.roll_back().context(problem)?;
    terminal::warning(format_args!("{problem}, so the files were restored"));
    Ok(true)
}
