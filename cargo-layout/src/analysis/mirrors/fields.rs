//! Comparing one field's type with what C has in its place.

use std::sync::Arc;

use super::agreement::Agreement;
use super::difference::Difference;
use super::languages::{Languages, element, type_of};
use super::members::Member;
use super::mismatch::Mismatch;
use super::names::{folded, hides_contents, is_reserved, is_storage, marks_padding};
use super::pairing::Cover;
use crate::model::{Field, Kind, Ty, TypeDef};

/// Whether plain bytes may stand for a member, which Rust can't always spell.
pub fn takes_bytes(languages: &Languages<'_>, member: &Member) -> bool {
    member.field.bits.is_some()
        || union(languages, member).is_some()
        || matches!(element(type_of(&member.field)), Ty::ExoticFloat { .. })
}

fn union<'a>(languages: &Languages<'a>, member: &Member) -> Option<&'a TypeDef> {
    let nested = languages.c.types.nested(&member.field);
    nested.filter(|def| def.kind == Kind::Union && def.size == member.bytes.len())
}

/// One field of a mirror, and what its comparison rests on.
pub struct FieldCheck<'a> {
    languages: &'a Languages<'a>,
    holder: &'a TypeDef,
    c: &'a TypeDef,
    index: usize,
    pub agreement: Agreement<'a>,
}

impl<'a> FieldCheck<'a> {
    pub fn new(
        languages: &'a Languages<'a>,
        holder: &'a TypeDef,
        c: &'a TypeDef,
        index: usize,
    ) -> FieldCheck<'a> {
        FieldCheck { languages, holder, c, index, agreement: Agreement::new(languages) }
    }

    fn field(&self) -> &'a Field {
        &self.holder.fields[self.index]
    }

    fn is_opaque(&mut self) -> bool {
        let is_opaque = self.languages.opaque.has_field(self.holder, self.field());
        self.agreement.is_partial |= is_opaque;
        is_opaque
    }

    /// A union's members have no places to tell them apart, so one may stand for any that it agrees with.
    fn is_some_member(&self) -> bool {
        self.holder.kind == Kind::Union
            && self.c.kind == Kind::Union
            && self.agreement.is_in_union(type_of(self.field()), self.c, 0)
    }

    fn differs(&self, mismatch: Mismatch) -> Difference {
        Difference::of_type(self.index, self.field(), &mismatch)
    }

    pub fn against(&mut self, member: &Member) -> Option<Difference> {
        let field = self.field();
        let theirs = &member.field;
        let is_renamed = folded(&field.name) != folded(&theirs.name);
        if self.is_opaque() {
            return None;
        }
        let ours = match self.holder.is_tail(self.index) {
            true => &Ty::Array(field.ty.clone().unwrap_or_else(|| Arc::new(Ty::Unseen)), 0),
            false => type_of(field),
        };
        let outcome = match (&theirs.ty, theirs.nested()) {
            (None, Some(whole)) => self.agreement.with_record(ours, whole).unwrap_or_else(|| {
                Err(Mismatch::of_types(ours, &Ty::Incomplete(theirs.written.as_str().into())))
            }),
            _ => self.agreement.types(ours, type_of(theirs)),
        };
        let mismatch = outcome.err()?;
        let is_hidden = is_renamed && hides_contents(&field.name);
        if is_storage(&field.name, &theirs.name) && (is_hidden || self.languages.is_bytes(ours)) {
            self.agreement = Agreement::new(self.languages);
            self.agreement.is_partial = !is_renamed || !is_reserved(&theirs.name);
            return None;
        }
        (!is_renamed || !self.is_some_member()).then(|| self.differs(mismatch))
    }

    /// For a field that lies over these members, or over a hole.
    pub fn over(
        &mut self,
        Cover { members: under, .. }: &Cover,
        members: &[Member],
    ) -> Option<Difference> {
        let field = self.field();
        let mut under = under.iter().map(|&index| &members[index]).peekable();
        if self.is_opaque() {
            return None;
        } else if under.peek().is_none() {
            let is_allowed = marks_padding(&field.name) || self.is_some_member();
            return (!is_allowed).then(|| Difference::over_nothing(self.index, field, self.c));
        }
        let bytes = field.bytes().unwrap_or_default();
        let is_namesake = |member: &&Member| folded(&member.field.name) == folded(&field.name);
        let bit_field =
            members.iter().filter(|member| member.field.bits.is_some()).find(is_namesake);
        if let Some(member) = bit_field
            && (member.bytes.start < bytes.start || bytes.end < member.bytes.end)
        {
            return Some(Difference::beside_bits(self.index, field, member));
        }
        let ours = type_of(field);
        let may_be_bytes = self.languages.is_bytes(ours) || self.languages.is_unseen(ours);
        under.find_map(|member| {
            let is_bit_field = member.field.bits.is_some();
            self.agreement.is_partial |= self.languages.is_unseen(ours)
                || !(is_bit_field || is_reserved(&member.field.name));
            let is_member = union(self.languages, member).is_some_and(|union| {
                let offset = bytes.start.checked_sub(member.bytes.start);
                offset.is_some_and(|offset| self.agreement.is_in_union(ours, union, offset))
            });
            let agrees = may_be_bytes
                || is_member
                || hides_contents(&field.name)
                || !takes_bytes(self.languages, member);
            (!agrees).then(|| Difference::not_bytes(self.index, field, member))
        })
    }
}
