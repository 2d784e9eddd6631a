//! `--header`: a C header's types, from the debug info of the C compiler. Nothing is linked or run.

mod answers;
mod compiler;
mod flags;
mod read;
mod target;
#[cfg(all(test, target_pointer_width = "64"))]
mod tests;

pub use compiler::{Headers, located};
pub use read::c_header;
