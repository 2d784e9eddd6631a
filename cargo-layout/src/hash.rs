//! A hash that is the same in every run of one build of the tool.

use std::hash::{BuildHasher, Hash};

pub fn compute_stable_hash(value: impl Hash) -> u64 {
    fnv::FnvBuildHasher::default().hash_one(value)
}
