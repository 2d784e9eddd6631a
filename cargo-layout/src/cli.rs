//! The command line. Each command's own options stand beside it.

use std::process::ExitCode;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{
    check, diff, doc, fix, lock, open_workspace, open_workspace_for_check, show,
};
use crate::project::CargoOptions;
use crate::terminal;

/// Check, shrink and document the memory layout of types
#[derive(Parser)]
#[command(
    name = "cargo-layout",
    bin_name = "cargo layout",
    version,
    disable_help_subcommand = true,
    override_usage = "cargo layout [OPTIONS] [NAME]...\n       cargo layout <COMMAND> [OPTIONS]",
    help_template = "{about}\n\n{usage-heading} {usage}\n{before-help}{all-args}"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    show: show::Options,
    #[command(flatten)]
    cargo: CargoOptions,
}

#[derive(Subcommand)]
enum Command {
    /// Report broken rules, exceeded budgets, and differences from C headers or layout.lock
    Check(check::Options),
    /// Reorder the structs that carry `#[reorder]`
    Fix(fix::Options),
    /// Record the layouts of the types with the derive in layout.lock, or check against it
    Lock(lock::Options),
    /// Show what grew since a Git revision, or between two binaries, and why
    Diff(diff::Options),
    /// Write Markdown pages, SVG pictures and an HTML report
    Doc(doc::Options),
}

/// A row of the help.
enum Use {
    Command(&'static str),
    /// What to type, and what that does.
    Other(&'static str, &'static str),
}

const JOBS: [(&str, &[Use]); 3] = [
    ("Fail the build on a wrong layout", &[Use::Command("check")]),
    (
        "Find what to shrink",
        &[
            Use::Other("(no command)", "List types and futures, with what to shrink first"),
            Use::Other("<NAME>", "Show one type's fields and padding, and how to shrink it"),
            Use::Command("fix"),
        ],
    ),
    (
        "Keep a layout in step with C and with its past",
        &[
            Use::Other("check --header", "Compare Rust types with the C types of a header"),
            Use::Command("lock"),
            Use::Command("diff"),
            Use::Command("doc"),
        ],
    ),
];

/// clap can't group subcommands, so `JOBS` takes the place of its list of them.
fn command() -> clap::Command {
    let command = Cli::command();
    let header = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let row = |row: &Use| {
        let (words, about) = match *row {
            Use::Command(name) => {
                let about = command.find_subcommand(name).and_then(clap::Command::get_about);
                (name, about.expect("each row of `JOBS` is a command").to_string())
            }
            Use::Other(words, about) => (words, about.to_owned()),
        };
        format!("\n  {literal}{words:14}{literal:#}  {about}")
    };
    let jobs = JOBS.map(|(job, rows)| {
        format!("\n{header}{job}:{header:#}{}", rows.iter().map(row).collect::<String>())
    });
    command.before_help(jobs.join("\n")).mut_subcommands(|command| command.hide(true))
}

impl Cli {
    fn from_arguments() -> Cli {
        // Cargo passes the subcommand's own name first.
        let arguments =
            std::env::args_os().enumerate().filter(|(index, word)| *index != 1 || word != "layout");
        let matches = command().get_matches_from(arguments.map(|(_, word)| word));
        let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if cli.command.is_some() && cli.show != show::Options::default() {
            let message = "put a subcommand first; what stands before it is for listing";
            command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        cli
    }
}

pub fn run() -> Result<ExitCode> {
    let Cli { command, show, cargo } = Cli::from_arguments();
    terminal::set_up(cargo.color, cargo.quiet);
    match command {
        None => show::run(cargo, &show)?,
        Some(Command::Doc(options)) => doc::run(cargo, &options)?,
        Some(Command::Diff(options)) => diff::run(cargo, &options)?,
        Some(Command::Lock(options)) => lock::run(&open_workspace_for_check(cargo)?, &options)?,
        Some(Command::Fix(options)) => fix::run(&open_workspace(cargo)?, &options)?,
        Some(Command::Check(options)) => return check::run(cargo, &options),
    }
    Ok(ExitCode::SUCCESS)
}

#[test]
fn no_short_name_is_taken_for_a_command() {
    let cli = Cli::command();
    let commands =
        std::collections::BTreeSet::from_iter(cli.get_subcommands().map(clap::Command::get_name));
    assert_eq!(commands, crate::analysis::short_names::COMMANDS.into());
}

#[test]
fn the_help_has_each_command_once_under_a_job() {
    let help = command().render_help().to_string();
    let (jobs, _) = help.split_once("Arguments:").unwrap();
    for subcommand in command().get_subcommands() {
        let about = subcommand.get_about().unwrap().to_string();
        let rows: Vec<_> = jobs.lines().filter(|line| line.ends_with(&about)).collect();
        assert!(rows.len() == 1 && rows[0].trim().starts_with(subcommand.get_name()), "{help}");
    }
    assert_eq!(jobs.lines().filter(|line| line.ends_with(':')).count(), 3, "{help}");
}
