//! Every error and warning of the derive. The sizes in them are x86_64 Linux's.
//!
//! The cases are split by phase, since an early error hides later ones. trybuild only compares the
//! output of a build that fails, so each file of warnings ends in a denied lint.
//!
//! The snapshots are the exact output of Rust 1.100. A later release may reword its own text, so
//! there only the text that this project writes is compared.

#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]

use std::fs;
use std::process::Command;

use test_support::{Project, Run, repository};

const CASES: &str = "tests/ui/*/*.rs";
const PANIC_PREFIX: &str = "error[E0080]: evaluation panicked: ";

fn is_snapshot_release() -> bool {
    let version = Run::of(Command::new("rustc").arg("--version")).succeeds().stdout;
    version.starts_with(concat!("rustc ", env!("CARGO_PKG_RUST_VERSION"), "."))
}

#[test]
fn diagnostics() {
    if is_snapshot_release() {
        trybuild::TestCases::new().compile_fail(CASES);
    } else {
        assert_own_text_is_printed();
    }
}

#[test]
#[ignore = "slow: compiles each case again, as `diagnostics` does on a later release"]
fn diagnostics_have_our_own_text() {
    assert_own_text_is_printed();
}

/// This has no snapshot, since rustc quotes the source of `Box` only if `rust-src` is installed.
#[test]
fn a_box_has_no_layout_report() {
    let source = "use layout_report::LayoutReport;
                  #[derive(LayoutReport)] struct Packet(u8);
                  fn main() { let _ = Box::<Packet>::LAYOUT; }";
    Project::new("boxed", "src/main.rs", source)
        .cargo("check")
        .fails()
        .reports("`Box<Packet>` has no layout report")
        .reports("a reference or a `Box` has none of its own");
}

/// Checks each case, and asserts that it fails with every line that `extract_own_text` selects.
fn assert_own_text_is_printed() {
    let phases = repository().join("tests/ui").read_dir().unwrap();
    let files = phases.flat_map(|phase| phase.unwrap().path().read_dir().unwrap());
    let cases = files.map(|file| file.unwrap().path());
    let project = Project::new("ui_case", "src/main.rs", "");
    let meddle = format!("meddle = {{ path = {:?} }}", repository().join("tests/meddle"));
    project.write("Cargo.toml", &Project::manifest("ui_case", &meddle));
    let mut case_count = 0;
    for case in cases.filter(|path| path.extension().is_some_and(|extension| extension == "rs")) {
        fs::copy(&case, project.path("src/main.rs")).unwrap();
        let stderr = project.cargo("build").stderr;
        let snapshot = fs::read_to_string(case.with_extension("stderr")).unwrap();
        let expected = extract_own_text(&snapshot);
        for line in &expected {
            assert!(stderr.contains(line), "{} lacks `{line}`:\n{stderr}", case.display());
        }
        assert!(stderr.contains("could not compile"), "{} compiles", case.display());
        case_count += usize::from(!expected.is_empty());
    }
    assert!(case_count > 10, "only {case_count} snapshots have text of ours");
}

/// Returns the lines of `snapshot` that the derive or the library wrote, without rustc's framing.
fn extract_own_text(snapshot: &str) -> Vec<&str> {
    let mut own_lines = Vec::new();
    let mut is_in_panic = false;
    for line in snapshot.lines() {
        let text = line.trim();
        is_in_panic &= !text.starts_with("-->");
        if let Some(headline) = line.strip_prefix(PANIC_PREFIX) {
            is_in_panic = true;
            own_lines.push(headline);
        } else if is_in_panic {
            own_lines.push(text);
        } else if let Some(message) = line.strip_prefix("error: ") {
            // Nearly all of rustc's own errors have a code.
            own_lines.extend((!is_rustc_message(message)).then_some(message));
        } else if line.starts_with("error[") && line.ends_with("has no layout report") {
            own_lines.extend(line.split_once(": ").map(|(_, message)| message));
        } else if let Some(note) = text.strip_prefix("= note: ")
            && note.contains("derive(LayoutReport)")
        {
            own_lines.push(note);
        } else if let Some((_, warning_type)) = line.split_once("unused result of type ") {
            own_lines.push(warning_type);
        }
    }
    own_lines
}

fn is_rustc_message(message: &str) -> bool {
    message.starts_with("unused ") || message.starts_with("pattern requires ")
}
