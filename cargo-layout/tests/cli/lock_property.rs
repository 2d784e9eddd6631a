//! The lock against seeded random edits and respellings.

use fastrand::Rng;

use crate::{CargoLayout, library};

const MODULES: usize = 120;
/// Types of one size, so that no edit shows in a size, each with other spellings of itself.
const TYPES: [&[&str]; 6] = [
    &["u32", "core::primitive::u32", "Word", "std::ffi::c_uint"],
    &["i32", "::core::primitive::i32", "(i32)"],
    &["f32", "std::ffi::c_float"],
    &["[u16; 2]", "[u16; 1 + 1]", "[core::ffi::c_ushort; TWO]"],
    &["[[u8; 2]; 2]", "[[u8; TWO]; 0x2]"],
    &["Pair<u16>", "self::Pair<core::ffi::c_ushort>"],
];

#[derive(Clone)]
struct Module {
    /// Each field's number, and its index in `TYPES`.
    fields: Vec<(usize, usize)>,
    values: Vec<u8>,
    tag: &'static str,
    pair: &'static str,
}

impl Module {
    fn random(rng: &mut Rng) -> Module {
        let mut fields: Vec<_> =
            (0..rng.usize(2..6)).map(|name| (name, rng.usize(..TYPES.len()))).collect();
        fields[0].1 = TYPES.len() - 1;
        Module {
            fields,
            values: (0..rng.u8(2..5)).map(|index| index * 3).collect(),
            tag: "u8",
            pair: "x: T, y: T",
        }
    }

    fn edit(&mut self, rng: &mut Rng) {
        let field = rng.usize(1..self.fields.len());
        let variant = rng.usize(1..self.values.len());
        match rng.u8(..8) {
            0 => self.fields.swap(field - 1, field),
            1 => {
                self.fields[field].1 =
                    (self.fields[field].1 + rng.usize(1..TYPES.len())) % TYPES.len()
            }
            2 => self.values.swap(variant - 1, variant),
            3 => self.values[variant] += 1,
            4 => self.values.push(100),
            5 => self.values.truncate(variant),
            6 => self.tag = "i8",
            _ => self.pair = "y: T, x: T",
        }
    }

    /// Spelled at random.
    fn source(&self, index: usize, rng: &mut Rng) -> String {
        let Module { tag, pair, .. } = self;
        let fields: String = self
            .fields
            .iter()
            .map(|&(name, ty)| format!("f{name}: {},", rng.choice(TYPES[ty]).unwrap()))
            .collect();
        let variant = |(name, value): (usize, &u8)| match rng.bool() {
            true => format!("V{name} = {value},"),
            false => format!("V{name} = {value:#x} + 0,"),
        };
        let mut variants: Vec<_> = self.values.iter().enumerate().map(variant).collect();
        rng.shuffle(&mut variants);
        format!(
            "#[allow(unused)] mod m{index} {{ use super::*; type Word = u32; const TWO: usize = 2;
                #[derive(LayoutReport)] #[repr(C)] struct Pair<T> {{ {pair} }}
                #[derive(LayoutReport)] #[repr(C)] struct Record {{ {fields} }}
                #[derive(LayoutReport)] #[repr({tag})] enum Kind {{ {} }} }}\n",
            variants.concat()
        )
    }
}

#[test]
fn every_edit_fails_and_no_respelling_does() {
    let mut rng = Rng::with_seed(13);
    let mut modules: Vec<_> = (0..MODULES).map(|_| Module::random(&mut rng)).collect();
    let source = |modules: &[Module], rng: &mut Rng| {
        modules
            .iter()
            .enumerate()
            .map(|(index, module)| module.source(index, rng))
            .collect::<String>()
    };
    let before = source(&modules, &mut rng);
    let project = library(&before);
    project.layout("lock").succeeds();
    modules.iter_mut().step_by(2).for_each(|module| module.edit(&mut rng));
    project.edit("src/lib.rs", &before, &source(&modules, &mut rng));
    let drift = project.layout("lock --check").fails().stdout;
    for index in 0..MODULES {
        let is_named = drift.lines().any(|line| line.starts_with(&format!("net::m{index}::")));
        assert_eq!(is_named, index % 2 == 0, "m{index} in\n{drift}");
    }
}
