//! Matching the derive's layouts with their twins in debug info.

use std::collections::{HashMap, HashSet};

use super::debug_info::Found;
use crate::model::{Holds, Inventory, Padding, Tag, TypeDef, TypeId, TypeName, Types};

/// Gives each derived type what only its twin in the debug info knows, and puts it in that twin's
/// place. Gives the derived type of each twin.
pub fn merge(inventory: &mut Inventory, found: &[Found]) -> HashMap<TypeId, TypeId> {
    let Inventory { entries, types, .. } = inventory;
    let mut namesakes = HashMap::<_, Vec<_>>::new();
    for Found { id, .. } in found.iter().filter(|_| !entries.is_empty()) {
        let name = &types[*id].name;
        namesakes.entry((name.krate(), name.bare())).or_default().push(*id);
    }
    let mut twins = HashMap::new();
    let mut pairs = Vec::new();
    for entry in entries.iter() {
        let derived = &types[entry.id];
        let candidates =
            namesakes.get(&(derived.name.krate(), derived.name.bare())).into_iter().flatten();
        let alike =
            candidates.filter(|id| !twins.contains_key(*id) && are_alike(derived, &types[**id]));
        let mut ranked: Vec<_> =
            alike.map(|&id| (Likeness::of(&derived.name, &types[id].name), id)).collect();
        ranked.sort();
        let Some((best, twin)) = ranked.pop() else { continue };
        let is_tied = ranked.last().is_some_and(|(second, _)| *second == best);
        if best.same_path || (best.same_module && !is_tied) {
            twins.insert(twin, entry.id);
            pairs.push((entry.id, twin));
        }
    }
    let mut enriched = HashSet::new();
    pairs.into_iter().for_each(|(derived, twin)| enrich(types, derived, twin, &mut enriched));
    types.redirect(|id| twins.get(&id).copied());
    twins
}

/// The two may spell an instance's arguments differently, and only debug info names closures.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    same_path: bool,
    same_module: bool,
    same_name: bool,
}

impl Likeness {
    fn of(derived: &TypeName, other: &TypeName) -> Likeness {
        Likeness {
            same_path: derived.full().replace("r#", "") == other.full(),
            same_module: derived.named_segments().eq(other.named_segments()),
            same_name: derived.short().replace("'static ", "") == other.short(),
        }
    }
}

fn are_alike(derived: &TypeDef, other: &TypeDef) -> bool {
    let plain = |def: &TypeDef, index| def.field_name(index).replace("r#", "");
    let is_same_field = |index: usize| {
        let ours = &derived.fields[index];
        let theirs = &other.fields[index];
        let is_same_number = !matches!(ours.holds, Holds::Integer | Holds::Float)
            || !matches!(theirs.holds, Holds::Integer | Holds::Float)
            || ours.resolved.as_ref().is_none_or(|name| name.around("") == theirs.written);
        plain(derived, index) == plain(other, index)
            && (derived.is_tail(index) || (ours.size == theirs.size && is_same_number))
            && ours.offset.is_none_or(|offset| Some(offset) == theirs.offset)
    };
    (derived.kind, derived.fields.len()) == (other.kind, other.fields.len())
        && (derived.size == other.size || derived.fields.is_empty())
        && (0..derived.fields.len()).all(is_same_field)
}

fn enrich(types: &mut Types, derived: TypeId, twin: TypeId, done: &mut HashSet<TypeId>) {
    if !done.insert(derived) {
        return;
    }
    if let Tag::Hidden { .. } = types[derived].tag {
        types[derived].tag = types[twin].tag;
    }
    for index in 0..types[derived].fields.len() {
        let mut field = types[derived].fields[index].clone();
        let theirs = types[twin].fields[index].clone();
        field.offset = field.offset.or(theirs.offset);
        field.ty = theirs.ty.clone();
        match field.holds {
            _ if types[derived].is_tail(index) => {}
            Holds::Unseen | Holds::Summed | Holds::Unlinked | Holds::Plain => {
                (field.holds, field.inner) = (theirs.holds, theirs.inner)
            }
            Holds::Nested(nested) => {
                // The derive sees through wrappers that debug info shows.
                let inward = |&id: &TypeId| {
                    types[id].fields.iter().find(|field| field.size == types[id].size)?.nested()
                };
                let is_it = |&id: &TypeId| {
                    types[id].name.bare() == types[nested].name.bare()
                        && are_alike(&types[nested], &types[id])
                };
                if let Some(inner) = std::iter::successors(theirs.nested(), inward).find(is_it) {
                    enrich(types, nested, inner, done);
                    let each = types[nested].total_padding();
                    let count = field.size.checked_div(types[nested].size);
                    field.inner = count.map_or(Padding::NONE, |count| Padding {
                        bytes: each.bytes * count,
                        ..each
                    });
                }
            }
            Holds::Integer | Holds::Float | Holds::Pointer => {}
        }
        types[derived].fields[index] = field;
    }
}
