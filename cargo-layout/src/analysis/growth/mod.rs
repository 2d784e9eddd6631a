//! What `diff` reports: the types whose layout changed between two snapshots, and why.

mod capture;
mod causes;
mod hunks;
mod members;
mod moves;
mod ranking;
mod renames;
mod suspects;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;
mod types;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use self::capture::snapshot;
use self::causes::Explainer;
pub use self::causes::Reason;
pub use self::members::Slot;
pub use self::moves::Move;
pub use self::ranking::{Cause, Direction};
use self::types::Pair;
use super::diff::Both;
use crate::model::{Kind, Outline, Owner, Snapshot};

/// Which of the listed types to report on. Any type may be a cause.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// Empty for all.
    pub kinds: &'a [Kind],
}

pub struct Comparison<'a> {
    pub snapshots: Both<&'a Snapshot>,
    /// Sorted by path.
    pub changes: Vec<Change<'a>>,
    pub added: Vec<&'a Outline>,
    pub removed: Vec<&'a Outline>,
    /// The types that kept their size and moved fields, and whose `repr` is unknown.
    pub doubtful: Vec<&'a Outline>,
    /// How many types in scope both sides have.
    pub compared: usize,
}

pub struct Change<'a> {
    pub outlines: Both<&'a Outline>,
    /// What changed in its own definition.
    pub reasons: Vec<Reason<'a>>,
    /// The indices in `changes` of the other types at the root of it.
    pub roots: Vec<usize>,
    /// The fields that have another place, where a `repr` defines that.
    pub moved: Vec<Move>,
    /// Otherwise it is only here as the cause of one that is.
    pub is_in_scope: bool,
}

impl Scope<'_> {
    fn has(self, outline: &Outline) -> bool {
        outline.is_listed && (self.kinds.is_empty() || self.kinds.contains(&outline.kind))
    }

    fn has_either(self, outlines: Both<&Outline>) -> bool {
        self.has(outlines.old) || self.has(outlines.new)
    }
}

pub fn compare<'a>(snapshots: Both<&'a Snapshot>, scope: Scope<'_>) -> Comparison<'a> {
    let paired = types::pair(snapshots);
    let mut explainer = Explainer::new(snapshots, &paired.pairs);
    let outlines = |pair: Pair| snapshots.outlines(pair);
    let in_scope: Vec<_> =
        paired.pairs.iter().copied().filter(|&pair| scope.has_either(outlines(pair))).collect();
    let has_changed = |&pair: &Pair| {
        outlines(pair).map(|outline| outline.size).differs()
            || !moves::defined(snapshots, pair).is_empty()
    };
    let mut pending: Vec<_> = in_scope.par_iter().copied().filter(has_changed).collect();
    let mut explained = BTreeMap::new();
    while let Some(pair) = pending.pop() {
        explained.entry((&*outlines(pair).new.path, pair)).or_insert_with(|| {
            let explanation = explainer.explain(pair);
            pending.extend(&explanation.roots);
            explanation
        });
    }
    let indices: foldhash::HashMap<_, _> =
        explained.keys().map(|&(_, pair)| pair).zip(0..).collect();
    let changes = explained.iter().map(|(&(_, pair), explanation)| {
        let mut roots: Vec<_> = explanation.roots.iter().map(|root| indices[root]).collect();
        roots.sort_unstable();
        Change {
            outlines: outlines(pair),
            // Fields may move for no reason that a member shows, as under another `packed`.
            reasons: match explanation.reasons.is_empty() && roots.is_empty() {
                true => vec![Reason::Placement],
                false => explanation.reasons.clone(),
            },
            roots,
            moved: moves::defined(snapshots, pair),
            is_in_scope: scope.has_either(outlines(pair)),
        }
    });
    let unpaired = snapshots.zip(paired.unpaired).map(|(side, indices)| {
        let outlines = indices.into_iter().map(|index| &side.types[index]);
        let mut outlines: Vec<_> = outlines.filter(|outline| scope.has(outline)).collect();
        outlines.sort_by_key(|outline| &outline.path);
        outlines
    });
    let is_doubtful =
        |pair: &&Pair| !indices.contains_key(pair) && moves::are_doubtful(snapshots, **pair);
    let doubtful =
        in_scope.par_iter().filter(is_doubtful).map(|&pair| outlines(pair).new).collect();
    Comparison {
        doubtful,
        snapshots,
        changes: changes.collect(),
        added: unpaired.new,
        removed: unpaired.old,
        compared: in_scope.len(),
    }
}

impl Change<'_> {
    pub fn sizes(&self) -> Both<usize> {
        self.outlines.map(|outline| outline.size)
    }

    pub fn growth(&self) -> usize {
        self.outlines.new.size.saturating_sub(self.outlines.old.size)
    }

    pub fn dependency(&self) -> Option<&str> {
        if let Owner::Dependency(name) = &self.outlines.new.owner { Some(name) } else { None }
    }
}

impl Comparison<'_> {
    pub fn target(&self) -> &str {
        &self.snapshots.new.target
    }
}
