//! Running Git.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::logging::LogCommand;

/// A hook sets these for its own repository, and they would mislead Git in a submodule.
const OF_A_HOOK: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

/// Git, in the repository that this directory lies in.
pub fn git(directory: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(directory);
    OF_A_HOOK.iter().for_each(|name| _ = git.env_remove(name));
    git
}

pub fn output(git: &mut Command) -> Result<String> {
    let output = git.log().output().context("couldn't run Git")?;
    ensure!(
        output.status.success(),
        "in {}, Git says:\n{}",
        git.get_current_dir().unwrap_or(Path::new(".")).display(),
        String::from_utf8_lossy(&output.stderr).trim_end()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
