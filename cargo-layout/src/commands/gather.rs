//! Choosing the source of facts for `show`, `doc` and `diff`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use layout_core::Allocator;

use super::messages::Messages;
use crate::facts::{self, Headers};
use crate::model::Inventory;
use crate::project::{CargoOptions, Workspace};
use crate::rewrite::recover_interrupted_fix;

/// Where the layouts come from.
#[derive(clap::Args, Default, PartialEq)]
pub struct FactOptions {
    /// Every type, from debug info; implied where no type has the derive
    #[arg(long, conflicts_with_all = ["object", "header"])]
    pub all_types: bool,
    /// Also other crates' types that are made of yours, such as `Result<Frame, Error>`; implies --all-types
    #[arg(long, conflicts_with_all = ["object", "header"])]
    pub foreign: bool,
    /// The types in this binary, library or object file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["header", "target"])]
    pub object: Option<PathBuf>,
    #[command(flatten)]
    pub c: HeaderOptions,
    /// The allocator for heap blocks [default: the target's own, where it is modelled]
    #[arg(long, value_parser = allocator_parser())]
    pub allocator: Option<Allocator>,
}

#[derive(clap::Args, Default, PartialEq)]
pub struct HeaderOptions {
    /// A C header, by its path or as `#include <..>` has it; repeat it for several
    #[arg(long, value_name = "FILE")]
    pub header: Vec<PathBuf>,
    /// An option for the C compiler, such as -Iinclude; repeat it for several
    #[arg(long, value_name = "FLAG", allow_hyphen_values = true)]
    pub c_flag: Vec<String>,
}

fn allocator_parser() -> impl TypedValueParser<Value = Allocator> {
    PossibleValuesParser::new(Allocator::ALL.map(Allocator::name)).try_map(|name| {
        Allocator::ALL.into_iter().find(|known| known.name() == name).ok_or("no such model")
    })
}

/// Opens the workspace that `options` select, after restoring the files of any `fix` that was killed.
pub fn open_workspace(options: CargoOptions) -> Result<Workspace> {
    let workspace = Workspace::open(options)?;
    recover_interrupted_fix(workspace.root())?;
    Ok(workspace)
}

/// Like `open_workspace`, but fails after restoring files: a check must not pass on other source than it was given.
pub fn open_workspace_for_check(options: CargoOptions) -> Result<Workspace> {
    let workspace = Workspace::open(options)?;
    anyhow::ensure!(
        !recover_interrupted_fix(workspace.root())?,
        "the source changed when those files were restored; review it, and run the command again"
    );
    Ok(workspace)
}

/// One inventory for each target, and the workspace unless the facts come from a file.
pub fn gather(
    cargo: CargoOptions,
    options: &FactOptions,
    needs_debug_info: bool,
) -> Result<(Option<Workspace>, Vec<Inventory>)> {
    ensure!(options.c.c_flag.is_empty() || !options.c.header.is_empty(), "--c-flag needs --header");
    let (workspace, mut inventories) = if let Some(file) = &options.object {
        (None, vec![facts::object(file)?])
    } else if !options.c.header.is_empty() {
        let targets = cargo.targets_or_host();
        let headers = given_headers(&options.c);
        (None, targets.map(|target| facts::c_header(&headers, target)).collect::<Result<_>>()?)
    } else {
        let workspace = open_workspace(cargo)?;
        let inventories =
            load_inventories(&workspace, options.all_types || needs_debug_info, options.foreign)?;
        (Some(workspace), inventories)
    };
    for inventory in &mut inventories {
        inventory.machine.allocator = options.allocator.or(inventory.machine.allocator);
    }
    Ok((workspace, inventories))
}

fn load_inventories(
    workspace: &Workspace,
    all_types: bool,
    foreign: bool,
) -> Result<Vec<Inventory>> {
    let mut inventories = match all_types || foreign {
        true => facts::all_types(workspace, &mut Messages::Shown)?,
        false => facts::derived_or_all_types(workspace, &mut Messages::Shown)?,
    };
    if foreign {
        inventories.iter_mut().for_each(Inventory::list_foreign);
    }
    Ok(inventories)
}

pub fn given_headers(options: &HeaderOptions) -> Headers {
    Headers { files: options.header.clone(), flags: options.c_flag.clone(), directory: ".".into() }
}
