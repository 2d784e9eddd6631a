//! The formats of `cargo layout check`, one to a file.

mod cargo_json;
mod github;
mod human;
mod sarif;
mod sources;

pub use cargo_json::cargo_json;
pub use github::github;
pub use human::human;
pub use sarif::sarif;
pub use sources::Sources;
