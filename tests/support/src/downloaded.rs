//! Real crates, as Cargo downloaded them at the versions in the lock file.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Project, Run, repository};

/// That of its latest release.
pub fn directory(name: &str) -> PathBuf {
    releases(name).pop().unwrap()
}

/// In Cargo's order, which has the oldest first.
fn releases(name: &str) -> Vec<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    let run = Run::of(cargo.args(["metadata", "--format-version=1"]).current_dir(repository()))
        .succeeds();
    let metadata: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    let packages = metadata["packages"].as_array().unwrap().iter();
    let manifests =
        packages.filter(|package| package["name"] == name).map(|package| &package["manifest_path"]);
    manifests.map(|manifest| Path::new(manifest.as_str().unwrap()).with_file_name("")).collect()
}

/// A copy to work in, with a target directory of its own.
pub fn project(name: &str) -> Project {
    let mut project = Project::empty();
    unpack(&directory(name), &project);
    project.build_apart();
    project
}

/// The same in a repository whose one commit has the release before.
pub fn project_with_history(name: &str) -> Project {
    let mut project = Project::empty();
    let [before, latest] = &*releases(name) else { panic!("the lock must have two of {name}") };
    unpack(before, &project);
    project.write(".gitignore", "target\nCargo.lock");
    project.commit();
    fs::remove_dir_all(project.path("src")).unwrap();
    unpack(latest, &project);
    project.build_apart();
    project
}

fn unpack(release: &Path, project: &Project) {
    copy_tree(release, project.root());
    fs::copy(repository().join("Cargo.lock"), project.path("Cargo.lock")).unwrap();
    let manifest = project.read("Cargo.toml");
    let needed = manifest
        .split("\n[")
        .filter(|table| !table.lines().take(1).any(|header| header.contains("dev-dependencies")));
    project.write("Cargo.toml", &needed.collect::<Vec<_>>().join("\n["));
}

pub fn copy_tree(from: &Path, to: &Path) {
    if from.is_file() {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
    } else {
        for entry in from.read_dir().unwrap().flatten() {
            copy_tree(&entry.path(), &to.join(entry.file_name()));
        }
    }
}
