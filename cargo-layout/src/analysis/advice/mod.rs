//! What to change, where, and the size afterwards. The list, the tables, JSON and the pages all read
//! this, and `check` reads the same orders.

mod chain;
mod data;
mod effects;
mod futures;
mod hints;
mod moves;
mod within;
mod wording;

use std::sync::OnceLock;

use serde::Serialize;

pub use self::chain::{Held, Link};
use self::effects::Graph;
use super::holders::Holders;
use super::order::{self, Suggestion};
use super::predict::{Footprint, Predictor};
use super::{costs, results};
use crate::model::{Inventory, Kind, PerType, Span, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Reorder,
    /// `Box::pin` for an awaited future.
    Pin,
    Box,
    /// A boxed slice for a `Vec` or a `String`.
    Slice,
    /// A `NonZero` in an `Option`.
    Niche,
}

pub struct Advice {
    pub change: Change,
    /// All of them must change. For an order, they are the fields in that order.
    pub subjects: Vec<Subject>,
    /// The advised type afterwards.
    after: Footprint,
    /// For a struct's order.
    suggestion: Option<Suggestion>,
}

#[derive(Clone)]
pub struct Subject {
    /// A field, a variant, a local, or a future's path.
    pub name: String,
    /// The same without modules.
    short: String,
    kind: SubjectKind,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, PartialEq)]
enum SubjectKind {
    Field,
    Variant,
    Local,
    LocalFuture,
    Future,
}

/// The size of a type once its best advice is taken.
#[derive(Clone, Copy)]
pub enum CouldBe {
    Exactly(usize),
    About(usize),
    Unknown,
}

/// Works each thing out when it is first asked for, and once.
pub struct Adviser<'a> {
    pub inventory: &'a Inventory,
    predictor: Predictor<'a>,
    advice: PerType<Vec<Advice>>,
    remedies: PerType<Vec<futures::Remedy>>,
    futures_within: PerType<within::Within>,
    holders: OnceLock<Holders>,
    graph: OnceLock<Graph>,
    enlarged: OnceLock<results::Enlarged>,
}

impl Change {
    /// The others apply almost everywhere, and cost the user something, so they rank no type.
    fn counts(self) -> bool {
        matches!(self, Change::Reorder | Change::Pin | Change::Box)
    }
}

impl Advice {
    pub fn size(&self) -> usize {
        self.after.size
    }

    pub fn is_estimate(&self) -> bool {
        self.change != Change::Reorder
    }

    pub fn span(&self) -> Option<&Span> {
        self.subjects.first()?.span.as_ref()
    }

    pub fn names(&self) -> Vec<&str> {
        self.subjects.iter().map(|subject| &*subject.name).collect()
    }
}

impl<'a> Adviser<'a> {
    pub fn new(inventory: &'a Inventory) -> Adviser<'a> {
        let types = &inventory.types;
        Adviser {
            inventory,
            predictor: Predictor::new(inventory),
            advice: PerType::new(types),
            remedies: PerType::new(types),
            futures_within: PerType::new(types),
            holders: OnceLock::new(),
            graph: OnceLock::new(),
            enlarged: OnceLock::new(),
        }
    }

    /// Call this before going parallel, as it is parallel itself.
    pub fn holders(&self) -> &Holders {
        self.holders.get_or_init(|| Holders::of(self.inventory))
    }

    pub fn enlarged_results(&self, error: TypeId) -> usize {
        self.enlarged
            .get_or_init(|| results::enlarged(self.inventory))
            .get(&error)
            .copied()
            .unwrap_or(0)
    }

    /// Best first. Each makes the type smaller, and stands by itself.
    pub fn advice(&self, id: TypeId) -> &[Advice] {
        self.advice.get(id, || {
            let def = &self.inventory.types[id];
            let mut advice = match def.kind {
                Kind::Future => self.for_future(id),
                Kind::Struct | Kind::Enum => self.for_data(id),
                Kind::Union | Kind::Closure => Vec::new(),
            };
            advice.retain(|advice| advice.size() < def.size);
            advice.sort_by_key(|advice| (!advice.change.counts(), advice.size(), advice.change));
            advice
        })
    }

    /// The advice that ranks the type.
    pub fn main_advice(&self, id: TypeId) -> Option<&Advice> {
        self.advice(id).first().filter(|advice| advice.change.counts())
    }

    pub fn could_be(&self, id: TypeId) -> CouldBe {
        match self.advice(id).first() {
            Some(advice) if advice.is_estimate() => CouldBe::About(advice.size()),
            Some(advice) => CouldBe::Exactly(advice.size()),
            None if self.avoidable(id).is_none() => CouldBe::Unknown,
            None => CouldBe::Exactly(self.inventory.types[id].size),
        }
    }

    /// The order of a struct that the user can edit. Objective-C's is advised even if it saves nothing.
    pub fn order(&self, id: TypeId) -> Option<Suggestion> {
        Some(&self.inventory.types[id]).filter(|def| def.is_editable).and_then(order::suggestion)
    }

    /// The bytes that the main advice saves. `None` where there may be a saving that we can't estimate.
    pub fn avoidable(&self, id: TypeId) -> Option<usize> {
        let def = &self.inventory.types[id];
        match self.main_advice(id) {
            Some(advice) => Some(def.size - advice.size()),
            None if !def.is_editable => Some(0),
            None => (costs::min_size(def).is_some() && self.hints(id).is_empty()).then_some(0),
        }
    }
}
