//! How a layout reaches `cargo layout`: as the message of a failing constant.
//!
//! `encode` and `layouts` run in the user's build. The tool has the decoder, and `format` is what they agree on.

#![allow(missing_docs, reason = "not public API")]

mod encode;
pub mod format;
mod layouts;

pub use encode::{
    About, BRIEF_RECORD_BYTES, Tell, draft, encoded_failure, encoded_numbers, encoded_record,
    record, record_advice, record_assertion, record_denial, record_failure, record_generic,
};
