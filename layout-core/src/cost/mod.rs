//! What a value of some size costs on some target: heap blocks and cache lines.

mod allocator;
mod machine;
mod target;

pub use allocator::{Allocator, HeapBlock};
pub use machine::Machine;
pub use target::{Arch, System};
