//! Replacing a file in one step, and removing the temporary files of a killed run.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::ignore_not_found;

/// Replaces a file in one step, through any symbolic link and with its permissions. Returns the new
/// file, which is locked until it is dropped.
pub fn replace(path: &Path, contents: &str) -> Result<File> {
    let write = || {
        let path = resolve_link(path)?;
        let metadata = ignore_not_found(path.metadata())?;
        write_atomically(&path, |file| {
            metadata.iter().try_for_each(|metadata| copy_permissions(metadata, file))?;
            file.write_all(contents.as_bytes())?;
            file.sync_all()
        })
    };
    write().with_context(|| format!("couldn't write {}", path.display()))
}

/// Replaces a file that can be generated again, without waiting for the disk. There may be thousands.
pub fn replace_generated(path: &Path, contents: &str) -> Result<()> {
    let result = write_atomically(path, |file| file.write_all(contents.as_bytes()));
    result.map(drop).with_context(|| format!("couldn't write {}", path.display()))
}

fn resolve_link(path: &Path) -> io::Result<PathBuf> {
    Ok(ignore_not_found(dunce::canonicalize(path))?.unwrap_or_else(|| path.to_owned()))
}

fn copy_permissions(source: &fs::Metadata, file: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file to another user.
        match fchown(file, Some(source.uid()), Some(source.gid())) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
            result => result?,
        }
    }
    file.set_permissions(source.permissions())
}

/// Calls `write` on the temporary file `PATH.PID.tmp`, and renames that to `path`. The temporary file
/// is locked, which distinguishes it from one that a killed run left.
fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<File> {
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let mut file = File::create(&temporary)?;
    let result =
        file.lock().and_then(|()| write(&mut file)).and_then(|()| fs::rename(&temporary, path));
    if result.is_err() {
        ignore_not_found(fs::remove_file(&temporary))?;
    }
    result.map(|()| file)
}

/// Opens the file at `path` and locks it. Returns `None` if it is missing, or if another run has locked it.
pub fn open_if_abandoned(path: &Path) -> io::Result<Option<File>> {
    let Some(file) = ignore_not_found(File::open(path))? else { return Ok(None) };
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Removes the temporary files that killed runs left in `directory`. `is_own_file` is given the name of
/// the file that each was to replace, and the open temporary file.
pub fn remove_stale_temporaries(
    directory: &Path,
    is_own_file: impl Fn(&str, &File) -> io::Result<bool>,
) -> Result<()> {
    let remove = || {
        for entry in ignore_not_found(directory.read_dir())?.into_iter().flatten() {
            let entry = entry?;
            let name = entry.file_name();
            let parts = name.to_str().and_then(|name| name.strip_suffix(".tmp")?.rsplit_once('.'));
            if let Some((target_name, process_id)) = parts
                && process_id.parse::<u32>().is_ok()
                && entry.file_type()?.is_file()
                && let Some(file) = open_if_abandoned(&entry.path())?
                && is_own_file(target_name, &file)?
            {
                log::debug!("removing {}", entry.path().display());
                ignore_not_found(fs::remove_file(entry.path()))?;
            }
        }
        io::Result::Ok(())
    };
    remove().with_context(|| format!("couldn't remove temporary files in {}", directory.display()))
}

/// Removes the temporary files that killed runs left while replacing `path`.
pub fn remove_stale_temporaries_of(path: &Path) -> Result<()> {
    let path = resolve_link(path)?;
    let is_own_file = |name: &str, _: &File| Ok(path.file_name() == Some(name.as_ref()));
    remove_stale_temporaries(&path.with_file_name(""), is_own_file)
}
