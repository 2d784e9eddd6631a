//! A type's own changes, in words.

use std::collections::{BTreeSet, HashSet};

use crate::analysis::diff::Both;
use crate::analysis::growth::{Change, Reason, Slot};
use crate::model::{Kind, Outline, Payload, Role, TypeName};
use crate::words::{count, quoted};

/// The largest first. `shorten` is applied to each type's name.
pub fn reasons<'a>(change: &Change<'a>, shorten: fn(&str) -> String) -> Vec<String> {
    let wording = Wording { outlines: change.outlines, shorten };
    // A local is a member of each state that holds it.
    let mut seen = HashSet::new();
    let is_new = |reason: &&Reason<'a>| match reason {
        Reason::Gained(slot)
        | Reason::Lost(slot)
        | Reason::Namesake(slot, _)
        | Reason::Changed(Both { new: slot, .. }) => {
            wording.outlines.new.kind != Kind::Future
                || seen.insert((&slot.member.name, &slot.member.ty))
        }
        _ => true,
    };
    let reasons = change.reasons.iter().filter(is_new).map(|&reason| wording.of(reason));
    let is_renamed = change.outlines.map(|outline| outline.name.last_named()).differs();
    let rename =
        is_renamed.then(|| format!("renamed from `{}`", shorten(&change.outlines.old.label)));
    rename.into_iter().chain(reasons).collect()
}

struct Wording<'a> {
    outlines: Both<&'a Outline>,
    shorten: fn(&str) -> String,
}

impl Wording<'_> {
    fn of(&self, reason: Reason<'_>) -> String {
        let variant = |payload: &Payload| match payload.size() {
            0 => format!("the variant `{}`", payload.name),
            size => format!("the variant `{}`, of {}", payload.name, count(size, "byte")),
        };
        match reason {
            Reason::Gained(slot) => self.gained(slot),
            Reason::Lost(slot) => self.lost(slot),
            Reason::Changed(slots) => self.changed(slots),
            Reason::Namesake(slot, types) => {
                let Both { old, new } =
                    types.map(|outline| (self.shorten)(&outline.name.concise(2, 2)));
                format!("`{}` went from `{old}` to `{new}`", slot.name(self.outlines.new.kind))
            }
            Reason::GainedVariant(payload) => format!("gained {}", variant(payload)),
            Reason::LostVariant(payload) => format!("lost {}", variant(payload)),
            Reason::Kind(Both { old, new }) => {
                format!("went from {} to {}", old.name(), new.name())
            }
            Reason::Repr(Both { old, new }) => format!("its `repr` went from {old} to {new}"),
            Reason::Align(Both { old, new }) => format!("its alignment went from {old} to {new}"),
            Reason::TagSize(Both { old, new }) => {
                format!("its tag went from {old} to {}", count(new, "byte"))
            }
            Reason::Order => "its fields are in another order".to_owned(),
            Reason::Shadowed(state) => format!(
                "debug info doesn't say why, as it has only one of two locals named {}",
                quoted(BTreeSet::from_iter(&state.shadowed))
            ),
            Reason::Placement => "the same members are placed differently".to_owned(),
        }
    }

    fn gained(&self, slot: Slot<'_>) -> String {
        let member = self.declaration(self.outlines.new, slot);
        match self.outlines.new.kind {
            Kind::Future if slot.member.role == Role::Awaited => {
                format!(
                    "now awaits {member} ({}){}",
                    count(slot.member.size, "byte"),
                    self.line(slot, " on")
                )
            }
            Kind::Future => {
                format!("now holds {member}{}", self.line(slot, " across the `await` on"))
            }
            Kind::Closure => format!("now captures {member}"),
            Kind::Struct | Kind::Union | Kind::Enum => format!("gained {member}"),
        }
    }

    fn lost(&self, slot: Slot<'_>) -> String {
        let verb = match self.outlines.old.kind {
            Kind::Future if slot.member.role == Role::Awaited => "no longer awaits",
            Kind::Future => "no longer holds",
            Kind::Closure => "no longer captures",
            Kind::Struct | Kind::Union | Kind::Enum => "lost",
        };
        format!("{verb} {}", self.declaration(self.outlines.old, slot))
    }

    fn changed(&self, slots: Both<Slot<'_>>) -> String {
        let Both { old, new } = slots.map(|slot| slot.member);
        let name = slots.new.name(self.outlines.new.kind);
        let types = slots.map(|slot| (self.shorten)(&slot.member.ty));
        let widths = slots.map(|slot| slot.member.width()).known();
        let declaration = self.declaration(self.outlines.new, slots.new);
        match widths.filter(Both::differs) {
            Some(Both { old, new }) => format!("`{name}` went from {old} to {}", count(new, "bit")),
            None if types.differs() && new.role != Role::Awaited => {
                format!("`{name}` went from `{}` to `{}`", types.old, types.new)
            }
            None if old.size == new.size => format!("{declaration} has another layout"),
            None => format!("{declaration} went from {} to {}", old.size, count(new.size, "byte")),
        }
    }

    fn declaration(&self, holder: &Outline, slot: Slot<'_>) -> String {
        let ty = &slot.member.ty;
        match slot.member.role {
            Role::Awaited => {
                format!(
                    "`{}`",
                    (self.shorten)(&TypeName::unscoped(ty.clone()).concise(usize::MAX, 1))
                )
            }
            _ => format!("`{}: {}`", slot.name(holder.kind), (self.shorten)(ty)),
        }
    }

    /// The line of a state's `await`, where that is in the future's own file.
    fn line(&self, slot: Slot<'_>, introduction: &str) -> String {
        let spans = slot.payload.span.as_ref().zip(self.outlines.new.span.as_ref());
        let at = spans.filter(|(at, future)| at.file == future.file);
        at.map(|(at, _)| format!("{introduction} line {}", at.start.line)).unwrap_or_default()
    }
}
