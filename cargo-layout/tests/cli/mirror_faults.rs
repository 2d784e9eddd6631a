//! `check --header` on real bindings: untouched, and with faults planted in them.

#![cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]

use test_support::{Project, Run, downloaded, faults};

use crate::CargoLayout;

const LIBGIT2: &str = "check --lib --header all.h --c-flag=-Ilibgit2/include";

/// The Rust types that a run's errors are about.
fn blamed(run: &Run) -> Vec<&str> {
    let mut names: Vec<_> = run
        .stdout
        .lines()
        .filter_map(|line| line.strip_prefix("error[c_header]: `")?.split('`').next())
        .collect();
    names.sort_unstable();
    names
}

fn without_build_script(name: &str) -> Project {
    let project = downloaded::project(name);
    project.write("build.rs", "fn main() {}");
    project
}

#[test]
#[ignore = "builds real crates"]
fn untouched_bindings_raise_no_false_alarm() {
    for (name, header, compared) in [
        ("libz-sys", "src/zlib/zlib.h", "compared 2 pairs"),
        ("lzma-sys", "xz-5.2/src/liblzma/api/lzma.h", "compared 7 pairs of types and 28 constants"),
    ] {
        let run = without_build_script(name).layout(&format!("check --lib --header {header}"));
        run.succeeds().reports(compared).omits("no C type").omits("only by offset");
    }
}

#[test]
#[ignore = "builds real crates"]
fn libc_differs_from_glibc_only_where_it_really_does() {
    let headers = "dirent fcntl glob grp ifaddrs net/if netdb netinet/in poll pthread pwd sched signal spawn \
                   sys/epoll sys/resource sys/socket sys/stat sys/statvfs sys/un termios time";
    let includes: String =
        headers.split_whitespace().map(|name| format!("#include <{name}.h>\n")).collect();
    let project = downloaded::project("libc");
    project.write("all.h", &includes);
    let run = project.layout("check --lib --header all.h --c-flag=-D_GNU_SOURCE").fails();
    // Its bits are `unsigned long` in libc, and `long` in glibc.
    assert_eq!(blamed(&run), ["fd_set"]);
}

#[test]
#[ignore = "builds real crates"]
fn each_fault_in_libgit2_sys_gives_one_error() {
    let project = faults::libgit2_sys();
    assert_eq!(
        blamed(&project.layout(LIBGIT2).fails()),
        ["git_rebase_options", "git_remote_callbacks"]
    );
    faults::MENDS.iter().for_each(|(from, to)| project.edit("lib.rs", from, to));
    project.layout(LIBGIT2).succeeds().omits("no C type").omits("only by offset");
    for fault in faults::plant(&project.read("lib.rs"), 25, 3) {
        project.write("lib.rs", &fault.source);
        let run = project.layout(LIBGIT2);
        let is_caught = match *blamed(&run) {
            [only] => only == fault.item || only.starts_with("GIT_"),
            _ => false,
        };
        assert!(is_caught, "{} in {}\n{}{}", fault.kind, fault.item, run.stdout, run.stderr);
    }
}
