//! What `layout.lock` holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::inventory::{Crate, Entry, Inventory, MadeWith};
use super::summary::Summary;

pub const LOCK_FILE: &str = "layout.lock";

pub type Lock = BTreeMap<Key, Stored>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub target: String,
    pub krate: Crate,
    pub path: String,
}

impl Key {
    pub fn of(inventory: &Inventory, entry: &Entry) -> Option<Key> {
        Some(Key {
            target: inventory.target.clone(),
            krate: entry.krate.clone()?,
            path: entry.path_in_crate.clone(),
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// An entry keeps its version until a run has its target and crate.
    #[serde(default, skip_serializing_if = "Version::is_current")]
    pub version: Version,
    #[serde(flatten)]
    pub made_with: MadeWith,
    #[serde(flatten)]
    pub layout: Summary,
    /// The derived types that it holds by value, at any depth, but for its crate's other entries.
    #[serde(default, skip_serializing)]
    pub holds: BTreeMap<String, Summary>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "i64", try_from = "i64")]
pub enum Version {
    /// Without variants, tag types or held types, and with each field's type as written.
    One = 1,
    /// With only what the derive's probes see of each field's type.
    Two = 2,
    #[default]
    Three = 3,
}

impl Version {
    pub fn is_current(&self) -> bool {
        *self == Version::default()
    }
}

impl From<Version> for i64 {
    fn from(version: Version) -> i64 {
        version as i64
    }
}

impl TryFrom<i64> for Version {
    type Error = String;

    fn try_from(number: i64) -> Result<Version, String> {
        let known = [Version::One, Version::Two, Version::Three]
            .into_iter()
            .find(|&version| version as i64 == number);
        known.ok_or_else(|| format!("there is no version {number}"))
    }
}
