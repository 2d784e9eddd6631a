//! Seeded random types against rustc, and suggested orders against all permutations.

use std::fmt::Write;

use test_support::Project;
use test_support::random::{self, Record};

const CHECKS: &str = include_str!("../fixtures/differential_checks.rs");

/// An expression for rustc's numbers about each field.
fn measured(record: &Record) -> String {
    let fields = record.members.iter().enumerate().map(|(index, member)| {
        let name = &record.name;
        let ty = member.rust_type();
        format!("(std::mem::offset_of!({name}, f{index}), size_of::<{ty}>(), align_of::<{ty}>()),")
    });
    format!("&[{}]", fields.collect::<String>())
}

fn run(name: &str, types: &str, main: &str) -> String {
    let source = format!("#![allow(warnings)]\n{types}\n{CHECKS}\nfn main() {{\n{main}}}");
    Project::new(name, "src/main.rs", &source).cargo("run").succeeds().stdout
}

#[test]
fn random_types_agree_with_rustc() {
    let records = random::records(1, 700, 9, false);
    assert!(records.iter().filter(|record| record.keyword == "struct").count() >= 500);
    let mut main = String::new();
    for record in &records {
        let name = &record.name;
        writeln!(
            main,
            "check({name}::LAYOUT, size_of::<{name}>(), align_of::<{name}>(), {});",
            measured(record)
        )
        .unwrap();
    }
    run("differential", &records.iter().map(Record::rust).collect::<String>(), &main);
}

#[test]
fn random_enums_agree_with_the_addresses_in_real_values() {
    let enums = random::enums(3, 400);
    let mut main = String::new();
    for random::Enum { name, repr, variants, .. } in &enums {
        writeln!(main, "check_enum({name}::LAYOUT, size_of::<{name}>(), align_of::<{name}>());")
            .unwrap();
        let inhabited =
            |(_, fields): &(_, &Vec<String>)| fields.iter().all(|ty| ty != random::UNINHABITED);
        for (index, fields) in variants.iter().enumerate().filter(inhabited) {
            let each =
                |text: &dyn Fn(usize) -> String| (0..fields.len()).map(text).collect::<String>();
            let zeros = each(&|_| "Zero::ZERO,".to_owned());
            let names = each(&|field| format!("f{field},"));
            let addresses = each(&|field| format!("address(f{field}),"));
            let defined = !repr.is_empty();
            writeln!(
                main,
                "{{ let value = {name}::V{index}({zeros}); let {name}::V{index}({names}) = &value else {{ panic!() }};
                 check_variant({name}::LAYOUT, {index}, {defined}, address(&value), &[{addresses}]); }}"
            ).unwrap();
        }
    }
    let output = run("enums", &enums.iter().map(random::Enum::rust).collect::<String>(), &main);
    assert!(output.matches("offset").count() > 500);
}

/// `Set` states the same property a second way, from nothing but rustc's `size_of`.
#[test]
fn no_padding_passes_exactly_the_types_whose_bytes_are_all_set() {
    let records = random::records(11, 400, 3, false);
    let mut source = String::from("#![allow(warnings)]\ntrait Set { const ALL: bool; }\n");
    source +=
        "impl<T: Set, const N: usize> Set for [T; N] { const ALL: bool = N == 0 || T::ALL; }\n";
    for scalar in random::SCALARS.iter().map(|(rust, _)| *rust).chain(["()"]) {
        writeln!(source, "impl Set for {scalar} {{ const ALL: bool = true; }}").unwrap();
    }
    for record @ Record { name, members, .. } in &records {
        let types: Vec<_> = members.iter().map(|member| member.rust_type()).collect();
        let joined = |each: &dyn Fn(&String) -> String, by| {
            types.iter().map(each).collect::<Vec<_>>().join(by)
        };
        let covered = match record.keyword {
            "union" => joined(&|ty| format!("size_of::<{ty}>() == size_of::<Self>()"), " && "),
            _ => joined(&|ty| format!("size_of::<{ty}>()"), " + ") + " == size_of::<Self>()",
        };
        let inside = joined(&|ty| format!("<{ty}>::ALL"), " && ");
        source += &record.rust().replace("#[repr(", "#[layout(no_padding)] #[repr(");
        writeln!(source, "impl Set for {name} {{ const ALL: bool = {covered} && {inside}; }}")
            .unwrap();
        writeln!(source, "const _: () = assert!({name}::ALL, \"unset {name}.\");").unwrap();
    }
    let errors = Project::new("proofs", "src/lib.rs", &source)
        .cargo("check --message-format short")
        .fails()
        .stderr;
    let mut passed = 0;
    for Record { name, .. } in &records {
        let refused = errors.contains(&format!("panicked: `{name}` "));
        assert_eq!(refused, errors.contains(&format!("panicked: unset {name}.")), "{name}");
        passed += usize::from(!refused);
    }
    assert!((50..350).contains(&passed), "{passed}");
}

#[test]
fn suggested_order_is_the_best_of_all_permutations() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut types = String::new();
    let mut main = String::new();
    for record in random::records(2, 500, 7, false) {
        let mut source = record.rust();
        if record.c && record.keyword == "struct" {
            let fixed = rng.usize(..3).min(record.members.len());
            if fixed > 0 {
                source = source.replace(
                    "pub struct",
                    &format!("#[reorder(after = f{})] pub struct", fixed - 1),
                );
            }
            let empty: Vec<_> =
                record.members.iter().map(|member| member.has_empty_array).collect();
            let name = &record.name;
            let fields = measured(&record);
            writeln!(main, "check_order({name}::LAYOUT, {fields}, {fixed}, &{empty:?});").unwrap();
        }
        types += &source;
    }
    let reordered = run("orders", &types, &main).lines().count();
    assert!(reordered > 50, "only {reordered} structs had a better order");
}
