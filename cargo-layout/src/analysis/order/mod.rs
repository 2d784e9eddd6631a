//! Other orders of a struct's fields. `layout-core` does the placing and the sorting.

mod search;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

use layout_core::__tool::{self as core, Cursor, MAX_FIELDS, Packing, Reason, Slot};

use self::search::{Goal, Outcome, search};
use crate::model::{Block, Field, Kind, Source, TypeDef, TypeId, Types};

pub struct Suggestion {
    /// The declared positions of the fields.
    pub order: Vec<usize>,
    pub reason: Reason,
    pub size: usize,
}

fn movable(def: &TypeDef) -> Option<Vec<Block>> {
    def.follows_c_rules.then(|| def.blocks()).flatten().filter(|blocks| blocks.len() <= MAX_FIELDS)
}

fn fixed_blocks(def: &TypeDef, blocks: &[Block]) -> usize {
    blocks.partition_point(|block| block.contents.1.start < def.policy.order.fixed)
}

/// Whether each size is a multiple of its alignment, as it is in Rust. Only then is sorting enough.
fn are_regular<T>(slots: &[Slot<T>], packing: Packing) -> bool {
    slots.iter().all(|slot| slot.size.is_multiple_of(slot.align.min(packing.pack)))
}

fn size_in_order(blocks: &[Block], order: &[usize], packing: Packing) -> usize {
    let mut cursor = Cursor::new(packing);
    for &index in order {
        cursor.push(&blocks[index]);
    }
    cursor.shape().size
}

struct Searched {
    /// The smallest that was found, if that is smaller than the present one.
    order: Option<Vec<usize>>,
    /// Whether a still smaller one was ruled out.
    is_smallest: bool,
}

fn searched(def: &TypeDef, blocks: &[Block], fixed: usize) -> Option<Searched> {
    let align = def.align?;
    // No two blocks of some alignment or more can start within one stretch of that many bytes.
    let least_for = |stretch: usize| -> usize {
        let aligned = blocks.iter().filter(|block| block.align.min(def.packing.pack) >= stretch);
        aligned.map(|block| block.size.next_multiple_of(stretch)).sum()
    };
    let least = (0..=align.ilog2()).map(|power| least_for(1 << power)).max()?;
    // In units of the alignment, which every size is a multiple of.
    let mut sizes = least.div_ceil(align)..def.size / align;
    let mut best = Searched { order: None, is_smallest: true };
    while !sizes.is_empty() {
        let middle = sizes.start.midpoint(sizes.end - 1);
        match search(&[Goal { blocks, packing: def.packing, size: middle * align }], fixed) {
            Outcome::Found(order) => {
                sizes.end = middle;
                best.order = Some(order);
            }
            failure => {
                sizes.start = middle + 1;
                best.is_smallest = matches!(failure, Outcome::Impossible);
            }
        }
    }
    Some(best)
}

/// The order that `#[reorder]` would advise.
pub fn suggestion(def: &TypeDef) -> Option<Suggestion> {
    let blocks = movable(def)?;
    let fixed = fixed_blocks(def, &blocks);
    let (of_blocks, reason) = if are_regular(&blocks, def.packing) {
        let policy = core::Policy { fixed, ..def.policy.order };
        let found =
            core::suggest(&blocks, def.size, def.tail_stride.is_some(), def.packing, policy)?;
        (
            (0..blocks.len()).map(|position| found.sequence.index_at(position)).collect(),
            found.reason,
        )
    } else {
        (searched(def, &blocks, fixed)?.order?, Reason::BySize)
    };
    let size = size_in_order(&blocks, &of_blocks, def.packing);
    let order = of_blocks.iter().flat_map(|&block| blocks[block].contents.1.clone()).collect();
    (size < def.size || reason == Reason::Objc).then_some(Suggestion { order, reason, size })
}

/// The smallest size that any order of a struct's fields gives, if that is known.
pub fn smallest_size(def: &TypeDef) -> Option<usize> {
    let blocks = (def.kind == Kind::Struct && (def.follows_c_rules || def.is_derived()))
        .then(|| def.blocks());
    match blocks.flatten() {
        Some(blocks) if are_regular(&blocks, def.packing) => {
            Some(core::smallest_size(&blocks, 0, def.packing).min(def.size))
        }
        Some(_) => {
            let blocks = movable(def)?;
            let found = searched(def, &blocks, 0).filter(|found| found.is_smallest)?;
            Some(found.order.map_or(def.size, |order| size_in_order(&blocks, &order, def.packing)))
        }
        None if def.source == Source::C && def.has_inner_hole() && !is_tight(def) => None,
        // Of a Rust type that doesn't follow the C rules, the compiler chose the order.
        None => Some(def.size),
    }
}

/// Whether its members need all of its size, even with no hole between them.
fn is_tight(def: &TypeDef) -> bool {
    let bits = |field: &Field| field.bits.as_ref().map_or(8 * field.size, Range::len);
    let bytes = def.fields.iter().map(bits).sum::<usize>().div_ceil(8);
    def.align.is_some_and(|align| bytes.next_multiple_of(align) == def.size)
}

/// The size of a struct by the C rules, with its fields as declared.
pub fn declared_size(def: &TypeDef) -> Option<usize> {
    let mut cursor = Cursor::new(def.packing);
    cursor.push_all(&def.blocks()?);
    Some(cursor.shape().size)
}

/// The struct as it would be with its fields declared in this order, which splits no block.
pub fn reordered(def: &TypeDef, order: &[usize]) -> TypeDef {
    let blocks = def.blocks().unwrap_or_default();
    let mut cursor = Cursor::new(def.packing);
    let mut fields = Vec::new();
    let starting_at =
        |index: &usize| blocks.binary_search_by_key(index, |block| block.contents.1.start).ok();
    for block in order.iter().filter_map(starting_at).map(|position| &blocks[position]) {
        let from = block.contents.0;
        let to = cursor.push(block);
        fields.extend(def.fields[block.contents.1.clone()].iter().map(|field| {
            Field {
                offset: field.offset.map(|offset| offset - from + to),
                bits: field
                    .bits
                    .as_ref()
                    .map(|bits| bits.start - 8 * from + 8 * to..bits.end - 8 * from + 8 * to),
                ..field.clone()
            }
        }));
    }
    TypeDef { size: cursor.shape().size, fields, ..def.clone() }
}

/// One order that gives each of these layouts of a struct its own best size.
pub fn common_order(defs: &[&TypeDef]) -> Option<Vec<usize>> {
    let names =
        |def: &TypeDef| def.fields.iter().map(|field| field.name.clone()).collect::<Vec<_>>();
    let suggestions: Vec<_> = defs.iter().map(|def| suggestion(def)).collect();
    let first = defs.first()?;
    if suggestions.iter().all(Option::is_none)
        || defs.iter().any(|def| !def.follows_c_rules || names(def) != names(first))
    {
        return None;
    }
    let goals: Vec<_> = defs
        .iter()
        .zip(&suggestions)
        .map(|(def, found)| found.as_ref().map_or(def.size, |found| found.size))
        .collect();
    let fixed = defs.iter().map(|def| def.policy.order.fixed).max()?;
    let suits = |order: &Vec<usize>| {
        let suits_one = |(def, goal): (&&TypeDef, &usize)| {
            let after = reordered(def, order);
            if def.policy.order.objc { suggestion(&after).is_none() } else { after.size <= *goal }
        };
        order.iter().copied().take(fixed).eq(0..fixed) && defs.iter().zip(&goals).all(suits_one)
    };
    let own = suggestions.into_iter().flatten().map(|found| found.order).find(suits);
    own.or_else(|| {
        let count = first.fields.len();
        let single = |def: &&TypeDef| movable(def).filter(|blocks| blocks.len() == count);
        let blocks: Vec<_> = defs.iter().map(single).collect::<Option<_>>()?;
        let goals = defs.iter().zip(&blocks).zip(&goals);
        let goals = goals.map(|((def, blocks), &size)| Goal { blocks, packing: def.packing, size });
        match search(&goals.collect::<Vec<_>>(), fixed) {
            Outcome::Found(order) => Some(order).filter(suits),
            Outcome::Impossible | Outcome::GaveUp => None,
        }
    })
}

/// A struct's size once it and all that it holds have their suggested orders.
pub fn size_all_reordered(types: &Types, id: TypeId, known: &mut HashMap<TypeId, usize>) -> usize {
    let def = &types[id];
    if let Some(&size) = known.get(&id) {
        return size;
    }
    let is_free = def.kind == Kind::Struct
        && (def.follows_c_rules || def.source != Source::C)
        && !def.policy.order.objc
        && def.fields.iter().all(|field| field.bits.is_none());
    let mut slot = |field: &Field| {
        let reordered = |id| {
            field.size.checked_div(types[id].size).unwrap_or(0)
                * size_all_reordered(types, id, known)
        };
        Some(Slot {
            size: field.nested().map_or(field.size, reordered),
            align: field.align?,
            contents: (),
        })
    };
    let slots: Option<Vec<_>> =
        is_free.then(|| def.fields.iter().map(&mut slot).collect()).flatten();
    let size = slots.filter(|slots| are_regular(slots, def.packing)).map_or(def.size, |slots| {
        core::smallest_size(&slots, def.policy.order.fixed, def.packing).min(def.size)
    });
    known.insert(id, size);
    size
}
