//! The names that a user gave a graph's vertices.

use std::borrow::Cow;

use hashbrown::HashMap;
use unicode_normalization::UnicodeNormalization;

use crate::base::text::NO_BREAK;

/// The names of a graph's vertices, by index.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    len: usize,
    /// The first vertex's number, when they are numbered and not named.
    first_number: Option<usize>,
    names: Vec<Box<str>>,
    indices: HashMap<String, u32>,
}

impl Labels {
    pub(super) fn numbered(first: usize, len: usize) -> Self {
        Labels { len, first_number: Some(first), ..Labels::default() }
    }

    /// How many vertices there are.
    pub fn count(&self) -> usize {
        self.len
    }

    /// The label of the vertex at `index`, which must be below the [count](Labels::count).
    pub fn name(&self, index: usize) -> Cow<'_, str> {
        match self.first_number {
            Some(first) => (first + index).to_string().into(),
            None => Cow::Borrowed(&self.names[index]),
        }
    }

    /// The index of the vertex that has this label.
    pub fn find(&self, label: &str) -> Option<usize> {
        match self.first_number {
            Some(first) => {
                label.parse::<usize>().ok()?.checked_sub(first).filter(|&i| i < self.len)
            }
            None => self.indices.get(&*plain(label)).map(|&index| index as usize),
        }
    }

    /// Whether any vertex is known by more than one spelling.
    pub(super) fn has_spellings(&self) -> bool {
        self.indices.len() > self.len
    }

    /// The vertex with this label, which is new unless it or its `usual` spelling is known.
    pub(super) fn add(&mut self, label: &str, usual: Option<&str>) -> u32 {
        let index = *self.indices.entry_ref(&*plain(usual.unwrap_or(label))).or_insert_with(|| {
            self.names.push(if label.is_ascii() {
                label.into()
            } else {
                label.replace(NO_BREAK, " ").into()
            });
            self.len += 1;
            (self.len - 1) as u32
        });
        if usual.is_some() {
            self.indices.entry_ref(&*plain(label)).or_insert(index);
        }
        index
    }
}

/// One spelling for labels that look the same: plain spaces, and accents composed.
fn plain(label: &str) -> Cow<'_, str> {
    if label.is_ascii() { label.into() } else { label.replace(NO_BREAK, " ").nfc().collect() }
}
