//! Writes a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::json;

use super::grammar::Call;
use crate::base::text::printable;
use crate::{Error, ErrorKind, Result};

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Refuses, before the work that would be lost, a path whose folder does not exist.
pub(super) fn prepare(path: &Path) -> Result<()> {
    match path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
        Some(folder) => Err(Error::input(format!(
            "cannot write {}: there is no folder {}",
            path.display(),
            folder.display()
        ))),
        None => Ok(()),
    }
}

/// The same for a picture that can only be SVG.
pub(super) fn prepare_svg(path: &Path) -> Result<()> {
    match has_extension(path, "svg") {
        true => prepare(path),
        false => Err(Error::input(
            "-o takes a name that ends in .svg; redirect the output to save any other format",
        )),
    }
}

/// What tells the user of a file that has been written, with the `counts` of what it holds.
pub(super) fn receipt(call: &Call, json: bool, path: &Path, counts: &[(&str, usize)]) -> String {
    let name = path.display().to_string();
    if json {
        let mut object = json!({"game": call.game_name(), "file": name});
        counts.iter().for_each(|(what, count)| object[what] = json!(count));
        return object.to_string();
    }
    let counts: Vec<_> = counts.iter().map(|(what, count)| format!("{what} {count}")).collect();
    format!("Wrote {}: {}.", printable(&name), counts.join(", "))
}

/// The file that is being written, if any. The backstop does not end the process while this is held.
fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes what is half written, and lets no other file be begun. The process is about to end.
pub(super) fn abandon() {
    let draft = unfinished();
    let _ = draft.as_ref().map(fs::remove_file);
    std::mem::forget(draft);
}

/// Keeps Ctrl-C from cutting `write` short. It must be quick.
pub(super) fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let _held = unfinished();
    write()
}

fn write_draft(draft: &Path, text: &str, old: Option<Metadata>) -> io::Result<()> {
    let mut file = {
        let mut unfinished = unfinished();
        File::create(unfinished.insert(draft.to_owned()))?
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
    file.write_all(text.as_bytes())
}

/// Writes beside `path` and then renames, so that a failure leaves what was there.
pub(super) fn replace(path: &Path, text: &str) -> Result<()> {
    // A link is followed, not replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = target.with_added_extension(format!("{}.part", std::process::id()));
    let written = match fs::metadata(&target) {
        Ok(found) if !found.is_file() => fs::write(&target, text),
        old => write_draft(&draft, text, old.ok())
            .and_then(|()| uninterrupted(|| fs::rename(&draft, &target))),
    };
    written.map_err(|error| {
        let _ = fs::remove_file(&draft);
        let users =
            matches!(error.kind(), NotFound | PermissionDenied | IsADirectory | NotADirectory);
        Error::new(
            if users { ErrorKind::Input } else { ErrorKind::System },
            format!("cannot write {}: {error}", path.display()),
        )
    })
}
