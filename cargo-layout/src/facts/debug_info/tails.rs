//! Finding Rust's unsized structs in older binaries.
//!
//! Before Rust 1.98, rustc describes a trailing `[T]` as a field of type `T`. Where that one element
//! fits in the struct's padding, only a wide pointer to the struct shows that it is a slice.

use rayon::prelude::*;

use super::entries::{Class, Dialect, Raw, Reference, Unit, resolve};

/// How the name of each kind of wide pointer starts.
const POINTERS: [&[u8]; 5] = [b"&mut ", b"&", b"*const ", b"*mut ", b"alloc::boxed::Box<"];

/// The fingerprints of the structs that a wide pointer leads to, and of those that they end in.
pub fn unsized_structs(units: &[Unit<'_>], fingerprints: &[Vec<u64>]) -> foldhash::HashSet<u64> {
    let rust_units = units.par_iter().enumerate().filter(|(_, unit)| unit.dialect == Dialect::Rust);
    let pointees: Vec<_> = rust_units
        .flat_map_iter(|(index, unit)| {
            let outermost = unit.types.iter().filter(|raw| raw.scope == 0);
            outermost.filter_map(move |raw| pointee(units, index, raw))
        })
        .collect();
    let mut found = foldhash::HashSet::default();
    for pointee in pointees {
        let mut next = Some(pointee);
        while let Some(ty) = next.filter(|ty| found.insert(fingerprints[ty.unit][ty.index])) {
            next = unsized_last_field(units, ty);
        }
    }
    found
}

/// What a wide pointer leads to, unless that is a bare slice.
fn pointee(units: &[Unit<'_>], unit: usize, pointer: &Raw<'_>) -> Option<Reference> {
    let [address, _metadata] = &*pointer.members else { return None };
    let target = POINTERS.iter().find_map(|start| pointer.about.name.strip_prefix(*start))?;
    if target.starts_with(b"[") {
        return None;
    }
    let thin = resolve(units, unit, address.about.ty)?;
    resolve(units, thin.unit, thin.raw(units).about.ty)
        .filter(|ty| ty.raw(units).class == Class::Struct)
}

/// An unsized struct's size counts no element of a slice. So if it counts its last field, that is
/// itself an unsized struct.
fn unsized_last_field(units: &[Unit<'_>], holder: Reference) -> Option<Reference> {
    let raw = holder.raw(units);
    let last = &raw.members.last()?.about;
    let without_it = last.offset?.checked_next_multiple_of(raw.about.align?.into())?;
    resolve(units, holder.unit, last.ty).filter(|_| Some(without_it) < raw.about.size)
}
