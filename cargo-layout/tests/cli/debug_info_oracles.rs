//! Debug info against rustc's own account, against the derive, and against really boxing.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use test_support::{DERIVE, Project, Run, downloaded, random};

use crate::{CargoLayout, find, library, underived};

/// Size, alignment, and the offset of each field that has bytes.
type Figures = (u64, u64, BTreeMap<String, u64>);

fn figures(ty: &Value) -> Figures {
    let fields = ty["fields"].as_array().unwrap().iter().filter(|field| field["size"] != 0);
    let offsets = fields
        .filter_map(|field| Some((field["name"].as_str()?.to_owned(), field["offset"].as_u64()?)));
    (ty["size"].as_u64().unwrap(), ty["align"].as_u64().unwrap(), offsets.collect())
}

/// Reads `-Zprint-type-sizes`, which gives an offset only where it doesn't follow from the sizes.
fn printed_sizes(text: &str) -> Vec<(String, Figures)> {
    let number =
        |line: &str, after: &str| line.rsplit_once(after)?.1.split(' ').next()?.parse::<u64>().ok();
    let mut types = Vec::<(String, Figures)>::new();
    let mut variant = String::new();
    let mut start = 0;
    let mut offset = 0;
    for line in text.lines().filter_map(|line| line.strip_prefix("print-type-size ")) {
        let word = line.split_whitespace().next().unwrap();
        let name = line.split('`').nth(1).unwrap_or_default();
        match word {
            "type:" => {
                types.push((
                    name.to_owned(),
                    (
                        number(line, "`: ").unwrap(),
                        number(line, "alignment: ").unwrap(),
                        BTreeMap::new(),
                    ),
                ));
                variant = String::new();
                start = 0;
                offset = 0;
            }
            "discriminant:" => start = number(line, ": ").unwrap(),
            "variant" => (variant, offset) = (format!("{name}."), start),
            "padding:" => offset += number(line, ": ").unwrap(),
            "field" | "upvar" | "local" => {
                let size = number(line, "`: ").unwrap();
                offset = number(line, "offset: ").unwrap_or(offset);
                if size > 0 {
                    types
                        .last_mut()
                        .unwrap()
                        .1
                        .2
                        .insert(format!("{variant}{}", &name[1..]), offset);
                }
                offset += size;
            }
            _ => {}
        }
    }
    types
}

/// The last name of a path, without its arguments.
fn bare(path: &str) -> &str {
    let mut depth = 0;
    let mut start = 0;
    for (at, c) in path.char_indices() {
        match c {
            '<' => depth += 1,
            '>' if !path[..at].ends_with('-') => depth -= 1,
            ':' if depth == 0 => start = at + 1,
            _ => {}
        }
    }
    path[start..].split(['<', ' ']).next().unwrap()
}

fn print_type_sizes(project: &Project, name: &str, features: &str) -> Vec<(String, Figures)> {
    let mut rustc = project.command(env!("CARGO"));
    rustc.args(["rustc", "--lib"]).args(features.split_whitespace()).args([
        "--",
        "-Zprint-type-sizes",
        "-Clink-dead-code",
    ]);
    printed_sizes(&Run::of(rustc.env("RUSTC_BOOTSTRAP", name.replace('-', "_"))).succeeds().stdout)
}

fn agrees_with_rustc(name: &str, features: &str) -> Value {
    let project = downloaded::project(name);
    let json = project.json(&format!("--lib --foreign {features}"));
    let printed = print_type_sizes(&project, name, features);
    let mut by_name = HashMap::<_, Vec<_>>::new();
    printed.iter().for_each(|(name, figures)| by_name.entry(bare(name)).or_default().push(figures));
    let types = json["types"].as_array().unwrap();
    let mut compared = 0;
    for ty in types {
        let path = ty["path"].as_str().unwrap();
        let ours = figures(ty);
        let is_same = match ty["kind"].as_str().unwrap() {
            // rustc names these otherwise, and their fields too.
            "future" | "closure" => {
                let offsets = |figures: &Figures| {
                    figures.2.values().copied().collect::<std::collections::BTreeSet<_>>()
                };
                let is_alike = |theirs: &Figures| {
                    (theirs.0, theirs.1) == (ours.0, ours.1)
                        && (ty["kind"] == "closure" || offsets(&ours).is_subset(&offsets(theirs)))
                };
                printed.iter().any(|(name, theirs)| name.starts_with('{') && is_alike(theirs))
            }
            // rustc prints no type that the crate doesn't use.
            _ if !by_name.contains_key(bare(path))
                && ty["package"] == name
                && !ty["line"].is_null() =>
            {
                continue;
            }
            "union" => {
                by_name[bare(path)].iter().any(|theirs| (theirs.0, theirs.1) == (ours.0, ours.1))
            }
            _ if path.starts_with('(') || !ty["tail_stride"].is_null() => continue,
            _ => by_name.get(bare(path)).is_some_and(|alike| alike.contains(&&ours)),
        };
        assert!(is_same, "{path} is {ours:?}, but rustc has {:?}", by_name.get(bare(path)));
        compared += 1;
    }
    assert!(compared > 50, "{compared}");

    // rustc writes the crate's own types without the crate's name.
    let is_own = |path: &&String| {
        let module = path.split("::").next().unwrap();
        ["", ".rs"].iter().any(|end| project.path(&format!("src/{module}{end}")).exists())
    };
    let own: std::collections::BTreeSet<_> =
        printed.iter().map(|(path, _)| path).filter(is_own).map(|path| bare(path)).collect();
    let missing: Vec<_> = own
        .iter()
        .filter(|name| !types.iter().any(|ty| bare(ty["path"].as_str().unwrap()) == **name))
        .collect();
    assert!(
        own.len() > 20 && missing.len() * 20 <= own.len(),
        "of {}, these are missing: {missing:?}",
        own.len()
    );
    println!(
        "{name}: {compared} layouts equal; {} of {} own types missing",
        missing.len(),
        own.len()
    );
    json
}

#[test]
#[ignore = "builds real crates"]
fn real_crates_equal_print_type_sizes() {
    agrees_with_rustc("regex-syntax", "");
    agrees_with_rustc("pulldown-cmark", "--no-default-features");
    let tokio = agrees_with_rustc("tokio", "--features rt,sync,io-util,time,fs");
    assert!(
        tokio["types"].as_array().unwrap().iter().filter(|ty| ty["kind"] == "future").count() > 20
    );
}

/// Without the derive, and with a use of every other type. The probe has to find the rest.
fn plain(source: &str, names: &[&String]) -> Project {
    let uses: String =
        names.iter().step_by(2).map(|name| format!("pub fn use_{name}(_: &{name}) {{}}")).collect();
    underived(&format!("#![allow(warnings)] {} {uses}", source.replace(DERIVE, "")))
}

/// Each side comes from a project and a run of its own, so neither can borrow from the other.
fn derive_and_debug_info_agree(list: impl Fn(&Project) -> Run) {
    let mut records = random::records(3, 300, 8, false);
    records.extend(random::unsized_records(5, 100));
    let mut enums = random::enums(4, 200);
    enums.extend(random::signed_enums(6, 100));
    let names: Vec<_> = records
        .iter()
        .map(|record| &record.name)
        .chain(enums.iter().map(|item| &item.name))
        .collect();
    let source: String = records
        .iter()
        .map(random::Record::rust)
        .chain(enums.iter().map(random::Enum::rust))
        .collect();
    let [from_derive, from_debug_info] =
        [library(&source), plain(&source, &names)].map(|project| {
            serde_json::from_str::<Value>(&list(&project).succeeds().omits("left out").stdout)
                .unwrap()
        });
    for name in names {
        let derived = find(&from_derive, name);
        let plain = find(&from_debug_info, name);
        let same = |key: &str| assert_eq!(derived[key], plain[key], "{key} of\n{derived}\n{plain}");
        ["kind", "size", "align", "tail_stride"].into_iter().for_each(same);
        if derived["kind"] != "enum" {
            ["padding", "inner_padding"].into_iter().for_each(same);
        }
        // A variant that can have no value may be given no room, and no value of the tag.
        let fields = derived["fields"].as_array().unwrap();
        let is_inhabited = |name: &Value| {
            let variant = format!("{}.", name.as_str().unwrap().split('.').next().unwrap());
            !fields.iter().any(|field| {
                field["type"] == random::UNINHABITED
                    && field["name"].as_str().unwrap().starts_with(&variant)
            })
        };
        for (list, keys) in [("fields", &["size", "offset"][..]), ("variants", &["value"])] {
            for ours in
                derived[list].as_array().unwrap().iter().filter(|item| is_inhabited(&item["name"]))
            {
                let theirs = plain[list]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|item| item["name"] == ours["name"]);
                let theirs = theirs.unwrap_or_else(|| panic!("no {ours} in {plain}"));
                // Without a `repr`, the derive has no offsets, and the tag needn't hold the values.
                let is_hidden = derived["kind"] == "enum"
                    && (derived["repr"] == "Rust" || plain["tag_size"].is_null());
                for key in keys.iter().filter(|key| **key == "size" || !is_hidden) {
                    assert_eq!(ours[key], theirs[key], "{key} of {ours} in\n{derived}\n{plain}");
                }
            }
        }
    }
}

#[test]
fn random_types_agree_with_the_derive() {
    derive_and_debug_info_agree(|project| project.layout("--format json"));
}

#[test]
#[ignore = "needs a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn random_types_agree_with_the_derive_on_other_targets() {
    for options in [
        "--target wasm32-unknown-unknown",
        "--target aarch64-apple-darwin",
        "--config build.rustflags=['-Cdwarf-version=5']",
    ] {
        derive_and_debug_info_agree(|project| {
            project.run_with_cross_toolchain(&format!("--format json {options}"))
        });
    }
}

/// Applies the boxing that `advised` has for each enum, and gives it beside the real size and alignment.
fn really_boxed(
    mut enums: Vec<random::Enum>,
    advised: &Value,
) -> Vec<(random::Enum, u64, Figures)> {
    enums.retain(|item| !find(advised, &item.name)["boxing"].is_null());
    assert!(enums.len() > 10);
    for item in &mut enums {
        for boxed in find(advised, &item.name)["boxing"]["boxed"].as_array().unwrap() {
            let mut indices = boxed.as_str().unwrap()[1..]
                .split('.')
                .map(|index| index.parse::<usize>().unwrap());
            let fields = &mut item.variants[indices.next().unwrap()];
            match indices.next() {
                Some(field) => fields[field] = format!("Box<{}>", fields[field]),
                None => *fields = vec![format!("Box<({})>", fields.join(", "))],
            }
        }
    }
    let real = library(&enums.iter().map(random::Enum::rust).collect::<String>()).json("");
    let outcome = |item: random::Enum| {
        let estimate = find(advised, &item.name)["boxing"]["estimated_size"].as_u64().unwrap();
        let real = figures(find(&real, &item.name));
        (item, estimate, real)
    };
    enums.into_iter().map(outcome).collect()
}

fn inhabited_enums() -> Vec<random::Enum> {
    let mut enums = random::enums(9, 600);
    enums.retain(|item| !item.variants.iter().flatten().any(|field| field == random::UNINHABITED));
    for item in enums.iter_mut().filter(|item| item.repr == "u64").step_by(2) {
        item.repr = "u128";
    }
    enums
}

#[test]
fn boxing_gives_the_size_that_the_derive_states_for_a_repr() {
    let enums = inhabited_enums();
    let advised = library(&enums.iter().map(random::Enum::rust).collect::<String>()).json("");
    for (item, estimate, (size, align, _)) in really_boxed(enums, &advised) {
        // Without one, the tag may find a niche.
        let slack = if item.repr.is_empty() { align } else { 0 };
        assert!(
            (size..=size + slack).contains(&estimate),
            "{estimate} against {size}:\n{}",
            item.rust()
        );
    }
}

#[test]
fn boxing_saves_at_least_what_debug_info_promises() {
    let enums = inhabited_enums();
    let names: Vec<_> = enums.iter().map(|item| &item.name).collect();
    let advised = plain(&enums.iter().map(random::Enum::rust).collect::<String>(), &names).json("");
    for (item, estimate, (size, align, _)) in really_boxed(enums, &advised) {
        let slack = align.max(find(&advised, &item.name)["align"].as_u64().unwrap());
        assert!(
            (size..=size + slack).contains(&estimate),
            "{estimate} against {size}:\n{}",
            item.rust()
        );
    }
}

#[test]
#[ignore = "builds two releases of sqlparser, twice each"]
fn the_diff_of_two_releases_has_rustcs_sizes_and_fits_a_screen() {
    let project = downloaded::project_with_history("sqlparser");
    let text = project.layout("diff").succeeds().stdout;
    assert!(text.lines().count() <= 45, "{text}");
    let changes = project.changes("--kind struct --kind enum");
    let sizes = || {
        let printed = print_type_sizes(&project, "sqlparser", "").into_iter();
        let printed = printed.map(|(name, figures)| (name.replace("<'_>", ""), figures));
        let own = printed.filter(|(name, _)| !name.contains(['<', '{', '(']));
        HashMap::<_, _>::from_iter(
            own.map(|(name, figures)| (format!("sqlparser::{name}"), figures.0)),
        )
    };
    let listed = project.paths("");
    let after = sizes();
    project.git("stash -q --include-untracked");
    let before = sizes();
    let resized = |path: &String| {
        let (old, new) = before.get(path).zip(after.get(path)).filter(|(old, new)| old != new)?;
        Some(format!("{path} {old} {new}"))
    };
    let expected: Vec<_> = listed.iter().filter_map(resized).collect();
    let found = changes.iter().filter(|change| !change.contains(" null "));
    assert!(expected.len() > 10);
    assert_eq!(Vec::from_iter(found.map(|change| change.split(" [").next().unwrap())), expected);
}
