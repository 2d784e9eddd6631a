//! The paths that are shown for source files.

use std::path::{Component, Path, PathBuf};

use cargo_metadata::semver::Version;

/// A path from the workspace's root, or from the directory of a package that Cargo has downloaded.
pub fn portable(file: &Path, root: &Path) -> PathBuf {
    // Only the file system can take out a `..`, as it may follow a link.
    let goes_up = file.components().any(|part| part == Component::ParentDir);
    let real = goes_up.then(|| dunce::canonicalize(root.join(file)).ok()).flatten();
    let file = real.as_deref().unwrap_or(file);
    let mut starts = [root].into_iter().chain(file.ancestors().find(is_download));
    starts.find_map(|start| file.strip_prefix(start).ok()).unwrap_or(file).components().collect()
}

/// Whether it is the directory that has a registry's packages.
fn is_download(directory: &&Path) -> bool {
    directory.parent().is_some_and(|all| all.ends_with("registry/src"))
}

/// Returns the part of `file` that is the same on every machine. `out_dirs` are those of the build scripts.
pub fn shareable(file: &Path, out_dirs: &[PathBuf]) -> PathBuf {
    let within = |start: Option<&Path>| file.strip_prefix(start?).ok();
    if let Some(generated) = out_dirs.iter().find_map(|out_dir| within(Some(out_dir))) {
        return Path::new("OUT_DIR").join(generated);
    }
    let is_top = |directory: &&Path| directory.ends_with("src") || directory.ends_with("include");
    let top = file.ancestors().find(is_top).unwrap_or(file).parent();
    let start = file.ancestors().find(is_download).or(top).filter(|_| file.has_root());
    within(start).unwrap_or(file).to_owned()
}

/// The crate of the package that Cargo downloaded this path with, as far as its directory's name tells.
pub fn downloaded_package(path: &Path) -> Option<String> {
    let is_package = |directory: &&Path| {
        let mut above = directory.ancestors();
        above.nth(1).is_some_and(|all| all.ends_with("git/checkouts") || all.ends_with("rust/deps"))
            || above.next().is_some_and(|all| all.ends_with("registry/src"))
    };
    let name = path.ancestors().find(is_package)?.file_name()?.to_str()?;
    // A version follows the name, or for a Git repository a hash.
    let is_version = |&(at, _): &(usize, &str)| Version::parse(&name[at + 1..]).is_ok();
    let (end, _) = name.match_indices('-').find(is_version).or(name.rmatch_indices('-').next())?;
    Some(name[..end].replace('-', "_"))
}

/// Whether `manifest` is in `cargo_home`, in a directory that `downloaded_package` doesn't recognise.
pub fn is_unrecognized_download(manifest: &Path, cargo_home: &Path) -> bool {
    manifest.starts_with(cargo_home) && downloaded_package(manifest).is_none()
}

#[test]
fn another_layout_of_cargo_home_is_detected() {
    let is_detected = |path: &str| is_unrecognized_download(Path::new(path), Path::new("/c"));
    assert!(is_detected("/c/cache/sources/md-5-0.10.6/Cargo.toml"));
    assert!(!is_detected("/c/registry/src/index/md-5-0.10.6/Cargo.toml"));
    assert!(!is_detected("/home/app/vendor/md-5/Cargo.toml"));
}

#[test]
fn a_download_is_known_by_its_directory() {
    let of = |path: &str| downloaded_package(Path::new(path));
    assert_eq!(of("/c/registry/src/index/md-5-0.10.6-rc-1/src/lib.rs").unwrap(), "md_5");
    assert_eq!(of("/c/git/checkouts/tokio-util-3fa1/9b2c/src").unwrap(), "tokio_util");
    assert_eq!(of("/home/net-1.0.0/src/lib.rs"), None);
}

#[test]
fn a_shared_path_has_nothing_of_one_machine() {
    for (path, shared) in [
        ("net/src/lib.rs", "net/src/lib.rs"),
        ("/home/app/src/db/mod.rs", "src/db/mod.rs"),
        ("/usr/include/sys/stat.h", "include/sys/stat.h"),
        ("/home/api.h", "api.h"),
        ("/c/registry/src/index/md-5-0.10.6/src/lib.rs", "md-5-0.10.6/src/lib.rs"),
        ("target/debug/build/sys/3fa1/out/bindings.rs", "OUT_DIR/bindings.rs"),
    ] {
        assert_eq!(
            shareable(Path::new(path), &["target/debug/build/sys/3fa1/out".into()]),
            Path::new(shared)
        );
    }
}
