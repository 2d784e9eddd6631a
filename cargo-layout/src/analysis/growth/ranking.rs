//! The causes, each with the types that changed because of it, and the weightiest first.

use std::cmp::{Ordering, Reverse};

use foldhash::HashMap;

use super::{Change, Comparison};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    Grew,
    /// It kept its size.
    Moved,
    Shrank,
}

pub struct Cause<'a> {
    pub root: &'a Change<'a>,
    pub direction: Direction,
    /// The types that changed because of it, and the other instances of a generic one. The user's own
    /// come first, and of those the ones that changed most.
    pub effects: Vec<&'a Change<'a>>,
}

impl Change<'_> {
    pub fn direction(&self) -> Direction {
        match self.outlines.new.size.cmp(&self.outlines.old.size) {
            Ordering::Greater => Direction::Grew,
            Ordering::Equal => Direction::Moved,
            Ordering::Less => Direction::Shrank,
        }
    }

    fn bytes_changed(&self) -> usize {
        self.sizes().distance()
    }

    fn is_users(&self) -> bool {
        self.outlines.new.is_users()
    }
}

impl Cause<'_> {
    /// Reach counts for more than bytes, as a type that many others hold is the likeliest to be
    /// everywhere in memory.
    fn weight(&self) -> usize {
        match self.root.bytes_changed() {
            0 => self.effects.iter().map(|effect| effect.bytes_changed().isqrt()).sum(),
            bytes => bytes.isqrt() * (1 + self.effects.len()),
        }
    }
}

impl Comparison<'_> {
    pub fn causes(&self) -> Vec<Cause<'_>> {
        let mut effects = vec![Vec::new(); self.changes.len()];
        for (index, change) in
            self.changes.iter().enumerate().filter(|(_, change)| change.is_in_scope)
        {
            change.roots.iter().for_each(|&root| effects[root].push(index));
        }
        // One edit changes every instance of a generic type.
        let mut by_definition = HashMap::<_, Vec<usize>>::default();
        for (index, change) in self.changes.iter().enumerate() {
            let outline = change.outlines.new;
            let definition = match outline.name.has_arguments() && !outline.name.is_tuple() {
                true => outline.name.without_arguments(),
                false => &outline.path,
            };
            if !change.reasons.is_empty() {
                by_definition.entry((definition, change.direction())).or_default().push(index);
            }
        }
        let mut causes: Vec<_> =
            by_definition.into_values().map(|instances| self.cause(instances, &effects)).collect();
        causes.sort_by_cached_key(|cause| {
            let concerns_user =
                cause.root.is_users() || cause.effects.iter().any(|effect| effect.is_users());
            (
                cause.direction,
                !concerns_user,
                Reverse(cause.weight()),
                &cause.root.outlines.new.path,
            )
        });
        causes
    }

    fn cause(&self, mut instances: Vec<usize>, effects: &[Vec<usize>]) -> Cause<'_> {
        instances.sort_by_key(|&index| Reverse(self.changes[index].bytes_changed()));
        let root = &self.changes[instances[0]];
        let mut indices: Vec<_> = instances.iter().flat_map(|&index| &effects[index]).collect();
        indices.extend(instances.iter().filter(|&&index| self.changes[index].is_in_scope));
        indices.retain(|&&index| index != instances[0]);
        indices.sort_by_key(|&&index| {
            (!self.changes[index].is_users(), Reverse(self.changes[index].bytes_changed()), index)
        });
        indices.dedup();
        let effects: Vec<_> = indices.into_iter().map(|&index| &self.changes[index]).collect();
        // A type that only lost its niche, or was aligned further, belongs with what that enlarged.
        let directions = effects.iter().map(|effect| effect.direction());
        let direction = match root.direction() {
            Direction::Moved if root.moved.is_empty() => {
                directions.min().unwrap_or(Direction::Moved)
            }
            own => directions
                .fold(own, |own, effect| if effect == Direction::Grew { effect } else { own }),
        };
        Cause { root, direction, effects }
    }
}
