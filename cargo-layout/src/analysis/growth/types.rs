//! Which type on one side is which on the other. Code that only moved keeps its identity, though its
//! module or its number is new.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::hash::{Hash, Hasher};

use foldhash::HashSet;

use crate::analysis::diff::{Both, Matcher, in_order};
use crate::model::{Crate, Kind, Outline, Owner, Role, Snapshot, TypeName, unnumbered};

/// A type's index in each snapshot.
pub type Pair = Both<usize>;

impl<'a> Both<&'a Snapshot> {
    pub(super) fn outlines(self, pair: Pair) -> Both<&'a Outline> {
        self.zip(pair).map(|(snapshot, index)| &snapshot.types[index])
    }
}

pub fn pair(snapshots: Both<&Snapshot>) -> Matcher<'_, Snapshot> {
    let likeness =
        |pair| Likeness::of(snapshots.outlines(pair)).filter(|likeness| likeness.shared > 0);
    let close_likeness = |pair| likeness(pair).filter(|likeness| likeness.is_half);
    let matcher = Matcher::new(snapshots, snapshots.map(in_source_order))
        .in_groups(path, |group| in_place(snapshots, group))
        .by(|side, index| Some((path(side, index)?, fingerprint(&side.types[index]))))
        .by_likeness(path, likeness)
        .by_position(path);
    let matcher = pair_shadowing_types(snapshots, matcher)
        .by(|side, index| Some((name(side, index)?, fingerprint(&side.types[index]))))
        .by_likeness(name, close_likeness)
        .in_groups(definition, pair_if_unique);
    super::renames::pair_renamed(snapshots, matcher)
        .by_likeness(definition, |pair| compare_instances(snapshots.outlines(pair)))
}

/// Ranks two instances of one definition by the common prefix of their names, and then by their sizes.
fn compare_instances(outlines: Both<&Outline>) -> Option<impl Ord + use<>> {
    let Both { old, new } = outlines.map(|outline| outline.name.short());
    let prefix_length = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let size_difference = outlines.old.size.abs_diff(outlines.new.size);
    (old.ends_with('>') || new.ends_with('>')).then_some((prefix_length, Reverse(size_difference)))
}

/// Returns the one pair of a `group` that has one item on each side.
pub fn pair_if_unique(group: Both<Vec<usize>>) -> Vec<Pair> {
    match (&*group.old, &*group.new) {
        (&[old], &[new]) => vec![Both { old, new }],
        _ => Vec::new(),
    }
}

/// Pairs a binary's type with the library's type of its path, where on one side the two had one layout.
/// Debug info then has only one type, which can appear in two pairs.
fn pair_shadowing_types<'a>(
    snapshots: Both<&'a Snapshot>,
    mut matcher: Matcher<'a, Snapshot>,
) -> Matcher<'a, Snapshot> {
    let find_merged = |outline: &Outline, other_side: &Snapshot| {
        let Owner::User(Some(krate)) = &outline.owner else { return None };
        other_side.shadowing_names.get(krate)?.get(outline.name.last_named())?;
        other_side.types.iter().position(|other| {
            other.name == outline.name
                && matches!(&other.owner, Owner::User(Some(other)) if other.is_library())
        })
    };
    let Matcher { pairs, unpaired, .. } = &mut matcher;
    let first_added = pairs.len();
    unpaired.new.retain(|&new| {
        let old = find_merged(&snapshots.new.types[new], snapshots.old);
        pairs.extend(old.map(|old| Both { old, new }));
        old.is_none()
    });
    unpaired.old.retain(|&old| {
        let new = find_merged(&snapshots.old.types[old], snapshots.new);
        pairs.extend(new.map(|new| Both { old, new }));
        new.is_none()
    });
    // A type that moved between the library and the binary is now paired.
    let added = Vec::from(&pairs[first_added..]);
    unpaired.old.retain(|&old| added.iter().all(|pair| pair.old != old));
    unpaired.new.retain(|&new| added.iter().all(|pair| pair.new != new));
    matcher
}

/// Pairs a function's blocks by position if each has the members' names that it had, and they haven't
/// just changed places. One may have grown to look like another.
fn in_place(snapshots: Both<&Snapshot>, group: Both<Vec<usize>>) -> Vec<Pair> {
    let keeps_names = |pair| !snapshots.outlines(pair).map(member_names).differs();
    let fingerprints = |(side, indices): (&Snapshot, &Vec<usize>)| {
        let mut all = Vec::from_iter(indices.iter().map(|&index| fingerprint(&side.types[index])));
        all.sort_unstable();
        all
    };
    let is_in_place = match (group.old.len(), group.new.len()) {
        (1, 1) => true,
        (old, new) => {
            old == new
                && in_order(&group).all(keeps_names)
                && snapshots.zip(group.as_ref()).map(fingerprints).differs()
        }
    };
    in_order(&group).filter(|_| is_in_place).collect()
}

/// Blocks that nothing else tells apart then pair in the order in which they are written.
fn in_source_order(snapshot: &Snapshot) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..snapshot.types.len());
    indices.sort_by_key(|&index| snapshot.types[index].span.as_ref().map(|span| span.start));
    indices
}

fn path(snapshot: &Snapshot, index: usize) -> Option<(Cow<'_, str>, Option<&Crate>)> {
    let outline = &snapshot.types[index];
    let krate = if let Owner::User(krate) = &outline.owner { krate.as_ref() } else { None };
    Some((unnumbered(outline.name.full()), krate))
}

/// What stays when a type moves to another module or crate of the user's.
fn name(snapshot: &Snapshot, index: usize) -> Option<(Cow<'_, str>, bool)> {
    let outline = &snapshot.types[index];
    Some((unnumbered(outline.name.short()), outline.is_users()))
}

/// What stays when the user's type gets other arguments, or an `async` block becomes an `async fn`.
fn definition(snapshot: &Snapshot, index: usize) -> Option<(Vec<&str>, Kind)> {
    let outline = Some(&snapshot.types[index]).filter(|outline| outline.is_users())?;
    Some((outline.name.named_segments().collect(), outline.kind))
}

fn fingerprint(outline: &Outline) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    outline.size.hash(&mut hasher);
    for member in outline.members() {
        (&member.name, unnumbered(&member.ty), member.size).hash(&mut hasher);
    }
    hasher.finish()
}

/// The fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// Whether they share half of the members' names that the one with fewer has.
    is_half: bool,
    shared: usize,
    unshared: Reverse<usize>,
    shared_modules: usize,
    size_apart: Reverse<usize>,
}

impl Likeness {
    fn of(outlines: Both<&Outline>) -> Option<Likeness> {
        let Both { old, new } = outlines.map(member_names);
        let shared = old.intersection(&new).count();
        (outlines.old.kind == outlines.new.kind).then(|| Likeness {
            is_half: 2 * shared >= old.len().min(new.len()),
            shared,
            unshared: Reverse(old.len() + new.len() - 2 * shared),
            shared_modules: TypeName::shared_end(
                outlines.old.name.full(),
                outlines.new.name.full(),
            ),
            size_apart: Reverse(outlines.map(|outline| outline.size).distance()),
        })
    }
}

/// An awaited future has no name, so its type stands for one.
pub fn member_names(outline: &Outline) -> HashSet<Cow<'_, str>> {
    let variants = outline.payloads.iter().filter(|_| outline.kind == Kind::Enum);
    let members = outline.members().map(|member| match member.role {
        Role::Awaited => unnumbered(&member.ty),
        _ => Cow::from(&*member.name),
    });
    variants.map(|variant| Cow::from(&*variant.name)).chain(members).collect()
}
