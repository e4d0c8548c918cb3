//! Users' text, on its way into a message or onto a terminal.

use std::borrow::Cow;

/// Whether a character would steer a terminal, or turn the text round.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with such characters written as escapes.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(steers) {
        return text.into();
    }
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// The same, for text that may have several lines.
pub(crate) fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// JSON as text, with escapes for the controls and marks of direction that `serde_json` leaves.
#[cfg(feature = "db")]
pub(crate) fn json_text(json: impl std::fmt::Display) -> String {
    let is_mark = |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}');
    let needs_escape = |c: char| c > '~' && (steers(c) || is_mark(c));
    let text = json.to_string();
    if !text.contains(needs_escape) {
        return text;
    }
    text.chars()
        .map(|c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect()
}

/// `text` in quotes for a message, on one line and cut short if it is long.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let quoted = match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}...`", &text[..cut]),
        None => format!("`{text}`"),
    };
    quoted.replace('\n', "\\n")
}

/// White space, with the invisible characters that come along with pasted text.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{1a}')
}

/// Spaces that look like plain ones. Spreadsheets also put them between thousands.
pub(crate) const NO_BREAK: [char; 2] = ['\u{a0}', '\u{202f}'];
