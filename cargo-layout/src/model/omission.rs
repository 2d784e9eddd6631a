//! What a run saw and couldn't lay out, and what it couldn't see at all.

use std::fmt;
use std::path::PathBuf;

use super::name::TypeName;
use super::span::Span;
use crate::words::{count, quoted};

/// A type may hold types that hold others to this depth.
pub const MAX_NESTING: usize = 1000;

/// A type that has a name, and no figures that we could stand by.
pub struct LeftOut {
    pub name: TypeName,
    pub span: Option<Span>,
    pub reason: Omission,
    /// Whether the list would have had it. Otherwise only a `NAME` reaches it.
    pub is_listed: bool,
    /// The selected package that defines it, if there is one.
    pub package: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Omission {
    /// The type within it that has the cause, unless it has that itself.
    pub held: Option<String>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Cause {
    NotPlainC(Extension),
    OtherLanguage,
    /// Its last field is unsized, and is no slice.
    UnsizedTail,
    /// Compilers differ on whether `_Atomic` makes a type of such a size larger.
    OddAtomic,
    TooDeep,
    OnlyDeclared,
    Damaged,
}

/// What C++ and Objective-C add to C's types.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Extension {
    BaseClass,
    MemberFunction,
    StaticMember,
    Template,
    Class,
    Empty,
    Reference,
    MemberPointer,
}

/// A part of the input that couldn't be read, so that what is missing can't even be counted.
#[derive(Clone, Debug, PartialEq)]
pub enum Gap {
    /// The files that hold the debug info of split units.
    SplitUnits(Vec<String>),
    /// How many of an archive's members are LLVM bitcode.
    Bitcode(usize),
    /// A package that is built for the host, in a run for another target.
    ProcMacro(String),
    /// A selected crate, named `crate_name`, whose types were extracted only in part.
    Incomplete { package: String, crate_name: String, failure: ExtractionFailure },
    /// A library that was built only as a test, which exports nothing.
    OnlyAsTest(String),
    /// A source file that syn can't parse, and its reason.
    Unparsed { file: PathBuf, error: String },
    /// The manifest of a package that Cargo downloaded to a directory of an unknown form.
    UnrecognizedDownload(PathBuf),
}

/// Why some of a crate's types are missing.
#[derive(Clone, Debug, PartialEq)]
pub enum ExtractionFailure {
    /// Its unused code doesn't compile, with this error.
    DeadCode(String),
    /// The probe for a library's unused types failed, with this error.
    Probe(String),
    /// The source has these public types and `async fn`s, and the debug info doesn't.
    MissingItems(Vec<String>),
    /// Its object files have no debug info at all.
    NoDebugInfo,
}

impl Cause {
    /// Whether the type has a layout that the tool supports and couldn't read. A type without a fixed
    /// size, or of an unsupported language, is no failure.
    pub fn is_failure(self) -> bool {
        match self {
            Cause::TooDeep | Cause::Damaged | Cause::OddAtomic => true,
            Cause::NotPlainC(_)
            | Cause::OtherLanguage
            | Cause::UnsizedTail
            | Cause::OnlyDeclared => false,
        }
    }
}

impl LeftOut {
    /// Whether a check of all the listed types must fail because of it.
    pub fn is_failure(&self) -> bool {
        let Omission { held, cause } = &self.reason;
        // An opaque handle has no layout, but a type that contains a declared-only type has one.
        self.is_listed && (cause.is_failure() || (*cause == Cause::OnlyDeclared && held.is_some()))
    }
}

impl Gap {
    /// Whether types of the selected input may be missing, so that a check of all of them must fail.
    pub fn is_failure(&self) -> bool {
        match self {
            Gap::Incomplete { .. } | Gap::SplitUnits(_) | Gap::Bitcode(_) | Gap::OnlyAsTest(_) => {
                true
            }
            // A proc macro has no layouts on the target. The compiler still describes the types of a
            // file that syn can't parse.
            Gap::ProcMacro(_) | Gap::Unparsed { .. } | Gap::UnrecognizedDownload(_) => false,
        }
    }
}

impl From<Cause> for Omission {
    fn from(cause: Cause) -> Omission {
        Omission { held: None, cause }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is left out: {}", self.name.full(), self.reason)
    }
}

impl fmt::Display for Omission {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.held {
            Some(held) => write!(f, "it holds `{held}`, which {}", self.cause),
            None => write!(f, "it {}", self.cause),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cause::NotPlainC(extension) => {
                let feature = match extension {
                    Extension::BaseClass => "has a base class",
                    Extension::MemberFunction => "has member functions",
                    Extension::StaticMember => "has static members",
                    Extension::Template => "is an instance of a template",
                    Extension::Class => "is a class",
                    Extension::Empty => "is empty, yet has a size",
                    Extension::Reference => "has a reference",
                    Extension::MemberPointer => "has a pointer to a member, or a `nullptr_t`",
                };
                write!(f, "{feature}; C++ and Objective-C are laid out only where they are plain C")
            }
            Cause::OtherLanguage => f.write_str("is from a unit that isn't marked as Rust or C"),
            Cause::UnsizedTail => {
                f.write_str("has no fixed size, and ends in a trait object or an unsized struct")
            }
            Cause::OddAtomic => f.write_str(
                "has an `_Atomic` whose size the debug info doesn't give; --header finds it if the type inside has a name",
            ),
            Cause::TooDeep => write!(f, "nests types more than {MAX_NESTING} deep, which is the limit"),
            Cause::OnlyDeclared => f.write_str(
                "is only declared in the debug info; clang's -fstandalone-debug defines such types",
            ),
            Cause::Damaged => f.write_str("has debug info that is incomplete or impossible"),
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Gap::SplitUnits(files) => write!(
                f,
                "the types of {} are left out, as their debug info is split off into files such as {}; \
                 build without -gsplit-dwarf or `split-debuginfo`",
                count(files.len(), "unit"),
                files.first().map_or("", String::as_str)
            ),
            Gap::ProcMacro(package) => write!(
                f,
                "`{package}` is left out: a proc macro is built for the host, whatever the target"
            ),
            Gap::Incomplete { crate_name, failure, .. } => match failure {
                ExtractionFailure::DeadCode(error) => write!(
                    f,
                    "the types that only the dead or inline code of `{crate_name}` uses are left out, as some of that doesn't compile: {error}"
                ),
                ExtractionFailure::Probe(error) => write!(
                    f,
                    "the unused public types of `{crate_name}` are left out, as the probe crate that refers to them didn't compile: {error}"
                ),
                ExtractionFailure::NoDebugInfo => {
                    write!(f, "rustc wrote no debug info for `{crate_name}`")
                }
                ExtractionFailure::MissingItems(paths) => write!(
                    f,
                    "the debug info of `{crate_name}` has no layout for {}, which its source declares",
                    quoted(paths)
                ),
            },
            Gap::UnrecognizedDownload(manifest) => write!(
                f,
                "{} is in neither `registry/src` nor `git/checkouts`, so the locations of dependencies' types may be wrong; upgrade cargo-layout",
                manifest.display()
            ),
            Gap::OnlyAsTest(name) => write!(
                f,
                "types that `{name}` doesn't use are left out, as it was built only as a test; add --lib"
            ),
            Gap::Unparsed { file, error } => write!(
                f,
                "the types in {} have no line, `repr` or doc comment, as it can't be parsed: {error}",
                file.display()
            ),
            Gap::Bitcode(members) => write!(
                f,
                "the types of {} of LLVM bitcode are left out; build without link-time optimisation",
                count(*members, "archive member")
            ),
        }
    }
}
