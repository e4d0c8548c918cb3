//! Notes what a game reads while it is opened, so that a database can tell if that has changed.

use std::cell::RefCell;
use std::io::{Cursor, Read, Result};

thread_local! {
    static SEEN: RefCell<Option<Vec<Vec<u8>>>> = const { RefCell::new(None) };
}

/// Runs `open`, and gives the content of each source that it made.
pub(crate) fn during<T>(open: impl FnOnce() -> T) -> (T, Vec<Vec<u8>>) {
    SEEN.set(Some(Vec::new()));
    (open(), SEEN.take().unwrap_or_default())
}

pub(super) fn see(mut reader: impl Read + 'static) -> Result<impl Read> {
    let mut bytes = Vec::new();
    if SEEN.with_borrow(Option::is_some) {
        // Bytes that are no text end it, or an endless device would fill the memory.
        while (&mut reader).take(1 << 16).read_to_end(&mut bytes)? > 0 && !bytes.ends_with(&[0; 4])
        {
        }
        SEEN.with_borrow_mut(|seen| seen.iter_mut().for_each(|seen| seen.push(bytes.clone())));
    }
    Ok(Cursor::new(bytes).chain(reader))
}
