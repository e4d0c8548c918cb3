//! Reads the notation of values.
//!
//! ```text
//! sum    = term { ("+" | "-") term }
//! term   = { "-" | "+-" } ( "{" sides "}" | "(" sum ")" | simple [ name ] | name ) | "+-{" options "}"
//! sides  = options { bars options }      the longest run of bars divides the two sides
//! simple = [ digits [ "/" digits ] ] [ "^"… [ digits ] | "v"… [ digits ] ] [ "*" [ digits ] ]
//! name   = ( "Tiny" | "Miny" ) [ "(" sum ")" ] | ( "^" | "v" ) ( "<" n ">" | "[" n "]" ) [ "*" [ digits ] ]
//!        | ( "Pow(" | "PowTo(" ) ( "^" | "v" ) "," n ")" [ "*" [ digits ] ]
//! ```

use super::arena::DEEPEST;
use super::{Dyadic, Form, Forms, Side, Simple};
use crate::base::text::{is_space, quote};
use crate::{Error, Nimber, Result};

struct Parser<'p> {
    forms: &'p mut Forms,
    text: &'p str,
    /// The characters, in ASCII where they have a twin there.
    marks: Vec<char>,
    at: usize,
    depth: u16,
}

impl Forms {
    /// The value that `text` stands for: all that CGSuite and cgt write for a short game, and also sums
    /// and differences.
    ///
    /// # Errors
    /// When it is malformed or nested more than 400 deep, with the place.
    pub fn parse(&mut self, text: &str) -> Result<Form> {
        let ascii = |mark| match mark {
            '↑' => '^',
            '↓' => 'v',
            '∗' => '*',
            '−' => '-',
            mark => mark,
        };
        self.run(|forms| {
            let mut parser =
                Parser { forms, text, marks: text.chars().map(ascii).collect(), at: 0, depth: 0 };
            let form = parser.sum()?;
            parser.peek().map_or(Ok(form), |_| Err(parser.expected("the end")))
        })?
    }
}

impl Parser<'_> {
    fn error(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("the value {}, at character {}: {cause}", quote(self.text), at + 1))
    }

    fn expected(&self, what: &str) -> Error {
        let found =
            self.marks.get(self.at).map_or("the end".to_owned(), |mark| format!("`{mark}`"));
        self.error(self.at, format!("expected {what}, found {found}"))
    }

    /// The next character after any space.
    fn peek(&mut self) -> Option<char> {
        self.at += self.marks[self.at..].iter().take_while(|&&mark| is_space(mark)).count();
        self.marks.get(self.at).copied()
    }

    /// Takes a run of `mark`, up to `most`, and tells how long it is.
    fn run_of(&mut self, mark: char, most: usize) -> usize {
        let count = self.marks[self.at..].iter().take(most).take_while(|&&it| it == mark).count();
        self.at += count;
        count
    }

    fn eat(&mut self, mark: char) -> bool {
        self.peek().is_some() && self.run_of(mark, 1) == 1
    }

    fn sum(&mut self) -> Result<Form> {
        let mut sum = self.term()?;
        while matches!(self.peek(), Some('+' | '-' | '±')) {
            let subtracts = self.eat('-');
            let term = self.term()?;
            let term = if subtracts { self.forms.minus(term) } else { term };
            sum = self.forms.plus(sum, term);
        }
        Ok(sum)
    }

    fn term(&mut self) -> Result<Form> {
        self.depth += 1;
        if self.depth > DEEPEST + 1 {
            return Err(self.error(self.at, format!("it is nested more than {DEEPEST} deep")));
        }
        let is_switch = self.peek() == Some('±') || self.marks[self.at..].starts_with(&['+', '-']);
        let form = if is_switch {
            self.at += if self.marks[self.at] == '±' { 1 } else { 2 };
            let stakes = if self.eat('{') { self.braces(true)? } else { vec![self.term()?] };
            let negatives = stakes.iter().map(|&it| self.forms.minus(it)).collect();
            self.forms.make([stakes, negatives])
        } else if self.eat('+') {
            self.term()?
        } else if self.eat('-') {
            self.negated()?
        } else if self.eat('{') {
            self.braces(false)?[0]
        } else if self.eat('(') {
            let sum = self.sum()?;
            self.eat(')').then_some(sum).ok_or_else(|| self.expected("`)`"))?
        } else {
            self.simple(1)?
        };
        self.depth -= 1;
        Ok(form)
    }

    /// In `-1^` the sign is the number's alone.
    fn negated(&mut self) -> Result<Form> {
        if self.marks.get(self.at).is_some_and(char::is_ascii_digit) {
            return self.simple(-1);
        }
        let term = self.term()?;
        Ok(self.forms.minus(term))
    }

    /// The game in the braces; or, if they `may_list`, the options in those that have no bar.
    fn braces(&mut self, may_list: bool) -> Result<Vec<Form>> {
        let start = self.at - 1;
        let mut groups = vec![self.options()?];
        let mut bars = Vec::new();
        while !self.eat('}') {
            match self.run_of('|', usize::MAX) {
                0 => {
                    return Err(self.expected(if bars.is_empty() {
                        "`,` or `|`"
                    } else {
                        "`,` or `}`"
                    }));
                }
                count => bars.push((count, self.at - count)),
            }
            groups.push(self.options()?);
        }
        if bars.is_empty() && (!may_list || groups[0].is_empty()) {
            return Err(self.error(start, "these braces have no `|`"));
        }
        self.divide(&groups, &bars)
    }

    /// The options that `groups` stand for, with `bars` between them: each a length and a place.
    fn divide(&mut self, groups: &[Vec<Form>], bars: &[(usize, usize)]) -> Result<Vec<Form>> {
        let Some(longest) = bars.iter().map(|bar| bar.0).max() else {
            return Ok(groups[0].clone());
        };
        let mut places = (0..bars.len()).filter(|&place| bars[place].0 == longest);
        let place = places.next().unwrap_or(0);
        if let Some(twin) = places.next() {
            return Err(self.error(bars[twin].1, "a second bar of the same length; add braces"));
        } else if longest > 16 {
            return Err(self.error(bars[place].1, "more than 16 bars in a row"));
        }
        let sides = [
            self.divide(&groups[..=place], &bars[..place])?,
            self.divide(&groups[place + 1..], &bars[place + 1..])?,
        ];
        Ok(vec![self.forms.make(sides)])
    }

    fn options(&mut self) -> Result<Vec<Form>> {
        let mut options = Vec::new();
        while if options.is_empty() {
            !matches!(self.peek(), Some('|' | '}'))
        } else {
            self.eat(',')
        } {
            options.push(self.sum()?);
        }
        Ok(options)
    }

    fn digits<T: std::str::FromStr>(&mut self) -> Result<Option<T>> {
        let digits: String =
            self.marks[self.at..].iter().take_while(|mark| mark.is_ascii_digit()).collect();
        let start = self.at;
        self.at += digits.len();
        (!digits.is_empty())
            .then(|| digits.parse().map_err(|_| self.error(start, "this number is too large")))
            .transpose()
    }

    fn star(&mut self) -> Result<Nimber> {
        Ok(if self.run_of('*', 1) == 1 { self.digits()?.unwrap_or(1) } else { 0 })
    }

    fn word(&mut self, word: &str) -> bool {
        let is_here = self.marks[self.at..].iter().take(word.len()).copied().eq(word.chars());
        self.at += if is_here { word.len() } else { 0 };
        is_here
    }

    /// One of CGSuite's names, if one comes next.
    fn named(&mut self) -> Result<Option<Form>> {
        const POWERS: [(&str, usize, char); 4] =
            [("@<", 0, '>'), ("@[", 1, ']'), ("Pow(@,", 0, ')'), ("PowTo(@,", 1, ')')];
        for (tiny, arrow, side) in [("Tiny", "^", Side::Left), ("Miny", "v", Side::Right)] {
            let form = if self.word(tiny) {
                let stake = if self.marks.get(self.at) == Some(&'(') {
                    self.term()?
                } else {
                    self.forms.plain(Dyadic::ONE)
                };
                self.forms.tiny(stake)
            } else if let Some((_, which, close)) =
                POWERS.into_iter().find(|it| self.word(&it.0.replace('@', arrow)))
            {
                let start = (self.peek(), self.at).1;
                let power = self.digits::<u16>()?.filter(|it| (1..DEEPEST).contains(it));
                let power = power.ok_or_else(|| {
                    self.error(start, format!("expected a power from 1 to {}", DEEPEST - 1))
                })?;
                self.eat(close)
                    .then_some(())
                    .ok_or_else(|| self.expected(&format!("`{close}`")))?;
                self.forms.powers_of_up(power)[usize::from(power) - 1][which]
            } else {
                continue;
            };
            return Ok(Some(if side == Side::Left { form } else { self.forms.minus(form) }));
        }
        Ok(None)
    }

    fn simple(&mut self, sign: i128) -> Result<Form> {
        let start = self.at;
        let mut simple = Simple::default();
        if let Some(numerator) = self.digits::<i128>()? {
            let mut exponent = 0;
            if self.run_of('/', 1) == 1 {
                let place = self.at;
                let denominator =
                    self.digits::<u128>()?.ok_or_else(|| self.expected("a denominator"))?;
                if !denominator.is_power_of_two() {
                    return Err(self.error(
                        place,
                        format!("the denominator {denominator} is no power of two"),
                    ));
                }
                exponent = denominator.ilog2();
            }
            simple.number = Dyadic::new(sign * numerator, exponent)
                .map_err(|error| self.error(start, error))?;
        }
        if let Some(named) = self.named()? {
            simple.star = self.star()?;
            let simple = self.forms.simple(simple);
            return Ok(self.forms.plus(simple, named));
        }
        simple.ups = match self.run_of('^', usize::MAX) {
            0 => -(self.run_of('v', usize::MAX) as i64),
            ups => ups as i64,
        };
        if simple.ups.abs() == 1 {
            simple.ups *= self.digits::<i64>()?.unwrap_or(1);
        }
        simple.star = self.star()?;
        if self.at == start {
            Err(self.expected("a value such as 1/2, *, ^ or {1|0}"))
        } else {
            Ok(self.forms.simple(simple))
        }
    }
}
