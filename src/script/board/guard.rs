//! Catches the one mistake that Lua hides: it takes every expression for true.
//!
//! `if`, `and`, `or`, `not` and `==` cannot be overloaded, but `|` and `^` can. So each value that
//! Lua tests is first joined to a sentinel by one of those, which gives the value back or objects.
//! Lines keep their numbers.

/// The global that holds the sentinels: the first for tests, and the second for what `or` follows.
pub(super) const SENTINEL: &str = "__tested";

/// The length of a long string at the start of `text`, such as `[==[ … ]==]`.
fn long_bracket(text: &str) -> Option<usize> {
    let level = text.strip_prefix('[')?.bytes().take_while(|&byte| byte == b'=').count();
    text[1 + level..].strip_prefix('[')?;
    let close = format!("]{}]", "=".repeat(level));
    Some(text.find(&close).map_or(text.len(), |at| at + close.len()))
}

/// The length of the first token of `text`. Comments and white space are tokens too.
fn token(text: &str) -> usize {
    let run = |part: fn(char) -> bool| text.find(|c| !part(c)).unwrap_or(text.len());
    match text.as_bytes() {
        [b'-', b'-', ..] => {
            long_bracket(&text[2..]).map_or_else(|| run(|c| !"\r\n".contains(c)), |it| it + 2)
        }
        [b'[', ..] => long_bracket(text).unwrap_or(1),
        [quote @ (b'"' | b'\''), rest @ ..] => {
            let mut is_escaped = false;
            let closes = |byte: &u8| {
                let was_escaped = std::mem::replace(&mut is_escaped, false);
                is_escaped = !was_escaped && *byte == b'\\';
                !was_escaped && byte == quote
            };
            rest.iter().position(closes).map_or(text.len(), |at| at + 2)
        }
        [b'=' | b'~' | b'<' | b'>', b'=', ..] => 2,
        [first, ..] if first.is_ascii_whitespace() => run(|c| c.is_ascii_whitespace()),
        [first, ..] if first.is_ascii_alphanumeric() || *first == b'_' => {
            run(|c| c.is_ascii_alphanumeric() || c == '_')
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}

/// A script that Lua has accepted, with the sentinel beside each test.
pub(super) fn guarded(mut text: &str) -> String {
    // Each token, with the white space and comments that follow it.
    let mut tokens = vec![("", String::new())];
    while !text.is_empty() {
        let (first, rest) = text.split_at(token(text));
        match tokens.last_mut() {
            Some(last) if first.starts_with("--") || first.trim().is_empty() => last.1 += first,
            _ => tokens.push((first, String::new())),
        }
        text = rest;
    }
    // For each open bracket, whether an `and` came last: in `a and b or c`, b may be anything.
    let (mut follows_and, mut guarded) = (vec![false], String::new());
    for (place, (own, space)) in tokens.iter().enumerate() {
        let token = |offset| {
            place.checked_add_signed(offset).and_then(|at| tokens.get(at)).map_or("", |it| it.0)
        };
        let (next, is_beside_nil) =
            (token(1), token(-2) == "nil" && ["==", "~="].contains(&token(-1)));
        match *own {
            "(" | "[" | "{" => follows_and.push(false),
            ")" | "]" | "}" => drop(follows_and.pop()),
            "and" | "or" | "=" | "," | ";" | "if" | "elseif" | "then" | "while" | "do"
            | "until" | "return" => {
                follows_and.pop();
                follows_and.push(*own == "and");
            }
            _ => {}
        }
        guarded += own;
        let is_tested = match next {
            "and" | "then" => true,
            "or" => follows_and.last() != Some(&true),
            "==" | "~=" => token(2) != "nil",
            _ => false,
        };
        if ["not", "while", "until"].contains(own) {
            guarded += &format!(" {SENTINEL}[1]^");
        } else if is_tested && !is_beside_nil {
            guarded += &format!("|{SENTINEL}[{}] ", 1 + usize::from(next == "or"));
        }
        guarded += space;
    }
    guarded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tests_in_code_are_guarded() {
        let plain = "x = 'a \\' or b' .. [=[ ]] and ]=] -- not this\n--[[ or\nthis ]] y = z ~= nil";
        assert_eq!(guarded(plain), plain);
        let guard = |text| guarded(text).replace(SENTINEL, "T");
        assert_eq!(guard("if not a then"), "if not T[1]^ a|T[1]  then");
        assert_eq!(
            guard("x = a and b or c; y = f(d or e)"),
            "x = a|T[1]  and b or c; y = f(d|T[2]  or e)"
        );
    }
}
