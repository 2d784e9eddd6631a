//! Tests that need more toolchains. `.ci/run` installs those and runs these.

use test_support::{Project, Run, repository};

use crate::{CargoLayout, FIX, MARKED, PACKET, library, workspace};

const POINTERS: &str =
    "#[derive(LayoutReport)] #[repr(C)] pub struct Node { tag: u8, next: *const u8 }\n";
const BOTH: &str = "--target wasm32-unknown-unknown --target aarch64-apple-darwin";

#[test]
#[ignore = "needs a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn other_targets_stand_side_by_side() {
    let project = library(&format!("{PACKET}{POINTERS}"));
    let run = |arguments: &str| project.run_with_cross_toolchain(arguments).succeeds();
    run("Node --target wasm32-unknown-unknown").prints("size 8, alignment 4").omits("heap block");
    run("Node --target aarch64-apple-darwin")
        .prints("size 16, alignment 8")
        .prints("heap block (apple-xzone): 16 bytes");
    assert_eq!(run(&format!("--format json {BOTH}")).stdout.lines().count(), 2);

    run(&format!("doc {BOTH}"));
    assert!(
        project
            .read("layouts/net.Node.md")
            .contains("| `next`, size at offset | 8 at 8 | 4 at 4 | **differs** |")
    );
    assert_eq!(project.read("layouts/index.md").matches("**differs**").count(), 1);

    run("lock --target wasm32-unknown-unknown");
    project.run_with_cross_toolchain("lock --check").fails().reports("has no layouts for");
    run("lock --target aarch64-apple-darwin");
    run(&format!("lock --check {BOTH}"));
}

#[test]
#[ignore = "needs a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn fix_takes_an_order_that_is_smallest_on_every_target() {
    // On wasm32 the pointer and the `u32` tie, and the order that keeps them as declared is too large on macOS.
    let project = library(&format!(
        "{MARKED} pub struct Node {{ a: u8, count: u32, next: *const u8, b: u8, wide: [u16; 3] }}"
    ));
    project.run_with_cross_toolchain(&format!("{FIX} {BOTH}")).succeeds().reports("Reordered");
    let listing =
        project.run_with_cross_toolchain(&format!("--format json {BOTH}")).succeeds().stdout;
    let size = |line: &str| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["types"][0]["size"].clone()
    };
    assert_eq!(listing.lines().map(size).collect::<Vec<_>>(), [24, 16]);
}

#[test]
#[ignore = "needs a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn runs_at_the_same_time_lose_nothing_from_the_lock() {
    let project = library(POINTERS);
    let targets = ["wasm32-unknown-unknown", "aarch64-apple-darwin"];
    for _ in 0..10 {
        let _ = std::fs::remove_file(project.path("layout.lock"));
        std::thread::scope(|scope| {
            for target in targets {
                let project = &project;
                scope.spawn(move || {
                    project.run_with_cross_toolchain(&format!("lock --target {target}")).succeeds()
                });
            }
        });
        assert!(targets.iter().all(|target| project.read("layout.lock").contains(target)));
    }
}

#[test]
#[ignore = "needs a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn saved_targets_apply_to_the_member_that_saves_them() {
    let project = workspace();
    let saved = "[package.metadata.layout]\ntargets = [\"wasm32-unknown-unknown\", \"aarch64-apple-darwin\"]";
    project.write("net/Cargo.toml", &Project::manifest("net", saved));
    let run = project.run_with_cross_toolchain("doc").succeeds();
    assert!(
        project.read("layouts/net.Packet.md").contains("On `aarch64-apple-darwin`, `wasm32"),
        "{}",
        run.stderr
    );
    assert!(!project.read("layouts/app.Queue.md").contains("On `aarch64-apple-darwin`"));
    project
        .run_with_cross_toolchain("check")
        .succeeds()
        .reports("left out for `net` (lib) on aarch64-apple-darwin");
}

#[test]
#[ignore = "needs a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn members_that_share_a_saved_target_share_their_features() {
    let project = workspace();
    let saved = |targets: &str| {
        format!("[package.metadata.layout]\ntargets = [\"wasm32-unknown-unknown\"{targets}]")
    };
    let net = format!("[features]\nwide = []\n{}", saved(", \"aarch64-apple-darwin\""));
    project.write("net/Cargo.toml", &Project::manifest("net", &net));
    let app = format!("net = {{ path = \"../net\", features = [\"wide\"] }}\n{}", saved(""));
    project.write("app/Cargo.toml", &Project::manifest("app", &app));
    project.edit("net/src/lib.rs", "u16 }", "u16, #[cfg(feature = \"wide\")] more: u64 }");
    let tables = project.run_with_cross_toolchain("Packet").succeeds().stdout;
    let sizes: Vec<_> = tables.split("Packet: size ").skip(1).map(|rest| &rest[..2]).collect();
    assert_eq!(sizes, ["24", "32"], "{tables}");
}

#[test]
#[ignore = "needs actionlint in ACTIONLINT"]
fn the_workflow_in_the_docs_passes_actionlint() {
    let page = std::fs::read_to_string(repository().join("docs/ci.md")).unwrap();
    let workflow = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::empty();
    let lint = |text: &str| {
        project.write("layouts.yml", text);
        Run::of(
            project
                .command(test_support::toolchain("ACTIONLINT").join("actionlint"))
                .arg("layouts.yml"),
        )
    };
    lint(workflow).succeeds();
    lint(&workflow.replace("steps.tool.", "steps.missing.")).fails();
}
