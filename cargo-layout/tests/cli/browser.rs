//! The HTML report, in Chromium. `.ci/run` installs it.

use std::process::Command;

use test_support::{Project, Run, synthetic};

use crate::{CargoLayout, DERIVE, PACKET, library, underived, workspace};

/// Runs these steps, in the terms of `reader.js`, on the project's report.
#[track_caller]
fn browse(project: &Project, steps: &str) {
    let reader = include_str!("fixtures/reader.js");
    project.write("reader.html", &format!("<!doctype html><iframe width=1200 height=700></iframe><script>{reader}\ndone(async () => {{ {steps} }})</script>"));
    let mut browser = project.command("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    // Chromium refuses to start its sandbox as root.
    if Run::of(Command::new("id").arg("-u")).stdout.trim() == "0" {
        browser.arg("--no-sandbox");
    }
    browser.args(["--allow-file-access-from-files", "--virtual-time-budget=60000", "--dump-dom"]);
    browser
        .arg(format!("--user-data-dir={}", project.path("profile").display()))
        .arg(project.path("reader.html"));
    Run::of(&mut browser).succeeds().prints("<body>OUTCOME passed");
}

fn documented(source: &str, arguments: &str) -> Project {
    let project = library(source);
    project.layout(&format!("doc --only html {arguments}")).succeeds();
    project
}

fn three_types() -> Project {
    let source = format!(
        "{PACKET}{DERIVE} #[repr(u8)] pub enum Größe {{ Tiny, Vast }}
         {DERIVE} #[layout(max_size = 1)] pub struct Batch([Packet; 5]);"
    );
    documented(&source, "")
}

#[test]
#[ignore = "needs chromium"]
fn it_sorts_searches_and_filters() {
    browse(
        &three_types(),
        "expect(listed(), 'Packet,Batch,Größe'); expectText('.type', 'struct at src/lib.rs:5');
         press('Size'); expect(listed(), 'Batch,Packet,Größe');
         press('Size'); expect(listed(), 'Größe,Packet,Batch');
         press('Change'); expect(listed(), 'Packet,Batch,Größe');
         press('Type'); expect(listed(), 'Batch,Größe,Packet');
         for (const [text, found] of [['PORT', 'Packet'], ['vast', 'Größe'], ['net u64', 'Packet'], ['flagid', ''], ['', 'Batch,Größe,Packet']]) {
             enter(text); expect(listed(), found);
         }
         expect(texts('label').join(), 'Structs (2),Enums (1),A rule fails (1),Can shrink (1)');
         press('A rule fails'); expect(listed(), 'Batch');
         press('A rule fails'); press('Can shrink'); expect(listed(), 'Packet');
         press('Can shrink'); press('Enums'); expect(listed(), 'Größe');
         press('Structs'); expect(listed(), 'Batch,Größe,Packet');",
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_search_puts_the_exact_name_first_and_says_what_else_matched() {
    let source = format!(
        "{DERIVE} pub struct Stats(u8); {DERIVE} pub struct StatsTable([u64; 9]);
         {DERIVE} pub struct Server {{ port: u16, totals: [Stats; 400] }}
         {DERIVE} #[layout(instances(Slot<Stats, 3>, Slot<Stats, 30>))] pub struct Slot<T, const N: usize>([T; N]);"
    );
    for arguments in ["", "--all-types"] {
        browse(
            &documented(&source, arguments),
            "enter('stats'); expect(listed(), 'Stats,StatsTable,Slot<Stats, 30>,Slot<Stats, 3>,Server');
             expect(texts('.matched').join(), 'has totals: [Stats; 400]');
             press('Size'); expect(listed(), 'Stats,Server,StatsTable,Slot<Stats, 30>,Slot<Stats, 3>');
             for (const text of ['slot<stats,3>', 'Slot< Stats, 3 >']) { enter(text); expect(listed(), 'Slot<Stats, 3>'); }
             all('#search')[0].dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
             expect(opened(), 'Slot<Stats, 3>');",
        );
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_address_holds_the_whole_view() {
    browse(
        &three_types(),
        "enter('u'); press('Structs'); press('Size'); press('Size'); expect(listed(), 'Packet');
         enter('ack'); const shared = address();
         for (const again of [reload, () => arriveAt(shared)]) {
             await again(); expect(listed(), 'Packet,Batch'); expect(all('#search')[0].value, 'ack');
             expect(all(':checked').length, 1); expect(texts('[aria-sort=ascending]').join(), 'Size');
         }
         open('Batch'); click(all('.line a')[0]); expect(opened(), 'Packet');
         await back(); expect(opened(), 'Batch');
         expect(all('svg a').every((link) => link.tabIndex < 0), true);
         click(all('svg a')[0]); expect(opened(), 'Packet');
         click(all('.holders a')[0]); expect(opened(), 'Batch');
         press('All types'); expect(address(), shared); expect(page().activeElement.textContent, 'Batch');

         open('Batch'); enter('port'); expect(opened(), ''); expect(listed(), 'Packet');
         await back(); expect(opened(), 'Batch');
         press('Can shrink'); expect(opened(), ''); expect(listed(), 'Packet');

         await arriveAt('#net.Größe'); expect(opened(), 'Größe');
         await arriveAt('#net.Gone%?kind=trait&sort=x&open=y&at=length'); expect(listed(), 'Packet,Batch,Größe');
         expectText('[role=alert]', 'no type at net.Gone%');
         await arriveAt(''); await expectItFits();",
    );
}

#[test]
#[ignore = "needs chromium"]
fn back_a_reload_and_a_link_return_to_the_same_row() {
    let fields: String = (0..120).map(|index| format!("f{index}: Packet, ")).collect();
    browse(
        &documented(&format!("{PACKET}{DERIVE} #[repr(C)] pub struct Long {{ {fields} }}"), ""),
        "const row = () => all('summary').find((line) => line.innerText.includes('f50:'));
         open('Long'); await bringToTop(all('nav')[0]); await arriveAt(address());
         expect(box(all('h2')[0]).top > 0, true);
         click(row()); await bringToTop(row());
         const [top, shared] = [box(row()).top, address()];
         click(row().querySelector('a')); expect(opened(), 'Packet');
         await back(); expect(page().activeElement, row().querySelector('a'));
         for (const again of [pause, reload, () => { frame.width = 390; return arriveAt(shared); }]) {
             await again();
             expect(Math.abs(box(row()).top - top) < 2, true);
             expect(all('details[open]').length, 1); expect(row().parentElement.open, true);
         }",
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_long_list_searches_all_and_keeps_its_place() {
    browse(
        &documented(&synthetic::loose_structs(1000, 2, DERIVE), ""),
        "expect(all('.type').length, 500);
         enter('s999'); expect(listed(), 'S999');
         enter(''); await bringToTop(all('#more')[0]); press('Show the other 500');
         expect(all('.type').length, 1000); expect(page().activeElement, all('.type a')[500]);
         expect(box(page().activeElement).top < frame.height && box(page().activeElement).top > 0, true);
         const row = () => all('.type')[800];
         await bringToTop(row());
         const [top, shared] = [box(row()).top, address()];
         click(row());
         for (const again of [back, reload, () => arriveAt(shared)]) {
             await again(); expect(Math.abs(box(row()).top - top) < 2, true);
         }",
    );
}

#[test]
#[ignore = "needs chromium"]
fn an_enum_opens_on_its_variants_to_scale() {
    let source = format!(
        "{DERIVE} #[repr(u8)] pub enum Request {{ Quit, Seek(u8, u64), Small([u8; 40], [u8; 40]), Large([u8; 400]) }}"
    );
    browse(
        &documented(&source, ""),
        "open('Request'); expectToScale(all('.variants .bar'), [400, 80, 9, 0], 408);
         expect(box(all('.variants .bar')[3]).bottom < frame.height, true);
         expectText('summary', 'Seek = 1: 9 bytes of fields'); expect(all('.line').length, 0);
         press('Open all'); await pause(); await reload(); expectText('.line', '1: u64');
         press('All types'); await expectItFits();",
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_future_opens_on_its_chain_to_scale() {
    let project = underived(
        "use std::{future::ready, hint::black_box};
         async fn read() { let buffer = [0u8; 4096]; ready(()).await; black_box(&buffer); }
         pub async fn serve() { let log = [0u8; 2048];
             read().await;
             ready(()).await; black_box(&log); }
         pub struct Plain(u8);",
    );
    project.layout("doc").succeeds();
    let json = project.json("serve");
    let size = &json["types"][0]["size"];
    let causes = json["types"][0]["causes"].as_array().unwrap();
    let sizes: Vec<_> = causes.iter().map(|cause| cause["size"].to_string()).collect();
    browse(
        &project,
        &format!(
            "press('Futures'); expect(listed(), 'net::serve,net::read');
             open('net::serve'); expectToScale(all('.chain .bar'), [{size}, {}], {size});
             expect(box(all('.chain')[0]).bottom < frame.height, true);
             const advice = (step) => having('.chain li', step).querySelector('.advice').innerText;
             expect(advice('net::read').startsWith('Box::pin around net::read at src/lib.rs:4'), true);
             expect(advice('buffer').startsWith('Boxing buffer at src/lib.rs:2'), true);
             expectText('summary:first-child', 'sets the size');
             click(all('.chain a')[0]); expect(opened(), 'read::{{async fn}}');
             press('All types'); await expectItFits();",
            sizes.join(",")
        ),
    );
}

#[test]
#[ignore = "needs chromium"]
fn another_crates_type_is_reached_only_by_a_link() {
    let project = workspace();
    project.write("net/src/lib.rs", "pub struct Packet { pub id: Id, pub far: Box<Far> } pub struct Id(u8, u64); pub struct Far(u8); pub struct Fault(u8);");
    project.write(
        "app/src/main.rs",
        "struct Queue(Vec<net::Packet>, Result<net::Id, net::Fault>); fn main() { std::hint::black_box(None::<Queue>); }",
    );
    project.layout("doc -p app").succeeds();
    assert_eq!(project.path("layouts").read_dir().unwrap().count(), 4);
    assert!(!project.read("layouts/index.html").contains("net.Far"));
    browse(
        &project,
        "expect(listed(), 'Queue'); open('Queue'); press('Vec<Packet>'); expect(opened(), 'Packet');
         expectText('.holders', 'app::Queue'); press('Id'); await reload(); expect(opened(), 'Id');
         await arriveAt('#app.Queue'); click(all('summary')[0]); press('Fault'); expect(opened(), 'Fault');",
    );
}

#[test]
#[ignore = "needs chromium, and a toolchain with wasm32 and macOS in CROSS_TOOLCHAIN"]
fn three_targets_with_broken_rules_namesakes_and_an_absent_type() {
    let project = library(&format!(
        "{PACKET}{DERIVE} #[repr(C)] pub struct Node_with_a_name_that_no_phone_has_room_for(u8, *const [Packet; 2], u8);
         #[cfg(target_arch = \"wasm32\")] {DERIVE} pub struct Only(u8);
         {DERIVE} #[layout(size = 80000)] pub struct Words([usize; 10000]);
         {DERIVE} #[repr(C)] #[layout(no_padding, max_size = 2)] pub struct Twice(u8, u16);
         layout_report::assert_layout!(Option<u64>, max_size = 8);
         fn f() {{ {{ {DERIVE} struct Id(u8); }} {{ {DERIVE} struct Id(u16); }} }}"
    ));
    let targets = "--target wasm32-unknown-unknown --target aarch64-apple-darwin --target x86_64-unknown-linux-gnu";
    project.run_with_cross_toolchain(&format!("doc {targets}")).succeeds();
    browse(
        &project,
        "expectText('.broken', 'An assertion fails: Option<u64>');
         press('3 broken rules'); expect(listed(), 'Words,Twice');
         expectText('.failing', 'Rule fails on wasm32-unknown-unknown: Words'); expect(all('.failing').length, 3);
         open('Twice'); expect(all('.broken').length, 2); await back(); await back();
         open('Only'); expectText('.about', 'absent on aarch64-apple-darwin, x86_64-unknown-linux-gnu'); await back();
         open('Id #2'); await reload(); expect(opened(), 'f::Id #2'); await back();
         open('Packet'); expect(all('h3').length, 1); await back();
         await expectItFits();
         press('Differs'); press('Type'); expect(listed(), 'Node_with_a_name_that_no_phone_has_room_for,Only,Words');",
    );
}

#[test]
#[ignore = "needs chromium and a C compiler"]
fn a_c_header() {
    let project = Project::empty();
    project.write("api.h", "struct list { char a; long b; char c; }; union either { char a; long b[9]; }; struct outer { unsigned bits : 3; struct list in; short rest[]; };");
    project.layout("doc --header api.h").succeeds();
    browse(
        &project,
        "open('outer'); click(all('.line a')[0]); expect(opened(), 'list'); press('All types'); await expectItFits();",
    );
}
