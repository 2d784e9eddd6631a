//! A hash of each type's name and layout. Every unit repeats the types that it uses, and namesakes
//! may differ, so neither the place nor the name can tell two apart.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::entries::{Attributes, Class, Dialect, Reference, Unit, resolve};
use super::walk::{Visitor, Walker, parts};

/// How many pointers and qualifiers are followed for a C type's name.
pub const MAX_DECLARATORS: usize = 8;

/// One for each of the unit's types.
pub fn of_unit(units: &[Unit<'_>], unit: usize) -> Vec<u64> {
    let count = units[unit].types.len();
    let mut fingerprints =
        Fingerprints { units, unit, hashes: vec![0; count], is_entered: vec![false; count] };
    let mut walker = Walker::default();
    for index in 0..count {
        walker.walk(units, Reference { unit, index }, &mut fingerprints);
    }
    fingerprints.hashes
}

struct Fingerprints<'a, 'data> {
    units: &'a [Unit<'data>],
    unit: usize,
    hashes: Vec<u64>,
    is_entered: Vec<bool>,
}

impl Visitor for Fingerprints<'_, '_> {
    fn enter(&mut self, ty: Reference) -> bool {
        ty.unit == self.unit && !std::mem::replace(&mut self.is_entered[ty.index], true)
    }

    fn leave(&mut self, ty: Reference) {
        let raw = ty.raw(self.units);
        let mut hasher = FixedState::default().build_hasher();
        self.name(ty, &mut hasher);
        (raw.members_hash, raw.extension).hash(&mut hasher);
        for about in parts(raw) {
            (about.offset, &about.bits, about.value, about.align).hash(&mut hasher);
            match resolve(self.units, self.unit, about.ty) {
                Some(held) if held.unit == self.unit => self.hashes[held.index].hash(&mut hasher),
                Some(held) => {
                    self.name(held, &mut hasher);
                    held.raw(self.units).members_hash.hash(&mut hasher);
                }
                None => {}
            }
        }
        self.hashes[ty.index] = hasher.finish();
    }
}

impl Fingerprints<'_, '_> {
    /// Enough to tell types apart without looking inside them.
    fn name(&self, ty: Reference, hasher: &mut impl Hasher) {
        let mut next = Some(ty);
        for level in 0..MAX_DECLARATORS {
            let Some(Reference { unit: at, index }) = next else { return };
            let unit = &self.units[at];
            let raw = &self.units[at].types[index];
            // What a pointer leads to may be complete in one unit and only declared in another.
            (raw.path_hash, raw.class, raw.about.size.filter(|_| level == 0)).hash(hasher);
            if raw.class == Class::Function {
                for parameter in &raw.members {
                    self.innermost_name(at, &parameter.about).hash(hasher);
                }
            }
            let is_named = unit.dialect == Dialect::Rust || !raw.about.name.is_empty();
            next = resolve(self.units, at, raw.about.ty.filter(|_| !is_named));
        }
    }

    /// The first name under a parameter's pointers and qualifiers, and how many of those there are.
    fn innermost_name(&self, unit: usize, about: &Attributes<'_>) -> Option<(usize, u64)> {
        let inner = |ty: &Reference| resolve(self.units, ty.unit, ty.raw(self.units).about.ty);
        let levels = std::iter::successors(resolve(self.units, unit, about.ty), inner);
        let raws = levels.take(MAX_DECLARATORS).map(|ty| ty.raw(self.units));
        let (level, named) = raws.enumerate().find(|(_, raw)| !raw.about.name.is_empty())?;
        Some((level, named.path_hash))
    }
}
