//! The sources of facts. Each yields the model and nothing else.

mod all_types;
mod c_header;
mod cargo;
mod debug_info;
mod derive;
mod doc_comment;
mod library;
mod merge;
mod naming;
mod object;
mod paths;
mod platform;
mod source;

pub use all_types::{
    all_types, any_has_dwarf, derived_or_all_types, has_dwarf, require_dwarf, require_dwarf_for,
    with_debug_info, with_whole_types,
};
pub use c_header::{Headers, c_header, located};
pub use cargo::{Build, Listener, compiler_error, wrapper};
#[cfg(test)]
pub use derive::builder::Builder;
pub use derive::{derived, unlisted_failures};
pub use library::Library;
pub use object::object;
pub use paths::{portable, shareable};
