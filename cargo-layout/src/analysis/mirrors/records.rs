//! Comparing two structs, unions or enums, and then the records that their fields lead to.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use layout_core::__tool::{Cursor, Shape, Slot};

use super::difference::Difference;
use super::fields::{FieldCheck, takes_bytes};
use super::languages::{Languages, Twins, wrapped};
use super::members::{Member, members};
use super::pairing::{Sides, pair};
use super::variants;
use crate::analysis::diff::{self, Pair, Pairing};
use crate::model::{Field, FieldSummary, Kind, Summary, TypeDef, TypeId};

#[derive(Clone, Default)]
pub struct Verdict {
    /// Without those that only follow from the faults of what it holds.
    pub differences: Vec<Difference>,
    /// The records with faults that it holds by value.
    pub holds: Vec<Twins>,
}

pub struct Comparer<'a> {
    languages: &'a Languages<'a>,
    pending: VecDeque<Twins>,
    pub verdicts: BTreeMap<Twins, Verdict>,
    /// The first field that led to each two records.
    pub origins: HashMap<Twins, (TypeId, usize)>,
    /// The fields and types of which only the place and size could be compared.
    pub by_size_only: BTreeSet<String>,
}

/// What comparing the members found, before the consequences of held faults are taken out.
#[derive(Default)]
struct Found {
    verdict: Verdict,
    /// By a field that holds a fault, the size and alignment that C has there.
    mended: HashMap<usize, Shape>,
}

impl Verdict {
    fn is_faulty(&self) -> bool {
        !self.differences.is_empty() || !self.holds.is_empty()
    }
}

impl<'a> Comparer<'a> {
    pub fn run(languages: &'a Languages<'a>, pairs: impl Iterator<Item = Twins>) -> Comparer<'a> {
        let mut comparer = Comparer {
            languages,
            pending: pairs.collect(),
            verdicts: BTreeMap::new(),
            origins: HashMap::new(),
            by_size_only: BTreeSet::new(),
        };
        while let Some(twins) = comparer.pending.pop_front() {
            comparer.verdict(twins);
        }
        comparer
    }

    fn verdict(&mut self, twins: Twins) -> &Verdict {
        if !self.verdicts.contains_key(&twins) {
            let mut verdict = self.compare(twins);
            verdict.differences.sort_by_key(|difference| difference.offset);
            self.verdicts.insert(twins, verdict);
        }
        &self.verdicts[&twins]
    }

    fn compare(&mut self, twins: Twins) -> Verdict {
        let languages = self.languages;
        let ours = &languages.rust.types[twins.rust];
        let theirs = &languages.c.types[twins.c];
        if languages.lacks_repr(twins.rust) {
            return Verdict { differences: vec![Difference::no_repr()], holds: Vec::new() };
        }
        let stands_for_whole = |field: &&Field| {
            let is_record = field.nested().is_some() && !languages.is_sealed(ours, field);
            let has_parts = theirs
                .fields
                .iter()
                .any(|member| member.bits.is_none() && member.size < theirs.size);
            let is_member = theirs.fields.iter().any(|member| member.size == theirs.size);
            theirs.kind == Kind::Enum || (is_record && has_parts && !is_member)
        };
        let found = match (ours.kind, theirs.kind, wrapped(ours).filter(stands_for_whole)) {
            (Kind::Enum, Kind::Enum, _) => return enums(ours, theirs),
            (_, _, Some(field)) => self.wrapper(twins, field),
            (Kind::Enum, ..) | (_, Kind::Enum, _) => {
                self.by_size_only.insert(ours.name.to_string());
                let differences = changes(ours, theirs, &[], &Pairing::default());
                return Verdict { differences, holds: Vec::new() };
            }
            _ => self.fields(twins, ours),
        };
        let Found { mut verdict, mended } = found;
        if !mended.is_empty() && !verdict.differences.is_empty() {
            let left = self.fields(twins, &placed_again(ours, &mended)).verdict.differences;
            let blamed: HashSet<_> = left.iter().map(|difference| difference.member).collect();
            verdict.differences.retain(|difference| blamed.contains(&difference.member));
        }
        verdict
    }

    /// For a newtype whose field stands for the whole C type.
    fn wrapper(&mut self, twins: Twins, field: &'a Field) -> Found {
        let ours = &self.languages.rust.types[twins.rust];
        let theirs = &self.languages.c.types[twins.c];
        let index =
            ours.fields.iter().position(|other| other.name == field.name).unwrap_or_default();
        let mut check = FieldCheck::new(self.languages, ours, theirs, index);
        let difference = check.against(&Member::whole(twins.c, theirs));
        let mut found = Found::default();
        if !self.take(twins, index, check, &mut found) {
            found.verdict.differences = changes(ours, theirs, &[], &Pairing::default());
            found.verdict.differences.extend(difference);
        }
        found
    }

    /// `ours` is the Rust type, or that with some fields mended.
    fn fields(&mut self, twins: Twins, ours: &TypeDef) -> Found {
        let languages = self.languages;
        let theirs = &languages.c.types[twins.c];
        let members = members(ours, twins.c, &languages.c.types);
        let paired = pair(&Sides {
            rust: ours,
            c: theirs,
            members: &members,
            is_opaque: &|index| languages.opaque.has_field(ours, &ours.fields[index]),
            takes_bytes: &|member| takes_bytes(languages, member),
        });
        let mut found = Found::default();
        for pair in &paired.pairs {
            let Pair::Both { old, new } = *pair else { continue };
            let member = &members[old];
            let mut check = FieldCheck::new(languages, ours, theirs, new);
            let difference = check.against(member);
            let is_in_place = ours.fields[new].bytes().as_ref() == Some(&member.bytes);
            found.verdict.differences.extend(difference.filter(|_| is_in_place));
            if self.take(twins, new, check, &mut found) {
                let align = member.field.align.or(ours.fields[new].align).unwrap_or(1);
                found.mended.insert(new, Shape { size: member.bytes.len(), align });
            }
        }
        for cover in &paired.covers {
            let mut check = FieldCheck::new(languages, ours, theirs, cover.field);
            found.verdict.differences.extend(check.over(cover, &members));
            self.take(twins, cover.field, check, &mut found);
        }
        let pairing = Pairing { fields: paired.pairs, variants: Vec::new() };
        found.verdict.differences.extend(changes(ours, theirs, &members, &pairing));
        found
    }

    /// Follows up what a field's check rests on, and says whether the field holds a fault.
    fn take(
        &mut self,
        holder: Twins,
        index: usize,
        check: FieldCheck<'_>,
        found: &mut Found,
    ) -> bool {
        let def = &self.languages.rust.types[holder.rust];
        let agreement = check.agreement;
        if agreement.is_partial {
            self.by_size_only.insert(format!("{}.{}", def.name, def.fields[index].name));
        }
        for &twins in agreement.held.iter().chain(&agreement.reached) {
            self.origins.entry(twins).or_insert((holder.rust, index));
        }
        self.pending.extend(agreement.reached);
        let faulty: Vec<_> =
            agreement.held.into_iter().filter(|&held| self.verdict(held).is_faulty()).collect();
        found.verdict.holds.extend(&faulty);
        !faulty.is_empty()
    }
}

fn enums(ours: &TypeDef, theirs: &TypeDef) -> Verdict {
    let pairing = Pairing { fields: Vec::new(), variants: variants::differing(ours, theirs) };
    Verdict { differences: changes(ours, theirs, &[], &pairing), holds: Vec::new() }
}

fn changes(rust: &TypeDef, c: &TypeDef, members: &[Member], pairing: &Pairing) -> Vec<Difference> {
    let field = |Member { field, bytes, .. }: &Member| FieldSummary {
        offset: Some(bytes.start),
        ..FieldSummary::of(field.name.clone(), field)
    };
    // Nobody can ask the compiler how a type without a name is aligned. Its holder shows that.
    let align = c.align.filter(|_| !c.name.is_unnamed());
    let c = Summary { fields: members.iter().map(field).collect(), align, ..Summary::of(c) };
    let rust = Summary::of(rust);
    let changes = diff::changes(&c, &rust, pairing).into_iter();
    changes.filter_map(|change| Difference::of(change, &rust)).collect()
}

/// The mirror as it would be if these fields had other sizes and alignments. It only decides which
/// differences are told, so none of its figures is ever shown.
fn placed_again(def: &TypeDef, mended: &HashMap<usize, Shape>) -> TypeDef {
    let mut def = def.clone();
    let start = Cursor::new(def.packing);
    let mut whole = start;
    for (index, field) in def.fields.iter_mut().enumerate() {
        let own = Shape { size: field.size, align: field.align.unwrap_or(1) };
        let Shape { size, align } = mended.get(&index).copied().unwrap_or(own);
        let mut cursor = if def.kind == Kind::Union { start } else { whole };
        field.size = size;
        field.offset = Some(cursor.push(&Slot { size, align, contents: () }));
        whole.overlay(cursor);
    }
    def.size = whole.shape().size;
    def.align = Some(whole.shape().align);
    def
}
