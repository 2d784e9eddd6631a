//! rustc's dep-info file, from which Cargo decides whether a crate is fresh.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::environment::RUN_ID;
use crate::files::read_text;

/// The derive reads this variable, so that its line shows that the derive ran.
const DERIVE_VARIABLE: &str = "LAYOUT_REPORT_EXPANDED";

pub struct DepInfo(String);

impl DepInfo {
    pub fn read(path: &Path) -> Result<DepInfo> {
        read_text(path).map(DepInfo)
    }

    /// Lists the files that rustc read. Each has a rule without prerequisites.
    pub fn list_files(&self) -> impl Iterator<Item = PathBuf> {
        let rules = self.0.lines().filter(|line| !line.starts_with('#'));
        rules.filter_map(|rule| rule.strip_suffix(':')).map(|file| file.replace("\\ ", " ").into())
    }

    pub fn shows_derive_expansion(&self) -> bool {
        let mut variables = self.0.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        variables.any(|variable| variable.split('=').next() == Some(DERIVE_VARIABLE))
    }

    /// Writes the file to `path`, so that Cargo recompiles the crate if `run_id` changes or if
    /// `validity_marker` is missing.
    pub fn write(&self, path: &Path, run_id: &str, validity_marker: Option<&Path>) -> Result<()> {
        let (first_rule, rest) = self.0.split_once('\n').context("rustc wrote no dependencies")?;
        let escape =
            |marker: &Path| format!(" {}", marker.display().to_string().replace(' ', "\\ "));
        let marker = validity_marker.map_or_else(String::new, escape);
        Ok(fs::write(path, format!("{first_rule}{marker}\n{rest}\n# env-dep:{RUN_ID}={run_id}\n"))?)
    }
}
