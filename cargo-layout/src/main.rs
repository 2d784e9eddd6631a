//! `cargo layout`: lists, documents, locks, checks and reorders layouts.
//!
//! Data runs one way: `facts`, `model`, `analysis`, `render`. `docs/architecture.md` has the rest.

#![forbid(unsafe_code)]

mod analysis;
mod cli;
mod commands;
mod facts;
mod files;
mod hash;
mod logging;
mod model;
mod project;
mod render;
mod rewrite;
#[cfg(test)]
mod samples;
mod store;
mod terminal;
mod threads;
mod words;

use std::process::ExitCode;

/// A binary's types are millions of small blocks. With glibc's allocator, reading them takes
/// a sixth longer.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = logging::initialize().and_then(|()| match facts::wrapper::is_active() {
        true => facts::wrapper::run(analysis::verify_size_model),
        false => cli::run(),
    });
    outcome.unwrap_or_else(|error| {
        terminal::error(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}
