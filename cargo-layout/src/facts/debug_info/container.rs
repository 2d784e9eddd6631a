//! Getting the DWARF sections out of object files and archives.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gimli::{DwarfSections, RunTimeEndian, SectionId};
use object::read::archive::ArchiveFile;
use object::{
    Architecture, BinaryFormat, Endian, FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol,
    RelocationKind, RelocationTarget,
};
use rayon::prelude::*;

/// The sections that entries refer to. A unit's own entry has an address, which DWARF 5 keeps apart.
const REFERRED_TO: [SectionId; 6] = [
    SectionId::DebugAbbrev,
    SectionId::DebugAddr,
    SectionId::DebugLine,
    SectionId::DebugLineStr,
    SectionId::DebugStr,
    SectionId::DebugStrOffsets,
];
/// The bytes that one core reads at a time.
const PIECE: usize = 1 << 20;
const LLVM_BITCODE: &[u8] = b"BC\xc0\xde";

/// A file that holds one object, or an archive of them.
pub struct Binary {
    pub path: PathBuf,
    bytes: Vec<u8>,
}

pub(super) struct Sections<'data> {
    pub dwarf: DwarfSections<Cow<'data, [u8]>>,
    /// The sections of entries. Before linking, each type unit has one of its own.
    pub entries: Vec<(SectionId, Cow<'data, [u8]>)>,
    pub endian: RunTimeEndian,
    pub architecture: Architecture,
    pub format: BinaryFormat,
}

pub(super) struct Objects<'data> {
    pub readable: Vec<Sections<'data>>,
    /// How many of an archive's members are LLVM bitcode, which has no DWARF yet.
    pub bitcode: usize,
}

impl Binary {
    pub fn read(path: &Path) -> Result<Binary> {
        ensure!(!path.is_dir(), "{} is a directory; name an object file in it", path.display());
        let bytes =
            read_in_parallel(path).with_context(|| format!("couldn't read {}", path.display()))?;
        Ok(Binary { path: path.to_owned(), bytes })
    }

    pub(super) fn objects(&self) -> Result<Objects<'_>> {
        let bytes = &*self.bytes;
        let shown = self.path.display();
        let damaged = || format!("{shown} is truncated or damaged");
        match FileKind::parse(bytes) {
            _ if bytes.starts_with(LLVM_BITCODE) => {
                bail!("{shown} is LLVM bitcode; build it without link-time optimisation")
            }
            Err(_) if bytes.starts_with(b"\x7fELF") || bytes.starts_with(b"\0asm") => {
                bail!(damaged())
            }
            Err(_) => bail!(
                "{shown} isn't an object file: it is no ELF, Mach-O, wasm or COFF file, nor an archive of them"
            ),
            Ok(FileKind::MachOFat32 | FileKind::MachOFat64) => {
                bail!("{shown} is for several architectures; take one out with `lipo -thin`")
            }
            Ok(FileKind::Archive) => {
                let archive = ArchiveFile::parse(bytes).with_context(damaged)?;
                ensure!(
                    !archive.is_thin(),
                    "{shown} is a thin archive, which only names its objects; name one of those"
                );
                let members = archive
                    .members()
                    .map(|member| member?.data(bytes))
                    .collect::<Result<Vec<_>, _>>()
                    .with_context(damaged)?;
                let readable = members
                    .iter()
                    .filter_map(|member| FileKind::parse(*member).is_ok().then_some(*member))
                    .map(|member| sections(&object::File::parse(member)?))
                    .collect::<Result<_>>()
                    .with_context(damaged)?;
                let bitcode =
                    members.iter().filter(|member| member.starts_with(LLVM_BITCODE)).count();
                Ok(Objects { readable, bitcode })
            }
            Ok(_) => {
                let file = object::File::parse(bytes).with_context(damaged)?;
                let has = |name| file.section_by_name(name).is_some();
                ensure!(
                    has(".debug_info") || !has(".debug_info.dwo"),
                    "{shown} is split debug info, a .dwo or .dwp file, which can't be read; \
                     build without -gsplit-dwarf or `split-debuginfo`"
                );
                ensure!(
                    !has(".gnu_debugaltlink") && !has(".debug_sup"),
                    "dwz has moved part of the debug info of {shown} into a shared file, which can't be read; \
                     name the binary as the linker made it"
                );
                Ok(Objects { readable: vec![sections(&file).with_context(damaged)?], bitcode: 0 })
            }
        }
    }
}

/// Most of a read is the kernel's mapping of fresh pages, which the cores can share.
fn read_in_parallel(path: &Path) -> io::Result<Vec<u8>> {
    let length = usize::try_from(path.metadata()?.len()).map_err(io::Error::other)?;
    // A pipe has no length, and can't seek.
    if length <= PIECE {
        return fs::read(path);
    }
    let mut bytes = vec![0; length];
    bytes.par_chunks_mut(PIECE).enumerate().try_for_each(|(index, piece)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((index * PIECE) as u64))?;
        file.read_exact(piece)
    })?;
    Ok(bytes)
}

fn sections<'data>(file: &object::File<'data>) -> Result<Sections<'data>> {
    let contents = |section: object::Section<'data, '_>| -> Result<_> {
        let mut data = section.uncompressed_data()?;
        // Mach-O objects have their offsets in place.
        if file.kind() == ObjectKind::Relocatable && file.format() != BinaryFormat::MachO {
            relocate(file, &section, &mut data);
        }
        Ok(data)
    };
    let referred_to = |id: SectionId| {
        let section = REFERRED_TO.contains(&id).then(|| file.section_by_name(id.name())).flatten();
        section.map_or(Ok(Cow::default()), contents)
    };
    let mut entries = Vec::new();
    for section in file.sections().filter(|section| section.size() > 0) {
        // Mach-O and the older compression each start the name in their own way.
        let id = match section.name().unwrap_or_default().trim_start_matches(['.', '_', 'z']) {
            "debug_info" => SectionId::DebugInfo,
            "debug_types" => SectionId::DebugTypes,
            _ => continue,
        };
        entries.push((id, contents(section)?));
    }
    Ok(Sections {
        dwarf: DwarfSections::load(referred_to)?,
        entries,
        endian: if file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big },
        architecture: file.architecture(),
        format: file.format(),
    })
}

/// Fills in the offsets into other sections, of 32 bits or of 64.
fn relocate(file: &object::File<'_>, section: &object::Section<'_, '_>, data: &mut Cow<'_, [u8]>) {
    let endian = file.endianness();
    for (at, relocation) in section.relocations() {
        let (
            RelocationKind::Absolute | RelocationKind::SectionOffset,
            RelocationTarget::Symbol(index),
        ) = (relocation.kind(), relocation.target())
        else {
            continue;
        };
        let Some(place) = usize::try_from(at).ok().and_then(|at| data.to_mut().get_mut(at..))
        else {
            continue;
        };
        let base = file.symbol_by_index(index).map_or(0, |symbol| symbol.address());
        let relocated = |held: u64| {
            let implicit = if relocation.has_implicit_addend() { held } else { 0 };
            base.wrapping_add_signed(relocation.addend()).wrapping_add(implicit)
        };
        if relocation.size() == 32
            && let Some(place) = place.first_chunk_mut()
        {
            *place = endian.write_u32(relocated(endian.read_u32(*place).into()) as u32);
        } else if relocation.size() == 64
            && let Some(place) = place.first_chunk_mut()
        {
            *place = endian.write_u64(relocated(endian.read_u64(*place)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_whole_on_either_side_of_a_piece() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for length in [0, PIECE, PIECE + 1, 3 * PIECE] {
            let mut bytes = vec![0; length];
            fastrand::Rng::with_seed(1).fill(&mut bytes);
            fs::write(&file, &bytes).unwrap();
            assert!(read_in_parallel(file.path()).unwrap() == bytes, "{length} bytes");
        }
    }
}
