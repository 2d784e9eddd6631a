//! Following a change of layout down to the definitions that made it.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::members::{Counterparts, Slot, counterparts};
use super::suspects::{ROUNDS, hiding_state, suspects};
use super::types::Pair;
use crate::analysis::diff::Both;
use crate::analysis::short_names::MAX_ARGUMENT_SEGMENTS;
use crate::model::{Kind, Outline, Owner, Payload, ReprName, Snapshot, unnumbered};

/// A change in a type's own definition.
#[derive(Clone, Copy)]
pub enum Reason<'a> {
    Gained(Slot<'a>),
    Lost(Slot<'a>),
    /// A member has another type, or one that can't be seen into has another size.
    Changed(Both<Slot<'a>>),
    /// A member's type is another of the same name.
    Namesake(Slot<'a>, Both<&'a Outline>),
    GainedVariant(&'a Payload),
    LostVariant(&'a Payload),
    Kind(Both<Kind>),
    Repr(Both<ReprName>),
    Align(Both<usize>),
    TagSize(Both<usize>),
    Order,
    /// Debug info lacks some of this state's locals, and the others don't account for the change.
    Shadowed(&'a Payload),
    /// The members are the same, and only their places differ.
    Placement,
}

#[derive(Default)]
pub struct Explanation<'a> {
    /// The largest first.
    pub reasons: Vec<Reason<'a>>,
    /// The types within it that have reasons of their own.
    pub roots: BTreeSet<Pair>,
}

pub struct Explainer<'a> {
    snapshots: Both<&'a Snapshot>,
    pairs: HashSet<Pair>,
    known: HashMap<Pair, Rc<Explanation<'a>>>,
}

impl Explanation<'_> {
    fn is_empty(&self) -> bool {
        self.reasons.is_empty() && self.roots.is_empty()
    }
}

impl<'a> Explainer<'a> {
    pub fn new(snapshots: Both<&'a Snapshot>, pairs: &[Pair]) -> Explainer<'a> {
        Explainer { snapshots, pairs: pairs.iter().copied().collect(), known: HashMap::default() }
    }

    /// Empty if the two are alike at every depth.
    pub fn explain(&mut self, pair: Pair) -> Rc<Explanation<'a>> {
        if let Some(known) = self.known.get(&pair) {
            return Rc::clone(known);
        }
        let explanation = Rc::new(self.work_out(self.snapshots.outlines(pair)));
        self.known.insert(pair, Rc::clone(&explanation));
        explanation
    }

    fn work_out(&mut self, outlines: Both<&'a Outline>) -> Explanation<'a> {
        let counterparts = counterparts(outlines);
        let mut found =
            Explanation { reasons: declared(outlines, &counterparts), ..Default::default() };
        let suspects = suspects(outlines, counterparts);
        if let Some(state) = hiding_state(outlines, &suspects) {
            found.reasons.push(Reason::Shadowed(state));
        }
        for is_suspected in ROUNDS {
            let mut unexplained = outlines.map(|outline| outline.size).distance();
            let is_resized = unexplained > 0;
            for suspect in suspects.iter().filter(|suspect| is_suspected(suspect)) {
                let bytes = suspect.sizes.distance();
                // Larger members account for the change, so this one went into the padding.
                if is_resized && unexplained == 0 && bytes < outlines.new.align.unwrap_or(1) {
                    break;
                }
                unexplained = unexplained.saturating_sub(if suspect.follows { bytes } else { 0 });
                self.blame(suspect.counterparts, &mut found);
            }
            if !found.is_empty() {
                break;
            }
        }
        if found.is_empty() && outlines.map(|outline| outline.size).differs() {
            found.reasons.push(Reason::Placement);
        }
        found
    }

    fn blame(&mut self, counterparts: Counterparts<'a>, found: &mut Explanation<'a>) {
        let reason = match counterparts {
            Counterparts::Variant(Both { old, new }) => {
                new.map(Reason::GainedVariant).or(old.map(Reason::LostVariant))
            }
            Counterparts::Members(slots) => match slots.known() {
                Some(slots) => self.blame_member(slots, &mut found.roots),
                None => slots.new.map(Reason::Gained).or(slots.old.map(Reason::Lost)),
            },
        };
        found.reasons.extend(reason);
    }

    /// Adds the roots within a member's type, and gives the holder's own part in the change.
    fn blame_member(
        &mut self,
        slots: Both<Slot<'a>>,
        roots: &mut BTreeSet<Pair>,
    ) -> Option<Reason<'a>> {
        let members = slots.map(|slot| slot.member);
        let Some(pair) = members.map(|member| member.nested).known() else { return retyped(slots) };
        let outlines = self.snapshots.outlines(pair);
        if !self.is_one_type(pair) {
            let is_namesake = !members.map(|member| &member.ty).differs()
                && outlines.map(|outline| unnumbered(outline.name.full())).differs();
            return retyped(slots).map(|reason| {
                if is_namesake { Reason::Namesake(slots.new, outlines) } else { reason }
            });
        }
        let within = self.explain(pair);
        roots.extend(&within.roots);
        if !within.reasons.is_empty() {
            if outlines.new.owner == Owner::Holder {
                return Some(Reason::Changed(slots));
            }
            roots.insert(pair);
        }
        let lengths =
            members.zip(outlines).map(|(member, element)| member.size.checked_div(element.size));
        lengths.known().filter(Both::differs).map(|_| Reason::Changed(slots))
    }

    fn is_one_type(&self, pair: Pair) -> bool {
        let outlines = self.snapshots.outlines(pair);
        // The holder chooses a type's arguments. A future's follow from a call.
        let has_other_arguments = outlines.old.name.has_arguments()
            && outlines.new.name.has_arguments()
            && outlines.new.kind != Kind::Future
            && outlines.map(|outline| unnumbered(outline.name.short())).differs();
        // Another crate has too many namesakes to pair for certain, such as a generic over each block.
        let names = outlines
            .map(|outline| (outline.name.krate(), outline.name.concise(2, MAX_ARGUMENT_SEGMENTS)));
        let is_others_same = !outlines.new.is_users()
            && !names.as_ref().map(|(krate, name)| (krate, unnumbered(name))).differs();
        is_others_same || (self.pairs.contains(&pair) && !has_other_arguments)
    }
}

fn retyped(slots: Both<Slot<'_>>) -> Option<Reason<'_>> {
    let members = slots.map(|slot| slot.member);
    let differs =
        members.map(|member| (member.size, member.width(), unnumbered(&member.ty))).differs()
            || members.map(|member| member.align).known().is_some_and(|aligns| aligns.differs());
    differs.then_some(Reason::Changed(slots))
}

/// What changed in the attributes and the order, which no member's type could have caused.
fn declared<'a>(outlines: Both<&Outline>, counterparts: &[Counterparts<'_>]) -> Vec<Reason<'a>> {
    let members_align =
        outlines.map(|outline| outline.members().filter_map(|member| member.align).max());
    let tag = outlines.map(|outline| outline.tag_size).known().filter(Both::differs);
    let align = outlines.map(|outline| outline.align).known().filter(Both::differs);
    let is_ordered = outlines.old.has_defined_offsets() && outlines.new.has_defined_offsets();
    let reasons = [
        Some(outlines.map(|outline| outline.kind)).filter(Both::differs).map(Reason::Kind),
        outlines.map(|outline| outline.repr).known().filter(Both::differs).map(Reason::Repr),
        tag.map(Reason::TagSize),
        align.filter(|_| tag.is_none() && !members_align.differs()).map(Reason::Align),
        (is_ordered && is_reordered(counterparts)).then_some(Reason::Order),
    ];
    reasons.into_iter().flatten().collect()
}

fn is_reordered(counterparts: &[Counterparts<'_>]) -> bool {
    let kept: Vec<_> = counterparts.iter().filter_map(Counterparts::on_both_sides).collect();
    kept.windows(2).any(|neighbours| {
        let [first, second] = [neighbours[0].old, neighbours[1].old];
        std::ptr::eq(first.payload, second.payload) && first.index > second.index
    })
}
