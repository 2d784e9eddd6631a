//! One type of a random graph grows, and `diff` must blame that one alone. A program gives the sizes.

use std::collections::BTreeMap;

use fastrand::Rng;
use test_support::Project;

use crate::{CargoLayout, underived};

const GRAPHS: usize = 40;
const TYPES: usize = 12;
const LEAVES: [&str; 8] = ["u8", "bool", "u16", "u32", "u64", "&'static u8", "[u8; 21]", "String"];

/// The types of each variant's fields. One variant makes a struct.
#[derive(Clone)]
struct Definition {
    repr: &'static str,
    variants: Vec<Vec<String>>,
}

fn graph(rng: &mut Rng) -> Vec<Definition> {
    let field = |rng: &mut Rng, earlier: usize| {
        if earlier == 0 || rng.bool() {
            return rng.choice(LEAVES).unwrap().to_owned();
        }
        let form = rng.choice([
            "@",
            "@",
            "@",
            "Option<@>",
            "[@; 2]",
            "(u8, @)",
            "Box<@>",
            "Result<u16, @>",
        ]);
        form.unwrap().replace('@', &format!("T{}", rng.usize(..earlier)))
    };
    let definition = |index| {
        let variants = if rng.bool() { 1 } else { rng.usize(2..5) };
        let variant = |_| (0..rng.usize(1..4)).map(|_| field(rng, index)).collect();
        let variants = (0..variants).map(variant).collect();
        Definition { repr: rng.choice(["", "", "#[repr(C)]"]).unwrap(), variants }
    };
    (0..TYPES).map(definition).collect()
}

/// Each way is sure to make it larger.
fn grow(definition: &mut Definition, rng: &mut Rng) {
    let larger =
        |old: &str, rng: &mut Rng| format!("([{old}; 2], {})", rng.choice(LEAVES).unwrap());
    match rng.u8(..3) {
        0 if definition.variants.len() > 1 => {
            let all = definition.variants.concat().join(", ");
            definition.variants.insert(0, vec![format!("[({all}, u64); 3]")]);
        }
        1 => definition
            .variants
            .iter_mut()
            .for_each(|fields| fields.insert(0, "[u64; 3]".to_owned())),
        _ => {
            for field in definition.variants.iter_mut().map(|fields| &mut fields[0]) {
                *field = format!("({}, [u64; 2])", larger(field, rng));
            }
        }
    }
}

fn write(project: &Project, graphs: &[Vec<Definition>]) {
    let item = |(index, Definition { repr, variants }): (usize, &Definition)| match &**variants {
        [fields] => format!("{repr} pub struct T{index}({});\n", fields.join(", ")),
        _ => {
            // Numbered from the end, so that a new first one renames no other.
            let variant = |(number, fields): (usize, &Vec<String>)| {
                format!("V{number}({}),", fields.join(", "))
            };
            format!(
                "{repr} pub enum T{index} {{ {} }}\n",
                String::from_iter(variants.iter().rev().enumerate().map(variant))
            )
        }
    };
    let module = |(number, graph): (usize, &Vec<Definition>)| {
        format!(
            "pub mod g{number} {{\n{}}}\n",
            String::from_iter(graph.iter().enumerate().map(item))
        )
    };
    project.write(
        "src/lib.rs",
        &format!(
            "#![allow(dead_code)]\n{}",
            String::from_iter(graphs.iter().enumerate().map(module))
        ),
    );
}

fn sizes(project: &Project) -> BTreeMap<String, usize> {
    let paths = (0..GRAPHS)
        .flat_map(|graph| (0..TYPES).map(move |index| format!("net::g{graph}::T{index}")));
    let lines = String::from_iter(
        paths.map(|path| format!("println!(\"{path} {{}}\", size_of::<{path}>());")),
    );
    project.write("examples/sizes.rs", &format!("fn main() {{ {lines} }}"));
    let printed = project.cargo("run -q --example sizes").succeeds().stdout;
    let pairs = printed.lines().filter_map(|line| line.split_once(' '));
    pairs.map(|(path, size)| (path.to_owned(), size.parse().unwrap())).collect()
}

#[test]
fn the_type_that_grew_is_the_only_cause() {
    let mut rng = Rng::with_seed(24);
    let mut graphs: Vec<_> = (0..GRAPHS).map(|_| graph(&mut rng)).collect();
    let project = underived("");
    write(&project, &graphs);
    let before = sizes(&project);
    project.commit();
    let mut planted = BTreeMap::new();
    for (number, graph) in graphs.iter_mut().enumerate() {
        let index = rng.usize(..TYPES);
        grow(&mut graph[index], &mut rng);
        planted.insert(format!("net::g{number}"), format!("net::g{number}::T{index}"));
    }
    write(&project, &graphs);
    let after = sizes(&project);
    assert!(planted.values().all(|path| after[path] > before[path]));

    let line = |path: &str| {
        let root = &planted[path.rsplit_once("::").unwrap().0];
        let causes = if root == path { "" } else { root };
        format!("{path} {} {} [{causes}]", before[path], after[path])
    };
    let found = project.changes("");
    for change in &found {
        assert_eq!(*change, line(change.split(' ').next().unwrap()));
    }
    let resized: Vec<_> = after.keys().filter(|path| after[*path] != before[*path]).collect();
    assert!(resized.len() > 2 * GRAPHS);
    for path in resized {
        assert!(found.contains(&line(path)), "{path} is missing");
    }
}
