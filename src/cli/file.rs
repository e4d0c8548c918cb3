//! Writes a file whole or not at all.

use std::fs;
use std::io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
use std::path::Path;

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

/// Writes beside `path` and then renames, so that a failure leaves what was there.
pub(super) fn replace(path: &Path, text: &str) -> Result<()> {
    // A link is followed, not replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let draft = target.with_added_extension(format!("{}.part", std::process::id()));
    let written = match fs::metadata(&target) {
        Ok(found) if !found.is_file() => fs::write(&target, text),
        _ => fs::write(&draft, text).and_then(|()| fs::rename(&draft, &target)),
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
