//! Placing the fields of a struct, a union or an enum as rustc does.

use std::cmp::Reverse;

use layout_core::__tool::{Cursor, Enum, Packing, Slot, Tagging};

use super::niches::{nearer_an_end, of_integer};
use super::{Footprint, Niche};
use crate::analysis::enums::Variants;
use crate::model::TypeDef;

/// Which end of a struct its best niche is moved towards.
#[derive(Clone, Copy, PartialEq)]
enum Bias {
    Start,
    End,
}

fn slot(field: &Footprint) -> Slot<()> {
    Slot { size: field.size, align: field.align, contents: () }
}

pub fn structure(def: &TypeDef, fields: &[Footprint]) -> Footprint {
    match def.follows_c_rules {
        true => in_order(fields.iter(), def.packing, Bias::Start),
        false => sorted(fields, def.packing),
    }
}

pub fn union(def: &TypeDef, fields: &[Footprint]) -> Footprint {
    let mut whole = Cursor::new(def.packing);
    fields.iter().for_each(|field| whole.push_member(&slot(field)));
    Footprint { size: whole.shape().size, align: whole.shape().align, niche: None }
}

fn in_order<'a>(
    fields: impl Iterator<Item = &'a Footprint>,
    packing: Packing,
    bias: Bias,
) -> Footprint {
    let mut cursor = Cursor::new(packing);
    let mut best: Option<Niche> = None;
    for field in fields {
        let offset = cursor.push(&slot(field));
        let to_beat = best.map_or(0, |best| best.spare_values - u128::from(bias == Bias::End));
        if let Some(niche) = field.niche.filter(|niche| niche.spare_values > to_beat) {
            best = Some(Niche { offset: offset + niche.offset, ..niche });
        }
    }
    Footprint { size: cursor.shape().size, align: cursor.shape().align, niche: best }
}

/// A struct without a `repr`. Any order of rustc's has the least size, and they differ in the niche.
fn sorted(fields: &[Footprint], packing: Packing) -> Footprint {
    let most_aligned = fields.iter().map(|field| field.align).max().unwrap_or(1);
    let most_spare = fields.iter().map(Footprint::spare_values).max().unwrap_or(0);
    let with_bias = |bias| {
        let mut order = Vec::from_iter(fields);
        order.sort_by_key(|field| {
            // A field may go with the more aligned ones if its size is a multiple of their alignment.
            let by_size = 1 << field.size.max(field.align).trailing_zeros();
            let spare = field.spare_values();
            let (before, after) = field.niche.map_or((0, 0), |niche| {
                (niche.offset, field.size.saturating_sub(niche.offset + niche.size))
            });
            match bias {
                Bias::Start => (Reverse(most_aligned.min(by_size)), !spare, before),
                Bias::End if spare == most_spare => (Reverse(field.align), spare, !after),
                Bias::End => (Reverse(by_size), spare, !after),
            }
        });
        in_order(order.into_iter(), packing, bias)
    };
    let early = with_bias(Bias::Start);
    let niche = early.niche.map(|niche| match niche.offset {
        0 => niche,
        _ => nearer_an_end(niche, with_bias(Bias::End).niche.unwrap_or(niche), early.size),
    });
    Footprint { niche, ..early }
}

/// Where the `repr` is unknown, this is the largest that any of the possible ones gives.
pub fn enumeration(def: &TypeDef, fields: &[Footprint]) -> Footprint {
    let slots: Vec<_> = fields.iter().map(slot).collect();
    let variants = Variants::of(def);
    let candidates = variants.iter().flat_map(|variants| variants.candidates(def));
    let placed = candidates.map(|whole| match whole.tagging {
        Tagging::Free => free(def, fields, whole.packing),
        Tagging::InEachVariant(tag) | Tagging::BeforeUnion(tag) => {
            let start = Enum { slots: &slots, ..whole }.start();
            let mut all = start;
            for variant in &def.variants {
                let mut cursor = start;
                cursor.push_all(&slots[variant.fields.clone()]);
                all.overlay(cursor);
            }
            let niche = of_integer(0, tag.size, def.variants.len() as u128);
            Footprint { size: all.shape().size, align: all.shape().align, niche }
        }
    });
    placed.max_by_key(|placed| placed.size).unwrap_or(Footprint::EMPTY)
}

/// The smaller of a tag of its own and a tag in a niche, or else the one that leaves more values.
fn free(def: &TypeDef, fields: &[Footprint], packing: Packing) -> Footprint {
    let variants: Vec<_> = def
        .variants
        .iter()
        .map(|variant| sorted(&fields[variant.fields.clone()], packing))
        .collect();
    if let [only] = *variants {
        return only;
    }
    let tag = if variants.len() > 256 { 2 } else { 1 };
    let align = variants.iter().map(|variant| variant.align).fold(tag, usize::max);
    let payloads = def
        .variants
        .iter()
        .map(|variant| fields[variant.fields.clone()].iter().map(|field| field.size).sum());
    let size = (tag + payloads.max().unwrap_or(0usize)).next_multiple_of(align);
    // The tag grows over the hole that follows it in every variant.
    let widened = fields.iter().filter(|field| field.size > 0).map(|field| field.align).min();
    let niche = of_integer(0, widened.unwrap_or(tag).clamp(tag, 16), variants.len() as u128);
    let tagged = Footprint { size, align, niche };
    let choices = [tagged].into_iter().chain(in_niche(&variants, align));
    choices.min_by_key(|choice| (choice.size, Reverse(choice.spare_values()))).unwrap_or(tagged)
}

/// The largest variant's niche serves if each other variant fits before it or after it.
fn in_niche(variants: &[Footprint], align: usize) -> Option<Footprint> {
    let (untagged, largest) =
        variants.iter().enumerate().max_by_key(|(_, variant)| variant.size)?;
    let is_at_an_end = untagged == 0 || untagged + 1 == variants.len();
    let needed = (variants.len() - usize::from(is_at_an_end)) as u128;
    let niche = largest.niche?;
    let spare_values = niche.spare_values.checked_sub(needed)?;
    let size = largest.size.next_multiple_of(align);
    let fits = |(index, other): (usize, &Footprint)| {
        let after = (niche.offset + niche.size).next_multiple_of(other.align);
        index == untagged || other.size <= niche.offset || after + other.size <= size
    };
    let niche = (spare_values > 0).then_some(Niche { spare_values, ..niche });
    variants.iter().enumerate().all(fits).then_some(Footprint { size, align, niche })
}
