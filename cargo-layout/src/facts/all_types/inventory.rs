//! The derive's layouts, and the debug info of the selected crates round them.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::reconcile::SeenItems;
use crate::facts::cargo::wrapper::PROBE;
use crate::facts::cargo::{Build, Unit};
use crate::facts::debug_info::{self, Binary, DebugInfo, Extras, Found};
use crate::facts::derive;
use crate::facts::merge::merge;
use crate::facts::naming::keep_apart;
use crate::facts::paths::portable;
use crate::facts::platform::machine;
use crate::facts::source::{Index, Locator, Sighting};
use crate::model::{
    Crate, Entry, ExtractionFailure, Gap, Inventory, Kind, Layer, LeftOut, Listing, Origin, Span,
    TypeDef, TypeId, TypeName, Types,
};

/// The standard library's generic types that users write. Its others are its own machinery.
const WRITTEN: &str = "Option Result Poll Cow Bound Range RangeInclusive Vec VecDeque BinaryHeap HashMap \
                       HashSet BTreeMap BTreeSet Cell RefCell Mutex RwLock Rc Arc";

/// How much is read of each field's type.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Layouts,
    WholeTypes,
}

/// Returns the types of `build` on `target`. If some are missing, the next run compiles the crates again.
pub fn inventory(build: &Build, target: &str, depth: Depth) -> Result<Inventory> {
    let result = read_inventory(build, target, depth);
    let has_failure = |inventory: &Inventory| {
        inventory.gaps.iter().any(|gap| matches!(gap, Gap::Incomplete { .. }))
            || inventory.left_out.iter().any(LeftOut::is_failure)
    };
    if result.as_ref().map_or(true, has_failure) {
        build.invalidate()?;
    }
    result
}

fn read_inventory(build: &Build, target: &str, depth: Depth) -> Result<Inventory> {
    let origin = if super::has_dwarf(target) { Origin::AllTypes } else { Origin::Derive };
    let mut inventory = Inventory { origin, ..derive::unnamed(build, target)? };
    // A type counts for the first crate that has it, and a library may share its name with a binary.
    let mut units = Vec::from_iter(&build.units[target]);
    units.sort_by_key(|unit| (!unit.is_selected, unit.findings.as_test, !unit.krate.is_library()));
    let selected = &units[..units.partition_point(|unit| unit.is_selected)];
    let indexes: Vec<_> = units.par_iter().map(|unit| index(unit)).collect::<Result<_>>()?;
    let mut files = Vec::new();
    for (position, unit) in selected.iter().enumerate() {
        let objects = unit.findings.code.iter().flat_map(|code| &code.objects);
        let probe_object = indexes[position].probe.iter().map(|probe| &probe.object);
        // On a target without DWARF, the objects have nothing to read.
        let objects = objects.chain(probe_object).filter(|_| origin == Origin::AllTypes);
        files.extend(objects.map(|file| (position, file)));
        if origin == Origin::AllTypes {
            inventory.gaps.extend(gaps(unit, &indexes[position]));
        }
        let is_plain = |other: &&Unit| other.krate == unit.krate && !other.findings.as_test;
        if unit.krate.is_library() && !selected.iter().any(is_plain) {
            inventory.gaps.push(Gap::OnlyAsTest(unit.name.clone()));
        }
    }
    let binaries: Vec<_> =
        files.par_iter().map(|(_, file)| Binary::read(file)).collect::<Result<_>>()?;
    let own_crates = units.iter().map(|unit| &*unit.name).collect();
    let mut read = debug_info::read(
        &binaries,
        &mut inventory.types,
        Extras { own_crates, resolves_fields: depth == Depth::WholeTypes, ..Extras::default() },
    )?;
    if let Some((architecture, format)) = read.platform {
        inventory.machine = machine(architecture, format, Some(target));
    }
    if origin == Origin::AllTypes {
        let seen = SeenItems::new(&read, &inventory.types);
        let described_units =
            HashSet::<_>::from_iter(read.described_binaries.iter().map(|&binary| files[binary].0));
        for (position, (unit, index)) in selected.iter().zip(&indexes).enumerate() {
            let failure = seen.reconcile(unit, index, described_units.contains(&position));
            inventory.gaps.extend(failure.map(|failure| to_gap(unit, failure)));
        }
    }
    let public = take_probed(&mut read, &inventory.types);
    for found in &read.found {
        make_portable(&mut inventory.types[found.id], &build.root);
    }

    let sighting = |found| sighting(found, &inventory.types, files[found.binary].0, &units);
    let sightings: Vec<_> = read.found.iter().filter_map(sighting).collect();
    let mut locator = Locator::new(&indexes);
    let injected = locator.locate(&mut inventory.types, &sightings);
    let generated: Vec<_> =
        build.generated.iter().map(|path| portable(path, &build.root)).collect();
    for Sighting { id, .. } in sightings.iter().filter(|sighting| !injected.contains(&sighting.id))
    {
        let def = &mut inventory.types[*id];
        let is_generated =
            |span: &Span| generated.iter().any(|directory| span.file.starts_with(directory));
        def.is_editable = !def.span.as_ref().is_some_and(is_generated);
    }
    let twins = merge(&mut inventory, &read.found);
    for Found { id, binary, .. } in read.found.iter().filter(|found| !twins.contains_key(&found.id))
    {
        let seen_in = selected[files[*binary].0];
        let mut entry = entry(*id, &inventory.types[*id], seen_in, selected);
        entry.is_public = public.contains(inventory.types[*id].name.full());
        entry.aliases = locator.aliases.remove(id).unwrap_or_default();
        if injected.contains(id) {
            entry.listing = entry.listing.min(Listing::Foreign);
            entry.is_own = false;
        }
        inventory.entries.push(entry);
    }

    inventory.gaps.extend(read.gaps);
    let mut said = HashSet::new();
    inventory.gaps.retain(|gap| said.insert(gap.to_string()));
    inventory.left_out = read.left_out;
    for left_out in &mut inventory.left_out {
        let owner = selected.iter().find(|unit| unit.name == left_out.name.krate());
        left_out.is_listed &= owner.is_some();
        left_out.package = owner.map(|unit| unit.krate.package.clone());
    }
    if origin == Origin::AllTypes {
        inventory.without_instances =
            without_instances(&inventory, &locator, &indexes[..selected.len()]);
    }
    for path in &inventory.without_instances {
        log::debug!("skipped `{path}`: it is generic, and the code has no instance of it");
    }
    inventory.shadowing_names = list_shadowing_names(selected, &indexes);
    if depth == Depth::WholeTypes {
        derive::resolve_fields(&mut inventory.types, inventory.machine.word);
    }
    Ok(keep_apart(inventory))
}

/// Takes out the probe's own structs, and gives the paths of the types that it put into them.
fn take_probed(read: &mut DebugInfo, types: &Types) -> HashSet<String> {
    let found = read.found.extract_if(.., |found| types[found.id].name.krate() == PROBE);
    let left_out = read.left_out.extract_if(.., |left_out| left_out.name.krate() == PROBE);
    let holders = found
        .map(|found| types[found.id].name.clone())
        .chain(left_out.map(|left_out| left_out.name));
    let held = |holder: TypeName| match Layer::of(holder.full()) {
        Layer::Named { arguments, .. } => arguments.first().map(|&path| path.to_owned()),
        Layer::Elements(_) | Layer::Indirect => None,
    };
    holders.filter_map(held).collect()
}

pub fn index(unit: &Unit) -> Result<Index> {
    let Some(file) = unit.findings.code.as_ref().and_then(|code| code.index.as_ref()) else {
        return Ok(Index::default());
    };
    let json = std::fs::read(file).with_context(|| format!("couldn't read {}", file.display()))?;
    Ok(serde_json::from_slice(&json)?)
}

fn gaps(unit: &Unit, index: &Index) -> Vec<Gap> {
    let dead_code = unit.findings.code.as_ref().and_then(|code| code.error.as_ref());
    let dead_code = dead_code.map(|error| ExtractionFailure::DeadCode(error.message.clone()));
    let probe = index.probe_error.clone().map(ExtractionFailure::Probe);
    let unparsed =
        index.unparsed.iter().cloned().map(|(file, error)| Gap::Unparsed { file, error });
    dead_code
        .into_iter()
        .chain(probe)
        .map(|failure| to_gap(unit, failure))
        .chain(unparsed)
        .collect()
}

fn to_gap(unit: &Unit, failure: ExtractionFailure) -> Gap {
    Gap::Incomplete { package: unit.krate.package.clone(), crate_name: unit.name.clone(), failure }
}

/// Returns `Inventory::shadowing_names` for the `selected` units, whose `indexes` are in the same order.
fn list_shadowing_names(
    selected: &[&Unit],
    indexes: &[Index],
) -> BTreeMap<Crate, BTreeSet<String>> {
    let mut names = BTreeMap::<_, BTreeSet<_>>::new();
    for (unit, index) in selected.iter().zip(indexes).filter(|(unit, _)| !unit.krate.is_library()) {
        if selected.iter().any(|other| other.name == unit.name && other.krate.is_library()) {
            let paths = index.types.iter().map(|written| &written.path).chain(&index.bodies);
            let last_segments = paths.filter_map(|path| path.rsplit("::").next());
            names.entry(unit.krate.clone()).or_default().extend(last_segments.map(str::to_owned));
        }
    }
    names
}

fn make_portable(def: &mut TypeDef, root: &Path) {
    for span in def.spans_mut() {
        span.file = portable(&span.file, root);
    }
}

/// `seen_in` is the position of the first unit whose debug info has the type.
fn sighting<'a>(
    found: &'a Found,
    types: &Types,
    seen_in: usize,
    units: &[&Unit],
) -> Option<Sighting<'a>> {
    let site = found.site.as_ref()?;
    let uses = &units[seen_in].findings.uses;
    let is_namesake = |&position: &usize| units[position].name == types[found.id].name.krate();
    let is_library = |&position: &usize| {
        position != seen_in
            && units[position].krate.is_library()
            && !units[position].findings.as_test
    };
    let mut libraries: Vec<_> = (0..units.len()).filter(is_namesake).filter(is_library).collect();
    // Cargo may have checked a library twice, with other features.
    libraries.sort_by_key(|&position| !uses.contains(&units[position].findings.output));
    let crates = Some(seen_in).filter(is_namesake).into_iter().chain(libraries.first().copied());
    Some(Sighting { id: found.id, site, crates: crates.collect() })
}

fn without_instances(
    inventory: &Inventory,
    locator: &Locator<'_>,
    indexes: &[Index],
) -> Vec<String> {
    let derived = inventory.defs().filter(|(_, def)| def.is_derived()).map(|(_, def)| &def.name);
    let left_out = inventory.missing_from_list().map(|left_out| &left_out.name);
    let known: HashSet<_> = derived.chain(left_out).map(TypeName::bare).collect();
    let mut paths = locator.instances.missing(indexes);
    paths.retain(|path| !known.contains(TypeName::parse(path.clone()).bare()));
    paths
}

fn entry(id: TypeId, def: &TypeDef, seen_in: &Unit, selected: &[&Unit]) -> Entry {
    let owner =
        [&seen_in].into_iter().chain(selected).copied().find(|unit| unit.name == def.name.krate());
    let is_made_of_own = || selected.iter().any(|unit| def.name.mentions_crate(&unit.name));
    let listing = match owner {
        Some(_) if def.kind != Kind::Closure || def.size > 0 => Listing::Listed,
        None if is_worth_listing(def) && is_made_of_own() => Listing::Foreign,
        _ => Listing::OnlyByName,
    };
    let user = owner.or((listing == Listing::Foreign).then_some(seen_in));
    Entry {
        krate: user.map(|unit| unit.krate.clone()),
        listing,
        is_own: owner.is_some(),
        only_in_tests: seen_in.findings.as_test,
        ..Entry::new(id, def)
    }
}

fn is_worth_listing(def: &TypeDef) -> bool {
    let is_written = || WRITTEN.split(' ').any(|name| name == def.name.bare());
    let is_machinery = def.is_standard() && (!is_written() || def.name.is_residual());
    def.size > 0 && def.kind != Kind::Closure && !is_machinery
}
