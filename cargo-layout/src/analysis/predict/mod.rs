//! The size that a type would have if some of its fields had others.
//!
//! This follows rustc's present rules, which nothing promises. So each prediction is first made for
//! the type as it is, and what that falls short of the real size is added to the others.

mod frame;
mod niches;
mod records;

use foldhash::HashMap;

pub use self::frame::Frame;
use crate::model::{Field, Inventory, Kind, PerType, TypeDef, TypeId, Types};

/// All that a holder's layout depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    pub size: usize,
    pub align: usize,
    pub niche: Option<Niche>,
}

/// Bytes with values that no value of the type has, which an enum can use for its tag.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Niche {
    pub offset: usize,
    pub size: usize,
    pub spare_values: u128,
}

pub struct Predictor<'a> {
    types: &'a Types,
    word: usize,
    footprints: PerType<Footprint>,
    shortfalls: PerType<usize>,
    frames: PerType<Box<Frame>>,
}

/// By type, its footprint after a change, or `None` if the change doesn't reach it.
pub type Changed = HashMap<TypeId, Option<Footprint>>;

impl Footprint {
    pub const EMPTY: Footprint = Footprint { size: 0, align: 1, niche: None };

    fn spare_values(&self) -> u128 {
        self.niche.map_or(0, |niche| niche.spare_values)
    }
}

/// Fails if the model mispredicts the size of one of the self-test's types, which are in `inventory`.
pub fn verify_size_model(inventory: &Inventory) -> anyhow::Result<()> {
    let predictor = Predictor::new(inventory);
    let is_tested = |def: &TypeDef| def.has_variants() && !def.is_standard();
    anyhow::ensure!(inventory.defs().any(|(_, def)| is_tested(def)), "no enum or future was found");
    for (entry, def) in inventory.defs().filter(|(_, def)| is_tested(def)) {
        log::trace!("verifying the predicted size of {}", def.name);
        let predicted = predictor.placed(entry.id, &predictor.fields(entry.id)).size;
        anyhow::ensure!(
            predicted == def.size,
            "`{}` is {} bytes, where the model of rustc's layout algorithm and niches gives {predicted}",
            def.name,
            def.size
        );
    }
    Ok(())
}

impl<'a> Predictor<'a> {
    pub fn new(inventory: &'a Inventory) -> Predictor<'a> {
        let types = &inventory.types;
        Predictor {
            types,
            word: inventory.machine.word,
            footprints: PerType::new(types),
            shortfalls: PerType::new(types),
            frames: PerType::new(types),
        }
    }

    /// A `Box` of this many words.
    pub fn pointer(&self, words: usize) -> Footprint {
        Footprint {
            size: words * self.word,
            align: self.word,
            niche: Some(niches::non_zero(self.word)),
        }
    }

    pub fn frame(&self, future: TypeId) -> &Frame {
        self.frames.get(future, || Box::new(Frame::of(&self.types[future])))
    }

    /// Those of a type's fields, as they are.
    pub fn fields(&self, id: TypeId) -> Vec<Footprint> {
        self.types[id].fields.iter().map(|field| self.of_field(field)).collect()
    }

    fn of_field(&self, field: &Field) -> Footprint {
        let niche = match field.nested() {
            _ if field.size == 0 => None,
            Some(id) => self.of_type(id).niche,
            None => niches::by_name(field, self.word),
        };
        Footprint { size: field.size, align: field.align.unwrap_or(1), niche }
    }

    pub fn of_type(&self, id: TypeId) -> Footprint {
        *self.footprints.get(id, || {
            let def = &self.types[id];
            let niche = niches::of_type(def, || self.fields(id), self.word);
            Footprint { size: def.size, align: def.align.unwrap_or(1), niche }
        })
    }

    /// The type with fields of these footprints.
    pub fn with_fields(&self, id: TypeId, fields: &[Footprint]) -> Footprint {
        let shortfall = self
            .shortfalls
            .get(id, || self.types[id].size.saturating_sub(self.placed(id, &self.fields(id)).size));
        let placed = self.placed(id, fields);
        Footprint { size: (placed.size + shortfall).next_multiple_of(placed.align), ..placed }
    }

    fn placed(&self, id: TypeId, fields: &[Footprint]) -> Footprint {
        let def: &TypeDef = &self.types[id];
        let placed = match def.kind {
            Kind::Struct | Kind::Closure => records::structure(def, fields),
            Kind::Union => records::union(def, fields),
            Kind::Enum => records::enumeration(def, fields),
            Kind::Future => self.frame(id).placed(fields),
        };
        Footprint { niche: placed.niche.filter(|_| !niches::are_hidden(def)), ..placed }
    }

    /// A field, once the types in `changed` have changed. `may_hold` rules out types that hold none.
    pub fn field_after(
        &self,
        field: &Field,
        changed: &mut Changed,
        may_hold: &impl Fn(TypeId) -> bool,
    ) -> Option<Footprint> {
        let id = field.nested()?;
        let elements = field.size.checked_div(self.types[id].size)?;
        let element = self.type_after(id, changed, may_hold)?;
        Some(Footprint { size: element.size * elements, ..element })
    }

    /// The same for a type.
    pub fn type_after(
        &self,
        id: TypeId,
        changed: &mut Changed,
        may_hold: &impl Fn(TypeId) -> bool,
    ) -> Option<Footprint> {
        if let Some(known) = changed.get(&id) {
            return *known;
        } else if !may_hold(id) {
            return None;
        }
        let mut fields = None;
        for (index, field) in self.types[id].fields.iter().enumerate() {
            if let Some(after) = self.field_after(field, changed, may_hold) {
                fields.get_or_insert_with(|| self.fields(id))[index] = after;
            }
        }
        let after = fields.map(|fields| self.with_fields(id, &fields));
        changed.insert(id, after);
        after
    }
}
