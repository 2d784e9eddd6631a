//! `[workspace.metadata.layout]` and `[package.metadata.layout]`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::{Metadata, Package};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::options::CargoOptions;
use super::workspace::MANIFEST;
use crate::files::read_for_diagnostic;
use crate::model::{Lines, Span};

/// A kind of file that `doc` writes.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Output {
    Markdown,
    Svg,
    Html,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Table {
    features: Option<Vec<String>>,
    all_features: Option<bool>,
    no_default_features: Option<bool>,
    all_targets: Option<bool>,
    targets: Option<Vec<String>>,
    out_dir: Option<PathBuf>,
    only: Option<Vec<Output>>,
    headers: Option<Vec<PathBuf>>,
    c_flags: Option<Vec<String>>,
    #[serde(default)]
    opaque: Vec<String>,
    #[serde(default, deserialize_with = "budgets")]
    max_size: BTreeMap<String, usize>,
    /// That of the manifest, which paths are relative to.
    #[serde(skip)]
    directory: PathBuf,
}

/// The workspace's table, and each member's.
#[derive(Clone)]
pub struct Settings {
    workspace: Table,
    packages: BTreeMap<String, Table>,
}

/// Headers, and the flags and directory to compile them with.
pub struct SavedHeaders<'a> {
    pub headers: Vec<PathBuf>,
    pub c_flags: &'a [String],
    pub directory: &'a Path,
}

/// One key of a `max-size` table.
pub struct Budget<'a> {
    pub key: &'a str,
    pub bytes: usize,
    /// `None` for the workspace's table, which serves every member.
    pub package: Option<&'a str>,
    pub manifest: PathBuf,
}

/// serde's own error wouldn't name the key.
fn budgets<'de, D: Deserializer<'de>>(table: D) -> Result<BTreeMap<String, usize>, D::Error> {
    let bytes = |(key, value): (String, serde_json::Value)| match usize::deserialize(&value) {
        Ok(bytes) => Ok((key, bytes)),
        Err(_) => Err(D::Error::custom(format!(
            "the budget `{key}` must be a number of bytes, and is {value}"
        ))),
    };
    BTreeMap::deserialize(table)?.into_iter().map(bytes).collect()
}

impl Budget<'_> {
    /// Its key in the manifest, which Cargo's metadata doesn't give.
    pub fn span(&self, root: &Path) -> Span {
        let file = self.manifest.strip_prefix(root).unwrap_or(&self.manifest).to_owned();
        let lines = Lines::new(read_for_diagnostic(&self.manifest));
        let find = || {
            let document = toml_edit::Document::parse(&*lines.text).ok()?;
            let owner =
                document.get(if self.package.is_some() { "package" } else { "workspace" })?;
            let table = owner.get("metadata")?.get("layout")?.get("max-size")?;
            table.as_table_like()?.key(self.key)?.span()
        };
        find().map_or_else(|| Span::line(file.clone(), 1), |bytes| lines.span(file.clone(), bytes))
    }
}

impl Table {
    fn read(metadata: &serde_json::Value, manifest: &Path, owner: &str) -> Result<Table> {
        let table = metadata.get("layout").map(Table::deserialize).transpose();
        let table = table.with_context(|| {
            format!("[{owner}.metadata.layout] in {} is wrong", manifest.display())
        })?;
        Ok(Table { directory: manifest.with_file_name(""), ..table.unwrap_or_default() })
    }
}

impl Settings {
    /// Every member's table is read, so that a mistake doesn't wait for that member's turn.
    pub fn read(metadata: &Metadata) -> Result<Settings> {
        let root = metadata.workspace_root.join(MANIFEST);
        let workspace = Table::read(&metadata.workspace_metadata, root.as_std_path(), "workspace")?;
        let mut packages = BTreeMap::new();
        for package in &metadata.packages {
            let table =
                Table::read(&package.metadata, package.manifest_path.as_std_path(), "package")?;
            packages.insert(package.name.to_string(), table);
        }
        Ok(Settings { workspace, packages })
    }

    /// A package's value of a key, or else the workspace's, and the table that it is from.
    fn of<'a, T>(
        &'a self,
        package: &str,
        key: fn(&Table) -> &Option<T>,
    ) -> Option<(&'a T, &'a Table)> {
        let tables = self.packages.get(package).into_iter().chain([&self.workspace]);
        tables.into_iter().find_map(|table| Some((key(table).as_ref()?, table)))
    }

    fn is_on(&self, package: &str, key: fn(&Table) -> &Option<bool>) -> bool {
        self.of(package, key).is_some_and(|(on, _)| *on)
    }

    pub fn all_targets(&self, package: &str) -> bool {
        self.is_on(package, |table| &table.all_targets)
    }

    pub fn targets(&self, package: &str) -> &[String] {
        self.of(package, |table| &table.targets).map_or(&[], |(targets, _)| targets)
    }

    /// Cargo turns off the default features of all packages or of none, so the others ask for theirs.
    pub fn add_features(
        &self,
        options: &mut CargoOptions,
        packages: &[&Package],
        members: &[Package],
    ) {
        let drops_default =
            |package: &Package| self.is_on(&package.name, |table| &table.no_default_features);
        options.no_default_features = packages.iter().any(|package| drops_default(package));
        for package in packages {
            options.features.extend(self.features_of(package, members));
            if options.no_default_features
                && !drops_default(package)
                && package.features.contains_key("default")
            {
                options.features.push(format!("{}/default", package.name));
            }
        }
    }

    fn features_of(&self, package: &Package, members: &[Package]) -> Vec<String> {
        let qualified = |feature: &String| format!("{}/{feature}", package.name);
        if self.is_on(&package.name, |table| &table.all_features) {
            return package.features.keys().map(qualified).collect();
        }
        let Some((features, table)) = self.of(&package.name, |table| &table.features) else {
            return Vec::new();
        };
        // The workspace's list serves all its members. Cargo gets to refuse a name that none has.
        let is_shared = std::ptr::eq(table, &self.workspace);
        let owners = |feature: &String| {
            let owns = |member: &&Package| match feature.split_once('/') {
                Some((name, _)) => member.name == name,
                None => member.features.contains_key(feature),
            };
            members.iter().filter(owns).collect::<Vec<_>>()
        };
        let applies = |feature: &&String| {
            let owners = owners(feature);
            !is_shared || owners.is_empty() || owners.iter().any(|owner| owner.id == package.id)
        };
        let name = |feature: &String| {
            if package.features.contains_key(feature) {
                qualified(feature)
            } else {
                feature.clone()
            }
        };
        features.iter().filter(applies).map(name).collect()
    }

    /// The workspace's, and those of these packages.
    pub fn budgets<'a>(&'a self, packages: impl Iterator<Item = &'a Package>) -> Vec<Budget<'a>> {
        let of_packages =
            packages.map(|package| (Some(&**package.name), &self.packages[&**package.name]));
        let of_table = |(package, table): (Option<&'a str>, &'a Table)| {
            let manifest = table.directory.join(MANIFEST);
            table.max_size.iter().map(move |(key, &bytes)| Budget {
                key,
                bytes,
                package,
                manifest: manifest.clone(),
            })
        };
        [(None, &self.workspace)].into_iter().chain(of_packages).flat_map(of_table).collect()
    }

    /// The workspace's, and those of these packages.
    pub fn opaque<'a>(&'a self, packages: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let tables = packages.iter().filter_map(|package| self.packages.get(*package));
        tables.chain([&self.workspace]).flat_map(|table| &table.opaque).map(String::as_str)
    }

    pub fn out_dir(&self, package: &str) -> Option<PathBuf> {
        self.of(package, |table| &table.out_dir).map(|(path, table)| table.directory.join(path))
    }

    pub fn only(&self, package: &str) -> Option<&[Output]> {
        self.of(package, |table| &table.only).map(|(only, _)| &**only)
    }

    pub fn headers(&self, package: &str) -> SavedHeaders<'_> {
        let headers =
            self.of(package, |table| &table.headers).into_iter().flat_map(|(headers, table)| {
                // A name that isn't there is left for the compiler to find among the system's.
                let beside = |header: &PathBuf| {
                    Some(table.directory.join(header)).filter(|path| path.exists())
                };
                headers.iter().map(move |header| beside(header).unwrap_or_else(|| header.clone()))
            });
        let (c_flags, table) = self
            .of(package, |table| &table.c_flags)
            .map_or((&[][..], &self.workspace), |(flags, table)| (flags, table));
        SavedHeaders { headers: headers.collect(), c_flags, directory: &table.directory }
    }
}
