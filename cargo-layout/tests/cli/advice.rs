//! Advice and causes for shapes that random types don't have.

use serde_json::{Value, json};
use test_support::{Project, Run, downloaded};

use crate::{CargoLayout, find, underived};

const HEAD: &str = "#![allow(warnings)] use std::hint::black_box as keep;
pub async fn tick() {}
pub async fn big() { let buffer = [0u8; 4096]; tick().await; keep(&buffer); }
pub async fn other() { let spare = [0u8; 3000]; tick().await; keep(&spare); }
";

fn future<'a>(json: &'a Value, name: &str) -> &'a Value {
    find(json, &format!("{name}::{{async fn}}"))
}

/// Each piece of advice as its change and subjects.
fn advised(ty: &Value) -> Value {
    ty["advice"]
        .as_array()
        .unwrap()
        .iter()
        .map(|advice| json!([advice["change"], advice["subjects"]]))
        .collect()
}

fn causes(ty: &Value) -> Vec<(&str, u64)> {
    let causes = ty["causes"].as_array().unwrap().iter();
    causes.map(|cause| (cause["name"].as_str().unwrap(), cause["size"].as_u64().unwrap())).collect()
}

#[test]
fn a_future_is_advised_where_one_state_stands_above_the_others() {
    let project = underived(&format!(
        "{HEAD}pub async fn only() {{ big().await }}
        pub async fn above() {{ tick().await; only().await; }}
        pub async fn tied() {{
            {{ let a = [0u8; 4096]; tick().await; keep(&a); }}
            {{ let b = [0u8; 4090]; tick().await; keep(&b); }}
        }}
        pub async fn even() {{ big().await; {{ let c = [0u8; 4090]; tick().await; keep(&c); }} }}
        pub async fn twice(x: [u8; 4096]) {{ tick().await; keep(&x); }}
        pub async fn shadows() {{ let f = 1u8; keep(&f); let f = [0u8; 8192]; tick().await; keep(&f); }}
        pub struct Wrap<F>(F, [u8; 1500]);
        impl<F> Future for Wrap<F> {{ type Output = ();
            fn poll(self: std::pin::Pin<&mut Self>, _: &mut std::task::Context<'_>) -> std::task::Poll<()> {{ loop {{}} }} }}
        pub async fn wraps() {{ Wrap(big(), [0; 1500]).await }}"
    ));
    let json = project.json("");
    let size = |name| future(&json, name)["size"].as_u64().unwrap();
    assert_eq!(advised(future(&json, "only")), json!([["box", ["buffer"]]]));
    assert_eq!(
        advised(future(&json, "above")),
        json!([["pin", ["net::only"]], ["box", ["buffer"]]])
    );
    assert_eq!(advised(future(&json, "tied")), json!([["box", ["a", "b"]]]));
    assert_eq!(advised(future(&json, "even")), json!([]));
    assert_eq!(
        causes(future(&json, "wraps")),
        [
            ("net::Wrap<net::big::{async fn}>", size("big") + 1500),
            ("net::big", size("big")),
            ("buffer", 4096),
            ("1", 1500)
        ]
    );
    project
        .layout("twice")
        .succeeds()
        .prints("stores its argument `x` twice")
        .prints("`async move`");
    project
        .layout("shadows")
        .succeeds()
        .prints("8192 bytes that debug info leaves unexplained")
        .prints("named `f`");

    let pinned = &future(&json, "above")["advice"][0]["estimated_size"];
    project
        .layout("")
        .succeeds()
        .prints(&format!("~{pinned}  net::above"))
        .prints("pin `net::only` at src/lib.rs:6");
    let table = project
        .layout("above")
        .succeeds()
        .prints(&format!("~{pinned} if pinned"))
        .omits("cache line")
        .stdout;
    assert!(
        table.find("help:").unwrap() < table.find("offset").unwrap()
            && !table.contains("(awaited): tick"),
        "{table}"
    );
    project.layout("above --expand").succeeds().prints("(awaited): tick");
    project.layout("doc").succeeds();
    let pages =
        std::fs::read_dir(project.path("layouts")).unwrap().map(|page| page.unwrap().file_name());
    let page = pages
        .filter_map(|name| name.into_string().ok())
        .find(|name| name.contains("above") && name.ends_with(".md"));
    assert!(
        project
            .read(&format!("layouts/{}", page.unwrap()))
            .contains(&format!("and leave {pinned} "))
    );
}

#[test]
fn a_local_is_one_cause_and_is_advised_only_at_its_own_let() {
    let project = underived(&format!(
        "{HEAD}pub async fn across() {{ let x = [0u8; 4096]; tick().await; tick().await; tick().await; keep(&x); }}
        pub async fn pattern() {{ let buf = 1u8;
            let (buf, _) = ([buf; 4096], 1); tick().await; keep(&buf); }}
        pub async fn replaces(seed: &str) {{ let seed = [seed.len(); 500]; tick().await; keep(&seed); }}
        pub async fn narrows() {{ let b = [0u8; 2000]; let b = &b[..]; tick().await; keep(&b); }}
        pub async fn sized<const N: usize>() {{ let bytes = [0u8; N]; tick().await; keep(&bytes); }}
        pub async fn instances() {{ sized::<4000>().await; sized::<2000>().await; }}"
    ));
    let json = project.json("");
    assert_eq!(causes(future(&json, "across")), [("x", 4096)]);
    assert_eq!(advised(future(&json, "pattern")), json!([]));
    assert_eq!(advised(future(&json, "replaces")), json!([["box", ["seed"]]]));
    assert_eq!(future(&json, "narrows")["avoidable"], Value::Null);

    let advice = &future(&json, "instances")["advice"][0];
    assert_eq!(advice["subjects"], json!(["bytes"]));
    project.edit("src/lib.rs", "[0u8; N]", "Box::new([0u8; N])");
    assert_eq!(future(&project.json(""), "instances")["size"], advice["estimated_size"]);
}

#[test]
fn each_branch_has_its_own_figure_and_a_binary_gets_no_advice_on_downloads() {
    let project = underived(&format!(
        "{HEAD}pub async fn twins() {{ tick().await; dep::join!(big(), big()); }}"
    ));
    let manifest = project.read("Cargo.toml");
    let dependency = "registry/src/index/dep-1.0.0";
    project.write(&format!("{dependency}/Cargo.toml"), &manifest.replace("net", "dep"));
    project.write(
        &format!("{dependency}/src/lib.rs"),
        "mod join; pub enum Theirs { Large([u8; 900]), Small(u8) } pub fn used(_: &Theirs) {}",
    );
    project.write(
        &format!("{dependency}/src/join.rs"),
        "#[macro_export] macro_rules! join { ($a:expr, $b:expr) => {{
            let futures = ($a, $b); std::future::ready(()).await; std::hint::black_box(&futures); }} }",
    );
    project.write(
        "Cargo.toml",
        &format!("{manifest}[dependencies]\ndep = {{ path = {dependency:?} }}"),
    );
    let json = project.json("");
    let twins = future(&json, "twins");
    assert_eq!(advised(twins)[0], json!(["pin", ["net::big", "net::big"]]));
    project.edit("src/lib.rs", "join!(big(),", "join!(Box::pin(big()),");
    assert_eq!(future(&project.json(""), "twins")["size"], twins["causes"][0]["size_if_pinned"]);
    project.edit("src/lib.rs", " big());", " Box::pin(big()));");
    assert_eq!(future(&project.json(""), "twins")["size"], twins["advice"][0]["estimated_size"]);

    let source = project.path(&format!("{dependency}/src/lib.rs"));
    for (krate, is_advised) in [("dep", false), ("other", true)] {
        let options =
            format!("-g --crate-type=lib --emit=obj -Clink-dead-code --crate-name={krate}");
        Run::of(
            project
                .command("rustc")
                .args(options.split(' '))
                .arg(&source)
                .current_dir(source.parent().unwrap()),
        )
        .succeeds();
        let json = project.json(&format!("--object {dependency}/src/{krate}.o Theirs"));
        assert_eq!(advised(&json["types"][0]) != json!([]), is_advised, "{krate}");
    }
}

#[test]
fn an_enums_advice_says_what_else_it_does() {
    let variants: String = (0..30).map(|index| format!("V{index}(u8, u16),")).collect();
    let project = underived(&format!(
        "#[derive(Clone, Copy)] pub enum Node {{ {variants} Large([u64; 170]) }}
        pub struct Pair(pub Node, pub Option<Node>);
        pub struct Tree {{ pub nodes: Vec<Node>, pub name: String }}"
    ));
    let table = project
        .layout("Node")
        .succeeds()
        .prints("that also shrinks `Pair` from 2736 to about 32")
        .prints("short `Vec`s of `Node` may then grow")
        .prints("can't be `Copy`")
        .prints("0: [u64; 170]")
        .omits("1: u16")
        .stdout;
    assert!(table.lines().take(5).any(|line| line.contains("help: boxing `Large.0`")), "{table}");
    let json = project.json("");
    assert_eq!(advised(find(&json, "Tree")), json!([["slice", ["nodes", "name"]]]));
    assert_eq!(find(&json, "Tree")["avoidable"], 0);
    assert_eq!(advised(&project.json("Option<Node>")["types"][0]), json!([]));

    project.edit("src/lib.rs", ", Copy", "");
    project.edit("src/lib.rs", "[u64; 170]", "Box<[u64; 170]>");
    assert_eq!(find(&project.json(""), "Pair")["size"], 32);
}

/// Applies a future's first advice, which is to pin this call, and compares the new size.
fn pinning_gives_the_estimate(project: &Project, name: &str, call: &str) {
    let before = project.json("");
    let advice = &find(&before, name)["advice"][0];
    let file = advice["file"].as_str().unwrap();
    let mut lines: Vec<_> = project.read(file).lines().map(str::to_owned).collect();
    let near = &mut lines[..advice["line"].as_u64().unwrap() as usize];
    let line =
        near.iter_mut().rfind(|line| line.contains(call)).unwrap_or_else(|| panic!("{advice}"));
    *line = line.replace(call, &format!("Box::pin({call})"));
    project.write(file, &lines.join("\n"));
    assert_eq!(advice["change"], "pin");
    assert_eq!(find(&project.json(""), name)["size"], advice["estimated_size"], "{name}");
}

#[test]
#[ignore = "builds real crates"]
fn tokios_macros_and_wrappers_are_links_and_its_own_code_gets_no_advice() {
    let project = underived(&format!(
        "{HEAD}pub async fn selects() {{ tick().await; tokio::select! {{ _ = big() => {{}}, _ = other() => {{}} }} }}
        pub async fn joins() {{ tick().await; tokio::join!(big(), other()); }}
        pub async fn times() {{ tokio::time::timeout(Default::default(), big()).await; }}
        #[tracing::instrument]
        pub async fn traced() {{ tick().await; big().await; }}
        pub async fn connects() {{ tokio::net::TcpStream::connect(\"\").await; }}"
    ));
    let dependencies = "[dependencies]\ntracing = \"0.1\"\ntokio = { version = \"1\", features = [\"macros\", \"net\", \"time\"] }";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + dependencies));
    let json = project.json("");
    let own = |name| (name, future(&json, name)["size"].as_u64().unwrap());
    for name in ["selects", "joins", "times", "traced"] {
        assert!(causes(future(&json, name)).contains(&own("net::big")), "{name}");
    }
    for name in ["selects", "joins"] {
        assert!(causes(future(&json, name)).contains(&own("net::other")), "{name}");
    }
    assert!(causes(future(&json, "times"))[0].0.contains("Timeout<"));
    assert!(causes(future(&json, "traced"))[0].0.contains("Instrumented<"));
    assert_eq!(advised(future(&json, "connects")), json!([]));
    assert_eq!(causes(future(&json, "connects")).len(), 1);
    for name in ["selects", "joins", "traced"] {
        pinning_gives_the_estimate(&project, &format!("{name}::{{async fn}}"), "big()");
    }

    let call = "cmd.apply(&self.db, &mut self.connection, &mut self.shutdown)";
    pinning_gives_the_estimate(
        &downloaded::project("mini-redis"),
        "Listener::run::{async block#0}",
        call,
    );
}
