//! Quick guesses from the manifests and the source's text, which only decide what to build.

use std::collections::BTreeMap;

use anyhow::Result;
use cargo_metadata::{Dependency, DependencyKind, Package};
use walkdir::DirEntry;

use super::workspace::Workspace;
use crate::model::is_in_word;

const LIBRARY: &str = "layout-report";
const DECLARING: [&str; 4] = ["struct", "enum", "union", "fn"];

impl Workspace {
    /// Whether a selected package could have the derive without another crate's help.
    pub fn can_use_the_derive(&self) -> bool {
        self.selected().any(|package| {
            package.name == LIBRARY || package.dependencies.iter().any(is_the_library)
        })
    }

    /// Whether the derive's name stands in some source that is likely to be compiled with it.
    pub fn mentions_the_derive(&self) -> bool {
        let has_it = |package: &&Package| {
            let with_tests =
                self.options.selects_targets() || self.settings.all_targets(&package.name);
            let mut dependencies = package.dependencies.iter().filter(|used| is_the_library(used));
            package.name == LIBRARY
                || dependencies.any(|used| with_tests || used.kind == DependencyKind::Normal)
        };
        // Either answer only decides which build is tried first.
        self.read_sources(self.selected().filter(has_it))
            .inspect_err(|error| log::debug!("assumed that the derive is used: {error:#}"))
            .map_or(true, |texts| texts.iter().any(|text| text.contains("LayoutReport")))
    }

    /// How many types and functions named `name` the selected packages' source seems to declare. If the
    /// source can't be read, it is `usize::MAX`, so that callers don't rely on the derive alone.
    pub fn count_declarations(&self, name: &str) -> usize {
        let counts = self.declarations.get_or_init(|| {
            let texts = self.read_sources(self.selected());
            let texts = texts.inspect_err(|error| log::debug!("{error:#}")).ok()?;
            let mut counts = BTreeMap::new();
            for text in &texts {
                for name in DECLARING.iter().flat_map(|keyword| names_after(keyword, text)) {
                    *counts.entry(name.to_owned()).or_default() += 1;
                }
            }
            Some(counts)
        });
        counts.as_ref().map_or(usize::MAX, |counts| counts.get(name).copied().unwrap_or(0))
    }

    /// The text of each Rust file beside or below the roots of these packages' crates.
    fn read_sources<'a>(
        &'a self,
        packages: impl Iterator<Item = &'a Package>,
    ) -> Result<Vec<String>> {
        let targets = packages
            .flat_map(|package| &package.targets)
            .filter(|target| !target.is_custom_build());
        let directories = targets.filter_map(|target| target.src_path.parent());
        let is_source = |entry: &DirEntry| entry.path() != self.target_directory();
        super::rust_files(directories, is_source)?
            .iter()
            .map(|path| super::read_lossily(path))
            .collect()
    }
}

fn is_the_library(dependency: &Dependency) -> bool {
    dependency.name == LIBRARY
}

fn names_after<'a>(keyword: &'a str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let rests = text.match_indices(keyword).map(|(at, _)| &text[at + keyword.len()..]);
    rests.filter(|rest| rest.starts_with(char::is_whitespace)).filter_map(|rest| {
        rest.trim_start().trim_start_matches("r#").split(|c| !is_in_word(c)).next()
    })
}
