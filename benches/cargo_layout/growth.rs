//! What ten times the input costs, on the shapes of input that are most likely to cost more.

use test_support::measure::{best_of, cost};
use test_support::{DERIVE, Project, synthetic};

use crate::CARGO;

fn project(source: &str) -> Project {
    let mut project =
        Project::new("measured", "src/lib.rs", &format!("#![allow(dead_code)]\n{source}"));
    project.build_apart();
    project
}

fn reordered_and_held(structs: usize) -> Project {
    let holders =
        (0..5 * structs).map(|index| format!("pub struct H{index}(S{}, u8);\n", index % structs));
    project(
        &(synthetic::loose_structs(structs, 4, &format!("{DERIVE} #[reorder]"))
            + &holders.collect::<String>()),
    )
}

fn wide(fields: usize) -> Project {
    project(&synthetic::loose_structs(1, fields, DERIVE))
}

/// No name agrees exactly, so pairing takes every step.
fn mirrored(members: usize) -> Project {
    let each = |member: fn(usize) -> String| (0..members).map(member).collect::<String>();
    let project = project(&format!(
        "{DERIVE} #[repr(C)] pub struct Wide {{ {} }} {DERIVE} #[repr(C)] pub enum Code {{ {} }}",
        each(|index| format!("word_{index}: u32,\n")),
        each(|index| format!("Error{index},\n"))
    ));
    let fields = each(|index| format!("unsigned w{index};\n"));
    let enumerators = each(|index| format!("API_CODE_ERROR_{index},\n"));
    project.write("api.h", &format!("struct wide {{ {fields} }}; enum code {{ {enumerators} }};"));
    project
}

pub fn growth(tool: &str) {
    println!("| | CPU s | at ten times the size | ratio |\n|---|---|---|---|");
    let reordered = [200, 2000].map(reordered_and_held);
    row("`check`, 200 `#[reorder]` structs and 1,000 holders", &reordered, tool, "check");
    row("`fix --dry-run`, the same", &reordered, tool, "fix --dry-run");
    row(
        "Incremental `cargo check`, a struct of 400 fields",
        &[400, 4000].map(wide),
        CARGO,
        "check",
    );
    row(
        "`check --header`, 400 fields and 400 variants",
        &[400, 4000].map(mirrored),
        tool,
        "check --header api.h",
    );
}

/// Cargo's own check follows an edit, and the tool's commands find nothing changed.
fn row(name: &str, projects: &[Project; 2], program: &str, arguments: &str) {
    let costs = best_of(3, projects, |project| {
        let run = || {
            let mut command = project.command(program);
            cost(
                command
                    .args(arguments.split(' '))
                    .env("CARGO", CARGO)
                    .env_remove("CARGO_INCREMENTAL"),
                false,
            )
        };
        run();
        if program == CARGO {
            project.edit("src/lib.rs", "pub field_0", "pub field_0_");
        }
        run()
    });
    let [small, large] = [0, 1].map(|index| costs[index].cpu_seconds);
    println!("| {name} | {small:.2} | {large:.2} | {:.1} |", large / small);
}
