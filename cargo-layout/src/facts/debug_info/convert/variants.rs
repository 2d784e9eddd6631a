//! The variants of an enum, and the states of a future.

use std::collections::HashSet;
use std::ops::Range;

use super::fields::fits;
use super::records::Contents;
use super::{Converter, Outcome, size};
use crate::facts::debug_info::entries::{Attributes, Member, Reference, Role};
use crate::facts::debug_info::names::text;
use crate::model::{self, Cause, Field, Kind, State, Suspension, Tag, TypeDef, Value, Variant};

/// The integer that holds an enum's values.
#[derive(Clone, Copy)]
struct Integer {
    size: usize,
    is_signed: bool,
}

impl Converter<'_, '_> {
    pub(super) fn variants(&mut self, ty: Reference, def: &mut TypeDef) -> Outcome<Contents> {
        let raw = self.raw(ty);
        let tag =
            raw.members.iter().find(|member| member.role == Role::Tag).map(|member| &member.about);
        let tag_bytes = match tag {
            Some(tag) => {
                let offset = size(tag.offset)?;
                offset..offset + self.held(ty, tag)?.size
            }
            None if raw.members.iter().all(|member| member.role == Role::Enumerator) => 0..def.size,
            None => 0..0,
        };
        if tag_bytes.end > def.size {
            return Err(Cause::Damaged.into());
        }
        // Before version 3, DWARF gives an enum no integer type.
        let integer = self.held(ty, tag.unwrap_or(&raw.about)).ok();
        let integer =
            integer.map(|integer| Integer { size: tag_bytes.len(), is_signed: integer.is_signed });
        let mut contents = Contents::default();
        for Member { role, about } in raw.members.iter().filter(|member| member.role != Role::Tag) {
            let start = def.fields.len();
            let mut name = text(about.name).into_owned();
            if *role == Role::Variant {
                let payload = self.target(ty, about)?;
                name = text(self.raw(payload).about.name).into_owned();
                for member in &self.raw(payload).members {
                    let (field, described) = self.field(payload, &member.about)?;
                    contents.depth = contents.depth.max(described.depth);
                    def.fields.push(field);
                }
                // A variant that can have no value may have no room either.
                if !def.fields[start..].iter().all(|field| fits(field, def)) {
                    def.fields.truncate(start);
                }
            }
            let state = (def.kind == Kind::Future).then(|| {
                let shadowed = restore_arguments(def, start);
                match &*name {
                    "Unresumed" => State::Unstarted,
                    "Returned" | "Panicked" => State::Ended,
                    _ => State::Suspended(Suspension {
                        at: self.units[ty.unit].span(about),
                        shadowed,
                        ..Suspension::default()
                    }),
                }
            });
            def.variants.push(Variant {
                state,
                ..Variant::new(name, value(about, integer), start..def.fields.len())
            });
        }
        let overlaps_tag =
            |field: Range<usize>| field.start.max(tag_bytes.start) < field.end.min(tag_bytes.end);
        def.tag = if tag_bytes.is_empty() {
            Tag::None
        } else if def.fields.iter().filter_map(Field::bytes).any(overlaps_tag) {
            Tag::Niche { offset: tag_bytes.start, size: tag_bytes.len() }
        } else {
            Tag::At { offset: tag_bytes.start, size: tag_bytes.len() }
        };
        Ok(contents)
    }
}

/// A value may be written in fewer bytes than its integer has, or in more.
fn value(about: &Attributes<'_>, integer: Option<Integer>) -> Option<Value> {
    let written = about.value?.get();
    let Some(Integer { size, is_signed }) = integer else { return Some(Value::new(written, true)) };
    let bytes = about.value_bytes.map_or(size, |width| size.min(width.into()));
    let unused = 128 - 8 * bytes.clamp(1, 16) as u32;
    let bits = if is_signed {
        written << unused >> unused
    } else {
        ((written as u128) << unused >> unused) as i128
    };
    Some(Value::new(bits, is_signed))
}

/// LLVM writes the first of a state's members of one name in the place of each. The arguments come
/// last in every state, and the first state has them right. Gives the locals that stay lost.
fn restore_arguments(future: &mut TypeDef, start: usize) -> Vec<String> {
    let Some(first) = future.variants.first() else { return Vec::new() };
    let arguments = future.fields[first.fields.clone()].to_vec();
    let mut locals = future.fields.split_off(start);
    locals.truncate(locals.len().saturating_sub(arguments.len()));
    let mut seen = HashSet::new();
    let (kept, lost): (Vec<_>, Vec<_>) =
        locals.into_iter().partition(|local| seen.insert((local.name.clone(), local.offset)));
    // The compiler numbers its temporaries.
    let kept = kept.into_iter().map(|local| match local.role {
        model::Role::Positional => {
            Field { name: format!("(temporary {})", local.name), role: model::Role::Named, ..local }
        }
        _ => local,
    });
    future.fields.extend(kept.chain(arguments));
    lost.into_iter().map(|local| local.name).collect()
}
