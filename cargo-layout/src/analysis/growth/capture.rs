//! From an inventory to a snapshot.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::analysis::short_names::ShortNames;
use crate::model::{
    BlindSpot, Entry, Field, Gap, Inventory, Kind, Member, Origin, Outline, Owner, Payload,
    ReprName, Snapshot, Tag, TypeDef, TypeId, captured_place,
};

/// Each type's index in the snapshot.
type Indices = HashMap<TypeId, usize>;

pub fn snapshot(inventory: &Inventory) -> Snapshot {
    let listed = inventory.entries.iter().filter(|entry| entry.is_listed());
    let mut ids: Vec<_> = listed.map(|entry| entry.id).collect();
    let mut indices: Indices = ids.iter().copied().zip(0..).collect();
    let mut next = 0;
    while let Some(&holder) = ids.get(next) {
        for held in inventory.types[holder].fields.iter().filter_map(Field::nested) {
            indices.entry(held).or_insert_with(|| {
                ids.push(held);
                ids.len() - 1
            });
        }
        next += 1;
    }
    let entries: HashMap<_, _> = inventory.entries.iter().map(|entry| (entry.id, entry)).collect();
    let names = ShortNames::of(inventory);
    let outline =
        |id: &TypeId| outline(&inventory.types[*id], entries.get(id).copied(), &names, &indices);
    Snapshot {
        target: inventory.target.clone(),
        types: ids.par_iter().map(outline).collect(),
        blind_spots: blind_spots(inventory),
        shadowing_names: inventory.shadowing_names.clone(),
        sources: BTreeMap::new(),
    }
}

fn blind_spots(inventory: &Inventory) -> Vec<BlindSpot> {
    let failures =
        inventory.describe_extraction_failures(|_| true).into_iter().map(BlindSpot::Failure);
    let gaps = inventory
        .gaps
        .iter()
        .filter(|gap| !gap.is_failure() && !matches!(gap, Gap::Unparsed { .. }));
    let left_out = inventory.missing_from_list().filter(|left_out| !left_out.is_failure());
    let left_out = Vec::from_iter(left_out.map(|left_out| left_out.name.to_string()));
    let generics = inventory.without_instances.clone();
    let unlisted = [
        (!left_out.is_empty()).then_some(BlindSpot::LeftOut(left_out)),
        (!generics.is_empty()).then_some(BlindSpot::WithoutInstances(generics)),
        (inventory.origin == Origin::Derive).then_some(BlindSpot::OnlyDerived),
    ];
    failures
        .chain(gaps.cloned().map(BlindSpot::Gap))
        .chain(unlisted.into_iter().flatten())
        .collect()
}

fn outline(
    def: &TypeDef,
    entry: Option<&Entry>,
    names: &ShortNames<'_>,
    indices: &Indices,
) -> Outline {
    let listed = entry.filter(|entry| entry.is_listed());
    Outline {
        name: def.name.clone(),
        path: entry.map_or(def.name.full(), |entry| &entry.path).to_owned(),
        label: listed.map_or_else(
            || def.name.concise(def.name.unnamed_segments() + 2, 1),
            |entry| names.get(entry, def),
        ),
        owner: owner(def, entry),
        is_listed: listed.is_some(),
        span: def.span.clone(),
        kind: def.kind,
        repr: def.repr().map(ReprName),
        size: def.size,
        align: def.align,
        tag_size: def
            .tag_size()
            .filter(|_| matches!(def.tag, Tag::Defined(_)) || def.fields.is_empty()),
        payloads: payloads(def, indices),
    }
}

fn owner(def: &TypeDef, entry: Option<&Entry>) -> Owner {
    let dependency = || Owner::Dependency(def.name.krate().to_owned());
    match entry {
        _ if def.name.is_tuple() => Owner::Holder,
        Some(entry) if entry.is_own => Owner::User(entry.krate.clone()),
        // Both sides have one standard library, unless they are binaries, which list its types.
        Some(entry) if def.is_standard() && (entry.krate.is_some() || !entry.is_listed()) => {
            Owner::Holder
        }
        // Another crate's macro put it in one of the user's functions.
        Some(Entry { krate: Some(krate), .. })
            if krate.package.replace('-', "_") == def.name.krate() =>
        {
            Owner::Holder
        }
        Some(_) => dependency(),
        None if def.is_derived() && def.span.is_some() => dependency(),
        None => Owner::Holder,
    }
}

fn payloads(def: &TypeDef, indices: &Indices) -> Vec<Payload> {
    let payload = |name: &str, fields: &[Field]| Payload {
        name: name.to_owned(),
        members: fields.iter().map(|field| member(field, indices)).collect(),
        span: None,
        shadowed: Vec::new(),
    };
    match def.kind {
        Kind::Struct => vec![payload("", &def.fields)],
        Kind::Closure => {
            let mut captures = payload("", &def.fields);
            captures
                .members
                .iter_mut()
                .for_each(|capture| capture.name = captured_place(&capture.name));
            vec![captures]
        }
        Kind::Union => def.fields.chunks(1).map(|field| payload(&field[0].name, field)).collect(),
        Kind::Enum | Kind::Future => Vec::from_iter(def.variants.iter().map(|variant| Payload {
            span: variant.span().cloned(),
            shadowed: variant.shadowed().to_vec(),
            ..payload(&variant.name, &def.fields[variant.fields.clone()])
        })),
    }
}

fn member(field: &Field, indices: &Indices) -> Member {
    Member {
        name: field.name.trim_start_matches("r#").to_owned(),
        role: field.role,
        ty: field.type_name().to_owned(),
        offset: field.offset,
        bits: field.bits.clone(),
        size: field.bits.as_ref().map_or(field.size, |bits| bits.len().div_ceil(8)),
        align: field.align,
        nested: field.nested().map(|id| indices[&id]),
    }
}
