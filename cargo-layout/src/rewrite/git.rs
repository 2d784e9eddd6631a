//! Making sure that a rewrite can be undone.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::project::git::{git, output};

/// Git's list of the workspace's changed files.
pub struct Tree(Result<String>);

/// Git runs in the file's own directory, which may be in a submodule or in another repository.
fn changes(directory: &Path, options: &[&str], path: &OsStr) -> Result<String> {
    let status = ["--literal-pathspecs", "status", "--porcelain"];
    // A hook's `GIT_DIR` alone would make Git take this directory for the top. With a work tree
    // beside it, it is the user's own way to name the repository.
    let names_repository = std::env::var_os("GIT_WORK_TREE").is_some();
    let mut git = if names_repository { Command::new("git") } else { git(directory) };
    output(git.current_dir(directory).args(status).args(options).arg("--").arg(path))
}

impl Tree {
    pub fn inspect(root: &Path) -> Tree {
        Tree(changes(root, &["--untracked-files=no"], ".".as_ref()))
    }

    pub fn require_recoverable<'a>(
        self,
        files: impl Iterator<Item = &'a Path>,
        allow_dirty: bool,
    ) -> Result<()> {
        let of_file = |file: &Path| {
            changes(
                file.parent().unwrap_or(file),
                &["--untracked-files=all", "--ignored"],
                file.as_os_str(),
            )
        };
        let listed: Result<String> = [self.0].into_iter().chain(files.map(of_file)).collect();
        let listed = listed
            .context("a rewrite couldn't be undone without Git; pass --allow-no-vcs to go on")?;
        let lines: std::collections::BTreeSet<_> = listed.lines().collect();
        if lines.is_empty() || allow_dirty {
            return Ok(());
        }
        bail!(
            "these files have uncommitted changes; commit them, or pass --allow-dirty to go on\n{}",
            Vec::from_iter(lines).join("\n")
        )
    }
}
