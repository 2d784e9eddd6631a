//! What the user answers for: `#[layout(opaque)]`, and the saved `opaque`.

use std::cell::Cell;
use std::collections::BTreeSet;

use crate::model::{Field, TypeDef};

#[derive(Default)]
pub struct Opaque<'a> {
    /// Each is `Type.field`, or the name of a type or a constant. A type may have its module.
    keys: Vec<Key<'a>>,
}

struct Key<'a> {
    text: &'a str,
    is_used: Cell<bool>,
}

impl<'a> Opaque<'a> {
    pub fn new(keys: impl Iterator<Item = &'a str>) -> Opaque<'a> {
        Opaque { keys: keys.map(|text| Key { text, is_used: Cell::new(false) }).collect() }
    }

    fn has(&self, is_meant: impl Fn(&str) -> bool) -> bool {
        let meant = self.keys.iter().filter(|key| is_meant(key.text));
        meant.inspect(|key| key.is_used.set(true)).count() > 0
    }

    pub fn has_field(&self, def: &TypeDef, field: &Field) -> bool {
        let is_meant = |(ty, name): (&str, &str)| {
            name.trim_start_matches("r#") == field.name.trim_start_matches("r#")
                && def.name.ends_in(ty)
        };
        self.has(|key| key.rsplit_once('.').is_some_and(is_meant)) || field.is_opaque
    }

    pub fn has_type(&self, def: &TypeDef) -> bool {
        self.has(|key| def.name.ends_in(key))
    }

    pub fn has_constant(&self, name: &str) -> bool {
        self.has(|key| key == name)
    }

    /// The keys that named nothing so far.
    pub fn unused(&self) -> BTreeSet<&'a str> {
        self.keys.iter().filter(|key| !key.is_used.get()).map(|key| key.text).collect()
    }
}
