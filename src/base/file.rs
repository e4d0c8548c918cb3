//! Writes a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io;
use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Result};

/// The files that are being written. The backstop does not end the process while this is held.
fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes what is half written, and lets no other file be begun. The process is about to end.
pub(crate) fn abandon() {
    let drafts = unfinished();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::mem::forget(drafts);
}

/// Keeps Ctrl-C from cutting `write` short. It must be quick.
pub(crate) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _held = unfinished();
    write()
}

/// Until when the backstop is asked to wait.
fn reprieve() -> MutexGuard<'static, Option<Instant>> {
    static END: Mutex<Option<Instant>> = Mutex::new(None);
    END.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has the backstop let `save` finish, and the answer be printed, although time is up or Ctrl-C has come.
pub(crate) fn with_reprieve<T>(save: impl FnOnce() -> T) -> T {
    *reprieve() = Some(Instant::now() + Duration::from_secs(3600));
    let result = save();
    *reprieve() = Some(Instant::now() + Duration::from_secs(1));
    result
}

pub(crate) fn has_reprieve() -> bool {
    reprieve().is_some_and(|end| Instant::now() < end)
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Error {
    let users = matches!(error.kind(), NotFound | PermissionDenied | IsADirectory | NotADirectory);
    let kind = if users { ErrorKind::Input } else { ErrorKind::System };
    Error::new(kind, format!("cannot write {}: {error}", path.display()))
}

/// A file that is removed unless it has been renamed.
struct Draft(PathBuf);

impl Draft {
    fn create(path: PathBuf, old: Option<Metadata>) -> io::Result<(Self, File)> {
        let file = {
            let mut unfinished = unfinished();
            File::create(&path).inspect(|_| unfinished.push(path.clone()))?
        };
        // Before the text, which may be private. Not every user or file system is able to.
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
            }
            let _ = file.set_permissions(old.permissions());
        }
        Ok((Draft(path), file))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
        unfinished().retain(|draft| *draft != self.0);
    }
}

/// Has `write` fill a file beside `path`, and then renames that, so that a failure leaves what was there.
pub(crate) fn replace_with<T>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<T>,
) -> Result<T> {
    let failed = |error| cannot_write(path, &error);
    // A link is followed, not replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|found| !found.is_file()) {
        return write(&mut File::create(&target).map_err(failed)?);
    }
    let name = target.with_added_extension(format!("{}.part", std::process::id()));
    let (draft, mut file) = Draft::create(name, old).map_err(failed)?;
    let result = write(&mut file)?;
    drop(file);
    uninterrupted(|| fs::rename(&draft.0, &target)).map(|()| result).map_err(failed)
}
