//! One module for each command, and others for what several share.

mod budgets;
pub mod check;
pub mod diff;
pub mod doc;
mod drifts;
pub mod fix;
mod gather;
mod headers;
pub mod lock;
mod messages;
mod revision;
mod rules;
pub mod show;
mod warnings;

pub use gather::{open_workspace, open_workspace_for_check};
