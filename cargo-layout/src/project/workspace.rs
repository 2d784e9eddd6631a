//! The user's workspace, and the part of it that the options select.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::{Metadata, Package, PackageId, Target};

use super::options::CargoOptions;
use super::settings::Settings;
use crate::files::ensure_cache_directory;
use crate::logging::LogCommand;
use crate::model::Crate;

pub const MANIFEST: &str = "Cargo.toml";
pub const CARGO_LOCK: &str = "Cargo.lock";

pub struct Workspace {
    /// The command line's.
    pub options: CargoOptions,
    pub settings: Settings,
    pub age: Age,
    /// Whether the nearest manifest, or the one in the options, is the workspace's root.
    pub(super) starts_at_root: bool,
    pub(super) metadata: Metadata,
    pub(super) selected: Vec<PackageId>,
    pub(super) declarations: OnceLock<Option<BTreeMap<String, usize>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Age {
    WorkingTree,
    /// A copy of a revision. It may lack today's features, and nobody can mend its warnings.
    Past,
}

pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

pub(super) fn read_metadata(options: &CargoOptions) -> Result<Metadata> {
    let mut command = cargo();
    command.args(["metadata", "--format-version=1", "--no-deps"]).stderr(Stdio::inherit());
    if let Some(manifest) = &options.manifest_path {
        command.arg("--manifest-path").arg(manifest);
    }
    let output = command.log().output().context("couldn't run Cargo")?;
    ensure!(output.status.success(), "Cargo couldn't read the workspace");
    Ok(serde_json::from_slice(&output.stdout)?)
}

impl Workspace {
    pub fn open(options: CargoOptions) -> Result<Workspace> {
        let metadata = read_metadata(&options)?;
        let selected = select(&metadata, &options)?;
        let settings = Settings::read(&metadata)?;
        let selected = selected.iter().map(|package| package.id.clone()).collect();
        let start =
            dunce::canonicalize(options.manifest_path.as_deref().unwrap_or(Path::new(".")))?;
        let nearest = start.ancestors().find(|directory| directory.join(MANIFEST).is_file());
        Ok(Workspace {
            starts_at_root: nearest == Some(&dunce::canonicalize(&metadata.workspace_root)?),
            options,
            settings,
            metadata,
            selected,
            age: Age::WorkingTree,
            declarations: OnceLock::new(),
        })
    }

    /// The same with every member that depends on one of these packages, and with all their
    /// libraries and binaries.
    pub fn with_dependents<'a>(
        &self,
        packages: impl Iterator<Item = &'a str>,
    ) -> Result<Workspace> {
        let mut names: Vec<&str> = packages.collect();
        let uses_one = |member: &Package, names: &[&str]| {
            member
                .dependencies
                .iter()
                .any(|dependency| dependency.path.is_some() && names.contains(&&*dependency.name))
        };
        while let Some(member) = self
            .members()
            .iter()
            .find(|member| !names.contains(&member.name.as_str()) && uses_one(member, &names))
        {
            names.push(&member.name);
        }
        let wanted = |member: &&Package| {
            self.selected.contains(&member.id) || names.contains(&member.name.as_str())
        };
        let selected: Vec<_> = self.members().iter().filter(wanted).collect();
        let mut options = self.options.clone();
        options.select(selected.iter().copied());
        if options.selects_targets() {
            options.lib = selected.iter().flat_map(|member| &member.targets).any(is_library);
            options.bins = true;
        }
        let settings = self.settings.clone();
        let selected = selected.iter().map(|member| member.id.clone()).collect();
        Ok(Workspace {
            options,
            settings,
            metadata: self.metadata.clone(),
            selected,
            age: self.age,
            starts_at_root: self.starts_at_root,
            declarations: OnceLock::new(),
        })
    }

    pub fn members(&self) -> &[Package] {
        &self.metadata.packages
    }

    pub fn member(&self, name: &str) -> Option<&Package> {
        self.members().iter().find(|package| package.name == name)
    }

    pub fn selected(&self) -> impl Iterator<Item = &Package> {
        self.selected.iter().map(|id| &self.metadata[id])
    }

    /// Cargo's own description of a crate, or of the first selected one.
    pub fn described(&self, krate: Option<&Crate>) -> Option<(&Package, &Target)> {
        let package =
            krate.and_then(|krate| self.member(&krate.package)).or(self.selected().next())?;
        Some((package, krate.and_then(|krate| self.target_of(krate)).or(package.targets.first())?))
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    pub fn target_directory(&self) -> &Path {
        self.options.target_dir.as_deref().unwrap_or(self.metadata.target_directory.as_std_path())
    }

    /// Returns the directory for the tool's own builds and results, which is created if it is missing.
    pub fn ensure_tool_directory(&self) -> Result<PathBuf> {
        let target_directory = std::path::absolute(self.target_directory())?;
        let tool_directory = target_directory.join("layout");
        // An existing target directory may have files of the user's, so it isn't tagged.
        if !target_directory.exists() {
            ensure_cache_directory(&target_directory)?;
        }
        ensure_cache_directory(&tool_directory)?;
        Ok(tool_directory)
    }

    /// Makes `cargo` build in the tool's directory.
    pub fn use_tool_directory(&self, cargo: &mut Command) -> Result<()> {
        let directory = self.ensure_tool_directory()?;
        cargo.env("CARGO_BUILD_BUILD_DIR", &directory).arg("--target-dir").arg(directory);
        Ok(())
    }

    /// Whether this run has the last word on a package that a stored file mentions: it is selected,
    /// or it is gone.
    pub fn covers(&self, package: &str) -> bool {
        self.member(package)
            .map_or(self.options.package.is_empty(), |member| self.is_selected(member))
    }

    pub fn is_selected(&self, package: &Package) -> bool {
        self.selected.contains(&package.id)
    }

    /// Whether the user chose the packages, by an option or by being in a member's directory.
    pub fn names_packages(&self) -> bool {
        self.options.workspace || !self.options.package.is_empty() || !self.starts_at_root
    }

    /// The crate's own description, unless it is gone.
    pub fn target_of(&self, krate: &Crate) -> Option<&Target> {
        let package = self.member(&krate.package)?;
        package.targets.iter().find(|target| crate_of(package, target) == *krate)
    }
}

pub(super) fn is_library(target: &Target) -> bool {
    !(target.is_bin()
        || target.is_example()
        || target.is_test()
        || target.is_bench()
        || target.is_custom_build())
}

pub fn crate_of(package: &Package, target: &Target) -> Crate {
    let name = match target.kind.first() {
        Some(kind) if !is_library(target) => format!("{kind}:{}", target.name),
        _ => Crate::LIBRARY.to_owned(),
    };
    Crate { package: package.name.to_string(), name }
}

pub(super) fn select<'a>(
    metadata: &'a Metadata,
    options: &CargoOptions,
) -> Result<Vec<&'a Package>> {
    let matches = |spec: &String, package: &Package| {
        let name = spec.split_once('@').map_or(spec.as_str(), |(name, _)| name);
        *spec == package.id.repr
            || glob::Pattern::new(name).is_ok_and(|pattern| pattern.matches(&package.name))
    };
    if let Some(spec) = options
        .package
        .iter()
        .find(|spec| !metadata.packages.iter().any(|package| matches(spec, package)))
    {
        let members: Vec<_> =
            metadata.packages.iter().map(|package| package.name.as_str()).collect();
        bail!("`{spec}` isn't a member of this workspace, which has {}", members.join(", "));
    }
    let selected = metadata.packages.iter().filter(|package| {
        if options.workspace {
            !options.exclude.iter().any(|spec| matches(spec, package))
        } else if options.package.is_empty() {
            metadata.workspace_default_members.contains(&package.id)
        } else {
            options.package.iter().any(|spec| matches(spec, package))
        }
    });
    Ok(selected.collect())
}
