//! What the wrapper learns of one crate, and how that reaches the tool.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::texts::TextsById;
use crate::model::Span;

/// Starts the diagnostic that carries `Findings`.
pub const MARK: &str = "layout-report:findings ";

#[derive(Serialize, Deserialize)]
pub struct Findings {
    /// The name of the crate's metadata file, by which Cargo's messages know it.
    pub output: String,
    /// The same of the crates that it uses.
    pub uses: Vec<String>,
    pub target: String,
    /// Identifies the tool and the workspace that these findings are for.
    pub run_id: String,
    /// Whether the crate was built with `--target`.
    pub cross: bool,
    pub as_test: bool,
    /// Whether the build itself runs it, as it does a build script.
    pub is_linked: bool,
    pub reported: Vec<Reported>,
    pub texts: TextsById,
    /// Whether a baseline has a version of the derive whose records this tool can't read.
    pub has_incompatible_derive: bool,
    /// The source files that rustc read by an absolute path.
    pub absolute_inputs: Vec<PathBuf>,
    /// `None` unless debug info was asked for.
    pub code: Option<Code>,
}

#[derive(Serialize, Deserialize)]
pub struct Code {
    pub reach: Reach,
    /// The files with its debug info.
    pub objects: Vec<PathBuf>,
    /// The file with the index of its source.
    pub index: Option<PathBuf>,
    /// Cargo reuses these findings only while this file exists.
    pub validity_marker: PathBuf,
    /// Why it reaches no further.
    pub error: Option<CompileError>,
}

/// How much of a crate's code could be generated.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Reach {
    Nothing,
    LiveCode,
    DeadCode,
}

#[derive(Serialize, Deserialize)]
pub struct CompileError {
    pub message: String,
    pub rendered: String,
}

/// One message of a failing constant, not yet decoded.
#[derive(Serialize, Deserialize)]
pub struct Reported {
    pub message: String,
    pub span: Span,
    /// Whether the macro said that it would come. The others are broken rules, advice and fields' types.
    pub is_announced: bool,
    /// For those others, the span's first line of source.
    pub written: String,
    /// The type arguments of the constant, where those are the message.
    pub arguments: String,
    /// The functions and impls round it.
    pub scopes: Vec<String>,
    /// Whether a warning there is an error, as under `deny(warnings)`.
    pub denies_warnings: bool,
    /// Whether a warning there is suppressed, as under `allow(warnings)`.
    pub allows_warnings: bool,
}
