//! `cargo layout doc`.

use std::collections::BTreeMap;
use std::fs;

use pulldown_cmark::{Event, Options, Parser, Tag};
use test_support::{Project, Run};

use crate::{CargoLayout, PACKET, execute, library, workspace};

fn generated(project: &Project) -> BTreeMap<String, String> {
    let files = project.path("layouts").read_dir().unwrap().map(|file| file.unwrap());
    files
        .map(|file| {
            (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap())
        })
        .collect()
}

#[test]
fn output_is_the_same_wherever_the_project_lies() {
    let [first, second] = [PACKET; 2].map(library);
    let target = first.json("")["target"].as_str().unwrap().to_owned();
    first.layout("doc").succeeds();
    second.layout("doc").succeeds();
    let files = generated(&first);
    assert_eq!(
        files.keys().collect::<Vec<_>>(),
        ["index.html", "index.md", "net.Packet.md", "net.Packet.svg"]
    );
    assert_eq!(files, generated(&second));
    assert!(files.values().all(|text| text.contains(&target)));
    assert!(
        files["index.html"].contains("Suggested: 16 bytes")
            && !files["index.html"].contains("src=")
    );
}

#[test]
fn moving_a_type_fails_no_check_and_changes_only_the_report() {
    let project = library(PACKET);
    project.layout("doc").succeeds();
    project.edit("src/lib.rs", "#[derive", "\n\n#[derive");
    project.layout("doc --check").succeeds().reports("but for the report's line numbers");
    project.layout("doc").succeeds().reports("1 file changed");
    assert!(project.read("layouts/index.html").contains("src/lib.rs:7"));
}

#[test]
#[ignore = "needs a C compiler"]
fn no_page_names_a_directory_of_this_machine() {
    let elsewhere = Project::empty();
    elsewhere.write("api.h", "struct point { int x, y; };");
    let project = Project::empty();
    Run::of(project.layout_command("doc --header").arg(elsewhere.path("api.h"))).succeeds();
    assert!(project.read("layouts/index.html").contains(">api.h:1<"));
}

#[test]
fn a_generated_file_is_named_from_out_dir() {
    let mut project = library("include!(concat!(env!(\"OUT_DIR\"), \"/generated.rs\"));");
    let script = format!(
        "fn main() {{
            let out_dir = std::env::var(\"OUT_DIR\").unwrap();
            std::fs::write(out_dir + \"/generated.rs\", {:?}).unwrap();
        }}",
        format!("{PACKET}pub struct Plain(u8);")
    );
    project.write("build.rs", &script);
    project.layout("doc").succeeds();
    assert!(project.read("layouts/index.html").contains(">OUT_DIR/generated.rs:3<"));
    // Paths within the workspace are relative.
    project.write("Cargo.toml", "[package]\nname = 'net'\nedition = '2024'");
    project.write("src/lib.rs", "include!(concat!(env!(\"OUT_DIR\"), \"/generated.rs\"));");
    project.write("build.rs", &script.replace("#[derive(LayoutReport)]", ""));
    project.build_apart();
    project.layout("doc").succeeds();
    assert!(project.read("layouts/index.html").contains(">OUT_DIR/generated.rs:4<"));
}

#[test]
fn a_binarys_pages_are_those_of_its_own_types() {
    let project = Project::empty();
    project.write(
        "app.rs",
        "struct Own(String); fn main() { std::hint::black_box((Own(String::new()), 0u8)); }",
    );
    execute(&project, "rustc -g --emit=obj app.rs");
    project.layout("doc --object app.o --only markdown").succeeds();
    assert_eq!(generated(&project).into_keys().collect::<Vec<_>>(), ["app.Own.md", "index.md"]);
}

#[test]
fn check_writes_nothing_and_shows_what_is_stale() {
    let project = library(PACKET);
    project.layout("doc --check").fails().reports("stale");
    assert!(!project.path("layouts").exists());
    project.layout("doc").succeeds();
    for (name, text) in generated(&project) {
        project
            .write(&format!("layouts/{name}"), &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    project.layout("doc --check").succeeds();
    let before = generated(&project);
    project.edit("src/lib.rs", "port: u16", "port: u32");
    project.layout("doc --check").fails().prints("-| 16 | 2 | `port`").prints("+| 16 | 4 | `port`");
    assert_eq!(generated(&project), before);
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let project = library(PACKET);
    project.layout("doc").succeeds();
    project.write("layouts/notes.md", "Mine.");
    project.write("layouts/copy.md", &project.read("layouts/net.Packet.md"));
    project.write("layouts/net.Frame.md", "Mine too.");
    project.edit("src/lib.rs", "Packet", "Frame");
    let before = generated(&project);
    project.layout("doc").fails().reports("net.Frame.md wasn't written by `cargo layout doc`");
    assert_eq!(generated(&project), before);

    fs::remove_file(project.path("layouts/net.Frame.md")).unwrap();
    project.layout("doc").succeeds();
    let names: Vec<_> = generated(&project).into_keys().collect();
    assert_eq!(
        names,
        ["copy.md", "index.html", "index.md", "net.Frame.md", "net.Frame.svg", "notes.md"]
    );
}

#[test]
fn documenting_one_package_keeps_the_others_pages() {
    let project = workspace();
    project.layout("doc").succeeds();
    project.layout("doc -p app").succeeds();
    assert!(project.path("layouts/net.Packet.md").exists());
}

#[test]
fn users_text_stays_text() {
    let types = ["Vec<&'a [u8]>", "[u8; 1 | 2]", "[u8; \"</script><b>`*\".len()]"];
    let project = library(&format!(
        "#[derive(LayoutReport)] #[repr(C)] pub struct Größe<'a> {{ __名前__: {}, b: {}, c: {} }}
         #[derive(LayoutReport)] #[layout(instances(Slot<u8>, Slot<&'static u8>, Slot<[u8; 1 | 2]>, Slot<(u8,)>))] pub struct Slot<T>(T);
         #[derive(LayoutReport)] pub struct Case; #[derive(LayoutReport)] pub struct CASE;",
        types[0], types[1], types[2]
    ));
    project.layout("doc").succeeds();
    let files = generated(&project);
    let folded: std::collections::BTreeSet<_> =
        files.keys().map(|name| name.to_lowercase()).collect();
    assert_eq!(folded.len(), 2 + 2 * 7);

    let events =
        |name: &str| Parser::new_ext(&files[name], Options::ENABLE_TABLES).collect::<Vec<_>>();
    for text in types.iter().chain(&["__名前__", "net::Größe"]) {
        assert!(events("net.Größe.md").contains(&Event::Code((*text).into())), "{text}");
    }
    assert!(events("index.md").contains(&Event::Code("net::Slot<[u8; 1 | 2]>".into())));
    let links = events("index.md").into_iter().filter(|event| matches!(event, Event::Start(Tag::Link { dest_url, .. }) if files.contains_key(&**dest_url)));
    assert_eq!(links.count(), 1 + 7);

    let picture = roxmltree::Document::parse(&files["net.Größe.svg"]).unwrap();
    let texts: String = picture.descendants().filter_map(|node| node.text()).collect();
    assert!(types.iter().all(|ty| texts.contains(ty)) && texts.contains("__名前__"), "{texts}");
    assert_eq!(files["index.html"].matches("</script>").count(), 7 + 1);
    assert!(!files["index.html"].contains("<b>`"));
}
