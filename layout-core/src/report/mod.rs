//! The text of a report, which errors and `Display` share.
//!
//! Each function starts its lines with a newline, so that the text never ends in one.

mod advice;
mod display;
mod names;
mod summary;
mod table;

pub(crate) use advice::{write_advice, write_boxed, write_consequences};
pub(crate) use names::Value;
pub(crate) use summary::write_order_caveat;
pub(crate) use table::{write_nested_table, write_table, write_table_at};
