//! The derive in crates that aren't like ours.

use test_support::{Project, Run};

const STRICT: &str = include_str!("../fixtures/strict_crate.rs");

fn strict_project(edition: &str, source: &str) -> Project {
    let project = Project::empty();
    let manifest = Project::manifest("strict", "")
        .replace("edition = \"2024", &format!("edition = \"{edition}"))
        .replace(
            "layout-report = {",
            "renamed = { package = \"layout-report\", default-features = false,",
        );
    project.write("Cargo.toml", &manifest);
    project.write("src/lib.rs", source);
    project
}

#[test]
fn no_warning_in_any_edition() {
    for edition in ["2018", "2021", "2024"] {
        strict_project(edition, STRICT).cargo("clippy").succeeds().omits("warning");
    }
}

#[test]
fn a_reorder_warning_triggers_no_other_lint() {
    let source = "#[derive(layout_report::LayoutReport)] #[repr(C)] #[reorder]
                  pub struct Packet { flag: u8, id: u64, port: u16 }";
    let groups = "-Wclippy::pedantic -Wclippy::nursery -Wclippy::empty_structs_with_brackets";
    Project::new("linted", "src/lib.rs", source)
        .cargo(&format!("clippy -- {groups}"))
        .succeeds()
        .reports("Shrinks<24, 16, ")
        .reports("generated 1 warning");
}

#[test]
fn a_name_may_be_a_keyword_of_a_later_edition() {
    let source = "#[derive(renamed::LayoutReport)] #[layout(crate = renamed, dump, size = 1)] pub struct gen { gen: u8 }";
    strict_project("2021", source).cargo("check").succeeds();
}

#[test]
fn a_plain_check_warns_of_a_smaller_order_and_still_passes() {
    let source =
        "#[derive(layout_report::LayoutReport)] #[repr(C)] #[reorder] pub struct P(u8, u64, u16);";
    let project = Project::new("advised", "src/lib.rs", source);
    project
        .cargo("check")
        .succeeds()
        .reports("Shrinks<24, 16, (_1, _2, _0)>")
        .reports("generated 1 warning");
    project.edit("src/lib.rs", "u8, u64, u16", "u64, u16, u8");
    project.cargo("check").succeeds().omits("warning");
}

#[test]
#[ignore = "slow: builds the library another way"]
fn an_unused_derive_adds_nothing_to_a_release_binary() {
    let source = "/*derive*/ #[repr(C)] pub struct Packet { pub distinctive_name: u8, pub id: u64 }\n\
                  fn main() { std::hint::black_box(Packet { distinctive_name: 1, id: 2 }); }";
    let project = Project::new("unused", "src/main.rs", source);
    project.write("Cargo.toml", &Project::manifest("unused", "[profile.release]\nstrip = true"));
    let build = || {
        project.cargo("build --release").succeeds();
        let binary = project
            .target_directory
            .join("release/unused")
            .with_extension(std::env::consts::EXE_EXTENSION);
        Run::of(&mut project.command(&binary)).succeeds();
        std::fs::read(binary).unwrap()
    };
    let without = build();
    project.edit(
        "src/main.rs",
        "/*derive*/",
        "#[derive(layout_report::LayoutReport)] #[layout(size = 16, dump)] #[reorder]",
    );
    let with = build();
    assert_eq!(with.len(), without.len());
    assert!(!with.windows(16).any(|bytes| bytes == b"distinctive_name"));
}

#[test]
fn the_warning_names_the_order_of_any_fields() {
    let fields: Vec<_> = (0..300)
        .map(|index| format!("f{index}: {}", if index % 100 == 41 { "u64" } else { "u8" }))
        .collect();
    let source = format!(
        "#![deny(nonstandard_style)] #![allow(dead_code)] use layout_report::LayoutReport;
        #[derive(LayoutReport)] #[repr(C)] #[reorder] struct Wide {{ {} }}
        #[allow(nonstandard_style)] mod shadows {{
            #[derive(layout_report::LayoutReport)] #[repr(C)] #[reorder]
            struct own {{ own: u8, r#type: u64, __layout: u8, usize: u8 }}
        }}",
        fields.join(", ")
    );
    let run = Project::new("named", "src/lib.rs", &source)
        .cargo("rustc --profile check -- --diagnostic-width 2000")
        .succeeds();
    let run =
        run.reports("Shrinks<344, 328, (f41, f141, f241, f0, f1, ").reports("f60, f61, AndMore)>");
    run.reports("Shrinks<24, 16, (r#type, ").reports("generated 2 warnings");
}

#[test]
#[ignore = "slow: documents the library"]
fn rustdoc_shows_which_types_have_the_trait() {
    let source = "#[derive(layout_report::LayoutReport)] #[repr(C)] pub struct Numbers(u8);
                  #[derive(layout_report::LayoutReport)] pub struct Generic<T>(T, String);
                  pub struct Without(u8);";
    let project = Project::new("documented", "src/lib.rs", source);
    project.cargo("doc --no-deps").succeeds();
    for (name, has_it) in [("Numbers", true), ("Generic", true), ("Without", false)] {
        let page = project.target_directory.join(format!("doc/documented/struct.{name}.html"));
        let page = std::fs::read_to_string(page).unwrap();
        assert_eq!(page.contains("impl-LayoutReport-for-"), has_it, "{name}");
    }
}

#[test]
fn only_aliases_make_deep_nesting_need_a_higher_limit() {
    let chain = |start: &str, held: &str| {
        let level = |level: usize| {
            let held = held.replace('#', &level.to_string());
            format!(
                "pub type Alias{level} = L{level};
                 #[derive(LayoutReport)] #[repr(C)] pub struct L{}({held}, u8);",
                level + 1
            )
        };
        let levels: String = (0..30).map(level).collect();
        let source = format!(
            "{start} use layout_report::LayoutReport; type L0 = u8; {levels}
             #[derive(LayoutReport)] #[repr(C)] pub struct G<T>(T);
             const _: () = assert!(L30::LAYOUT.size() == size_of::<L30>());"
        );
        Project::new("nested", "src/lib.rs", &source).cargo("check")
    };
    for held in ["L#", "G<G<G<L#>>>", "std::cell::UnsafeCell<[G<G<(L#, u8)>>; 1]>"] {
        chain("", held).succeeds();
    }
    chain("#![recursion_limit = \"256\"]", "Alias#").succeeds();
}

#[test]
fn a_length_that_is_no_number_gets_only_the_compilers_error() {
    let source = "#[derive(layout_report::LayoutReport)] #[repr(C)] struct Quoted([u8; '\"']);";
    let stderr = Project::new("quoted", "src/lib.rs", source).cargo("check").fails().stderr;
    assert!(stderr.contains("mismatched types") && !stderr.contains("panicked"), "{stderr}");
}
