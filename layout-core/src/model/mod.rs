//! A type's layout as a constant, and the questions that it answers.
//!
//! `description` has the data. The other files are views of it, and `queries` hands those out.

mod description;
mod field;
mod name;
mod objc;
mod padding;
mod placed;
mod queries;
mod rows;
mod variant;

pub use description::{
    Contents, Form, Head, Inside, Kind, Layout, LayoutReport, Origin, Repr, Type,
};
pub use field::{Field, Fields};
pub use name::{Name, Number};
pub use objc::ObjcInstance;
pub use placed::{Order, PlacedFields, Placement};
pub use rows::{Hole, Row, Rows};
pub use variant::Variant;
