//! What the generated docs say, and how they fit a repository.

use std::fs;

use test_support::downloaded::copy_tree;
use test_support::{Project, repository};

use crate::{CargoLayout, DERIVE, PACKET, find, library, underived, workspace};

fn documented(source: &str) -> Project {
    let project = library(source);
    project.layout("doc").succeeds();
    project
}

#[track_caller]
fn has(project: &Project, file: &str, texts: &[&str]) {
    let page = project.read(&format!("layouts/{file}"));
    texts.iter().for_each(|text| assert!(page.contains(text), "no `{text}` in:\n{page}"));
}

#[test]
fn it_tells_the_truth() {
    let project = documented(&format!(
        "{}{DERIVE} #[repr(C)] #[layout(size = 136)] pub struct Queue {{ a: u8, packets: [Packet; 5], b: u8 }}
         {DERIVE} pub struct Free(u8, u32); {DERIVE} pub enum Reply {{ Sent(u32), Lost }}
         {DERIVE} #[repr(C)] pub union Either {{ a: [u8; 5], b: u32 }} {DERIVE} #[repr(C)] pub struct Text {{ n: u32, rest: [u16] }}",
        PACKET.replace("#[repr(C)]", "#[repr(C)] #[layout(no_padding)]")
    ));
    for file in ["index.md", "index.html", "net.Packet.md"] {
        has(&project, file, &["has 13 bytes of unexpected padding"]);
    }
    has(
        &project,
        "net.Queue.md",
        &[
            "pinned by `size = 136`",
            "Mending the nested `Packet` as well would bring it to 88 bytes",
        ],
    );
    has(&project, "index.html", &["the first of 5 elements"]);
    has(&project, "net.Free.svg", &["As compiled"]);
    has(&project, "net.Reply.md", &["A ? is a figure that is unknown"]);
    has(&project, "net.Either.svg", &["8 bytes, 3 of padding"]);
    has(&project, "net.Text.svg", &["rest"]);
}

#[test]
fn it_reads_as_documentation_and_links_both_ways() {
    let project = documented(&format!(
        "/// How loud.\n///\n/// More.\n{DERIVE} #[repr(u8)] pub enum Level {{ /** Whisper. */ Low = 3 }}
         {DERIVE} #[repr(C)] #[layout(instances(Slot<Level>))] pub struct Slot<T> {{ /** The *only* one. */ value: T }}"
    ));
    has(
        &project,
        "net.Level.md",
        &[
            "How loud.",
            "| `Low` | 3 | Whisper. |",
            "Held by [`net::Slot<Level>`](net.Slot-Level.md)",
        ],
    );
    assert!(!project.read("layouts/net.Level.md").contains("More."));
    has(
        &project,
        "net.Slot-Level.md",
        &["| `value` | [`Level`](net.Level.md) | The \\*only\\* one."],
    );
}

#[test]
fn a_link_and_a_count_follow_what_a_name_stands_for() {
    let project = workspace();
    project.write(
        "net/src/lib.rs",
        &format!("mod wire {{ {DERIVE} pub struct Packet(u8); }} pub use wire::Packet;"),
    );
    project.write(
        "app/src/main.rs",
        &format!(
            "mod time {{ {DERIVE} pub struct Duration(u8); {DERIVE} pub struct Tick(u8); }}
             use std::time::Duration; type Ticks = Vec<time::Tick>;
             {DERIVE} struct Clock {{ laps: Vec<Duration>, ticks: Ticks, last: Box<net::Packet> }} fn main() {{}}"
        ),
    );
    project.layout("doc").succeeds();
    let rows = ["| `Vec<Duration>` |", "[`Ticks`](app.time.Tick.md)", "](net.wire.Packet.md)"];
    has(&project, "app.Clock.md", &rows);
    let json = project.json("");
    assert_eq!(["Duration", "Tick", "Packet"].map(|name| &find(&json, name)["held_by"]), [0, 1, 1]);
}

#[test]
fn a_picture_calls_no_unseen_local_padding() {
    let project = underived(
        "pub async fn f() { let a = [0u8; 4096]; let first = &a; let a = [1u8; 4096];
         std::future::ready(()).await; std::hint::black_box((first, &a)); }",
    );
    project.layout("doc").succeeds();
    has(&project, "net.f-async-fn.svg", &["or a local that the debug info lacks"]);
    assert_eq!(project.layout("f").stdout.matches("a name of its own").count(), 1);
    assert!(!project.read("layouts/net.f-async-fn.svg").contains("class=\"padding\""));
}

#[test]
fn advice_for_two_awaits_is_given_once() {
    let project = underived(
        "use std::{future::ready, hint::black_box};
         async fn read() { let a = [0u8; 4096]; ready(()).await; black_box(&a); }
         async fn write() { let b = [0u8; 4090]; ready(()).await; black_box(&b); }
         pub async fn f() { read().await; write().await; ready(()).await; }",
    );
    project.layout("doc").succeeds();
    has(&project, "net.f-async-fn.md", &["The advice at `net::read` is for this too"]);
    assert_eq!(project.read("layouts/net.f-async-fn.md").matches("`Box::pin` around").count(), 1);
}

#[test]
#[ignore = "needs a C compiler"]
fn a_picture_gives_no_bit_field_the_bits_of_another() {
    let project = Project::empty();
    project.write("ip.h", "struct ip { unsigned v:4, hl:4, tos:8, flags:3, off:13; };");
    project.layout("doc --header ip.h").succeeds();
    has(
        &project,
        "ip.svg",
        &["flags, off: bit-fields", "off: the rest of its bits", "tos: 8 bits from bit 0"],
    );
}

#[test]
fn only_writes_the_kinds_that_are_asked_for() {
    let project = library(PACKET);
    project.layout("doc --only markdown").succeeds();
    assert_eq!(project.path("layouts").read_dir().unwrap().count(), 2);
    assert!(
        !project.read("layouts/net.Packet.md").contains(".svg")
            && !project.read("layouts/index.md").contains(".html")
    );
    project.layout("doc --only pdf").fails().reports("markdown, svg, html");
}

#[test]
fn the_pages_of_each_release_are_known_as_ours() {
    for version in ["0.1", "0.2"] {
        let project = library(PACKET);
        let pages = format!("cargo-layout/tests/cli/fixtures/pages-{version}");
        copy_tree(&repository().join(pages), &project.path("layouts"));
        project.layout("doc").succeeds();
        has(&project, "index.md", &["net::Packet"]);
        assert!(
            !project.path("layouts/net.Old.md").exists()
                && !project.path("layouts/net.Old.svg").exists()
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_leaves_the_old_page() {
    let project = documented(PACKET);
    let before = project.read("layouts/index.html");
    project.edit("src/lib.rs", "port: u16", "port: u32");
    project.layout("").succeeds();
    // A limit on the size of files stands in for a full disk.
    let mut limited = project.command("sh");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 16; exec \"$0\" doc",
        env!("CARGO_BIN_EXE_cargo-layout"),
    ]);
    test_support::Run::of(&mut limited).fails().reports("couldn't write");
    assert_eq!(project.read("layouts/index.html"), before);
    project.layout("doc").succeeds();
    assert_eq!(project.path("layouts").read_dir().unwrap().count(), 4);
}

#[test]
#[ignore = "slow: builds the library another way"]
fn a_member_shows_its_picture_in_rustdoc_and_packages_its_page() {
    let mut project = workspace();
    project.target_directory = repository().join("target/projects-rustdoc");
    project.write(
        "net/Cargo.toml",
        &Project::manifest("net", "[package.metadata.layout]\nout-dir = \"layouts\""),
    );
    project.edit(
        "net/src/lib.rs",
        "#[derive",
        "#[cfg_attr(doc, doc = include_str!(\"../layouts/net.Packet.md\"))]\n#[derive",
    );
    project.layout("doc").succeeds();
    project.cargo("doc --no-deps -p net").succeeds().omits("warning");
    let page =
        fs::read_to_string(project.target_directory.join("doc/net/struct.Packet.html")).unwrap();
    assert!(page.contains("<td><code>port</code></td><td><code>u16</code></td>"), "{page}");
    assert!(
        page.contains("<svg")
            && page.contains("Suggested: 16 bytes")
            && !page.contains("net.Packet.svg"),
        "{page}"
    );
    project.cargo("package --list -p net").succeeds().prints("layouts/net.Packet.md");
}
