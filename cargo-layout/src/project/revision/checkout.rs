//! Writing a commit's files through an index of our own, so that the repository stays as it is.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::project::git::{git, output};

/// Each of these would write in the repository, run the user's programs, or leave files out.
const TURNED_OFF: [&str; 4] = [
    "core.splitIndex=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "core.sparseCheckout=false",
];
/// How `git ls-tree` starts the line of a submodule.
const SUBMODULE: &str = "160000 commit ";

/// `repository` is the top of a working tree, or a submodule's Git directory.
pub fn write(repository: &Path, commit: &str, tree: &Path, index: &Path) -> Result<()> {
    fs::create_dir_all(tree)?;
    let in_tree = || {
        let mut git = git(repository);
        git.args(TURNED_OFF.iter().flat_map(|setting| ["-c", setting]));
        git.env("GIT_INDEX_FILE", index).env("GIT_WORK_TREE", tree);
        git
    };
    output(in_tree().args(["read-tree", "--no-recurse-submodules", commit]))?;
    output(in_tree().args(["checkout-index", "--all"]))?;
    fs::remove_file(index)?;
    let listing = output(in_tree().args(["ls-tree", "-r", "-z", "--full-tree", commit]))?;
    let submodules =
        listing.split('\0').filter_map(|line| line.strip_prefix(SUBMODULE)?.split_once('\t'));
    for (its_commit, path) in submodules {
        // One that the user hasn't cloned stays empty, as it is in the working tree.
        let Some(submodule) = find_submodule_clone(repository, commit, path)? else { continue };
        output(git(&submodule).env("GIT_WORK_TREE", tree).args(["cat-file", "-e", its_commit])).with_context(|| format!(
            "the submodule `{path}` lacks the commit {its_commit}, perhaps as it is a shallow clone; run `git fetch origin {its_commit}` in it"
        ))?;
        write(&submodule, its_commit, &tree.join(path), index)?;
    }
    Ok(())
}

/// Git keeps a submodule's repository under its name, even after it has moved or gone.
fn find_submodule_clone(repository: &Path, commit: &str, path: &str) -> Result<Option<PathBuf>> {
    let in_working_tree = repository.join(path);
    if in_working_tree.join(".git").exists() {
        return Ok(Some(in_working_tree));
    }
    let listing = ["ls-tree", "--full-tree", commit, ".gitmodules"];
    if output(git(repository).args(listing))?.is_empty() {
        return Ok(None);
    }
    let blob = format!("{commit}:.gitmodules");
    let settings = output(git(repository).args(["config", "-z", "--blob", &blob, "--list"]))?;
    let name = settings.split('\0').find_map(|setting| {
        let (key, _) = setting.split_once('\n').filter(|&(_, value)| value == path)?;
        key.strip_prefix("submodule.")?.strip_suffix(".path")
    });
    let Some(name) = name else { return Ok(None) };
    let query = ["rev-parse", "--git-path", &format!("modules/{name}")];
    let git_directory = repository.join(output(git(repository).args(query))?.trim_end());
    Ok(git_directory.is_dir().then_some(git_directory))
}
