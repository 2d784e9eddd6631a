//! Advice for structs and enums.

use layout_core::__tool::Boxed;

use super::{Advice, Adviser, Change, Subject, SubjectKind};
use crate::analysis::predict::Footprint;
use crate::analysis::{enums, results};
use crate::model::{Field, Holds, Layer, Source, TypeDef, TypeId};

const INTEGERS: [&str; 12] =
    ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize"];

/// Each trial places the whole type again. Past this many, a field in doubt is replaced too.
const MAX_TRIALS: usize = 64;

fn subject(def: &TypeDef, name: String, kind: SubjectKind) -> Subject {
    Subject { short: name.clone(), name, kind, span: def.span.clone() }
}

fn fields_as_subjects(def: &TypeDef, fields: &[usize]) -> Vec<Subject> {
    fields.iter().map(|&index| subject(def, def.field_name(index), SubjectKind::Field)).collect()
}

impl Adviser<'_> {
    /// Another crate's type can't be changed, but a `Result`'s error can be boxed.
    pub(super) fn for_data(&self, id: TypeId) -> Vec<Advice> {
        let def = &self.inventory.types[id];
        if !def.is_editable {
            return Vec::from_iter(results::sides(def).and_then(|_| self.boxing(id)));
        }
        let mut advice = Vec::from_iter(self.reordering(id).into_iter().chain(self.boxing(id)));
        // In an instance, the field may be written as a parameter.
        if def.source != Source::C && !def.name.has_arguments() {
            advice.extend(self.replacing(id, Change::Slice, |field| self.as_slice(field)));
            advice.extend(self.replacing(id, Change::Niche, |field| self.as_non_zero(field)));
        }
        advice
    }

    fn reordering(&self, id: TypeId) -> Option<Advice> {
        let def = &self.inventory.types[id];
        let suggestion = self.order(id);
        let (order, size) = match &suggestion {
            Some(found) => (found.order.clone(), found.size),
            None => enums::better_order(def)?,
        };
        let after = Footprint { size, ..self.predictor.of_type(id) };
        Some(Advice {
            change: Change::Reorder,
            subjects: fields_as_subjects(def, &order),
            after,
            suggestion,
        })
    }

    fn boxing(&self, id: TypeId) -> Option<Advice> {
        let def = &self.inventory.types[id];
        let boxed = enums::worth_boxing(def, &self.inventory.machine)?;
        let mut fields = self.predictor.fields(id);
        let mut subjects = Vec::new();
        for (variant, boxed) in def.variants.iter().zip(boxed) {
            match boxed {
                Boxed::Nothing => {}
                Boxed::Field(index) => {
                    fields[index] = self.predictor.pointer(1);
                    subjects.extend(fields_as_subjects(def, &[index]));
                }
                Boxed::Whole => {
                    fields[variant.fields.clone()].fill(Footprint::EMPTY);
                    fields[variant.fields.start] = self.predictor.pointer(1);
                    subjects.push(subject(def, variant.name.clone(), SubjectKind::Variant));
                }
            }
        }
        let after = self.predictor.with_fields(id, &fields);
        (!subjects.is_empty()).then_some(Advice {
            change: Change::Box,
            subjects,
            after,
            suggestion: None,
        })
    }

    /// Replaces the fields that have a smaller form, and leaves out those that make no difference.
    fn replacing(
        &self,
        id: TypeId,
        change: Change,
        smaller: impl Fn(&Field) -> Option<Footprint>,
    ) -> Option<Advice> {
        let def = &self.inventory.types[id];
        let replaceable = |(index, field)| Some((index, smaller(field)?));
        let replacements: Vec<_> = def.fields.iter().enumerate().filter_map(replaceable).collect();
        if replacements.is_empty() {
            return None;
        }
        let before = self.predictor.fields(id);
        let mut fields = before.clone();
        replacements.iter().for_each(|&(index, replacement)| fields[index] = replacement);
        let least =
            Some(self.predictor.with_fields(id, &fields).size).filter(|&size| size < def.size)?;
        let mut needed = Vec::new();
        let mut trials = 0..MAX_TRIALS;
        for (index, replacement) in replacements {
            fields[index] = before[index];
            let beside =
                def.variant_of(index).map_or(0..fields.len(), |variant| variant.fields.clone());
            let payload: usize = fields[beside].iter().map(|field| field.size).sum();
            // A tag and its holes take no more than two alignments.
            let surely_fits = def.has_variants() && payload + 2 * def.align.unwrap_or(1) <= least;
            let mut is_seen_to_fit =
                || trials.next().is_some() && self.predictor.with_fields(id, &fields).size <= least;
            if payload > least || !(surely_fits || is_seen_to_fit()) {
                fields[index] = replacement;
                needed.push(index);
            }
        }
        let after = self.predictor.with_fields(id, &fields);
        Some(Advice { change, subjects: fields_as_subjects(def, &needed), after, suggestion: None })
    }

    /// The name of a field's type and its arguments, if that is the standard library's and no array.
    fn standard<'f>(&self, field: &'f Field) -> Option<(&'f str, Vec<&'f str>)> {
        let is_standard = match self.inventory.types.nested(field) {
            Some(nested) => nested.is_standard(),
            // The derive doesn't see into an `Option` that has padding.
            None => field.holds != Holds::Unseen || field.type_name().starts_with("Option<"),
        };
        match Layer::of(field.type_name()) {
            Layer::Named { bare, arguments, .. } if is_standard => Some((bare, arguments)),
            _ => None,
        }
    }

    fn as_slice(&self, field: &Field) -> Option<Footprint> {
        let (name, _) = self.standard(field)?;
        (["Vec", "String"].contains(&name) && field.size == 3 * self.inventory.machine.word)
            .then(|| self.predictor.pointer(2))
    }

    fn as_non_zero(&self, field: &Field) -> Option<Footprint> {
        let ("Option", arguments) = self.standard(field)? else { return None };
        let align = field.align?;
        // The tag takes one alignment.
        let size = field.size.checked_sub(align).filter(|&size| size > 0)?;
        INTEGERS.contains(arguments.first()?).then_some(Footprint { size, align, niche: None })
    }
}
