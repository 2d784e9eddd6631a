//! What can be compared of a type, in a form that needs no other type and no inventory. The lock
//! stores it, with its keys in this order. There `Option::deserialize` makes a key required.

use std::fmt;
use std::ops::Range;

use layout_core::Repr;
use serde::{Deserialize, Serialize};

use super::types::{Field, Kind, Tag, TypeDef};
use super::value::Value;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Summary {
    pub kind: Kind,
    #[serde(deserialize_with = "Option::deserialize")]
    pub repr: Option<ReprName>,
    pub size: usize,
    #[serde(deserialize_with = "Option::deserialize")]
    pub align: Option<usize>,
    pub padding: Option<usize>,
    pub tag_size: Option<usize>,
    pub tag_type: Option<String>,
    pub tail_stride: Option<usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<VariantSummary>,
    pub fields: Vec<FieldSummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VariantSummary {
    #[serde(deserialize_with = "Option::deserialize")]
    pub value: Option<Value>,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldSummary {
    pub offset: Option<usize>,
    pub size: usize,
    /// Only C has bit-fields, and the lock has only Rust.
    #[serde(skip)]
    pub bits: Option<Range<usize>>,
    /// In an enum, `Variant.field`.
    pub name: String,
    #[serde(rename = "type")]
    pub ty: String,
    /// Whether `ty` is only as written, since the type can't be seen into.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unseen: bool,
}

/// A `repr` as JSON and the lock write it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ReprName(pub Repr);

impl Summary {
    /// With the fields and variants in declared order, so that each has its index in `def`.
    pub fn of(def: &TypeDef) -> Summary {
        let variants = def
            .variants
            .iter()
            .map(|variant| VariantSummary { value: variant.value, name: variant.name.clone() });
        let fields = def
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| FieldSummary::of(def.field_name(index), field));
        let integer = if def.integer.is_empty() { "C" } else { &def.integer };
        Summary {
            kind: def.kind,
            repr: def.repr().map(ReprName),
            size: def.size,
            align: def.align,
            padding: def.padding(),
            tag_size: def.tag_size(),
            tag_type: matches!(def.tag, Tag::Defined(_)).then(|| integer.to_owned()),
            tail_stride: def.tail_stride,
            variants: variants.collect(),
            fields: fields.collect(),
        }
    }
}

impl FieldSummary {
    pub fn of(name: String, field: &Field) -> FieldSummary {
        FieldSummary {
            offset: field.offset,
            size: field.size,
            name,
            bits: field.bits.clone(),
            ty: field.type_name().to_owned(),
            unseen: false,
        }
    }
}

impl fmt::Display for ReprName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Repr::C => "C",
            Repr::Transparent => "transparent",
            Repr::Primitive => "primitive",
            _ => "Rust",
        })
    }
}

impl From<ReprName> for String {
    fn from(name: ReprName) -> String {
        name.to_string()
    }
}

impl TryFrom<String> for ReprName {
    type Error = String;

    fn try_from(text: String) -> Result<ReprName, String> {
        let all = [Repr::Rust, Repr::C, Repr::Transparent, Repr::Primitive].map(ReprName);
        all.into_iter()
            .find(|name| name.to_string() == text)
            .ok_or_else(|| format!("there is no repr `{text}`"))
    }
}
