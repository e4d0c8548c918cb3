//! The fast reader of numbers against `str::parse`.

use std::io::{self, Cursor, Read};

use grundy::input::{Numbers, Source};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

/// Gives its bytes a few at a time, as a pipe may.
struct Trickle(Cursor<String>, usize);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}

fn read(text: &str, at_a_time: usize) -> Result<Vec<i64>, String> {
    let source = Source::new("text", Trickle(Cursor::new(text.to_owned()), at_a_time)).unwrap();
    Numbers::new(source).rest("item").map_err(|error| error.to_string())
}

fn word() -> impl Strategy<Value = String> {
    let odd = ["+7", "-0", "007", "-", "1.5", "12x", "1:", "/1", "9223372036854775808", "--1", "é"];
    prop_oneof![
        60 => (any::<i64>(), 0..64_u32).prop_map(|(number, shift)| (number >> shift).to_string()),
        1 => select(odd.to_vec()).prop_map(str::to_owned),
    ]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn random_text_gives_its_numbers_or_the_line_of_its_first_fault(
        words in vec(
            (word(), select(&[" ", " ", "\n", "\r\n", "\r", "\t", "  ", "\n\n", "\u{a0}", ", "][..])),
            0..60,
        ),
        at_a_time in prop_oneof![1..100_usize, Just(usize::MAX)],
    ) {
        let (mut text, mut expected) = (String::new(), Ok(Vec::new()));
        for (word, gap) in &words {
            if let Ok(numbers) = &mut expected {
                match word.parse::<i64>() {
                    Ok(number) => numbers.push(number),
                    Err(_) => {
                        let line = text.replace("\r\n", "\n").matches(['\r', '\n']).count() + 1;
                        expected = Err(format!("text, line {line}"));
                    }
                }
            }
            text.extend([word, *gap]);
        }
        let place = |error: String| error.split(':').next().unwrap().to_owned();
        prop_assert_eq!(read(&text, at_a_time).map_err(place), expected, "{:?}", text);
    }
}

#[test]
fn a_number_may_lie_across_two_blocks() {
    for padding in (1 << 16) - 48..(1 << 16) + 4 {
        let text = " ".repeat(padding) + "-123456789012345\r\n9223372036854775807 8";
        assert_eq!(read(&text, usize::MAX).unwrap(), [-123_456_789_012_345, i64::MAX, 8]);
    }
}

#[test]
fn a_line_may_be_longer_than_a_block() {
    let numbers: Vec<i64> = (0..40_000).map(|place| place * 7919 % 100_003 - 500).collect();
    for gap in [",", ";", "\u{a0}", "\u{202f}", "\u{3000}"] {
        let text = format!("{numbers:?}").replace(", ", gap);
        assert!(read(&text, usize::MAX) == Ok(numbers.clone()), "with {gap:?} between");
    }
}
