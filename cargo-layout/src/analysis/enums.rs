//! What placing an enum's fields otherwise would save. `layout-core` does the placing.

use layout_core::__tool::{Boxed, Boxing, Enum, Machine, Packing, Run, Shape, Slot, Tagging};
use layout_core::Repr;

use super::results;
use crate::model::{Kind, Tag, TypeDef};

pub(super) struct Variants {
    slots: Vec<Slot<()>>,
    runs: Vec<Run<()>>,
}

impl Variants {
    pub fn of(def: &TypeDef) -> Option<Variants> {
        let slots = def
            .fields
            .iter()
            .map(|field| Some(Slot { size: field.size, align: field.align?, contents: () }));
        let runs = def.variants.iter().map(|variant| Run {
            start: variant.fields.start,
            end: variant.fields.end,
            about: (),
        });
        Some(Variants { slots: slots.collect::<Option<_>>()?, runs: runs.collect() })
    }

    fn placed(&self, tagging: Tagging, packing: Packing) -> Enum<'_, (), ()> {
        Enum { slots: &self.slots, runs: &self.runs, tagging, packing }
    }

    /// Each way that the enum may be placed. Where its `repr` is unknown, that is any which gives
    /// the present offsets.
    pub fn candidates(&self, def: &TypeDef) -> Vec<Enum<'_, (), ()>> {
        if def.repr().is_some() {
            return vec![self.placed(declared_tagging(def), def.packing)];
        }
        let align = def.align.unwrap_or(1);
        let tag = def.tag_size().map(|size| Shape { size, align: size.min(align) });
        let natural =
            self.slots.iter().map(|slot| slot.align).chain(tag.map(|tag| tag.align)).max();
        let raised = Packing { min_align: align, ..Packing::NONE };
        let free =
            self.placed(Tagging::Free, if Some(align) > natural { raised } else { Packing::NONE });
        let defined = tag
            .into_iter()
            .flat_map(|tag| [Tagging::InEachVariant(tag), Tagging::BeforeUnion(tag)]);
        let defined = defined.map(|tagging| self.placed(tagging, raised));
        defined.filter(|whole| gives_its_offsets(whole, def)).chain([free]).collect()
    }
}

fn declared_tagging(def: &TypeDef) -> Tagging {
    match (def.tag, def.repr()) {
        (Tag::Defined(tag), Some(Repr::C)) => Tagging::BeforeUnion(tag),
        (Tag::Defined(tag), _) => Tagging::InEachVariant(tag),
        _ => Tagging::Free,
    }
}

fn gives_its_offsets(whole: &Enum<'_, (), ()>, def: &TypeDef) -> bool {
    let start = whole.start();
    def.variants.iter().all(|variant| {
        let mut cursor = start;
        variant
            .fields
            .clone()
            .all(|index| Some(cursor.push(&whole.slots[index])) == def.fields[index].offset)
    })
}

/// The smallest size that any order of each variant's fields gives, where a `repr` places them.
pub fn min_size(def: &TypeDef) -> Option<usize> {
    let Tag::Defined(_) = def.tag else { return None };
    Some(Variants::of(def)?.placed(declared_tagging(def), def.packing).min_size(def.align?))
}

/// An order of the fields of the variants that keep it from that size, and the size.
pub fn better_order(def: &TypeDef) -> Option<(Vec<usize>, usize)> {
    let size = min_size(def).filter(|&size| size < def.size)?;
    let mut order = Vec::new();
    for variant in &def.variants {
        let mut fields = Vec::from_iter(variant.fields.clone());
        if fields
            .iter()
            .filter_map(|&index| def.fields[index].bytes())
            .any(|bytes| bytes.end > size)
        {
            // The least aligned fields fill the hole after the tag.
            fields.sort_by_key(|&index| def.fields[index].align);
            order.extend(fields);
        }
    }
    (!order.is_empty()).then_some((order, size))
}

/// What to box in each variant.
pub fn worth_boxing(def: &TypeDef, machine: &Machine) -> Option<Vec<Boxed>> {
    if def.kind != Kind::Enum || !def.lists_variants() {
        return None;
    }
    let variants = Variants::of(def)?;
    let whole = variants.candidates(def).pop()?;
    let boxing = Boxing::worthwhile(&whole, def.size, machine.word)?;
    let boxed: Vec<_> =
        (0..def.variants.len()).map(|index| boxing.in_variant(&whole, index)).collect();
    // A large value is what the caller asked for. Only a large error is a cost on every return.
    Some(boxed).filter(|boxed| results::sides(def).is_none() || boxed[0] == Boxed::Nothing)
}
