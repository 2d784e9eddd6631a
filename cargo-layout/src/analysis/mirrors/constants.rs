//! Comparing Rust constants with the enumerators of their names.

use std::collections::{BTreeMap, HashMap};

use super::languages::Twins;
use super::variants::bits;
use crate::model::{Constant, ConstantName, Inventory, TypeDef, TypeId, Value, Variant};

/// Each enumerator, by the names that a constant for it could have.
pub struct Enumerators<'a> {
    c: &'a Inventory,
    by_name: HashMap<ConstantName, (TypeId, usize)>,
}

/// The constants that differ from one enum's enumerators, in its order.
pub struct WrongConstants<'a> {
    pub c: &'a TypeDef,
    pub constants: Vec<(&'a Constant, &'a Variant)>,
}

impl<'a> Enumerators<'a> {
    pub fn new(rust: &Inventory, c: &'a Inventory, pairs: &[Twins]) -> Enumerators<'a> {
        let mut enumerators = Enumerators { c, by_name: HashMap::new() };
        for (id, _) in c.types.iter() {
            enumerators.add(id, None, "");
        }
        // bindgen starts each constant's name with that of its enum.
        for (entry, def) in c.defs() {
            for name in entry.aliases.iter().map(String::as_str).chain([def.name.short()]) {
                enumerators.add(entry.id, None, &format!("{name}_"));
            }
        }
        for twins in pairs {
            let owner = &rust.types[twins.rust];
            enumerators.add(twins.c, Some(owner.name.bare()), "");
            // Variants are compared with their enum.
            for Variant { name, .. } in &owner.variants {
                let owner = Some(owner.name.bare().to_owned());
                enumerators.by_name.remove(&ConstantName { owner, name: name.clone() });
            }
        }
        enumerators
    }

    fn add(&mut self, id: TypeId, owner: Option<&str>, prefix: &str) {
        for (index, Variant { name, .. }) in self.c.types[id].variants.iter().enumerate() {
            let name =
                ConstantName { owner: owner.map(str::to_owned), name: format!("{prefix}{name}") };
            self.by_name.insert(name, (id, index));
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &ConstantName> {
        self.by_name.keys()
    }

    /// One slip in a list of constants that count up moves all the later ones, so they go by enum.
    pub fn differing(
        &self,
        constants: impl Iterator<Item = &'a Constant>,
    ) -> Vec<WrongConstants<'a>> {
        let mut wrong = BTreeMap::<_, BTreeMap<_, _>>::new();
        for constant in constants {
            let Some(&(id, index)) = self.by_name.get(&constant.name) else { continue };
            let def = &self.c.types[id];
            let enumerator = &def.variants[index];
            let ours = Value::new(constant.value, true);
            if enumerator.value.is_some_and(|theirs| bits(theirs, def.size) != bits(ours, def.size))
            {
                wrong.entry(id).or_default().insert((index, constant), (constant, enumerator));
            }
        }
        let of_enum = |(id, constants): (TypeId, BTreeMap<_, _>)| WrongConstants {
            c: &self.c.types[id],
            constants: constants.into_values().collect(),
        };
        wrong.into_iter().map(of_enum).collect()
    }
}
