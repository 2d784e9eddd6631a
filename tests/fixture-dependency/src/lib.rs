//! The library that the tool's test packages depend on.

#![no_std]

pub struct Handle(pub u64);

/// Declares types whose names rustc interns in advance, so that they aren't strings in the metadata.
#[macro_export]
macro_rules! declare_client {
    () => {
        pub struct Client(pub u8);
        pub mod sync {
            pub struct Context(pub u16);
        }
    };
}
