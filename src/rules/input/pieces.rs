//! Splits text as people type it and Python prints it, where quotes and brackets hold it together.

use std::borrow::Cow;

use crate::base::text::is_space;

/// Splits at `separator`, or else at white space, but not within quotes, brackets or a comment.
pub(super) fn pieces(text: &str, separator: Option<char>) -> impl Iterator<Item = &str> {
    // Python prints a space only after these. After others, a bracket is part of a word.
    split(text, false, move |c, last, depth| match separator {
        Some(separator) => c == separator && depth == 0,
        None => is_space(c) && (depth == 0 || !matches!(last, ',' | ':')),
    })
}

/// The items of a list, without its comments.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    split(text, true, |c, _, depth| depth == 0 && (is_space(c) || matches!(c, ',' | ';')))
        .filter(|item| !item.is_empty() && !item.starts_with('#'))
}

/// The keys and values of a dictionary, such as `{'weight': 3}`.
pub(super) fn entries(text: &str) -> Option<Vec<[Cow<'_, str>; 2]>> {
    let at = |text, separator| split(text, true, move |c, _, depth| c == separator && depth == 0);
    let entries = at(text.strip_prefix('{')?.strip_suffix('}')?, ',').filter(|it| !it.is_empty());
    let entries = entries.map(|entry| {
        let mut halves = at(entry, ':');
        Some([unquoted(halves.next()?, true)?, unquoted(halves.next()?, true)?])
    });
    entries.collect()
}

/// `is_gap` is asked with each character, the one before it, and the depth of brackets.
fn split(
    text: &str,
    in_list: bool,
    is_gap: impl Fn(char, char, usize) -> bool,
) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let mut depth = 0;
        let mut closer = None;
        let mut last = ' ';
        for (at, c) in text.char_indices() {
            // A quote within a word, as in `5" nail`, is text.
            let may_open = || is_space(last) || last == c || "([{,;:".contains(last);
            // R and JSON write `\"` for a quote within quotes. The last quote closes, as in `"C:\"`.
            let is_escaped = || {
                let slashes = at - text[..at].trim_end_matches('\\').len();
                c != '\n' && slashes % 2 == 1 && text[at + 1..].contains(c)
            };
            match c {
                _ if closer.is_some_and(|it| it != c || is_escaped()) => {}
                _ if closer.take().is_some() && c != '\n' => {}
                '0'..='9' | 'a'..='z' => {}
                _ if is_gap(c, last, depth) => {
                    rest = Some(&text[at + c.len_utf8()..]);
                    return Some(text[..at].trim_matches(is_space));
                }
                '"' | '\'' if (c == '"' || in_list || depth > 0) && may_open() => closer = Some(c),
                '#' if is_space(last) && (in_list || text[at + 1..].starts_with(is_space)) => {
                    closer = Some('\n');
                }
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            last = c;
        }
        Some(text.trim_matches(is_space))
    })
}

pub(super) fn is_tuple(text: &str) -> bool {
    text.starts_with(['(', '['])
}

/// What the brackets around `text` hold.
pub(super) fn inside(text: &str) -> Option<&str> {
    text.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])
}

/// `piece` without its quotes, within which `""` or `\"` is one; nothing if they do not close.
pub(super) fn unquoted(piece: &str, in_list: bool) -> Option<Cow<'_, str>> {
    // NumPy prints `np.int64(3)`.
    let numpy = piece.strip_prefix("np.").and_then(|it| it.split_once('(')?.1.strip_suffix(')'));
    let piece = numpy.unwrap_or(piece);
    let Some(rest) = piece.strip_prefix(|c| c == '"' || (in_list && c == '\'')) else {
        return Some(piece.into());
    };
    let quote = &piece[..1];
    let text = rest.strip_suffix(quote)?;
    if !text.contains(quote) {
        return Some(text.into());
    }
    Some(text.replace(&quote.repeat(2), quote).replace(&format!("\\{quote}"), quote).into())
}
