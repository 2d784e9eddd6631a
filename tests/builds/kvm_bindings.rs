//! The derive on real kernel structs, against the C compiler's figures that bindgen recorded.

#![cfg(target_arch = "x86_64")]

use test_support::Project;
use test_support::kvm::{self, Figure};

#[test]
fn every_figure_is_the_c_compilers() {
    let source = kvm::source_with("#[derive(layout_report::LayoutReport)]");
    let figures = kvm::figures(&source);
    let recorded = ["[\"Size of ", "[\"Alignment of ", "[\"Offset of "]
        .map(|label| source.matches(label).count());
    assert_eq!(figures.len(), recorded.iter().sum::<usize>());
    assert!(recorded[0] > 100 && recorded[2] > 500, "{recorded:?}");

    let checks = figures.iter().map(|figure| {
        let (ours, theirs) = match figure {
            Figure::Size(name, size) => (format!("{name}::LAYOUT.size()"), size),
            Figure::Align(name, align) => (format!("{name}::LAYOUT.align()"), align),
            Figure::Offset(name, field, offset) => {
                (format!("{name}::LAYOUT.field({field:?}).unwrap().offset()"), offset)
            }
        };
        format!("const _: () = assert!({ours} == {theirs});\n")
    });
    let source =
        format!("{source}\nuse layout_report::LayoutReport;\n{}", checks.collect::<String>());
    Project::new("kvm", "src/lib.rs", &source).cargo("check").succeeds();
}
