//! Searching for an order where sorting isn't enough: one that suits several layouts at once, or
//! one for C members that are more aligned than they are large.

use std::cmp::Reverse;
use std::collections::HashMap;

use layout_core::__tool::{Cursor, Packing};

use crate::model::Block;

/// The search gives up after this many tries.
const MAX_STEPS: usize = 200_000;

/// One layout of the struct, and the size that it may have at most.
pub struct Goal<'a> {
    pub blocks: &'a [Block],
    pub packing: Packing,
    pub size: usize,
}

pub enum Outcome {
    Found(Vec<usize>),
    Impossible,
    GaveUp,
}

/// One layout, part-way through placement.
#[derive(Clone, Copy)]
struct Progress {
    cursor: Cursor,
    /// The bytes of the blocks that are still to place.
    left: usize,
}

/// One block that was placed, and the choice that took it.
struct Step {
    choice: usize,
    block: usize,
    before: Vec<Progress>,
}

/// An order of the blocks that meets every goal, in which the first `fixed` stay.
///
/// At each place it tries the blocks that need no padding there and then the others, the most
/// aligned first, and it goes back once some goal is out of reach.
pub fn search(goals: &[Goal<'_>], fixed: usize) -> Outcome {
    let count = goals[0].blocks.len();
    // What is empty at the end stays there.
    let has_bytes = |&index: &usize| goals.iter().any(|goal| goal.blocks[index].size > 0);
    let Some(last) = (fixed..count).rfind(has_bytes) else { return Outcome::Impossible };
    let mut classes = interchangeable(goals, fixed..last + 1);
    let class_count = classes.len();
    let mut progress: Vec<_> = goals.iter().map(|goal| start(goal, fixed)).collect();
    let mut steps = Vec::<Step>::new();
    let mut dead_ends = DeadEnds::default();
    let mut choice = 0;
    for _ in 0..MAX_STEPS {
        if fixed + steps.len() > last {
            let placed = steps.iter().map(|step| step.block);
            return Outcome::Found((0..fixed).chain(placed).chain(last + 1..count).collect());
        }
        let is_known_dead = choice == 0 && dead_ends.has(&classes, &progress);
        if is_known_dead || choice == 2 * class_count {
            if !is_known_dead {
                dead_ends.add(&classes, &progress);
            }
            let Some(undone) = steps.pop() else { return Outcome::Impossible };
            classes[undone.choice % class_count].push(undone.block);
            progress = undone.before;
            choice = undone.choice + 1;
            continue;
        }
        let class = &mut classes[choice % class_count];
        let wants_padding = choice >= class_count;
        let next = class.last().and_then(|&block| place(goals, &progress, block, wants_padding));
        match next.and_then(|next| Some((next, class.pop()?))) {
            Some((next, block)) => {
                steps.push(Step { choice, block, before: std::mem::replace(&mut progress, next) });
                choice = 0;
            }
            None => choice += 1,
        }
    }
    Outcome::GaveUp
}

/// By how many blocks of each class were left, the offsets from which they couldn't be placed.
#[derive(Default)]
struct DeadEnds(HashMap<Vec<usize>, Vec<Progress>>);

impl DeadEnds {
    fn add(&mut self, classes: &[Vec<usize>], progress: &[Progress]) {
        self.0.insert(classes.iter().map(Vec::len).collect(), progress.to_vec());
    }

    /// What fails from one offset fails from any later one.
    fn has(&self, classes: &[Vec<usize>], progress: &[Progress]) -> bool {
        self.0.get(&Vec::from_iter(classes.iter().map(Vec::len))).is_some_and(|failed| {
            failed.iter().zip(progress).all(|(failed, now)| failed.cursor.end <= now.cursor.end)
        })
    }
}

/// The blocks in groups that are alike in every layout. Each group has its first block last.
fn interchangeable(goals: &[Goal<'_>], free: std::ops::Range<usize>) -> Vec<Vec<usize>> {
    let shapes = |index: usize| -> Vec<_> {
        goals.iter().map(|goal| (goal.blocks[index].align, goal.blocks[index].size)).collect()
    };
    let mut free: Vec<_> = free.collect();
    free.sort_by_cached_key(|&index| {
        Reverse((goals.iter().map(|goal| goal.blocks[index].align).sum::<usize>(), shapes(index)))
    });
    let classes = free.chunk_by(|&a, &b| shapes(a) == shapes(b));
    classes.map(|class| class.iter().rev().copied().collect()).collect()
}

fn start(goal: &Goal<'_>, fixed: usize) -> Progress {
    let mut cursor = Cursor::new(goal.packing);
    cursor.push_all(&goal.blocks[..fixed]);
    Progress { cursor, left: goal.blocks[fixed..].iter().map(|block| block.size).sum() }
}

/// The progress after one more block, if each goal stays in reach and the block is padded as wanted.
fn place(
    goals: &[Goal<'_>],
    progress: &[Progress],
    block: usize,
    wants_padding: bool,
) -> Option<Vec<Progress>> {
    let mut next = Vec::with_capacity(goals.len());
    let mut is_padded = false;
    for (goal, Progress { cursor: before, left }) in goals.iter().zip(progress) {
        let mut cursor = *before;
        is_padded |= cursor.push(&goal.blocks[block]) > before.end;
        let left = left - goal.blocks[block].size;
        if cursor.end + left > goal.size {
            return None;
        }
        next.push(Progress { cursor, left });
    }
    (is_padded == wants_padding).then_some(next)
}
