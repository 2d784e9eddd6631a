//! The runs of Cargo that a workspace takes.

use std::collections::BTreeMap;

use cargo_metadata::{Dependency, Package, Target};

use super::HOST;
use super::options::CargoOptions;
use super::workspace::{Age, Workspace, is_library};

/// One run of Cargo, on packages whose saved settings it can apply together.
pub struct Invocation {
    /// The command line's, with the saved settings filled in.
    pub options: CargoOptions,
    /// The names of the packages whose crates it is for. It may compile others beside them.
    pub packages: Vec<String>,
    /// Whether an earlier run had their libraries and binaries, so that it only adds the rest.
    is_addition: bool,
}

impl Invocation {
    /// Whether a crate that Cargo compiled is one that this run is for, and isn't only a dependency.
    pub fn selects(&self, package: &Package, target: &Target, as_test: bool) -> bool {
        let is_plain = !as_test && (is_library(target) || target.is_bin());
        let is_wanted =
            !is_plain || (!self.is_addition && (target.is_bin() || self.options.asks_for(target)));
        is_wanted && self.packages.contains(&package.name)
    }
}

impl Workspace {
    /// Cargo takes `--target` and `--all-targets` for a whole run, so saved ones that differ take
    /// several. Each has all the packages that it can, as Cargo unites the features of those in a run.
    pub fn invocations(&self) -> Vec<Invocation> {
        let mut invocations = Vec::new();
        for (targets, packages) in self.by_targets() {
            let wants_all = |package: &&Package| {
                !self.options.selects_targets() && self.settings.all_targets(&package.name)
            };
            let with_all: Vec<_> = packages.iter().copied().filter(wants_all).collect();
            let mut compiled = packages.clone();
            if targets.is_empty() {
                let names_host = |package: &&Package| {
                    self.settings.targets(&package.name).iter().any(|target| target == HOST)
                };
                compiled.extend(self.selected().filter(names_host));
            }
            let mut first = self.invocation(&targets, &packages, &compiled);
            let is_uniform = with_all.len() == compiled.len();
            first.options.all_targets |= is_uniform;
            invocations.push(first);
            if !is_uniform && !with_all.is_empty() {
                let Invocation { options, packages, .. } =
                    self.invocation(&targets, &with_all, &with_all);
                invocations.push(Invocation {
                    options: CargoOptions { all_targets: true, ..options },
                    packages,
                    is_addition: true,
                });
            }
        }
        invocations
    }

    /// The targets that have the same packages, and those. No target stands for Cargo's default.
    fn by_targets(&self) -> Vec<(Vec<String>, Vec<&Package>)> {
        let mut default = Vec::new();
        let mut of_target = BTreeMap::<String, Vec<&Package>>::new();
        for package in self.selected() {
            let given = &self.options.target;
            let targets =
                if given.is_empty() { self.settings.targets(&package.name) } else { given };
            default.extend(targets.is_empty().then_some(package));
            targets
                .iter()
                .for_each(|target| of_target.entry(target.clone()).or_default().push(package));
        }
        let mut groups: Vec<(Vec<String>, _)> = Vec::new();
        for (target, mut packages) in of_target {
            packages.dedup();
            match groups.iter_mut().find(|(_, others)| *others == packages) {
                Some((targets, _)) => targets.push(target),
                None => groups.push((vec![target], packages)),
            }
        }
        groups.extend((!default.is_empty()).then_some((Vec::new(), default)));
        groups
    }

    fn invocation(
        &self,
        targets: &[String],
        packages: &[&Package],
        compiled: &[&Package],
    ) -> Invocation {
        let given = &self.options;
        let mut options = CargoOptions { target: targets.to_vec(), ..given.clone() };
        if compiled.len() < self.selected().count() {
            self.narrow(&mut options, compiled);
        }
        if given.features.is_empty() && !given.all_features && !given.no_default_features {
            self.settings.add_features(&mut options, compiled, self.members());
        }
        if self.age == Age::Past {
            options.retain_features(|feature| {
                compiled.iter().any(|package| has_feature(package, feature))
                    && self.member_could_have(feature)
            });
        }
        let packages = packages.iter().map(|package| package.name.to_string()).collect();
        Invocation { options, packages, is_addition: false }
    }

    /// Cargo refuses a feature that is only for the packages of another run.
    fn narrow(&self, options: &mut CargoOptions, packages: &[&Package]) {
        options.select(packages.iter().copied());
        options.retain_features(|feature| {
            packages.iter().any(|package| has_feature(package, feature))
                || !self.selected().any(|package| has_feature(package, feature))
        });
    }

    /// Whether it is anything but a `member/feature` that this member lacks.
    fn member_could_have(&self, feature: &str) -> bool {
        let named = feature.split_once('/').and_then(|(name, own)| Some((self.member(name)?, own)));
        named.is_none_or(|(member, own)| member.features.contains_key(own))
    }

    /// The same packages' tests, if they have any and the options don't say which crates to check.
    pub fn tests_of(&self, invocation: &Invocation, target: Option<&str>) -> Option<Invocation> {
        let packages =
            self.selected().filter(|package| invocation.packages.contains(&package.name));
        let has_tests = packages.flat_map(|package| &package.targets).any(|target| target.test);
        let target = Vec::from_iter(target.map(str::to_owned));
        (has_tests && !invocation.options.selects_targets()).then(|| Invocation {
            options: CargoOptions { tests: true, target, ..invocation.options.clone() },
            packages: invocation.packages.clone(),
            is_addition: true,
        })
    }
}

/// Whether a feature is the package's, or is of a dependency that it has.
fn has_feature(package: &Package, feature: &str) -> bool {
    match feature.split_once('/') {
        Some((name, _)) => {
            let is_named = |used: &Dependency| used.rename.as_ref().unwrap_or(&used.name) == name;
            package.name == name || package.dependencies.iter().any(is_named)
        }
        None => package.features.contains_key(feature),
    }
}
