//! Reading and replacing files that users keep.

mod atomic;

use std::path::Path;
use std::{fs, io};

use anyhow::{Context, Result};

pub use self::atomic::{
    open_if_abandoned, remove_stale_temporaries, remove_stale_temporaries_of, replace,
    replace_generated,
};

/// Text without the byte-order mark and carriage returns that an editor or Git may have added.
pub fn normalised(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

/// Reads a UTF-8 file. The error names `path`.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("couldn't read {}", path.display()))
}

/// Reads a file that only gives a diagnostic its location or its excerpt. On error, logs a
/// warning and returns an empty string.
pub fn read_for_diagnostic(path: &Path) -> String {
    read_text(path).unwrap_or_else(|error| {
        log::warn!("{error:#}");
        String::new()
    })
}

/// Converts the error for a missing file to `None`, and keeps every other error.
pub fn ignore_not_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

pub fn remove_directory_if_present(path: &Path) -> Result<()> {
    let result = ignore_not_found(fs::remove_dir_all(path));
    result.map(drop).with_context(|| format!("couldn't remove {}", path.display()))
}

/// Creates `directory` with a cache directory tag. Cargo writes that only in a directory that it creates
/// itself, and `cargo clean --target-dir` refuses one without it.
pub fn ensure_cache_directory(directory: &Path) -> Result<()> {
    let tag = directory.join("CACHEDIR.TAG");
    if tag.exists() {
        return Ok(());
    }
    fs::create_dir_all(directory)
        .and_then(|()| fs::write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n"))
        .with_context(|| format!("couldn't create {}", directory.display()))
}
