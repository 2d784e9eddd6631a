//! The Linux KVM structs, as bindgen wrote them for the `kvm-bindings` crate.

use crate::downloaded;

/// The x86_64 bindings as Cargo downloaded them.
pub fn source() -> String {
    let source = std::fs::read_to_string(
        downloaded::directory("kvm-bindings").join("src/x86_64/bindings.rs"),
    );
    format!("#![allow(warnings)]\n{}", source.unwrap())
}

/// The bindings with `attribute` on every struct and union.
pub fn source_with(attribute: &str) -> String {
    let marked = |keyword| format!("\n{attribute}\npub {keyword} ");
    source().replace("\npub struct ", &marked("struct")).replace("\npub union ", &marked("union"))
}

/// A figure that the C compiler gave bindgen.
pub enum Figure {
    Size(String, usize),
    Align(String, usize),
    Offset(String, String, usize),
}

/// Reads bindgen's assertions, which have the form `["Size of T"][size_of::<T>() - 16usize]`.
pub fn figures(source: &str) -> Vec<Figure> {
    let figure = |assertion: &str| {
        let (label, check) = assertion.split_once("\"]")?;
        let value = check.split_once("usize]")?.0.rsplit_once('-')?.1.trim().parse().ok()?;
        if let Some(name) = label.strip_prefix("Size of ") {
            Some(Figure::Size(name.to_owned(), value))
        } else if let Some(name) = label.strip_prefix("Alignment of ") {
            Some(Figure::Align(name.to_owned(), value))
        } else {
            let (name, field) = label.strip_prefix("Offset of field: ")?.split_once("::")?;
            Some(Figure::Offset(name.to_owned(), field.to_owned(), value))
        }
    };
    source.split("[\"").filter_map(figure).collect()
}
