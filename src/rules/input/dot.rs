//! Reads the vertices, edges and rewards or colours of a Graphviz DOT file.
//!
//! It is written here because an error must name its line, and nesting must have a limit.

use std::collections::BTreeSet;
use std::rc::Rc;

use hashbrown::HashMap;

use super::EdgeList;
use super::edges::Third;
use crate::base::text::{is_space, quote};
use crate::{Error, Result};

const DEEPEST: usize = 64;
/// The most edges that a file may have beyond one for each byte, through `{...} -> {...}`.
const WIDEST: usize = 1_000_000;

/// The attributes of edges that only place and print things, so that no note need name them.
const LOOKS: &[&str] = &["pos", "lp", "fontname", "fontsize", "fontcolor"];

#[derive(PartialEq)]
enum Token<'t> {
    /// A name without quotes, which may be a keyword.
    Word(&'t str),
    Quoted(String),
    /// Punctuation, or nothing at the end of the file.
    Mark(&'t str),
}

impl Token<'_> {
    fn is(&self, keyword: &str) -> bool {
        matches!(self, Token::Word(word) if word.eq_ignore_ascii_case(keyword))
    }
}

struct Lexer<'t> {
    rest: &'t str,
    line: usize,
}

impl<'t> Lexer<'t> {
    fn skip(&mut self, bytes: usize) -> &'t str {
        let (skipped, rest) = self.rest.split_at(bytes);
        self.line += skipped.matches('\n').count();
        self.rest = rest;
        skipped
    }

    fn skip_while(&mut self, test: impl FnMut(char) -> bool) -> &'t str {
        self.skip(self.rest.len() - self.rest.trim_start_matches(test).len())
    }

    fn next(&mut self) -> Result<Token<'t>, &'static str> {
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
        let in_word =
            |c: char| c.is_alphanumeric() || c == '_' || c == '.' || (c > '~' && !is_space(c));
        let Some(first) = self.rest.chars().next() else { return Ok(Token::Mark("")) };
        Ok(match first {
            '"' => Token::Quoted(self.string()?),
            '<' => Token::Quoted(self.html()?),
            '-' if self.rest[1..].starts_with(['>', '-']) => Token::Mark(self.skip(2)),
            _ if first == '-' || in_word(first) => {
                let after = self.rest[first.len_utf8()..].trim_start_matches(in_word);
                // Else `v-1` would be the two vertices `v` and `-1`.
                if after.strip_prefix('-').is_some_and(|rest| rest.starts_with(in_word)) {
                    return Err("a name with `-` in it needs double quotes");
                }
                Token::Word(self.skip(self.rest.len() - after.len()))
            }
            _ => Token::Mark(self.skip(first.len_utf8())),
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
    let opens = tokens.iter().take(3).any(|token| *token == Token::Mark("{"));
    tokens.first().is_some_and(|first| first.is("digraph") || (first.is("graph") && opens))
}

pub(super) fn read(text: &str, list: &mut EdgeList) -> Result<()> {
    let mut parser = Parser {
        lexer: Lexer { rest: text, line: 1 },
        token: Token::Mark(""),
        room: WIDEST + text.len(),
        strict: false,
        edges: Vec::new(),
        named: HashMap::new(),
        open: Vec::new(),
        subgraphs: Vec::new(),
        names: HashMap::new(),
        list,
    };
    parser.advance()?;
    parser.strict = parser.keyword("strict")?;
    parser.list.undirected = parser.advance()?.is("graph");
    parser.block(&Settings::default())?;
    if parser.token != Token::Mark("") {
        return Err(parser.expected("the end of the file"));
    }
    for (ends, [reward, weight], line) in parser.edges {
        let [reward, weight] = [reward, weight].map(|it| it.filter(|it| !it.0.is_empty()));
        let mut value = None;
        if let Some((text, at)) = reward.as_deref().or(weight.as_deref()) {
            let is_weight = !matches!(list.third, Third::Colour(_));
            value = list.weigh(text, is_weight, *at).map_err(|e| list.origin.error(*at, e))?;
        }
        match weight {
            Some(_) if reward.is_some() => list.ignore("attribute", "weight"),
            Some(weight) if value.is_some() => {
                let cause = "`weight` may be a reward, or for layout, as Graphviz means it: \
                             call it `reward`, or leave it out";
                return Err(list.origin.error(weight.1, cause));
            }
            _ => {}
        }
        list.push(ends, value, line)?;
    }
    Ok(())
}

/// An edge's `reward` or `color`, and its `weight`, each with its line. An empty one is unset.
type Settings = [Option<Rc<(String, usize)>>; 2];

fn overlay(own: &Settings, usual: &Settings) -> Settings {
    [0, 1].map(|at| own[at].as_ref().or(usual[at].as_ref()).cloned())
}

/// One end of an edge.
enum Group {
    Vertices(Vec<u32>),
    Subgraph(usize),
}

struct Parser<'t, 'l> {
    lexer: Lexer<'t>,
    token: Token<'t>,
    /// How many more edges there may be.
    room: usize,
    strict: bool,
    /// With their lines. They wait here because a later statement may change them.
    edges: Vec<([u32; 2], Settings, usize)>,
    /// The edges that can be named again: by their ends and `key`, or in a `strict` graph their ends.
    named: HashMap<([u32; 2], Option<String>), usize>,
    /// The graph and the subgraphs that the token is in.
    open: Vec<usize>,
    /// The vertices of each, and what it has set with `edge [...]`.
    subgraphs: Vec<(BTreeSet<u32>, Settings)>,
    /// A subgraph's name holds within its parent, which may open it again.
    names: HashMap<(Option<usize>, String), usize>,
    list: &'l mut EdgeList,
}

impl<'t> Parser<'t, '_> {
    fn error(&self, message: impl std::fmt::Display) -> Error {
        self.list.origin.error(self.lexer.line, message)
    }

    fn expected(&self, what: &str) -> Error {
        let found = match &self.token {
            Token::Mark("") => "the end of the file".to_owned(),
            Token::Word(text) | Token::Mark(text) => quote(text),
            Token::Quoted(text) => quote(text),
        };
        self.error(format!("expected {what}, found {found}"))
    }

    fn advance(&mut self) -> Result<Token<'t>> {
        let next = self.lexer.next().map_err(|cause| self.error(cause))?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn mark(&mut self, mark: &str) -> Result<bool> {
        Ok(self.token == Token::Mark(mark) && self.advance().map(|_| true)?)
    }

    fn keyword(&mut self, keyword: &str) -> Result<bool> {
        Ok(self.token.is(keyword) && self.advance().map(|_| true)?)
    }

    fn name(&mut self) -> Result<String> {
        let mut name = String::new();
        loop {
            name += match &self.token {
                Token::Word(part) => part,
                Token::Quoted(part) => part,
                Token::Mark(_) => return Err(self.expected("a name")),
            };
            self.advance()?;
            if !self.mark("+")? {
                return Ok(name);
            }
        }
    }

    /// Perhaps a name, and statements in braces, where edges have the `outer` settings at first.
    fn block(&mut self, outer: &Settings) -> Result<usize> {
        if self.open.len() > DEEPEST {
            return Err(self.error(format!("subgraphs are nested more than {DEEPEST} deep")));
        }
        let mut graph = self.subgraphs.len();
        if self.token != Token::Mark("{") {
            let name = (self.open.last().copied(), self.name()?);
            graph = *self.names.entry(name).or_insert(graph);
        }
        self.subgraphs.extend((graph == self.subgraphs.len()).then(Default::default));
        if !self.mark("{")? {
            return Err(self.expected("`{`"));
        }
        self.open.push(graph);
        while !self.mark("}")? {
            if self.token == Token::Mark("") {
                return Err(self.expected("`}`"));
            } else if self.keyword("edge")? {
                self.subgraphs[graph].1 =
                    overlay(&self.attributes("edge")?.0, &self.subgraphs[graph].1);
            } else if self.keyword("node")? || self.keyword("graph")? {
                self.attributes("graph")?;
            } else if !self.mark(";")? {
                self.statement(&overlay(&self.subgraphs[graph].1, outer))?;
            }
        }
        self.open.pop();
        Ok(graph)
    }

    /// A vertex or a chain of edges, with its attributes.
    fn statement(&mut self, usual: &Settings) -> Result<()> {
        let line = self.lexer.line;
        let link = if self.list.undirected { "--" } else { "->" };
        let mut groups = vec![self.group(usual, true)?];
        while matches!(self.token, Token::Mark("->" | "--")) {
            if !self.mark(link)? {
                return Err(self.expected(&quote(link)));
            }
            groups.push(self.group(usual, false)?);
        }
        let (own, key) = self.attributes(if groups.len() > 1 { "edge" } else { "node" })?;
        for pair in groups.windows(2) {
            let [starts, ends] = [&pair[0], &pair[1]].map(|group| match group {
                Group::Vertices(vertices) => vertices.clone(),
                Group::Subgraph(at) => self.subgraphs[*at].0.iter().copied().collect(),
            });
            let cause = || format!("groups of vertices make more than {WIDEST} edges");
            let room = self.room.checked_sub(starts.len().saturating_mul(ends.len()));
            self.room = room.ok_or_else(|| self.list.origin.error(line, cause()))?;
            for (from, to) in starts.iter().flat_map(|&from| ends.iter().map(move |&to| (from, to)))
            {
                let Some(edge) = self.place([from, to], &key) else { continue };
                match self.edges.get_mut(edge) {
                    Some((_, settings, _)) => *settings = overlay(&own, settings),
                    None => self.edges.push(([from, to], overlay(&own, usual), line)),
                }
            }
        }
        Ok(())
    }

    /// Where the edge is, or will be, in `edges`. A `strict` graph drops one with a second key.
    fn place(&mut self, [from, to]: [u32; 2], key: &Option<String>) -> Option<usize> {
        let ends = if self.list.undirected && to < from { [to, from] } else { [from, to] };
        let next = self.edges.len();
        let name = (ends, key.clone());
        if self.strict && *self.named.entry((ends, None)).or_insert(next) != next {
            return self.named.get(&name).copied();
        }
        Some(if key.is_some() { *self.named.entry(name).or_insert(next) } else { next })
    }

    /// Vertices or a subgraph. The first of a statement may be a setting, such as `rankdir=LR`.
    fn group(&mut self, usual: &Settings, is_first: bool) -> Result<Group> {
        if self.keyword("subgraph")? || self.token == Token::Mark("{") {
            return self.block(usual).map(Group::Subgraph);
        }
        let mut vertices = Vec::new();
        loop {
            let name = self.name()?;
            if is_first && self.mark("=")? {
                return self.name().map(|_| Group::Vertices(vertices));
            }
            while self.mark(":")? {
                self.name()?;
            }
            let vertex = self.list.labels.add(&name, None);
            self.open[1..].iter().for_each(|&at| _ = self.subgraphs[at].0.insert(vertex));
            vertices.push(vertex);
            if !self.mark(",")? {
                return Ok(Group::Vertices(vertices));
            }
        }
    }

    /// Whether `dir` draws an edge another way than it is written, in a game where that matters.
    fn is_redirected(&self, dir: &str) -> bool {
        let is_alike =
            if self.list.undirected { matches!(dir, "none" | "both") } else { dir == "forward" };
        matches!(self.list.third, Third::Reward) && !is_alike
    }

    /// Lists of attributes. Of an edge, it gives the settings and the `key`.
    fn attributes(&mut self, owner: &str) -> Result<(Settings, Option<String>)> {
        let mut settings = Settings::default();
        let mut key = None;
        let coloured = matches!(self.list.third, Third::Colour(_));
        while self.mark("[")? {
            while !self.mark("]")? {
                let line = self.lexer.line;
                let name = self.name()?;
                let value = if self.mark("=")? { self.name()? } else { "true".to_owned() };
                match (owner, &name[..], coloured) {
                    ("edge", "reward", false) | ("edge", "color" | "colour", true) => {
                        settings[0] = Some(Rc::new((value, line)))
                    }
                    ("edge", "weight", false) => settings[1] = Some(Rc::new((value, line))),
                    ("edge", "key", _) => key = Some(value),
                    _ if value.is_empty() || value == r"\N" => {}
                    ("edge", "dir", _) if self.is_redirected(&value) => {
                        let cause = "`dir` may change the way of a move, or only its arrow: \
                                     leave it out, and write an edge `->` for each way to move";
                        return Err(self.list.origin.error(line, cause));
                    }
                    ("edge", name, _) if !LOOKS.contains(&name) => {
                        self.list.ignore("attribute", name)
                    }
                    ("node", "label" | "reward" | "weight", _) => {
                        self.list.ignore("vertex attribute", &name)
                    }
                    _ => {}
                }
                let _ = self.mark(",")? || self.mark(";")?;
            }
        }
        Ok((settings, key))
    }
}
