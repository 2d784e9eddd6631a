//! Seeded sources of any size, for the scale tests and the benchmarks.

use fastrand::Rng;

/// Types and their sizes. Each is as aligned as it is large, or less.
const TYPES: [(&str, usize); 12] = [
    ("u64", 8),
    ("i64", 8),
    ("f64", 8),
    ("[u32; 2]", 8),
    ("u32", 4),
    ("i32", 4),
    ("f32", 4),
    ("[u8; 4]", 4),
    ("u16", 2),
    ("i16", 2),
    ("u8", 1),
    ("i8", 1),
];

/// Field types and sizes in an order that leaves no padding, which zerocopy and bytemuck insist on.
pub fn tight_fields(rng: &mut Rng, count: usize) -> Vec<(&'static str, usize)> {
    loop {
        let mut fields = loose_fields(rng, count);
        fields.sort_by_key(|(_, size)| usize::MAX - size);
        if fields.iter().map(|(_, size)| size).sum::<usize>() % 8 == 0 {
            return fields;
        }
    }
}

/// Field types and sizes in random order.
pub fn loose_fields(rng: &mut Rng, count: usize) -> Vec<(&'static str, usize)> {
    (0..count).map(|_| TYPES[rng.usize(..TYPES.len())]).collect()
}

/// `pub field_0: T, pub field_1: U, ..`
pub fn declarations(fields: &[(&str, usize)]) -> String {
    fields
        .iter()
        .enumerate()
        .map(|(index, (ty, _))| format!("    pub field_{index}: {ty},\n"))
        .collect()
}

/// `repr(C)` structs `S0`, `S1`, .. with padding in them and `attributes` on them.
pub fn loose_structs(types: usize, fields: usize, attributes: &str) -> String {
    let mut rng = Rng::with_seed(5);
    let one = |index| {
        format!(
            "{attributes}\n#[repr(C)]\npub struct S{index} {{\n{}}}\n",
            declarations(&loose_fields(&mut rng, fields))
        )
    };
    (0..types).map(one).collect()
}
