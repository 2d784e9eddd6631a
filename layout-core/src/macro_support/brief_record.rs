//! A `CStruct`'s record for `cargo layout`.

use super::described::{CStruct, Described, layout};
use super::heads::shape;
use crate::wire::{About, BRIEF_RECORD_BYTES, encoded_numbers, record};

/// Fails the build, with the record as the message.
#[track_caller]
pub const fn record_brief<T: Described<Role = CStruct>>(module: &str, is_copy: bool) {
    let about = &About { module, is_copy };
    match encoded_numbers(&mut [0; BRIEF_RECORD_BYTES], T::ID, shape::<T>(), T::BRIEF.2, about) {
        Some(text) => panic!("{}", text),
        None => record("", &layout::<T>(), about),
    }
}
