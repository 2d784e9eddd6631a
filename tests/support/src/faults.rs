//! Faults to plant in libgit2-sys, whose mirrors are written by hand.

use crate::{Project, downloaded};

/// The headers that its types come from.
pub const HEADERS: [&str; 9] = [
    "git2.h",
    "git2/sys/config.h",
    "git2/sys/credential.h",
    "git2/sys/mempack.h",
    "git2/sys/odb_backend.h",
    "git2/sys/refdb_backend.h",
    "git2/sys/refs.h",
    "git2/sys/repository.h",
    "git2/sys/transport.h",
];

/// Where the release really differs from its headers, and the text that mends each.
pub const MENDS: [(&str, &str); 2] = [
    ("fn(git_packbuilder_stage_t, c_uint", "fn(c_int, c_uint"),
    ("usize,\n        *const git_commit,", "usize,\n        *mut *const git_commit,"),
];

/// Each kind's name, some text of a right struct, and what it becomes.
const IN_STRUCTS: [(&str, &str, &str); 17] = [
    ("another sign", "version: c_uint,", "version: c_int,"),
    ("a float for an integer", "version: c_uint,", "version: f32,"),
    ("a narrower integer", ": size_t,", ": u32,"),
    ("an integer for a pointer", ": *const c_char,", ": usize,"),
    ("a pointer for an integer", ": size_t,", ": *mut u8,"),
    ("a pointer too deep", ": *const c_char,", ": *const *const c_char,"),
    ("a pointer too shallow", ": *mut *mut c_char,", ": *mut c_char,"),
    ("another target", ": *const c_char,", ": *const u32,"),
    ("another element", ": [u8; 20],", ": [i8; 20],"),
    ("a callback's ABI", "Option<extern \"C\" fn(", "Option<fn("),
    ("a callback's extra argument", "Option<extern \"C\" fn(", "Option<extern \"C\" fn(c_int, "),
    ("a callback's argument", ", *const c_char) -> c_int>", ", f64) -> c_int>"),
    ("a callback's result", ") -> c_int>", ") -> u8>"),
    ("a missing field", "    pub payload: *mut c_void,\n", ""),
    (
        "two fields swapped",
        "pub version: c_uint,\n    pub flags: u32,",
        "pub flags: u32,\n    pub version: c_uint,",
    ),
    (
        "a field in a hole",
        "pub version: c_uint,\n    pub checkout_",
        "pub version: c_uint,\n    pub invented: u32,\n    pub checkout_",
    ),
    ("no `repr`", "#[repr(C)]\n", ""),
];
const IN_ENUMS: (&str, &str, &str) = ("a constant's value", " = 1,", " = 9,");

pub struct Fault {
    pub kind: &'static str,
    /// The struct or enum that has it.
    pub item: String,
    /// The whole of `lib.rs`.
    pub source: String,
}

/// A copy that builds no C, with `all.h` for its headers.
pub fn libgit2_sys() -> Project {
    let project = downloaded::project("libgit2-sys");
    project.write("build.rs", "fn main() {}");
    project.write("all.h", &HEADERS.map(|header| format!("#include <{header}>\n")).concat());
    project
}

/// Up to `each` faults of every kind, in items that the seed chooses.
pub fn plant(source: &str, seed: u64, each: usize) -> Vec<Fault> {
    let mut random = fastrand::Rng::with_seed(seed);
    let items: Vec<_> = source.split("\n\n").collect();
    let in_structs = IN_STRUCTS.map(|kind| ("pub struct ", kind));
    let mut faults = Vec::new();
    for (keyword, (kind, from, to)) in in_structs.into_iter().chain([("    pub enum ", IN_ENUMS)]) {
        let fitting = items.iter().filter(|item| item.contains(keyword) && item.contains(from));
        let chosen = random.choose_multiple(fitting, each);
        assert!(!chosen.is_empty(), "nothing to plant {kind} in");
        for item in chosen {
            let name = item.split(keyword).nth(1).and_then(|rest| rest.split([' ', ':']).next());
            let source = source.replacen(item, &item.replacen(from, to, 1), 1);
            faults.push(Fault { kind, item: name.unwrap().to_owned(), source });
        }
    }
    faults
}
