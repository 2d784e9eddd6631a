//! The probe's source, and what each failure of it teaches.
//!
//! Stable rustc lists no crate's items, so names are tried. Each has a stand-in, which a glob import
//! of the library hides where the library has the name. A name that is no plain type fails on a line
//! of its own, and the next round goes without it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use cargo_metadata::diagnostic::Diagnostic;

use super::{Module, can_be_named, has_code, import, is_ambiguous, line_of};
use crate::facts::source::Exports;

/// Modules may export each other without end. This many are found beyond those in the source.
pub const MAX_DISCOVERIES: usize = 1000;
const MAX_REPEATS_IN_PATH: usize = 3;
const NAMES_PER_FUNCTION: usize = 64;
const FOUND_NO_TYPE: &str = "E0573";
const LACKS_ARGUMENTS: &str = "E0107";
const FOUND_TRAIT: &str = "E0782";
/// A glob import of something that is no public module or enum.
const UNRESOLVED_IMPORT: [&str; 3] = ["E0432", "E0433", "E0603"];
/// A re-export of an unstable item, or a type alias for an ill-formed type.
const UNUSABLE_TYPE: [&str; 5] = ["E0658", "E0038", "E0080", "E0271", "E0277"];

/// As a field, an enum shows its `repr(align)`. A pointer shows that a struct is unsized.
const PRELUDE: &str = "#![no_std] #![recursion_limit = \"65536\"] \
                       pub struct Holder<T: ?Sized>(T); type StandIn = (); \
                       type Try<T> = fn(*const T, *const Holder<T>);";

/// How a name is tried.
#[derive(Clone, Copy, PartialEq)]
enum Trial {
    /// In all modules at once, which serves while it means one thing.
    Together,
    /// In each module, as it means several things.
    Apart,
    /// In each module, until one path is found to the one module that it means.
    Seeking,
    /// That path is known. A module that is found later may still give it a second meaning.
    Watched,
}

/// What one line of the probe tries.
#[derive(Clone)]
pub enum Line {
    Import(Module),
    Name { name: String, within: Option<Module> },
}

pub struct Guesses<'a> {
    exports: &'a Exports,
    pub modules: BTreeSet<Module>,
    names: BTreeMap<String, Trial>,
    refuted: HashSet<(Module, String)>,
    discoveries: usize,
    pub generics: BTreeSet<String>,
    pub has_given_up: bool,
}

/// The text so far, and what each of its lines after the first tries.
struct Source {
    text: String,
    lines: Vec<Line>,
}

/// Whether the message speaks of this kind of item.
fn speaks_of(error: &Diagnostic, kind: &str) -> bool {
    error.message.contains(&format!(" {kind} `"))
}

/// Whether `error` is one of those that the probe provokes, in wording that it can interpret.
fn is_expected(error: &Diagnostic) -> bool {
    let mentions_any = |kinds: &[&str]| kinds.iter().any(|kind| speaks_of(error, kind));
    match error.code.as_ref().map(|code| &*code.code) {
        Some(FOUND_NO_TYPE) => mentions_any(&["module", "crate", "variant"]),
        Some(LACKS_ARGUMENTS) => mentions_any(&["struct", "enum", "union", "type alias", "trait"]),
        Some(FOUND_TRAIT) => true,
        Some(code) => {
            UNRESOLVED_IMPORT.contains(&code)
                || UNUSABLE_TYPE.contains(&code)
                || is_ambiguous(error)
        }
        None => false,
    }
}

impl<'a> Guesses<'a> {
    pub fn new(exports: &'a Exports, in_metadata: impl Iterator<Item = &'a str>) -> Guesses<'a> {
        let unexplained = in_metadata.filter(|word| !exports.declared.contains_key(*word));
        let words =
            BTreeSet::from_iter(exports.likely.iter().map(String::as_str).chain(unexplained));
        // Trying a name together that the source gives another meaning would only cost a round.
        let trial = |name: &str| match exports.declared.get(name).map(Vec::as_slice) {
            None => Trial::Together,
            Some([only]) if only.is_likely => Trial::Together,
            Some(_) => Trial::Apart,
        };
        let names = words.into_iter().filter(|word| can_be_named(word));
        Guesses {
            exports,
            modules: exports.modules.clone(),
            names: names.map(|name| (name.to_owned(), trial(name))).collect(),
            refuted: HashSet::new(),
            discoveries: 0,
            generics: BTreeSet::new(),
            has_given_up: false,
        }
    }

    fn tried(&self, trials: &[Trial]) -> Vec<&String> {
        self.names
            .iter()
            .filter(|(_, trial)| trials.contains(trial))
            .map(|(name, _)| name)
            .collect()
    }

    /// Returns the probe's source, which also uses a struct named `sentinel`, and what each line tries.
    pub fn source(&self, sentinel: &str) -> (String, Vec<Line>) {
        let text = format!(
            "{PRELUDE} pub struct {sentinel}(u8); \
             #[unsafe(no_mangle)] fn __sentinel(_: {sentinel}) {{}} mod trials {{"
        );
        let mut source = Source { text, lines: Vec::new() };
        for name in self.tried(&[Trial::Together, Trial::Apart, Trial::Seeking]) {
            let _ = write!(source.text, "use crate::StandIn as r#{name};");
        }
        source.text += "const _: () = {";
        self.modules.iter().for_each(|module| source.import(module));
        source.try_names(&self.tried(&[Trial::Together]), None);
        for name in self.tried(&[Trial::Watched]) {
            source.add(
                format!("const _: () = {{ use r#{name}::*; }};"),
                Line::Name { name: name.clone(), within: None },
            );
        }
        source.text += "};";

        let apart = self.tried(&[Trial::Apart, Trial::Seeking]);
        for module in self.modules.iter().filter(|_| !apart.is_empty()) {
            let mut names = apart.clone();
            names.retain(|&name| {
                !self.exports.rules_out(module, name)
                    && !self.refuted.contains(&(module.clone(), name.clone()))
            });
            source.text += "const _: () = {";
            source.import(module);
            source.try_names(&names, Some(module));
            source.text += "};";
        }
        (source.text + "}", source.lines)
    }

    /// Removes the candidates that `errors` reject. Fails on an error that shows neither that a name is
    /// something other than a plain type, nor that a module isn't public.
    pub fn learn(&mut self, errors: &[Diagnostic], lines: &[Line]) -> Result<()> {
        let mut failed = HashSet::new();
        // Only a line's first error counts, and an ambiguous name may also have the error of one meaning.
        let (ambiguities, others): (Vec<_>, Vec<_>) =
            errors.iter().partition(|error| is_ambiguous(error));
        for error in ambiguities.into_iter().chain(others) {
            let Some(index) = line_of(error) else { continue };
            match lines.get(index).filter(|_| failed.insert(index)).cloned() {
                Some(_) if !is_expected(error) => bail!("{}", error.message),
                Some(Line::Import(module)) => {
                    ensure!(!module.is_empty(), "{}", error.message);
                    self.modules.remove(&module);
                }
                Some(Line::Name { name, within }) => self.refute(name, within, error),
                None => {}
            }
        }
        match errors.first().filter(|_| failed.is_empty()) {
            Some(error) => bail!("{}", error.message),
            None => Ok(()),
        }
    }

    fn refute(&mut self, name: String, within: Option<Module>, error: &Diagnostic) {
        log::trace!("the probe skipped `{name}`: {}", error.message);
        let is_module = has_code(error, FOUND_NO_TYPE) && speaks_of(error, "module");
        let is_record = ["struct", "enum", "union"].iter().any(|kind| speaks_of(error, kind));
        if has_code(error, LACKS_ARGUMENTS) && is_record {
            self.generics.insert(name.clone());
        }
        let Some(trial) = self.names.get_mut(&name) else { return };
        match (within, *trial) {
            (None, _) if is_ambiguous(error) => *trial = Trial::Apart,
            // rustc reports no ambiguity between a variant and a type.
            (None, Trial::Together) if speaks_of(error, "variant") => *trial = Trial::Apart,
            (None, Trial::Together) if is_module => *trial = Trial::Seeking,
            (None, _) => drop(self.names.remove(&name)),
            (Some(_), Trial::Watched) => {}
            (Some(outer), tried_as) => {
                if is_module && tried_as == Trial::Seeking {
                    *trial = Trial::Watched;
                }
                if is_module {
                    self.discover([&*outer, std::slice::from_ref(&name)].concat());
                }
                self.refuted.insert((outer, name));
            }
        }
    }

    fn discover(&mut self, module: Module) {
        let repeats = module.iter().filter(|&name| Some(name) == module.last()).count();
        if self.discoveries == MAX_DISCOVERIES {
            self.has_given_up = true;
        } else if repeats <= MAX_REPEATS_IN_PATH && self.modules.insert(module) {
            self.discoveries += 1;
        }
    }
}

impl Source {
    fn add(&mut self, text: String, line: Line) {
        self.text.extend(["\n", &text]);
        self.lines.push(line);
    }

    fn import(&mut self, module: &Module) {
        self.add(import(module), Line::Import(module.clone()));
    }

    fn try_names(&mut self, names: &[&String], within: Option<&Module>) {
        for names in names.chunks(NAMES_PER_FUNCTION) {
            let _ = write!(self.text, "#[unsafe(no_mangle)] fn __try_{}(_: fn(", self.lines.len());
            for &name in names {
                let line = Line::Name { name: name.clone(), within: within.cloned() };
                self.add(format!("crate::Try<r#{name}>,"), line);
            }
            self.text += ")) {}";
        }
    }
}
