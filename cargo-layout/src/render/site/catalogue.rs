//! Which types the docs have, and in what order.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::links::Address;
use super::page::{Broken, Page};
use super::stems::stems;
use super::target::{Source, Target};
use crate::analysis::suggestion::ReorderedSizes;
use crate::analysis::targets::pair_types;
use crate::model::{Crate, Entry, Inventory, Kind};
use crate::words::quoted;

pub struct Site<'a> {
    pub targets: Vec<&'a str>,
    /// In the order of `cargo layout`'s list.
    pub pages: Vec<Page<'a>>,
    /// Other crates' types, which only links lead to.
    pub linked: Vec<Page<'a>>,
    /// The failures of `assert_layout!`, which belong to no page.
    pub assertions: Vec<Broken<'a>>,
    /// The paths of the types that have no layout to show.
    left_out: BTreeSet<&'a str>,
}

/// One type's entry on each target that has it.
type Paired<'a> = Vec<Option<(&'a Inventory, &'a Entry)>>;

impl<'a> Site<'a> {
    pub fn new(inventories: &'a [Inventory], is_documented: &dyn Fn(&Crate) -> bool) -> Site<'a> {
        let mut targets: Vec<_> =
            inventories.iter().map(|inventory| Target::new(inventory, is_documented)).collect();
        let listed = pair(inventories, targets.iter().flat_map(Target::listed));
        let reached = targets.iter().flat_map(|target| target.links.reached(&target.adviser));
        let mut linked = pair(inventories, reached);
        linked.retain(|found| sources(&targets, found).flatten().all(|on| on.rank().is_none()));

        let listed_stems = stems(&firsts(&listed), &[]);
        let linked_stems = stems(&firsts(&linked), &listed_stems);
        let addresses = |stems: Vec<String>, is_listed| {
            stems.into_iter().map(move |stem| Address { stem, is_listed })
        };
        let addresses = addresses(listed_stems, true).chain(addresses(linked_stems, false));
        let types: Vec<_> = listed.into_iter().chain(linked).zip(addresses).collect();
        for (found, address) in &types {
            for (target, &found) in targets.iter_mut().zip(found) {
                if let Some((_, entry)) = found {
                    target.links.set_address(entry.id, address.clone());
                }
            }
        }

        let mut sizes = ReorderedSizes::new();
        let page = |(found, address): (Paired<'a>, Address)| {
            let sources: Vec<_> = sources(&targets, &found).collect();
            let rank = sources.iter().flatten().filter_map(Source::rank).min();
            (rank, Page::new(&targets, &sources, address, &mut sizes))
        };
        let mut pages: Vec<_> = types.into_iter().map(page).collect();
        // Each target has a list of its own. Futures' positions in those can't be compared, as they
        // come after all else, but they go by size.
        pages.sort_by_key(|(rank, page)| {
            let as_future =
                (page.kind() == Kind::Future).then(|| Reverse(page.figures.size().largest()));
            (as_future, *rank)
        });
        let (mut pages, mut linked): (Vec<_>, Vec<_>) =
            pages.into_iter().map(|(_, page)| page).partition(|page| page.address.is_listed);
        add_holders(pages.iter_mut().chain(&mut linked), &targets);
        Site {
            targets: inventories.iter().map(|inventory| &*inventory.target).collect(),
            pages,
            linked,
            assertions: assertions(inventories, is_documented),
            left_out: inventories.iter().flat_map(left_out).collect(),
        }
    }

    /// The kinds of the listed types.
    pub fn kinds(&self) -> Vec<Kind> {
        let all = <Kind as clap::ValueEnum>::value_variants().iter().copied();
        all.filter(|&kind| self.pages.iter().any(|page| page.kind() == kind)).collect()
    }

    /// The first future, if other types stand before it.
    pub fn largest_future(&self) -> Option<&Page<'a>> {
        let first = self.pages.iter().position(|page| page.kind() == Kind::Future);
        first.filter(|&position| position > 0).map(|position| &self.pages[position])
    }

    pub fn omissions(&self) -> Option<String> {
        let names = quoted(&self.left_out);
        (!names.is_empty()).then(|| format!("There is no layout to show for {names}."))
    }

    pub fn broken_rules(&self) -> usize {
        self.pages.iter().map(|page| page.failures.len()).sum()
    }
}

/// These entries, each with its counterparts on the other targets.
fn pair<'a>(
    inventories: &'a [Inventory],
    entries: impl Iterator<Item = &'a Entry>,
) -> Vec<Paired<'a>> {
    let wanted: HashSet<_> = entries.map(|entry| (&entry.path_in_crate, &entry.krate)).collect();
    pair_types(inventories, |entry| wanted.contains(&(&entry.path_in_crate, &entry.krate)))
}

fn sources<'a, 'b>(
    targets: &'b [Target<'a>],
    found: &Paired<'a>,
) -> impl Iterator<Item = Option<Source<'a, 'b>>> {
    targets
        .iter()
        .zip(found)
        .map(|(target, found)| found.map(|(_, entry)| Source { target, entry }))
}

fn firsts<'a>(types: &[Paired<'a>]) -> Vec<&'a Entry> {
    types.iter().filter_map(|found| Some(found.iter().flatten().next()?.1)).collect()
}

fn add_holders<'a: 'p, 'p>(pages: impl Iterator<Item = &'p mut Page<'a>>, targets: &[Target<'a>]) {
    let mut pages: HashMap<_, _> = pages.map(|page| (page.address.clone(), page)).collect();
    for target in targets {
        for (held, holder) in target.holdings() {
            let page = target.links.of_type(held).and_then(|address| pages.get_mut(address));
            if let (Some(page), Some(address)) = (page, target.links.of_type(holder.id)) {
                page.holders.entry(address.stem.clone()).or_insert(&holder.path);
            }
        }
    }
}

fn assertions<'a>(
    inventories: &'a [Inventory],
    is_documented: &dyn Fn(&Crate) -> bool,
) -> Vec<Broken<'a>> {
    let on_target = |inventory: &'a Inventory| {
        let own = inventory.assertions.iter().filter(|(krate, _)| is_documented(krate));
        (&*inventory.target, Vec::from_iter(own.map(|(_, failure)| failure)))
    };
    Broken::merged(inventories.iter().map(on_target).collect())
}

fn left_out(inventory: &Inventory) -> impl Iterator<Item = &str> {
    let unreadable = inventory.missing_from_list().map(|left_out| left_out.name.full());
    unreadable.chain(inventory.without_instances.iter().map(String::as_str))
}
