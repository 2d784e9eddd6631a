//! A type's offsets and padding as a constant, and rules that fail the build when they change.
//!
//! ```
//! use layout_report::LayoutReport;
//!
//! #[derive(LayoutReport)]
//! #[repr(C)]
//! #[layout(max_size = 12)]
//! struct Packet {
//!     flag: u8,
//!     id: u32,
//!     port: u16,
//! }
//!
//! const _: () = assert!(Packet::LAYOUT.padding() == 5);
//! assert_eq!(Packet::LAYOUT.field("id").unwrap().offset(), 4);
//! assert_eq!(Packet::LAYOUT.min_size(), 8);
//! println!("{}", Packet::LAYOUT);
//! ```
//!
//! - [`guide`] goes from an empty crate to a checked layout, and has recipes.
//! - [`attributes`] lists every rule and option.
//! - [`assert_layout!`] bounds a type without the derive, or a future.
//! - [`Layout`] answers questions about a type, in constants too.
//! - [`costs`] covers other orders and packings, heap blocks, Objective-C objects and [`dump`].
//!
//! The crate is `no_std`. Its default feature, `alloc`, lets rules see `String`, `Vec`, `Box`, `Rc`
//! and `Arc`; turn it off on a target without a heap. With the feature `zerocopy` or `bytemuck`,
//! `no_padding` takes that crate's `IntoBytes` or `NoUninit` as proof.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[doc(hidden)]
pub use layout_core::__private;
// rustc prints a type without its path only if some visible module has it.
#[doc(hidden)]
pub use layout_core::__private::{
    AndMore, IfRenamedWrite, Mirrored, ObjcSize, Shrinks, its_name_there,
};
pub use layout_core::{
    Allocator, Dump, Field, Fields, HeapBlock, Hole, Kind, Layout, LayoutReport, Memory,
    ObjcInstance, Order, PlacedFields, Placement, Repr, Row, Rows, Variant, dump,
};
pub use layout_derive::LayoutReport;
#[doc(hidden)]
pub use layout_derive::assert_layout as __assert_layout;

/// Fails the build unless a type, or a function's future, has this `size`, `max_size` or `align`.
///
/// The type needs no derive. For a future, write `async`, the function's path, and one `_` for each
/// argument, `self` included. Nothing is called.
///
/// ```
/// use layout_report::assert_layout;
///
/// async fn serve(port: u16, name: &str) {}
///
/// assert_layout!(Result<u32, std::num::ParseIntError>, max_size = 8, align = 4);
/// assert_layout!(async serve(_, _), max_size = 256);
/// ```
///
/// Where an argument's type is generic, give it in the path, or an expression in place of the `_`.
#[macro_export]
macro_rules! assert_layout {
    ($($input:tt)*) => {
        $crate::__assert_layout! { $crate $($input)* }
    };
}

#[cfg(doc)]
#[doc = include_str!("../docs/attributes.md")]
pub mod attributes {}

#[cfg(doc)]
#[doc = include_str!("../docs/costs.md")]
pub mod costs {}

#[cfg(doc)]
#[doc = include_str!("../docs/guides/fail-the-build.md")]
pub mod guide {}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
