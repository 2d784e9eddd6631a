//! The crates that are timed.

use std::fmt::Write;

use fastrand::Rng;
use test_support::synthetic::{declarations, tight_fields};

pub const OURS: &str = "#[derive(layout_report::LayoutReport)]";
pub const ZEROCOPY: &str = "#[derive(zerocopy::IntoBytes)]";

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    C,
    Rust,
    /// With padding that another order removes.
    Padded,
    /// With fields that aren't numbers, as most real structs have.
    Mixed,
    Generic,
    Enum,
}

/// What is written on or after each type. `NAME` and `SIZE` stand for its name and size.
#[derive(Clone, Copy, PartialEq)]
pub enum Extra<'a> {
    Attributes(&'a str),
    /// The derive, and an `offset` on every field.
    Offsets,
    OffsetOfAlone,
    BindgenAssertions,
}

pub fn source(types: usize, fields: usize, shape: Shape, extra: Extra) -> String {
    let mut rng = Rng::with_seed(7);
    let mut source = String::new();
    for index in 0..types {
        let name = format!("S{index}");
        let mut fields = tight_fields(&mut rng, fields);
        let mut size = 0;
        let offsets: Vec<_> = fields.iter().map(|(_, bytes)| (size, size += bytes).0).collect();
        let held = if index == 0 { "u8".to_owned() } else { format!("S{}", index / 2) };
        match shape {
            Shape::Mixed => {
                let types = ["*const u8", "String", "Option<Box<Self>>", &held];
                for (field, ty) in fields.iter_mut().zip(types) {
                    field.0 = ty;
                }
            }
            Shape::Padded => {
                (fields[0], fields[1], fields[2], fields[3]) =
                    (("u8", 1), ("u64", 8), ("u8", 1), ("u64", 8))
            }
            Shape::Generic => fields[0].0 = "T",
            Shape::C | Shape::Rust | Shape::Enum => {}
        }
        let mut body = declarations(&fields);
        let mut after = String::new();
        let offset_of = |field: usize| format!("core::mem::offset_of!({name}, field_{field})");
        let attributes = match extra {
            Extra::Attributes(text) => {
                text.replace("NAME", &name).replace("SIZE", &size.to_string())
            }
            Extra::Offsets => {
                body = body
                    .lines()
                    .zip(&offsets)
                    .map(|(line, offset)| format!("#[layout(offset = {offset})]{line}\n"))
                    .collect();
                OURS.to_owned()
            }
            Extra::OffsetOfAlone => {
                let offsets: Vec<_> = (0..fields.len()).map(offset_of).collect();
                after = format!("const _: [usize; {}] = [{}];", fields.len(), offsets.join(", "));
                String::new()
            }
            Extra::BindgenAssertions => {
                after = format!(
                    "const _: () = {{ [\"size\"][size_of::<{name}>() - {size}]; [\"align\"][align_of::<{name}>() & 0];"
                );
                for (field, offset) in offsets.iter().enumerate() {
                    write!(after, "[\"offset\"][{} - {offset}];", offset_of(field)).unwrap();
                }
                after += "};";
                String::new()
            }
        };
        let item = match shape {
            Shape::C | Shape::Padded | Shape::Mixed => {
                format!("#[repr(C)] pub struct {name} {{\n{body}}}")
            }
            Shape::Rust => format!("pub struct {name} {{\n{body}}}"),
            Shape::Generic => format!("#[repr(C)] pub struct {name}<T> {{\n{body}}}"),
            Shape::Enum => {
                let variants =
                    fields.iter().enumerate().map(|(index, (ty, _))| format!("V{index}({ty}),"));
                format!("#[repr(u16)] pub enum {name} {{ {} }}", variants.collect::<String>())
            }
        };
        writeln!(source, "{attributes}\n{item}\n{after}").unwrap();
    }
    source
}
