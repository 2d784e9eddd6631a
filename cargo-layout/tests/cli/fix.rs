//! `cargo layout fix`.

use test_support::Project;

use crate::{CargoLayout, FIX, IMPORTS, MARKED, PACKET, USE, library};

const JOB: &str = "pub struct Job { // größe
    /// Set once.
    pub done: bool, // polled
                    // often
    #[allow(unused)]
    pub r#id: u64,

    // 0 is highest
    pub prio: u8 /* no comma */
    // the end
}
";
const JOB_FIXED: &str = "pub struct Job { // größe
    #[allow(unused)]
    pub r#id: u64,
    /// Set once.
    pub done: bool, // polled
                    // often

    // 0 is highest
    pub prio: u8 /* no comma */
    // the end
}
";

#[test]
fn comments_travel_and_every_other_byte_stays() {
    let saved = |job: &str| format!("\u{feff}{USE}{PACKET}{MARKED}\n{job}").replace('\n', "\r\n");
    let project = Project::new("net", "src/lib.rs", &saved(JOB));
    project
        .layout("fix --dry-run")
        .succeeds()
        .prints("+++ b/src/lib.rs")
        .prints("+    pub r#id: u64,");
    assert_eq!(project.read("src/lib.rs"), saved(JOB));
    project.layout(FIX).succeeds().reports("from 24 to 16 bytes");
    assert_eq!(project.read("src/lib.rs"), saved(JOB_FIXED));
}

#[cfg(unix)]
#[test]
fn permissions_and_links_stay() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new("net", "real.rs", &format!("{USE}{MARKED} {JOB}"));
    fs::set_permissions(project.path("real.rs"), fs::Permissions::from_mode(0o751)).unwrap();
    fs::create_dir(project.path("src")).unwrap();
    symlink("../real.rs", project.path("src/lib.rs")).unwrap();
    project.layout(FIX).succeeds();
    assert!(
        project.path("src/lib.rs").is_symlink() && project.read("real.rs").ends_with(JOB_FIXED)
    );
    assert_eq!(fs::metadata(project.path("real.rs")).unwrap().permissions().mode() & 0o777, 0o751);
}

#[test]
fn deny_limits_and_instances_are_followed() {
    let project = library(&format!(
        "{MARKED} #[reorder(deny, after = tag)] struct Rec {{ tag: u8, a: u64, b: u32, data: [u8; 0] }}
         {MARKED} #[layout(instances(Slot<u8>, Slot<u64>))] struct Slot<T> {{ a: u8, value: T, b: u8 }}"
    ));
    project.layout(FIX).succeeds();
    let source = project.read("src/lib.rs");
    assert!(
        source.contains("{ tag: u8, b: u32, a: u64, data: [u8; 0] }")
            && source.contains("{ value: T, a: u8, b: u8 }"),
        "{source}"
    );
    project.cargo("check").succeeds().omits("warning");
}

#[test]
fn uncommitted_work_is_refused() {
    let project = library(&format!("{MARKED} {JOB}"));
    let git = |arguments: &str| project.git(arguments);
    project.layout("fix").fails().reports("--allow-no-vcs");
    git("init");
    project.layout("fix").fails().reports("--allow-dirty").reports("lib.rs");
    git("add .");
    project.layout("fix").fails().reports("--allow-dirty");
    assert!(project.read("src/lib.rs").ends_with(&format!("{JOB}{IMPORTS}")));
    project.layout("fix --allow-dirty").succeeds();
    git("checkout .");
    git("commit -m start");
    project.layout("fix").succeeds();
    assert!(project.read("src/lib.rs").ends_with(&format!("{JOB_FIXED}{IMPORTS}")));
}

#[test]
fn whatever_could_change_meaning_is_skipped_with_its_reason() {
    let fields = "{ a: u8, b: u64, c: u8 }";
    let firm = [
        (format!("{MARKED} struct Tuple(u8, u64, u8);"), "`net::Tuple`: it is a tuple struct"),
        (
            format!(
                "macro_rules! make {{ ($n:ident) => {{ {MARKED} struct $n {fields} }} }} make!(Made);"
            ),
            "`net::Made`: it is made by a macro",
        ),
        (
            format!("{MARKED} struct Gated {{ a: u8, b: u64, #[cfg(test)] x: u8, c: u8 }}"),
            "`net::Gated`: it has `cfg` fields",
        ),
        (
            format!("{MARKED} #[cfg_attr(test, layout(same_as = Self))] struct Mirror {fields}"),
            "`net::Mirror`: its `same_as`",
        ),
        (
            format!(
                "{MARKED} #[layout(instances(Three<u64, u8, [u8; 7]>, Three<u8, [u8; 7], u64>, Three<[u8; 7], u64, u8>))] struct Three<A, B, C> {{ a: A, b: B, c: C }}"
            ),
            "want different orders",
        ),
    ];
    let meaning = [
        (
            format!("#[derive(PartialEq, PartialOrd)] {MARKED} struct Rank {fields}"),
            "`net::Rank`: it derives `PartialOrd`",
        ),
        (
            format!("{MARKED} #[derive(core::hash::Hash)] struct Key {fields}"),
            "it derives `core::hash::Hash`",
        ),
        (
            format!("#[cfg_attr(any(), derive(serde::Serialize))] {MARKED} struct Sent {fields}"),
            "it derives `serde::Serialize`",
        ),
        (
            format!("#[cfg_attr(any(), wasm_bindgen)] {MARKED} struct Bound {fields}"),
            "the attribute `wasm_bindgen`",
        ),
        (
            format!("{MARKED} struct Owner {{ a: u8, first: Box<u8>, c: u8, second: String }}"),
            "`net::Owner`: the drop order",
        ),
    ];
    let lines = |cases: &[(String, &str)]| {
        cases.iter().map(|(source, _)| format!("{source}\n")).collect::<String>()
    };
    let project = library(&(lines(&firm) + &lines(&meaning)));
    let before = project.read("src/lib.rs");
    firm.iter()
        .chain(&meaning)
        .fold(project.layout(FIX).succeeds(), |run, (_, reason)| run.reports(reason));
    assert_eq!(project.read("src/lib.rs"), before);

    let run = project.layout(&format!("{FIX} --allow-meaning-change")).succeeds();
    assert_eq!(run.stderr.matches("Reordered").count(), meaning.len());
    let after = project.read("src/lib.rs");
    assert!(
        after.contains(&lines(&firm)) && meaning.iter().all(|(source, _)| !after.contains(source))
    );
}

#[test]
fn files_are_restored_if_the_new_order_does_not_check() {
    for (objection, message) in [
        ("const _: () = assert!(size_of::<Job>() == 24);", "assertion failed"),
        (
            "#[derive(LayoutReport)] #[layout(size = 24)] struct Holder(Job);",
            "it breaks the rule `size = 24`",
        ),
    ] {
        let project = library(&format!("{MARKED} {JOB}{objection}"));
        let before = project.read("src/lib.rs");
        project.layout(FIX).fails().reports("the files were restored").reports(message);
        assert_eq!(project.read("src/lib.rs"), before);
    }
}
