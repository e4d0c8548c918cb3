//! What `game.picture` and `game.cells` return, as a [`Picture`] and its cells.

use super::results::Unfit;
use super::value::{Tree, Value};
use crate::base::text::quote;
use crate::game::picture::Shape;
use crate::{Cell, Picture, Player};

const EXPECTED: &str = "expected a table with one of `grid`, `heaps`, `cards` and `graph`";

impl Tree {
    fn list(&self, what: &str) -> Result<&[Tree], Unfit> {
        match self {
            Tree::Table { items, named } if named.is_empty() => Ok(items),
            _ => Err(format!("as {what} something other than a list")),
        }
    }

    fn text(&self, what: &str) -> Result<String, Unfit> {
        match self {
            Tree::Integer(number) => Ok(number.to_string()),
            Tree::Text(text) => Ok(text.clone()),
            _ => Err(format!("as {what} something other than a string or a number")),
        }
    }
}

/// `None` stands for a picture that is too large.
pub(super) fn read(value: &Value) -> Result<Option<Picture>, Unfit> {
    let Tree::Table { items, named } = value.tree() else {
        return Err(format!("no table; {EXPECTED}"));
    };
    let fields = named.iter().map(|(key, value)| Ok((key.text("a field's name")?, value)));
    let fields: Vec<_> = fields.collect::<Result<_, Unfit>>()?;
    let field = |name| fields.iter().find(|field| field.0 == name).map(|field| field.1);
    let extras =
        if field("graph").is_some() { ["token", "directed"].map(field) } else { [None; 2] };
    if !items.is_empty() || fields.len() != 1 + extras.iter().flatten().count() {
        return Err(format!(
            "other fields; {EXPECTED}, and only `graph` takes `token` and `directed`"
        ));
    }
    if let Some(rows) = field("grid") {
        grid(rows.list("`grid`")?)
    } else if let Some(heaps) = field("heaps") {
        let size = |size: &Tree| match size {
            Tree::Integer(size @ 0..) => Ok(size.unsigned_abs()),
            _ => Err("as a heap something other than a number of stones".to_owned()),
        };
        Ok(Picture::heaps(heaps.list("`heaps`")?.iter().map(size).collect::<Result<Vec<_>, _>>()?))
    } else if let Some(cards) = field("cards") {
        let faces = cards.list("`cards`")?.iter().map(|card| card.text("a card"));
        Ok(Picture::cards(faces.collect::<Result<Vec<_>, _>>()?))
    } else if let Some(edges) = field("graph") {
        let token = extras[0].map(|token| token.text("`token`")).transpose()?;
        let Tree::Boolean(directed) = extras[1].unwrap_or(&Tree::Boolean(false)) else {
            return Err("as `directed` something other than true or false".to_owned());
        };
        graph(edges.list("`graph`")?, token, *directed)
    } else {
        Err(format!("an unknown field `{}`; {EXPECTED}", fields[0].0))
    }
}

fn grid(rows: &[Tree]) -> Result<Option<Picture>, Unfit> {
    let cell = |cell: &Tree| {
        let text = cell.text("a cell")?;
        Ok(text.parse::<char>().map_or_else(|_| Cell::new(&text), Cell::from))
    };
    let row = |row: &Tree| match row {
        Tree::Text(marks) => Ok(marks.chars().map(Cell::from).collect()),
        row => row.list("a row")?.iter().map(cell).collect::<Result<Vec<_>, Unfit>>(),
    };
    let rows = rows.iter().map(row).collect::<Result<Vec<_>, _>>()?;
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let filled =
        |row: Vec<Cell>| row.into_iter().chain(std::iter::repeat(' '.into())).take(columns);
    Ok(Picture::grid(columns, rows.into_iter().flat_map(filled)))
}

fn graph(edges: &[Tree], token: Option<String>, directed: bool) -> Result<Option<Picture>, Unfit> {
    if edges.len() > 1000 {
        return Ok(None);
    }
    let (mut labels, mut links) = (Vec::new(), Vec::new());
    for edge in edges {
        let mut place = |end: &Tree| {
            let label = end.text("a vertex")?;
            let place = labels.iter().position(|known| *known == label).unwrap_or(labels.len());
            labels.extend((place == labels.len()).then_some(label));
            Ok::<_, Unfit>(place)
        };
        match edge.list("an edge")? {
            [vertex] => _ = place(vertex)?,
            [from, to] => links.push((place(from)?, place(to)?, Cell::new(""))),
            [from, to, label] => {
                links.push((place(from)?, place(to)?, Cell::new(label.text("an edge's label")?)))
            }
            _ => {
                return Err(
                    "as an edge something other than {from, to}, {from, to, label} or {vertex}"
                        .to_owned(),
                );
            }
        }
    }
    if let Some(token) = token.as_ref().filter(|token| !labels.contains(token)) {
        return Err(format!("as `token` {}, which is no vertex of the graph", quote(token)));
    }
    let vertex = |label: &String| {
        if token.as_ref() == Some(label) {
            Cell::piece(Player::First, label)
        } else {
            Cell::new(label)
        }
    };
    let picture = Picture::graph(labels.iter().map(vertex), links);
    Ok(picture.map(|picture| if directed { picture.directed_from(0) } else { picture }))
}

/// The number of the cell that `value` names in `picture`.
pub(super) fn cell(picture: &Picture, value: &Value) -> Result<usize, Unfit> {
    let below = |tree: &Tree, count: usize| match *tree {
        Tree::Integer(place @ 1..) => usize::try_from(place - 1).ok().filter(|&it| it < count),
        _ => None,
    };
    let (tree, count) = (value.tree(), picture.cell_count());
    let found = match (&picture.shape, tree.list("")) {
        (Shape::Grid { columns, .. }, Ok([row, column])) => below(row, count / columns)
            .zip(below(column, *columns))
            .map(|(row, column)| row * columns + column),
        (Shape::Heaps(sizes), Ok([heap, stone])) => below(heap, sizes.len()).and_then(|heap| {
            Some(sizes[..heap].iter().sum::<usize>() + below(stone, sizes[heap])?)
        }),
        (Shape::Graph { ends, .. }, pair) => {
            let vertices = &picture.cells[..count - ends.len()];
            let vertex = |tree: &Tree| {
                vertices.iter().position(|it| tree.text("").is_ok_and(|label| label == it.text))
            };
            match pair {
                Ok([from, to]) => vertex(from).zip(vertex(to)).and_then(|(a, b)| {
                    let edge = |wanted| ends.iter().position(|&it| it == wanted);
                    Some(vertices.len() + edge([a, b]).or_else(|| edge([b, a]))?)
                }),
                _ => vertex(&tree),
            }
        }
        _ => below(&tree, count),
    };
    found.ok_or_else(|| format!("{value:?}, which is no cell of the picture"))
}
