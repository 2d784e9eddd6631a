//! What `check --header` compares of a mirror's types, with the derive and without it.

use test_support::{Project, Run};

use crate::{C_COMPILERS, CargoLayout, library, underived};

const CHECK: &str = "check --lib --header api.h";
const PRELUDE: &str = "#![allow(warnings)] use core::{ffi::*, ptr::NonNull};";

/// A header, and mirrors that each have what their error must say if they are wrong.
fn cases() -> (String, Vec<(&'static str, Option<&'static str>)>) {
    let mut header = "#include <stddef.h>\n#include <stdint.h>\n".to_owned();
    let mut mirrors = Vec::new();
    for line in include_str!("fixtures/mirror_cases.txt").lines() {
        match line.split_at_checked(2) {
            Some(("+ ", right)) => mirrors.push((right, None)),
            Some(("- ", wrong)) => {
                mirrors.extend(wrong.split_once(" => ").map(|(wrong, said)| (wrong, Some(said))))
            }
            Some(("# ", _)) => {}
            _ => header.extend([line, "\n"]),
        }
    }
    (header, mirrors)
}

/// Each mirror gets a module and a line, so that one run judges them all.
#[track_caller]
fn judge(project: &Project, marker: &str, check: impl Fn(&str) -> Run) {
    let (header, mirrors) = cases();
    let module = |(index, (mirror, _)): (usize, &(&str, _))| {
        let items = mirror.replace("@@", "#[repr(C)] @").replace('@', marker);
        format!("\npub mod m{index} {{ use super::*; {items} }}")
    };
    project.write("api.h", &header);
    project.write(
        "src/lib.rs",
        &(PRELUDE.to_owned() + &mirrors.iter().enumerate().map(module).collect::<String>()),
    );
    let run = check(&format!("{CHECK} --message-format github")).fails();
    for (line, (mirror, said)) in (2..).zip(mirrors) {
        let errors: Vec<_> =
            run.stdout.lines().filter(|error| error.contains(&format!(",line={line},"))).collect();
        let is_judged = match (said, &*errors) {
            (Some(said), [error]) => error.contains(said),
            (None, errors) => errors.is_empty(),
            (Some(_), _) => false,
        };
        assert!(is_judged, "{mirror}\n{errors:#?}\n{}", run.stderr);
    }
}

#[cfg(unix)]
#[test]
fn public_types_need_no_derive() {
    let project = underived("");
    judge(&project, "pub", |arguments| project.layout(arguments));
}

#[cfg(unix)]
#[test]
fn private_types_that_no_code_uses_pair_by_the_derive() {
    let project = library("");
    judge(&project, "#[derive(layout_report::LayoutReport)]", |arguments| {
        project.layout(arguments)
    });
}

#[test]
#[ignore = "needs gcc and clang"]
fn other_compilers_give_the_same_verdicts() {
    let project = library("");
    for compiler in C_COMPILERS {
        judge(&project, "pub", |arguments| {
            Run::of(project.layout_command(arguments).env("CC", compiler))
        });
    }
}

#[test]
#[ignore = "needs clang, and a toolchain with Windows in CROSS_TOOLCHAIN"]
fn on_msvc_the_derive_gives_the_types() {
    let project = library(
        "#[derive(LayoutReport)] #[repr(C)] struct Hooks { done: Option<extern \"system\" fn(*const Hooks) -> i32> }",
    );
    project.write("api.h", "struct hooks { long (*done)(const struct hooks *); };");
    let check =
        || project.run_with_cross_toolchain(&format!("{CHECK} --target x86_64-pc-windows-msvc"));
    check().succeeds().reports("types without the derive aren't compared").omits("only by offset");
    project.edit("src/lib.rs", "-> i32", "-> u32");
    check().fails().prints("the result of `done` is `u32`");
}

fn mirrors(c: &str, rust: &str) -> Project {
    let project = underived(&format!("{PRELUDE}\n{rust}"));
    project.write("api.h", c);
    project
}

#[cfg(unix)]
#[test]
fn a_constant_must_equal_the_enumerator_of_its_name() {
    let project = mirrors(
        "enum { RESET_SOFT = 1, RESET_MIXED, RESET_HARD }; enum level { LOW = -1, HIGH = 7 };
         typedef enum { READ = 1, WRITE = 2 } access; enum { SECRET = 5, TEXT = 6 };
         enum side { LEFT, PORT = 0 };",
        "macro_rules! count { ($($name:ident = $value:expr),*) => { $(pub const $name: c_uint = $value;)* } }
         count!(RESET_SOFT = 1,
                RESET_MIXED = 2, RESET_HARD = 3);
         pub mod a { pub const LOW: u32 = !0; pub const level_HIGH: i64 = 7; }
         pub mod b { pub const LOW: i8 = -1; }
         #[repr(transparent)] pub struct access(pub u32);
         impl access { pub const READ: access = access(1); }
         #[repr(C)] pub enum side { LEFT } impl side { pub const PORT: side = side::LEFT; }
         const SECRET: u32 = 9; pub const TEXT: &str = \"\";",
    );
    project
        .layout(CHECK)
        .succeeds()
        .reports("8 constants")
        .reports("not integers: `SECRET`, `TEXT`");
    for (from, to, said) in [
        (
            "= 2, RESET_HARD = 3",
            "= 3, RESET_HARD = 4",
            "`RESET_HARD` is 4 in Rust, but C's `RESET_HARD` is 3",
        ),
        ("= 2, RESET_HARD = 3", "= 3, RESET_HARD = 4", "src/lib.rs:4:17"),
        ("i8 = -1", "i8 = 1", "`b::LOW` is 1"),
        ("i64 = 7", "i64 = 7 + (1 << 32)", "C's `HIGH` is 7"),
        ("access(1)", "access(2)", "`access::READ` is 2"),
    ] {
        project.while_edited("src/lib.rs", from, to, || {
            project.layout(CHECK).fails().prints(said).reports("1 error")
        });
    }
}

#[cfg(unix)]
#[test]
fn a_type_that_a_macro_makes_is_compared_and_needs_a_repr() {
    let project = mirrors(
        "struct made { int id; int flags; }; typedef struct { char c; } other_t;",
        "macro_rules! types { ($($item:item)*) => { $(#[repr(C)] $item)* } }
         types! { pub struct made {
             pub id: i32, pub flags: i32 } }
         #[repr(C)] #[doc(alias = \"other_t\")] pub struct Other(u8);",
    );
    project
        .layout(CHECK)
        .succeeds()
        .reports("compared 2 pairs")
        .reports("functions and macros weren't");
    project.edit("src/lib.rs", "flags: i32", "flags: u32");
    project.layout(CHECK).fails().prints("src/lib.rs:4:31");
    project.edit("src/lib.rs", "$(#[repr(C)] $item)", "$(#[derive(Clone)] $item)");
    project.layout(CHECK).fails().prints("`made` differs from C's `made`: it has no `repr`");

    let project = mirrors(
        "struct life { char *text; int a; }; struct outer { struct { int a, b; } held; }; struct pv { int a; };",
        "macro_rules! types { ($($item:item)*) => { $(#[derive(Clone)] $item)* } }
         types! { pub struct life<'a> { text: &'a u8, a: i32 } struct Held { a: i32, b: i32 } }
         #[repr(C)] pub struct outer { held: Held }
         #[repr(C)] pub struct pv<T>(T);",
    );
    project
        .layout(CHECK)
        .fails()
        .prints("`life` differs")
        .prints("`Held` differs")
        .reports("generic: `pv`");
}

#[cfg(unix)]
#[test]
fn one_cause_gives_one_error_and_a_holders_own_fault_another() {
    let project = mirrors(
        "struct list { char **items; long count; }; struct query { struct list paths[2]; int depth; };
         struct job { char kind; struct query query; struct list *more; int id; };",
        "#[repr(C)] pub struct list { items: *mut *mut u8 }
         #[repr(C)] pub struct query { paths: [list; 2], depth: i32 }
         #[repr(C)] pub struct job { kind: u8, query: query, more: *mut list, id: i32 }",
    );
    project.layout(CHECK).fails().reports("1 error").prints("differ only because they hold `list`");
    project.edit("src/lib.rs", "id: i32", "id: i16");
    project.layout(CHECK).fails().reports("2 errors").prints("C's `job`: `id` has offset");
}

#[cfg(unix)]
#[test]
fn opaque_answers_for_a_type_but_not_for_a_place() {
    let project = library(
        "#[derive(LayoutReport)] #[repr(C)] struct Pair { #[layout(opaque)] both: f64 }
         #[repr(C)] pub struct git_buf { ptr: usize }
         pub struct Error(String);
         pub const LIMIT: u8 = 1;",
    );
    project.write("api.h", "struct pair { long both; }; struct git_buf { char *ptr; }; struct error { int code; }; enum { LIMIT };");
    let run = project.layout(CHECK).fails().reports("3 errors");
    // The errors' own advice is what gets saved.
    let keys: Vec<_> =
        run.stdout.split("`opaque = [").skip(1).filter_map(|rest| rest.split(']').next()).collect();
    let settings =
        format!("[package.metadata.layout]\nopaque = [{}, \"gone.field\"]", keys.join(", "));
    project.write("Cargo.toml", &crate::manifest(&settings));
    let run =
        project.layout(CHECK).succeeds().reports("offset and size: `Pair.both`, `git_buf.ptr`");
    run.reports("`opaque` asks: `net::Error`")
        .reports("names nothing that was compared in `gone.field`");
    project.edit("src/lib.rs", "ptr: usize", "ptr: u32");
    project.layout(CHECK).fails().prints("`ptr` has offset 0 and size 4");
}
