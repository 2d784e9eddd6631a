//! Selecting in a revision what the user selected in the working tree, as far as the revision has it.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{Package, Target};
use glob::Pattern;

use crate::project::CargoOptions;
use crate::project::workspace::{Age, Workspace, is_library, read_metadata, select};

impl Workspace {
    /// The workspace of a copied manifest, with this one's settings and target directory.
    pub(super) fn at(&self, manifest: PathBuf, config: &Path) -> Result<Workspace> {
        let mut options = CargoOptions {
            package: Vec::new(),
            manifest_path: Some(manifest),
            target_dir: Some(self.target_directory().to_owned()),
            // The lock is a copy, and may be a borrowed one.
            locked: false,
            frozen: false,
            offline: self.options.offline || self.options.frozen,
            ..self.options.clone()
        };
        options.config.push(config.to_string_lossy().into_owned());
        let metadata = read_metadata(&options)?;
        let selected =
            select(&metadata, &options)?.iter().map(|package| package.id.clone()).collect();
        Ok(Workspace {
            options,
            settings: self.settings.clone(),
            metadata,
            selected,
            age: Age::Past,
            starts_at_root: self.starts_at_root,
            declarations: OnceLock::new(),
        })
    }

    /// `None` if it has none of those crates.
    pub(super) fn selecting_as(mut self, working_tree: &Workspace) -> Option<Workspace> {
        let find_counterpart = |member: &Package| {
            // A renamed package still has its manifest's path.
            let manifest = self.to_relative(&member.manifest_path);
            let mut members = working_tree.members().iter();
            let same_path =
                members.find(|other| working_tree.to_relative(&other.manifest_path) == manifest);
            working_tree.member(&member.name).or(same_path)
        };
        let is_requested = |member: &&Package| match find_counterpart(member) {
            Some(counterpart) => working_tree.is_selected(counterpart),
            None => working_tree.takes_former_members() && self.is_selected(member),
        };
        self.selected =
            self.members().iter().filter(is_requested).map(|member| member.id.clone()).collect();
        let targets: Vec<_> =
            self.selected().flat_map(|package| &package.targets).cloned().collect();
        // For each renamed target, its counterpart in the working tree and its name in the revision.
        let renamed = targets.iter().filter_map(|target| {
            let source = self.to_relative(&target.src_path);
            let mut others = working_tree.selected().flat_map(|package| &package.targets);
            let other = others.find(|other| working_tree.to_relative(&other.src_path) == source)?;
            (other.name != target.name).then(|| (other, target.name.clone()))
        });
        let renamed = Vec::from_iter(renamed);
        let options = &mut self.options;
        options.select(self.selected.iter().map(|id| &self.metadata[id]));
        options.lib &= targets.iter().any(is_library);
        let keep_present = |patterns: &mut Vec<String>, is_of_kind: fn(&Target) -> bool| {
            let of_kind = || targets.iter().filter(|target| is_of_kind(target));
            for (target, old_name) in renamed.iter().filter(|(target, _)| is_of_kind(target)) {
                let is_match = |pattern: Pattern| pattern.matches(&target.name);
                if patterns.iter().any(|pattern| Pattern::new(pattern).is_ok_and(is_match)) {
                    patterns.push(old_name.clone());
                }
            }
            let is_present =
                |pattern: Pattern| of_kind().any(|target| pattern.matches(&target.name));
            patterns.retain(|pattern| Pattern::new(pattern).is_ok_and(is_present));
        };
        keep_present(&mut options.bin, Target::is_bin);
        keep_present(&mut options.example, Target::is_example);
        keep_present(&mut options.test, Target::is_test);
        keep_present(&mut options.bench, Target::is_bench);
        let keeps_choice = options.selects_targets() == working_tree.options.selects_targets();
        (keeps_choice && !targets.is_empty()).then_some(self)
    }

    /// Returns `path` relative to the workspace's root, if it is under that.
    fn to_relative<'a>(&self, path: &'a Utf8Path) -> &'a Utf8Path {
        path.strip_prefix(self.root()).unwrap_or(path)
    }

    /// Whether the user chose no package in particular, so that those that are gone count too.
    fn takes_former_members(&self) -> bool {
        self.options.workspace || !self.names_packages()
    }
}
