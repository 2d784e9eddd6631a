//! How `cargo layout diff` gets a revision out of a repository, and what it keeps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use test_support::{Project, Run};

use crate::diff::{GROWN, SPANS, grow_span};
use crate::{CargoLayout, underived};

const BUILDING: &str = "Building the revision";
const VENDORED_MANIFEST: &str = "[package]\nname = 'vendored'\nversion = '0.1.0'\n";
const VENDORED_MANIFEST_SHA256: &str =
    "00ec2acea043c6d7af7658f37b1303fab6b476af9aad5d11b90b7df8e81269e6";

fn manifest(name: &str, dependencies: &str) -> String {
    let head = Project::manifest(name, "");
    format!("{}[dependencies]\n{dependencies}\n", head.split("[dependencies]").next().unwrap())
}

fn add_crate(project: &Project, directory: &str, dependencies: &str, source: &str) {
    let name = directory.rsplit('/').next().unwrap();
    project.write(&format!("{directory}/Cargo.toml"), &manifest(name, dependencies));
    project.write(&format!("{directory}/src/lib.rs"), source);
}

fn commit_in(project: &Project, directory: &str) {
    for command in ["init -q", "add -A", "commit -q -m state"] {
        project.git(&format!("-C {directory} {command}"));
    }
}

fn diff_in(project: &Project, directory: &str, arguments: &str) -> Run {
    Run::of(
        project.layout_command(&format!("diff {arguments}")).current_dir(project.path(directory)),
    )
}

/// Each file under a directory, with its contents.
fn files(directory: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(directory).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (file.path().to_owned(), std::fs::read(file.path()).unwrap())).collect()
}

#[test]
fn it_changes_no_byte_of_the_repository() {
    let project = underived(SPANS);
    project.write(".gitattributes", "src export-ignore\n*.rs eol=crlf");
    project.layout("").succeeds();
    project.commit();
    project.git("config core.splitIndex true");
    project.write("src/lib.rs", "// stashed");
    project.git("stash -q");
    grow_span(&project, "src/lib.rs");
    project.git("add src");
    project.write("notes.txt", "untracked");
    let before = files(project.root());
    assert_eq!(project.changes("--locked"), GROWN);
    assert!(before == files(project.root()));
}

#[test]
fn a_subfolder_with_a_submodule_and_dependencies_outside_the_workspace_and_the_repository() {
    let project = Project::empty();
    add_crate(&project, "outside", "", "pub struct Far(pub u8);");
    add_crate(&project, "origin/linked", "", "pub struct Linked(pub u8);");
    commit_in(&project, "origin/linked");
    add_crate(&project, "repo/beside", "", "pub struct Near(pub u8);");
    let dependencies = "outside.path = '../../../outside'\nbeside = { path = '../../beside' }\nlinked = { path = '../../linked' }";
    let source = "pub struct A(pub outside::Far); pub struct B(pub beside::Near); pub struct C(pub linked::Linked);";
    add_crate(&project, "repo/rust/net", dependencies, source);
    project.git("-C repo init -q");
    project.git("-C repo -c protocol.file.allow=always submodule add -q ../origin/linked linked");
    commit_in(&project, "repo");
    project.edit("repo/beside/src/lib.rs", "u8", "u16");
    project.edit("repo/linked/src/lib.rs", "u8", "u32");
    commit_in(&project, "repo/linked");

    let first = diff_in(&project, "repo/rust/net/src", "").succeeds();
    assert_eq!(first.stderr.matches("Checking outside").count(), 1, "{}", first.stderr);
    first
        .prints("`beside::Near` 1 to 2 bytes, in the dependency `beside`: `0` went from `u8` to `u16`\n    1 type grew with it: `B` 1 to 2")
        .prints("`linked::Linked` 1 to 4 bytes, in the dependency `linked`")
        .omits("`A`");
    project.edit("repo/beside/src/lib.rs", "u16", "u64");
    diff_in(&project, "repo/rust/net", "").succeeds().prints("`B` 1 to 8").omits(BUILDING);
    // What no revision has is today's on both sides.
    project.edit("outside/src/lib.rs", "u8", "u64");
    diff_in(&project, "repo/rust/net", "").succeeds().reports("Checking outside").omits("`A`");
}

#[test]
fn the_revisions_build_never_passes_for_the_users() {
    let project = underived("pub struct Holder(pub patched::Held);");
    let rest = "[dependencies]\npatched.path = 'patched'\n[workspace]\nexclude = ['patched']";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + rest));
    add_crate(
        &project,
        "patched",
        "",
        "#![deny(warnings)] pub struct Held(pub u8); fn unused() {}",
    );
    project.commit();
    project.write("patched/src/lib.rs", "pub struct Held(pub u64);");
    assert_eq!(project.changes("")[0], "net::Holder 1 8 [patched::Held]");
    project.layout("Holder").succeeds().prints("size 8").omits("Checking");
}

#[test]
fn cargo_rebuilds_the_revision_when_an_input_changes() {
    let project = underived(
        "pub struct Key(pub [u8; env!(\"KEY\").len()]);
         pub struct Wide(#[cfg(wide)] pub u64);
         include!(concat!(env!(\"OUT_DIR\"), \"/row.rs\"));",
    );
    project.write(
        "build.rs",
        r#"fn main() {
            println!("cargo::rerun-if-env-changed=WIDTH");
            let width = std::env::var("WIDTH").unwrap_or("1".into());
            let file = std::env::var("OUT_DIR").unwrap() + "/row.rs";
            std::fs::write(file, format!("pub struct Row(pub [u8; {width}]);")).unwrap();
        }"#,
    );
    project.commit();
    let diff = |arguments: &str, variables: &[(&str, &str)]| {
        let mut command = project.layout_command(&format!("diff {arguments}"));
        Run::of(command.env("KEY", "a").envs(variables.iter().copied()))
            .succeeds()
            .prints("compared 3 types")
            .prints("none changed")
    };
    diff("", &[]).reports(BUILDING).reports("Compiling net");
    diff("--offline -j1 --top 3", &[]).omits(BUILDING).omits("Compiling net").omits("Checking");
    diff("", &[("KEY", "abc")]);
    diff("", &[("WIDTH", "64")]);
    diff("", &[("RUSTFLAGS", "--cfg wide")]);
    project.write(".cargo/config.toml", "env.KEY = { value = 'abcde', force = true }");
    diff("", &[]);
}

/// Returns a committed library without dependencies, which has a target directory of its own.
fn create_standalone_library() -> Project {
    let mut project = Project::empty();
    project.build_apart();
    project.write("Cargo.toml", "[package]\nname = 'net'\nversion = '0.0.0'\nedition = '2024'");
    project.write("src/lib.rs", SPANS);
    project.write(".gitignore", "target\nCargo.lock");
    project.commit();
    project
}

#[test]
fn the_artifacts_of_earlier_revisions_are_bounded() {
    let project = create_standalone_library();
    // Each version gives the artifacts other names.
    let file_counts = Vec::from_iter((0..11).map(|version| {
        project.edit("Cargo.toml", &format!("0.0.{version}"), &format!("0.0.{}", version + 1));
        project.commit();
        project.layout("diff").succeeds().prints("none changed");
        files(&project.target_directory).len()
    }));
    assert!(file_counts[0] < file_counts[7], "{file_counts:?}");
    assert!(file_counts[8] < file_counts[1], "the ninth run didn't clean: {file_counts:?}");
}

#[test]
fn a_modified_checkout_is_written_again() {
    let project = create_standalone_library();
    project.layout("diff").succeeds();
    grow_span(&project, "src/lib.rs");
    let kept = files(&project.path("target/layout/baseline"));
    let source = kept.keys().find(|file| file.ends_with("src/lib.rs")).unwrap();
    std::fs::write(source, project.read("src/lib.rs")).unwrap();
    assert_eq!(project.changes(""), GROWN);
    for file in kept.keys() {
        std::fs::write(file, "corrupt").unwrap();
    }
    assert_eq!(project.changes(""), GROWN);
}

#[test]
fn the_revision_may_lack_todays_members_features_and_workspace() {
    let mut project = underived(&format!("#![deny(warnings)] fn unused() {{}} {SPANS}"));
    // The copy then lies within today's workspace.
    project.build_apart();
    project.commit();
    project.edit("src/lib.rs", "fn unused() {}", "");
    project.write(
        "Cargo.toml",
        &(project.read("Cargo.toml") + "[features]\nwide = []\n[workspace]\nmembers = ['later']"),
    );
    project.edit(
        "src/lib.rs",
        "start: u32",
        "start: u32, #[cfg(feature = \"wide\")] pub end: [u32; 3]",
    );
    add_crate(&project, "later", "", "pub struct Later(pub u8);");
    project.write(
        "examples/demo.rs",
        "pub struct Demo(pub u8); fn main() { std::hint::black_box(Demo(0)); }",
    );
    assert_eq!(project.changes("-F wide"), GROWN);
    assert_eq!(project.changes("-p later"), ["later::Later null 1 []"]);
    assert_eq!(project.changes("--example demo"), ["demo::Demo null 1 []"]);
    project.commit();
    project.edit("Cargo.toml", "'later'", "");
    assert_eq!(project.changes("--workspace"), ["later::Later 1 null []"]);
    assert!(project.changes("-p net").is_empty());
}

#[test]
fn each_reason_for_having_no_revision_is_named() {
    let project = underived("pub struct Broken(Missing);");
    let outer = project.root().parent().unwrap();
    Run::of(project.layout_command("diff").env("GIT_CEILING_DIRECTORIES", outer))
        .fails()
        .reports("there is no Git repository");
    project.git("init -q");
    project.layout("diff").fails().reports("has no commit yet");
    project.commit();
    project.write("src/lib.rs", SPANS);
    project.commit();
    project.layout("diff v9").fails().reports("the revision `v9` is unknown");
    project.layout("diff HEAD~1..HEAD").fails().reports("is a range");
    project.layout("diff -- --all").fails().reports("is unknown");
    project
        .layout("diff HEAD~1")
        .fails()
        .reports("cannot find type `Missing`")
        .reports(") doesn't build");
    project.git("clone -q --no-local --depth 1 . shallow");
    diff_in(&project, "shallow", "HEAD~1")
        .fails()
        .reports("this shallow clone lacks the revision `HEAD~1`");
}

#[test]
fn what_cargos_configuration_finds_in_the_repository_is_the_revisions() {
    let project = Project::empty();
    project
        .write("src/lib.rs", "pub struct A(pub patched::Held); pub struct B(pub vendored::Held);");
    project.write("Cargo.toml", &manifest("net", "patched = '0.1'\nvendored = '0.1'"));
    project.write(
        ".cargo/config.toml",
        "[patch.crates-io]\npatched = { path = 'patched' }\n[source.crates-io]\nreplace-with = 'local'\n[source.local]\ndirectory = 'vendor'",
    );
    let release = |ty: &str| {
        for directory in ["patched", "vendor/vendored"] {
            add_crate(&project, directory, "", &format!("pub struct Held(pub {ty});"));
        }
        project.write("vendor/vendored/.cargo-checksum.json", "{\"files\": {}}");
        project.cargo("generate-lockfile").succeeds();
    };
    release("u8");
    project.commit();
    release("u64");
    assert_eq!(
        project.changes("")[..2],
        ["net::A 1 8 [patched::Held]", "net::B 1 8 [vendored::Held]"]
    );
}

#[test]
fn a_shallow_submodule_that_lacks_its_old_commit_is_named() {
    let project = underived(SPANS);
    add_crate(&project, "linked", "", "");
    commit_in(&project, "linked");
    project.commit();
    std::fs::remove_dir_all(project.path("linked/.git")).unwrap();
    project.write("linked/src/lib.rs", "// later");
    commit_in(&project, "linked");
    project.layout("diff").fails().reports("the submodule `linked` lacks the commit");
}

#[test]
fn a_file_that_is_read_from_the_working_tree_is_named() {
    let project = underived("include!(concat!(env!(\"ROOT\"), \"/spans.rs\"));");
    project.write("spans.rs", SPANS);
    project.write(".cargo/config.toml", "env.ROOT = { value = '', relative = true }");
    project.commit();
    grow_span(&project, "spans.rs");
    assert_eq!(project.changes(""), GROWN);
    Run::of(project.layout_command("diff").env("ROOT", project.root()))
        .succeeds()
        .prints("the build read `spans.rs` from the working tree");
    Run::of(project.layout_command("diff --max-growth 0").env("ROOT", project.root()))
        .fails()
        .reports("--max-growth can't be checked");
}

#[test]
fn a_crate_is_found_after_it_moved_and_is_all_new_where_there_was_none() {
    let project = Project::empty();
    project.commit();
    add_crate(&project, "net", "", SPANS);
    diff_in(&project, "net", "")
        .succeeds()
        .prints("3 types added")
        .prints("none of the selected crates exists");
    project.commit();
    project.git("mv net rust");
    grow_span(&project, "rust/src/lib.rs");
    diff_in(&project, "rust", "").succeeds().prints("`Span` 4 to 16 bytes");
}

#[test]
fn a_manifest_in_another_script_with_crlf_and_a_byte_order_mark() {
    let project = Project::empty();
    add_crate(&project, "beside", "", "pub struct Near(pub u8);");
    add_crate(&project, "repo", "", SPANS);
    let saved = manifest("网络", "beside.path = '../beside'").replace('\n', "\r\n");
    project.write("repo/Cargo.toml", &format!("\u{feff}{saved}"));
    commit_in(&project, "repo");
    grow_span(&project, "repo/src/lib.rs");
    diff_in(&project, "repo", "").succeeds().prints("`Span` 4 to 16 bytes");
}

/// Returns a project whose lock file is `locks/Cargo.lock`, and which uses one registry crate.
fn create_project_with_lockfile_path() -> Project {
    let project = Project::empty();
    project.write("src/lib.rs", "pub struct Key(pub bitflags::parser::ParseError);");
    project.write("Cargo.toml", &manifest("net", "bitflags = '2'"));
    project.write(".cargo/config.toml", "resolver.lockfile-path = 'locks/Cargo.lock'");
    project.write("locks/Cargo.lock", &project.read("Cargo.lock"));
    std::fs::remove_file(project.path("Cargo.lock")).unwrap();
    project
}

#[test]
fn a_configured_lock_file_is_never_overwritten() {
    for ignored in ["", "locks"] {
        let project = create_project_with_lockfile_path();
        project.write(".gitignore", ignored);
        project.cargo("check").succeeds();
        project.commit();
        project.edit("Cargo.toml", "bitflags =", "added.path = 'added'\nbitflags =");
        add_crate(&project, "added", "", "");
        project.cargo("check").succeeds();
        let before = files(project.root());
        project.layout("diff").succeeds().prints("compared 1 type");
        assert!(before == files(project.root()), "with `{ignored}` ignored");
    }
}

#[test]
fn a_revision_uses_its_own_configured_lock_file() {
    let project = create_project_with_lockfile_path();
    let valid_lock = project.read("locks/Cargo.lock");
    project.write("locks/Cargo.lock", "version = 999");
    project.commit();
    project.write("locks/Cargo.lock", &valid_lock);
    project.layout("diff").fails().reports("lock file version `999`");
}

#[test]
fn cargo_lints_do_not_fail_a_revision() {
    let project = underived(SPANS);
    let clean = project.read("Cargo.toml");
    let denied =
        "# \u{202e}\n[features]\nnot_kebab = []\n[lints.cargo]\nnon_kebab_case_features = 'deny'";
    project.write("Cargo.toml", &format!("{clean}{denied}"));
    project.cargo("check").fails();
    project.commit();
    project.write("Cargo.toml", &clean);
    grow_span(&project, "src/lib.rs");
    assert_eq!(project.changes("--config build.warnings='deny'"), GROWN);
}

/// Returns a committed library whose `Holder` contains `vendored::Held`, which has one `u8`.
fn create_project_with_vendored_crate() -> Project {
    let mut project = Project::empty();
    project.build_apart();
    project.write(".gitignore", "target");
    project.write("src/lib.rs", "pub struct Holder(pub vendored::Held);");
    project.write("Cargo.toml", &manifest("net", "vendored = '0.1'"));
    project.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = 'local'\nsource.local.directory = 'vendor'",
    );
    project.write("vendor/vendored/Cargo.toml", VENDORED_MANIFEST);
    project.write("vendor/vendored/src/lib.rs", "pub struct Held(pub u8);");
    let checksums = format!(r#"{{"files": {{"Cargo.toml": "{VENDORED_MANIFEST_SHA256}"}}}}"#);
    project.write("vendor/vendored/.cargo-checksum.json", &checksums);
    project.cargo("generate-lockfile").succeeds();
    project.commit();
    project
}

#[test]
fn an_edit_to_a_vendored_crate_is_compared() {
    let project = create_project_with_vendored_crate();
    project.edit("vendor/vendored/src/lib.rs", "u8", "u16");
    project.commit();
    project.edit("vendor/vendored/src/lib.rs", "u16", "u64");
    assert_eq!(project.changes("")[0], "net::Holder 2 8 [vendored::Held]");
    assert_eq!(project.changes("HEAD^")[0], "net::Holder 1 8 [vendored::Held]");
}

#[cfg(unix)]
#[test]
fn an_absolute_symbolic_link_leads_to_the_revisions_file() {
    let project = underived("mod spans; pub use spans::*;");
    project.write("spans.rs", SPANS);
    std::os::unix::fs::symlink(project.path("spans.rs"), project.path("src/spans.rs")).unwrap();
    project.commit();
    grow_span(&project, "spans.rs");
    project.layout("diff --max-growth 0").fails().reports("`Span` by 12");
}
