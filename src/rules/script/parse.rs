//! Reads a value back from the text that its `Debug` writes.

use super::value::{self, Value, put_count, put_integer, put_string};

impl Value {
    pub(super) fn parse(text: &str) -> Option<Value> {
        let value = match text.parse() {
            Ok(number) => Value::integer(number),
            Err(_) => {
                let mut bytes = Vec::new();
                read(&mut text.as_bytes(), &mut bytes, 0).map(|()| Value::new(&bytes))?
            }
        };
        (format!("{value:?}") == text).then_some(value)
    }
}

fn skip(text: &mut &[u8], word: &str) -> bool {
    text.strip_prefix(word.as_bytes()).map(|rest| *text = rest).is_some()
}

/// The longest start of `text` whose bytes are all `wanted`.
fn run(text: &[u8], wanted: impl Fn(&u8) -> bool) -> &[u8] {
    &text[..text.iter().take_while(|byte| wanted(byte)).count()]
}

fn read(text: &mut &[u8], bytes: &mut Vec<u8>, depth: usize) -> Option<()> {
    if skip(text, "{") {
        return read_table(text, bytes, Some(depth + 1).filter(|&it| it <= value::DEEPEST)?);
    } else if skip(text, "\"") {
        put_string(bytes, &read_string(text)?);
    } else if skip(text, "true") {
        bytes.push(value::TRUE);
    } else if skip(text, "false") {
        bytes.push(value::FALSE);
    } else {
        let digits = text.split_off(..run(text, |&it| it == b'-' || it.is_ascii_digit()).len())?;
        put_integer(bytes, str::from_utf8(digits).ok()?.parse().ok()?);
    }
    Some(())
}

fn read_string(text: &mut &[u8]) -> Option<Vec<u8>> {
    let mut string = Vec::new();
    while !skip(text, "\"") {
        if skip(text, "\\x") {
            string.push(u8::from_str_radix(str::from_utf8(text.split_off(..2)?).ok()?, 16).ok()?);
        } else {
            skip(text, "\\");
            string.push(*text.split_off_first()?);
        }
    }
    Some(string)
}

fn read_table(text: &mut &[u8], bytes: &mut Vec<u8>, depth: usize) -> Option<()> {
    let mut items = Vec::new();
    let mut pairs = Vec::new();
    let mut counts = [0, 0];
    while !skip(text, "}") {
        skip(text, ", ");
        let name = run(text, |&it| it == b'_' || it.is_ascii_alphanumeric());
        let is_named = text[name.len()..].starts_with(b" = ");
        let is_pair = is_named || skip(text, "[");
        if is_named {
            put_string(&mut pairs, text.split_off(..name.len())?);
        } else if is_pair {
            // At this depth a key cannot be a table.
            read(text, &mut pairs, value::DEEPEST).filter(|()| skip(text, "]"))?;
        }
        (skip(text, " = ") == is_pair).then_some(())?;
        read(text, if is_pair { &mut pairs } else { &mut items }, depth)?;
        counts[usize::from(is_pair)] += 1;
    }
    bytes.push(if counts[1] == 0 { value::LIST } else { value::RECORD });
    put_count(bytes, counts[0]);
    bytes.append(&mut items);
    if counts[1] > 0 {
        put_count(bytes, counts[1]);
        bytes.append(&mut pairs);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::value::{DEEPEST, Value};
    use crate::rules::script::Script;
    use crate::{Game, Options};

    #[test]
    fn every_state_is_read_back_from_its_text() {
        let deepest = format!("{}{}", "{".repeat(DEEPEST), "}".repeat(DEEPEST));
        for state in [
            "0",
            "-250",
            "math.mininteger",
            "true",
            "''",
            "'12'",
            r#"'a "b" \\x41 \\ \n\0 é \xff\xc3 }, = '"#,
            "{}",
            "{ 1, 249, 250, -1, math.maxinteger, false, 'true', {}, { {} } }",
            "{ 7, x = 1, _y2 = { z = 'z' }, ['true'] = true, ['a b'] = 2, ['1'] = 3, [''] = 4 }",
            "{ [0] = 1, [-3] = 2, [5] = 3, ['] = '] = 4 }",
            "('long'):rep(100)",
            &deepest,
        ] {
            let text = format!(
                "function start() return {state} end
                function moves() return {{}} end
                function score() return 0 end"
            );
            let script = Script::load(
                crate::rules::input::Source::new("test", std::io::Cursor::new(text)).unwrap(),
                &[""; 0],
                &Options::new(),
            );
            let value = script.unwrap().start();
            assert_eq!(Value::parse(&format!("{value:?}")), Some(value), "{state}");
        }
    }

    #[test]
    fn other_texts_are_refused() {
        let too_deep = "{".repeat(100_000);
        let texts =
            ["", "+1", "01", "x", "\"", "\"\\x", "{", "{1,2}", "{x = }", "{[{}] = 1}", "1 "];
        for text in texts.into_iter().chain([&too_deep[..], "99999999999999999999"]) {
            assert_eq!(Value::parse(text), None, "{text}");
        }
    }
}
