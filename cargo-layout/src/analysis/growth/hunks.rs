//! The hunks in which the working tree replaces lines of the baseline, in the files of unpaired types.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use foldhash::HashMap;
use similar::{DiffTag, TextDiff};

use crate::analysis::diff::{Both, Matcher};
use crate::files::normalised;
use crate::model::Snapshot;

/// The share of equal lines from which two files count as one that was renamed, as in Git.
const MIN_FILE_SIMILARITY: f32 = 0.5;

/// One side of a hunk.
pub struct Hunk {
    /// Equal on both sides, and unique among all files.
    pub id: usize,
    /// Zero-based.
    pub lines: Range<usize>,
}

pub type HunksByFile<'a> = HashMap<&'a Path, Vec<Hunk>>;

struct SourceFile<'a> {
    path: &'a Path,
    text: String,
}

/// Lists the hunks of the files that declare the types at `type_indices` in `snapshots`.
pub fn list_hunks<'a>(
    snapshots: Both<&'a Snapshot>,
    type_indices: Both<&Vec<usize>>,
) -> Both<HunksByFile<'a>> {
    let files = snapshots.zip(type_indices).map(|(side, indices)| {
        let spans = indices.iter().filter_map(|&index| side.types[index].span.as_ref());
        let paths = BTreeSet::from_iter(spans.map(|span| &*span.file));
        let read = |path| Some(SourceFile { path, text: normalised(side.sources.get(path)?) });
        Vec::from_iter(paths.into_iter().filter_map(read))
    });
    let select = |pair: Both<usize>| files.as_ref().zip(pair).map(|(files, index)| &files[index]);
    let matcher = Matcher::new(files.as_ref(), files.as_ref().map(|files| 0..files.len()))
        .by(|files, index| Some(files[index].path))
        .by_likeness(|_, _| Some(()), |pair| compare_files(select(pair)));
    let mut hunks = Both::<HunksByFile<'a>>::default();
    let mut ids = 0..;
    for Both { old, new } in matcher.pairs.into_iter().map(select) {
        let diff = TextDiff::from_lines(&old.text, &new.text);
        let replacements =
            diff.ops().iter().filter(|operation| operation.tag() == DiffTag::Replace);
        for (operation, id) in replacements.zip(&mut ids) {
            hunks.old.entry(old.path).or_default().push(Hunk { id, lines: operation.old_range() });
            hunks.new.entry(new.path).or_default().push(Hunk { id, lines: operation.new_range() });
        }
    }
    hunks
}

/// Ranks two `files` by their share of equal lines, if that is enough for a rename.
fn compare_files(files: Both<&SourceFile<'_>>) -> Option<u32> {
    let similarity = TextDiff::from_lines(&files.old.text, &files.new.text).ratio();
    (similarity >= MIN_FILE_SIMILARITY).then(|| to_rank(similarity))
}

/// Converts a `similarity` between 0 and 1 to a number that has a total order.
pub fn to_rank(similarity: f32) -> u32 {
    (similarity * 1000.0) as u32
}
