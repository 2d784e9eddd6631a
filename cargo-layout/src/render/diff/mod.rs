//! What `cargo layout diff` prints. `report` chooses the lines, for the terminal and for Markdown alike.

mod gaps;
mod json;
mod reasons;
mod report;

use std::fmt::Write;

pub use self::json::json;
pub use self::report::Report;
use self::report::{Item, Line};
use super::fit::COLUMNS;
use super::site::markup;
use crate::analysis::growth::Direction;
use crate::terminal::{BAD, DIM, GOOD, WASTE};

const INDENT: &str = "    ";
/// A page wraps its lines, so this only keeps a comment short.
const MARKDOWN_COLUMNS: usize = 300;

impl Report<'_> {
    pub fn text(&self) -> String {
        let mut text = String::new();
        let fitted = |line: &Line, indent: &str| self.fitted(line, COLUMNS - indent.len());
        for section in self.sections() {
            let style = match section.direction {
                Direction::Grew => BAD,
                Direction::Moved => WASTE,
                Direction::Shrank => GOOD,
            };
            for Item { headline, beneath } in &section.items {
                let _ = writeln!(text, "{style}{}{style:#}", fitted(headline, ""));
                for line in beneath {
                    let _ = writeln!(text, "{INDENT}{}", fitted(line, INDENT));
                }
            }
            text.extend(section.rest.map(|line| fitted(&line, "") + "\n"));
            text += "\n";
        }
        text.extend(self.added_and_removed().iter().map(|line| fitted(line, "") + "\n"));
        for line in self.summary() {
            let _ = writeln!(text, "{DIM}{line}{DIM:#}");
        }
        text
    }

    pub fn markdown(&self) -> String {
        let sentence = |line: &Line| markup::sentence(&self.fitted(line, MARKDOWN_COLUMNS));
        let mut text = format!("### Layouts on {}\n\n", markup::code(self.comparison.target()));
        for line in self.summary() {
            let _ = writeln!(text, "{}\n", markup::sentence(&crate::words::sentence(&line)));
        }
        for section in self.sections() {
            let heading = match section.direction {
                Direction::Grew => "Grew",
                Direction::Moved => "Moved",
                Direction::Shrank => "Shrank",
            };
            let _ = writeln!(text, "#### {heading}\n");
            for Item { headline, beneath } in &section.items {
                let _ = writeln!(text, "- {}", sentence(headline));
                text.extend(beneath.iter().map(|line| format!("  - {}\n", sentence(line))));
            }
            text.extend(section.rest.map(|line| format!("- {}\n", sentence(&line))));
            text += "\n";
        }
        let others = self.added_and_removed();
        if !others.is_empty() {
            text += "#### Added and removed\n\n";
            text.extend(others.iter().map(|line| format!("- {}\n", sentence(line))));
        }
        text.trim_end().to_owned() + "\n"
    }
}
