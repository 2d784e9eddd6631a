//! The fields that have another place.

use super::members::{Counterparts, Slot, counterparts};
use super::types::Pair;
use crate::analysis::diff::Both;
use crate::model::{Kind, Member, Outline, Owner, Role, Snapshot};

pub struct Move {
    /// As C or Rust would reach it from the type, or `Variant.field`.
    pub field: String,
    pub first_bit: Both<usize>,
    pub is_bit_field: bool,
}

/// Only where a `repr` defines the places, or did. The compiler may move any other field at will.
pub fn defined(snapshots: Both<&Snapshot>, pair: Pair) -> Vec<Move> {
    let Both { old, new } = snapshots.outlines(pair);
    if old.has_defined_offsets() || new.has_defined_offsets() {
        all(snapshots, pair)
    } else {
        Vec::new()
    }
}

/// Whether fields moved in a type whose `repr` is unknown, and which lies as `repr(C)` would have it.
pub fn are_doubtful(snapshots: Both<&Snapshot>, pair: Pair) -> bool {
    let may_be_defined = |outline: &Outline| {
        outline.repr.is_none()
            && !outline.kind.is_generated()
            && outline
                .payloads
                .iter()
                .all(|payload| payload.members.is_sorted_by_key(|member| member.offset))
    };
    let outlines = snapshots.outlines(pair);
    outlines.new.is_users()
        && may_be_defined(outlines.old)
        && may_be_defined(outlines.new)
        && !all(snapshots, pair).is_empty()
}

fn all(snapshots: Both<&Snapshot>, pair: Pair) -> Vec<Move> {
    let outlines = snapshots.outlines(pair);
    let is_untouched = |(old, new): (&Member, &Member)| {
        (&old.name, &old.ty, old.first_bit()) == (&new.name, &new.ty, new.first_bit())
            && unnamed_within(snapshots, Both { old, new }).is_none()
    };
    // Most types are, and pairing their members would take longer than all the rest.
    if !outlines.map(|outline| outline.members().count()).differs()
        && outlines.old.members().zip(outlines.new.members()).all(is_untouched)
    {
        return Vec::new();
    }
    let counterparts = counterparts(outlines);
    let kept = counterparts.iter().filter_map(Counterparts::on_both_sides);
    kept.flat_map(|slots| of_member(snapshots, outlines.new.kind, slots)).collect()
}

fn of_member(snapshots: Both<&Snapshot>, kind: Kind, slots: Both<Slot<'_>>) -> Vec<Move> {
    let members = slots.map(|slot| slot.member);
    let Some(first_bit) = members.map(Member::first_bit).known() else { return Vec::new() };
    // A position names a field by where it was.
    let field = if members.new.role == Role::Positional { slots.old } else { slots.new }.name(kind);
    if first_bit.differs() {
        let is_bit_field = members.old.bits.is_some() || members.new.bits.is_some();
        return vec![Move { field, first_bit, is_bit_field }];
    }
    let within =
        unnamed_within(snapshots, members).map_or_else(Vec::new, |pair| all(snapshots, pair));
    let from_holder = |inner: Move| Move {
        field: if members.new.role == Role::Anonymous {
            inner.field
        } else {
            format!("{field}.{}", inner.field)
        },
        first_bit: inner.first_bit.map(|bit| bit + first_bit.new),
        is_bit_field: inner.is_bit_field,
    };
    within.into_iter().map(from_holder).collect()
}

/// A member's type, if that is a C struct or union without a name, which has no change of its own.
fn unnamed_within(snapshots: Both<&Snapshot>, members: Both<&Member>) -> Option<Pair> {
    let pair = members.map(|member| member.nested).known()?;
    let inner = snapshots.outlines(pair).new;
    (inner.owner == Owner::Holder && inner.has_defined_offsets()).then_some(pair)
}
