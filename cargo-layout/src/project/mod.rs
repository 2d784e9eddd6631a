//! The user's workspace: what is selected, its saved settings, its source files and its past.

mod cargo_config;
mod declarations;
pub mod git;
mod hints;
mod invocation;
mod options;
mod revision;
mod rust_files;
mod settings;
mod source;
mod workspace;

pub use cargo_config::{CargoConfig, find_cargo_home};
pub use declarations::Declarations;
pub use invocation::Invocation;
pub use options::CargoOptions;
pub use revision::{BaselineLock, Checkout, Revision};
pub use rust_files::{read_lossily, rust_files};
pub use settings::{Budget, Output};
pub use source::{INERT_ATTRIBUTES, Members, SourceFile, tokenize};
pub use workspace::{Age, MANIFEST, Workspace, cargo, crate_of};

/// The target that this program itself was built for.
pub const HOST: &str = env!("HOST_TARGET");

/// Returns a value that differs between any two builds of this program.
pub fn identify_tool() -> std::io::Result<impl std::hash::Hash> {
    let executable = std::env::current_exe()?.metadata()?;
    Ok((env!("CARGO_PKG_VERSION"), executable.len(), executable.modified()?))
}
