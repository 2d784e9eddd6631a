//! Mirrors of the `libc` crate's structs, whole and with each field broken in turn.

#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]

use test_support::Project;

/// The repr, the other type, and the fields.
const MIRRORS: [(&str, &str, &[&str]); 4] = [
    ("C", "libc::pollfd", &["fd: i32", "#[layout(same_as = events)] wanted: i16", "revents: i16"]),
    ("C, packed", "libc::epoll_event", &["events: u32", "#[layout(same_as = u64)] data: u64"]),
    (
        "C",
        "libc::inotify_event",
        &["wd: i32", "mask: u32", "cookie: u32", "len: u32", "#[layout(same_as = _)] name: [u8]"],
    ),
    (
        "C",
        "libc::stat { .. }",
        &[
            "st_dev: u64",
            "st_ino: u64",
            "st_nlink: u64",
            "st_mode: u32",
            "st_uid: u32",
            "st_gid: u32",
            "#[layout(same_as = _)] _pad: i32",
            "st_rdev: u64",
            "st_size: i64",
            "st_blksize: i64",
            "st_blocks: i64",
            "st_atime: i64",
            "st_atime_nsec: i64",
            "st_mtime: i64",
            "st_mtime_nsec: i64",
            "st_ctime: i64",
            "st_ctime_nsec: i64",
            "#[layout(same_as = _)] _unused: [i64; 3]",
        ],
    ),
];

#[test]
fn right_mirrors_pass_and_each_broken_one_fails() {
    let mut cases = Vec::new();
    for (repr, other, fields) in MIRRORS {
        let whole: Vec<_> = fields.iter().map(|&field| field.to_owned()).collect();
        let mut variants = vec![(true, whole.clone())];
        let sized = whole.iter().filter(|field| !field.ends_with("[u8]")).count();
        for index in 0..sized {
            let [mut dropped, mut widened, mut swapped] =
                [whole.clone(), whole.clone(), whole.clone()];
            dropped.remove(index);
            let (name, ty) = whole[index].rsplit_once(": ").unwrap();
            widened[index] = format!("{name}: [{ty}; 2]");
            swapped.swap(index, (index + 1) % sized);
            variants.extend([(false, dropped), (false, widened), (false, swapped)]);
        }
        cases.extend(variants.into_iter().map(|(is_right, fields)| {
            let attributes = format!("#[derive(layout_report::LayoutReport)] #[repr({repr})] #[layout(same_as = {other})]");
            (is_right, format!("const _: () = {{ {attributes} struct Mirror {{ {} }} }};\n", fields.join(", ")))
        }));
    }
    let project = Project::new(
        "mirrors",
        "src/lib.rs",
        &cases.iter().map(|(_, line)| &**line).collect::<String>(),
    );
    project.write("Cargo.toml", &Project::manifest("mirrors", "libc = \"0.2\""));
    let errors = project.cargo("check --message-format short").fails().stderr;
    for (line, (is_right, source)) in (1..).zip(&cases) {
        let here = errors.lines().filter(|error| {
            error.starts_with(&format!("src/lib.rs:{line}:")) && error.contains("error")
        });
        assert_eq!(here.count(), usize::from(!is_right), "{source}{errors}");
    }
}
