//! The largest inputs that the derive takes, and the first that it refuses.

use std::fmt::Write;

use test_support::{DERIVE, Project, Run, synthetic};

fn cargo(name: &str, command: &str, source: &str) -> Run {
    let project = Project::new(name, "src/main.rs", &format!("#![allow(dead_code)]\n{source}"));
    project.cargo(command).omits("taking a long time").omits("stack frames")
}

#[test]
#[ignore = "slow: has types of 4,096 fields"]
fn wide_structs_of_every_repr_agree_with_rustc() {
    let mut source = String::from("use layout_report::LayoutReport;\n");
    let mut main = String::new();
    for (module, fields, repr) in
        [("a", 700, "C"), ("b", 2100, "C, packed(2)"), ("c", 4096, "C"), ("d", 4096, "Rust")]
    {
        let attributes = format!("{DERIVE} #[layout(dump, max_padding = 1 << 20)]");
        let wide = synthetic::loose_structs(1, fields, &attributes)
            .replace("repr(C)", &format!("repr({repr})"));
        let last = format!("field_{}", fields - 1);
        writeln!(
            source,
            "mod {module} {{ {} }}",
            if fields > 700 { wide.replace("dump, ", "") } else { wide }
        )
        .unwrap();
        writeln!(source, "const _: () = assert!({module}::S0::LAYOUT.field({last:?}).unwrap().offset() == std::mem::offset_of!({module}::S0, {last}));").unwrap();
        writeln!(main, "assert!({module}::S0::LAYOUT.to_string().lines().count() > {fields});")
            .unwrap();
    }
    cargo("wide", "run", &format!("{source} fn main() {{ {main} }}")).succeeds();
}

#[test]
#[ignore = "slow: has types of 4,096 fields"]
fn every_rule_can_fail_at_the_limit() {
    let attributes = format!(
        "{DERIVE} #[reorder(deny, after = field_2)] #[layout(no_padding, size = 1, padding = 1, align = 1)]"
    );
    let source = synthetic::loose_structs(1, 4096, &attributes)
        .replace("    pub field_", "    /// Says a little about the field.\n    pub field_")
        .replace("pub field_3000:", "#[layout(offset = 1)] pub field_3000:");
    let run = cargo("wide_failure", "check", &format!("{source} fn main() {{}}")).fails();
    assert_eq!(run.stderr.matches("evaluation panicked").count(), 6, "{}", run.stderr);
    assert_eq!(run.stderr.matches("*/ pub field_").count(), 4096);
    run.reports("2994 fields above not shown").reports("1089 fields below not shown");
}

#[test]
#[ignore = "slow: has types of 4,096 fields"]
fn wide_enums_and_unions() {
    let variants: String =
        (0..4096).map(|index| format!("V{index}([u16; {}]),", index % 7)).collect();
    let members: String =
        (0..4096).map(|index| format!("m{index}: [u16; {}],", index % 7)).collect();
    let rules = "#[layout(no_padding, max_size = 4, padding = 1)]";
    let source = format!(
        "{DERIVE} {rules} #[repr(C)] enum E {{ {variants} }} {DERIVE} {rules} #[repr(C)] union U {{ {members} }} fn main() {{}}"
    );
    let run = cargo("wide_enum", "check", &source).fails().reports("4095 other variants not shown");
    assert_eq!(run.stderr.matches("evaluation panicked").count(), 6, "{}", run.stderr);
}

#[cfg(target_pointer_width = "64")]
#[test]
fn types_that_double_at_each_of_32_levels() {
    let mut source = format!("{DERIVE} #[repr(C)] struct L0(u16, u16);\n");
    for level in 1..=32 {
        writeln!(source, "{DERIVE} #[repr(C)] struct L{level}(L{0}, L{0});", level - 1).unwrap();
    }
    source += &format!("{DERIVE} #[layout(no_padding)] struct Top(L32);");
    source += "fn main() { print!(\"{:#}\", <Top as layout_report::LayoutReport>::LAYOUT); }";
    cargo("doubling", "run", &source).succeeds().prints("size 17179869184").prints("not expanded");
    cargo("doubling", "check", &source.replace("L0(u16, u16)", "L0(u8, u16)"))
        .fails()
        .reports("has 4294967296 bytes of unexpected padding");
}

#[test]
fn one_past_the_limit_is_refused() {
    let source = synthetic::loose_structs(1, 4097, DERIVE) + "fn main() {}";
    cargo("too_wide", "check", &source)
        .fails()
        .reports("`S0` has 4097 fields, and LayoutReport takes at most 4096");
}

#[test]
fn the_longest_cache_line_rule_can_fail_at_its_end() {
    let names: Vec<_> = (0..256).map(|index| format!("f{index}")).collect();
    let fields: String = (0..256)
        .map(|index| format!("f{index}: [u8; {}],", if index < 254 { 64 } else { 1 }))
        .collect();
    let rule = format!("#[layout(cache_line = 64, separate_cache_lines({}))]", names.join(", "));
    let source =
        format!("{DERIVE} {rule} #[repr(C, align(64))] struct S {{ {fields} }} fn main() {{}}");
    cargo("many_lines", "check", &source).fails().reports("`f254` and `f255` in `S` can share");
}

#[test]
fn offsets_that_come_in_batches_keep_their_fields() {
    let fields = |changed: &str| {
        let one = |index: usize| {
            format!(
                "pub f{index}: {},",
                if index == 130 { changed } else { ["u8", "u32"][index % 2] }
            )
        };
        (0..150).map(one).collect::<String>()
    };
    let source = |changed: &str| {
        format!(
            "use layout_report::LayoutReport;
             #[repr(C)] pub struct Original {{ {original} }}
             #[derive(LayoutReport)] #[repr(C)] #[layout(same_as = Original)] pub struct Mirror {{ {} }}
             #[derive(LayoutReport)] #[layout(instances(Free<u16>))] pub struct Free<T> {{ {original} pub last: T }}",
            fields(changed),
            original = fields("u8")
        )
    };
    Project::new("wide", "src/lib.rs", &source("u8")).cargo("check").succeeds();
    Project::new("wide", "src/lib.rs", &source("u16"))
        .cargo("check")
        .fails()
        .reports("`f130` has offset 520 and size 2 here, but offset 520 and size 1 there")
        .omits("`f129` has");
}
