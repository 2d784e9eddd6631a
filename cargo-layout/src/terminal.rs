//! Results go to stdout and everything else to stderr, in Cargo's style.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WASTE: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_up(color: clap::ColorChoice, quiet: bool) {
    QUIET.store(quiet, Ordering::Relaxed);
    match color {
        clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
        clap::ColorChoice::Always => anstream::ColorChoice::Always,
        clap::ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
}

/// A reader that has seen enough is no failure, and mustn't hide a check's own.
pub fn result(text: &str) -> std::io::Result<()> {
    let mut stdout = anstream::stdout();
    // Left to strip the styles itself, the stream would make a system call for each line.
    let outcome = match stdout.current_choice() {
        anstream::ColorChoice::Never => stdout.write_all(strip_str(text).to_string().as_bytes()),
        _ => stdout.write_all(text.as_bytes()),
    };
    match outcome {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

pub fn diagnostic(text: impl Display) {
    // There is nowhere left to report a failure of stderr.
    let _ = write!(anstream::stderr(), "{text}");
}

fn labelled(style: Style, label: &str, message: impl Display) {
    let style = style.bold();
    diagnostic(format_args!("{style}{label}{style:#} {message}\n"));
}

pub fn error(message: impl Display) {
    labelled(BAD, "error:", message);
}

pub fn warning(message: impl Display) {
    labelled(WASTE, "warning:", message);
}

pub fn note(message: impl Display) {
    labelled(BOLD, "note:", message);
}

pub fn status(verb: &str, message: impl Display) {
    if !QUIET.load(Ordering::Relaxed) {
        labelled(GOOD, &format!("{verb:>12}"), message);
    }
}

/// A unified diff that `patch` accepts once the colour is off.
pub fn diff(name: &str, old: &str, new: &str) -> String {
    let diff = similar::TextDiff::from_lines(old, new);
    let text = diff.unified_diff().header(&format!("a/{name}"), &format!("b/{name}")).to_string();
    let paint = |line: &str| match line.as_bytes()[0] {
        b'+' => format!("{GOOD}{line}{GOOD:#}"),
        b'-' => format!("{BAD}{line}{BAD:#}"),
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(paint).collect()
}
