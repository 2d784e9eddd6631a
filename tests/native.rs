//! The models against clang and against real allocators. `.ci/run` installs those and runs these.

#![cfg(all(target_os = "linux", target_env = "gnu", target_pointer_width = "64"))]

use std::collections::HashMap;
use std::fmt::Write;

use layout_report::Allocator;
use test_support::random::{self, Member, Record, SCALARS};
use test_support::{Project, Run};

fn clang(project: &Project, arguments: &str) -> String {
    Run::of(project.command("clang").args(arguments.split(' '))).succeeds().stdout
}

fn rust_output(name: &str, types: &str, main: &str) -> String {
    let source =
        format!("#![allow(warnings)]\nuse layout_report::*;\n{types}\nfn main() {{ {main} }}");
    Project::new(name, "src/main.rs", &source).cargo("run").succeeds().stdout
}

#[test]
#[ignore = "needs clang"]
fn random_c_structs_agree_with_clang() {
    let records = random::records(3, 300, 8, true);
    let mut c_main = String::new();
    let mut rust_main = String::new();
    for Record { name, keyword, members, .. } in &records {
        write!(
            c_main,
            "printf(\"{name} %zu %zu\\n\", sizeof({keyword} {name}), _Alignof({keyword} {name}));"
        )
        .unwrap();
        for index in 0..members.len() {
            write!(c_main, "printf(\"%zu\\n\", offsetof({keyword} {name}, f{index}));").unwrap();
        }
        write!(rust_main, "show({name}::LAYOUT);").unwrap();
    }
    let project = Project::empty();
    let types: String = records.iter().map(Record::c).collect();
    project.write(
        "main.c",
        &format!("#include <stddef.h>\n#include <stdio.h>\n{types}\nint main() {{ {c_main} }}"),
    );
    clang(&project, "main.c -o main");
    let expected = Run::of(&mut project.command(project.path("main"))).succeeds().stdout;

    // A struct's figures come from our placement, not from `offset_of!`.
    let show = "fn show(l: &Layout) {
        let placed = (l.kind() == Kind::Struct).then(|| l.place(Order::Declared));
        let (size, align) = placed.as_ref().map_or((l.size(), l.align()), |p| (p.size(), p.align()));
        println!(\"{} {size} {align}\", l.name());
        let fields: Vec<_> = placed.as_ref().map_or(l.fields().collect(), |p| p.fields().collect());
        fields.iter().for_each(|f| println!(\"{}\", f.offset()));
    }";
    let types: String = records.iter().map(Record::rust).collect();
    assert_eq!(rust_output("against_clang", &(types + show), &rust_main), expected);
}

#[test]
#[ignore = "needs clang"]
fn random_classes_agree_with_clang() {
    let mut rng = fastrand::Rng::with_seed(4);
    let structs = random::records(4, 30, 3, true);
    let mut objc: String = structs.iter().map(Record::c).collect();
    objc += "#pragma pack()\n__attribute__((objc_root_class)) @interface Root { Class isa; } @end\n@implementation Root @end\n";
    let mut types = structs.iter().map(Record::rust).collect::<String>();
    let mut main = String::new();
    let mut field_count = 0;
    for class in 0..150 {
        let ivars = rng.usize(..4);
        let properties = rng.usize(..9);
        let mut fields = String::new();
        let mut declared = [String::new(), String::new()];
        for index in 0..ivars + properties {
            let member = match structs.get(rng.usize(..structs.len() * 4)) {
                Some(record) => Member {
                    rust: record.name.clone(),
                    c: format!("{} {}", record.keyword, record.name),
                    length: None,
                    has_empty_array: false,
                    c_suffix: String::new(),
                },
                None => {
                    let (rust, c) = SCALARS[rng.usize(..SCALARS.len())];
                    Member {
                        rust: rust.into(),
                        c: c.into(),
                        length: (index < ivars && rng.bool()).then(|| rng.usize(1..9)),
                        has_empty_array: false,
                        c_suffix: String::new(),
                    }
                }
            };
            write!(fields, "_f{index}: {},", member.rust_type()).unwrap();
            if index < ivars {
                declared[0] += &member.c_declaration(&format!("_f{index}"));
            } else {
                declared[1] +=
                    &format!("@property(nonatomic) {}", member.c_declaration(&format!("f{index}")));
            }
        }
        field_count += ivars + properties;
        let [ivar_list, property_list] = declared;
        let last = ivars.checked_sub(1).map_or("isa".into(), |last| format!("_f{last}"));
        writeln!(objc, "@interface C{class} : Root {{ {ivar_list} }} {property_list} @end @implementation C{class} @end").unwrap();
        writeln!(
            types,
            "#[derive(LayoutReport)] #[repr(C)] struct C{class} {{ isa: *const u8, {fields} }}"
        )
        .unwrap();
        writeln!(main, "for f in C{class}::LAYOUT.objc({last:?}).placement().fields().skip(1) {{ println!(\"C{class}.{{}} {{}}\", f.name(), f.offset()); }}").unwrap();
    }
    let project = Project::empty();
    project.write("classes.m", &objc);
    let ir = clang(&project, "-target arm64-apple-ios -S -emit-llvm -w classes.m -o -");
    let global = |line: &str| {
        let (name, definition) = line.strip_prefix("@\"OBJC_IVAR_$_")?.split_once('"')?;
        Some((name.to_owned(), definition.split_once(',')?.0.rsplit_once(' ')?.1.to_owned()))
    };
    let expected: HashMap<_, _> = ir.lines().filter_map(global).collect();
    let ours = rust_output("against_objc", &types, &main);
    assert_eq!(ours.lines().count(), field_count);
    for (ivar, offset) in ours.lines().filter_map(|line| line.split_once(' ')) {
        assert_eq!(offset, expected[ivar], "{ivar}");
    }
}

#[test]
#[ignore = "needs clang, libjemalloc-dev and libmimalloc-dev"]
fn models_match_the_real_allocators() {
    const LARGEST: usize = 65_536;
    // glibc may hand a larger free block to a smaller request, so sizes go up and none is kept.
    let program = format!(
        "#include <malloc.h>\n#include <stdio.h>\nstatic size_t usable[{LARGEST} + 1];\nint main() {{\n\
         for (size_t n = 1; n <= {LARGEST}; n++) {{ void *p = malloc(n); usable[n] = malloc_usable_size(p); free(p); }}\n\
         for (size_t n = 1; n <= {LARGEST}; n++) printf(\"%zu\\n\", usable[n]);\n}}"
    );
    let project = Project::empty();
    project.write("sizes.c", &program);
    for (allocator, library) in [
        (Allocator::Glibc, "c"),
        (Allocator::Jemalloc, "jemalloc"),
        (Allocator::Mimalloc, "mimalloc"),
    ] {
        clang(&project, &format!("sizes.c -o sizes -l{library}"));
        let real = Run::of(&mut project.command(project.path("sizes"))).succeeds().stdout;
        assert_eq!(real.lines().count(), LARGEST);
        for (request, usable) in (1..).zip(real.lines()) {
            assert_eq!(
                allocator.usable_size(request).to_string(),
                usable,
                "{allocator:?}, {request} bytes"
            );
        }
    }
}
