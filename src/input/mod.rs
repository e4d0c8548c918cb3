//! Reads users' files as editors, shells, spreadsheets and web pages leave them.
//!
//! Every reader starts from a [`Source`], which takes UTF-8 or UTF-16, any line ending and any
//! white space. An error names the file and the line. Memory follows the bytes read, never the
//! size that a header claims.

mod dot;
mod edge_rows;
mod edges;
mod fields;
mod first_line;
mod graph6;
mod integers;
mod labels;
mod numbers;
#[cfg(any(feature = "cli", feature = "lua"))]
mod printable;
mod source;
mod visit;
#[cfg(feature = "cli")]
pub(crate) mod witness;

pub use edges::EdgeList;
pub use first_line::FirstLine;
pub use graph6::Graph6;
pub use integers::Integers;
pub use labels::Labels;
pub use numbers::Numbers;
#[cfg(feature = "cli")]
pub(crate) use printable::printable;
#[cfg(any(feature = "cli", feature = "lua"))]
pub(crate) use printable::printable_lines;
pub use source::Source;

/// `text` in quotes for a message, cut short if it is long.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    }
}

/// White space, with the invisible characters that come along with pasted text.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{1a}')
}
