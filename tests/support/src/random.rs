//! Seeded random types. Structs and unions can be written in Rust or in C.

use std::fmt::Write;

use fastrand::Rng;

/// Rust's and C's names for the same types on 64-bit targets.
pub const SCALARS: [(&str, &str); 10] = [
    ("u8", "unsigned char"),
    ("bool", "_Bool"),
    ("i16", "short"),
    ("u16", "unsigned short"),
    ("u32", "unsigned"),
    ("f32", "float"),
    ("u64", "unsigned long long"),
    ("f64", "double"),
    ("*const u8", "char *"),
    ("i128", "__int128"),
];

pub struct Member {
    pub rust: String,
    pub c: String,
    pub length: Option<usize>,
    /// Whether it is or holds a zero-length array.
    pub has_empty_array: bool,
    /// What follows its declarator in C: a bit-field's width, or an attribute.
    pub c_suffix: String,
}

impl Member {
    pub fn rust_type(&self) -> String {
        self.length.map_or_else(|| self.rust.clone(), |length| format!("[{}; {length}]", self.rust))
    }

    pub fn c_declaration(&self, name: &str) -> String {
        let length = self.length.map(|length| format!("[{length}]")).unwrap_or_default();
        format!("{} {name}{length}{};", self.c, self.c_suffix)
    }
}

pub struct Record {
    pub name: String,
    pub keyword: &'static str,
    pub c: bool,
    pub pack: Option<usize>,
    pub align: Option<usize>,
    /// Named `f0`, `f1` and so on.
    pub members: Vec<Member>,
    /// Rust forbids a packed type to hold one that is `repr(align)`.
    holds_aligned: bool,
    depth: usize,
}

/// Records that may hold earlier ones. With `portable`, only those that C can express.
pub fn records(seed: u64, count: usize, max_members: usize, portable: bool) -> Vec<Record> {
    let mut rng = Rng::with_seed(seed);
    let mut records: Vec<Record> = Vec::new();
    for index in 0..count {
        let keyword = if rng.u8(..8) == 0 { "union" } else { "struct" };
        let pack = (rng.u8(..4) == 0).then(|| 1 << rng.u8(..4));
        let align = (pack.is_none() && rng.u8(..6) == 0).then(|| 1 << rng.u8(..7));
        let mut holds_aligned = align.is_some();
        let mut depth = 0;
        let members = (0..rng.usize(1..=max_members)).map(|_| {
            let earlier = records.get(rng.usize(..=records.len() * 4));
            let earlier =
                earlier.filter(|other| other.depth < 3 && !(pack.is_some() && other.holds_aligned));
            let holds_empty = earlier
                .is_some_and(|other| other.members.iter().any(|member| member.has_empty_array));
            let (rust, c) = match earlier {
                Some(other) => {
                    holds_aligned |= other.holds_aligned;
                    depth = depth.max(other.depth + 1);
                    (other.name.clone(), format!("{} {}", other.keyword, other.name))
                }
                None if !portable && rng.u8(..16) == 0 => ("()".to_owned(), String::new()),
                None => {
                    let (rust, c) = SCALARS[rng.usize(..SCALARS.len())];
                    (rust.to_owned(), c.to_owned())
                }
            };
            let length = (rng.u8(..4) == 0).then(|| rng.usize(..10));
            let has_empty_array = holds_empty || length == Some(0);
            Member { rust, c, length, has_empty_array, c_suffix: String::new() }
        });
        let members = members.collect();
        let c = portable || rng.u8(..5) > 0;
        records.push(Record {
            name: format!("T{index}"),
            keyword,
            c,
            pack,
            align,
            members,
            holds_aligned,
            depth,
        });
    }
    records
}

/// C's records with what Rust can't mirror: members that are aligned or packed, and bit-fields.
pub fn c_records(seed: u64, count: usize) -> Vec<Record> {
    let mut rng = Rng::with_seed(seed);
    let mut records = records(seed, count, 8, true);
    for record in &mut records {
        let has_bit_fields = rng.u8(..5) == 0;
        for member in &mut record.members {
            let is_integer = member.length.is_none() && member.c.contains("unsigned");
            member.c_suffix = match rng.u8(..40) {
                ..30 if has_bit_fields && is_integer => format!(" : {}", rng.u8(1..=8)),
                ..6 => format!(" __attribute__((aligned({})))", 1 << rng.u8(..7)),
                6 => " __attribute__((packed))".to_owned(),
                _ => String::new(),
            };
        }
    }
    records
}

/// `repr(C)` structs `U0`, `U1` and so on, each of which ends in a slice.
pub fn unsized_records(seed: u64, count: usize) -> Vec<Record> {
    let mut rng = Rng::with_seed(seed);
    let mut scalar = |is_slice: bool| {
        let (rust, _) = SCALARS[rng.usize(..SCALARS.len())];
        let rust = if is_slice { format!("[{rust}]") } else { rust.to_owned() };
        Member {
            rust,
            c: String::new(),
            length: None,
            has_empty_array: false,
            c_suffix: String::new(),
        }
    };
    let one = |index: usize| Record {
        name: format!("U{index}"),
        keyword: "struct",
        c: true,
        pack: None,
        align: None,
        members: (0..=index % 5).rev().map(|after| scalar(after == 0)).collect(),
        holds_aligned: false,
        depth: 0,
    };
    (0..count).map(one).collect()
}

impl Record {
    pub fn rust(&self) -> String {
        let is_sized = !self.members.iter().any(|member| member.rust.starts_with('['));
        let mut text = format!(
            "{}#[derive(layout_report::LayoutReport)]\n#[repr({}",
            if is_sized { "#[derive(Clone, Copy)] " } else { "" },
            if self.c { "C" } else { "Rust" }
        );
        text.extend(self.pack.map(|pack| format!(", packed({pack})")));
        text.extend(self.align.map(|align| format!(", align({align})")));
        write!(text, ")]\npub {} {} {{", self.keyword, self.name).unwrap();
        for (index, member) in self.members.iter().enumerate() {
            write!(text, " pub f{index}: {},", member.rust_type()).unwrap();
        }
        text + " }\n"
    }

    pub fn c(&self) -> String {
        self.c_in_order(&self.name, 0..self.members.len())
    }

    /// The same under another name, with these members.
    pub fn c_in_order(&self, name: &str, order: impl Iterator<Item = usize>) -> String {
        let align = self
            .align
            .map(|align| format!("__attribute__((aligned({align})))"))
            .unwrap_or_default();
        let members: String =
            order.map(|index| self.members[index].c_declaration(&format!("f{index}"))).collect();
        let pack = self.pack.map(|pack| pack.to_string()).unwrap_or_default();
        format!("#pragma pack({pack})\n{} {align} {name} {{ {members} }};\n", self.keyword)
    }
}

pub struct Enum {
    pub name: String,
    /// Empty, or what stands in `repr(..)`.
    pub repr: &'static str,
    /// The types of each variant's fields. The variants are named `V0`, `V1` and so on.
    pub variants: Vec<Vec<String>>,
    /// The variants' values, or none if they aren't written.
    pub values: Vec<i128>,
}

pub const UNINHABITED: &str = "std::convert::Infallible";

/// Enums of scalars, of which zero is a valid value, and of an uninhabited type.
pub fn enums(seed: u64, count: usize) -> Vec<Enum> {
    let mut rng = Rng::with_seed(seed);
    let one = |index| {
        let mut repr = rng
            .choice(["", "", "C", "u8", "i16", "u64", "C, u8", "C, u32", "u8, align(16)"])
            .unwrap();
        let never = rng.choice([1, 4, 30, 30]).unwrap();
        let field = |rng: &mut Rng| match (
            rng.u8(..never),
            SCALARS[rng.usize(..SCALARS.len())].0,
            rng.u8(..4),
        ) {
            (0, ..) => UNINHABITED.to_owned(),
            (_, scalar, 0) => format!("[{scalar}; {}]", rng.usize(..20)),
            (_, scalar, _) => scalar.to_owned(),
        };
        let variants: Vec<Vec<_>> = (0..rng.usize(1..5))
            .map(|_| (0..rng.usize(..4)).map(|_| field(&mut rng)).collect())
            .collect();
        // rustc refuses two integer types for an enum without fields.
        if variants.iter().all(Vec::is_empty) && repr.starts_with("C,") {
            repr = "C";
        }
        Enum { name: format!("E{index}"), repr, variants, values: Vec::new() }
    };
    (0..count).map(one).collect()
}

/// The same with signed tags, and values on both sides of each width's limit.
pub fn signed_enums(seed: u64, count: usize) -> Vec<Enum> {
    let mut rng = Rng::with_seed(seed);
    let mut enums = enums(seed, count);
    for item in &mut enums {
        let (repr, bits) = rng.choice([("i8", 8), ("i16", 16), ("i32", 32), ("i64", 64)]).unwrap();
        let limits = [7, 8, 15, 16, 31, 32, 63].into_iter().filter(|&power| power < bits);
        let near =
            limits.flat_map(|power| [(1i128 << power) - 1, -(1 << power), 72 - (1 << power)]);
        item.values = rng.choose_multiple(near.chain([-1, 0]), item.variants.len());
        item.repr = repr;
        item.name.insert(0, 'S');
    }
    enums
}

impl Enum {
    pub fn rust(&self) -> String {
        let repr =
            if self.repr.is_empty() { String::new() } else { format!("#[repr({})]", self.repr) };
        let variants = self.variants.iter().enumerate().map(|(index, fields)| {
            let value = self.values.get(index).map(|value| format!(" = {value}"));
            format!("V{index}({}){},", fields.join(", "), value.unwrap_or_default())
        });
        format!(
            "#[derive(layout_report::LayoutReport)] {repr}\npub enum {} {{ {} }}\n",
            self.name,
            variants.collect::<String>()
        )
    }
}
