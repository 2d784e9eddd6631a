//! What follows from the model: rows, advice and comparisons. It prints nothing, and reads no file
//! but to ask the workspace which packages the user named.

pub mod advice;
pub mod budgets;
pub mod contents;
pub mod costs;
pub mod diff;
pub mod enclosing;
pub mod enums;
pub mod growth;
pub mod holders;
pub mod lock;
pub mod lookup;
pub mod mirrors;
pub mod notes;
pub mod order;
mod predict;
mod results;
pub mod rows;
pub mod select;
pub mod short_names;
pub mod suggestion;
pub mod targets;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;

pub use self::predict::verify_size_model;
