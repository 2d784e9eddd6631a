//! The types in DWARF.
//!
//! `container` finds the sections, `scan` takes the entries about types from each unit, in parallel,
//! and `fingerprint` tells which are repeats. `convert` then turns one of each into the model.

mod attributes;
mod closures;
mod container;
mod convert;
mod entries;
mod fingerprint;
mod names;
mod questions;
mod read;
mod recursion;
mod rules;
mod scan;
mod self_types;
mod tails;
mod walk;

pub use container::Binary;
pub use convert::{Found, Site};
pub use questions::Questions;
pub use read::{DebugInfo, Extras, read};
