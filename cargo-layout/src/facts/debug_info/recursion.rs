//! Putting back the function pointers that rustc leaves out.
//!
//! Where it meets a function type again while describing it, as with a callback that takes the struct
//! that holds it, rustc writes a marker. Which type comes first differs between units, so one struct
//! would otherwise have two layouts.

use std::collections::HashMap;
use std::num::NonZeroUsize;

use rayon::prelude::*;

use super::entries::{Class, Raw, Reference, Unit, resolve};

pub const MARKER: &[u8] = b"<recur_type>";

/// A member, by its type and its index there.
type Place = (Reference, usize);

pub fn restore_function_pointers(units: &mut [Unit<'_>]) {
    let marked: Vec<Place> = (0..units.len())
        .into_par_iter()
        .flat_map_iter(|unit| marked_members(units, unit))
        .collect();
    if marked.is_empty() {
        return;
    }
    let mut copies = HashMap::<_, Vec<_>>::from_iter(
        marked.iter().map(|(ty, _)| (identity(ty.raw(units)), Vec::new())),
    );
    let mut pointers = HashMap::new();
    for (unit, Unit { types, positions, .. }) in units.iter().enumerate() {
        for (index, raw) in types.iter().enumerate() {
            if raw.class == Class::Pointer && raw.about.name.contains(&b'(') {
                pointers.insert((unit, raw.about.name), NonZeroUsize::new(positions[index]));
            } else if let Some(copies) = copies.get_mut(&identity(raw)).filter(|_| !raw.is_inner) {
                copies.push(Reference { unit, index });
            }
        }
    }
    for (ty, member) in marked {
        let in_copy = |copy: &Reference| {
            let about = &copy.raw(units).members.get(member)?.about;
            Some(resolve(units, copy.unit, about.ty)?.raw(units).about.name)
        };
        let names = argument(units, ty)
            .into_iter()
            .chain(copies[&identity(ty.raw(units))].iter().filter_map(in_copy));
        let position = names.filter_map(|name| pointers.get(&(ty.unit, name))).next();
        if let Some(&position) = position {
            units[ty.unit].types[ty.index].members[member].about.ty = position;
        }
    }
}

fn identity(raw: &Raw<'_>) -> (u64, u64) {
    (raw.path_hash, raw.members_hash)
}

fn marked_members(units: &[Unit<'_>], unit: usize) -> Vec<Place> {
    let Unit { types, positions, .. } = &units[unit];
    let is_marker =
        |&(raw, _): &(&Raw<'_>, _)| raw.class == Class::Base && raw.about.name == MARKER;
    let markers: Vec<_> = types
        .iter()
        .zip(positions)
        .filter(is_marker)
        .map(|(_, &at)| NonZeroUsize::new(at))
        .collect();
    let mut places = Vec::new();
    for (index, raw) in
        types.iter().enumerate().filter(|(_, raw)| !markers.is_empty() && raw.class.is_record())
    {
        let members = raw.members.iter().enumerate();
        let marked = members.filter(|(_, member)| markers.contains(&member.about.ty));
        places.extend(marked.map(|(member, _)| (Reference { unit, index }, member)));
    }
    places
}

/// The `F` of `Option<F>` or the like, for that type or for one of its variants, which follow it.
fn argument<'data>(units: &[Unit<'data>], ty: Reference) -> Option<&'data [u8]> {
    let name = units[ty.unit].types[..=ty.index].iter().rfind(|raw| !raw.is_inner)?.about.name;
    name[name.iter().position(|&byte| byte == b'<')? + 1..].strip_suffix(b">")
}
