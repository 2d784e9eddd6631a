//! The model and its analysis as text, JSON, diagnostics and a site.

pub mod diagnostics;
pub mod diff;
mod fit;
pub mod json;
pub mod list;
pub mod site;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;
pub mod text;
