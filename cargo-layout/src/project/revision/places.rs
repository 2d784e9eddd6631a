//! Paths in the working tree, and the same in a revision's copy.

use std::path::{Component, Path, PathBuf};

pub struct Places {
    /// The top of the working tree.
    pub(super) repository: PathBuf,
    /// The top of the copy, with no symbolic link in it.
    pub tree: PathBuf,
}

impl Places {
    pub(super) fn in_copy(&self, path: &Path) -> Option<PathBuf> {
        Some(self.tree.join(path.strip_prefix(&self.repository).ok()?))
    }

    pub fn in_working_tree(&self, path: &Path) -> Option<PathBuf> {
        Some(self.repository.join(path.strip_prefix(&self.tree).ok()?))
    }

    /// Whether the revision has its own version of this. A symbolic link may lead out of the copy.
    pub fn is_copied(&self, path: &Path) -> bool {
        let real = self.in_copy(path).and_then(|copy| dunce::canonicalize(copy).ok());
        real.is_some_and(|real| real.starts_with(&self.tree))
    }

    /// Its copy, or the original if the revision has none.
    pub fn for_revision(&self, path: &Path) -> PathBuf {
        let original = normalised(path);
        self.in_copy(&original).filter(|_| self.is_copied(&original)).unwrap_or(original)
    }
}

/// Cargo takes out a `..` without asking the file system.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}
