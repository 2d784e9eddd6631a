//! Pairing the user's types that neither a path nor a name with similar members identifies.
//!
//! Without these rounds, a type that is renamed as it grows would count as added, and pass `--max-growth`.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use similar::TextDiff;

use super::hunks::{list_hunks, to_rank};
use super::members::{Counterparts, counterparts};
use super::types::{Pair, member_names, pair_if_unique};
use crate::analysis::diff::{Both, Matcher};
use crate::model::{Kind, Outline, Snapshot, is_in_word, unnumbered};

type TypeMatcher<'a> = Matcher<'a, Snapshot>;

/// By a type's old name, its new one.
type Renames<'a> = BTreeMap<&'a str, &'a str>;

/// Continues `matcher` with the evidence of a rename, the strongest first.
pub fn pair_renamed<'a>(
    snapshots: Both<&'a Snapshot>,
    matcher: TypeMatcher<'a>,
) -> TypeMatcher<'a> {
    let has_candidates = |(side, unpaired): (&Snapshot, &Vec<usize>)| {
        unpaired.iter().any(|&index| side.types[index].is_users())
    };
    let has_candidates = snapshots.zip(matcher.unpaired.as_ref()).map(has_candidates);
    if !(has_candidates.old && has_candidates.new) {
        return matcher;
    }
    let matcher = pair_by_names(snapshots, matcher);
    let matcher = matcher.in_groups(find_member_set, pair_if_unique);
    let hunks = list_hunks(snapshots, matcher.unpaired.as_ref());
    let find_hunk = |side: &'a Snapshot, index: usize| {
        let span = side.types[index].span.as_ref()?;
        let is_old = std::ptr::eq(side, snapshots.old);
        let file_hunks = if is_old { &hunks.old } else { &hunks.new }.get(&*span.file)?;
        let hunk = file_hunks.iter().find(|hunk| hunk.lines.contains(&(span.start.line - 1)))?;
        let (kind, arguments) = find_signature(side, index)?;
        // A struct may be replaced by an enum, but not by a future.
        Some((hunk.id, Some(kind).filter(|kind| kind.is_generated()), arguments))
    };
    let matcher = matcher
        .by_position(find_hunk)
        .by_likeness(find_signature, |pair| compare_members(snapshots.outlines(pair)))
        .by_likeness(find_hunk, |pair| compare_declarations(snapshots, pair));
    pair_by_names(snapshots, matcher)
}

fn find_users_type(side: &Snapshot, index: usize) -> Option<&Outline> {
    Some(&side.types[index]).filter(|outline| outline.is_users())
}

/// Returns what a rename doesn't change: the kind, and the generic arguments.
fn find_signature(side: &Snapshot, index: usize) -> Option<(Kind, Cow<'_, str>)> {
    let outline = find_users_type(side, index)?;
    let short = outline.name.short();
    Some((outline.kind, unnumbered(&short[short.find('<').unwrap_or(short.len())..])))
}

/// Pairs the types whose names are equal once the known renames are applied. Each pair may reveal
/// further renames, in its fields.
fn pair_by_names<'a>(
    snapshots: Both<&'a Snapshot>,
    mut matcher: TypeMatcher<'a>,
) -> TypeMatcher<'a> {
    let mut renames = Renames::new();
    let mut examined_count = 0;
    loop {
        let is_unpaired = snapshots.zip(matcher.unpaired.as_ref()).map(|(side, indices)| {
            let outlines = indices.iter().filter_map(|&index| find_users_type(side, index));
            HashSet::from_iter(outlines.map(|outline| outline.name.last_named()))
        });
        for &pair in &matcher.pairs[examined_count..] {
            add_renames(snapshots.outlines(pair), is_unpaired.as_ref(), &mut renames);
        }
        examined_count = matcher.pairs.len();
        let find_name = |side: &'a Snapshot, index: usize| {
            let name = unnumbered(find_users_type(side, index)?.name.short());
            let is_old = std::ptr::eq(side, snapshots.old);
            Some(if is_old { apply_renames(&name, &renames) } else { name.into_owned() })
        };
        matcher = matcher.in_groups(find_name, pair_if_unique);
        if matcher.pairs.len() == examined_count {
            return matcher;
        }
    }
}

/// Adds the rename of the paired `outlines`, and those that their fields show: a field that went from
/// `Vec<Frame>` to `Vec<Packet>`, where both names are among the `unpaired_names` of their side.
fn add_renames<'a>(
    outlines: Both<&'a Outline>,
    unpaired_names: Both<&HashSet<&'a str>>,
    renames: &mut Renames<'a>,
) {
    let names = outlines.map(|outline| outline.name.last_named());
    if names.differs() {
        renames.insert(names.old, names.new);
    }
    if outlines
        .old
        .members()
        .map(|member| &member.ty)
        .eq(outlines.new.members().map(|member| &member.ty))
    {
        return;
    }
    for slots in counterparts(outlines).iter().filter_map(Counterparts::on_both_sides) {
        let words = slots.map(|slot| slot.member.ty.split(|character| !is_in_word(character)));
        for (old, new) in words.old.zip(words.new).filter(|(old, new)| old != new) {
            if unpaired_names.old.contains(old) && unpaired_names.new.contains(new) {
                renames.entry(old).or_insert(new);
            }
        }
    }
}

fn apply_renames(name: &str, renames: &Renames<'_>) -> String {
    let mut renamed = String::new();
    for piece in name.split_inclusive(|character| !is_in_word(character)) {
        let word = piece.trim_end_matches(|character| !is_in_word(character));
        renamed.extend([renames.get(word).unwrap_or(&word), &piece[word.len()..]]);
    }
    renamed
}

/// Returns the names of the fields and variants. A tuple field's number identifies nothing.
fn list_named_members(outline: &Outline) -> BTreeSet<Cow<'_, str>> {
    let names = member_names(outline).into_iter();
    names.filter(|name| !name.starts_with(|first: char| first.is_ascii_digit())).collect()
}

/// Returns a key that is equal for types of one signature that have the same named members.
fn find_member_set(side: &Snapshot, index: usize) -> Option<impl std::hash::Hash + Eq> {
    let signature = find_signature(side, index)?;
    let names = list_named_members(&side.types[index]);
    (!names.is_empty()).then_some((signature, names))
}

/// Ranks two types that share at least half of the named members of each.
fn compare_members(outlines: Both<&Outline>) -> Option<impl Ord + use<>> {
    let Both { old, new } = outlines.map(list_named_members);
    let shared_count = old.intersection(&new).count();
    let larger_count = old.len().max(new.len());
    (shared_count > 0 && 2 * shared_count >= larger_count)
        .then_some((shared_count, Reverse(larger_count)))
}

/// Ranks two types of one hunk by the similarity of their first lines. They must have as many members,
/// and as many named ones.
fn compare_declarations(snapshots: Both<&Snapshot>, pair: Pair) -> Option<u32> {
    let outlines = snapshots.outlines(pair);
    let count_members =
        |outline: &Outline| (outline.members().count(), list_named_members(outline).len());
    if outlines.map(count_members).differs() {
        return None;
    }
    let lines = snapshots.zip(outlines).map(|(side, outline)| {
        let span = outline.span.as_ref()?;
        side.sources.get(&span.file)?.lines().nth(span.start.line - 1)
    });
    let Both { old, new } = lines.known()?;
    Some(to_rank(TextDiff::from_words(old, new).ratio()))
}
