//! The text of `layout.lock`. `docs/ci.md` describes it, and every release reads every version.

use std::collections::BTreeMap;
use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, Formatted};

use crate::files;
use crate::model::{Crate, Key, LOCK_FILE, Lock, Stored, Version};

const PREAMBLE: &str =
    "# Written by `cargo layout lock`, and checked by `cargo layout lock --check`.";
const RECOVERY: &str = "restore it from version control, or delete it and run `cargo layout lock`";

type By<T> = BTreeMap<String, T>;

#[derive(Deserialize)]
struct Header {
    version: i64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Version,
    /// By target, package, crate and path.
    #[serde(default)]
    layouts: By<By<By<By<Stored>>>>,
}

/// Why the lock can't be read.
#[derive(Debug)]
pub struct Unusable(anyhow::Error);

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Unusable {}

/// The lock in this directory, if there is one.
pub fn read(root: &Path) -> Result<Option<Lock>, Unusable> {
    match std::fs::read_to_string(root.join(LOCK_FILE)) {
        Ok(text) => parse(&text).map(Some).map_err(Unusable),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Unusable(anyhow!("couldn't read {LOCK_FILE}: {error}"))),
    }
}

pub fn write(root: &Path, lock: &Lock) -> Result<()> {
    files::replace(&root.join(LOCK_FILE), &print(lock)?).map(drop)
}

pub fn parse(text: &str) -> Result<Lock> {
    let text = files::normalised(text);
    ensure!(
        !text.lines().any(|line| line.starts_with("<<<<<<<")),
        "{LOCK_FILE} holds a merge conflict; keep either side, then run `cargo layout lock`"
    );
    // A later version may not be TOML beyond this line.
    let version_line = text.lines().find(|line| line.starts_with("version")).unwrap_or_default();
    if let Ok(Header { version }) = toml_edit::de::from_str(version_line) {
        let newest = i64::from(Version::default());
        ensure!(
            version <= newest,
            "{LOCK_FILE} is version {version}, and this cargo-layout reads up to {newest}; upgrade cargo-layout"
        );
    }
    let file: File = toml_edit::de::from_str(&text).map_err(|error| {
        anyhow!("{LOCK_FILE} is damaged; {RECOVERY}\n{}", error.to_string().trim_end())
    })?;
    let mut lock = Lock::new();
    for (target, packages) in file.layouts {
        for (package, crates) in packages {
            for (name, types) in crates {
                let krate = Crate { package: package.clone(), name };
                for (path, stored) in types {
                    let version = stored.version.min(file.version);
                    lock.insert(
                        Key { target: target.clone(), krate: krate.clone(), path },
                        Stored { version, ..stored },
                    );
                }
            }
        }
    }
    Ok(lock)
}

pub fn print(lock: &Lock) -> Result<String> {
    let mut text = format!("{PREAMBLE}\nversion = {}\n", i64::from(Version::default()));
    for (Key { target, krate, path }, stored) in lock {
        let key = [target, &krate.package, &krate.name, path].map(|part| quoted(part)).join(".");
        text += &table(&key, stored)?;
        for (name, held) in &stored.holds {
            text += &table(&format!("{key}.holds.{}", quoted(name)), held)?;
        }
    }
    Ok(text)
}

fn table(key: &str, contents: &impl Serialize) -> Result<String> {
    let mut document = toml_edit::ser::to_document(contents)?;
    Style.visit_document_mut(&mut document);
    Ok(format!("\n[layouts.{key}]\n{document}"))
}

/// A JSON string is also a TOML string, and is always on one line in double quotes.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Puts each field and variant on a line of its own, so that a diff shows just what moved.
struct Style;

impl VisitMut for Style {
    fn visit_array_mut(&mut self, array: &mut Array) {
        visit_mut::visit_array_mut(self, array);
        if array.iter().all(toml_edit::Value::is_inline_table) {
            array.iter_mut().for_each(|item| item.decor_mut().set_prefix("\n    "));
            array.set_trailing_comma(true);
            array.set_trailing("\n");
        }
    }

    fn visit_string_mut(&mut self, string: &mut Formatted<String>) {
        if let Ok(toml_edit::Value::String(restyled)) = quoted(string.value()).parse() {
            *string = restyled;
        }
    }
}
