//! `--header` and `check --header`, with real compilers. `.ci/run` installs them.

use serde_json::Value;
use test_support::{Project, Run, random, repository};

use crate::{C_COMPILERS, CargoLayout, find, library};

const MIRROR: &str = "#[derive(LayoutReport)] #[repr(C)]";

fn with(project: &Project, compiler: &str, arguments: &str) -> Run {
    Run::of(project.layout_command(arguments).env("CC", compiler))
}

fn listing(project: &Project, compiler: &str) -> Value {
    serde_json::from_str(&with(project, compiler, "--header api.h --format json").succeeds().stdout)
        .unwrap()
}

/// Each line of `rust` is a mirror.
fn mirrors(c: &str, rust: &str) -> Project {
    let project =
        library(&rust.lines().map(|line| format!("{MIRROR} {line}\n")).collect::<String>());
    project.write("api.h", c);
    project
}

#[test]
#[ignore = "needs gcc and clang"]
fn a_header_is_shown_without_a_cargo_project() {
    let project = Project::empty();
    project.write(
        "api.h",
        "#include <time.h>
         typedef struct { char kind; double value; short port; } sample_t;
         struct flags { unsigned a : 3, b : 7; char c; };
         struct event { char kind; union { int code; long wide; }; short data[]; };
         struct __attribute__((packed)) wire { char kind; long id; };
         enum level { LOW = -1, HIGH = 4 };",
    );
    for compiler in C_COMPILERS {
        let json = listing(&project, compiler);
        let mut names: Vec<_> = json["types"]
            .as_array()
            .unwrap()
            .iter()
            .map(|ty| ty["name"].as_str().unwrap())
            .collect();
        names.sort_unstable();
        assert_eq!(names, ["event", "flags", "level", "sample_t", "wire"]);
        let show = |name: &str| {
            with(&project, compiler, &format!("--header api.h --expand {name}")).succeeds()
        };
        show("sample_t")
            .prints("api.h:2")
            .prints("(padding: `value` needs alignment 8)")
            .prints("the order `value, port, kind` takes 16 bytes");
        show("flags").prints("[7 bits from bit 3]").prints("(6 unused bits)");
        show("event").prints("    wide: long").prints("[2 bytes per element]");
        show("wire").prints("size 9, alignment 1");
        show("level").prints("`LOW` = -1");
        show("timespec").prints("tv_nsec");
    }
    project.layout("--header none.h").fails().reports("none.h").reports("--c-flag");
    with(&project, "no-such-compiler", "--header api.h")
        .fails()
        .reports("no-such-compiler")
        .reports("CC");
}

#[test]
#[ignore = "needs gcc and clang"]
fn random_c_types_equal_their_rust_twins() {
    let records = random::records(15, 200, 7, true);
    let project = library(&records.iter().map(random::Record::rust).collect::<String>());
    project.write("api.h", &records.iter().map(random::Record::c).collect::<String>());
    let rust = project.json("");
    for compiler in C_COMPILERS {
        with(&project, compiler, "check --header api.h").succeeds().reports("compared 200 pairs");
        let c = listing(&project, compiler);
        for (record, key) in
            records.iter().flat_map(|record| ["size", "align", "padding"].map(|key| (record, key)))
        {
            assert_eq!(
                find(&c, &record.name)[key],
                find(&rust, &record.name)[key],
                "{key} of {}",
                record.c()
            );
        }
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn the_worked_cases_equal_their_rust_twins() {
    let cases = std::fs::read_to_string(repository().join("tests/worked_cases.rs")).unwrap();
    let project = library("");
    project.write(
        "src/lib.rs",
        &format!(
            "#![allow(warnings)]{}",
            cases.replace(
                "use static_assertions::const_assert_eq;",
                "macro_rules! const_assert_eq { ($($any:tt)*) => {} }"
            )
        ),
    );
    project.write("api.h", include_str!("fixtures/worked_cases.h"));
    for compiler in C_COMPILERS {
        with(&project, compiler, "check --header api.h").succeeds().reports("compared 27 pairs");
    }
}

#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#[test]
#[ignore = "needs gcc and clang"]
fn system_structs_pass_and_each_slip_in_each_fails() {
    let headers = [
        "fcntl",
        "netinet/in",
        "poll",
        "sys/epoll",
        "sys/inotify",
        "sys/ioctl",
        "sys/resource",
        "sys/socket",
        "sys/stat",
        "time",
    ];
    let header = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    let right: Vec<_> = include_str!("fixtures/system_mirrors.rs").lines().skip(1).collect();
    let mut broken = vec![right[11].replace("#[repr(packed)]", "")];
    for line in &right {
        let (head, fields) = line.trim_end_matches(" }").split_once("{ ").unwrap();
        let slips: [fn(&mut Vec<String>); 3] = [
            |fields| drop(fields.remove(1)),
            |fields| fields.swap(0, 1),
            |fields| fields[1] = fields[1].replace(": ", ": [") + "; 2]",
        ];
        for slip in slips {
            let mut fields = fields.split(", ").map(str::to_owned).collect();
            slip(&mut fields);
            broken.push(format!("{head}{{ {} }}", fields.join(", ")));
        }
    }
    let project = mirrors(&header, &right.join("\n"));
    let passing = project.read("src/lib.rs");
    let modules = broken.iter().enumerate().map(|(index, line)| format!("mod m{index} {{ use super::{{LayoutReport, Iovec as Held, Timespec as Time}}; {MIRROR} {} }}\n", line.replace(": Timespec", ": Time").replace("[Timespec", "[Time").replace("mut Iovec", "mut Held")));
    let failing = passing.clone() + &modules.collect::<String>();
    for compiler in C_COMPILERS {
        project.write("src/lib.rs", &passing);
        with(&project, compiler, "check --header api.h").succeeds().reports("compared 12 pairs");
        project.write("src/lib.rs", &failing);
        let run = with(&project, compiler, "check --header api.h --message-format github").fails();
        for line in passing.lines().count() + 1..=failing.lines().count() {
            assert!(
                run.stdout.contains(&format!("line={line},")),
                "{}",
                failing.lines().nth(line - 1).unwrap()
            );
        }
        run.reports(&format!("{} errors", broken.len())).prints("write #[repr(C, packed)]");
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn a_difference_is_an_error_on_the_field_with_both_layouts() {
    let project = mirrors(
        "\nstruct point { int id; float x; };",
        "struct Point { id: i32, x: u32 }\nstruct Own(u8);",
    );
    let run = project
        .layout("check --header api.h")
        .fails()
        .prints("`x` is `u32` in Rust, but a float of 4 bytes in C");
    run.prints("--> src/lib.rs:3:60")
        .prints("Rust: size 8")
        .prints("C: size 8")
        .prints("api.h:2")
        .reports("no C type found for `net::Own`");
    for format in ["json", "github", "sarif"] {
        project
            .layout(&format!("check --header api.h --message-format {format}"))
            .fails()
            .prints("a float of 4 bytes in C")
            .prints("api.h:2");
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn what_pairs_and_what_does_not() {
    let c = "struct bits { unsigned a : 3, b : 9; int n; }; struct gap { char a; int b; }; typedef struct { int x, y; } vec_t;
             struct outer { vec_t at; }; enum mode { MODE_READ = 1, MODE_WRITE = 2 }; struct a_b { int i; }; struct ab_ { int i; };";
    for (rust, problem) in [
        (
            "struct Bits { storage: [u8; 2], n: i32 }\nstruct Gap { a: u8, pad: [u8; 3], b: i32 }\n#[doc(alias = \"vec_t\")] struct V(i32, i32);\nenum Mode { Read = 1, Write = 2 }",
            None,
        ),
        ("struct Bits { storage: u8, n: i32 }", Some("C's `b`")),
        ("struct V { y: i32, x: i32 }\nstruct Outer { at: V }", Some("`Outer.at` leads to them")),
        (
            "enum Mode { Read = 2, Write = 1 }",
            Some("`Read` is 2 in Rust, but C's `MODE_READ` is 1"),
        ),
        ("struct Ab(i32);", Some("is ambiguous")),
        ("struct Gap(u8, i32);\n#[doc(alias = \"none\")] struct V(i32);", Some("names no struct")),
        ("struct Own(u8);", Some("no Rust type pairs")),
    ] {
        let run = mirrors(c, rust).layout("check --header api.h");
        match problem {
            Some(problem) => run.fails().prints(problem),
            None => run.succeeds().reports("compared 4 pairs"),
        };
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn saved_headers_and_flags_serve_a_plain_check() {
    let project =
        mirrors("#include <width.h>\nstruct id { WIDTH value; };", "struct Id { value: i16 }");
    project.write("include/width.h", "#define WIDTH short");
    project.write(
        "Cargo.toml",
        &crate::manifest(
            "[package.metadata.layout]\nheaders = [\"api.h\"]\nc-flags = [\"-Iinclude\"]",
        ),
    );
    Run::of(project.layout_command("check").current_dir(project.path("src")))
        .succeeds()
        .reports("compared 1 pair");
    project.write("include/width.h", "#define WIDTH int");
    project.layout("check").fails();
}

#[test]
#[ignore = "needs clang, and a toolchain with Windows in CROSS_TOOLCHAIN"]
fn unsigned_long_is_narrower_on_windows() {
    let project =
        mirrors("struct counter { unsigned long value; };", "struct Counter { value: u64 }");
    project.layout("check --header api.h").succeeds();
    let windows = "check --header api.h --target x86_64-pc-windows-msvc";
    project
        .run_with_cross_toolchain(windows)
        .fails()
        .prints("size 8 in Rust, but offset 0 and size 4 in C");
    project.edit("src/lib.rs", "u64", "core::ffi::c_ulong");
    project.run_with_cross_toolchain(windows).succeeds();
}
