//! Which file holds a module, by the rules of the Reference's "Module source filenames".

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::ignore_not_found;

/// The files that the compiler read for a crate, which no guess of ours may go beyond.
pub struct Files(HashSet<PathBuf>);

/// Where the files of a module's children are.
#[derive(Clone)]
pub struct Directory {
    path: PathBuf,
    /// The `net` of `net.rs`, whose children lie in `net/` unless they have a `#[path]`.
    subdirectory: Option<String>,
}

impl Files {
    pub fn new(paths: impl Iterator<Item = PathBuf>) -> Result<Files> {
        let canonicalize = |path: PathBuf| {
            let result = ignore_not_found(dunce::canonicalize(&path));
            result.with_context(|| format!("couldn't resolve {}", path.display())).transpose()
        };
        // A proc macro may track a path that doesn't exist.
        Ok(Files(paths.filter_map(canonicalize).collect::<Result<_>>()?))
    }

    /// Whether the compiler read `file`, which needn't exist.
    pub fn has(&self, file: &Path) -> bool {
        dunce::canonicalize(file).is_ok_and(|file| self.0.contains(&file))
    }
}

impl Directory {
    /// That of a crate's root, a `mod.rs`, or a file that a path names.
    pub fn beside(file: &Path) -> Directory {
        Directory { path: file.with_file_name(""), subdirectory: None }
    }

    /// That of a block of code, which has no subdirectory.
    pub fn of_block(&self) -> Directory {
        Directory { path: self.path.clone(), subdirectory: None }
    }

    fn of_children(&self) -> PathBuf {
        self.path.iter().chain(self.subdirectory.as_ref().map(AsRef::as_ref)).collect()
    }

    /// That of `mod name { .. }`.
    pub fn inline(&self, name: &str, path: Option<String>) -> Directory {
        let path = path.map_or_else(|| self.of_children().join(name), |path| self.path.join(path));
        Directory { path, subdirectory: None }
    }

    /// The file of `mod name;`, and its directory.
    pub fn file(
        &self,
        name: &str,
        path: Option<String>,
        files: &Files,
    ) -> Option<(PathBuf, Directory)> {
        let beside = |file: PathBuf| (Directory::beside(&file), file);
        let candidates = match path {
            Some(path) => vec![beside(self.path.join(path))],
            None => {
                let path = self.of_children();
                let own_file = path.join(format!("{name}.rs"));
                let in_directory = beside(path.join(name).join("mod.rs"));
                let directory = Directory { path, subdirectory: Some(name.to_owned()) };
                vec![(directory, own_file), in_directory]
            }
        };
        let (directory, file) = candidates.into_iter().find(|(_, file)| files.has(file))?;
        Some((file, directory))
    }
}
