//! C's layouts and orders against the compilers, which get each figure back as an assertion.

use serde_json::Value;
use test_support::{Project, Run, random};

use crate::{C_COMPILERS, CargoLayout, execute, find};

fn listing(project: &Project, compiler: &str, arguments: &str) -> Value {
    let mut command = project.layout_command(&format!("{arguments} --format json"));
    serde_json::from_str(&Run::of(command.env("CC", compiler)).succeeds().omits("left out").stdout)
        .unwrap()
}

fn assertion(expression: &str, relation: &str, value: &Value) -> String {
    format!("_Static_assert({expression} {relation} {value}, \"\");\n")
}

/// That each figure of a type is the compiler's, unless it is an alignment that may be unknown.
fn assertions(spelling: &str, declared: &str, ty: &Value, knows_alignment: bool) -> String {
    // clang describes a bit-field that is as wide as its type as a plain member.
    let is_bit_field = |field: &Value| {
        !field["bit_size"].is_null()
            || declared.contains(&format!("{} : 8", field["name"].as_str().unwrap()))
    };
    let mut lines = assertion(&format!("sizeof({spelling})"), "==", &ty["size"]);
    if knows_alignment || !ty["align"].is_null() {
        lines += &assertion(&format!("_Alignof({spelling})"), "==", &ty["align"]);
    }
    for field in ty["fields"].as_array().unwrap().iter().filter(|field| !is_bit_field(field)) {
        let name = field["name"].as_str().unwrap();
        lines +=
            &assertion(&format!("__builtin_offsetof({spelling}, {name})"), "==", &field["offset"]);
        lines += &assertion(&format!("sizeof((({spelling} *)0)->{name})"), "==", &field["size"]);
    }
    lines
}

fn require(project: &Project, compiler: &str, assertions: &str) {
    project.write("assertions.c", &format!("#include \"api.h\"\n{assertions}"));
    execute(project, &format!("{compiler} -w -fsyntax-only assertions.c"));
}

fn with_header(records: &[random::Record]) -> Project {
    let project = Project::empty();
    project.write("api.h", &records.iter().map(random::Record::c).collect::<String>());
    project
}

#[test]
#[ignore = "needs gcc and clang"]
fn random_types_have_the_compilers_figures_in_each_version_of_dwarf() {
    let records = random::c_records(21, 300);
    let project = with_header(&records);
    // A function's address is what DWARF 5 keeps in a section of its own.
    project.write("api.c", "#include \"api.h\"\nint used(void) { return 0; }");
    for compiler in C_COMPILERS {
        for flags in [
            "-gdwarf-4",
            "-gdwarf-5",
            "-gdwarf-5 -gdwarf64",
            "-gdwarf-4 -fdebug-types-section",
            "-gdwarf-5 -fdebug-types-section",
        ] {
            execute(
                &project,
                &format!("{compiler} -w -g {flags} -fno-eliminate-unused-debug-types -c api.c"),
            );
            let version = flags.split(' ').next().unwrap();
            for source in
                ["--object api.o".to_owned(), format!("--header api.h --c-flag={version}")]
            {
                let json = listing(&project, compiler, &source);
                let of_record = |record: &random::Record| {
                    let ty = find(&json, &record.name);
                    assert_eq!(ty["fields"].as_array().unwrap().len(), record.members.len());
                    assertions(
                        &format!("{} {}", record.keyword, record.name),
                        &record.c(),
                        ty,
                        source.starts_with("--header"),
                    )
                };
                require(&project, compiler, &records.iter().map(of_record).collect::<String>());
            }
        }
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn each_suggested_order_has_the_size_that_is_stated() {
    let records = random::c_records(22, 1500);
    let project = with_header(&records);
    for compiler in C_COMPILERS {
        let json = listing(&project, compiler, "--header api.h");
        let tables = Run::of(project.layout_command("--header api.h --expand").env("CC", compiler))
            .succeeds()
            .stdout;
        let mut applied = Vec::new();
        for record in &records {
            let ty = find(&json, &record.name);
            let Some(order) = ty["suggested_order"].as_array() else { continue };
            let names: Vec<_> = order.iter().map(|name| name.as_str().unwrap()).collect();
            let table = tables.split_once(&format!("\n{}: size ", record.name)).unwrap().1;
            let stated =
                table.split_once(&format!("the order `{}` takes ", names.join(", "))).unwrap().1;
            let (relation, stated) =
                stated.strip_prefix("at most ").map_or(("==", stated), |rest| ("<=", rest));
            let stated: u64 = stated.split(' ').next().unwrap().parse().unwrap();
            assert!(
                ty["min_size"].as_u64().unwrap() <= stated && stated < ty["size"].as_u64().unwrap(),
                "{ty}"
            );
            let name = format!("Reordered{}", record.name);
            let declaration =
                record.c_in_order(&name, names.iter().map(|name| name[1..].parse().unwrap()));
            applied.push(
                declaration
                    + &assertion(&format!("sizeof(struct {name})"), relation, &stated.into()),
            );
        }
        assert!(applied.len() > 250, "{}", applied.len());
        require(&project, compiler, &applied.concat());
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn members_on_cache_lines_of_their_own_get_no_advice() {
    let project = Project::empty();
    project.write(
        "api.h",
        "struct ring { _Alignas(64) long head; long cached; _Alignas(64) long tail; };
         struct text { int length; char bytes[]; }; struct holder { char a; long b; char c; struct text last; };",
    );
    for compiler in C_COMPILERS {
        let json = listing(&project, compiler, "--header api.h");
        assert_eq!(find(&json, "ring")["min_size"], 128);
        assert!(
            ["ring", "holder"].iter().all(|name| find(&json, name)["suggested_order"].is_null())
        );
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn vectors_complex_numbers_and_atomics_have_the_compilers_figures() {
    let project = Project::empty();
    project.write(
        "api.h",
        "#ifdef __clang__\ntypedef float three __attribute__((ext_vector_type(3)));\n#else\ntypedef float three;\n#endif
         struct rgb { char c[3]; };
         struct odd { char a; three v; three w[2]; float _Complex z; long double _Complex y; _Atomic struct rgb one;
                      _Atomic(struct rgb) two[2]; int __attribute__((vector_size(16))) bare; };",
    );
    for compiler in C_COMPILERS {
        let json = listing(&project, compiler, "--header api.h");
        let odd = find(&json, "odd");
        let mut lines = assertions("struct odd", "", odd, true);
        for field in odd["fields"].as_array().unwrap() {
            assert!(field["bit_size"].is_null(), "{field}");
            let member = format!("((struct odd *)0)->{}", field["name"].as_str().unwrap());
            lines += &assertion(&format!("_Alignof(__typeof__({member}))"), "==", &field["align"]);
        }
        require(&project, compiler, &lines);
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn typedefs_with_qualifiers_or_alignments_and_local_types_are_listed() {
    let project = Project::empty();
    project.write(
        "api.h",
        "typedef volatile struct { char mode; int data; } uart_t;
         typedef struct line { char tag; int value; } line_t __attribute__((aligned(64)));
         _Static_assert(sizeof(uart_t) == 8 && _Alignof(line_t) == 64 && _Alignof(struct line) == 4, \"\");
         struct __attribute__((packed)) mixed { char a; int b : 3; long c __attribute__((aligned(8))); char d; };",
    );
    project
        .write("local.c", "int f(void) { struct local { char a; long b; } x = {0}; return x.a; }");
    for compiler in C_COMPILERS {
        Run::of(
            project.layout_command("--header api.h uart_t line_t line mixed").env("CC", compiler),
        )
        .succeeds()
        .prints("uart_t: size 8, alignment 4")
        .prints("line_t: size 8, alignment 64")
        .prints("line: size 8, alignment 4")
        .omits("the order `");
        execute(&project, &format!("{compiler} -g -c local.c"));
        project.layout("--object local.o local").succeeds().prints("local: size 16");
    }
}
