//! The source that asks about a library's constants and types, and what each failure of it teaches.
//!
//! As in the probe for unused types, each name has a stand-in, which a glob import of the library
//! hides where the library has the name. Each question has a line of its own.

use std::collections::{BTreeSet, HashMap};

use cargo_metadata::diagnostic::Diagnostic;

use crate::facts::cargo::wrapper::probe::{
    Module, can_be_named, has_code, import, is_ambiguous, line_of,
};
use crate::model::{Constant, ConstantName};

/// The type whose arguments are a line's number and a constant's value.
pub const VALUE: &str = "Value";
/// A struct and an enum without a `repr`, which rustc's lint must report in every run.
pub const SENTINEL_TYPES: [&str; 2] = ["LayoutSentinelStruct", "LayoutSentinelEnum"];
/// A constant that must be readable in every run.
pub const SENTINEL_CONSTANT: LineValue = LineValue { line: u16::MAX as usize, value: -1 << 100 };
/// The value of a stand-in.
const ABSENT: i128 = i128::MIN;
const NO_SUCH_ITEM: &str = "E0599";
/// How to get at an integer: as it is, in a newtype, and in a type from bitflags.
const ACCESSORS: [&str; 3] = ["", ".0", ".bits()"];

/// The value of the constant on one line of the source.
#[derive(Clone, Copy, PartialEq)]
pub struct LineValue {
    pub line: usize,
    pub value: i128,
}

#[derive(Clone)]
enum Subject<'a> {
    /// With an index into `ACCESSORS`.
    Constant(&'a ConstantName, usize),
    Type(&'a str),
}

#[derive(Clone)]
struct Question<'a> {
    /// `None` for all modules at once, which serves while the name means one thing.
    within: Option<&'a Module>,
    subject: Subject<'a>,
}

pub struct Questions<'a> {
    modules: &'a BTreeSet<Module>,
    /// Sorted by module. The first is on line 2.
    open: Vec<Question<'a>>,
    unreadable: Vec<&'a ConstantName>,
}

impl<'a> Questions<'a> {
    pub fn new<'n: 'a>(
        modules: &'a BTreeSet<Module>,
        constants: impl Iterator<Item = &'n ConstantName>,
        types: impl Iterator<Item = &'n str>,
    ) -> Questions<'a> {
        let constants = constants.filter(|name| can_be_named(&name.name));
        let constants = constants.map(|name| Subject::Constant(name, 0));
        let types = types.filter(|name| can_be_named(name)).map(Subject::Type);
        let open = constants.chain(types).map(|subject| Question { within: None, subject });
        Questions { modules, open: open.collect(), unreadable: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn source(&self) -> String {
        let stand_ins = self.open.iter().map(|question| match question.subject {
            Subject::Constant(ConstantName { owner: None, name }, _) => {
                format!("const r#{name}: i128 = {ABSENT};")
            }
            Subject::Constant(ConstantName { owner: Some(name), .. }, _) => {
                format!("type r#{name} = u8;")
            }
            Subject::Type(name) => format!("type r#{name} = u8;"),
        });
        let stand_ins: String = BTreeSet::from_iter(stand_ins).into_iter().collect();
        let [struct_name, enum_name] = SENTINEL_TYPES;
        let LineValue { line, value } = SENTINEL_CONSTANT;
        let sentinels = format!(
            "pub struct {struct_name}(u8, u16); pub enum {enum_name} {{ A(u8), B(u16) }} \
             unsafe extern \"C\" {{ fn __struct(_: *const {struct_name}); fn __enum(_: *const {enum_name}); }} \
             #[unsafe(no_mangle)] fn __constant(_: {VALUE}<{line}, {{ {value} }}>) {{}}"
        );
        let mut text = format!(
            "#![no_std] pub struct {VALUE}<const LINE: usize, const OF: i128>; {sentinels} mod questions {{ {stand_ins}"
        );
        let lines: Vec<_> = self.open.iter().enumerate().collect();
        for scope in lines.chunk_by(|(_, a), (_, b)| a.within == b.within) {
            text += "const _: () = {";
            for module in self
                .modules
                .iter()
                .filter(|module| scope[0].1.within.is_none_or(|only| only == *module))
            {
                text += &import(module);
            }
            text.extend(scope.iter().map(|(line, question)| item(*line, &question.subject)));
            text += "};";
        }
        text + "}"
    }

    /// Says whether any error was on a line that the next round won't have.
    pub fn learn(&mut self, errors: &[Diagnostic]) -> bool {
        let failed: HashMap<_, _> =
            errors.iter().rev().filter_map(|error| Some((line_of(error)?, error))).collect();
        let asked = std::mem::take(&mut self.open);
        let has_learned = failed.keys().any(|&index| index < asked.len());
        for (index, question) in asked.into_iter().enumerate() {
            match failed.get(&index) {
                Some(error) => self.retry(question, error),
                None => self.open.push(question),
            }
        }
        self.open.sort_by_key(|question| question.within);
        has_learned
    }

    fn retry(&mut self, question: Question<'a>, error: &Diagnostic) {
        match question.subject {
            _ if question.within.is_none() && is_ambiguous(error) => {
                let apart = |module| Question { within: Some(module), ..question.clone() };
                self.open.extend(self.modules.iter().map(apart));
            }
            Subject::Constant(_, 0) if has_code(error, NO_SUCH_ITEM) => {}
            Subject::Constant(name, accessor) if accessor + 1 < ACCESSORS.len() => self
                .open
                .push(Question { subject: Subject::Constant(name, accessor + 1), ..question }),
            Subject::Constant(name, _) => self.unreadable.push(name),
            Subject::Type(_) => {}
        }
    }

    /// A constant that several modules export counts once.
    pub fn constants(&self, values: Vec<LineValue>) -> Vec<Constant> {
        let constant = |LineValue { line, value }| match self.open.get(line)? {
            Question { within, subject: Subject::Constant(name, _) } if value != ABSENT => {
                Some(Constant {
                    name: (*name).clone(),
                    module: within.cloned().unwrap_or_default(),
                    value,
                })
            }
            _ => None,
        };
        let mut constants: Vec<_> = values
            .into_iter()
            .filter(|&value| value != SENTINEL_CONSTANT)
            .filter_map(constant)
            .collect();
        constants.sort_by(|a, b| (&a.name, a.value, &a.module).cmp(&(&b.name, b.value, &b.module)));
        constants.dedup_by(|a, b| a.name == b.name && a.value == b.value);
        constants
    }

    /// The types of which none of these warnings speaks, in any module.
    pub fn types_without(&self, warnings: &[Diagnostic]) -> BTreeSet<String> {
        let name = |question: &Question<'a>| match question.subject {
            Subject::Type(name) => Some(name),
            Subject::Constant(..) => None,
        };
        let warned: BTreeSet<_> =
            warnings.iter().filter_map(|warning| name(self.open.get(line_of(warning)?)?)).collect();
        self.open
            .iter()
            .filter_map(name)
            .filter(|name| !warned.contains(name))
            .map(str::to_owned)
            .collect()
    }

    pub fn unreadable(&self) -> impl Iterator<Item = String> {
        self.unreadable.iter().map(ToString::to_string)
    }
}

/// A type goes into a foreign function, where rustc's lint looks at it.
fn item(line: usize, subject: &Subject<'_>) -> String {
    match subject {
        Subject::Constant(ConstantName { owner, name }, accessor) => {
            let owner: String = owner.iter().map(|owner| format!("r#{owner}::")).collect();
            let value = format!("{owner}r#{name}{} as i128", ACCESSORS[*accessor]);
            format!(
                "\n#[unsafe(no_mangle)] fn __ask_{line}(_: crate::{VALUE}<{line}, {{ {value} }}>) {{}}"
            )
        }
        Subject::Type(name) => {
            format!("\nunsafe extern \"C\" {{ fn __ask_{line}(_: *const r#{name}); }}")
        }
    }
}
