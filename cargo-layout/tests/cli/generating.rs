//! A crate that builds is listed, whatever its dead code and its macros do.

use test_support::Project;

use crate::{CargoLayout, underived, workspace};

const USED: &str = "pub struct Used(pub u8, pub u64); #[inline(never)] pub fn take(_: &Used) {}";

#[test]
fn dead_code_that_cannot_be_generated_costs_only_its_own_types() {
    let mut cases =
        vec!["fn never<const N: usize>() { const { assert!(N > 0) } } fn dead() { never::<0>() }"];
    if cfg!(target_arch = "x86_64") {
        cases.push("#[inline] pub fn barrier() { unsafe { std::arch::asm!(\"dmb ish\") } }");
    }
    for dead in cases {
        let project = underived(&format!("#![allow(dead_code)] {USED} {dead}"));
        project.cargo("build").succeeds();
        project
            .layout("")
            .succeeds()
            .prints("  Used  ")
            .reports("only the dead or inline code of `net` uses");
    }
}

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn assembly_that_needs_one_unit_gets_one() {
    let project = underived(&format!(
        "{USED} mod define {{ std::arch::global_asm!(\".macro pause_twice; pause; pause; .endm\"); }}
         pub mod call {{ pub fn wait() {{ unsafe {{ std::arch::asm!(\"pause_twice\") }} }} }}"
    ));
    project.layout("").succeeds().prints("  Used  ").omits("left out");
}

#[test]
fn a_crate_that_checks_and_does_not_build_gets_the_compilers_error() {
    let project = underived(&format!(
        "{USED} fn never<const N: usize>() {{ const {{ assert!(N > 0) }} }} #[inline(never)] pub fn live() {{ never::<0>() }}"
    ));
    project.layout("").fails().reports("assertion failed: N > 0");
}

#[test]
fn a_proc_macro_may_run_cargo() {
    let project = workspace();
    project.edit("Cargo.toml", "\"app\"", "\"app\", \"maker\"");
    project.write("maker/Cargo.toml", &Project::manifest("maker", "[lib]\nproc-macro = true"));
    project.write(
        "maker/src/lib.rs",
        r#"#[proc_macro] pub fn ask(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
            let mut cargo = std::process::Command::new(env!("CARGO"));
            let output = cargo.args(["metadata", "--format-version=1", "--offline"]).env("CARGO_CACHE_RUSTC_INFO", "0").output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Default::default()
        }"#,
    );
    project.edit("app/Cargo.toml", "net = {", "maker = { path = \"../maker\" }\nnet = {");
    project.edit("app/src/main.rs", "fn main", "maker::ask!(); fn main");
    for options in ["", "--all-types"] {
        project.layout(&format!("-p app {options}")).succeeds().prints("  Queue  ");
    }
}
