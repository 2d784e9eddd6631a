//! `fix` never leaves a program that builds or behaves differently.

use test_support::{Project, Run};

use crate::{CargoLayout, FIX, IMPORTS, MARKED, USE, library, workspace};

const FIELDS: &str = "{ pub a: u8, pub b: u64, pub c: u8 }";

#[test]
fn a_struct_whose_offsets_or_order_are_used_is_skipped() {
    let project = library(&format!(
        "{MARKED} struct Measured {FIELDS}
         {MARKED} struct Aliased {FIELDS} type Other = Aliased;
         {MARKED} #[derive(Clone, Copy)] struct Member {FIELDS} union Event {{ tag: u8, member: [Member; 1] }}
         #[derive(Default)] struct Loud(u64); #[derive(Default)] struct Quiet(u8);
         {MARKED} #[derive(Default)] struct Both {{ first: Quiet, second: Loud, c: u8 }}
         mod elsewhere;"
    ));
    project.write("src/elsewhere.rs", "const C: usize = core::mem::offset_of!(crate::Measured, c); #[cfg(any())] const A: usize = offset_of!(super::Other, a);");
    let before = project.read("src/lib.rs");
    let run = project
        .layout(FIX)
        .succeeds()
        .reports("`net::Measured`: an `offset_of!` names it")
        .reports("`net::Aliased`: an `offset_of!`");
    run.reports("`net::Member`: the union `Event` holds it")
        .reports("`net::Both`: `first` and `second` would swap")
        .reports("--allow-meaning-change");
    assert_eq!(project.read("src/lib.rs"), before);
    assert_eq!(
        project
            .layout(&format!("{FIX} --allow-meaning-change"))
            .succeeds()
            .stderr
            .matches("Reordered")
            .count(),
        4
    );
}

#[test]
fn a_marker_stays_with_all_before_it() {
    let project =
        library(&format!("{MARKED} struct Marked {{ a: u8, mark: [u8; 0], b: u64, c: u8 }}"));
    project.layout(FIX).succeeds();
    let expected = format!("{{ a: u8, mark: [u8; 0], c: u8, b: u64 }}{IMPORTS}");
    assert!(project.read("src/lib.rs").ends_with(&expected));
}

#[test]
fn a_lint_or_a_dependent_member_that_objects_undoes_it() {
    for (objection, message) in [
        ("fn f() -> u8 { [0; size_of::<net::Job>()][20] }", "this operation will panic"),
        (
            "unsafe fn g() { let mut job = net::Job { a: 0, b: 0, c: 0 }; unsafe { *(&mut job as *mut net::Job as *mut [u64; 3]) = [0; 3] } }",
            "invalid_reference_casting",
        ),
        (
            &*format!(
                "#[derive(LayoutReport)] #[repr(C)] #[layout(same_as = net::Job)] struct Mirror {FIELDS}"
            ),
            "it breaks the rule `same_as = net::Job`",
        ),
    ] {
        let project = workspace();
        project.edit(
            "net/src/lib.rs",
            "u16 }",
            &format!("u16 }} {MARKED} pub struct Job {FIELDS}"),
        );
        project.edit("app/src/main.rs", "fn main", &format!("{objection} fn main"));
        let before = project.read("net/src/lib.rs");
        project
            .layout(&format!("{FIX} -p net"))
            .fails()
            .reports(message)
            .reports("the files were restored");
        assert_eq!(project.read("net/src/lib.rs"), before);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_restores_the_files() {
    use std::os::unix::process::CommandExt;
    let project = library(&format!("{MARKED} pub struct Job {FIELDS}"));
    // As a terminal does, the script signals the whole group, once it sees the new order.
    project.write(
        "build.rs",
        r#"fn main() {
            println!("cargo::rerun-if-changed=src/lib.rs");
            if std::fs::read_to_string("src/lib.rs").unwrap().contains("{ pub b") {
                std::process::Command::new("sh").args(["-c", "kill -INT 0; sleep 20"]).status().unwrap();
            }
        }"#,
    );
    let before = project.read("src/lib.rs");
    Run::of(project.layout_command(FIX).process_group(0))
        .fails()
        .reports("the files were restored");
    assert_eq!(project.read("src/lib.rs"), before);
}

#[test]
fn git_is_asked_about_each_file() {
    let job = format!("{USE}{MARKED} pub struct Job {FIELDS}\n");
    let project = Project::empty();
    project.write("net/Cargo.toml", &Project::manifest("net", ""));
    project.write("net/Cargo.lock", &project.read("Cargo.lock"));
    project.write(
        "net/src/lib.rs",
        "#[path = \"../../above.rs\"] mod above; #[path = \"../vendor/job.rs\"] mod vendored;",
    );
    project.write("above.rs", &job);
    project.write("net/vendor/job.rs", &job);
    project.write(
        ".gitmodules",
        "[submodule \"vendor\"]\npath = net/vendor\nurl = ./vendor\nignore = dirty\n",
    );
    project.layout("--manifest-path net/Cargo.toml").succeeds();
    for command in ["init", "add .", "commit -m start"] {
        project.git(&format!("-C net/vendor {command}"));
    }
    for command in ["init", "add .", "commit -m start"] {
        project.git(command);
    }
    for file in ["above.rs", "net/vendor/job.rs"] {
        project.write(file, &format!("{job}// Unsaved work.\n"));
        project
            .layout("fix --manifest-path net/Cargo.toml")
            .fails()
            .reports("--allow-dirty")
            .reports(file.rsplit('/').next().unwrap());
        project.write(file, &job);
    }
    project.layout("fix --manifest-path net/Cargo.toml").succeeds().reports("Reordered");
}

#[test]
fn gits_own_refusal_is_shown() {
    let project = library(&format!("{MARKED} pub struct Job {FIELDS}"));
    project.git("init");
    let mut fix = project.layout_command("fix");
    fix.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        .env("GIT_CONFIG_GLOBAL", project.path("none"))
        .env("GIT_CONFIG_NOSYSTEM", "1");
    Run::of(&mut fix).fails().reports("safe.directory");
}

#[test]
fn a_generated_file_in_a_build_directory_is_left_alone() {
    let project = library("include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));");
    let made = format!("{MARKED} pub struct Job {FIELDS}");
    project.write("build.rs", &format!("fn main() {{ std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", {made:?}).unwrap() }}"));
    let mut fix = project.layout_command(FIX);
    fix.env("CARGO_BUILD_BUILD_DIR", &project.target_directory)
        .env("CARGO_TARGET_DIR", project.path("target"));
    Run::of(&mut fix).succeeds().reports("a build script writes its file").omits("Reordered");
}

#[test]
fn what_a_type_is_comes_from_the_compiler() {
    let project = library(&format!(
        "struct Guard(u8); impl Drop for Guard {{ fn drop(&mut self) {{}} }}
         struct Resource(u64); impl Drop for Resource {{ fn drop(&mut self) {{}} }}
         {MARKED} struct Handle {{ guard: Guard, resource: Resource, c: u8 }}
         mod sys {{ #[derive(Clone)] pub struct Handle(u32); impl Copy for Handle {{}} }}
         #[derive(Clone, Copy, Default)] struct Small(u8); #[derive(Clone, Copy, Default)] struct Large(u64);
         {MARKED} #[derive(Clone, Copy, Default)] struct Counted {{ a: Small, b: Large, c: u8 }}
         #[allow(non_camel_case_types)] mod shadowed {{ use super::{{LayoutReport, Small as i8, Large as i64}};
             {MARKED} #[derive(Default)] struct Disguised {{ a: i8, b: i64, c: u8 }} }}
         {MARKED} struct Plain {{ a: Small, b: Large, c: u8 }}
         impl Copy for self::Plain {{}} impl Clone for Plain {{ fn clone(&self) -> Plain {{ *self }} }}"
    ));
    let run = project.layout(FIX).succeeds().reports("`net::Handle`: the drop order");
    let run = run
        .reports("`net::Counted`: `a` and `b` would swap")
        .reports("Disguised`: `a` and `b` would swap");
    assert_eq!(run.reports("Reordered net::Plain").stderr.matches("Reordered").count(), 1);
}

#[test]
fn a_generic_union_holds_its_argument_whether_that_is_written_or_inferred() {
    let project = library(&format!(
        "union Bytes<T: Copy> {{ value: T, bytes: [u8; 24] }} struct Wrapped<T: Copy>(Bytes<T>);
         {MARKED} #[derive(Clone, Copy)] struct Written {FIELDS} type Stored = Wrapped<Written>;
         {MARKED} #[derive(Clone, Copy)] struct Inferred {FIELDS}
         fn first(value: Inferred) -> u8 {{ let both = Bytes {{ value }}; unsafe {{ both.bytes[0] }} }}
         {MARKED} #[derive(Clone, Copy)] struct Free {FIELDS} fn later(_: std::mem::MaybeUninit<Free>) {{}}"
    ));
    let run = project.layout(FIX).succeeds().reports("`net::Written`: the union `Bytes`");
    run.reports("`net::Inferred`: the union `Bytes<Inferred>`").reports("Reordered net::Free");
}

#[test]
fn an_error_that_only_a_generic_function_reaches_undoes_it() {
    for caller in ["pub fn live()", "fn dead()"] {
        let project = library(&format!(
            "{MARKED} pub struct Job {FIELDS}
             fn wide<T>() {{ const {{ assert!(size_of::<T>() == 24) }} }} {caller} {{ wide::<Job>() }}"
        ));
        let before = project.read("src/lib.rs");
        project
            .layout(FIX)
            .fails()
            .reports("size_of::<T>() == 24")
            .reports("the files were restored");
        assert_eq!(project.read("src/lib.rs"), before);
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn a_mirror_of_a_saved_header_keeps_its_order() {
    let project = library(&format!(
        "{MARKED} pub struct Inner {FIELDS} {MARKED} pub struct Job {FIELDS} {MARKED} pub struct Own {FIELDS}
         #[derive(LayoutReport)] #[repr(C)] pub struct Outer {{ held: Inner }}"
    ));
    let fields = "{ char a; unsigned long long b; char c; }";
    project.write(
        "api.h",
        &format!("struct job {fields}; struct outer {{ struct other {fields} held; }};"),
    );
    project
        .write("Cargo.toml", &crate::manifest("[package.metadata.layout]\nheaders = [\"api.h\"]"));
    project.layout("check").succeeds().prints("skips it: it mirrors C's `job`");
    let run = project.layout(&format!("{FIX} --allow-meaning-change")).succeeds();
    run.reports("`net::Job`: it mirrors C's `job`")
        .reports("`net::Inner`: it mirrors C's `other`")
        .reports("Reordered net::Own");
    project.layout("check").succeeds();
}

#[test]
#[ignore = "needs a C compiler"]
fn a_mirror_is_kept_whatever_hides_it() {
    let project = library(&format!(
        "{MARKED} pub struct Inner {FIELDS} {MARKED} pub struct Job {FIELDS}
         #[derive(LayoutReport)] #[repr(C)] pub struct Outer {{ #[layout(opaque)] held: std::mem::MaybeUninit<Inner> }}
         pub fn used(_: Outer) {{}}"
    ));
    let fields = "{ char a; unsigned long long b; char c; }";
    let outer = format!("struct outer {{ struct other {fields} held; }};");
    project.write("api.h", &format!("struct job {fields}; {outer}"));
    project.write("part.h", &outer);
    let saved = "[package.metadata.layout]\nheaders = [\"api.h\"]";
    project.write("Cargo.toml", &crate::manifest(saved));
    project.layout(FIX).succeeds().reports("`net::Inner`: it lies in the mirror of C's `outer`");
    project.layout("check --header part.h").succeeds().prints("skips it: it mirrors C's `job`");
    project.write("api.h", "#error");
    project
        .layout("check --message-format json")
        .fails()
        .prints("reorder")
        .omits("MachineApplicable");
}

#[test]
fn code_behind_a_reference_a_new_name_or_a_macro_counts() {
    let project = library(&format!(
        "#[derive(PartialEq)] pub struct Key(u8);
         {MARKED} #[derive(PartialEq)] struct Compared {{ a: Key, b: &'static Key, c: u8 }}
         {MARKED} #[derive(PartialEq)] struct Text {{ a: Key, b: &'static str, c: u8 }}
         mod renamed {{ use super::*; use std::hash::Hash as Eq; {MARKED} #[derive(Eq)] struct Hashed {FIELDS} }}
         macro_rules! overlay {{ ($name:ident, $held:ty) => {{ union $name {{ tag: u8, held: $held }} }} }}
         {MARKED} #[derive(Clone, Copy)] struct Member {FIELDS} overlay!(Event, Member);"
    ));
    project
        .layout(FIX)
        .succeeds()
        .reports("`net::Compared`: `a` and `b` would swap")
        .reports("`net::renamed::Hashed`: it derives `Eq`")
        .reports("`net::Member`: the union `overlay!` holds it")
        .reports("Reordered net::Text");
}

#[test]
fn a_repository_that_the_environment_names_counts() {
    let project =
        library(&format!("{MARKED} pub struct Packet {{ flag: u8, id: u64, port: u16 }}"));
    project.commit();
    std::fs::rename(project.path(".git"), project.path("history")).unwrap();
    let mut fix = project.layout_command("fix");
    fix.env("GIT_DIR", project.path("history")).env("GIT_WORK_TREE", project.root());
    test_support::Run::of(fix.arg("--allow-dirty")).succeeds().reports("Reordered");
}

#[test]
fn a_clean_tree_is_clean_in_a_hook_too() {
    let project =
        library(&format!("{MARKED} pub struct Packet {{ flag: u8, id: u64, port: u16 }}"));
    project.commit();
    let mut fix = project.layout_command("fix");
    test_support::Run::of(fix.env("GIT_DIR", project.path(".git"))).succeeds().reports("Reordered");
}
