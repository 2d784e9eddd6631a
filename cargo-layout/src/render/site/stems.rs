//! What a type's files are called, less the extension. It is also its address in the report.

use std::collections::HashSet;
use std::hash::Hasher;

use crate::model::Entry;

/// Leaves room for a hash and an extension within every file system's limit.
const MAX_STEM_BYTES: usize = 120;

/// `net::Slot<u32, 4>` becomes `net.Slot-u32-4`, which is safe in a path and in a link.
pub fn stem(path: &str) -> String {
    let dotted = path.replace("r#", "").replace("::{", " ").replace("::", ".");
    let is_separator = |c: char| {
        if c.is_ascii() { !c.is_alphanumeric() && c != '_' && c != '.' } else { c.is_whitespace() }
    };
    let words: Vec<_> = dotted.split(is_separator).filter(|word| !word.is_empty()).collect();
    words
        .join("-")
        .char_indices()
        .take_while(|(at, _)| *at < MAX_STEM_BYTES)
        .map(|(_, c)| c)
        .collect()
}

/// A stem for each entry, with a hash where two would be one file, if only where case is ignored.
/// None is one of those that are `taken`.
pub fn stems(entries: &[&Entry], taken: &[String]) -> Vec<String> {
    let mut stems: Vec<_> = entries.iter().map(|entry| stem(&entry.path)).collect();
    let mut seen = HashSet::from(["index".to_owned(), String::new()]);
    seen.extend(taken.iter().map(|stem| stem.to_lowercase()));
    let shared: HashSet<_> = stems
        .iter()
        .map(|stem| stem.to_lowercase())
        .filter(|stem| !seen.insert(stem.clone()))
        .collect();
    for (stem, entry) in
        stems.iter_mut().zip(entries).filter(|(stem, _)| shared.contains(&stem.to_lowercase()))
    {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(entry.path.as_bytes());
        entry
            .krate
            .iter()
            .for_each(|krate| hasher.write([&*krate.package, &krate.name].concat().as_bytes()));
        *stem += &format!("-{:08x}", hasher.finish() as u32);
    }
    stems
}
