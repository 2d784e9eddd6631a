//! Getting facts out of the compiler, with no link step and no code run.
//!
//! `cargo check` runs with this program wrapped round rustc for the workspace's own crates. Cargo
//! keeps those results apart from the user's, and shares everything else.

mod build;
mod findings;
mod messages;
mod texts;
mod units;
pub mod wrapper;

pub use build::Build;
pub use findings::{Reach, Reported};
pub use messages::{Listener, compiler_error};
pub use texts::{Texts, TextsById};
pub use units::Unit;
