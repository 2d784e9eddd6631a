//! The niches that types have now. Debug info shows only those that some enum uses.

use super::{Footprint, Niche};
use crate::model::{Field, Holds, Kind, Layer, Tag, TypeDef, Value};

pub fn non_zero(size: usize) -> Niche {
    Niche { offset: 0, size, spare_values: 1 }
}

/// Of an integer of which this many values are in use.
pub fn of_integer(offset: usize, size: usize, in_use: u128) -> Option<Niche> {
    let all = 1u128.checked_shl(8 * size as u32).unwrap_or(u128::MAX);
    Some(Niche { offset, size, spare_values: all.checked_sub(in_use).filter(|&spare| spare > 0)? })
}

/// The standard library's types that the compiler knows more of than their fields say.
fn of_standard(name: &str, size: usize, word: usize) -> Option<Niche> {
    match name {
        "bool" => of_integer(0, 1, 2),
        "char" => of_integer(0, 4, u128::from(char::MAX) + 1),
        "Arc" | "Box" | "NonNull" | "Rc" => Some(non_zero(word)),
        "Cap" | "UsizeNoHighBit" | "String" | "Vec" => of_integer(0, word, 1 << (8 * word - 1)),
        "Nanoseconds" => of_integer(0, 4, 1_000_000_000),
        _ if name.starts_with("NonZero") || name.ends_with("NotAllOnes") => Some(non_zero(size)),
        _ => None,
    }
}

/// For a field whose type has no layout here.
pub fn by_name(field: &Field, word: usize) -> Option<Niche> {
    let mut name = field.type_name();
    loop {
        match Layer::of(name) {
            _ if field.holds == Holds::Unseen || name.starts_with('*') => return None,
            Layer::Elements(elements) if name.starts_with('[') => name = elements.first()?,
            Layer::Elements(_) => return None,
            Layer::Named { bare, .. } => return of_standard(bare, field.size.min(16), word),
            Layer::Indirect => return (field.holds == Holds::Pointer).then(|| non_zero(word)),
        }
    }
}

pub fn are_hidden(def: &TypeDef) -> bool {
    matches!(def.kind, Kind::Union | Kind::Future)
        || (def.is_standard() && def.name.bare() == "UnsafeCell")
}

pub fn of_type(def: &TypeDef, fields: impl Fn() -> Vec<Footprint>, word: usize) -> Option<Niche> {
    // A `Vec`'s fields say where its capacity lies.
    let is_special = def.is_standard() && def.fields.len() == 1 && def.size <= 16;
    match def.tag {
        _ if are_hidden(def) => None,
        Tag::None if is_special => {
            of_standard(def.name.bare(), def.size, word).or_else(|| largest(def, &fields()))
        }
        Tag::None => largest(def, &fields()),
        Tag::Hidden { .. } if def.fields.is_empty() => of_integer(0, def.size, values_spanned(def)),
        Tag::Hidden { .. } => super::records::enumeration(def, &fields()).niche,
        Tag::Defined(_) | Tag::At { .. } => {
            let bytes = def.tag.bytes()?;
            of_integer(bytes.start, bytes.len(), values_spanned(def))
        }
        Tag::Niche { offset, size } => {
            let untagged = def.variants.iter().find(|variant| variant.value.is_none())?;
            let spare =
                fields()[untagged.fields.clone()].iter().map(Footprint::spare_values).max()?;
            let spare_values = spare.checked_sub(values_spanned(def)).filter(|&spare| spare > 0)?;
            Some(Niche { offset, size, spare_values })
        }
    }
}

/// How many values of the tag lie from the least that is used to the greatest.
fn values_spanned(def: &TypeDef) -> u128 {
    let number = |value| match value {
        Value::Negative(number) => number,
        Value::Natural(number) => number as i128,
    };
    let values = || def.variants.iter().filter_map(|variant| variant.value).map(number);
    values()
        .min()
        .zip(values().max())
        .map_or(0, |(least, most)| most.abs_diff(least).saturating_add(1))
}

/// Of equal ones, rustc takes the first, unless the last is further from its own end of the type.
fn largest(def: &TypeDef, fields: &[Footprint]) -> Option<Niche> {
    let most = fields.iter().map(Footprint::spare_values).max()?;
    let placed = def.fields.iter().zip(fields).filter_map(|(field, footprint)| {
        let niche = footprint.niche.filter(|niche| niche.spare_values == most)?;
        Some(Niche { offset: field.offset? + niche.offset, ..niche })
    });
    let first = placed.clone().min_by_key(|niche| niche.offset)?;
    let last = placed.max_by_key(|niche| niche.offset)?;
    Some(nearer_an_end(first, last, def.size))
}

/// Of a type's niche with its fields sorted to put that early, and with them sorted to put it late.
pub fn nearer_an_end(early: Niche, late: Niche, size: usize) -> Niche {
    let after = size.saturating_sub(early.offset + early.size);
    let is_inside = early.offset > 0 && after > 0;
    if is_inside && late.offset > early.offset.max(after) { late } else { early }
}
