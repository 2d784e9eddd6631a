//! What only the compiler can say of a library's public items, once a header has shown which matter:
//! the values of constants, and whether a type that a macro made has a `repr`.

mod questions;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use cargo_metadata::diagnostic::Diagnostic;

use self::questions::{LineValue, Questions, SENTINEL_CONSTANT, SENTINEL_TYPES, VALUE};
use super::all_types::index;
use super::cargo::Build;
use super::cargo::wrapper::probe;
use super::debug_info::{self, Binary, Extras};
use super::source::Index;
use crate::model::{Constant, ConstantName, Crate, Layer, Types};

/// What rustc's lint says of a type without a `repr`.
const UNDEFINED: [&str; 2] = ["has unspecified layout", "has no representation hint"];

pub struct Library {
    pub krate: Crate,
    index: Index,
}

#[derive(Default)]
pub struct Answers {
    pub constants: Vec<Constant>,
    /// The constants that are private, or that are no integer.
    pub unread: BTreeSet<String>,
    /// The types without a `repr`, by as much of their paths as rustc needs to tell them apart.
    pub without_repr: BTreeSet<String>,
    /// The names of the types that have a `repr`, as has all that they hold or point to.
    pub wholly_defined: BTreeSet<String>,
}

impl Library {
    /// The selected ones. They know nothing unless the build has debug info.
    pub fn all(build: &Build, target: &str) -> Result<Vec<Library>> {
        let units = build.units[target].iter();
        let libraries = units
            .filter(|unit| unit.is_selected && unit.krate.is_library() && !unit.findings.as_test);
        libraries
            .map(|unit| Ok(Library { krate: unit.krate.clone(), index: index(unit)? }))
            .collect()
    }

    /// Its source, from the workspace's root.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.index.files.keys().map(AsRef::as_ref)
    }

    /// The library needn't have what the names say.
    pub fn ask<'a>(
        &self,
        constants: impl Iterator<Item = &'a ConstantName>,
        types: impl Iterator<Item = &'a str>,
    ) -> Result<Answers> {
        let Some(probe) = &self.index.probe else { return Ok(Answers::default()) };
        let metadata = fs::read(&probe.metadata)?;
        let written: HashSet<_> =
            self.index.bodies.iter().filter_map(|path| path.rsplit("::").next()).collect();
        let mut words: HashSet<_> = probe::identifiers(&metadata).collect();
        words.extend(probe::PREDEFINED_SYMBOLS.split_whitespace());
        words
            .extend(written.iter().copied().chain(self.index.own_words.iter().map(String::as_str)));
        let likely: BTreeSet<_> = constants.filter(|name| words.contains(&*name.name)).collect();
        let mut questions = Questions::new(&probe.modules, likely.iter().copied(), types);
        if questions.is_empty() {
            return Ok(Answers::default());
        }
        let scratch = tempfile::tempdir()?;
        let file = scratch.path().join("questions.rs");
        let object = scratch.path().join("answers.o");
        let warnings = loop {
            fs::write(&file, questions.source())?;
            let said = probe::compile(probe, &file, &object, &["improper_ctypes"])?;
            let Some(first) = said.errors.first() else { break said.warnings };
            ensure!(
                questions.learn(&said.errors),
                "the compiler couldn't give the constants of `{}`: {}",
                self.krate.package,
                first.message
            );
        };
        let values = values(&object)?;
        ensure!(
            values.contains(&SENTINEL_CONSTANT),
            "the constants of `{}` can't be read: rustc's debug info doesn't have const arguments in decimal",
            self.krate.package
        );
        let mut without_repr: BTreeSet<_> = warnings.iter().filter_map(without_repr).collect();
        ensure!(
            SENTINEL_TYPES.iter().all(|&sentinel| without_repr.remove(sentinel)),
            "the `repr`s in `{}` can't be checked: rustc's `improper_ctypes` didn't report a type without one in the expected wording",
            self.krate.package
        );
        let constants = questions.constants(values);
        let read: HashSet<_> = constants.iter().map(|constant| &*constant.name.name).collect();
        let private = likely.iter().map(|name| &name.name);
        let private =
            private.filter(|name| written.contains(name.as_str()) && !read.contains(name.as_str()));
        Ok(Answers {
            unread: private.cloned().chain(questions.unreadable()).collect(),
            without_repr,
            wholly_defined: questions.types_without(&warnings),
            constants,
        })
    }
}

/// Each line's number and value, from the arguments of the types that the source names.
fn values(object: &Path) -> Result<Vec<LineValue>> {
    let mut types = Types::default();
    debug_info::read(&[Binary::read(object)?], &mut types, Extras::default())?;
    let value = |name: &str| match Layer::of(name) {
        Layer::Named { bare: VALUE, arguments, .. } => {
            let line = arguments.first()?.parse().ok()?;
            Some(LineValue { line, value: arguments.get(1)?.parse().ok()? })
        }
        _ => None,
    };
    Ok(types.iter().filter_map(|(_, def)| value(def.name.full())).collect())
}

fn without_repr(warning: &Diagnostic) -> Option<String> {
    let is_undefined =
        |note: &Diagnostic| UNDEFINED.iter().any(|words| note.message.contains(words));
    let name = warning.message.split("uses type `").nth(1)?.split(['`', '<']).next()?;
    warning.children.iter().any(is_undefined).then(|| name.to_owned())
}
