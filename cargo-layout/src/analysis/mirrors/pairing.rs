//! Which field of a Rust mirror stands for which of a C type.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

use super::members::Member;
use super::names::{folded, is_reserved, is_storage, marks_padding};
use crate::analysis::diff::Pair;
use crate::model::{Kind, Ranges, TypeDef};

/// In each pair, the index of a member is the old side, and that of a Rust field the new.
pub struct Paired {
    /// Those without a counterpart come first.
    pub pairs: Vec<Pair>,
    pub covers: Vec<Cover>,
}

/// A Rust field that is storage for C members that it isn't shaped like, or for none.
pub struct Cover {
    pub field: usize,
    pub members: Vec<usize>,
}

/// The two sides, and what only the comparison knows of them.
pub struct Sides<'a> {
    pub rust: &'a TypeDef,
    pub c: &'a TypeDef,
    pub members: &'a [Member],
    /// Whether the user answers for this Rust field.
    pub is_opaque: &'a dyn Fn(usize) -> bool,
    /// Whether bytes may stand for this member, as they may for a union.
    pub takes_bytes: &'a dyn Fn(&Member) -> bool,
}

/// The indices on each side that have yet to find their counterparts.
struct Pairer<'a> {
    sides: &'a Sides<'a>,
    rust: Vec<usize>,
    c: Vec<usize>,
    pairs: Vec<(usize, usize)>,
}

pub fn pair(sides: &Sides<'_>) -> Paired {
    let Sides { rust, c, members, .. } = *sides;
    let (bit_fields, plain): (Vec<_>, Vec<_>) =
        (0..members.len()).partition(|&index| members[index].field.bits.is_some());
    let mut pairer =
        Pairer { sides, rust: (0..rust.fields.len()).collect(), c: plain, pairs: Vec::new() };
    pairer.pair_by_name();
    pairer.pair_by_place();
    pairer.c.extend(bit_fields);
    let covers = pairer.take_covers();
    let covered: Ranges = covers.iter().map(|cover| sides.bytes(cover.field)).collect();
    // A mirror may leave out a flexible array, which takes no room, and what C only reserves.
    pairer.c.retain(|&index| {
        let Member { field, bytes, .. } = &members[index];
        !covered.covers(bytes) && (c.size != rust.size || !is_reserved(&field.name))
    });
    pairer.rust.retain(|&index| rust.fields[index].size > 0);
    // What is left differs, and these pairs say best how.
    let plain = |member: &Member| member.field.bits.is_none().then_some(());
    pairer.pair_by(
        |index| Some(sides.bytes(index).start),
        |member| plain(member).map(|()| member.bytes.start),
    );
    pairer.pair_by(|_| Some(()), plain);
    pairer.pairs.sort_unstable();
    let both = pairer.pairs.into_iter().map(|(new, old)| Pair::Both { old, new });
    let alone = pairer.c.into_iter().map(Pair::OnlyOld);
    Paired {
        pairs: alone.chain(pairer.rust.into_iter().map(Pair::OnlyNew)).chain(both).collect(),
        covers,
    }
}

impl Sides<'_> {
    fn bytes(&self, field: usize) -> Range<usize> {
        self.rust.fields[field].bytes().unwrap_or_default()
    }

    fn name(&self, field: usize) -> &str {
        self.rust.fields[field].name.trim_start_matches("r#")
    }

    fn may_cover(&self, field: usize, member: &Member) -> bool {
        (self.takes_bytes)(member)
            || (self.is_opaque)(field)
            || is_storage(self.name(field), &member.field.name)
    }
}

impl Pairer<'_> {
    /// Pairs each Rust field that has a key with the first member that has the same.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        of_rust: impl Fn(usize) -> Option<K>,
        of_c: impl Fn(&Member) -> Option<K>,
    ) {
        let mut positions = HashMap::<K, Vec<usize>>::new();
        for (position, &index) in self.c.iter().enumerate().rev() {
            if let Some(key) = of_c(&self.sides.members[index]) {
                positions.entry(key).or_default().push(position);
            }
        }
        let mut members: Vec<_> = self.c.drain(..).map(Some).collect();
        self.rust.retain(|&index| {
            let member =
                of_rust(index).and_then(|key| members[positions.get_mut(&key)?.pop()?].take());
            member.map(|member| self.pairs.push((index, member))).is_none()
        });
        self.c.extend(members.into_iter().flatten());
    }

    fn pair_by_name(&mut self) {
        let sides = self.sides;
        self.pair_by(
            |index| Some(sides.name(index).to_owned()),
            |member| Some(member.field.name.clone()),
        );
        self.pair_by(
            |index| Some(folded(sides.name(index))),
            |member| Some(folded(&member.field.name)),
        );
        self.pair_by_inner_name();
        // Reserved space may be split another way, so long as that moves nothing.
        let is_moved =
            |&(field, member): &(usize, usize)| sides.bytes(field) != sides.members[member].bytes;
        let is_split = |pair: &(usize, usize)| is_moved(pair) && is_reserved(sides.name(pair.0));
        if sides.rust.size == sides.c.size
            && self.pairs.iter().all(|pair| is_split(pair) || !is_moved(pair))
        {
            for (field, member) in self.pairs.extract_if(.., |pair| is_split(pair)) {
                self.rust.push(field);
                self.c.push(member);
            }
        }
    }

    /// A field of an opened struct may keep its own name, if no other has it.
    fn pair_by_inner_name(&mut self) {
        let sides = self.sides;
        let inner = |member: &Member| Some(folded(member.field.name.rsplit_once('.')?.1));
        let mut counts = HashMap::<_, usize>::new();
        for name in sides.members.iter().filter_map(inner) {
            *counts.entry(name).or_default() += 1;
        }
        self.pair_by(
            |index| Some(folded(sides.name(index))),
            |member| inner(member).filter(|name| counts[name] == 1),
        );
    }

    fn pair_by_place(&mut self) {
        let sides = self.sides;
        // A field without bytes may be there only for its alignment.
        let has_place = |index: usize| {
            sides.rust.fields[index].size > 0
                || sides.rust.is_tail(index)
                || !marks_padding(sides.name(index))
        };
        self.pair_by(
            |index| has_place(index).then(|| sides.bytes(index)),
            |member| (member.is_tail || !member.bytes.is_empty()).then(|| member.bytes.clone()),
        );
    }

    /// A union's members all lie over each other, so there only bit-fields have storage.
    fn take_covers(&mut self) -> Vec<Cover> {
        let sides = self.sides;
        let is_union = sides.c.kind == Kind::Union && sides.rust.kind == Kind::Union;
        let taken: Ranges =
            self.pairs.iter().map(|&(_, member)| sides.members[member].bytes.clone()).collect();
        let mut covers = Vec::new();
        self.rust.retain(|&field| {
            let bytes = sides.bytes(field);
            let lies_under = |index: &usize| {
                let member = &sides.members[*index];
                member.bytes.start.max(bytes.start) < member.bytes.end.min(bytes.end)
                    && (!is_union || member.field.bits.is_some())
            };
            let members: Vec<_> = self.c.iter().copied().filter(lies_under).collect();
            let is_cover = !bytes.is_empty()
                && bytes.end <= sides.c.size
                && (is_union || !taken.overlaps(&bytes))
                && members.iter().all(|&member| sides.may_cover(field, &sides.members[member]));
            covers.extend(is_cover.then_some(Cover { field, members }));
            !is_cover
        });
        covers
    }
}
