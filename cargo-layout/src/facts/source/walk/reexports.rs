//! The names that `pub use` items export.

use std::collections::HashSet;

use syn::{Ident, ItemUse, UseTree};

use super::{Exposure, Walker, is_public, name_of};

impl Walker<'_> {
    /// Records what `item` exports, if it is public and compiled.
    pub(super) fn add_reexports(&mut self, item: &ItemUse) {
        if is_public(&item.vis)
            && let Some(attributes) = self.attributes(&item.attrs)
        {
            self.reexport(&item.tree, &[]);
            if self.scope.exposure == Exposure::ByPath
                && !self.scope.is_uncertain
                && !attributes.may_remove()
                && item.leading_colon.is_none()
            {
                resolve_use_tree(&item.tree, self.scope.path.clone(), &mut self.reexported_paths);
            }
        }
    }

    /// `path` is what stands before the tree.
    fn reexport(&mut self, tree: &UseTree, path: &[String]) {
        let is_foreign = |leaf: &Ident| {
            self.compilation.externs.contains(&**path.first().unwrap_or(&name_of(leaf)))
        };
        match tree {
            UseTree::Path(next) => {
                self.reexport(&next.tree, &[path, &[name_of(&next.ident)]].concat())
            }
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.reexport(tree, path)),
            UseTree::Rename(leaf) => self.declare(name_of(&leaf.rename), !is_foreign(&leaf.ident)),
            UseTree::Name(leaf) if is_foreign(&leaf.ident) => {
                self.declare(name_of(&leaf.ident), false)
            }
            UseTree::Name(leaf) => {
                let key = (self.scope.path.clone(), name_of(&leaf.ident));
                self.exports.reexported_from.extend(path.last().map(|last| (key, last.clone())));
            }
            UseTree::Glob(_) => {}
        }
    }
}

/// Adds to `paths` the crate-relative path of each item that `tree` imports under its own name from `module`.
fn resolve_use_tree(tree: &UseTree, mut module: Vec<String>, paths: &mut HashSet<String>) {
    match tree {
        UseTree::Path(next) => {
            match &*name_of(&next.ident) {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                name => module.push(name.to_owned()),
            }
            resolve_use_tree(&next.tree, module, paths);
        }
        UseTree::Group(group) => {
            group.items.iter().for_each(|tree| resolve_use_tree(tree, module.clone(), paths))
        }
        UseTree::Name(leaf) => {
            module.push(name_of(&leaf.ident));
            paths.insert(module.join("::"));
        }
        // Another item may shadow a glob's, and `as _` exports no name.
        UseTree::Glob(_) | UseTree::Rename(_) => {}
    }
}
