//! `diff --format json`. `docs/diff.md` describes it.

use serde::Serialize;

use super::gaps::gaps;
use super::reasons::reasons;
use crate::analysis::growth::{self, Comparison};
use crate::model::{Kind, Outline};
use crate::render::json::{Place, place};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    target: &'a str,
    changes: Vec<Change<'a>>,
    gaps: Vec<String>,
}

#[derive(Serialize)]
struct Change<'a> {
    path: &'a str,
    kind: Kind,
    before: Option<usize>,
    after: Option<usize>,
    #[serde(flatten)]
    place: Place<'a>,
    causes: Vec<&'a str>,
    reasons: Vec<String>,
    moved: Vec<Moved<'a>>,
    dependency: Option<&'a str>,
}

#[derive(Serialize)]
struct Moved<'a> {
    field: &'a str,
    before: usize,
    after: usize,
}

pub fn json(comparison: &Comparison<'_>, baseline: &str) -> serde_json::Result<String> {
    let changed = comparison.changes.iter().map(|change| Change::changed(change, comparison));
    let added =
        comparison.added.iter().map(|new| Change { after: Some(new.size), ..Change::of(new) });
    let removed =
        comparison.removed.iter().map(|old| Change { before: Some(old.size), ..Change::of(old) });
    let gaps = gaps(comparison, baseline);
    let changes = changed.chain(added).chain(removed).collect();
    Ok(serde_json::to_string(&Document { version: 1, target: comparison.target(), changes, gaps })?
        + "\n")
}

impl<'a> Change<'a> {
    fn of(outline: &'a Outline) -> Change<'a> {
        Change {
            path: &outline.path,
            kind: outline.kind,
            before: None,
            after: None,
            place: place(outline.span.as_ref()),
            causes: Vec::new(),
            reasons: Vec::new(),
            moved: Vec::new(),
            dependency: None,
        }
    }

    fn changed(change: &'a growth::Change<'a>, comparison: &'a Comparison<'a>) -> Change<'a> {
        let outline = change.outlines.new;
        let moved = change.moved.iter().map(|moved| Moved {
            field: &moved.field,
            before: moved.first_bit.old / 8,
            after: moved.first_bit.new / 8,
        });
        let roots = change.roots.iter().map(|&root| &*comparison.changes[root].outlines.new.path);
        Change {
            before: Some(change.outlines.old.size),
            after: Some(outline.size),
            causes: roots.collect(),
            reasons: reasons(change, str::to_owned),
            moved: moved.collect(),
            dependency: change.dependency(),
            ..Change::of(outline)
        }
    }
}
