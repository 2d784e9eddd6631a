//! Reordering structs in the user's source: what to change, and what stands in the way.

mod apply;
pub mod git;
mod journal;
mod obstacles;
mod plan;
mod splice;
mod uses;

pub use apply::{Rewrite, apply};
pub use journal::recover_interrupted_fix;
pub use plan::{FilePlan, Planned, Ties, plan};
