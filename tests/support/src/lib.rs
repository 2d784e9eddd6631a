//! Temporary packages and generated sources for the tests and benchmarks.

pub mod downloaded;
pub mod faults;
pub mod kvm;
mod lanes;
pub mod measure;
mod project;
pub mod random;
mod run;
pub mod synthetic;

pub use project::{Project, repository, toolchain};
pub use run::Run;

/// The derive, by a path that needs no import.
pub const DERIVE: &str = "#[derive(layout_report::LayoutReport)]";
