//! Which member of a type on one side is which on the other.

use std::borrow::Cow;

use crate::analysis::diff::{Both, Matcher};
use crate::model::{Kind, Member, Outline, Payload, Role, unnumbered};

/// A member, with the variant or state that it is in.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub payload: &'a Payload,
    pub member: &'a Member,
    /// Its position in the payload.
    pub index: usize,
}

/// What one side has or both have.
#[derive(Clone, Copy)]
pub enum Counterparts<'a> {
    Members(Both<Option<Slot<'a>>>),
    /// An enum's variant that one side lacks.
    Variant(Both<Option<&'a Payload>>),
}

impl Slot<'_> {
    /// In an enum it is `Variant.field`.
    pub fn name(self, holder: Kind) -> String {
        match holder {
            Kind::Enum => format!("{}.{}", self.payload.name, self.member.name),
            _ => self.member.name.clone(),
        }
    }
}

impl<'a> Counterparts<'a> {
    pub fn on_both_sides(&self) -> Option<Both<Slot<'a>>> {
        if let Counterparts::Members(slots) = self { slots.known() } else { None }
    }
}

/// In the new order, and within each payload then what is gone.
pub fn counterparts(outlines: Both<&Outline>) -> Vec<Counterparts<'_>> {
    let mut found = Vec::new();
    for indices in pair_payloads(outlines) {
        let payloads = outlines.zip(indices).map(|(side, index)| Some(&side.payloads[index?]));
        match (payloads.known(), outlines.new.kind) {
            (None, Kind::Enum) => found.push(Counterparts::Variant(payloads)),
            (None, Kind::Future) => found.extend(of_lone_state(outlines, payloads)),
            _ => found.extend(pair_members(payloads).into_iter().map(Counterparts::Members)),
        }
    }
    found
}

fn pair_payloads(outlines: Both<&Outline>) -> Vec<Both<Option<usize>>> {
    let matcher = Matcher::new(outlines, outlines.map(|outline| 0..outline.payloads.len()));
    let members = |outline, index| {
        let names = members_of(outline, index).map(|member| (&member.name, unnumbered(&member.ty)));
        Some(Vec::from_iter(names))
    };
    // A state's name is only the number of its `await`.
    let matcher = match outlines.new.kind {
        Kind::Future => matcher.by(members).by(awaited).by_position(|_, _| Some(())),
        _ => matcher.by(|outline, index| Some(&outline.payloads[index].name)).by(members),
    };
    matcher.finish()
}

fn members_of(outline: &Outline, payload: usize) -> impl Iterator<Item = &Member> {
    outline.payloads[payload].members.iter()
}

/// The type that a state awaits, or the name of one that awaits nothing.
fn awaited(future: &Outline, state: usize) -> Option<Cow<'_, str>> {
    let awaited = members_of(future, state).find(|member| member.role == Role::Awaited);
    Some(unnumbered(awaited.map_or(&future.payloads[state].name, |member| &member.ty)))
}

/// A new `await` mostly holds old locals, so it is set against the other side's largest state.
fn of_lone_state<'a>(
    futures: Both<&'a Outline>,
    state: Both<Option<&'a Payload>>,
) -> impl Iterator<Item = Counterparts<'a>> {
    let or_largest =
        |(future, state): (&'a Outline, Option<_>)| state.or_else(|| future.largest_payload());
    let is_its_own = move |slots: &Both<Option<Slot<'_>>>| match state.new {
        Some(_) => slots.new.is_some(),
        None => slots.old.is_some(),
    };
    let members = pair_members(futures.zip(state).map(or_largest));
    members.into_iter().filter(is_its_own).map(Counterparts::Members)
}

fn pair_members(payloads: Both<Option<&Payload>>) -> Vec<Both<Option<Slot<'_>>>> {
    let members = payloads.map(|payload| payload.map_or(&[][..], |payload| &payload.members));
    let pairs = Matcher::new(members, members.map(|members| 0..members.len()))
        .by(|side, index| Some((&side[index].name, unnumbered(&side[index].ty))))
        // A position says less than a type, as a new field shifts those after it.
        .by(|side, index| (side[index].role != Role::Named).then(|| unnumbered(&side[index].ty)))
        .by(|side, index| (side[index].role != Role::Awaited).then_some(&side[index].name))
        .by(|side, index| Some((unnumbered(&side[index].ty), side[index].size)))
        .finish();
    let slots = |indices| {
        payloads.zip(indices).map(|(payload, index): (_, Option<usize>)| {
            Some(Slot { payload: payload?, member: &payload?.members[index?], index: index? })
        })
    };
    pairs.into_iter().map(slots).collect()
}
