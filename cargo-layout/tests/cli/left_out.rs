//! A type has right figures, or is counted as left out and says why.

use serde_json::Value;
use test_support::{Project, Run};

use crate::{CargoLayout, execute, find, underived};

fn left_out(json: &Value) -> Vec<&str> {
    json["left_out"].as_array().unwrap().iter().map(|ty| ty["path"].as_str().unwrap()).collect()
}

#[test]
fn an_unsized_struct_has_its_slice_or_is_left_out() {
    let project = underived(
        "#![allow(dead_code)]
         #[repr(C)] pub struct Message { a: u8, b: u64, c: u8, body: [u32] }
         pub struct Row { x: u16, y: u16 } #[repr(C)] pub struct Table { id: u64, kind: u8, rows: [Row] }
         pub struct Task { id: u8, job: dyn Send } pub struct Name(std::path::Path);
         pub fn take(_: &std::rc::Rc<Message>, _: &Table, _: &Task, _: &Name) {}",
    );
    let json = project.json("");
    assert_eq!(
        ["Message", "Table", "Row"].map(|name| find(&json, name)["tail_stride"].as_u64()),
        [Some(4), Some(4), None]
    );
    assert_eq!(
        find(&json, "Message")["suggested_order"],
        serde_json::json!(["b", "a", "c", "body"])
    );
    assert_eq!(left_out(&json), ["net::Name", "net::Task"]);
    project.layout("").succeeds().reports("left out 2 types").prints("2 more types left out");
    project.layout("Task").fails().reports("`net::Task` is left out: it has no fixed size");
}

const SLICE_TAILS: &str = "#![allow(dead_code)]
    #[repr(C)] pub struct Bytes { a: u32, b: u8, tail: [u8] }
    #[repr(C)] pub struct Rows { a: u32, b: u8, tail: [[u16; 3]] }
    #[repr(C)] pub struct Empty { a: u32, tail: [u8; 0] }
    #[inline(never)] pub fn take(_: &Bytes, _: &Rows, _: &Empty) {}";

fn assert_slice_tails(json: &Value) {
    for (name, stride, tail) in
        [("Bytes", Some(1), "[u8]"), ("Rows", Some(6), "[[u16; 3]]"), ("Empty", None, "[u8; 0]")]
    {
        let ty = find(json, name);
        assert_eq!(ty["tail_stride"].as_u64(), stride, "{ty}");
        assert_eq!(ty["fields"].as_array().unwrap().last().unwrap()["type"], tail, "{ty}");
    }
}

#[test]
fn a_slice_tail_has_its_element_type_and_stride() {
    assert_slice_tails(&underived(SLICE_TAILS).json(""));
}

#[test]
#[ignore = "needs a Rust before 1.98 in CROSS_TOOLCHAIN"]
fn an_older_binary_has_the_same_slice_tails() {
    let project = Project::empty();
    project.write("net.rs", SLICE_TAILS);
    let mut rustc = project.command(test_support::toolchain("CROSS_TOOLCHAIN").join("rustc"));
    Run::of(rustc.args(["-g", "--crate-type=lib", "--emit=obj", "net.rs"])).succeeds();
    assert_slice_tails(&project.json("--object net.o"));
}

#[test]
#[ignore = "needs gcc"]
fn types_nest_up_to_the_stated_limit() {
    let project = Project::empty();
    let levels: String = (1..1100)
        .map(|level| format!("struct s{level} {{ char c; struct s{} in; }};\n", level - 1))
        .collect();
    project.write("deep.c", &format!("struct s0 {{ char c; }};\n{levels}struct s1099 outermost;"));
    execute(&project, "gcc -g -c deep.c");
    let json = project.json("--object deep.o");
    assert_eq!(find(&json, "s999")["size"], 1000);
    assert_eq!(left_out(&json).len(), 100);
    project.layout("--object deep.o s1099").fails().reports("more than 1000 deep");
    project.layout("doc --object deep.o --only html").succeeds();
}

#[test]
#[ignore = "needs gcc and clang"]
fn only_the_plain_c_of_cpp_is_laid_out() {
    let project = Project::empty();
    project.write(
        "all.cpp",
        "#include <string>
         namespace app { struct Plain { char c; long n; std::string *name; } plain; }
         struct Base { int b; }; struct Virtual : virtual Base { char c; } v;
         struct Empty {}; struct OnEmpty : Empty { int n; } e; struct Named { std::string name; } named;
         struct Dynamic { virtual void f(); int n; } d; void Dynamic::f() {}
         struct Member { int Base::*at; } m; struct Refers { int &to; } r = { e.n };",
    );
    for compiler in ["g++", "g++ -fdebug-types-section", "clang++", "clang++ -fdebug-types-section"]
    {
        execute(&project, &format!("{compiler} -g -c all.cpp"));
        let json = project.json("--object all.o");
        assert_eq!(find(&json, "app::Plain")["size"], 24);
        for (name, reason) in [
            ("Virtual", "has a base class"),
            ("OnEmpty", "has a base class"),
            ("Named", "it holds `std::"),
            ("Dynamic", "has member functions"),
            ("Member", "has a pointer to a member"),
            ("Refers", "has a reference"),
        ] {
            assert!(left_out(&json).contains(&name), "{name} by {compiler}");
            project.layout(&format!("--object all.o {name}")).fails().reports(reason);
        }
    }
}

#[test]
#[ignore = "needs gcc and clang"]
fn units_that_cannot_be_read_are_named() {
    let project = Project::empty();
    project.write("whole.c", "struct seen { char a; long b; char c; } s; int main(void) {}");
    project.write("split.c", "struct unseen { int n; } u;");
    for line in [
        "gcc -g -c whole.c",
        "gcc -g -gsplit-dwarf -c split.c",
        "gcc whole.o split.o -o program",
        "clang -g -flto -c split.c -o bitcode.o",
        "ar rcS mixed.a whole.o bitcode.o",
    ] {
        execute(&project, line);
    }
    project.layout("--object program").succeeds().prints("seen").reports("split.dwo");
    project.layout("--object program unseen").fails().reports("split.dwo");
    project.layout("--object split.o").fails().reports("split.dwo");
    project.layout("--object split.dwo").fails().reports("is split debug info");
    project.layout("--object mixed.a").succeeds().reports("1 archive member of LLVM bitcode");

    // Without the alignments, neither 24 nor 16 is known to be the smallest.
    let json = project.json("--object whole.o");
    assert!(
        find(&json, "seen")["min_size"].is_null() && find(&json, "seen")["avoidable"].is_null()
    );
    project.layout("--object whole.o seen").succeeds().prints("--header asks the compiler");
}
