//! What the docs say about one type, before any markup.

use std::collections::{BTreeMap, BTreeSet};

use super::figures::{Cell, Figures};
use super::links::Address;
use super::target::{Source, Target};
use super::view::View;
use crate::analysis::notes;
use crate::analysis::suggestion::{self, ReorderedSizes};
use crate::analysis::targets::{Alike, merged};
use crate::model::{Entry, Failure, Kind, Span};

pub struct Page<'a> {
    /// The type on the first target that has it.
    pub entry: &'a Entry,
    /// What the list calls it.
    pub name: String,
    pub address: Address,
    /// All of the site's.
    pub targets: Vec<&'a str>,
    pub failures: Vec<Broken<'a>>,
    /// The best advice, in a few words.
    pub change: String,
    pub suggestion: Vec<String>,
    pub figures: Figures,
    /// One for each set of targets that agree.
    pub views: Vec<View<'a>>,
    /// By its stem, the path of each listed type that holds it.
    pub holders: BTreeMap<String, &'a str>,
}

pub struct Broken<'a> {
    pub headline: &'a str,
    /// The rest of the message, without the table.
    pub detail: String,
    /// Empty if it is broken on all.
    pub targets: Vec<&'a str>,
}

impl<'a> Broken<'a> {
    /// Each of these failures once, however many of the targets have it.
    pub fn merged(by_target: Vec<(&'a str, Vec<&'a Failure>)>) -> Vec<Broken<'a>> {
        let all = by_target.len();
        let failures = by_target.into_iter().flat_map(|(target, mut failures)| {
            let mut seen = BTreeSet::new();
            failures.retain(|&failure| seen.insert(&failure.headline));
            failures.into_iter().map(move |failure| (target, failure))
        });
        let broken = |Alike { first, targets, .. }: Alike<'a, &'a Failure>| Broken {
            headline: &first.headline,
            detail: first.detail(),
            targets: if targets.len() == all { Vec::new() } else { targets },
        };
        merged(failures, |failure| &failure.headline).into_iter().map(broken).collect()
    }
}

impl<'a> Page<'a> {
    /// `sources` has the type on each of the targets, of which at least one has it.
    pub fn new(
        targets: &[Target<'a>],
        sources: &[Option<Source<'a, '_>>],
        address: Address,
        sizes: &mut ReorderedSizes<'a>,
    ) -> Page<'a> {
        let found: Vec<_> = sources.iter().flatten().copied().collect();
        let advised = found.iter().map(|source| (&source.target.adviser, source.entry));
        let suggestion = suggestion::of(&Vec::from_iter(advised), sizes);
        // Targets that differ only in their cache lines are shown once, with the shortest.
        let line = |source: &Source<'_, '_>| {
            source.def().cache_line(&source.target.adviser.inventory.machine)
        };
        let line = found.iter().map(line).min().unwrap_or_default();
        let views = found.iter().zip(&suggestion.orders).map(|(&source, order)| {
            (source.target.name(), View::new(source, order.as_deref(), line, address.is_listed))
        });
        let views = merged(views, View::appearance).into_iter().map(View::of_alike).collect();
        let failures = |source: &Source<'a, '_>| {
            (source.target.name(), Vec::from_iter(&source.entry.failures))
        };
        let first = found[0];
        Page {
            entry: first.entry,
            name: first.target.names.get(first.entry, first.def()),
            address,
            targets: targets.iter().map(Target::name).collect(),
            failures: Broken::merged(found.iter().map(failures).collect()),
            change: found.iter().find_map(Source::change).unwrap_or_default(),
            suggestion: suggestion.sentences,
            figures: Figures::of(sources),
            views,
            holders: BTreeMap::new(),
        }
    }

    pub fn path(&self) -> &str {
        &self.entry.path
    }

    pub fn stem(&self) -> &str {
        &self.address.stem
    }

    pub fn kind(&self) -> Kind {
        self.views[0].def.kind
    }

    pub fn span(&self) -> Option<&'a Span> {
        self.views[0].def.span.as_ref()
    }

    pub fn doc(&self) -> &str {
        &self.views[0].def.doc
    }

    /// The targets that lack it.
    pub fn absent_on(&self) -> Vec<&'a str> {
        let lacks = |target: &&str| self.views.iter().all(|view| !view.targets.contains(target));
        self.targets.iter().copied().filter(lacks).collect()
    }

    pub fn differs(&self) -> bool {
        !self.figures.places.is_empty()
            || self.figures.of_layout().iter().any(|figure| figure.is_marked)
    }

    pub fn has_unknown_figure(&self) -> bool {
        let mut fields = self.views.iter().flat_map(|view| &view.def.fields);
        let mut compared = self.figures.of_layout().into_iter().filter(|_| self.differs());
        fields.any(|field| field.offset.is_none())
            || compared.any(|figure| figure.values.contains(&Cell::Unknown))
    }

    /// The fields whose padding isn't known.
    pub fn unknown_inside(&self) -> BTreeSet<String> {
        self.views.iter().flat_map(|view| notes::unknown_inside(view.def)).collect()
    }

    /// The names that the report's search knows it by, one to a line.
    pub fn names(&self) -> String {
        let short = self.views[0].def.name.short();
        let aliases = self.entry.aliases.iter().map(String::as_str);
        let names = [self.path(), short].into_iter().chain(aliases);
        Vec::from_iter(names).join("\n")
    }

    /// Its variants and fields, which the search also looks through, one to a line.
    pub fn members(&self) -> String {
        let mut members = Vec::new();
        for def in self.views.iter().map(|view| view.def) {
            // A future's states have no names of the user's.
            let is_enum = def.kind == Kind::Enum;
            let variants = def.variants.iter().filter(|_| is_enum);
            members.extend(variants.map(|variant| variant.name.clone()));
            members.extend(def.fields.iter().enumerate().map(|(index, field)| {
                let name = if is_enum { def.field_name(index) } else { field.label().to_owned() };
                format!("{name}: {}", field.type_name())
            }));
        }
        let mut seen = BTreeSet::new();
        members.retain(|member| seen.insert(member.clone()));
        members.join("\n")
    }
}
