//! The changes to a locked layout, in words.

use std::fmt::Display;

use layout_core::Repr;

use crate::analysis::diff::{self, Aspect, Both, Change, Pairing};
use crate::model::{FieldSummary, ReprName, Stored, Summary};
use crate::words::count;

/// Nothing if the two are the same.
pub fn between(old: &Stored, new: &Stored) -> Vec<String> {
    let mut lines = of_layout(&old.layout, &new.layout);
    for (name, held) in &new.holds {
        let within = old.holds.get(name).map(|was| of_layout(was, held)).unwrap_or_default();
        lines.extend(within.iter().map(|line| format!("in the `{name}` that it holds: {line}")));
    }
    if lines.is_empty() && !old.holds.keys().eq(new.holds.keys()) {
        lines.push("the types that it holds have changed".to_owned());
    }
    lines
}

/// What a change to such a type may mean.
pub fn caveat(old: &Stored, new: &Stored) -> &'static str {
    if [old, new].iter().all(|stored| stored.layout.repr == Some(ReprName(Repr::Rust))) {
        "it is repr(Rust), so a compiler may change its size, and its offsets aren't locked"
    } else {
        "its layout is defined, so other code or stored data may rely on it"
    }
}

fn of_layout(old: &Summary, new: &Summary) -> Vec<String> {
    let changes = diff::changes(old, new, &Pairing::by_name(old, new));
    if changes == [Change::Order] {
        return vec!["its fields are declared in another order, at the same offsets".to_owned()];
    }
    changes.into_iter().filter_map(|change| worded(change, old, new)).collect()
}

fn worded(change: Change<'_>, old: &Summary, new: &Summary) -> Option<String> {
    Some(match change {
        Change::Size(_) => size(old, new),
        Change::Kind(Both { old, new }) => {
            figure("kind", Both { old: Some(old.name()), new: Some(new.name()) })
        }
        Change::Repr(repr) => figure("repr", repr),
        Change::Align(align) => figure("alignment", align),
        Change::TagSize(size) => figure("tag size", size),
        Change::TagType(ty) => figure("tag type", ty),
        Change::TailStride(stride) => figure("tail stride", stride),
        // The line about the size has it.
        Change::Padding(_) if old.size != new.size => return None,
        // Beside other changes, it is their cause or of no account.
        Change::Order => return None,
        Change::Padding(padding) => figure("padding", padding),
        Change::Field { field, aspect, .. } => {
            format!("field `{}` {}", field.new.name, of_field(field, aspect))
        }
        Change::FieldAdded { field: FieldSummary { name, ty, offset, .. }, .. } => {
            let place = offset.map(|offset| format!(", at offset {offset}")).unwrap_or_default();
            format!("field `{name}: {ty}` is new{place}")
        }
        Change::FieldRemoved(FieldSummary { name, ty, .. }) => {
            format!("field `{name}: {ty}` is gone")
        }
        Change::Value { variant: Both { old, new }, .. } => {
            format!(
                "variant `{}` changed its value from {} to {}",
                new.name,
                or_none(old.value),
                or_none(new.value)
            )
        }
        Change::VariantAdded { variant, .. } => {
            format!("variant `{}` is new, with the value {}", variant.name, or_none(variant.value))
        }
        Change::VariantRemoved(variant) => format!("variant `{}` is gone", variant.name),
    })
}

fn or_none(value: Option<impl Display>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}

fn figure(name: &str, Both { old, new }: Both<Option<impl Display>>) -> String {
    format!("its {name} changed from {} to {}", or_none(old), or_none(new))
}

fn size(old: &Summary, new: &Summary) -> String {
    let (verb, tense, smaller, larger) =
        if new.size > old.size { ("grew", "are", old, new) } else { ("shrank", "were", new, old) };
    let bytes = larger.size - smaller.size;
    let padding = match smaller
        .padding
        .zip(larger.padding)
        .map(|(less, more)| more.saturating_sub(less).min(bytes))
    {
        Some(padding @ 1..) => format!(", of which {padding} {tense} padding"),
        _ => String::new(),
    };
    format!("{verb} by {}{padding} ({} to {})", count(bytes, "byte"), old.size, new.size)
}

fn of_field(Both { old, new }: Both<&FieldSummary>, aspect: Aspect) -> String {
    match (aspect, old.offset, new.offset) {
        (Aspect::Offset, Some(from), Some(to)) => format!("moved from {from} to {to}"),
        (Aspect::Offset, None, _) => "gained a defined offset".to_owned(),
        (Aspect::Offset, _, None) => "lost a defined offset".to_owned(),
        (Aspect::Size, ..) => format!("changed from {} to {}", old.size, count(new.size, "byte")),
        (Aspect::Type, ..) if old.ty == new.ty => {
            format!("is of another type that is written `{}`", new.ty)
        }
        (Aspect::Type, ..) => format!("changed type from `{}` to `{}`", old.ty, new.ty),
    }
}
