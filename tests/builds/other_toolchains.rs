//! Tests of other targets. `.ci/run` installs their standard libraries.

use test_support::{Project, Run, random};

/// Runs the Cargo in `CROSS_TOOLCHAIN`, which is older than our `rust-version`. `-Z` flags are allowed.
fn run_cross_cargo(project: &Project, arguments: &str) -> Run {
    let bin = test_support::toolchain("CROSS_TOOLCHAIN");
    let mut words = arguments.split(' ');
    let mut command = project.command(bin.join("cargo"));
    command.env("RUSTC", bin.join("rustc"));
    command.args(words.next()).arg("--ignore-rust-version").args(words);
    if arguments.contains("-Z") {
        command.env("RUSTC_BOOTSTRAP", "1");
    }
    Run::of(&mut command)
}

#[test]
#[ignore = "needs a toolchain with rust-src and three more targets in CROSS_TOOLCHAIN"]
fn rules_follow_the_target() {
    let project =
        Project::new("per_target", "src/lib.rs", include_str!("../fixtures/per_target.rs"));
    let manifest = Project::manifest("per_target", "[features]\nassume-64-bit = []");
    project.write("Cargo.toml", &manifest.replace("{ path", "{ default-features = false, path"));
    let check = |arguments: &str| run_cross_cargo(&project, &format!("check {arguments}"));
    for target in ["aarch64-apple-darwin", "wasm32-unknown-unknown", "x86_64-pc-windows-msvc"] {
        check(&format!("--target {target}")).succeeds();
    }
    for target in ["aarch64-apple-ios", "i686-unknown-linux-gnu", "thumbv7em-none-eabihf"] {
        check(&format!("-Zbuild-std=core --target {target}")).succeeds();
    }
    check("--features assume-64-bit --target x86_64-pc-windows-msvc").succeeds();
    check("--features assume-64-bit -Zbuild-std=core --target i686-unknown-linux-gnu")
        .fails()
        .reports("`stamp` has offset 4 and size 8 here, but offset 8 and size 8 there");
}

#[test]
#[ignore = "needs a toolchain with rust-src in CROSS_TOOLCHAIN"]
fn small_targets_build_and_get_whole_messages() {
    let project = Project::new("small", "src/lib.rs", include_str!("../fixtures/small_target.rs"));
    let manifest = Project::manifest("small", "[features]\nbroken = []");
    project.write("Cargo.toml", &manifest.replace("{ path", "{ default-features = false, path"));
    for target in ["msp430-none-elf", "thumbv6m-none-eabi"] {
        let check = |more: &str| {
            run_cross_cargo(&project, &format!("check -Zbuild-std=core --target {target}{more}"))
        };
        check("").succeeds().omits("warning");
        let run = check(" --features broken")
            .fails()
            .omits("overflow")
            .reports("due to 4 previous errors");
        let run = run
            .reports("`Large` has 2 bytes of unexpected padding")
            .reports("is 30004 bytes, but must be at most 1");
        run.reports("takes 30004 bytes, but 30002 would do")
            .reports("can share a 32768-byte cache line");
    }
}

#[test]
#[ignore = "needs the rust-analyzer and rust-src components"]
fn rust_analyzer_reports_nothing_on_any_attribute() {
    let source = include_str!("../fixtures/every_attribute.rs");
    let project = Project::new("analysed", "src/lib.rs", source);
    project.cargo("check").succeeds().reports("generated 1 warning");
    // The one mistake shows that the derive was expanded and the file was read.
    project.write("src/lib.rs", &format!("{source}pub const CONTROL: u8 = Queue::LAYOUT;"));
    let output = Run::of(project.command("rust-analyzer").args(["diagnostics", "."])).stdout;
    let ours: Vec<_> = output.lines().filter(|line| line.contains("at crate analysed")).collect();
    assert!(ours.len() == 1 && ours[0].contains("expected u8, found &"), "{}", ours.join("\n"));
}

#[test]
#[ignore = "needs a toolchain in CROSS_TOOLCHAIN"]
fn a_bare_derive_builds_under_randomised_layouts() {
    let source: String =
        random::records(9, 200, 8, false).iter().map(random::Record::rust).collect();
    let project = Project::new("randomised", "src/lib.rs", &source.replace("repr(C", "repr(Rust"));
    for seed in 1..=5 {
        let arguments =
            format!("rustc --lib --profile check -- -Zrandomize-layout -Zlayout-seed={seed}");
        run_cross_cargo(&project, &arguments).succeeds();
    }
}
