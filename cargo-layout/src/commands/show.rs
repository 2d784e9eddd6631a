//! `cargo layout` and `cargo layout NAME..`.

use std::io::IsTerminal;

use anyhow::Result;

use super::gather::{FactOptions, gather};
use super::warnings::warn_of_omissions_or_no_types;
use crate::analysis::advice::Adviser;
use crate::analysis::lookup;
use crate::analysis::select::{self, Sort};
use crate::model::{Entry, Inventory, Kind};
use crate::project::CargoOptions;
use crate::render::list::{self, List};
use crate::render::{json, text};
use crate::terminal;

/// A list on a terminal stops here, so that its top stays in view.
const SCREEN: usize = 40;

#[derive(clap::Args, Default, PartialEq)]
pub struct Options {
    /// Print these types' full tables; a name, or the end of a path such as net::Packet
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print full tables, with nested types expanded
    #[arg(long)]
    expand: bool,
    /// List only this kind of type; repeat it for several
    #[arg(long, value_enum)]
    kind: Vec<Kind>,
    /// What to put first [default: impact]
    #[arg(long, value_enum, value_name = "KEY")]
    sort: Option<Sort>,
    /// Show only the first N types, or with 0 all of them [default: all, but 40 on a terminal]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    facts: FactOptions,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(cargo: CargoOptions, options: &Options) -> Result<()> {
    let needs_debug_info = options.kind.iter().any(|kind| kind.is_generated());
    let (_, inventories) = gather(cargo, &options.facts, needs_debug_info)?;
    options.names.iter().try_for_each(|name| lookup::require_known(name, &inventories))?;
    let mut sections: Vec<_> =
        inventories.iter().map(|inventory| section(inventory, options)).collect::<Result<_>>()?;
    sections.retain(|section| !section.is_empty());
    terminal::result(&sections.join(if options.format == Format::Json { "" } else { "\n" }))?;
    // The process ends here, and freeing a large binary's types would take a tenth of its time.
    std::mem::forget(inventories);
    Ok(())
}

/// What is printed for one target.
fn section(inventory: &Inventory, options: &Options) -> Result<String> {
    let adviser = &Adviser::new(inventory);
    let sort = options.sort.or(options.names.is_empty().then_some(Sort::Impact));
    let mut entries = chosen(inventory, options);
    if let Some(sort) = sort {
        entries = select::sorted(adviser, entries, sort);
    }
    let total = entries.len();
    let is_list = options.format == Format::Text && options.names.is_empty() && !options.expand;
    let top = options.top.or((is_list && std::io::stdout().is_terminal()).then_some(SCREEN));
    let shown = select::take_first(
        inventory,
        &mut entries,
        sort,
        top.filter(|&top| top > 0).unwrap_or(total),
    );
    Ok(match options.format {
        Format::Json => json::document(adviser, &shown)?,
        Format::Text if total == 0 => list::failures(inventory),
        Format::Text if is_list => {
            let screens = select::screens(inventory, shown, sort, SCREEN);
            let shows_padding = sort == Some(Sort::Padding);
            List { adviser, screens, total, shows_padding }.text()
        }
        Format::Text => text::tables(adviser, &shown, options.expand),
    })
}

fn chosen<'a>(inventory: &'a Inventory, options: &Options) -> Vec<&'a Entry> {
    let mut entries = if options.names.is_empty() {
        warn_of_omissions_or_no_types(inventory);
        inventory.entries.iter().filter(|entry| entry.is_listed()).collect()
    } else {
        inventory.describe_failed_gaps(|_| true).for_each(terminal::warning);
        let left_out = options.names.iter().flat_map(|name| lookup::left_out(inventory, name));
        left_out.filter(|left_out| left_out.is_listed).for_each(terminal::warning);
        lookup::named(inventory, &options.names)
    };
    if !options.kind.is_empty() && !entries.is_empty() {
        entries.retain(|entry| options.kind.contains(&inventory.def(entry).kind));
        if entries.is_empty() {
            terminal::warning("none of the types is of that kind");
        }
    }
    entries
}
