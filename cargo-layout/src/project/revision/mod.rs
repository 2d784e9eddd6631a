//! The workspace as a Git revision has it.

mod baseline;
mod checkout;
mod config;
mod manifests;
mod places;
mod selection;
mod store;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

pub use self::baseline::{BaselineLock, Checkout};
use super::git::{git, output};

pub struct Revision {
    /// As the user gave it.
    pub name: String,
    pub commit: String,
    /// The top of the user's working tree.
    repository: PathBuf,
}

impl Revision {
    /// Whether a file in `directory` of the working tree may have other contents in this revision.
    fn has_modified_file_in(&self, directory: &Path) -> Result<bool> {
        let query = [
            "--no-optional-locks",
            "-c",
            "diff.autoRefreshIndex=false",
            "diff",
            "--numstat",
            "--diff-filter=M",
        ];
        let mut command = git(&self.repository);
        Ok(!output(command.args(query).args([&self.commit, "--"]).arg(directory))?.is_empty())
    }

    /// In the repository that holds this directory.
    pub fn find(directory: &Path, name: &str) -> Result<Revision> {
        let query = ["rev-parse", "--show-cdup", "--verify", "--quiet", "--end-of-options"];
        let answer = output(git(directory).args(query).arg(format!("{name}^{{commit}}")));
        let answer = answer.map_err(|_| not_found(directory, name))?;
        let (way_up, commit) = answer
            .trim_end()
            .rsplit_once('\n')
            .filter(|(_, commit)| commit.bytes().all(|digit| digit.is_ascii_hexdigit()))
            .with_context(|| format!("`{name}` isn't one revision"))?;
        // Cargo's paths go through any symbolic links, and Git's own would not.
        let repository =
            directory.ancestors().nth(way_up.matches("..").count()).unwrap_or(directory);
        Ok(Revision {
            name: name.to_owned(),
            commit: commit.to_owned(),
            repository: repository.into(),
        })
    }

    /// As a sentence has it.
    pub fn described(&self) -> String {
        let short = &self.commit[..7];
        match self.commit.starts_with(&self.name) {
            true => format!("`{short}`"),
            false => format!("`{}` ({short})", self.name),
        }
    }
}

fn not_found(directory: &Path, name: &str) -> anyhow::Error {
    let ask = |arguments: &[&str]| output(git(directory).arg("rev-parse").args(arguments));
    match ask(&["--is-shallow-repository"]) {
        Err(error) => error.context(
            "there is no Git repository to take a revision from; for two binaries, give --object twice",
        ),
        Ok(_) if name.contains("..") => {
            anyhow!("`{name}` is a range; give one revision, which is compared with the working tree")
        }
        Ok(answer) if answer.trim() == "true" => anyhow!(
            "this shallow clone lacks the revision `{name}`; run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
        ),
        Ok(_) if ask(&["--verify", "--quiet", "HEAD"]).is_err() => {
            anyhow!("the revision `{name}` is unknown, as the branch has no commit yet")
        }
        Ok(_) => anyhow!(
            "the revision `{name}` is unknown; give a commit, a tag or a branch, and fetch it first if it is remote"
        ),
    }
}
