//! Which C compiler runs, for which target, and with whose headers.

use test_support::{Project, Run};

use crate::{C_COMPILERS, CargoLayout};

fn with_header() -> Project {
    let project = Project::empty();
    project.write(
        "api.h",
        "#include <stdint.h>\nstruct node { uint8_t tag; void *next; }; enum mode { OFF, ON }; enum flags { HIGH = 0x80000000u };",
    );
    project
}

#[test]
#[ignore = "needs clang"]
fn clang_serves_a_target_that_has_no_compiler_of_its_own() {
    let project = with_header();
    for (target, node, mode) in [
        ("thumbv7em-none-eabi", 8, 1),
        ("armv7a-nuttx-eabi", 8, 1),
        ("riscv32imac-unknown-none-elf", 8, 4),
        ("aarch64-unknown-linux-musl", 16, 4),
        ("aarch64-apple-ios", 16, 4),
        ("x86_64-apple-darwin", 16, 4),
        ("x86_64-unknown-freebsd", 16, 4),
        ("powerpc-unknown-linux-gnu", 8, 4),
    ] {
        project
            .layout(&format!("--header api.h --target {target} node mode flags"))
            .succeeds()
            .prints(&format!("node: size {node},"))
            .prints(&format!("mode: size {mode},"))
            .prints("`HIGH` = 2147483648");
    }
}

#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
#[test]
#[ignore = "needs gcc and clang"]
fn the_hosts_figures_never_get_another_targets_name() {
    let project = with_header();
    let run = |compiler: &str, arguments: &str| {
        Run::of(project.layout_command(arguments).env("CC", compiler))
    };
    for target in [
        "x86_64-unknown-freebsd",
        "x86_64-linux-android",
        "x86_64-unknown-linux-musl",
        "x86_64-unknown-linux-none",
        "x86_64-unknown-none",
    ] {
        run("gcc", &format!("--header api.h --target {target}"))
            .fails()
            .reports(&format!("doesn't compile for {target}"));
        run("clang", &format!("--header sys/stat.h stat --target {target}"))
            .fails()
            .reports("--sysroot");
    }
    run("gcc", "--header api.h --c-flag=-m32 --c-flag=-ffreestanding")
        .fails()
        .reports("doesn't compile for");

    project.write("root/usr/include/sys/stat.h", "struct stat { char only; };");
    run(
        "clang",
        "--header sys/stat.h stat --target x86_64-unknown-freebsd --c-flag=--sysroot=root",
    )
    .succeeds()
    .prints("stat: size 1,");
    project.write("slip.h", "#include <sys/stat.h>\nstruct slip { unknown_t x; };");
    run("clang", "--header slip.h --target x86_64-unknown-freebsd --c-flag=--sysroot=root")
        .fails()
        .reports("unknown type name 'unknown_t'");
}

#[test]
#[ignore = "needs gcc and clang"]
fn flags_for_debug_info_change_nothing() {
    let project = with_header();
    for compiler in C_COMPILERS {
        let listing = |flags: &str| {
            let mut command = project.layout_command("--header api.h --expand");
            Run::of(command.env("CC", compiler).env("CFLAGS", flags)).succeeds().stdout
        };
        let plain = listing("");
        assert!(plain.contains("node: size 16, alignment 8"));
        for flags in [
            "-gsplit-dwarf",
            "-gdwarf64",
            "-gdwarf-2",
            "-g1 -gz",
            "-ffile-prefix-map=/=/elsewhere/",
            "-flto -MMD -MF deps",
        ] {
            assert_eq!(listing(flags), plain, "{compiler} {flags}");
        }
    }
}
