//! `fix` on structs with seeded random comments and spacing.

use fastrand::Rng;

use crate::{CargoLayout, library};

const STRUCTS: usize = 150;
const TYPES: [&str; 7] =
    ["u8", "u16", "u32", "u64", "[u8; 9]", "(u16, /* in */ u8)", "fn(u8, u8) -> u8"];

/// Gives a struct's text, and adds each field's own text, less its comma, to `pieces`.
fn random_struct(rng: &mut Rng, index: usize, pieces: &mut Vec<(String, String)>) -> String {
    let mut text = format!("#[derive(LayoutReport)] #[repr(C)] #[reorder] pub struct S{index} {{");
    let mut line_is_full = rng.u8(..4) == 0;
    if line_is_full {
        text += " // header }";
    }
    let count = rng.usize(2..7);
    for field in 0..count {
        let id = format!("{index}_{field}");
        let above = match rng.u8(..7) {
            0 => format!("// above{id}, \"é\n    "),
            1 => format!("/// doc{id} */\n    "),
            2 => format!("/* block{id} /* nested, */\n */ "),
            3 => format!("#[doc = \"// attribute{id}\"] "),
            4 => format!("// one{id}\n\n    /** two{id} */ "),
            _ => String::new(),
        };
        let beside = match rng.u8(..5) {
            0 => format!(" // beside{id} /*"),
            1 => format!("\t/* beside{id} */ /* more */"),
            _ => String::new(),
        };
        let spaces: &[&str] = if line_is_full || !above.is_empty() {
            &["\n    ", "\n\n\t"]
        } else {
            &["\n    ", " ", ""]
        };
        let declaration = format!("{above}pub f{id}: {}", TYPES[rng.usize(..TYPES.len())]);
        let comma =
            if field + 1 == count && rng.bool() { "" } else { [",", ",", " ,"][rng.usize(..3)] };
        text.extend([spaces[rng.usize(..spaces.len())], &declaration, comma, &beside]);
        line_is_full = !beside.is_empty();
        pieces.push((declaration, beside));
    }
    text + if line_is_full || rng.bool() { "\n// footer\n}\n" } else { " }\n" }
}

fn printing_characters(text: &str) -> Vec<char> {
    let mut characters: Vec<_> = text.chars().filter(|c| !c.is_whitespace()).collect();
    characters.sort_unstable();
    characters
}

#[test]
fn loses_no_comment_reaches_the_smallest_size_and_then_rests() {
    let mut rng = Rng::with_seed(8);
    let mut pieces = Vec::new();
    let project = library(
        &(0..STRUCTS).map(|index| random_struct(&mut rng, index, &mut pieces)).collect::<String>(),
    );
    let before = project.read("src/lib.rs");
    let run = project.layout("fix --allow-no-vcs").succeeds().omits("skipped");
    assert!(run.stderr.matches("Reordered").count() > STRUCTS / 5);

    let after = project.read("src/lib.rs");
    assert_eq!(printing_characters(&after), printing_characters(&before));
    for (declaration, beside) in &pieces {
        let rest = after.split_once(declaration).unwrap_or_else(|| panic!("lost {declaration}")).1;
        assert!(
            rest.trim_start_matches([' ', ',']).starts_with(beside.trim_start_matches(' ')),
            "{declaration} lost {beside}"
        );
    }
    let json = project.json("");
    let types = json["types"].as_array().unwrap();
    assert_eq!(types.len(), STRUCTS);
    for ty in types {
        let payload: u64 = ty["fields"]
            .as_array()
            .unwrap()
            .iter()
            .map(|field| field["size"].as_u64().unwrap())
            .sum();
        assert_eq!(ty["size"], payload.next_multiple_of(ty["align"].as_u64().unwrap()), "{ty}");
    }
    project.layout("fix --allow-no-vcs").succeeds().omits("Reordered");
    assert_eq!(project.read("src/lib.rs"), after);
}
