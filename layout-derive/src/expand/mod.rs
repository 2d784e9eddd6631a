//! The expansion. `docs/architecture.md` shows one with comments.
//!
//! Every item, call and token in it is paid for in each build of each user, so the common case is
//! kept to one anonymous constant round one impl.

mod assertion;
mod check;
mod denial;
mod derive;
mod description;
mod dump;
mod form;
mod mirror;
mod mode;
mod nesting;
mod offsets;
mod probes;
mod record;
mod reorder;
mod rules;
mod scope;
mod subject;
mod syntax;
mod texts;

pub use assertion::assertion;
pub use derive::{item, placeholder};
