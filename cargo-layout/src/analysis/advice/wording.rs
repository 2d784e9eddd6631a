//! Advice and causes in words.

use std::collections::BTreeSet;

use layout_core::__tool::Part;
use layout_core::__tool::wording::Note as Shared;

use super::effects::{Effects, SMALL_ELEMENT, Shrunk};
use super::hints::{About, Hint};
use super::{Advice, Adviser, Change, Held, Link, Subject, SubjectKind};
use crate::analysis::notes::{self, Note, Topic};
use crate::model::{Kind, Role, TypeDef, TypeId};
use crate::words::{all_quoted, count, listed, quoted};

/// How many of the holders that shrink are named.
const HOLDERS_NAMED: usize = 3;

fn note(part: Part, text: String) -> Note {
    Note { part, topic: Topic::Shrinking, text }
}

impl Subject {
    fn with_place(&self) -> String {
        let place = self.span.as_ref().map(|span| format!(" at {span}")).unwrap_or_default();
        format!("`{}`{place}", self.short)
    }
}

impl Advice {
    fn in_few_words(&self) -> Vec<String> {
        let verb = match self.change {
            Change::Reorder => return vec!["reorder".to_owned()],
            Change::Pin => "pin",
            Change::Box => "box",
            Change::Slice => "a boxed slice for",
            Change::Niche => "`NonZero` for",
        };
        let [first, others @ ..] = &*self.subjects else { return Vec::new() };
        let noun = match first.kind {
            SubjectKind::Field if self.change != Change::Box => "field",
            SubjectKind::Field | SubjectKind::Variant => "variant",
            SubjectKind::Local | SubjectKind::LocalFuture => "local",
            SubjectKind::Future => "future",
        };
        let more =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        let fullest = match first.kind {
            SubjectKind::Field | SubjectKind::Variant => {
                all_quoted(self.subjects.iter().map(|subject| &subject.short))
            }
            SubjectKind::Local | SubjectKind::LocalFuture | SubjectKind::Future => {
                first.with_place() + &more
            }
        };
        let forms = [fullest, format!("`{}`{more}", first.short), count(self.subjects.len(), noun)];
        forms.map(|what| format!("{verb} {what}")).into()
    }

    fn sentence(&self, def: &TypeDef) -> String {
        let saving = Shared::BoxingSaves { before: def.size, after: self.size() };
        let names = || quoted(self.subjects.iter().map(|subject| &subject.short));
        let with_places = || listed(self.subjects.iter().map(Subject::with_place));
        match (self.change, def.kind) {
            (Change::Reorder, _) => {
                let order = self.names().join(", ");
                format!("the order `{order}` takes {}", notes::gain(def, self.size()))
            }
            (Change::Pin, _) => format!("`Box::pin` around {}{saving}", with_places()),
            (Change::Box, _)
                if self.subjects.iter().all(|subject| subject.kind == SubjectKind::LocalFuture) =>
            {
                format!("`Box::pin` around the value of {}{saving}", with_places())
            }
            (Change::Box, Kind::Future) => {
                format!(
                    "{}{}{saving}; ending the scope before the `await` also serves",
                    Shared::BOXING,
                    with_places()
                )
            }
            (Change::Box, _) => {
                let one = |subject: &Subject| {
                    let all_of =
                        if subject.kind == SubjectKind::Variant { Shared::ALL_OF } else { "" };
                    format!("{all_of}`{}`", subject.short)
                };
                format!("{}{}{saving}", Shared::BOXING, listed(self.subjects.iter().map(one)))
            }
            (Change::Slice, _) => format!(
                "a `Box<[T]>` or `Box<str>` for {}{saving}; such a field can't grow, and making one may reallocate",
                names()
            ),
            (Change::Niche, _) => {
                format!(
                    "an `Option<NonZero<_>>` for {}{saving}; such a field can't hold zero",
                    names()
                )
            }
        }
    }
}

impl Hint<'_> {
    fn in_few_words(&self) -> String {
        match self.about {
            About::Argument { field, is_stored_twice: true } => {
                format!("`{}` is stored twice", field.label())
            }
            About::Argument { field, .. } => format!("pass `{}` by reference", field.label()),
            About::Shadowed(name) => format!("rename a second `{name}`"),
        }
    }

    fn sentence(&self) -> String {
        const SMALLER: &str = "take it by reference or in a `Box`";
        let function = self.function.name.as_short_future();
        match self.about {
            About::Argument { field, is_stored_twice: true } => format!(
                "`{function}` stores its argument `{}` twice; {SMALLER}, or store it once with a plain `fn` that returns an `async move` block",
                field.label()
            ),
            About::Argument { field, .. } => {
                format!("`{function}` keeps its argument `{}` to the end; {SMALLER}", field.label())
            }
            About::Shadowed(name) => format!(
                "give each `{name}` in `{function}` a name of its own, to see their sizes and get advice"
            ),
        }
    }
}

impl<'a> Adviser<'a> {
    /// The advice, best first, and then a future's causes.
    pub fn notes(&self, id: TypeId) -> Vec<Note> {
        let def = &self.inventory.types[id];
        let machine = &self.inventory.machine;
        let mut said = Vec::new();
        for (rank, advice) in self.advice(id).iter().enumerate() {
            match &advice.suggestion {
                Some(suggestion) => said.extend(notes::advice(def, suggestion, machine)),
                None => said.push(note(Part::Help, advice.sentence(def))),
            }
            if def.is_copy && advice.change == Change::Box {
                said.push(note(Part::Note, "a type with a `Box` can't be `Copy`".to_owned()));
            }
            if def.kind != Kind::Future {
                said.extend(self.of_effects(self.effects(id, advice), rank == 0));
            }
        }
        // Objective-C's order is advised for its own sake, though it saves nothing.
        if def.policy.order.objc && self.advice(id).iter().all(|advice| advice.suggestion.is_none())
        {
            said.extend(self.order(id).iter().flat_map(|found| notes::advice(def, found, machine)));
        }
        let chain = self.chain(id);
        // Both locals of one name lead to the same hint.
        let mut hinted = BTreeSet::new();
        let hints = chain.iter().filter_map(|link| Some(self.hint(link)?.sentence()));
        said.extend(
            hints.filter(|hint| hinted.insert(hint.clone())).map(|hint| note(Part::Help, hint)),
        );
        let cause =
            |link| Note { part: Part::Cause, topic: Topic::Layout, text: self.of_link(id, link) };
        said.extend(chain.iter().map(cause));
        said
    }

    fn of_effects(
        &self,
        Effects { holders, small_elements }: Effects,
        names_holders: bool,
    ) -> Vec<Note> {
        let change = |&Shrunk { id, size }: &Shrunk| {
            let def = &self.inventory.types[id];
            format!("`{}` from {} to about {size}", def.name, def.size)
        };
        let mut notes = Vec::new();
        if names_holders && !holders.is_empty() {
            let more = holders.len().checked_sub(HOLDERS_NAMED).filter(|&more| more > 0);
            let more = more.map(|more| count(more, "more type"));
            let named = listed(holders.iter().take(HOLDERS_NAMED).map(change).chain(more));
            notes.push(Note {
                part: Part::Note,
                topic: Topic::Effect,
                text: format!("that also shrinks {named}"),
            });
        }
        if !small_elements.is_empty() {
            let text = format!(
                "short `Vec`s of {} may then grow: a `Vec` starts with room for 4 elements of up to {SMALL_ELEMENT} bytes, and for 1 of any larger",
                quoted(small_elements.iter().map(|shrunk| &self.inventory.types[shrunk.id].name))
            );
            notes.push(note(Part::Note, text));
        }
        notes
    }

    /// For a row of the list, from the fullest form to the briefest.
    pub fn in_few_words(&self, id: TypeId) -> Vec<String> {
        let hint = || Vec::from_iter(self.hints(id).first().map(Hint::in_few_words));
        self.advice(id).first().map_or_else(hint, Advice::in_few_words)
    }

    /// The advice for a future that is about one link of its chain, and that link's hint.
    pub fn advice_at(&self, outermost: TypeId, link: &Link<'a>) -> Vec<String> {
        let def = &self.inventory.types[outermost];
        let advice = self.advice(outermost).iter().filter(|advice| self.is_about(advice, link));
        let hint = self.hint(link).map(|hint| hint.sentence());
        advice.map(|advice| advice.sentence(def)).chain(hint).collect()
    }

    /// The advice for a future that is about none of these links.
    pub fn advice_apart_from(&self, outermost: TypeId, chain: &[Link<'_>]) -> Vec<String> {
        let def = &self.inventory.types[outermost];
        let is_apart = |advice: &&Advice| !chain.iter().any(|link| self.is_about(advice, link));
        self.advice(outermost).iter().filter(is_apart).map(|advice| advice.sentence(def)).collect()
    }

    fn of_link(&self, outermost: TypeId, link: &Link<'_>) -> String {
        let holder = &self.inventory.types[link.holder];
        let bytes = count(link.size, "byte");
        let what = match link.held {
            Held::Future(_, def) if def.kind == Kind::Future => {
                format!("the future of `{}`, {bytes}", def.name.as_plain_future())
            }
            Held::Future(_, def) => format!("the future `{}`, {bytes}", def.name.as_plain_future()),
            Held::Value(field) if field.role == Role::Awaited => {
                format!("the future `{}`, {bytes}", field.written)
            }
            Held::Value(field) => format!("`{}: {}`, {bytes}", field.name, field.written),
            Held::Argument { field, .. } => {
                let kind = if holder.name.is_async_fn() { "argument" } else { "captured" };
                format!("the {kind} `{}: {}`, {bytes}", field.name, field.written)
            }
            Held::Unexplained(names) => {
                format!(
                    "{bytes} that debug info leaves unexplained, as it has only one of two locals named {}",
                    quoted(BTreeSet::from_iter(names))
                )
            }
        };
        let when = match link.span() {
            _ if holder.kind != Kind::Future => String::new(),
            Some(span) => format!(", across the `await` at {span}"),
            None => ", from its start".to_owned(),
        };
        let if_pinned = self.size_if_link_pinned(outermost, link);
        let if_pinned = if_pinned.map(|size| format!("; ~{size} if pinned")).unwrap_or_default();
        format!("`{}` holds {what}{when}{if_pinned}", holder.name.as_plain_future())
    }
}
