//! Builds in which a crate could go missing, or report another build's layouts.

use std::fs;

use test_support::downloaded::copy_tree;
use test_support::{Project, Run, repository};

use crate::{CargoLayout, FIX, MARKED, PACKET, USE, library, workspace};

const MACRO: &str = "[lib]\nproc-macro = true";

#[test]
fn arguments_that_come_in_a_file() {
    let project = library(PACKET);
    let features: String = (0..3000)
        .map(|n| format!("a_feature_with_quite_a_long_name_to_fill_the_line_{n} = []\n"))
        .collect();
    project.write("Cargo.toml", &crate::manifest(&format!("[features]\n{features}")));
    // A build script would get a variable with every feature, which exceeds the system's limit.
    fs::remove_file(project.path("build.rs")).unwrap();
    project.layout("lock --all-features").succeeds().reports("1 layout");
    project.edit("src/lib.rs", "port: u16", "port: u32");
    project.layout("lock --check --all-features").fails().prints("field `port` changed");
}

#[test]
#[ignore = "slow: builds the library another way"]
fn a_crate_that_a_proc_macro_uses_too_has_the_programs_layout() {
    let project = Project::empty();
    project.write(
        "Cargo.toml",
        "[workspace]\nmembers = [\"app\", \"net\", \"maker\"]\nresolver = \"3\"",
    );
    project
        .write("net/Cargo.toml", &Project::manifest("net", "[features]\nwide = []\nnarrow = []"));
    let source = "#[derive(LayoutReport)] pub struct Id(#[cfg(feature = \"wide\")] u64, #[cfg(feature = \"narrow\")] u8);";
    project.write("net/src/lib.rs", &format!("{USE}{source}"));
    let net = |feature: &str| format!("net = {{ path = \"../net\", features = [{feature:?}] }}\n");
    project.write("maker/Cargo.toml", &Project::manifest("maker", &(net("wide") + MACRO)));
    project.write("maker/src/lib.rs", "use net as _;");
    project.write(
        "app/Cargo.toml",
        &Project::manifest("app", &(net("narrow") + "maker = { path = \"../maker\" }")),
    );
    project.write(
        "app/src/main.rs",
        "use maker as _; fn main() { print!(\"{}\", size_of::<net::Id>()) }",
    );
    let printed = project.cargo("run").succeeds().stdout;
    assert_eq!(
        project.json("-p app -p net")["types"][0]["size"].to_string(),
        project.cargo("run -p app").succeeds().stdout
    );
    for _ in 0..20 {
        project.write("net/src/lib.rs", &format!("{USE}{source}"));
        let json = project.json("");
        assert_eq!(json["types"].as_array().unwrap().len(), 1);
        assert_eq!(json["types"][0]["size"].to_string(), printed);
    }
}

#[test]
#[ignore = "slow: builds the library another way"]
fn a_value_that_looks_like_an_option_is_a_value() {
    let mut project = library(&format!("#[cfg(not(test))] {PACKET}"));
    project.target_directory = repository().join("target/projects-with-flags");
    let flags = ["-L", "--test", "-L", "--target=other", "-L", "--emit=link", "-L", "--out-dir"]
        .join("\x1f");
    let run = Run::of(project.layout_command("lock").env("CARGO_ENCODED_RUSTFLAGS", flags));
    run.succeeds().reports("1 layout");
    let lock = project.read("layout.lock");
    assert!(lock.contains(std::env::consts::ARCH) && !lock.contains("tests"), "{lock}");
}

#[test]
fn errors_of_late_phases_and_denied_lints_are_shown() {
    for (mistake, message) in [
        ("mod m { pub struct P { a: u8 } } fn f() -> m::P { m::P { a: 1 } }", "E0451"),
        ("#[deny(unused_variables)] fn f(unused: u8) {}", "unused variable"),
    ] {
        assert_eq!(
            library(&format!("{PACKET}{mistake}")).layout("").fails().reports(message).stdout,
            ""
        );
    }
}

#[test]
fn what_collecting_adds_draws_no_lint() {
    let strict = fs::read_to_string(repository().join("tests/fixtures/strict_crate.rs")).unwrap();
    let project = Project::new("strict", "src/lib.rs", &strict);
    project.edit("Cargo.toml", "layout-report = {", "renamed = { package = \"layout-report\",");
    project.layout("").succeeds().prints("  Vertex  ");
}

#[test]
fn records_stay_right_through_the_incremental_cache() {
    let project =
        library(&format!("{PACKET}#[derive(LayoutReport)] pub struct Batch([Packet; 2]);"));
    let listing =
        || Run::of(project.layout_command("Batch").env("CARGO_INCREMENTAL", "1")).succeeds();
    for (from, to, size) in [
        ("flag", "last", 48),
        ("id: u64", "id: u32", 24),
        ("port: u16", "door: u16", 24),
        ("; 2]", "; 3]", 36),
    ] {
        project.edit("src/lib.rs", from, to);
        listing().prints(&format!("Batch: size {size},"));
    }
}

#[test]
fn a_build_scripts_own_compiler_run_is_untouched() {
    let project = library(PACKET);
    project.write("probe.rs", "pub fn probe() {}");
    project.write(
        "build.rs",
        r#"fn main() {
            let var = |name| std::env::var(name).unwrap();
            let mut rustc = std::process::Command::new(var("RUSTC_WORKSPACE_WRAPPER"));
            rustc.args([&var("RUSTC"), "probe.rs", "--crate-name=probe", "--crate-type=lib", "--emit=metadata", "--out-dir", &var("OUT_DIR")]);
            let output = rustc.output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        }"#,
    );
    assert_eq!(project.paths(""), ["net::Packet"]);
}

#[test]
#[ignore = "slow: builds the library another way"]
fn remapped_paths_change_nothing() {
    let mut project =
        library(&format!("fn local() {{\n    {MARKED} struct Job {{ a: u8, b: u64, c: u8 }}\n}}"));
    project.target_directory = repository().join("target/projects-with-flags");
    let run = |arguments: &str| {
        let flags = "--remap-path-prefix=src=/elsewhere\x1f--remap-path-prefix\x1f=/all";
        Run::of(project.layout_command(arguments).env("CARGO_ENCODED_RUSTFLAGS", flags)).succeeds()
    };
    run("Job").prints("net::local::Job at src/lib.rs:4");
    run(FIX).reports("Reordered");
}

#[test]
fn cargos_lock_file_may_lie_elsewhere() {
    let project = workspace();
    project.write("locks/Cargo.lock", &project.read("Cargo.lock"));
    fs::remove_file(project.path("Cargo.lock")).unwrap();
    project.write(".cargo/config.toml", "resolver.lockfile-path = 'locks/Cargo.lock'");
    project.layout("").succeeds().prints("  Queue  ").prints("  Packet  ");
    assert!(!project.path("Cargo.lock").exists());
}

#[test]
#[ignore = "slow: builds the library another way"]
fn a_proc_macro_is_left_out_of_a_target_and_that_is_said() {
    let project = workspace();
    project.edit("Cargo.toml", "\"app\"", "\"maker\"");
    project.write("maker/Cargo.toml", &Project::manifest("maker", MACRO));
    project.write("maker/src/lib.rs", &format!("{USE}#[derive(LayoutReport)] struct Token(u8);"));
    assert_eq!(project.paths(""), ["maker::Token", "net::Packet"]);
    let host = project.json("")["target"].as_str().unwrap().to_owned();
    project
        .layout(&format!("--target {host}"))
        .succeeds()
        .reports("`maker` is left out")
        .prints("  Packet  ")
        .omits("Token");
}

/// A copy of the library under another version.
fn other_version(version: &str) -> Project {
    let other = Project::empty();
    for part in ["layout-core", "layout-derive", "src", "README.md"] {
        copy_tree(&repository().join(part), &other.path(part));
    }
    let manifest = fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let kept = manifest
        .split("\n\n")
        .filter(|table| !table.contains("dev-dependencies]") && !table.starts_with("[[bench]]"));
    let manifest = kept.collect::<Vec<_>>().join("\n\n");
    let members = manifest.lines().find(|line| line.starts_with("members")).unwrap();
    let manifest = manifest.replace(members, "").replace("\"cargo-layout\", ", "");
    other.write("Cargo.toml", &manifest.replace(env!("CARGO_PKG_VERSION"), version));
    other
}

#[test]
#[ignore = "slow: builds the library another way"]
fn another_version_of_the_library_says_what_to_upgrade() {
    for (version, advice) in
        [("99.0.0", "upgrade cargo-layout to 99.0.0"), ("0.0.1", "upgrade layout-report to")]
    {
        let other = other_version(version);
        let project = library(PACKET);
        project.edit("Cargo.toml", &format!("{:?}", repository()), &format!("{:?}", other.root()));
        project.layout("").fails().reports(advice);
    }
}

#[test]
fn diff_compares_with_a_revision_that_has_another_version_of_the_library() {
    let other = other_version("0.0.1");
    let project = library(PACKET);
    let (ours, theirs) = (format!("{:?}", repository()), format!("{:?}", other.root()));
    project.edit("Cargo.toml", &ours, &theirs);
    project.commit();
    project.edit("Cargo.toml", &theirs, &ours);
    project.edit("src/lib.rs", "port: u16", "port: u64, more: u64");
    assert_eq!(project.changes(""), ["net::Packet 24 32 []"]);
}

#[test]
fn two_versions_in_one_crate_are_both_named() {
    let other = other_version("0.0.1");
    let project = library(&format!(
        "{PACKET}#[derive(old::LayoutReport)] #[layout(crate = old)] struct Old(u8);"
    ));
    let old = format!("old = {{ package = \"layout-report\", path = {:?} }}", other.root());
    project.write("Cargo.toml", &crate::manifest(&old));
    project.layout("").fails().reports(concat!("0.0.1 and ", env!("CARGO_PKG_VERSION")));
}
