//! Every piece of advice for random types is applied to their source, and rustc gives the new size.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;
use test_support::DERIVE;
use test_support::Project;

use crate::{CargoLayout, library, underived};

const FIELDS: [&str; 26] = [
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "f32",
    "bool",
    "char",
    "String",
    "String",
    "Vec<u8>",
    "Vec<String>",
    "Option<u32>",
    "Option<u64>",
    "Option<u8>",
    "Option<String>",
    "Option<bool>",
    "Box<u8>",
    "Box<str>",
    "&'static str",
    "std::num::NonZeroU32",
    "std::time::Duration",
    "(u8, u32)",
    "std::cell::Cell<bool>",
    "Option<Box<u64>>",
    "std::collections::BTreeMap<u8, u8>",
];
const REPRS: [&str; 8] = ["", "", "", "", "", "#[repr(C)]", "#[repr(C)]", "#[repr(align(16))]"];

const PRELUDE: &str = "#![allow(warnings)] use std::hint::black_box as keep; use std::task::{Context, Poll}; \
    pub struct Wrap<F>(F, [u8; 300]); impl<F: Future> Future for Wrap<F> { type Output = (); \
    fn poll(self: std::pin::Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> { Poll::Pending } } \
    pub async fn tick() {}";

fn field_type(rng: &mut Rng, earlier: usize) -> String {
    let element = rng.choice(["u8", "u16", "u64", "bool"]).unwrap();
    match rng.u8(..12) {
        0 | 1 => format!("[{element}; {}]", rng.usize(1..40)),
        2 | 3 if earlier > 0 => format!("T{}", rng.usize(..earlier)),
        4 if earlier > 0 => format!("Option<T{}>", rng.usize(..earlier)),
        _ => rng.choice(FIELDS).unwrap().to_owned(),
    }
}

/// Structs and enums that hold each other. Each variant and each field has a line of its own.
fn data_module(rng: &mut Rng, attribute: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for index in 0..4 {
        let fields = |rng: &mut Rng, count| -> Vec<_> {
            (0..count).map(|field| format!("f{field}: {},", field_type(rng, index))).collect()
        };
        if rng.u8(..3) == 0 {
            lines
                .push(format!("{attribute} {} pub struct T{index} {{", rng.choice(REPRS).unwrap()));
            let count = rng.usize(1..6);
            lines.extend(fields(rng, count));
        } else {
            let repr = if rng.u8(..8) == 0 { "#[repr(u8)]" } else { rng.choice(REPRS).unwrap() };
            lines.push(format!("{attribute} {repr} pub enum T{index} {{"));
            for variant in 0..rng.usize(2..6) {
                lines.push(format!("V{variant} {{"));
                let count = rng.usize(..4);
                lines.extend(fields(rng, count));
                lines.push("},".to_owned());
            }
        }
        lines.push("}".to_owned());
    }
    lines
}

fn statements(rng: &mut Rng, function: usize, depth: usize, lines: &mut Vec<String>) {
    let mut in_scope = Vec::new();
    for _ in 0..rng.usize(1..5) {
        let name = format!("local{}", lines.len());
        let callee =
            if function == 0 { "tick".to_owned() } else { format!("f{}", rng.usize(..function)) };
        match rng.u8(..10) {
            0..=2 => {
                let length = rng.choice([7, 100, 512, 512, 510, 2000]).unwrap();
                let array =
                    format!("[0{}; {length}]", rng.choice(["u8", "u8", "u32", "u64"]).unwrap());
                let value =
                    if rng.u8(..4) == 0 { format!("(String::new(), {array})") } else { array };
                lines.push(format!("let {name} = {value};"));
                in_scope.push(name);
            }
            3 | 4 if depth < 2 => {
                lines.push(
                    rng.choice(["{", "if keep(true) {", "while keep(false) {"]).unwrap().to_owned(),
                );
                statements(rng, function, depth + 1, lines);
                lines.push("}".to_owned());
            }
            5 => lines.push("tick().await;".to_owned()),
            6 => lines.push(format!("Wrap({callee}(), [0; 300]).await;")),
            _ => lines.push(format!("{callee}().await;")),
        }
    }
    lines.push("tick().await;".to_owned());
    lines.extend(in_scope.iter().map(|name| format!("keep(&{name});")));
}

/// `async fn`s that await each other, with one statement to a line.
fn future_module(rng: &mut Rng) -> Vec<String> {
    let mut lines = Vec::new();
    for function in 0..4 {
        lines.push(format!("pub async fn f{function}() {{"));
        statements(rng, function, 0, &mut lines);
        lines.push("}".to_owned());
    }
    lines
}

/// The line of a subject such as `V1.f0` in the item that starts at `item`.
fn line_of(lines: &[String], item: usize, subject: &str) -> usize {
    let next = |from: usize, name: &str| {
        let is_it =
            |line: &String| line.starts_with(&format!("{name}:")) || *line == format!("{name} {{");
        from + lines[from..].iter().position(is_it).unwrap()
    };
    subject.split('.').fold(item, next)
}

fn retype(line: &mut String, change: impl Fn(&str) -> String) {
    let (name, ty) = line.trim_end_matches(',').split_once(": ").unwrap();
    *line = format!("{name}: {},", change(ty));
}

fn apply(lines: &mut [String], advice: &Value, is_future: bool) {
    let subjects: Vec<_> =
        advice["subjects"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
    let line = |index: usize| advice["places"][index]["line"].as_u64().unwrap() as usize - 1;
    let change = advice["change"].as_str().unwrap();
    if change == "reorder" {
        let in_new_order: Vec<_> =
            subjects.iter().map(|subject| line_of(lines, line(0), subject)).collect();
        let texts: Vec<_> = in_new_order.iter().map(|&at| lines[at].clone()).collect();
        let mut places = in_new_order;
        places.sort();
        return places.into_iter().zip(texts).for_each(|(at, text)| lines[at] = text);
    }
    for (index, subject) in subjects.into_iter().enumerate() {
        let at = if is_future { line(index) } else { line_of(lines, line(index), subject) };
        let text = &mut lines[at];
        match change {
            "pin" => {
                let name = subject.split('<').next().unwrap().rsplit("::").next().unwrap();
                assert!(text.starts_with(name), "{advice} at `{text}`");
                *text = format!("Box::pin({}).await;", text.strip_suffix(".await;").unwrap());
            }
            "box" if is_future => {
                let value =
                    text.strip_prefix(&format!("let {subject} = ")).unwrap().trim_end_matches(';');
                *text = format!("let {subject} = Box::new({value});");
            }
            "box" if subject.contains('.') => retype(text, |ty| format!("Box<{ty}>")),
            "box" => {
                *text += "all: Box<[u8; 999]>,";
                lines[at + 1..].iter_mut().take_while(|line| *line != "},").for_each(String::clear);
            }
            "slice" => retype(text, |ty| match ty.strip_prefix("Vec<") {
                Some(rest) => format!("Box<[{}]>", &rest[..rest.len() - 1]),
                None => "Box<str>".to_owned(),
            }),
            "niche" => retype(text, |ty| ty.replace('<', "<std::num::NonZero<") + ">"),
            other => panic!("no such change: {other}"),
        }
    }
}

fn write_modules(project: &Project, modules: &[Vec<String>], root: &str, rest: &str) {
    let mut declared = PRELUDE.to_owned();
    for (number, lines) in modules.iter().enumerate() {
        project.write(&format!("src/m{number}.rs"), &(lines.join("\n") + "\nuse super::*;"));
        declared += &format!("pub mod m{number};");
    }
    project.write(root, &(declared + rest));
}

/// Requires each estimate to be near, and gives by change how many were exact and how many there were.
fn tried(project: Project, modules: &[Vec<String>]) -> BTreeMap<String, (usize, usize)> {
    write_modules(&project, modules, "src/lib.rs", "");
    let json = project.json("");
    let mut edited = Vec::new();
    let mut cases = Vec::new();
    let mut prints = String::new();
    for ty in json["types"].as_array().unwrap() {
        let Some(path) = ty["path"].as_str().unwrap().strip_prefix("net::m") else { continue };
        let [module, name, ..] = *Vec::from_iter(path.split("::")) else { panic!("{path}") };
        let is_future = ty["kind"] == "future";
        for advice in ty["advice"].as_array().unwrap() {
            let mut lines = modules[module.parse::<usize>().unwrap()].clone();
            apply(&mut lines, advice, is_future);
            lines.iter_mut().for_each(|line| *line = line.replace(DERIVE, ""));
            let item = format!("m{}::{name}", edited.len());
            let size = if is_future {
                format!("size_of_val(&{item}())")
            } else {
                format!("size_of::<{item}>()")
            };
            prints += &format!("{size},");
            edited.push(lines);
            cases.push((ty, advice));
        }
    }
    let oracle = underived("");
    write_modules(
        &oracle,
        &edited,
        "src/main.rs",
        &format!("fn main() {{ print!(\"{{:?}}\", [{prints}]) }}"),
    );
    let sizes: Vec<u64> = serde_json::from_str(&oracle.cargo("run").succeeds().stdout).unwrap();

    let mut counts = BTreeMap::<_, (usize, usize)>::new();
    for (((ty, advice), real), lines) in cases.into_iter().zip(sizes).zip(&edited) {
        let estimate = advice["estimated_size"].as_u64().unwrap();
        let is_true =
            real < ty["size"].as_u64().unwrap() && estimate.abs_diff(real) <= 16.max(real / 20);
        assert!(
            is_true,
            "{} of {} became {real} by {advice}\n{}",
            ty["path"],
            ty["size"],
            lines.join("\n")
        );
        let count = counts.entry(advice["change"].as_str().unwrap().to_owned()).or_default();
        *count = (count.0 + usize::from(estimate == real), count.1 + 1);
    }
    println!("{counts:?}");
    counts
}

fn nine_in_ten_are_exact(counts: &BTreeMap<String, (usize, usize)>, changes: &[&str]) {
    assert_eq!(Vec::from_iter(counts.keys()), changes);
    assert!(counts.values().all(|&(exact, all)| all >= 5 && exact * 10 >= all * 9), "{counts:?}");
}

fn advice_is_true(seed: u64, modules: usize) {
    let mut rng = Rng::with_seed(seed);
    let data: Vec<_> = (0..modules).map(|_| data_module(&mut rng, "")).collect();
    nine_in_ten_are_exact(&tried(underived(""), &data), &["box", "niche", "reorder", "slice"]);
    let futures: Vec<_> = (0..modules / 3).map(|_| future_module(&mut rng)).collect();
    nine_in_ten_are_exact(&tried(underived(""), &futures), &["box", "pin"]);
    let derived: Vec<_> = (0..modules).map(|_| data_module(&mut rng, DERIVE)).collect();
    nine_in_ten_are_exact(&tried(library(""), &derived), &["box", "niche", "reorder", "slice"]);
}

#[test]
fn advice_shrinks_its_type_to_the_estimate() {
    advice_is_true(1, 60);
}

#[test]
#[ignore = "takes a minute"]
fn the_same_holds_for_many_more_types() {
    advice_is_true(2, 600);
}
