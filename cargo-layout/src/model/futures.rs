//! A future's states, which stand where an enum has its variants.

use std::ops::Range;

use super::span::Span;
use super::types::{Field, TypeDef, Variant};

#[derive(Clone, Debug, PartialEq)]
pub enum State {
    Unstarted,
    Suspended(Suspension),
    /// It has returned or panicked, and holds nothing.
    Ended,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suspension {
    /// Its `await`.
    pub at: Option<Span>,
    pub written_as: Await,
    /// The names of locals that are missing, since debug info has one local of each name.
    pub shadowed: Vec<String>,
    /// Whether only a macro declares those again, as `pin!` does for a reference to the first.
    pub macros_shadow: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Await {
    /// It isn't in the user's source.
    #[default]
    Unseen,
    Plain,
    /// The user's call of `select!`, `join!` or the like.
    Branches,
}

impl Variant {
    fn suspension(&self) -> Option<&Suspension> {
        if let Some(State::Suspended(suspension)) = &self.state { Some(suspension) } else { None }
    }

    pub fn suspension_mut(&mut self) -> Option<&mut Suspension> {
        if let Some(State::Suspended(suspension)) = &mut self.state {
            Some(suspension)
        } else {
            None
        }
    }

    pub fn is_suspended(&self) -> bool {
        self.suspension().is_some()
    }

    /// The `await` of a future's state.
    pub fn span(&self) -> Option<&Span> {
        self.suspension()?.at.as_ref()
    }

    pub fn written_as(&self) -> Await {
        self.suspension().map_or(Await::Unseen, |suspension| suspension.written_as)
    }

    pub fn shadowed(&self) -> &[String] {
        self.suspension().map_or(&[], |suspension| &suspension.shadowed)
    }

    /// Whether a local is missing that may be large.
    pub fn may_hide_any_size(&self) -> bool {
        self.suspension().is_some_and(|state| !state.shadowed.is_empty() && !state.macros_shadow)
    }
}

impl TypeDef {
    /// Whether it is a future of which the debug info has lost some locals.
    pub fn lacks_locals(&self) -> bool {
        self.variants.iter().any(|state| !state.shadowed().is_empty())
    }

    /// A future's arguments, or what its block captures. Every state ends in these.
    pub fn arguments(&self) -> &[Field] {
        self.variants.first().map_or(&[], |unstarted| &self.fields[unstarted.fields.clone()])
    }

    /// A state's other fields.
    pub fn locals(&self, state: &Variant) -> Range<usize> {
        state.fields.start..state.fields.end.saturating_sub(self.arguments().len())
    }
}
