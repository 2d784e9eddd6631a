//! Type names that the compiler printed differently when a lock was written.

use std::collections::HashMap;

use crate::model::{Stored, Summary, is_in_path, with_std_paths};

const ATOMIC: &str = "std::sync::atomic::Atomic";
const ATOMIC_VALUES: [&str; 11] =
    ["Bool", "I8", "I16", "I32", "I64", "Isize", "U8", "U16", "U32", "U64", "Usize"];

/// Returns `stored`, in which each field has the type name of its counterpart in `current` if the two
/// are names for one type.
pub fn adopt_current_names(stored: &Stored, current: &Stored) -> Stored {
    let mut stored = stored.clone();
    adopt_field_names(&mut stored.layout, &current.layout);
    for (name, contained) in &mut stored.holds {
        if let Some(counterpart) = current.holds.get(name) {
            adopt_field_names(contained, counterpart);
        }
    }
    stored
}

fn adopt_field_names(stored: &mut Summary, current: &Summary) {
    let current_types: HashMap<_, _> =
        current.fields.iter().map(|field| (&field.name, &field.ty)).collect();
    for field in &mut stored.fields {
        if let Some(&current_type) = current_types.get(&field.name)
            && is_same_type(&field.ty, current_type)
        {
            field.ty.clone_from(current_type);
        }
    }
}

fn is_same_type(stored: &str, current: &str) -> bool {
    let is_standard = |path: &str| path.starts_with("std::");
    // rustc prints a standard type under a dependency's path if that re-export is shorter.
    stored == current
        || normalize_type_name(stored, is_standard) == normalize_type_name(current, is_standard)
        || normalize_type_name(stored, |path| path.contains("::")) == current
}

/// Rewrites `name` as Rust 1.100 prints it, in the paths for which `is_standard` is true.
fn normalize_type_name(name: &str, is_standard: fn(&str) -> bool) -> String {
    let mut updated = String::new();
    for token in with_std_paths(name).split_inclusive(|character| !is_in_path(character)) {
        let path = token.trim_end_matches(|character| !is_in_path(character));
        let separator = &token[path.len()..];
        let last_segment = path.rsplit("::").next().unwrap_or(path);
        updated += &match (last_segment, last_segment.strip_prefix("Atomic")) {
            _ if !is_standard(path) => token.to_owned(),
            ("Infallible", _) => format!("!{separator}"),
            ("Bound", _) if path == "std::collections::Bound" => {
                format!("std::ops::Bound{separator}")
            }
            (_, Some("Ptr")) => format!("{ATOMIC}{separator}*mut "),
            (_, Some(value)) if ATOMIC_VALUES.contains(&value) => {
                format!("{ATOMIC}<{}>{separator}", value.to_lowercase())
            }
            _ => token.to_owned(),
        };
    }
    updated
}

#[cfg(test)]
mod tests {
    use super::is_same_type;

    #[test]
    fn a_dependencys_reexport_matches_the_standard_type() {
        assert!(is_same_type("[shim::AtomicU32; 2]", "[std::sync::atomic::Atomic<u32>; 2]"));
        assert!(is_same_type("fn() -> shim::Infallible", "fn() -> !"));
    }

    #[test]
    fn different_types_stay_different() {
        for (stored, current) in [
            ("std::sync::atomic::AtomicU32", "std::sync::atomic::Atomic<i32>"),
            ("std::sync::atomic::AtomicPtr<u8>", "std::sync::atomic::Atomic<*mut i8>"),
            ("big_endian::AtomicU32", "little_endian::AtomicU32"),
            ("std::sync::atomic::AtomicU32", "shim::AtomicU32"),
            ("Infallible", "!"),
        ] {
            assert!(!is_same_type(stored, current), "{stored} and {current}");
        }
    }
}
