//! The layouts that the derive reports.

#[cfg(test)]
pub mod builder;
mod decode;
mod instances;
mod resolve;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use layout_core::__tool::{Machine, Part};

use self::decode::{Decoder, Message};
pub(super) use self::resolve::resolve_fields;
use super::cargo::{Build, Reported, Unit};
use super::naming::keep_apart;
use crate::model::{Crate, Entry, Failure, Inventory, Origin, ReorderWarning, Span};

type Messages<'a> = Vec<(Message, &'a Reported)>;

/// One inventory for each target, sorted by its name.
pub fn derived(build: &Build) -> Result<Vec<Inventory>> {
    build.units.keys().map(|target| Ok(keep_apart(unnamed(build, target)?))).collect()
}

/// What would fail a build in the crates that are compiled and not listed: members that are only
/// dependencies, build scripts and proc macros.
pub fn unlisted_failures(build: &Build) -> Result<Vec<(Crate, Failure)>> {
    let mut failures = Vec::new();
    for unit in build.unlisted() {
        for reported in unit.findings.reported.iter().filter(|reported| !reported.is_announced) {
            let failure = match decode_message(&mut Decoder::default(), unit, reported)? {
                Message::Failure(_, failure) => failure,
                Message::Advice(_) if reported.denies_warnings => Failure {
                    code: "reorder".to_owned(),
                    written: reported.written.clone(),
                    headline: "this struct has a better order, and warnings are denied here"
                        .to_owned(),
                    parts: vec![(Part::Help, "`cargo check` prints the order".to_owned())],
                    span: reported.span.clone(),
                },
                _ => continue,
            };
            failures.push((unit.krate.clone(), failure));
        }
    }
    Ok(failures)
}

/// An inventory in which namesakes still share their paths.
pub(super) fn unnamed(build: &Build, target: &str) -> Result<Inventory> {
    let units = &build.units[target];
    let mut decoder = Decoder::default();
    let messages: Vec<_> =
        units.iter().map(|unit| decode(unit, &mut decoder)).collect::<Result<_>>()?;
    let inventory = Inventory::new(target.to_owned(), Machine::TARGET, Origin::Derive);
    let mut lister = Lister {
        inventory: Inventory {
            types: decoder.finish()?,
            gaps: build.gaps(),
            out_dirs: build.generated.clone(),
            packages: build.packages[target].clone(),
            ..inventory
        },
        positions: HashMap::new(),
        failed: HashSet::new(),
    };
    for (unit, messages) in units.iter().zip(messages).filter(|(unit, _)| unit.is_selected) {
        lister.add(unit, messages);
    }
    lister.inventory.without_instances.sort();
    lister.inventory.without_instances.dedup();
    Ok(lister.inventory)
}

fn decode<'a>(unit: &'a Unit, decoder: &mut Decoder<'a>) -> Result<Messages<'a>> {
    let one = |reported| Ok((decode_message(decoder, unit, reported)?, reported));
    unit.findings.reported.iter().map(one).collect()
}

fn decode_message<'a>(
    decoder: &mut Decoder<'a>,
    unit: &Unit,
    reported: &'a Reported,
) -> Result<Message> {
    decoder.message(reported, &unit.findings.texts).with_context(|| {
        format!("couldn't decode the layout record at {} in crate `{}`", reported.span, unit.name)
    })
}

/// A crate may be checked plainly and, after that, as a test. A type or a broken rule that both have
/// counts once, as the plain check has it.
struct Lister<'a> {
    inventory: Inventory,
    /// Each entry's index, by its crate, path and place, and by how many like it came before.
    positions: HashMap<(&'a Crate, String, &'a Span, usize), usize>,
    /// Each broken rule's entry, place and name.
    failed: HashSet<(Option<usize>, Span, String)>,
}

impl<'a> Lister<'a> {
    fn add(&mut self, unit: &'a Unit, messages: Messages<'a>) {
        let inventory = &mut self.inventory;
        let as_test = unit.findings.as_test;
        let made_with = inventory.crates.entry(unit.krate.clone()).or_default();
        made_with.features.extend(unit.features.iter().cloned());
        made_with.tests |= as_test;
        let mut entry_of = HashMap::new();
        // One call of a macro may make several types of one name.
        let mut namesakes = HashMap::<_, usize>::new();
        for (message, reported) in &messages {
            let Message::Record { id, ty, machine, aliases } = message else { continue };
            let entry = Entry::new(*ty, &inventory.types[*ty]);
            let earlier = namesakes.entry((entry.path.clone(), &reported.span)).or_default();
            *earlier += 1;
            let key = (&unit.krate, entry.path.clone(), &reported.span, *earlier);
            let index = *self.positions.entry(key).or_insert(inventory.entries.len());
            if index == inventory.entries.len() {
                let krate = Some(unit.krate.clone());
                inventory.entries.push(Entry {
                    krate,
                    aliases: aliases.clone(),
                    only_in_tests: as_test,
                    ..entry
                });
            }
            entry_of.insert(*id, index);
            inventory.machine = *machine;
        }
        for (message, reported) in messages {
            match message {
                Message::Generic(name) => {
                    log::debug!("skipped `{name}`: it is generic, and lists no instances");
                    inventory.without_instances.push(name)
                }
                Message::Advice(id) => {
                    let Some(&index) = entry_of.get(&id) else { continue };
                    let advice = ReorderWarning { span: reported.span.clone(), is_denied: false };
                    inventory.entries[index].reorder_warning.get_or_insert(advice).is_denied |=
                        reported.denies_warnings;
                }
                Message::Failure(id, failure) => {
                    let index = entry_of.get(&id).copied();
                    let is_new =
                        self.failed.insert((index, failure.span.clone(), failure.code.clone()));
                    match index {
                        _ if as_test && !is_new => {}
                        Some(index) => inventory.entries[index].failures.push(failure),
                        None => inventory.assertions.push((unit.krate.clone(), failure)),
                    }
                }
                Message::Record { .. } | Message::Assertion | Message::FieldTypes => {}
            }
        }
    }
}
