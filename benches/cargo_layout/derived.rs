//! The commands that read the derive.

use std::path::Path;

use test_support::{DERIVE, Project, downloaded, repository, synthetic};

use crate::Before::{Clean, Edit, Nothing};
use crate::{CARGO, compare};

fn every_command(tool: &str, project: &Project, package: &str, rounds: usize) {
    compare(
        project,
        package,
        rounds,
        &[
            ("`cargo check` after an edit", Edit, CARGO, "check"),
            ("`cargo layout` after an edit", Edit, tool, ""),
            ("`cargo layout`, nothing changed", Nothing, tool, ""),
            ("`doc`, nothing changed", Nothing, tool, "doc"),
            ("`lock`, nothing changed", Nothing, tool, "lock"),
            ("`check`, nothing changed", Nothing, tool, "check"),
            ("`fix --dry-run`, nothing changed", Nothing, tool, "fix --dry-run"),
        ],
    );
    let clean = [
        ("`cargo check` from clean", Clean, CARGO, "check"),
        ("`cargo layout` from clean", Clean, tool, ""),
    ];
    compare(project, package, rounds, &clean);
}

fn derive_on_every_type(path: &Path) {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .for_each(|entry| derive_on_every_type(&entry.unwrap().path()));
    }
    let mut source = std::fs::read_to_string(path).unwrap();
    for start in ["pub struct ", "pub enum ", "struct ", "enum "] {
        source = source.replace(&format!("\n{start}"), &format!("\n{DERIVE}\n {start}"));
    }
    std::fs::write(path, source).unwrap();
}

/// Returns regex-syntax with the derive on every type.
pub fn create_derived_regex_syntax() -> Project {
    let project = downloaded::project("regex-syntax");
    let dependency = format!("\n[dependencies.layout-report]\npath = {:?}", repository());
    project.write("Cargo.toml", &(project.read("Cargo.toml") + &dependency));
    derive_on_every_type(&project.path("src"));
    project
}

pub fn real_crate(tool: &str) {
    every_command(tool, &create_derived_regex_syntax(), "regex-syntax", 5);
}

pub fn synthetic(tool: &str, types: usize, rounds: usize) {
    // One struct in a hundred asks for advice, which gives `fix` work without flooding the check.
    let bare = synthetic::loose_structs(types, 8, DERIVE);
    let advised = (99..types).step_by(100).fold(bare, |source, index| {
        source.replace(
            &format!("\npub struct S{index} "),
            &format!("#[reorder]\npub struct S{index} "),
        )
    });
    let mut project = Project::new("measured", "src/lib.rs", &advised);
    project.build_apart();
    every_command(tool, &project, "measured", rounds);
}
