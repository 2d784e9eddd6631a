//! Which of a type's members could have changed its size.

use std::cmp::{Ordering, Reverse};

use super::members::Counterparts;
use crate::analysis::diff::Both;
use crate::model::{Outline, Payload};

/// How two counterparts differ, which decides how likely they are to be the cause.
pub struct Suspect<'a> {
    pub counterparts: Counterparts<'a>,
    pub sizes: Both<usize>,
    /// Whether it changed as its holder did.
    pub follows: bool,
    /// Whether its variant or state wouldn't fit the holder's smaller size.
    sticks_out: bool,
    is_realigned: bool,
}

/// The first of these that explains anything is the answer. So a small variant's growth is no cause,
/// and a type that only lost its niche still is.
pub const ROUNDS: [fn(&Suspect<'_>) -> bool; 4] = [
    |suspect| suspect.follows && suspect.sticks_out,
    |suspect| suspect.is_realigned,
    |suspect| suspect.follows,
    |_| true,
];

/// Those that changed most come first.
pub fn suspects<'a>(
    outlines: Both<&'a Outline>,
    counterparts: Vec<Counterparts<'a>>,
) -> Vec<Suspect<'a>> {
    let direction = outlines.new.size.cmp(&outlines.old.size);
    let larger = on_larger_side(direction, outlines);
    let room = outlines.old.size.min(outlines.new.size);
    // Without offsets, each variant is taken to need as much besides its fields as the largest does.
    let overhead =
        larger.largest_payload().map_or(0, |payload| larger.size.saturating_sub(payload.size()));
    let has_one_payload = larger.payloads.len() == 1;
    let sticks_out = |payload: &Payload| {
        has_one_payload || payload.end().unwrap_or_else(|| payload.size() + overhead) > room
    };
    let suspect = |counterparts| {
        let (payloads, sizes, aligns) = match counterparts {
            Counterparts::Variant(payloads) => {
                (payloads, payloads.map(|payload| payload.map_or(0, Payload::size)), None)
            }
            Counterparts::Members(slots) => (
                slots.map(|slot| Some(slot?.payload)),
                slots.map(|slot| slot.map_or(0, |slot| slot.member.size)),
                slots.map(|slot| slot?.member.align).known(),
            ),
        };
        Suspect {
            counterparts,
            sizes,
            follows: sizes.differs()
                && (direction.is_eq() || sizes.new.cmp(&sizes.old) == direction),
            sticks_out: on_larger_side(direction, payloads).is_some_and(sticks_out),
            is_realigned: aligns.is_some_and(|aligns| aligns.differs()),
        }
    };
    let mut suspects: Vec<_> = counterparts.into_iter().map(suspect).collect();
    suspects.sort_by_key(|suspect| Reverse(suspect.sizes.distance()));
    suspects
}

fn on_larger_side<T>(direction: Ordering, both: Both<T>) -> T {
    if direction.is_lt() { both.old } else { both.new }
}

/// A state that lacks locals, if those that are seen make up less than half of the change.
pub fn hiding_state<'a>(
    futures: Both<&'a Outline>,
    suspects: &[Suspect<'_>],
) -> Option<&'a Payload> {
    let larger = on_larger_side(futures.new.size.cmp(&futures.old.size), futures);
    let state = larger.payloads.iter().find(|state| !state.shadowed.is_empty())?;
    let following = suspects.iter().filter(|suspect| suspect.follows);
    let seen: usize = following.map(|suspect| suspect.sizes.distance()).sum();
    (2 * seen < futures.map(|future| future.size).distance()).then_some(state)
}
