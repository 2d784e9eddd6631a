//! How a mirror differs from its C type, which is the old side of each change.

use super::members::Member;
use super::mismatch::Mismatch;
use crate::analysis::diff::{Aspect, Both, Change};
use crate::model::{Field, FieldSummary, Kind, Summary, TypeDef, VariantSummary};
use crate::words::{count, figure};

#[derive(Clone)]
pub struct Difference {
    /// The index of the Rust field, or for an enum of the variant, that is to blame.
    pub member: Option<usize>,
    /// Where it lies, for the order in which differences are told.
    pub offset: usize,
    pub subject: Subject,
    pub text: String,
}

/// What differs, which decides what can be done about it.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Layout,
    FieldType,
    Hole,
    Repr,
}

impl Difference {
    pub fn no_repr() -> Difference {
        let text = "it has no `repr`, so its layout isn't defined".to_owned();
        Difference { member: None, offset: 0, subject: Subject::Repr, text }
    }

    fn of_field(index: usize, field: &Field, subject: Subject, text: String) -> Difference {
        Difference { member: Some(index), offset: field.offset.unwrap_or(0), subject, text }
    }

    pub fn of_type(index: usize, field: &Field, mismatch: &Mismatch) -> Difference {
        Difference::of_field(index, field, Subject::FieldType, mismatch.text(&field.name))
    }

    pub fn over_nothing(index: usize, field: &Field, c: &TypeDef) -> Difference {
        let name = &field.name;
        let text = match c.kind {
            Kind::Union => format!("`{name}` agrees with no member of the union in C"),
            _ => format!(
                "`{name}` lies at offset {}, where C has only padding",
                figure(field.offset)
            ),
        };
        Difference::of_field(index, field, Subject::Hole, text)
    }

    /// For a field that has the name of a bit-field, and not its bytes.
    pub fn beside_bits(index: usize, field: &Field, Member { bytes, .. }: &Member) -> Difference {
        let text = format!(
            "`{}` has offset {} and size {} in Rust, but C's bit-field lies in {} at offset {}",
            field.name,
            figure(field.offset),
            field.size,
            count(bytes.len(), "byte"),
            bytes.start
        );
        Difference::of_field(index, field, Subject::Layout, text)
    }

    pub fn not_bytes(index: usize, field: &Field, member: &Member) -> Difference {
        let Field { name, written, bits, .. } = &member.field;
        let there =
            if bits.is_some() { "the bit-field".to_owned() } else { format!("the `{written}`") };
        let text = format!(
            "`{}` is `{}` in Rust, but lies over {there} `{name}` in C, which takes integers or bytes",
            field.name, field.written
        );
        Difference::of_field(index, field, Subject::FieldType, text)
    }

    /// `None` for a change that means nothing between two languages.
    pub fn of(change: Change<'_>, rust: &Summary) -> Option<Difference> {
        let of_type = |name: &str, Both { old, new }: Both<usize>| {
            let text = format!("the {name} is {new} in Rust, but {old} in C");
            Difference { member: None, offset: usize::MAX, subject: Subject::Layout, text }
        };
        let of_variant =
            |member, text| Difference { member, offset: 0, subject: Subject::Layout, text };
        Some(match change {
            Change::Size(size) => of_type("size", size),
            Change::Align(align) => of_type("alignment", align.known()?),
            Change::Field { aspect: Aspect::Offset, field, index } => misplaced(index, field),
            // One sentence has both the offset and the size.
            Change::Field { aspect: Aspect::Size, field, index }
                if field.old.offset == field.new.offset =>
            {
                misplaced(index, field)
            }
            Change::FieldAdded { index, field } => Difference {
                member: Some(index),
                offset: field.offset.unwrap_or(0),
                subject: Subject::Layout,
                text: format!("`{}` has no counterpart in C", field.name),
            },
            Change::FieldRemoved(field) => missing(field, rust),
            Change::Value { index, variant: Both { old, new } } => {
                let in_c = format!("C's `{}` is {}", old.name, old.value?);
                of_variant(
                    Some(index),
                    format!("`{}` is {} in Rust, but {in_c}", new.name, new.value?),
                )
            }
            Change::VariantAdded { index, variant: VariantSummary { name, value } } => of_variant(
                Some(index),
                format!("`{name}` is {} in Rust, which no enumerator is in C", (*value)?),
            ),
            Change::VariantRemoved(VariantSummary { name, value }) => of_variant(
                None,
                format!("C's `{name}`, which is {}, has no variant in Rust", (*value)?),
            ),
            Change::Field { aspect: Aspect::Size | Aspect::Type, .. }
            | Change::Order
            | Change::Kind(_)
            | Change::Repr(_)
            | Change::TagSize(_)
            | Change::TagType(_)
            | Change::TailStride(_)
            | Change::Padding(_) => return None,
        })
    }
}

fn misplaced(index: usize, Both { old, new }: Both<&FieldSummary>) -> Difference {
    let place =
        |field: &FieldSummary| format!("offset {} and size {}", figure(field.offset), field.size);
    let there = format!("{} {}", place(old), in_c(&new.name, &old.name));
    Difference {
        member: Some(index),
        offset: old.offset.min(new.offset).unwrap_or(0),
        subject: Subject::Layout,
        text: format!("`{}` has {} in Rust, but {there}", new.name, place(new)),
    }
}

/// The blame goes to the Rust field that stands nearest after it.
fn missing(FieldSummary { name, size, offset, .. }: &FieldSummary, rust: &Summary) -> Difference {
    let before = rust.fields.partition_point(|field| field.offset < *offset);
    let place = format!("{} at offset {}", count(*size, "byte"), figure(*offset));
    Difference {
        member: rust.fields.len().checked_sub(1).map(|last| last.min(before)),
        offset: offset.unwrap_or(0),
        subject: Subject::Layout,
        text: format!("C's `{name}`, {place}, has no field in Rust"),
    }
}

fn in_c(rust: &str, c: &str) -> String {
    if rust == c { "in C".to_owned() } else { format!("as C's `{c}`") }
}
