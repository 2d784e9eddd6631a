//! Writing the rewritten files, and putting them back if anything goes wrong.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};

use super::journal::Journal;
use crate::{files, terminal};

pub struct Rewrite {
    pub path: PathBuf,
    /// The path as rustc gives it.
    pub shown: String,
    pub before: String,
    pub after: String,
    /// A line about each struct.
    pub fixed: Vec<String>,
}

/// The journal of the running `fix`, where a signal's handler can reach it.
static JOURNAL: Mutex<Option<Journal>> = Mutex::new(None);

fn lock_journal() -> MutexGuard<'static, Option<Journal>> {
    JOURNAL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes `rewrites` in the workspace at `root`, and restores the files unless `verify` passes.
pub fn apply(root: &Path, rewrites: &[Rewrite], verify: impl FnOnce() -> Result<()>) -> Result<()> {
    for Rewrite { path, shown, before, .. } in rewrites {
        ensure!(
            files::read_text(path)? == *before,
            "{shown} changed meanwhile, so nothing was rewritten"
        );
    }
    ctrlc::set_handler(|| {
        let mut journal = lock_journal();
        terminal::error(format_args!("interrupted, {}", restore(journal.take())));
        std::process::exit(130);
    })?;
    let write_files = || {
        let mut journal = lock_journal();
        *journal = Some(Journal::create(root, rewrites)?);
        rewrites
            .iter()
            .try_for_each(|rewrite| files::replace(&rewrite.path, &rewrite.after).map(drop))
    };
    let result = write_files().and_then(|()| verify());
    let mut journal = lock_journal();
    match result {
        Ok(()) => journal.take().map_or(Ok(()), Journal::commit),
        Err(error) if journal.is_none() => Err(error),
        Err(error) => {
            Err(error.context(format!("the new order doesn't check, {}", restore(journal.take()))))
        }
    }
}

/// Rolls `journal` back, and returns the end of a sentence that gives the result.
fn restore(journal: Option<Journal>) -> String {
    match journal.map(Journal::roll_back) {
        Some(Ok(())) => "so the files were restored".to_owned(),
        Some(Err(error)) => format!("and {error:#}"),
        None => "with no unverified change".to_owned(),
    }
}
