//! What a run found, as owned data. Every source of facts yields this, and nothing else reads one.

mod arena;
mod blocks;
mod constant;
mod diagnostic;
mod futures;
mod inventory;
mod locked;
mod name;
mod omission;
mod padding;
mod ranges;
mod snapshot;
mod span;
mod summary;
mod ty;
mod types;
mod value;

pub use arena::{Link, PerType, TypeId, Types};
pub use blocks::Block;
pub use constant::{Constant, ConstantName};
pub use diagnostic::{Diagnostic, Edit, Severity};
pub use futures::{Await, State, Suspension};
pub use inventory::{Crate, Entry, Failure, Inventory, Listing, MadeWith, Origin, ReorderWarning};
pub use locked::{Key, LOCK_FILE, Lock, Stored, Version};
pub use name::{
    Layer, TypeName, captured_place, is_in_path, is_in_word, shortened, unnumbered, with_std_paths,
};
pub use omission::{Cause, Extension, ExtractionFailure, Gap, LeftOut, MAX_NESTING, Omission};
pub use padding::Padding;
pub use ranges::Ranges;
pub use snapshot::{BlindSpot, Member, Outline, Owner, Payload, Snapshot};
pub use span::{Lines, Position, Span};
pub use summary::{FieldSummary, ReprName, Summary, VariantSummary};
pub use ty::{Sign, Signature, Ty};
pub use types::{Field, Holds, Kind, Resolved, Role, Source, Tag, TypeDef, Variant};
pub use value::Value;
