//! Placing and ordering fields, over plain sizes and alignments.
//!
//! Constants and `cargo layout` both call this, so it knows nothing of either's model.

mod boxing;
mod cursor;
mod order;
mod sequence;
mod variants;

pub use boxing::{Boxed, Boxing};
pub use cursor::{Cursor, Packing, Shape, Slot};
pub(crate) use cursor::{place, reads};
pub use order::{Policy, Reason, smallest_size, suggest};
pub(crate) use order::{Suggestion, in_clangs_order, size_descending, smallest};
pub use sequence::MAX_FIELDS;
pub(crate) use sequence::{Key, Sequence};
pub use variants::{Enum, Run, Tagging};
