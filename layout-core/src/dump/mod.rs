//! A value's memory as a debugger shows it, read through the fields and never as raw bytes.

mod byte;
mod derived;
mod memory;
mod values;

pub use byte::{Byte, Dump, Path};
pub use derived::{
    PackedField, PackedReader, Readable, Reader, Unreadable, enum_byte, struct_byte,
};
pub use memory::{Memory, dump};
