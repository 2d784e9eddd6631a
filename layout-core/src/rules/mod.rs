//! The rules that `#[layout(..)]` states. A rule that holds writes nothing; one that is broken
//! writes its whole error.

mod cache;
mod deny;
mod holes;
mod no_padding;
mod offset;
mod refusals;
mod remedies;
mod rule;
mod same_as;
mod scalars;
mod size;
mod suspects;

pub use cache::Elements;
pub(crate) use deny::write_denial;
pub(crate) use no_padding::is_plainly_solid;
pub use offset::Pin;
pub(crate) use rule::MESSAGE_BYTES;
pub use rule::Rule;
pub use same_as::{Mirror, Original};
pub use scalars::Counterpart;
