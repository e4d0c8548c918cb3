//! A graph in a file, and a tree in a contest's input.

use std::path::{Path, PathBuf};

use grundy::input::{EdgeList, FirstLine, Labels, Numbers, Source, quote};
use grundy::{Error, Result, clap};

#[derive(clap::Args)]
pub struct GraphFile {
    /// An edge list, CSV or DOT; `-` is standard input. Or the edges themselves: '[[1,2],[1,3]]'
    // Only `--batch` gets this far without it.
    #[arg(required = true)]
    pub file: Option<PathBuf>,
    /// How to read the first line of an edge list
    #[arg(long, value_enum, value_name = "READING", default_value = "auto")]
    pub first_line: FirstLine,
}

impl GraphFile {
    pub fn path(&self) -> Result<&Path> {
        self.file.as_deref().ok_or_else(|| Error::input("name the graph's FILE"))
    }

    /// The edges, if they stand in place of a file's name.
    fn list(&self) -> Result<Option<&str>> {
        let path = self.path()?;
        Ok(path.to_str().filter(|it| it.starts_with('[') && it.contains(',') && !path.exists()))
    }

    pub fn source(&self) -> Result<Source> {
        match self.list()? {
            Some(list) => Source::new("the list", std::io::Cursor::new(list.to_owned())),
            None => Source::open(self.path()?),
        }
    }

    pub fn vertex(&self, labels: &Labels, label: &str) -> Result<usize> {
        let file =
            if self.list()?.is_some() { Path::new("the list") } else { self.path()? }.display();
        labels
            .find(label)
            .ok_or_else(|| Error::input(format!("{file} has no vertex {}", quote(label))))
    }

    /// The vertex that is `asked` for, or else `0`, or else `1`, or else the first in the file.
    pub fn root(&self, labels: &Labels, asked: Option<&str>) -> Result<usize> {
        let usual = || labels.find("0").or(labels.find("1")).unwrap_or(0);
        asked.map_or_else(|| Ok(usual()), |label| self.vertex(labels, label))
    }
}

/// What the user should know about how a file was read.
pub fn notes(edges: &EdgeList) -> Vec<String> {
    edges.note().into_iter().flat_map(str::lines).map(str::to_owned).collect()
}

/// N, and then N − 1 edges between the vertices 1 to N. They may yet have a cycle.
pub fn contest_tree(input: Source) -> Result<EdgeList> {
    let mut numbers = Numbers::new(input);
    let count = numbers.count("the number of vertices")?;
    if count == 0 {
        return Err(numbers.error("expected at least 1 vertex, found 0"));
    }
    let edges = EdgeList::from_numbers(&mut numbers, count, count - 1)?;
    numbers.end(format_args!("after {} edges", count - 1))?;
    Ok(edges)
}
