//! `cargo layout diff`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::gather::open_workspace_for_check;
use super::revision::capture_snapshots;
use crate::analysis::diff::Both;
use crate::analysis::growth::{self, Comparison, Scope};
use crate::facts;
use crate::model::{Kind, Snapshot};
use crate::project::{CargoOptions, Revision, Workspace};
use crate::render::diff::{Report, json};
use crate::terminal;
use crate::words::{count, listed};

#[derive(clap::Args)]
pub struct Options {
    /// The Git revision to compare the working tree with
    #[arg(value_name = "REV", default_value = "HEAD", conflicts_with = "object")]
    revision: String,
    /// Fail on an MSVC target, where only the types with the derive can be compared
    #[arg(long, conflicts_with = "object")]
    all_types: bool,
    /// Also other crates' types that are made of yours; implies --all-types
    #[arg(long, conflicts_with = "object")]
    foreign: bool,
    /// A binary, library or object file; give the old one and then the new one
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    object: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 if any type grew by more than N bytes, or couldn't be compared
    #[arg(long, value_name = "N")]
    max_growth: Option<usize>,
    /// Report only this kind of type; repeat it for several
    #[arg(long, value_enum)]
    kind: Vec<Kind>,
    /// Explain the first N causes, or with 0 show everything [default: one screen]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    /// For a comment on a pull request
    Markdown,
    Json,
}

/// What is compared.
struct Sides {
    /// What the old side is, as a sentence has it.
    baseline: String,
    targets: Vec<Both<Snapshot>>,
}

impl Sides {
    fn compare(&self, kinds: &[Kind]) -> Vec<Comparison<'_>> {
        let scope = Scope { kinds };
        self.targets.iter().map(|snapshots| growth::compare(snapshots.as_ref(), scope)).collect()
    }
}

pub fn run(cargo: CargoOptions, options: &Options) -> Result<()> {
    let sides = match &*options.object {
        [] => of_revision(&open_workspace_for_check(cargo)?, options)?,
        [old, new] => of_objects(Both { old, new })?,
        _ => bail!("give --object twice: the old file, and then the new one"),
    };
    let comparisons = sides.compare(&options.kind);
    let mut sections = Vec::new();
    for comparison in &comparisons {
        let report = Report { comparison, baseline: &sides.baseline, top: options.top };
        sections.push(match options.format {
            Format::Text => report.text(),
            Format::Markdown => report.markdown(),
            Format::Json => json(comparison, &sides.baseline)?,
        });
    }
    terminal::result(&sections.join(if options.format == Format::Json { "" } else { "\n" }))?;
    let verdict = options.max_growth.map_or(Ok(()), |limit| {
        require_within(limit, &comparisons).and_then(|()| require_complete(&sides))
    });
    // The process ends here, and two large binaries' types take long to free.
    std::mem::forget(sides);
    verdict
}

fn of_revision(workspace: &Workspace, options: &Options) -> Result<Sides> {
    let revision = &Revision::find(workspace.root(), &options.revision)?;
    let needs_debug_info =
        options.all_types || options.foreign || options.kind.iter().any(|kind| kind.is_generated());
    if needs_debug_info {
        facts::require_dwarf_for(workspace)?;
    }
    let targets = capture_snapshots(workspace, revision, options.foreign)?;
    for Both { new, .. } in &targets {
        let result = facts::require_dwarf(&new.target);
        if needs_debug_info {
            result?;
        } else if new.types.is_empty() {
            result.context("no type has the derive, so `diff` implies --all-types")?;
        }
    }
    Ok(Sides { baseline: revision.described(), targets })
}

fn of_objects(files: Both<&PathBuf>) -> Result<Sides> {
    let read = |file: &Path| -> Result<Snapshot> {
        let inventory = facts::object(file)?;
        let snapshot = growth::snapshot(&inventory);
        std::mem::forget(inventory);
        Ok(snapshot)
    };
    let (old, new) = rayon::join(|| read(files.old), || read(files.new));
    Ok(Sides {
        baseline: format!("`{}`", files.old.display()),
        targets: vec![Both { old: old?, new: new? }],
    })
}

/// Fails if a failure of extraction on either side may hide a type that grew.
fn require_complete(sides: &Sides) -> Result<()> {
    for Both { old, new } in &sides.targets {
        for (snapshot, prefix) in [(new, String::new()), (old, format!("in {}, ", sides.baseline))]
        {
            if let Some(failure) = snapshot.blind_spots.iter().find(|spot| spot.is_failure()) {
                bail!("--max-growth can't be checked on {}: {prefix}{failure}", new.target);
            }
        }
    }
    Ok(())
}

fn require_within(limit: usize, comparisons: &[Comparison<'_>]) -> Result<()> {
    let changes = comparisons.iter().flat_map(|comparison| &comparison.changes);
    let mut over: Vec<_> =
        changes.filter(|change| change.is_in_scope && change.growth() > limit).collect();
    over.sort_by_key(|change| (std::cmp::Reverse(change.growth()), &change.outlines.new.path));
    over.dedup_by_key(|change| &change.outlines.new.path);
    let named =
        over.iter().map(|change| format!("`{}` by {}", change.outlines.new.label, change.growth()));
    ensure!(
        over.is_empty(),
        "{} grew by more than {}: {}",
        count(over.len(), "type"),
        count(limit, "byte"),
        listed(named)
    );
    Ok(())
}
