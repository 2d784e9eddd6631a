//! The edits that `fix` makes, and that `check` offers.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::obstacles::{self, Obstacle};
use super::splice;
use super::uses::Uses;
use crate::analysis::order;
use crate::files::ignore_not_found;
use crate::model::{Inventory, Lines, Position, Span, TypeDef};
use crate::project::{SourceFile, Workspace};

pub struct FilePlan<'a> {
    pub path: PathBuf,
    pub lines: Lines,
    /// In source order.
    pub structs: Vec<Planned<'a>>,
}

pub struct Planned<'a> {
    pub path: &'a str,
    pub span: &'a Span,
    /// Every layout of the struct: its instances, on each target, in each crate.
    pub layouts: Vec<&'a TypeDef>,
    pub outcome: Result<Change, Obstacle>,
}

pub struct Change {
    pub bytes: Range<usize>,
    pub replacement: String,
    pub order: Vec<usize>,
}

/// What ties structs to their orders, by where each is written.
#[derive(Default)]
pub struct Ties {
    /// The C type that it stands for.
    pub mirrors: HashMap<Span, String>,
    /// The C type whose mirror holds it.
    pub in_mirrors: HashMap<Span, String>,
    /// A union that holds it, by the compiler's account.
    pub unions: HashMap<Span, String>,
}

impl Ties {
    /// Takes back the changes to the structs that are tied.
    pub fn apply(&self, plans: &mut [FilePlan<'_>]) {
        for Planned { span, outcome, .. } in plans.iter_mut().flat_map(|file| &mut file.structs) {
            if let Some(c_type) = self.mirrors.get(span) {
                *outcome = Err(obstacles::mirrors(c_type));
            } else if let Some(c_type) = self.in_mirrors.get(span) {
                *outcome = Err(obstacles::in_mirror(c_type));
            } else if let Some(union) = self.unions.get(span).filter(|_| outcome.is_ok()) {
                *outcome = Err(Obstacle::Meaning(obstacles::in_union(union)));
            }
        }
    }
}

struct Candidate<'a> {
    path: &'a str,
    span: &'a Span,
    layouts: Vec<&'a TypeDef>,
}

/// What to do with each struct that carries `#[reorder]` and has a better order.
pub fn plan<'a>(
    workspace: &Workspace,
    generated: &[PathBuf],
    inventories: &'a [Inventory],
    allow_meaning_change: bool,
) -> Result<Vec<FilePlan<'a>>> {
    let files = candidates(workspace.root(), inventories)?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let directories = generated.iter().map(PathBuf::as_path).chain([workspace.target_directory()]);
    let planner = Planner {
        uses: Uses::scan(workspace, files.keys().map(PathBuf::as_path))?,
        generated: directories
            .filter_map(|directory| ignore_not_found(dunce::canonicalize(directory)).transpose())
            .collect::<Result<_, _>>()?,
        allow_meaning_change,
    };
    files.into_iter().map(|(path, candidates)| planner.file(path, candidates)).collect()
}

fn candidates<'a>(
    root: &Path,
    inventories: &'a [Inventory],
) -> Result<BTreeMap<PathBuf, Vec<Candidate<'a>>>> {
    let mut files = BTreeMap::<PathBuf, BTreeMap<Position, Candidate<'a>>>::new();
    for inventory in inventories {
        for entry in &inventory.entries {
            let def = inventory.def(entry);
            let Some(span) = def.span.as_ref().filter(|_| def.policy.has_reorder) else { continue };
            let file = dunce::canonicalize(root.join(&span.file))
                .with_context(|| format!("couldn't find {span}"))?;
            let candidate = Candidate { path: &entry.path, span, layouts: Vec::new() };
            files.entry(file).or_default().entry(span.start).or_insert(candidate).layouts.push(def);
        }
    }
    let can_shrink = |candidate: &Candidate<'_>| {
        candidate.layouts.iter().any(|def| order::suggestion(def).is_some())
    };
    let files = files
        .into_iter()
        .map(|(file, structs)| (file, Vec::from_iter(structs.into_values().filter(can_shrink))));
    Ok(files.filter(|(_, structs)| !structs.is_empty()).collect())
}

struct Planner {
    uses: Uses,
    /// The directories that builds write to.
    generated: Vec<PathBuf>,
    allow_meaning_change: bool,
}

impl Planner {
    fn file<'a>(&self, path: PathBuf, candidates: Vec<Candidate<'a>>) -> Result<FilePlan<'a>> {
        let text = fs::read_to_string(&path)
            .with_context(|| format!("couldn't read {}", path.display()))?;
        let source = if self.generated.iter().any(|directory| path.starts_with(directory)) {
            Err("a build script writes its file".to_owned())
        } else if fs::metadata(&path)?.permissions().readonly() {
            Err("its file is read-only".to_owned())
        } else {
            SourceFile::parse(&text)
                .map_err(|error| format!("its file couldn't be parsed: {error}"))
        };
        let parsed = source.as_ref().map(|source| (source, source.outline()));
        let mut rewritten_to = 0;
        let mut change = |Candidate { span, layouts, .. }: &Candidate<'_>| {
            let (source, outline) =
                parsed.as_ref().map_err(|&reason| Obstacle::Firm(reason.clone()))?;
            let (fields, order) = obstacles::clear(
                outline.struct_at(span),
                layouts,
                &self.uses,
                self.allow_meaning_change,
            )?;
            let (bytes, replacement) = splice::reorder(&text, source, fields, &order);
            if bytes.start < rewritten_to {
                return Err(Obstacle::Firm("it lies inside another; run again for it".to_owned()));
            }
            rewritten_to = bytes.end;
            Ok(Change { bytes, replacement, order })
        };
        let planned = |candidate: Candidate<'a>| {
            let outcome = change(&candidate);
            Planned {
                path: candidate.path,
                span: candidate.span,
                layouts: candidate.layouts,
                outcome,
            }
        };
        let structs = candidates.into_iter().map(planned).collect();
        Ok(FilePlan { path, lines: Lines::new(text), structs })
    }
}
