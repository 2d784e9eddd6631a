//! The items of one crate, under the `cfg` that it was compiled with.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::{Kind, ReprName, Span};

/// Stands for an impl in a path. rustc numbers them after it has expanded macros, which we can't.
pub const IMPL: &str = "{impl}";

/// Paths start below the crate, and have modules, functions, constants and `IMPL`.
#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub files: BTreeMap<PathBuf, Code>,
    pub types: Vec<WrittenType>,
    pub async_fns: Vec<AsyncFn>,
    /// The generic functions that aren't `async` and contain an `async` block.
    pub generic_block_functions: Vec<BlockFunction>,
    /// The paths of the functions, constants and statics.
    pub bodies: BTreeSet<String>,
    pub macro_definitions: Vec<(PathBuf, RangeInclusive<usize>)>,
    /// The names that the user may have given to items where we can't parse them, as in a macro.
    pub own_words: BTreeSet<String>,
    /// The public generic types that only the compiler could name.
    pub made_generics: BTreeSet<String>,
    /// Each file that syn can't parse, and why.
    pub unparsed: Vec<(PathBuf, String)>,
    /// Why the unused types couldn't be asked for.
    pub probe_error: Option<String>,
    /// For a library, how to ask the compiler more about it.
    pub probe: Option<Probe>,
}

/// The compiler's command for a crate that has the library as `probed`, less its input and output.
#[derive(Serialize, Deserialize)]
pub struct Probe {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub directory: PathBuf,
    pub metadata: PathBuf,
    /// The object file with the debug info of the library's public types.
    pub object: PathBuf,
    /// The paths of the library's public modules, as the compiler confirmed them.
    pub modules: BTreeSet<Vec<String>>,
}

/// What stands on the lines of one file, outside the definitions of macros.
#[derive(Default, Serialize, Deserialize)]
pub struct Code {
    /// Where a closure or an `async` block may start.
    pub starts: BTreeSet<usize>,
    pub awaits: BTreeSet<usize>,
    /// The calls of `select!`, `join!` and the like: each one's line and name.
    pub branchings: Vec<(usize, String)>,
    /// The functions that have any of those two.
    pub functions: Vec<RangeInclusive<usize>>,
    /// The names that patterns bind in such functions, in source order.
    pub bindings: Vec<Binding>,
}

#[derive(Serialize, Deserialize)]
pub struct Binding {
    pub name: String,
    /// From its own to the end of the block.
    pub lines: RangeInclusive<usize>,
    /// Whether a `let` binds it alone, so that its value is easily boxed.
    pub is_plain_let: bool,
}

#[derive(Serialize, Deserialize)]
pub struct WrittenType {
    pub path: String,
    /// The type whose impl it lies in.
    pub impl_of: Option<String>,
    pub kind: Kind,
    pub span: Span,
    /// `None` if an attribute that may be a macro could have added one.
    pub repr: Option<WrittenRepr>,
    /// Lifetimes don't count, as they change no layout.
    pub is_generic: bool,
    /// Whether the source shows that it is compiled, and that another crate can name it.
    pub is_certainly_public: bool,
    pub derives_copy: bool,
    /// Its `#[doc(alias)]`es.
    pub aliases: Vec<String>,
    pub doc: String,
    /// The fields, or the variants of an enum.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenRepr {
    pub repr: ReprName,
    /// The `u8` of `repr(u8)`, or empty.
    pub integer: String,
    pub align: Option<usize>,
    pub pack: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub doc: String,
}

#[derive(Serialize, Deserialize)]
pub struct AsyncFn {
    pub path: String,
    pub impl_of: Option<String>,
    /// Its name.
    pub span: Span,
    /// From its first attribute to its body's opening brace.
    pub head: RangeInclusive<usize>,
    pub last_line: usize,
    pub is_generic: bool,
    /// Whether the source shows that it is compiled as it is written.
    pub is_certainly_compiled: bool,
    pub doc: String,
}

/// A function that contains an `async` block.
#[derive(Serialize, Deserialize)]
pub struct BlockFunction {
    pub path: String,
    pub impl_of: Option<String>,
    /// The span of its name.
    pub span: Span,
    pub last_line: usize,
}

/// What another crate may be able to name. These are only hints, for the compiler to confirm.
#[derive(Default)]
pub struct Exports {
    /// Whether a macro call, an attribute or a derive may generate items that the source doesn't name.
    pub has_unexpanded_macro: bool,
    /// The paths of the public modules, the root among them.
    pub modules: BTreeSet<Vec<String>>,
    /// The names that may be those of public types without parameters, or of further modules.
    pub likely: BTreeSet<String>,
    /// The modules that declare each type, trait or module, or take it from another crate.
    pub declared: BTreeMap<String, Vec<Declaration>>,
    /// For a module's `pub use a::b::Name`, the `b`.
    pub reexported_from: BTreeMap<(Vec<String>, String), String>,
}

impl Exports {
    /// Whether the source shows that a name is something else in this module.
    pub fn rules_out(&self, module: &[String], name: &str) -> bool {
        let origin = self.reexported_from.get(&(module.to_vec(), name.to_owned()));
        let is_meant = |found: &&Declaration| {
            found.module == module || (origin.is_some() && found.module.last() == origin)
        };
        let mut meant = self.declared.get(name).into_iter().flatten().filter(is_meant).peekable();
        meant.peek().is_some() && meant.all(|found| !found.is_likely)
    }
}

pub struct Declaration {
    pub module: Vec<String>,
    pub is_likely: bool,
}
