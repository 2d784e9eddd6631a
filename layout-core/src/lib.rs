//! The layout model behind `layout-report`. Depend on that crate, not on this one.
//!
//! The derive describes a type and the compiler supplies its numbers. Everything computed from
//! them is a const fn here. `docs/architecture.md` says which folder may use which.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod cost;
mod dump;
mod macro_support;
mod model;
mod placement;
mod report;
mod rules;
mod std_lists;
mod strings;
mod text;
mod wire;
mod wording;

pub use cost::{Allocator, HeapBlock};
pub use dump::{Dump, Memory, dump};
pub use model::{
    Field, Fields, Hole, Kind, Layout, LayoutReport, ObjcInstance, Order, PlacedFields, Placement,
    Repr, Row, Rows, Variant,
};

/// What the derive's expansion uses. It changes in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::dump::{
        Byte, Dump, PackedField, PackedReader, Path, Readable, Reader, Unreadable, enum_byte,
        struct_byte,
    };
    pub use crate::macro_support::{
        AndMore, At, Brief, CStruct, Check, Checked, CopyProbe, Deep, Described, EndsIn, Fallback,
        Gate, Generic, IfRenamedWrite, Known, LinkProbe, Mirrored, Names, NoFunction, NotCopy,
        Numbers, ObjcSize, Other, Pick, Plan, Probe, Same, ShortPlan, Shrinks, SliceTail, Tuple,
        Verdict, advise, any, brief_plan, c_struct, check, deny_order, each_proof, elements,
        empty_slice, enforce, field_types, foreign, foreign_future, head, its_name_there, joined,
        layout, matching, member_type, open_gate, plan, record_brief, reprobed, rust_struct, shape,
        short_plan, tail_offset, unsized_head, variant_offsets, verified, with_proofs,
    };
    #[cfg(any(feature = "zerocopy", feature = "bytemuck"))]
    pub use crate::macro_support::{ProofProbe, Proved};
    pub use crate::model::{Contents, Form, Head, Kind, Layout, LayoutReport, Repr, Type};
    pub use crate::placement::Run;
    pub use crate::rules::{Counterpart, Elements, Mirror, Original, Pin, Rule};
    pub use crate::text::room;
    pub use crate::wire::{
        About, Tell, draft, record, record_advice, record_assertion, record_denial, record_failure,
        record_generic,
    };
    pub use core::any::type_name;
    pub use core::convert::identity;
    pub use core::marker::{Copy, Sized};
    pub use core::mem::{offset_of, size_of_val};
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{
        i8, i16, i32, i64, i128, isize, str, u8, u16, u32, u64, u128, usize,
    };
    pub use core::{module_path, option_env};
    #[cfg(feature = "bytemuck")]
    pub use {crate::macro_support::Bytemuck, bytemuck::NoUninit};
    #[cfg(feature = "zerocopy")]
    pub use {crate::macro_support::Zerocopy, zerocopy::IntoBytes};
}

/// What `cargo layout` uses. It changes in any release.
#[doc(hidden)]
pub mod __tool {
    pub use crate::cost::{Arch, Machine, System};
    pub use crate::placement::{
        Boxed, Boxing, Cursor, Enum, MAX_FIELDS, Packing, Policy, Reason, Run, Shape, Slot,
        Tagging, smallest_size, suggest,
    };
    pub use crate::text::{LISTED, Part};
    pub mod wording {
        pub use crate::wording::*;
    }
    pub use crate::model::Number;
    pub use crate::wire::format;
    // For the tests that take layouts through the encoder and back.
    pub use crate::model::{Inside, Name};
    pub use crate::wire::{BRIEF_RECORD_BYTES, encoded_failure, encoded_numbers, encoded_record};
}
