//! `cargo layout doc`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};

use super::gather::{FactOptions, gather};
use super::warnings::{warn_of_failures, warn_of_omissions_or_no_types};
use crate::facts::{portable, shareable};
use crate::files::ignore_not_found;
use crate::model::{Crate, Inventory};
use crate::project::{CargoOptions, Output, Workspace};
use crate::render::site::{Page, Site, stem, without_places};
use crate::store::directory::{Change, Directory, Generated};
use crate::terminal;
use crate::words::count;

/// Stands for the package of the types from a header or an object file. No package has this name.
const NO_PACKAGE: &str = "(file)";
const REPORT: &str = "index.html";

#[derive(clap::Args)]
pub struct Options {
    /// Write nothing, and fail with a diff if the docs are stale
    #[arg(long)]
    check: bool,
    /// Where to write [default: layouts/ in the workspace's root]
    #[arg(long, value_name = "DIRECTORY")]
    out_dir: Option<PathBuf>,
    /// Write only these kinds of file
    #[arg(long, value_enum, value_name = "KINDS", value_delimiter = ',')]
    only: Vec<Output>,
    #[command(flatten)]
    facts: FactOptions,
}

/// One directory's worth of docs.
struct Job<'a> {
    workspace: Option<&'a Workspace>,
    inventories: &'a [Inventory],
    directory: Directory,
    packages: Vec<&'a str>,
    outputs: &'a [Output],
    in_rustdoc: &'a IncludedPages,
    /// What owns the pages of types that are in no crate.
    file: Crate,
}

pub fn run(cargo: CargoOptions, options: &Options) -> Result<()> {
    let (workspace, mut inventories) = gather(cargo, &options.facts, false)?;
    inventories.iter().for_each(warn_of_omissions_or_no_types);
    warn_of_failures(&inventories);
    let in_rustdoc =
        workspace.as_ref().map(|workspace| IncludedPages::read(workspace, &inventories));
    let in_rustdoc = in_rustdoc.transpose()?.unwrap_or_default();
    // The docs are shared, and must be the same on every machine.
    for Inventory { types, out_dirs, .. } in &mut inventories {
        // A span's path is relative if it is under the workspace root.
        let relative = workspace
            .iter()
            .flat_map(|workspace| out_dirs.iter().map(|path| portable(path, workspace.root())));
        let out_dirs = Vec::from_iter(relative.chain(out_dirs.iter().cloned()));
        types.spans_mut().for_each(|span| span.file = shareable(&span.file, &out_dirs));
    }
    let mut directories = BTreeMap::<PathBuf, Vec<&str>>::new();
    for (workspace, package) in workspace
        .iter()
        .flat_map(|workspace| workspace.selected().map(move |package| (workspace, &package.name)))
    {
        let path = options.out_dir.clone().or_else(|| workspace.settings.out_dir(package));
        directories
            .entry(path.unwrap_or_else(|| workspace.root().join("layouts")))
            .or_default()
            .push(package);
    }
    if workspace.is_none() {
        directories.insert(options.out_dir.clone().unwrap_or_else(|| "layouts".into()), Vec::new());
    }
    let files = options
        .facts
        .object
        .iter()
        .chain(&options.facts.c.header)
        .filter_map(|file| file.file_name());
    let file = Crate {
        package: NO_PACKAGE.to_owned(),
        name: files.map(|name| stem(&name.to_string_lossy())).collect::<Vec<_>>().join("+"),
    };
    let mut planned = Vec::new();
    for (path, packages) in directories {
        let saved = workspace.as_ref().and_then(|workspace| {
            packages.iter().find_map(|package| workspace.settings.only(package))
        });
        let outputs = Some(&*options.only).filter(|only| !only.is_empty()).or(saved).unwrap_or(&[
            Output::Markdown,
            Output::Svg,
            Output::Html,
        ]);
        let job = Job {
            workspace: workspace.as_ref(),
            inventories: &inventories,
            directory: Directory { path },
            packages,
            outputs,
            in_rustdoc: &in_rustdoc,
            file: file.clone(),
        };
        planned.push((job.changes()?, job.directory));
    }
    planned.iter().try_for_each(|(changes, directory)| {
        if options.check { check(directory, changes) } else { write(directory, changes) }
    })
}

impl Job<'_> {
    fn changes(&self) -> Result<Vec<Change>> {
        let site = Site::new(self.inventories, &|krate| self.packages.contains(&&*krate.package));
        let has = |output| self.outputs.contains(&output);
        let mut files = Vec::new();
        for page in &site.pages {
            let owner = page.entry.krate.as_ref().unwrap_or(&self.file);
            let mut add = |extension: &str, body| {
                files.push(Generated {
                    name: format!("{}.{extension}", page.stem()),
                    owner: Some(owner.clone()),
                    body,
                })
            };
            if has(Output::Markdown) {
                add("md", page.markdown(has(Output::Svg), self.in_rustdoc.has(page))?);
            }
            if has(Output::Svg) {
                add("svg", page.picture()?);
            }
        }
        let mut add_index =
            |name: &str, body| files.push(Generated { name: name.to_owned(), owner: None, body });
        if has(Output::Markdown) {
            add_index("index.md", site.index(has(Output::Html))?);
        }
        if has(Output::Html) {
            add_index(REPORT, site.html()?);
        }
        let stems = site.pages.iter().map(Page::stem).collect();
        let others = self.directory.others(&stems)?.into_iter();
        let removals = others.filter(|(owner, _)| self.rewrites(owner)).map(|(_, removal)| removal);
        self.directory.changes(removals.collect(), files)
    }

    /// Whether this run has all the pages that a crate should have.
    fn rewrites(&self, owner: &Crate) -> bool {
        match self.workspace {
            Some(workspace) => owner.package != NO_PACKAGE && workspace.covers(&owner.package),
            None => *owner == self.file,
        }
    }
}

/// The pages that their types' source files name, as `include_str!` does for rustdoc.
#[derive(Default)]
struct IncludedPages {
    /// By a type's path, the stems of all the pages that its file names.
    named: HashMap<String, Rc<HashSet<String>>>,
}

impl IncludedPages {
    fn read(workspace: &Workspace, inventories: &[Inventory]) -> Result<IncludedPages> {
        let read_stems = |file: &Path| {
            // A downloaded crate's file has a path that starts at its package, and includes no page.
            let text = ignore_not_found(std::fs::read_to_string(workspace.root().join(file)))
                .with_context(|| format!("couldn't read {}", file.display()))?;
            let words = text.iter().flat_map(|text| text.split(['"', '/']));
            let stems = words.filter_map(|word| word.strip_suffix(".md"));
            anyhow::Ok(Rc::new(stems.map(str::to_owned).collect()))
        };
        let mut by_file = HashMap::new();
        let mut named = HashMap::new();
        for (entry, def) in inventories.iter().flat_map(Inventory::defs) {
            let Some(span) = def.span.as_ref().filter(|_| entry.is_listed()) else { continue };
            if !by_file.contains_key(&span.file) {
                by_file.insert(&span.file, read_stems(&span.file)?);
            }
            named.insert(entry.path.clone(), Rc::clone(&by_file[&span.file]));
        }
        Ok(IncludedPages { named })
    }

    fn has(&self, page: &Page<'_>) -> bool {
        self.named.get(page.path()).is_some_and(|stems| stems.contains(page.stem()))
    }
}

fn check(directory: &Directory, changes: &[Change]) -> Result<()> {
    let path = directory.path.display();
    // A comment above a type changes no layout, so it mustn't fail a check.
    let only_moves_types = |Change { name, old, new }: &&Change| {
        name == REPORT
            && new.as_deref().is_some_and(|new| without_places(new) == without_places(old))
    };
    let (moves, changes): (Vec<_>, Vec<_>) = changes.iter().partition(only_moves_types);
    if changes.is_empty() {
        let but = if moves.is_empty() { "" } else { ", but for the report's line numbers" };
        terminal::status("Fresh", format_args!("{path}{but}"));
        return Ok(());
    }
    // The pictures and the HTML repeat the Markdown, less readably.
    let has_markdown = changes.iter().any(|change| change.name.ends_with(".md"));
    let describe = |Change { name, old, new }: &Change| match name.ends_with(".md") || !has_markdown
    {
        true => terminal::diff(name, old, new.as_deref().unwrap_or_default()),
        false => format!("{name} is stale too\n"),
    };
    terminal::result(&changes.iter().copied().map(describe).collect::<String>())?;
    bail!(
        "the docs in {path} are stale ({}); run the same command without --check",
        count(changes.len(), "file")
    )
}

fn write(directory: &Directory, changes: &[Change]) -> Result<()> {
    directory.apply(changes)?;
    terminal::status(
        "Generated",
        format_args!("{} ({} changed)", directory.path.display(), count(changes.len(), "file")),
    );
    Ok(())
}
