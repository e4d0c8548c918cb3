//! The files that commands write: their names, and what is said of them.

use std::io::Write;
use std::path::Path;

use serde_json::json;

use super::{Call, Terminal};
use crate::base::file::{cannot_write, has_extension, replace_with, reserve_for_output};
use crate::base::text::printable;
use crate::{Error, Result};

/// Refuses, before the work that would be lost, a path whose folder does not exist. It must come
/// before any input is opened, so that the same file is refused as one.
pub(super) fn prepare(path: &Path) -> Result<()> {
    reserve_for_output(path);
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

/// Tells the user of a file that has been written, with the `counts` of what it holds.
pub(super) fn announce(
    call: &Call,
    terminal: &mut Terminal,
    path: &Path,
    counts: &[(&str, usize)],
) -> Result<()> {
    let name = path.display().to_string();
    let mut object = json!({"game": call.game_name(), "file": name});
    counts.iter().for_each(|(what, count)| object[what] = json!(count));
    let counts: Vec<_> = counts.iter().map(|(what, count)| format!("{what} {count}")).collect();
    terminal.tell(format_args!("Wrote {}: {}.", printable(&name), counts.join(", ")), object)
}

pub(super) fn replace(path: &Path, text: &str) -> Result<()> {
    replace_with(path, |file| file.write_all(text.as_bytes()).map_err(|it| cannot_write(path, &it)))
}
