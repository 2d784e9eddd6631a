//! The part of `cargo layout check` that compares mirrors with C headers.

mod coverage;
mod errors;
mod reprs;

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use self::coverage::Coverage;
use self::errors::Errors;
use self::reprs::Reprs;
use super::gather::{HeaderOptions, given_headers};
use crate::analysis::mirrors::{self, Enumerators, Opaque, Pairs};
use crate::facts::{self, Build, Headers, Library};
use crate::model::{Crate, Diagnostic, Entry, Inventory, Span};
use crate::project::Workspace;
use crate::words::all_quoted;

#[derive(Default)]
pub struct Mirrors {
    pub diagnostics: Vec<Diagnostic>,
    pub summary: Vec<String>,
    /// The C type that each Rust type stands for, by where that is written.
    pub mirrored: HashMap<Span, String>,
}

/// Whether there is a header to compare with, on the command line or saved.
pub fn are_given(workspace: &Workspace, options: &HeaderOptions) -> Result<bool> {
    Ok(!groups(workspace, options)?.is_empty())
}

/// Without debug info in the build, only the types with the derive are compared.
pub fn check(workspace: &Workspace, options: &HeaderOptions, build: &Build) -> Result<Mirrors> {
    let mut mirrors = Mirrors::default();
    let groups = groups(workspace, options)?;
    if groups.is_empty() {
        return Ok(mirrors);
    }
    let inventories = facts::with_whole_types(build)?;
    for (headers, packages) in &groups {
        let opaque = Opaque::new(workspace.settings.opaque(packages));
        let is_ours = |krate: &Crate| packages.contains(&&*krate.package);
        for rust in inventories.iter().filter(|inventory| inventory.crates.keys().any(is_ours)) {
            let mut libraries = Library::all(build, &rust.target)?;
            libraries.retain(|library| is_ours(&library.krate));
            let is_mirror = |entry: &&Entry| {
                entry.krate.as_ref().is_some_and(is_ours)
                    && (rust.def(entry).is_derived() || (entry.is_public && entry.is_own))
            };
            let entries = rust.entries.iter().filter(is_mirror).collect();
            let c = &facts::c_header(headers, &rust.target)?;
            let run =
                Run { workspace, headers, packages, rust, c, entries, libraries, opaque: &opaque };
            run.compare(&mut mirrors)?;
        }
        let unused = opaque.unused();
        mirrors.summary.extend((!unused.is_empty()).then(|| {
            format!("the saved `opaque` names nothing that was compared in {}", all_quoted(unused))
        }));
    }
    Ok(mirrors)
}

/// One set of headers on one target.
struct Run<'a> {
    workspace: &'a Workspace,
    headers: &'a Headers,
    /// The packages whose mirrors are compared.
    packages: &'a [&'a str],
    rust: &'a Inventory,
    c: &'a Inventory,
    entries: Vec<&'a Entry>,
    libraries: Vec<Library>,
    opaque: &'a Opaque<'a>,
}

impl Run<'_> {
    fn compare(&self, mirrors: &mut Mirrors) -> Result<()> {
        let Run { rust, c, opaque, .. } = *self;
        let pairs = Pairs::new(rust, &self.entries, c, opaque);
        let enumerators = Enumerators::new(rust, c, &pairs.paired);
        let mut errors = Errors::new(self);
        let mut reprs = Reprs::default();
        let mut constants = 0;
        let mut unread = BTreeSet::new();
        for library in &self.libraries {
            let mut public = self.entries.clone();
            public.retain(|entry| entry.is_public && entry.krate.as_ref() == Some(&library.krate));
            let names = public.iter().map(|entry| rust.def(entry).name.bare());
            let mut answers =
                library.ask(enumerators.names(), BTreeSet::from_iter(names).into_iter())?;
            answers.constants.retain(|constant| !opaque.has_constant(&constant.name.to_string()));
            for wrong in enumerators.differing(answers.constants.iter()) {
                errors.add_constants(library, &wrong);
            }
            reprs.add(rust, &public, &answers.without_repr, &answers.wholly_defined);
            constants += answers.constants.len();
            unread.append(&mut answers.unread);
        }
        let comparison = mirrors::compare(rust, c, &pairs.paired, &reprs.lacking, opaque);
        comparison.faults.iter().for_each(|fault| errors.add_fault(fault));
        pairs.unclear.iter().for_each(|(entry, problem)| errors.add_unclear(entry, problem));
        let has_only_constants = constants > 0 && pairs.unpaired.is_empty();
        errors.add_blind_spots(&pairs.unpaired, !pairs.paired.is_empty() || has_only_constants);
        mirrors.diagnostics.extend(errors.finish());

        // A type whose namesake is unclear may mirror any of them.
        let compared = comparison.compared.iter().map(|twins| (twins.rust, &c.types[twins.c].name));
        let unclear = pairs.unclear.iter().map(|(entry, _)| (entry.id, &rust.def(entry).name));
        for (id, name) in compared.chain(unclear) {
            mirrors
                .mirrored
                .extend(rust.types[id].span.clone().map(|span| (span, name.to_string())));
        }
        let unknown_reprs = reprs.unknown(rust, &comparison);
        let coverage =
            Coverage { pairs: &pairs, comparison: &comparison, constants, unread, unknown_reprs };
        mirrors.summary.extend(coverage.lines(self));
        Ok(())
    }

    fn files(&self) -> String {
        let files =
            self.headers.files.iter().map(|file| facts::portable(file, self.workspace.root()));
        Vec::from_iter(files.map(|file| file.display().to_string())).join(", ")
    }
}

/// The headers, and the packages whose mirrors they are for.
fn groups<'a>(
    workspace: &'a Workspace,
    options: &HeaderOptions,
) -> Result<Vec<(Headers, Vec<&'a str>)>> {
    let mut groups: Vec<(Headers, Vec<&str>)> = Vec::new();
    for package in workspace.selected() {
        let mut headers = given_headers(options);
        let saved = workspace.settings.headers(&package.name);
        // The compiler may run elsewhere.
        headers.files.iter_mut().for_each(|file| *file = facts::located(file));
        if headers.files.is_empty() {
            headers.files = saved.headers;
        }
        if headers.flags.is_empty() && !saved.c_flags.is_empty() {
            headers.flags = saved.c_flags.to_vec();
            headers.directory = saved.directory.to_owned();
        }
        match groups.iter_mut().find(|(other, _)| *other == headers) {
            Some((_, packages)) => packages.push(&package.name),
            None if headers.files.is_empty() => {}
            None => groups.push((headers, vec![&package.name])),
        }
    }
    ensure!(options.c_flag.is_empty() || !groups.is_empty(), "--c-flag needs --header");
    Ok(groups)
}
