//! Play, the server and drawings, against a brute force that shares no code with them.

mod arena;
mod draw;
mod pictures;
mod server;
mod terminal;

use std::fs;

use tempfile::TempDir;

/// A label that every output format would have to escape.
const ODD: &str = "a<b>&\"나무\"";
/// The graph `top` → [`ODD`] → `end`.
const ODD_GRAPH: &str = r#"digraph { top -> "a<b>&\"나무\"" -> end }"#;

/// A temporary folder. Its paths come quoted for a command line.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Folder(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        shlex::try_quote(self.0.path().join(name).to_str().unwrap()).unwrap().into_owned()
    }

    fn write(&self, name: &str, text: &str) -> String {
        fs::write(self.0.path().join(name), text).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(self.0.path()).unwrap().count()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

/// What the `text` elements of well-formed `svg` say.
fn svg_texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.filter_map(|node| node.text().map(str::to_owned)).collect()
}
