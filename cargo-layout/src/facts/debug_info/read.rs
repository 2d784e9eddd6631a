//! From files to types.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use gimli::{DebugInfo as InfoSection, DebugTypes, Dwarf, EndianSlice, SectionId, UnitType};
use object::{Architecture, BinaryFormat};
use rayon::prelude::*;

use super::attributes::Signatures;
use super::container::{Binary, Sections};
use super::convert::{Converter, Found};
use super::entries::{Bytes, Dialect, Unit};
use super::names::text;
use super::questions::Questions;
use super::scan::{Located, scan};
use super::{fingerprint, recursion, tails};
use crate::facts::paths::downloaded_package;
use crate::model::{Gap, LeftOut, Types};

pub struct DebugInfo {
    pub found: Vec<Found>,
    /// Sorted by path.
    pub left_out: Vec<LeftOut>,
    pub gaps: Vec<Gap>,
    /// The indices of the files that have any debug info.
    pub described_binaries: HashSet<usize>,
    /// What the first object is.
    pub platform: Option<(Architecture, BinaryFormat)>,
    /// If that was asked, the crates whose source Cargo downloaded.
    pub downloaded: HashSet<String>,
}

/// One object, and the index of the file that it is in.
struct Object<'a> {
    binary: usize,
    sections: &'a Sections<'a>,
    dwarf: Dwarf<Bytes<'a>>,
}

/// What only some callers have, or need.
#[derive(Default)]
pub struct Extras<'a> {
    /// For the C compiler.
    pub questions: Option<&'a mut Questions>,
    /// The crates whose source is at hand. Their types get a `Site`, and their closures a line.
    pub own_crates: Vec<&'a str>,
    pub finds_downloads: bool,
    /// Whether each field gets its `Ty`.
    pub resolves_fields: bool,
}

/// Adds the types in these files to `types`.
pub fn read(binaries: &[Binary], types: &mut Types, extras: Extras<'_>) -> Result<DebugInfo> {
    let files: Vec<_> = binaries.par_iter().map(Binary::objects).collect::<Result<_>>()?;
    let mut objects = Vec::new();
    for (binary, file) in files.iter().enumerate() {
        for sections in &file.readable {
            let dwarf = sections.dwarf.borrow(|section| EndianSlice::new(section, sections.endian));
            objects.push(Object { binary, sections, dwarf });
        }
    }
    let mut units = scan_all(binaries, &objects)?;
    recursion::restore_function_pointers(&mut units);
    let fingerprints: Vec<_> =
        (0..units.len()).into_par_iter().map(|unit| fingerprint::of_unit(&units, unit)).collect();
    let searched = if extras.finds_downloads { &*units } else { &[] };
    let downloaded = searched.par_iter().flat_map_iter(downloads).collect();
    let unsized_structs = tails::unsized_structs(&units, &fingerprints);
    let (found, mut left_out) =
        Converter::run(&units, &fingerprints, unsized_structs, types, extras);
    left_out.sort_by(|a, b| (a.name.full(), !a.is_listed).cmp(&(b.name.full(), !b.is_listed)));
    left_out.dedup_by(|a, b| a.name == b.name);
    for LeftOut { name, reason, .. } in &left_out {
        log::debug!("skipped `{}`: {reason}", name.full());
    }

    let split: Vec<_> = units.iter().filter_map(split_file).collect();
    let bitcode: usize = files.iter().map(|file| file.bitcode).sum();
    let mut gaps = Vec::from_iter((!split.is_empty()).then_some(Gap::SplitUnits(split)));
    gaps.extend((bitcode > 0).then_some(Gap::Bitcode(bitcode)));
    // Freeing millions of entries one by one would take a tenth of the time.
    std::mem::forget(units);
    Ok(DebugInfo {
        found,
        left_out,
        gaps,
        downloaded,
        described_binaries: objects
            .iter()
            .filter(|object| !object.sections.entries.is_empty())
            .map(|object| object.binary)
            .collect(),
        platform: objects
            .first()
            .map(|object| (object.sections.architecture, object.sections.format)),
    })
}

fn scan_all<'a>(binaries: &[Binary], objects: &'a [Object<'a>]) -> Result<Vec<Unit<'a>>> {
    let damaged = |binary: usize| {
        format!("the debug info in {} is truncated or damaged", binaries[binary].path.display())
    };
    let mut located = Vec::new();
    let mut section = 0;
    for Object { binary, sections, dwarf } in objects {
        for (id, bytes) in &sections.entries {
            let headers: gimli::Result<Vec<_>> = match id {
                SectionId::DebugTypes => DebugTypes::new(bytes, sections.endian).units().collect(),
                _ => InfoSection::new(bytes, sections.endian).units().collect(),
            };
            let headers = headers.with_context(|| damaged(*binary))?;
            located.extend(headers.into_iter().map(|header| Located {
                dwarf,
                header,
                binary: *binary,
                section,
            }));
            section += bytes.len();
        }
    }
    let mut signatures = Signatures::default();
    for Located { header, section, .. } in &located {
        if let UnitType::Type { type_signature, type_offset } = header.type_() {
            signatures
                .insert(type_signature, (section + header.offset().0).wrapping_add(type_offset.0));
        }
    }
    let scan_one = |located: Located<'a>| {
        let binary = located.binary;
        scan(located, &signatures).with_context(|| damaged(binary))
    };
    let mut units: Vec<_> = located.into_par_iter().map(scan_one).collect::<Result<_>>()?;
    // What is plain C in a unit without a language is C, unless the unit could be another language's.
    let is_mixed = units.iter().any(|unit| {
        matches!(unit.dialect, Dialect::Rust | Dialect::Other) && !unit.types.is_empty()
    });
    for unit in units.iter_mut().filter(|unit| unit.dialect == Dialect::Unstated) {
        unit.dialect = if is_mixed { Dialect::Other } else { Dialect::Cpp };
    }
    Ok(units)
}

/// The downloaded crates that a Rust unit has code from.
fn downloads(unit: &Unit<'_>) -> Vec<String> {
    let program = unit.header.line_program.as_ref().filter(|_| unit.is_rust());
    let directories =
        program.into_iter().flat_map(|program| program.header().include_directories());
    let directories =
        directories.filter_map(|directory| unit.dwarf.attr_string(&unit.header, *directory).ok());
    let package =
        |directory: Bytes<'_>| downloaded_package(Path::new(&*directory.to_string_lossy()));
    directories.chain(unit.header.comp_dir).filter_map(package).collect()
}

/// The file that has a skeleton unit's entries.
fn split_file(unit: &Unit<'_>) -> Option<String> {
    let attribute = unit.header.dwo_name().transpose()?;
    let name = attribute.and_then(|attribute| unit.dwarf.attr_string(&unit.header, attribute));
    Some(name.map_or_else(
        |error| format!("an unknown file ({error})"),
        |name| text(name.slice()).into_owned(),
    ))
}
