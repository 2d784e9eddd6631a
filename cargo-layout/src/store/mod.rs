//! The files that users keep: `layout.lock`, and the directory of generated docs.

pub mod directory;
pub mod lock_file;
