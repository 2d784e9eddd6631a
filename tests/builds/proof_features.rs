//! The features `zerocopy` and `bytemuck`, and the recipes that use other crates.

use test_support::Project;

const DEPENDENCIES: &str = r#"bitflags = "2"
bytemuck = { version = "1", features = ["derive"] }
glam = { version = "0.34", features = ["bytemuck"] }
libc = "0.2"
zerocopy = { version = "0.8", features = ["derive"] }
"#;

const SOURCE: &str = "#![allow(dead_code)]
use {layout_report::LayoutReport, std::cell::Cell, zerocopy::{LE, U32}};
#[derive(Clone, Copy, bytemuck::NoUninit)] #[repr(u32)] enum Mode { On }
#[derive(LayoutReport)] #[repr(C)] struct Pair<T>(T, T);
#[derive(LayoutReport)] #[repr(C)] struct Framed<T>(u8, T);
#[derive(LayoutReport)] #[repr(C)] struct Inner([U32<LE>; 2]);
#[derive(LayoutReport)] #[repr(C)] #[layout(no_padding)]
struct Disk(U32<LE>, Inner, [Pair<U32<LE>>; 2], (U32<LE>, u32), Cell<U32<LE>>);
#[derive(LayoutReport)] #[repr(C)] #[layout(no_padding)]
struct Uniform(glam::Mat4, [glam::Vec4; 3], Pair<glam::Mat4>, [Mode; 4], Cell<glam::Vec4>);
#[derive(LayoutReport)] #[repr(C)] #[layout(no_padding)]
struct Leaky(Framed<glam::Vec4>);
#[derive(LayoutReport)] #[repr(C)] #[layout(no_padding)]
struct Unset(std::mem::MaybeUninit<U32<LE>>);
";

fn project(source: &str, features: &str) -> Project {
    let project = Project::new("proved", "src/lib.rs", source);
    let manifest = Project::manifest("proved", DEPENDENCIES);
    project.write(
        "Cargo.toml",
        &manifest.replacen("{ path", &format!("{{ features = [{features}], path"), 1),
    );
    project
}

#[test]
#[ignore = "builds real crates"]
fn each_feature_proves_its_own_crates_types_and_no_others() {
    for (features, refused) in [
        ("", &["Disk", "Uniform", "Leaky", "Unset"][..]),
        ("\"zerocopy\"", &["Uniform", "Leaky", "Unset"]),
        ("\"bytemuck\"", &["Disk", "Leaky", "Unset"]),
        ("\"zerocopy\", \"bytemuck\"", &["Leaky", "Unset"]),
    ] {
        let errors = project(SOURCE, features).cargo("check --message-format short").fails().stderr;
        let names =
            errors.lines().filter_map(|line| line.split_once("panicked: `")?.1.split('`').next());
        assert_eq!(names.collect::<Vec<_>>(), refused, "{features}: {errors}");
    }
}

#[test]
#[ignore = "builds real crates"]
fn errors_on_other_crates_types_name_their_real_causes() {
    let source = "use layout_report::LayoutReport;
        bitflags::bitflags! { #[derive(LayoutReport)] #[layout(no_padding)] struct Access: u16 { const READ = 1; } }
        #[derive(LayoutReport)] #[repr(C)] #[layout(size = 80)]
        struct Camera { view: glam::Mat4, position: glam::Vec3A, time: f32 }";
    for features in ["", "\"bytemuck\""] {
        let run = project(source, features).cargo("check").fails();
        run.reports("the recipe \"bitflags\"")
            .omits("add #[derive(LayoutReport)]")
            .reports("`position` needs alignment 16")
            .omits("Box");
    }
    project(&source.replace("Vec3A", "Vec3"), "").cargo("check").fails().omits("Camera");
}

#[test]
fn neither_crate_is_built_unless_its_feature_is_on() {
    Project::new("unproved", "src/lib.rs", "")
        .cargo("tree")
        .succeeds()
        .omits("zerocopy")
        .omits("bytemuck");
}

/// Most of them need other crates, so they are marked `ignore` and run here.
#[test]
#[ignore = "builds real crates"]
fn the_recipes_run() {
    let guides = test_support::repository().join("docs/guides").read_dir().unwrap();
    let guides = guides.map(|guide| std::fs::read_to_string(guide.unwrap().path()).unwrap());
    let recipes = guides.map(|guide| guide.split_once("\n## Recipes\n").unwrap().1.to_owned());
    let page = recipes.collect::<String>().replace("```rust,ignore", "```rust");
    let project = project("#![doc = include_str!(\"recipes.md\")]", "\"zerocopy\", \"bytemuck\"");
    project.write("src/recipes.md", &page);
    project.write("Cargo.toml", &(project.read("Cargo.toml") + "[features]\nlayout = []"));
    let passed = format!("{} passed; 0 failed; 0 ignored", page.matches("```rust").count());
    project.cargo("test --doc --features layout").succeeds().prints(&passed);
}
