//! A script's state or move, held outside Lua as bytes that are equal when the values are.
//!
//! | First byte | Value | What follows |
//! |---|---|---|
//! | up to 249 | that integer less 16, so that a cell of −1 takes one byte as the others do | |
//! | `INTEGER` | any other | the integer, zigzagged, as a varint |
//! | `FALSE`, `TRUE` | a boolean | |
//! | `STRING` | a string | its length as a varint, and its bytes |
//! | `LIST` | a table with keys 1 to n | n as a varint, and the items |
//! | `RECORD` | any other table | the same, a count, and the other pairs, ordered by key |

use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

const BIAS: i64 = 16;
const INTEGER: u8 = 250;
pub(super) const FALSE: u8 = 251;
pub(super) const TRUE: u8 = 252;
pub(super) const STRING: u8 = 253;
pub(super) const LIST: u8 = 254;
pub(super) const RECORD: u8 = 255;

/// How deep a value's tables may be nested.
pub(super) const DEEPEST: usize = 64;
const INLINE: usize = 15;

/// An integer, a string, a boolean or a table of those, compared by value. It prints as Lua
/// would write it, except that a string on its own has no quotes.
///
/// Only a script makes one: as its start, a move, or what a move leads to.
#[derive(Clone, PartialEq, Eq)]
pub struct Value(Bytes);

#[derive(Clone, PartialEq, Eq)]
enum Bytes {
    /// An integer on its own, which is the commonest value and is never encoded.
    Integer(i64),
    /// Padded with zeros; the encoding tells where it ends.
    Inline([u8; INLINE]),
    /// A thin pointer, which keeps a value at 16 bytes.
    Shared(Arc<Box<[u8]>>),
}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match &self.0 {
            Bytes::Integer(number) => hasher.write_i64(*number),
            Bytes::Inline(bytes) => {
                hasher.write_u64(u64::from_le_bytes(*bytes.first_chunk().unwrap()));
                hasher.write_u64(u64::from_le_bytes(*bytes.last_chunk().unwrap()));
            }
            Bytes::Shared(bytes) => bytes.hash(hasher),
        }
    }
}

impl Value {
    #[inline]
    pub(super) fn new(bytes: &[u8]) -> Self {
        if bytes.len() > INLINE {
            return Value(Bytes::Shared(Arc::new(bytes.into())));
        }
        let mut inline = [0; INLINE];
        inline[..bytes.len()].copy_from_slice(bytes);
        Value(Bytes::Inline(inline))
    }

    #[inline]
    pub(super) fn integer(number: i64) -> Self {
        Value(Bytes::Integer(number))
    }

    /// A setup word.
    pub(super) fn from_word(word: &str) -> Self {
        if let Some(number) = integer_word(word) {
            return Value::integer(number);
        }
        let mut bytes = Vec::new();
        put_string(&mut bytes, word.as_bytes());
        Value::new(&bytes)
    }

    /// About the bytes of its encoding.
    #[inline]
    pub(super) fn size(&self) -> usize {
        if let Bytes::Shared(bytes) = &self.0 { bytes.len() } else { INLINE }
    }

    #[inline]
    pub(super) fn contents(&self) -> Contents<'_> {
        match &self.0 {
            Bytes::Integer(number) => Contents::Integer(*number),
            Bytes::Inline(bytes) => Contents::Encoded(Reader(bytes)),
            Bytes::Shared(bytes) => Contents::Encoded(Reader(bytes)),
        }
    }
}

/// A value taken apart, for what is read seldom.
pub(super) enum Tree {
    Integer(i64),
    Text(String),
    Boolean(bool),
    Table { items: Vec<Tree>, named: Vec<(Tree, Tree)> },
}

impl Value {
    pub(super) fn tree(&self) -> Tree {
        match self.contents() {
            Contents::Integer(number) => Tree::Integer(number),
            Contents::Encoded(mut reader) => reader.tree(),
        }
    }
}

pub(super) enum Contents<'v> {
    Integer(i64),
    Encoded(Reader<'v>),
}

#[inline]
pub(super) fn put_count(bytes: &mut Vec<u8>, mut count: u64) {
    while count >= 128 {
        bytes.push(count as u8 | 128);
        count >>= 7;
    }
    bytes.push(count as u8);
}

#[inline]
pub(super) fn put_integer(bytes: &mut Vec<u8>, number: i64) {
    if (-BIAS..i64::from(INTEGER) - BIAS).contains(&number) {
        return bytes.push((number + BIAS) as u8);
    }
    bytes.push(INTEGER);
    put_count(bytes, (number << 1 ^ number >> 63) as u64);
}

pub(super) fn put_string(bytes: &mut Vec<u8>, text: &[u8]) {
    bytes.push(STRING);
    put_count(bytes, text.len() as u64);
    bytes.extend_from_slice(text);
}

/// The head of an encoded value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Item<'v> {
    Integer(i64),
    String(&'v [u8]),
    Boolean(bool),
    /// This many items follow, and then, if `named`, a count and that many pairs.
    Table {
        items: u64,
        named: bool,
    },
}

pub(super) struct Reader<'v>(pub &'v [u8]);

impl<'v> Reader<'v> {
    #[inline]
    fn byte(&mut self) -> u8 {
        let byte = self.0[0];
        self.0 = &self.0[1..];
        byte
    }

    #[inline]
    pub fn count(&mut self) -> u64 {
        let mut count = 0;
        let mut shift = 0;
        loop {
            let byte = self.byte();
            count |= u64::from(byte & 127) << shift;
            if byte < 128 {
                return count;
            }
            shift += 7;
        }
    }

    #[inline]
    pub fn item(&mut self) -> Item<'v> {
        match self.byte() {
            INTEGER => {
                let zigzag = self.count();
                Item::Integer((zigzag >> 1) as i64 ^ -(zigzag as i64 & 1))
            }
            tag @ (FALSE | TRUE) => Item::Boolean(tag == TRUE),
            STRING => {
                let length = self.count() as usize;
                let (text, rest) = self.0.split_at(length);
                self.0 = rest;
                Item::String(text)
            }
            tag @ (LIST | RECORD) => Item::Table { items: self.count(), named: tag == RECORD },
            small => Item::Integer(i64::from(small) - BIAS),
        }
    }

    fn tree(&mut self) -> Tree {
        match self.item() {
            Item::Integer(number) => Tree::Integer(number),
            Item::String(text) => Tree::Text(readable(text)),
            Item::Boolean(truth) => Tree::Boolean(truth),
            Item::Table { items, named } => {
                let items = (0..items).map(|_| self.tree()).collect();
                let pairs = if named { self.count() } else { 0 };
                Tree::Table {
                    items,
                    named: (0..pairs).map(|_| (self.tree(), self.tree())).collect(),
                }
            }
        }
    }

    fn write(&mut self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (items, named) = match self.item() {
            Item::Integer(number) => return write!(out, "{number}"),
            Item::Boolean(truth) => return write!(out, "{truth}"),
            Item::String(text) => {
                return write!(out, "\"{}\"", quoted(text));
            }
            Item::Table { items, named } => (items, named),
        };
        out.write_char('{')?;
        for place in 0..items {
            out.write_str(if place > 0 { ", " } else { "" })?;
            self.write(out)?;
        }
        for place in 0..if named { self.count() } else { 0 } {
            out.write_str(if items + place > 0 { ", " } else { "" })?;
            self.write_key(out)?;
            self.write(out)?;
        }
        out.write_char('}')
    }

    fn write_key(&mut self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Item::String(name @ [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]) = Reader(self.0).item()
            && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        {
            self.item();
            return write!(out, "{} = ", readable(name));
        }
        out.write_char('[')?;
        self.write(out)?;
        out.write_str("] = ")
    }
}

/// The same within quotes, so that no two strings are written alike.
fn quoted(bytes: &[u8]) -> String {
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", escaped(chunk.valid()), chunk.invalid().escape_ascii()))
        .collect()
}

/// A setup word is an integer if it prints back the same, so that `0110` stays text.
pub(super) fn integer_word(word: &str) -> Option<i64> {
    word.parse::<i64>().ok().filter(|number| number.to_string() == word)
}

/// Text as it is, and other bytes as escapes.
pub(super) fn readable(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Contents::Encoded(mut reader) = self.contents()
            && let Item::String(text @ [_, ..]) = reader.item()
        {
            return out.write_str(&readable(text));
        }
        fmt::Debug::fmt(self, out)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.contents() {
            Contents::Integer(number) => write!(out, "{number}"),
            Contents::Encoded(mut reader) => reader.write(out),
        }
    }
}
