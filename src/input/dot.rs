//! Reads the vertices, edges and rewards or colours of a Graphviz DOT file.
//!
//! It is written here because an error must name its line, and nesting must have a limit.

use hashbrown::HashMap;

use super::EdgeList;
use crate::base::text::{is_space, quote};
use crate::{Error, Result, Score};

const DEEPEST: usize = 64;
/// The most edges that a file may have beyond one for each byte, through `{...} -> {...}`.
const WIDEST: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq)]
enum Token {
    /// A name without quotes, which may be a keyword.
    Word(String),
    Quoted(String),
    Arrow,
    Dash,
    Mark(char),
    End,
}

impl Token {
    fn is(&self, keyword: &str) -> bool {
        matches!(self, Token::Word(word) if word.eq_ignore_ascii_case(keyword))
    }
}

struct Lexer<'t> {
    rest: &'t str,
    line: usize,
}

impl Lexer<'_> {
    fn skip(&mut self, bytes: usize) -> &str {
        let (skipped, rest) = self.rest.split_at(bytes);
        self.line += skipped.matches('\n').count();
        self.rest = rest;
        skipped
    }

    fn skip_while(&mut self, test: impl FnMut(char) -> bool) -> &str {
        self.skip(self.rest.len() - self.rest.trim_start_matches(test).len())
    }

    fn next(&mut self) -> Result<Token, &'static str> {
        loop {
            self.skip_while(is_space);
            if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.skip_while(|c| c != '\n');
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                self.skip(comment.find("*/").ok_or("a comment is never closed")? + 4);
            } else {
                break;
            }
        }
        for (text, token) in [("->", Token::Arrow), ("--", Token::Dash)] {
            if self.rest.starts_with(text) {
                self.skip(2);
                return Ok(token);
            }
        }
        let in_word =
            |c: char| c.is_alphanumeric() || c == '_' || c == '.' || (c > '~' && !is_space(c));
        let Some(first) = self.rest.chars().next() else { return Ok(Token::End) };
        Ok(match first {
            '"' => Token::Quoted(self.string()?),
            '<' => Token::Quoted(self.html()?),
            _ if first == '-' || in_word(first) => {
                let head = self.skip(first.len_utf8()).to_owned();
                let word = head + self.skip_while(in_word);
                // Else `v-1` would be the two vertices `v` and `-1`.
                if self.rest.strip_prefix('-').is_some_and(|rest| rest.starts_with(in_word)) {
                    return Err("a name with `-` in it needs double quotes");
                }
                Token::Word(word)
            }
            _ => {
                self.skip(first.len_utf8());
                Token::Mark(first)
            }
        })
    }

    fn string(&mut self) -> Result<String, &'static str> {
        let mut text = String::new();
        let mut chars = self.rest.char_indices().skip(1).peekable();
        while let Some((at, c)) = chars.next() {
            match chars.next_if(|&(_, next)| c == '\\' && matches!(next, '"' | '\\' | '\n')) {
                Some((_, '\n')) => {}
                Some((_, escaped)) => text.push(escaped),
                None if c == '"' => {
                    self.skip(at + 1);
                    return Ok(text);
                }
                None => text.push(c),
            }
        }
        Err("a quote is never closed")
    }

    fn html(&mut self) -> Result<String, &'static str> {
        let mut depth = 0;
        let end = self.rest.find(|c| {
            depth += i64::from(c == '<') - i64::from(c == '>');
            depth == 0
        });
        let end = end.ok_or("a `<` is never closed")?;
        Ok(self.skip(end + 1)[1..end].to_owned())
    }
}

/// Whether `text` begins as DOT does, rather than with an edge from a vertex called `graph`.
pub(super) fn is_dot(text: &str) -> bool {
    let mut lexer = Lexer { rest: text, line: 1 };
    let tokens: Vec<_> = (0..4).map_while(|_| lexer.next().ok()).collect();
    let tokens = &tokens[usize::from(tokens.first().is_some_and(|it| it.is("strict")))..];
    let opens = tokens.iter().take(3).any(|token| *token == Token::Mark('{'));
    tokens.first().is_some_and(|first| first.is("digraph") || (first.is("graph") && opens))
}

pub(super) fn read(text: &str, list: &mut EdgeList) -> Result<()> {
    let mut parser = Parser {
        lexer: Lexer { rest: text, line: 1 },
        token: Token::End,
        after_link: false,
        room: WIDEST + text.len(),
        strict: None,
        list,
    };
    parser.advance()?;
    parser.strict = parser.keyword("strict")?.then(HashMap::new);
    parser.list.undirected = parser.advance()?.is("graph");
    if parser.token != Token::Mark('{') {
        parser.name()?;
    }
    parser.block(0, None)?;
    if parser.token == Token::End { Ok(()) } else { Err(parser.expected("the end of the file")) }
}

struct Parser<'t, 'l> {
    lexer: Lexer<'t>,
    token: Token,
    /// Whether `->` or `--` came just before the token.
    after_link: bool,
    /// How many more edges there may be.
    room: usize,
    /// In a `strict` graph, the one edge that joins two vertices.
    strict: Option<HashMap<[u32; 2], usize>>,
    list: &'l mut EdgeList,
}

impl Parser<'_, '_> {
    fn error(&self, message: impl std::fmt::Display) -> Error {
        self.list.origin.error(self.lexer.line, message)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match &self.token {
            Token::Word(text) | Token::Quoted(text) => quote(text),
            Token::Arrow => quote("->"),
            Token::Dash => quote("--"),
            Token::Mark(mark) => quote(&mark.to_string()),
            Token::End => "the end of the file".to_owned(),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    fn advance(&mut self) -> Result<Token> {
        let next = self.lexer.next().map_err(|cause| self.error(cause))?;
        self.after_link = matches!(self.token, Token::Arrow | Token::Dash);
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn mark(&mut self, mark: char) -> Result<bool> {
        Ok(self.token == Token::Mark(mark) && self.advance().map(|_| true)?)
    }

    fn keyword(&mut self, keyword: &str) -> Result<bool> {
        Ok(self.token.is(keyword) && self.advance().map(|_| true)?)
    }

    fn name(&mut self) -> Result<String> {
        let mut name = String::new();
        loop {
            let (Token::Word(part) | Token::Quoted(part)) = &self.token else {
                return Err(self.expected("a name"));
            };
            name += part;
            self.advance()?;
            if !self.mark('+')? {
                return Ok(name);
            }
        }
    }

    /// Statements in braces, where edges have `reward` unless they say otherwise. It gives the
    /// vertices that they name.
    fn block(&mut self, depth: usize, mut reward: Option<Score>) -> Result<Vec<u32>> {
        if depth > DEEPEST {
            return Err(self.error(format!("subgraphs are nested more than {DEEPEST} deep")));
        }
        if !self.mark('{')? {
            return Err(self.expected("`{`"));
        }
        let mut named = Vec::new();
        while !self.mark('}')? {
            if self.token == Token::End {
                return Err(self.expected("`}`"));
            } else if self.keyword("edge")? {
                reward = self.attributes(true)?.or(reward);
            } else if self.keyword("node")? || self.keyword("graph")? {
                self.attributes(false)?;
            } else if !self.mark(';')? {
                named.extend(self.statement(depth, reward)?);
            }
        }
        named.sort_unstable();
        named.dedup();
        Ok(named)
    }

    /// A vertex or a chain of edges, with its attributes.
    fn statement(&mut self, depth: usize, reward: Option<Score>) -> Result<Vec<u32>> {
        let line = self.lexer.line;
        let mut groups = vec![self.group(depth, reward)?];
        let (link, name) =
            if self.list.undirected { (Token::Dash, "`--`") } else { (Token::Arrow, "`->`") };
        while matches!(self.token, Token::Arrow | Token::Dash) {
            if self.token != link {
                return Err(self.expected(name));
            }
            self.advance()?;
            groups.push(self.group(depth, reward)?);
        }
        let own = self.attributes(groups.len() > 1)?;
        for pair in groups.windows(2) {
            let Some(room) = self.room.checked_sub(pair[0].len().saturating_mul(pair[1].len()))
            else {
                let cause = format!("groups of vertices make more than {WIDEST} edges");
                return Err(self.list.origin.error(line, cause));
            };
            self.room = room;
            for &from in &pair[0] {
                pair[1].iter().try_for_each(|&to| self.edge([from, to], own, reward, line))?;
            }
        }
        Ok(groups.concat())
    }

    /// Adds an edge. In a `strict` graph, one that is named again only takes its `own` reward.
    fn edge(
        &mut self,
        [from, to]: [u32; 2],
        own: Option<Score>,
        usual: Option<Score>,
        line: usize,
    ) -> Result<()> {
        let next = self.list.ends.len();
        let key = if self.list.undirected && to < from { [to, from] } else { [from, to] };
        match self.strict.as_mut().map_or(next, |edges| *edges.entry(key).or_insert(next)) {
            edge if edge == next => self.list.push([from, to], own.or(usual), line)?,
            edge => own.into_iter().for_each(|reward| self.list.set_reward(edge, reward)),
        }
        Ok(())
    }

    /// One end of an edge: vertices or a subgraph. A setting such as `rankdir=LR` names none.
    fn group(&mut self, depth: usize, reward: Option<Score>) -> Result<Vec<u32>> {
        if self.keyword("subgraph")? && self.token != Token::Mark('{') {
            self.name()?;
        }
        if self.token == Token::Mark('{') {
            return self.block(depth + 1, reward);
        }
        let (mut vertices, is_end) = (Vec::new(), self.after_link);
        loop {
            let name = self.name()?;
            if !is_end && self.mark('=')? {
                return self.name().map(|_| vertices);
            }
            while self.mark(':')? {
                self.name()?;
            }
            vertices.push(self.list.labels.add(&name));
            if !self.mark(',')? {
                return Ok(vertices);
            }
        }
    }

    /// Lists of attributes. Of edges, it gives their `reward`, or else their `weight`; or in a
    /// coloured graph their `color`.
    fn attributes(&mut self, of_edges: bool) -> Result<Option<Score>> {
        let (mut reward, mut weight) = (None, None);
        while self.mark('[')? {
            while !self.mark(']')? {
                let key = self.name()?;
                let value = if self.mark('=')? { self.name()? } else { String::new() };
                let number = self.list.value(&value).map_err(|cause| self.error(cause));
                match (&key[..], self.list.palette) {
                    _ if !of_edges => {}
                    ("reward", None) | ("color" | "colour", Some(_)) => reward = Some(number),
                    ("weight", None) => weight = Some(number),
                    _ => {}
                }
                let _ = self.mark(',')? || self.mark(';')?;
            }
        }
        reward.or(weight).transpose()
    }
}
