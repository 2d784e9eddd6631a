//! Which types the list has, in what order, and what its rows say.

use serde_json::Value;
use test_support::{Project, downloaded};

use crate::{CargoLayout, find, underived};

const TREE: &str = "use std::collections::BTreeMap; use std::sync::{Arc, Mutex};
pub enum Expr { Leaf(u8), Wide([u64; 20]), Not(Box<Expr>) }
pub enum Rare { Small(u8), Huge([u64; 30]) }
pub struct Query<'a> {
    pub filter: Option<Expr>,
    pub columns: Vec<(String, Expr)>,
    pub named: BTreeMap<u8, Expr>,
    pub shared: Arc<Mutex<[Expr; 2]>>,
    pub rest: Box<[Expr]>,
    pub borrowed: &'a Expr,
    pub walk: std::slice::Iter<'a, Expr>,
    pub make: Box<dyn Fn() -> Expr>,
}
pub struct Pair<T>(pub T, pub Expr);
pub struct Pairs(pub Pair<Rare>, pub Pair<Rare>);
pub struct Error([u64; 9]);
pub fn used(_: Pair<u8>, _: Pair<u16>, _: Result<u8, Error>, _: Result<(), Error>, _: Result<Rare, Error>) {}
pub fn local() { macros::scratch!(); struct Mine(u8); std::hint::black_box(&Mine(0)); }
pub async fn small() {}
pub async fn large() { let held = [0u8; 700]; small().await; std::hint::black_box(&held); }
";

fn names(json: &Value) -> Vec<&str> {
    json["types"].as_array().unwrap().iter().map(|ty| ty["name"].as_str().unwrap()).collect()
}

#[test]
fn the_list_has_the_users_own_types_with_the_most_held_first() {
    let project = underived(TREE);
    let json = project.json("");
    let listed = names(&json);
    assert_eq!(listed[..2], ["Expr", "Rare"]);
    assert_eq!(listed[listed.len() - 2..], ["large::{async fn}", "small::{async fn}"]);
    assert!(listed.contains(&"Mine") && !listed.contains(&"Out"), "{listed:?}");
    assert!(!listed.iter().any(|name| name.starts_with("Result")), "{listed:?}");
    assert_eq!(names(&project.json("--sort waste --kind enum --kind union")), ["Rare", "Expr"]);

    let foreign = project.json("--foreign");
    assert_eq!(find(&foreign, "Out")["size"], 901);
    assert_eq!(find(&foreign, "Result<u8, net::Error>")["avoidable"], 64);
    assert_eq!(find(&foreign, "Result<net::Rare, net::Error>")["avoidable"], 0);

    assert_eq!(find(&json, "Expr")["held_by"], 7);
    assert_eq!(find(&json, "net::Rare")["held_by"], 3);
    project
        .layout("Expr Error Out")
        .succeeds()
        .prints("held by value in `Pair.1` and `Query.filter`\n")
        .prints("held in an `Arc` by `Query.shared`\n")
        .prints("held in a `BTreeMap` by `Query.named`\n")
        .prints("held in a `Box` by `Expr::Not.0` and `Query.rest`\n")
        .prints("held in a `Vec` by `Query.columns`\n")
        .prints("it makes 2 `Result`s larger");
}

#[test]
fn the_largest_futures_are_on_the_first_screen_of_a_long_list() {
    let item = |size| {
        format!(
            "pub struct S{size}([u8; {size}]);
            pub async fn f{size}(held: S{size}) {{ std::future::ready(()).await; drop(held); }}"
        )
    };
    let project = underived(&(1..=60).map(item).collect::<String>());
    let listing = project.layout("").succeeds().stdout;
    let first_screen = listing.lines().take(45).collect::<Vec<_>>().join("\n");
    assert!(first_screen.contains(" S60 ") && first_screen.contains(" net::f60 "), "{listing}");
    assert_eq!(listing.matches("src/lib.rs:").count(), 120);
    assert_eq!(names(&project.json("--top 4")), ["S60", "S59", "S58", "f60::{async fn}"]);
}

/// Of a real crate's types, nearly all have a line, and that line declares them.
fn has_true_lines(project: &Project, json: &Value) {
    let types = json["types"].as_array().unwrap();
    let placed: Vec<_> = types.iter().filter(|ty| !ty["line"].is_null()).collect();
    assert!(placed.len() * 100 >= types.len() * 95, "{} of {}", placed.len(), types.len());
    for ty in placed {
        let source = project.read(ty["file"].as_str().unwrap());
        let line = source.lines().nth(ty["line"].as_u64().unwrap() as usize - 1).unwrap();
        let name = ty["name"].as_str().unwrap().split('<').next().unwrap();
        let is_there = match ty["kind"].as_str().unwrap() {
            "closure" => line.contains('|'),
            "future" => line.contains("async"),
            kind => line.contains(&format!("{kind} {}", name.rsplit("::").next().unwrap())),
        };
        assert!(is_there, "{} isn't at `{line}`", ty["path"]);
    }
}

#[test]
#[ignore = "builds real crates"]
fn real_crates_lead_with_what_matters() {
    let listed = |name| {
        let project = downloaded::project(name);
        let json = project.json("");
        has_true_lines(&project, &json);
        let text = project.layout("").succeeds().stdout;
        assert!(text.lines().all(|line| line.chars().count() <= 120), "{text}");
        (project, json, text)
    };
    let (_, sqlparser, _) = listed("sqlparser");
    assert!(names(&sqlparser)[..3].contains(&"Expr"));

    let (_, _, mini_redis) = listed("mini-redis");
    assert!(mini_redis.lines().take(45).any(|row| row.contains("Listener::run::{async#0}")));

    let (project, lzma, _) = listed("lzma-sys");
    let source = project.read("src/lib.rs");
    let structs = source.lines().filter_map(|line| line.strip_prefix("pub struct "));
    let structs: Vec<_> = structs.map(|rest| rest.trim_end_matches(" {")).collect();
    assert_eq!(structs.len(), 7);
    assert!(structs.iter().all(|name| names(&lzma).contains(name)));
}
