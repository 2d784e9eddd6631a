//! What the lock records of a type.

use std::collections::{BTreeMap, HashMap};

use layout_core::Repr;

use crate::model::{
    Entry, Field, FieldSummary, Holds, Inventory, MadeWith, Stored, Summary, TypeDef, TypeId,
    Version,
};

pub struct Recorder<'a> {
    inventory: &'a Inventory,
    entries: HashMap<TypeId, &'a Entry>,
}

/// The types that one entry holds, as they are met.
struct Held<'a> {
    holder: &'a Entry,
    version: Version,
    names: HashMap<TypeId, String>,
    layouts: BTreeMap<String, Summary>,
}

impl<'a> Recorder<'a> {
    pub fn new(inventory: &'a Inventory) -> Recorder<'a> {
        Recorder {
            inventory,
            entries: inventory.entries.iter().map(|entry| (entry.id, entry)).collect(),
        }
    }

    pub fn stored(&self, entry: &Entry, version: Version) -> Stored {
        let def = self.inventory.def(entry);
        let mut held =
            Held { holder: entry, version, names: HashMap::new(), layouts: BTreeMap::new() };
        let layout = match version {
            Version::One => Summary {
                tag_type: None,
                variants: Vec::new(),
                ..guaranteed(def, &locked_order(def, version))
            },
            Version::Two | Version::Three => self.layout(def, &mut held),
        };
        let run = entry.krate.as_ref().and_then(|krate| self.inventory.crates.get(krate));
        let features = run.map(|run| run.features.clone()).unwrap_or_default();
        Stored {
            version,
            made_with: MadeWith { features, tests: entry.only_in_tests },
            layout,
            holds: held.layouts,
        }
    }

    fn layout(&self, def: &TypeDef, held: &mut Held<'_>) -> Summary {
        let indices = locked_order(def, held.version);
        let mut layout = guaranteed(def, &indices);
        for (field, index) in layout.fields.iter_mut().zip(indices) {
            match self.resolved_type(def, index, held) {
                Some(ty) => field.ty = ty,
                None => field.unseen = true,
            }
        }
        // With their values written, the order of variants means nothing.
        layout.variants.sort_by_key(|variant| variant.value);
        layout
    }

    fn resolved_type(&self, def: &TypeDef, index: usize, held: &mut Held<'_>) -> Option<String> {
        let field = &def.fields[index];
        let nested = field.nested().map(|id| self.name_of(id, held)).unwrap_or_default();
        let name = match &field.full_type {
            Some(full) if held.version > Version::Two => full.to_string(),
            _ => field.resolved.as_ref().filter(|_| !self.hides_something(field))?.around(&nested),
        };
        Some(match def.is_tail(index) {
            true if field.written.ends_with(']') => format!("[{name}]"),
            true => "str".to_owned(),
            false => name,
        })
    }

    /// A generic type's own fields can't name an argument that isn't seen, so its holder has to.
    fn hides_something(&self, field: &Field) -> bool {
        let has_unseen = |nested: &TypeDef| {
            nested
                .fields
                .iter()
                .any(|field| field.resolved.is_none() || self.hides_something(field))
        };
        field.holds == Holds::Unlinked
            || (field.written.contains('<')
                && self.inventory.types.nested(field).is_some_and(has_unseen))
    }

    fn name_of(&self, id: TypeId, held: &mut Held<'_>) -> String {
        if let Some(entry) = self.entries.get(&id).filter(|entry| entry.krate == held.holder.krate)
        {
            return entry.path_in_crate.clone();
        }
        if let Some(name) = held.names.get(&id) {
            return name.clone();
        }
        let def = &self.inventory.types[id];
        let layout = self.layout(def, held);
        let path = def.name.full();
        let mut names =
            [path.to_owned()].into_iter().chain((2..).map(|number| format!("{path} #{number}")));
        let name = names
            .find(|name| held.layouts.get(name).is_none_or(|other| *other == layout))
            .unwrap_or_default();
        held.layouts.insert(name.clone(), layout);
        held.names.insert(id, name.clone());
        name
    }
}

/// The resolved types of the fields whose insides could change without a trace in the lock.
pub fn opaque_types(def: &TypeDef) -> impl Iterator<Item = &str> {
    let is_opaque = |field: &&Field| match field.holds {
        Holds::Unseen | Holds::Unlinked => true,
        Holds::Summed => field.resolved.is_none(),
        Holds::Integer | Holds::Float | Holds::Pointer | Holds::Plain | Holds::Nested(_) => false,
    };
    def.fields.iter().filter(is_opaque).filter_map(|field| field.full_type.as_deref())
}

/// The indices of the fields, in an order that a change without meaning leaves alone.
fn locked_order(def: &TypeDef, version: Version) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..def.fields.len());
    if def.repr() == Some(Repr::Rust) {
        indices.sort_by_cached_key(|&index| def.field_name(index));
    } else if version > Version::One {
        indices.sort_by_key(|&index| def.variant_of(index).map(|variant| variant.value));
    }
    indices
}

/// A summary of these fields, with their types as written and no offset that the compiler chooses.
fn guaranteed(def: &TypeDef, indices: &[usize]) -> Summary {
    let summary = |&index: &usize| {
        let field = &def.fields[index];
        let is_defined = def.repr() != Some(Repr::Rust)
            && (def.repr() != Some(Repr::Transparent) || field.size > 0);
        FieldSummary {
            offset: field.offset.filter(|_| is_defined),
            ty: field.written.clone(),
            ..FieldSummary::of(def.field_name(index), field)
        }
    };
    Summary { fields: indices.iter().map(summary).collect(), ..Summary::of(def) }
}
