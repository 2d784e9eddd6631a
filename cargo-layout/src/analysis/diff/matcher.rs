//! Pairing the items of two lists in rounds, each over what the earlier ones left.

use std::cmp::Reverse;
use std::hash::Hash;

use foldhash::HashMap;

use super::Both;

/// Likeness compares each item with each, so a group with more pairs than this goes by position.
const MAX_COMPARISONS: usize = 10_000;

/// An item is an index into one of the two sides.
pub struct Matcher<'a, Side: ?Sized> {
    sides: Both<&'a Side>,
    pub pairs: Vec<Both<usize>>,
    /// In their given order.
    pub unpaired: Both<Vec<usize>>,
}

impl<'a, Side: ?Sized> Matcher<'a, Side> {
    pub fn new<Items: IntoIterator<Item = usize>>(
        sides: Both<&'a Side>,
        items: Both<Items>,
    ) -> Self {
        Matcher { sides, pairs: Vec::new(), unpaired: items.map(Vec::from_iter) }
    }

    /// Pairs the items that have the same key, in order. An item without one waits.
    pub fn by<Key: Hash + Eq>(self, key: impl Fn(&'a Side, usize) -> Option<Key>) -> Self {
        self.in_groups(key, |group| in_order(&group).collect())
    }

    /// Pairs the most alike of those that have the same key. `likeness` is `None` for no match.
    pub fn by_likeness<Key: Hash + Eq, Likeness: Ord>(
        self,
        key: impl Fn(&'a Side, usize) -> Option<Key>,
        likeness: impl Fn(Both<usize>) -> Option<Likeness>,
    ) -> Self {
        self.in_groups(key, |group| {
            if group.old.len() * group.new.len() > MAX_COMPARISONS {
                return in_order(&group).filter(|&pair| likeness(pair).is_some()).collect();
            }
            let with_each = |&old| group.new.iter().map(move |&new| Both { old, new });
            let ranked = |pair| Some((Reverse(likeness(pair)?), pair));
            let mut candidates: Vec<_> =
                group.old.iter().flat_map(with_each).filter_map(ranked).collect();
            candidates.sort();
            let mut pairs = Vec::<Both<usize>>::new();
            for (_, pair) in candidates {
                if pairs.iter().all(|taken| taken.old != pair.old && taken.new != pair.new) {
                    pairs.push(pair);
                }
            }
            pairs
        })
    }

    /// The same in order, where both sides have as many of a key.
    pub fn by_position<Key: Hash + Eq>(self, key: impl Fn(&'a Side, usize) -> Option<Key>) -> Self {
        self.in_groups(key, |group| {
            in_order(&group).filter(|_| group.old.len() == group.new.len()).collect()
        })
    }

    /// `pair_up` gets the items of each key.
    pub fn in_groups<Key: Hash + Eq>(
        mut self,
        key: impl Fn(&'a Side, usize) -> Option<Key>,
        pair_up: impl Fn(Both<Vec<usize>>) -> Vec<Both<usize>>,
    ) -> Self {
        if self.unpaired.old.is_empty() || self.unpaired.new.is_empty() {
            return self;
        }
        let mut groups = HashMap::<Key, Both<Vec<usize>>>::default();
        for &item in &self.unpaired.old {
            if let Some(key) = key(self.sides.old, item) {
                groups.entry(key).or_default().old.push(item);
            }
        }
        for &item in &self.unpaired.new {
            if let Some(group) = key(self.sides.new, item).and_then(|key| groups.get_mut(&key)) {
                group.new.push(item);
            }
        }
        let mut pairs: Vec<_> = groups.into_values().flat_map(pair_up).collect();
        pairs.sort_unstable_by_key(|pair| pair.old);
        self.unpaired.old.retain(|item| pairs.binary_search_by_key(item, |pair| pair.old).is_err());
        pairs.sort_unstable_by_key(|pair| pair.new);
        self.unpaired.new.retain(|item| pairs.binary_search_by_key(item, |pair| pair.new).is_err());
        self.pairs.extend(pairs);
        self
    }

    /// Each item with its partner if it has one: in the new order, and then what is gone.
    pub fn finish(self) -> Vec<Both<Option<usize>>> {
        let added = self.unpaired.new.iter().map(|&new| Both { old: None, new: Some(new) });
        let mut all: Vec<_> = self.pairs.iter().map(|pair| pair.map(Some)).chain(added).collect();
        all.sort_unstable_by_key(|pair| pair.new);
        all.extend(self.unpaired.old.iter().map(|&old| Both { old: Some(old), new: None }));
        all
    }
}

pub fn in_order(group: &Both<Vec<usize>>) -> impl Iterator<Item = Both<usize>> {
    group.old.iter().zip(&group.new).map(|(&old, &new)| Both { old, new })
}
