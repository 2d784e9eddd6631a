//! What the derive prints of a layout, past the compiler.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::facts::doc_comment::first_paragraph;

const MARK: &str = "layout-report:texts\t";

pub type TextsById = HashMap<u64, Texts>;

#[derive(Default, Serialize, Deserialize)]
pub struct Texts {
    pub name: String,
    /// `name: Type` for each field, filled with spaces to one width.
    pub labels: String,
    pub has_reorder: bool,
    pub aliases: Vec<String>,
    /// The names of the type and const parameters.
    pub params: Vec<String>,
    /// The rules that a smaller order would break, as written.
    pub pins: Vec<String>,
    /// Of the type, each field and each variant, or empty if none has any.
    pub docs: Vec<String>,
}

impl Texts {
    /// With the layout's id, if the line is one of the derive's.
    pub fn parse(line: &str) -> Option<(u64, Texts)> {
        let mut parts = line.strip_prefix(MARK)?.split('\t');
        let id = parts.next()?.parse().ok()?;
        let list = |part: &str| part.split_terminator('\x0b').map(str::to_owned).collect();
        let mut texts = Texts {
            name: parts.next()?.to_owned(),
            labels: parts.next()?.to_owned(),
            has_reorder: parts.next()?.parse().ok()?,
            aliases: list(parts.next()?),
            params: list(parts.next()?),
            pins: list(parts.next()?),
            docs: parts.map(|doc| first_paragraph(doc.split('\x0b'))).collect(),
        };
        if texts.docs.iter().all(String::is_empty) {
            texts.docs.clear();
        }
        Some((id, texts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_a_line_has_its_place() {
        let line = "layout-report:texts\t7\tPair\ta: T \ttrue\tpair_t\x0b\tT\x0bN\x0b\tsize = 8\x0b\tOne\x0bline.\t";
        let (id, texts) = Texts::parse(line).unwrap();
        assert_eq!((id, &*texts.name, &*texts.labels), (7, "Pair", "a: T "));
        assert!(texts.has_reorder);
        assert_eq!(texts.aliases, ["pair_t"]);
        assert_eq!(texts.params, ["T", "N"]);
        assert_eq!(texts.pins, ["size = 8"]);
        assert_eq!(texts.docs, ["One line.", ""]);
        assert!(Texts::parse("layout-report:texts\t7\tPair").is_none());
    }
}
