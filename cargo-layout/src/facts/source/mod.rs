//! What a crate's source says that its debug info doesn't: where each type is written, its `repr`
//! and its doc comment.
//!
//! The wrapper builds an `Index` beside the compiler, and `locate` later matches debug info to it.

mod attributes;
mod cfg;
mod describe;
mod index;
mod instances;
mod locate;
mod macros;
mod modules;
mod states;
#[cfg(test)]
mod tests;
mod walk;

pub use cfg::Cfg;
pub use index::{Exports, Index, Probe};
pub use locate::{Locator, Sighting};
pub use modules::Files;
pub use walk::{Compilation, walk};
