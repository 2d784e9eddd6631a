//! `cargo layout diff`.

use std::process::Command;

use test_support::measure::{best_of, cost};
use test_support::{Project, downloaded};

use crate::Before::{Edit, Nothing};
use crate::compare;
use crate::debug_info::{is_installed, large_binary};
use crate::print_shares;

/// Runs after the first, which builds the revision.
pub fn revision(tool: &str) {
    let mut tiny = Project::new(
        "tiny",
        "src/lib.rs",
        "#[derive(layout_report::LayoutReport)] pub struct One(pub u8);",
    );
    tiny.target_directory = tiny.path("target");
    let regex = downloaded::project("regex-syntax");
    tiny.commit();
    regex.commit();
    let sqlparser = downloaded::project_with_history("sqlparser");
    let derived = crate::derived::create_derived_regex_syntax();
    derived.commit();
    let projects = [
        ("tiny", tiny),
        ("regex-syntax", regex),
        ("regex-syntax with the derive", derived),
        ("sqlparser", sqlparser),
    ];
    for (package, project) in projects {
        println!("{package}\n");
        for (when, before, rounds) in [("nothing changed", Nothing, 10), ("after an edit", Edit, 3)]
        {
            let names = ["`cargo layout`", "`diff`"].map(|command| format!("{command}, {when}"));
            compare(
                &project,
                package,
                rounds,
                &[(&names[0], before, tool, ""), (&names[1], before, tool, "diff")],
            );
        }
    }
}

/// Two builds of the tool, of which one has the fields that its dependencies keep for assertions.
pub fn objects(tool: &str) {
    if !is_installed("layout-audit") {
        return println!("layout-audit isn't installed");
    }
    let old =
        large_binary("without-assertions", &["--config", "profile.dev.debug-assertions=false"]);
    let new = large_binary("with-debug-info", &[]);
    let readers = [(tool, Some("--object")), ("layout-audit", None)];
    let costs = best_of(3, &readers, |(program, flag)| {
        cost(Command::new(program).arg("diff").args(flag).arg(&old).args(flag).arg(&new), false)
    });
    print_shares(["cargo-layout", "layout-audit"].into_iter(), &costs);
}
