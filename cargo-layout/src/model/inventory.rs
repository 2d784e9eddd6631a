//! The types that a run can speak of.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use layout_core::__tool::{Machine, Part};
use serde::{Deserialize, Serialize};

use super::arena::{TypeId, Types};
use super::omission::{Gap, LeftOut};
use super::span::Span;
use super::types::TypeDef;
use crate::words::count;

/// The layouts on one target.
pub struct Inventory {
    pub target: String,
    pub machine: Machine,
    pub origin: Origin,
    pub types: Types,
    /// Sorted by path.
    pub entries: Vec<Entry>,
    pub left_out: Vec<LeftOut>,
    pub gaps: Vec<Gap>,
    /// The packages that were selected for this target.
    pub packages: BTreeSet<String>,
    /// The selected crates that were checked, with or without layouts.
    pub crates: BTreeMap<Crate, MadeWith>,
    /// For each crate that has the name of a selected library, the names of the types and functions that
    /// its source declares. Debug info merges its types with the library's of the same path and layout.
    pub shadowing_names: BTreeMap<Crate, BTreeSet<String>>,
    /// The `OUT_DIR` of each build script, as Cargo reports it.
    pub out_dirs: Vec<PathBuf>,
    /// Generic types and `async fn`s that have no instance, and so no layout.
    pub without_instances: Vec<String>,
    /// The failures of `assert_layout!`, which belong to no entry.
    pub assertions: Vec<(Crate, Failure)>,
}

/// Where the facts come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Derive,
    AllTypes,
    Object,
    Header,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Crate {
    pub package: String,
    /// `lib`, or a kind and a name such as `bin:server`.
    pub name: String,
}

/// The options that decide which of a crate's types there are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MadeWith {
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub features: BTreeSet<String>,
    /// Under `cfg(test)`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tests: bool,
}

pub struct Entry {
    pub id: TypeId,
    /// Unique in the inventory.
    pub path: String,
    /// Unique in the crate, whichever other crates are selected.
    pub path_in_crate: String,
    /// `None` for a type from a file, or from a crate that isn't selected.
    pub krate: Option<Crate>,
    pub listing: Listing,
    /// Whether the user can change the type itself, and not only its arguments.
    pub is_own: bool,
    /// Whether the compiler let another crate name it. Only types from debug info are tried.
    pub is_public: bool,
    pub only_in_tests: bool,
    /// Its `#[doc(alias)]`es, or a C type's typedefs.
    pub aliases: Vec<String>,
    pub failures: Vec<Failure>,
    pub reorder_warning: Option<ReorderWarning>,
}

/// What it takes to see a type. Of namesakes, a `NAME` reaches the last of these.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Listing {
    OnlyByName,
    /// Another crate defines it, but it is made of the user's types or lies in their functions.
    Foreign,
    Listed,
}

/// A `#[reorder]` that would warn.
pub struct ReorderWarning {
    pub span: Span,
    /// Whether warnings are errors there, so that it fails a build.
    pub is_denied: bool,
}

/// A broken rule.
#[derive(Clone)]
pub struct Failure {
    /// The rule's name.
    pub code: String,
    /// The option's first line of source.
    pub written: String,
    pub headline: String,
    pub parts: Vec<(Part, String)>,
    pub span: Span,
}

impl Inventory {
    pub fn new(target: String, machine: Machine, origin: Origin) -> Inventory {
        Inventory {
            target,
            machine,
            origin,
            types: Types::default(),
            entries: Vec::new(),
            left_out: Vec::new(),
            gaps: Vec::new(),
            packages: BTreeSet::new(),
            crates: BTreeMap::new(),
            shadowing_names: BTreeMap::new(),
            out_dirs: Vec::new(),
            without_instances: Vec::new(),
            assertions: Vec::new(),
        }
    }

    pub fn def(&self, entry: &Entry) -> &TypeDef {
        &self.types[entry.id]
    }

    /// Each entry with its type.
    pub fn defs(&self) -> impl Iterator<Item = (&Entry, &TypeDef)> {
        self.entries.iter().map(|entry| (entry, self.def(entry)))
    }

    pub fn list_foreign(&mut self) {
        for entry in self.entries.iter_mut().filter(|entry| entry.listing == Listing::Foreign) {
            entry.listing = Listing::Listed;
        }
    }

    /// The types that the list lacks.
    pub fn missing_from_list(&self) -> impl Iterator<Item = &LeftOut> {
        self.left_out.iter().filter(|left_out| left_out.is_listed)
    }

    /// Describes each failure to extract types from a package for which `is_in_scope` is true. A failure
    /// that belongs to no package always counts.
    pub fn describe_extraction_failures(&self, is_in_scope: impl Fn(&str) -> bool) -> Vec<String> {
        let mut skipped = self.left_out.iter().filter(|left_out| {
            left_out.is_failure() && left_out.package.as_deref().is_none_or(&is_in_scope)
        });
        let skipped = skipped.next().map(|first| match skipped.count() {
            0 => first.to_string(),
            more => format!("{first}; so are {}", count(more, "more type")),
        });
        self.describe_failed_gaps(&is_in_scope).chain(skipped).collect()
    }

    /// The part of `describe_extraction_failures` for which the missing types are unknown.
    pub fn describe_failed_gaps(
        &self,
        is_in_scope: impl Fn(&str) -> bool,
    ) -> impl Iterator<Item = String> {
        let gaps = self.gaps.iter().filter(move |gap| match gap {
            Gap::Incomplete { package, .. } => is_in_scope(package),
            _ => gap.is_failure(),
        });
        gaps.map(Gap::to_string)
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        let of_types = self.entries.iter().flat_map(|entry| &entry.failures);
        of_types.chain(self.assertions.iter().map(|(_, failure)| failure))
    }
}

impl Crate {
    pub const LIBRARY: &str = "lib";

    pub fn is_library(&self) -> bool {
        self.name == Crate::LIBRARY
    }

    pub fn is_example(&self) -> bool {
        self.name.starts_with("example:")
    }
}

impl Entry {
    /// A listed type of the user's own, of which nothing else is known.
    pub fn new(id: TypeId, def: &TypeDef) -> Entry {
        let path = def.name.full().to_owned();
        Entry {
            id,
            path_in_crate: path.clone(),
            path,
            krate: None,
            listing: Listing::Listed,
            is_own: true,
            is_public: false,
            only_in_tests: false,
            aliases: Vec::new(),
            failures: Vec::new(),
            reorder_warning: None,
        }
    }

    pub fn is_listed(&self) -> bool {
        self.listing == Listing::Listed
    }

    /// Whether it is one of the user's listed structs, enums and unions.
    pub fn is_own_data(&self, def: &TypeDef) -> bool {
        self.is_own && self.is_listed() && !def.kind.is_generated()
    }

    /// What its path has after the type's own, to tell it from namesakes.
    pub fn distinction(&self, def: &TypeDef) -> &str {
        self.path.strip_prefix(def.name.full()).unwrap_or_default()
    }
}

impl Failure {
    /// What rustc would print, or with `table` false that less the type's own table.
    pub fn message(&self, table: bool) -> String {
        let parts = self.parts.iter().filter(|(part, _)| table || *part != Part::Table);
        let mut message = self.headline.clone();
        message.extend(parts.flat_map(|(part, text)| [part.prefix(), text]));
        message.trim_end().to_owned()
    }

    /// What follows the headline, less the table.
    pub fn detail(&self) -> String {
        let lines = self.message(false)[self.headline.len()..].trim_start_matches('\n').to_owned();
        lines
            .lines()
            .map(|line| line.strip_prefix("  ").unwrap_or(line))
            .collect::<Vec<_>>()
            .join("\n")
    }
}
