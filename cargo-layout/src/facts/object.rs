//! `--object`.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail};
use object::BinaryFormat;

use super::debug_info::{self, Binary, DebugInfo, Extras, Found};
use super::naming::keep_apart;
use super::paths::downloaded_package;
use super::platform::machine;
use crate::model::{Await, Entry, Inventory, Origin, TypeDef, Types, Variant};

pub fn object(path: &Path) -> Result<Inventory> {
    let mut types = Types::default();
    let shown = path.display();
    let DebugInfo { found, left_out, gaps, described_binaries, platform, downloaded } =
        debug_info::read(
            &[Binary::read(path)?],
            &mut types,
            Extras { finds_downloads: true, ..Extras::default() },
        )?;
    let Some((architecture, format)) = platform else {
        bail!("{shown} holds no object file; was it built with link-time optimisation?")
    };
    if described_binaries.is_empty() {
        let elsewhere = match format {
            BinaryFormat::MachO => ", or name the file in its .dSYM bundle",
            BinaryFormat::Coff | BinaryFormat::Pe => {
                "; MSVC targets write no DWARF, so use a -gnu one"
            }
            _ => "",
        };
        bail!(
            "{shown} has no debug info: it is stripped, or was built without; build it with `debug = 2` or `-g`{elsewhere}"
        );
    }
    if found.is_empty() && left_out.is_empty() {
        match gaps.first() {
            Some(gap) => bail!("the debug info in {shown} describes no type: {gap}"),
            None => bail!(
                "the debug info in {shown} describes no type; build it with `debug = 2` or `-g`"
            ),
        }
    }
    found.iter().for_each(|found| mark_editable(&mut types[found.id], &downloaded));
    let entries = found.into_iter().map(|Found { id, aliases, .. }| {
        let def = &types[id];
        Entry { aliases, is_own: def.is_editable, ..Entry::new(id, def) }
    });
    let target = format!("{architecture:?}-{format:?}").to_lowercase();
    let empty = Inventory::new(target, machine(architecture, format, None), Origin::Object);
    Ok(keep_apart(Inventory { entries: entries.collect(), types, left_out, gaps, ..empty }))
}

/// Without the source, all that tells whose code is whose is where its files lay. No local is known to
/// be the user's.
fn mark_editable(def: &mut TypeDef, downloaded: &HashSet<String>) {
    def.is_editable =
        !def.is_standard() && !def.name.is_tuple() && !downloaded.contains(def.name.krate());
    for state in def.variants.iter_mut().filter_map(Variant::suspension_mut) {
        if def.is_editable
            && state.at.as_ref().is_some_and(|at| downloaded_package(&at.file).is_none())
        {
            state.written_as = Await::Plain;
        }
    }
}
