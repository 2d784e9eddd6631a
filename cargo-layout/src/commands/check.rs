//! `cargo layout check`.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::gather::{HeaderOptions, open_workspace_for_check};
use super::messages::Messages;
use super::warnings::warn_of_omissions;
use super::{budgets, drifts, headers, rules};
use crate::facts::{self, Build};
use crate::model::{Diagnostic, Inventory, LOCK_FILE, Severity, Span};
use crate::project::{CargoConfig, CargoOptions, MANIFEST, Workspace};
use crate::render::diagnostics::{self as formats, Sources};
use crate::rewrite::{Ties, plan};
use crate::store::lock_file;
use crate::terminal;
use crate::words::{count, listed};

#[derive(clap::Args)]
pub struct Options {
    /// How to print the findings
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    message_format: MessageFormat,
    #[command(flatten)]
    c: HeaderOptions,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum MessageFormat {
    /// As rustc prints them
    #[default]
    Human,
    /// As Cargo's own JSON, with the compiler's messages too
    Json,
    /// As annotations for GitHub Actions
    Github,
    /// As SARIF 2.1.0
    Sarif,
}

struct Coverage {
    layouts: usize,
    notes: Vec<String>,
}

pub fn run(cargo: CargoOptions, options: &Options) -> Result<ExitCode> {
    let format = options.message_format;
    let manifest = cargo.manifest_path.clone().unwrap_or_else(|| MANIFEST.into());
    let mut diagnostics = Vec::new();
    let (workspace, outcome) = match open_workspace_for_check(cargo) {
        Ok(workspace) => {
            let outcome = find(&workspace, options, &mut diagnostics);
            (Some(workspace), outcome)
        }
        Err(error) => (None, Err(error)),
    };
    if format != MessageFormat::Human {
        // A reader of a machine's format must not take a run that stopped for a clean one.
        diagnostics.extend(outcome.as_ref().err().map(of_stop));
        // Editors drop a finding that has no place, and GitHub the whole report.
        for diagnostic in &mut diagnostics {
            diagnostic.span.get_or_insert_with(|| Span::line(MANIFEST.into(), 1));
        }
    }
    let root: PathBuf = match &workspace {
        Some(workspace) => workspace.root().to_owned(),
        None => std::path::absolute(manifest)?.with_file_name(""),
    };
    let sources = Sources::read(&root, &diagnostics);
    let errors =
        diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    terminal::result(&match format {
        MessageFormat::Human => formats::human(&diagnostics, &sources),
        MessageFormat::Json => {
            formats::cargo_json(&diagnostics, &sources, workspace.as_ref(), errors == 0)
        }
        MessageFormat::Github => formats::github(&diagnostics, &sources),
        MessageFormat::Sarif => formats::sarif(&diagnostics, &sources),
    })?;
    let Coverage { layouts, notes } = outcome?;
    notes.iter().for_each(terminal::note);
    let totals =
        format!("{} and {}", count(errors, "error"), count(diagnostics.len() - errors, "warning"));
    if errors > 0 {
        terminal::error(format_args!("the layouts have {totals}"));
        return Ok(ExitCode::FAILURE);
    }
    terminal::status(
        "Checked",
        format_args!("{}, with {totals}", count(layouts, "derived layout")),
    );
    Ok(ExitCode::SUCCESS)
}

fn find(
    workspace: &Workspace,
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Coverage> {
    let mut messages = match options.message_format {
        MessageFormat::Human => Messages::Shown,
        MessageFormat::Json => Messages::Forwarded(HashSet::new()),
        MessageFormat::Github | MessageFormat::Sarif => Messages::Kept(diagnostics),
    };
    let has_debug_info =
        headers::are_given(workspace, &options.c)? && facts::any_has_dwarf(workspace);
    let mut build = match has_debug_info {
        true => Build::with_debug_info(workspace, &mut messages)?,
        false => Build::check(workspace, &mut messages)?,
    };
    let asked_for = facts::derived(&build)?;
    let mirrors = build.require_code().and_then(|()| headers::check(workspace, &options.c, &build));
    let budgets =
        budgets::check(workspace, &asked_for, has_debug_info.then_some(&build), &mut messages);
    let tests = build.add_tests(workspace, &mut messages).context(
        "the rules under `cfg(test)` can't be checked; to leave them out, pass --lib or --bins, or set `test = false` on the crate",
    );
    if CargoConfig::load(&workspace.options.config)?.denies_warnings() {
        diagnostics.extend(build.deny_warnings());
    }
    let mut with_tests = facts::derived(&build)?;
    with_tests.iter().for_each(warn_of_omissions);
    let mut plans = plan(workspace, &build.generated, &with_tests, false)?;
    if !plans.is_empty() {
        match ties(workspace, options, &build, mirrors.as_ref().ok()) {
            Some(ties) => ties.apply(&mut plans),
            None => plans.clear(),
        }
    }
    diagnostics.extend(rules::diagnostics(&with_tests, &facts::unlisted_failures(&build)?, &plans));
    tests?;
    let layouts = with_tests.iter().map(|inventory| inventory.entries.len()).sum();
    let mut notes = Vec::from_iter(untested(&workspace.options, &with_tests));
    match lock_file::read(workspace.root())? {
        None => terminal::status("Skipped", format_args!("{LOCK_FILE}, as there is none")),
        Some(stored) if stored.values().any(|locked| locked.made_with.tests) => {
            drifts::drop_unlocked_tests(&mut with_tests, &asked_for, &stored);
            diagnostics.extend(drifts::check(workspace, &stored, &with_tests)?);
        }
        Some(stored) => diagnostics.extend(drifts::check(workspace, &stored, &asked_for)?),
    }
    let budgets = budgets?;
    diagnostics.extend(budgets.diagnostics);
    notes.extend(budgets.notes);
    let mirrors = mirrors?;
    diagnostics.extend(mirrors.diagnostics);
    notes.extend(mirrors.summary);
    Ok(Coverage { layouts, notes })
}

/// The mirrors of the given headers and of the saved ones, or `None` if those couldn't be compiled.
fn ties(
    workspace: &Workspace,
    options: &Options,
    build: &Build,
    checked: Option<&headers::Mirrors>,
) -> Option<Ties> {
    let mut mirrors = checked?.mirrored.clone();
    if !options.c.header.is_empty() {
        let saved = headers::check(workspace, &HeaderOptions::default(), build);
        let saved = saved.inspect_err(|error| log::warn!("no edit is suggested: {error:#}"));
        mirrors.extend(saved.ok()?.mirrored);
    }
    Some(Ties { mirrors, ..Ties::default() })
}

/// Says which crates weren't checked under `cfg(test)`.
fn untested(options: &CargoOptions, inventories: &[Inventory]) -> Option<String> {
    let mut names = BTreeSet::new();
    for inventory in inventories {
        let plain = inventory
            .crates
            .iter()
            .filter(|(krate, made_with)| !made_with.tests && !krate.is_example());
        names.extend(plain.map(|(krate, _)| {
            format!("`{}` ({}) on {}", krate.package, krate.name, inventory.target)
        }));
    }
    let hint = if options.all_targets {
        ""
    } else {
        "; --all-targets adds those of crates that have tests"
    };
    (!names.is_empty()).then(|| {
        format!("rules under `cfg(test)` were left out for {}{hint}", listed(names.into_iter()))
    })
}

fn of_stop(error: &anyhow::Error) -> Diagnostic {
    let span = error.downcast_ref::<lock_file::Unusable>().map(|_| Span::line(LOCK_FILE.into(), 1));
    Diagnostic::error("cargo_layout", format!("{error:#}"), span)
}
