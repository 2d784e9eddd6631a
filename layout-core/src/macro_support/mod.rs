//! What the derive's expansion calls.

#![allow(missing_docs, reason = "not public API")]

mod assertion;
mod brief_record;
mod described;
mod enforce;
mod heads;
mod known;
mod last_field;
mod links;
mod mirror;
mod probe;
mod proofs;
mod simd;
mod std_types;
mod verify;
mod warning;

pub use assertion::{any, foreign, foreign_future};
pub use brief_record::record_brief;
pub use described::{Brief, CStruct, Deep, Described, Generic, Other, layout};
pub use enforce::{deny_order, elements, enforce};
pub use heads::{
    c_struct, head, joined, rust_struct, shape, tail_offset, unsized_head, variant_offsets,
};
pub use known::Known;
pub use last_field::{EndsIn, SliceTail, empty_slice};
pub use links::NoFunction;
pub use mirror::{
    At, Checked, Gate, IfRenamedWrite, Mirrored, Same, field_types, its_name_there, matching,
    member_type, open_gate,
};
pub use probe::{CopyProbe, Fallback, LinkProbe, NotCopy, Numbers, Probe, Tuple, reprobed};
#[cfg(feature = "bytemuck")]
pub use proofs::Bytemuck;
#[cfg(feature = "zerocopy")]
pub use proofs::Zerocopy;
#[cfg(any(feature = "zerocopy", feature = "bytemuck"))]
pub use proofs::{ProofProbe, Proved};
pub use proofs::{each_proof, with_proofs};
pub use verify::{Check, check, verified};
pub use warning::{
    AndMore, Names, ObjcSize, Pick, Plan, ShortPlan, Shrinks, Verdict, advise, brief_plan, plan,
    short_plan,
};

/// A constant's reference to a value. A plain `&` would make that a constant too, to be validated again.
macro_rules! unpromoted {
    ($value:expr) => {
        &{
            let value = $value;
            value
        }
    };
}
use unpromoted;
