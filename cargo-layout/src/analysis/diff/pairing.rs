//! Which field or variant on one side is which on the other, by name.

use super::{Both, Matcher};
use crate::model::Summary;

#[derive(Default)]
pub struct Pairing {
    pub fields: Vec<Pair>,
    pub variants: Vec<Pair>,
}

/// Indices on each side.
#[derive(Clone, Copy)]
pub enum Pair {
    Both { old: usize, new: usize },
    OnlyOld(usize),
    OnlyNew(usize),
}

impl Pairing {
    pub fn by_name(old: &Summary, new: &Summary) -> Pairing {
        Pairing {
            fields: by_name(&old.fields, &new.fields, |field| &field.name),
            variants: by_name(&old.variants, &new.variants, |variant| &variant.name),
        }
    }
}

/// In the new order, and then what is gone. C's anonymous members share a name, and pair in order.
fn by_name<T>(old: &[T], new: &[T], name: fn(&T) -> &String) -> Vec<Pair> {
    let sides = Both { old, new };
    let matcher = Matcher::new(sides, sides.map(|members| 0..members.len()));
    let pair = |Both { old, new }| match (old, new) {
        (Some(old), Some(new)) => Some(Pair::Both { old, new }),
        (old, new) => old.map(Pair::OnlyOld).or(new.map(Pair::OnlyNew)),
    };
    let pairs = matcher.by(|members, index| Some(name(&members[index]))).finish();
    pairs.into_iter().filter_map(pair).collect()
}
