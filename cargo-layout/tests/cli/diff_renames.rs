//! `diff --max-growth` compares a type that was renamed or moved.

use test_support::Run;

use crate::{CargoLayout, library, underived};

/// Runs the growth check on a library whose source went from `before` to `after`.
fn check_growth(before: &str, after: &str) -> Run {
    let project = underived(before);
    project.commit();
    project.write("src/lib.rs", after);
    project.layout("diff --max-growth 0")
}

#[test]
fn a_renamed_type_is_paired_by_its_members() {
    check_growth(
        "pub struct Frame { pub a: [u8; 16] }\n\npub fn unrelated() {}\n",
        "pub fn unrelated() {}\n\npub struct Packet { pub a: [u8; 100000] }\n",
    )
    .fails()
    .prints("renamed from `Frame`")
    .reports("`Packet` by 99984");
}

#[test]
fn a_moved_type_with_other_members_is_paired_by_its_name() {
    check_growth(
        "pub struct Frame { pub a: [u8; 16] }",
        "pub mod net { pub struct Frame { pub buf: [u8; 120] } }",
    )
    .fails()
    .reports("`Frame` by 104");
}

#[test]
fn a_renamed_type_with_other_members_is_paired_by_its_line() {
    let source =
        |line: &str| format!("pub struct First(pub u8);\n{line}\npub struct Last(pub u8);");
    check_growth(
        &source("pub struct Frame(pub [u8; 16]);"),
        &source("pub struct Packet(pub [u8; 32]);"),
    )
    .fails()
    .reports("`Packet` by 16");
}

#[test]
fn a_renamed_type_is_paired_by_the_field_that_contains_it() {
    let queue = |element: &str| format!("pub struct Queue {{ pub items: Vec<{element}> }}\n");
    let separator = "\npub fn first() {}\npub fn second() {}\n";
    check_growth(
        &format!("pub struct Frame(pub u8);{separator}{}", queue("Frame")),
        &format!("{separator}{}pub struct Packet {{ pub id: u64 }}", queue("Packet")),
    )
    .fails()
    .reports("`Packet` by 7");
}

#[test]
fn a_renamed_async_function_is_compared() {
    let source = |name: &str, size: usize| {
        format!(
            "pub async fn {name}() {{
                 let buffer = [0u8; {size}];
                 std::future::pending::<()>().await;
                 std::hint::black_box(&buffer);
             }}"
        )
    };
    check_growth(&source("read", 10), &source("receive", 110)).fails().reports("receive` by 100");
}

#[test]
fn a_rename_alone_is_no_change() {
    check_growth("pub struct Frame { pub a: u8 }", "pub struct Packet { pub a: u8 }")
        .succeeds()
        .prints("none changed");
}

#[test]
fn unrelated_types_are_added_and_removed() {
    let separator = "\npub fn first() {}\npub fn second() {}\n";
    check_growth(
        &format!("pub struct Frame {{ pub id: u8 }}{separator}"),
        &format!("{separator}pub struct Table {{ pub rows: [u8; 500] }}"),
    )
    .succeeds()
    .prints("1 type added")
    .prints("1 type removed");
}

#[test]
fn a_type_without_the_derive_is_compared_beside_one_with_it() {
    let project =
        library("#[derive(LayoutReport)] pub struct Derived(u8); pub struct Plain([u8; 8]);");
    project.commit();
    project.edit("src/lib.rs", "; 8]", "; 80]");
    project.layout("diff --max-growth 0").fails().reports("`Plain` by 72");
}

#[test]
fn a_binary_type_is_distinguished_from_the_same_named_library_type() {
    let config = "pub struct Config(pub [u8; 8]);";
    let project = underived(config);
    let main = "fn main() { std::hint::black_box((None::<Config>, None::<net::Config>)); }";
    project.write("src/main.rs", &format!("{config}\n{main}"));
    project.commit();
    for file in ["src/main.rs", "src/lib.rs"] {
        project.while_edited(file, "; 8]", "; 80]", || {
            project.layout("diff --max-growth 0").fails().prints(file).reports("by 72")
        });
    }
}

#[test]
fn a_renamed_type_is_paired_although_a_type_is_added_next_to_it() {
    check_growth(
        "pub struct Frame(pub [u8; 16]);\n",
        "pub struct Id(pub u8);\npub struct Packet(pub [u8; 116]);\n",
    )
    .fails()
    .reports("`Packet` by 100");
}

#[test]
fn a_struct_that_an_enum_replaces_is_compared() {
    check_growth("pub struct Frame(pub u8);", "pub enum Packet { Data([u8; 100]), Empty }")
        .fails()
        .reports("`Packet` by 100");
}

#[test]
fn a_renamed_type_is_paired_in_a_renamed_file() {
    let functions = "pub fn first() {}\npub fn second() {}\n";
    let project = underived("pub mod frame;");
    project.write("src/frame.rs", &format!("pub struct Frame(pub u8);\n{functions}"));
    project.commit();
    project.git("mv src/frame.rs src/packet.rs");
    project.edit("src/lib.rs", "frame", "packet");
    project.edit("src/packet.rs", "Frame(pub u8", "Packet(pub u64");
    project.layout("diff --max-growth 0").fails().reports("`Packet` by 7");
}

#[test]
fn a_renamed_package_and_its_binary_are_compared() {
    let project = underived("pub struct Frame(pub u8);");
    project.write("src/main.rs", "struct Job(u8); fn main() { std::hint::black_box(Job(0)); }");
    project.commit();
    project.edit("Cargo.toml", "name = \"net\"", "name = \"wire\"");
    project.edit("src/lib.rs", "u8", "u64");
    project.edit("src/main.rs", "u8", "u32");
    project.layout("diff -p wire --lib --max-growth 0").fails().reports("`Frame` by 7");
    project.layout("diff --bin wire --max-growth 0").fails().reports("`Job` by 3");
}

#[test]
fn several_instances_of_a_generic_type_are_compared_after_it_gains_a_parameter() {
    let uses = "\npub fn take(_: Slot<u8>, _: Slot<u16>) {}";
    check_growth(
        &format!("pub struct Slot<T>(T);{uses}"),
        &format!("pub struct Slot<T, const N: usize = 100>(T, [u8; N]);{uses}"),
    )
    .fails()
    .reports("`Slot<u16, 100>` by 100")
    .reports("`Slot<u8, 100>` by 100");
}
