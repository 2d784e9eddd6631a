//! What makes a future large, as steps that can be drawn to scale.

use std::collections::hash_map::{Entry, HashMap};

use super::links::Address;
use super::target::Target;
use crate::analysis::advice::{Held, Link};
use crate::model::{Kind, Role, TypeDef, TypeId};
use crate::words::sentence;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Chain {
    /// The future itself, and then each cause before those that it holds. Empty if it has no causes.
    pub steps: Vec<Step>,
    /// The advice that belongs to no step.
    pub other_advice: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Step {
    pub name: String,
    pub link: Option<Address>,
    pub size: usize,
    /// How many steps lie round it.
    pub depth: usize,
    /// Why its holder has it. Only names stand in backticks.
    pub remark: String,
    pub advice: Vec<String>,
}

impl Chain {
    pub fn of(id: TypeId, target: &Target<'_>) -> Chain {
        let Target { adviser, links, .. } = target;
        let def = &adviser.inventory.types[id];
        if def.kind != Kind::Future {
            return Chain::default();
        }
        let as_sentences = |advice: Vec<String>| advice.iter().map(|text| sentence(text)).collect();
        let whole = Step {
            name: def.name.as_short_future(),
            link: None,
            size: def.size,
            depth: 0,
            remark: "the whole future".to_owned(),
            advice: Vec::new(),
        };
        let mut said_at = HashMap::new();
        let step = |link: &Link<'_>| {
            // Said at each of its places, one saving would read as several.
            let once = |advice: String| match said_at.entry(advice.clone()) {
                Entry::Occupied(first) => {
                    format!("the advice at `{}` is for this too", first.get())
                }
                Entry::Vacant(first) => {
                    first.insert(name(link));
                    advice
                }
            };
            let advice: Vec<_> = adviser.advice_at(id, link).into_iter().map(once).collect();
            let mut remark = why_held(link, &adviser.inventory.types[link.holder]);
            if let Some(size) = adviser.size_if_link_pinned(id, link).filter(|_| advice.is_empty())
            {
                remark += &format!("; the whole is ~{size} if it is pinned");
            }
            Step {
                name: name(link),
                link: links.of_link(link).cloned(),
                size: link.size,
                depth: link.depth + 1,
                remark,
                advice: as_sentences(advice),
            }
        };
        let chain = adviser.chain(id);
        let whole = (!chain.is_empty()).then_some(whole);
        Chain {
            steps: whole.into_iter().chain(chain.iter().map(step)).collect(),
            other_advice: as_sentences(adviser.advice_apart_from(id, &chain)),
        }
    }
}

fn name(link: &Link<'_>) -> String {
    match link.held {
        Held::Future(_, def) => def.name.as_short_future(),
        Held::Value(field) if field.role == Role::Awaited => field.written.clone(),
        Held::Value(field) | Held::Argument { field, .. } => {
            format!("{}: {}", field.name, field.written)
        }
        Held::Unexplained(_) => link.name(),
    }
}

fn why_held(link: &Link<'_>, holder: &TypeDef) -> String {
    let is_awaited = match link.held {
        Held::Future(..) => true,
        Held::Value(field) => field.role == Role::Awaited,
        Held::Argument { .. } | Held::Unexplained(_) => false,
    };
    match (link.held, link.span()) {
        _ if holder.kind != Kind::Future => format!("inside `{}`", holder.name.bare()),
        (Held::Argument { .. }, _) if holder.name.is_async_fn() => "an argument".to_owned(),
        (Held::Argument { .. }, _) => "captured".to_owned(),
        (_, None) => "held from the start".to_owned(),
        (_, Some(span)) if is_awaited => format!("awaited at {span}"),
        (_, Some(span)) => format!("held across the `await` at {span}"),
    }
}
