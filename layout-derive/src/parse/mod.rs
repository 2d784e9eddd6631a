//! From tokens to an `Item` or an `Assertion`, with syn.

mod argument;
mod assertion;
mod attribute;
mod item;
mod options;
mod repr;
mod spelling;
mod verbatim;

pub use assertion::assertion;
pub use attribute::{aliases, doc_text};
pub use item::item;
pub use verbatim::bracketed_fragments;
