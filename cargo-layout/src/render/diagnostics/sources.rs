//! The files that diagnostics point into, and what every format says of one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use layout_core::__tool::Part;

use crate::files::read_for_diagnostic;
use crate::model::{Diagnostic, Lines, Span};

pub struct Sources {
    pub(super) root: PathBuf,
    /// The top of the Git repository, which is what a code host's paths start from.
    repository: PathBuf,
    texts: HashMap<PathBuf, Lines>,
}

impl Sources {
    pub fn read(root: &Path, diagnostics: &[Diagnostic]) -> Sources {
        let mut texts = HashMap::new();
        for diagnostic in diagnostics {
            for span in
                diagnostic.span.iter().chain(diagnostic.related.iter().map(|(span, _)| span))
            {
                texts
                    .entry(span.file.clone())
                    .or_insert_with(|| Lines::new(read_for_diagnostic(&root.join(&span.file))));
            }
        }
        let repository =
            root.ancestors().find(|directory| directory.join(".git").exists()).unwrap_or(root);
        Sources { root: root.to_owned(), repository: repository.to_owned(), texts }
    }

    /// Empty if the file can't be read.
    pub(super) fn lines(&self, span: &Span) -> &Lines {
        &self.texts[&span.file]
    }

    pub(super) fn in_repository(&self, span: &Span) -> String {
        let path = self.root.join(&span.file);
        path.strip_prefix(&self.repository).unwrap_or(&path).to_string_lossy().replace('\\', "/")
    }
}

/// The whole message, for a format that has no structure within one. GitHub cuts a long message
/// short, so what to do comes first and the tables last.
pub(super) fn flat(diagnostic: &Diagnostic) -> String {
    let mut parts: Vec<_> = diagnostic.parts.iter().collect();
    parts.sort_by_key(|(part, _)| match part {
        Part::Help => 0,
        Part::Detail | Part::Cause | Part::Note => 1,
        Part::Table | Part::Block => 2,
    });
    let mut text = diagnostic.headline.clone();
    text.extend(parts.into_iter().flat_map(|(part, text)| [part.prefix(), text]));
    text.trim_end().to_owned()
}
