//! What `game.picture` and `game.cells` return, as a [`Picture`] and its cells.

use super::results::Unfit;
use super::value::{Tree, Value};
use crate::base::text::quote;
use crate::game::picture::Shape;
use crate::{Cell, Picture, Player};

const EXPECTED: &str = "expected a table with one of `grid`, `heaps`, `cards` and `graph`";
/// The fields that may go with a shape. The first two go with any, and the others with a graph.
const EXTRAS: [&str; 6] = ["caption", "winning", "token", "first", "second", "directed"];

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
    let shapes = ["grid", "heaps", "cards", "graph"].map(field).into_iter().flatten().count();
    let extras = if field("graph").is_some() { &EXTRAS[..] } else { &EXTRAS[..2] };
    let others = fields.iter().filter(|it| !extras.contains(&&it.0[..])).count();
    if !items.is_empty() || others != 1 || (shapes == 0 && fields.len() > 1) {
        return Err(format!(
            "other fields; {EXPECTED}. Each takes `caption` and `winning`, and only `graph` takes \
             `token`, `first`, `second` and `directed`"
        ));
    }
    let Some(picture) = shape(&field, &fields[0].0)? else { return Ok(None) };
    let winning = field("winning").map_or(Ok(&[][..]), |cells| cells.list("`winning`"))?;
    let unknown = || "in `winning` what is no cell of the picture".to_owned();
    let winning: Option<Vec<_>> = winning.iter().map(|it| find_cell(&picture, it)).collect();
    let caption = field("caption").map(|it| it.text("`caption`")).transpose()?;
    Ok(Some(picture.won_by(winning.ok_or_else(unknown)?).captioned(caption.unwrap_or_default())))
}

/// The picture that the one field with a shape describes. That field is called `name`, if it is alone.
fn shape<'t>(
    field: &dyn Fn(&'static str) -> Option<&'t Tree>,
    name: &str,
) -> Result<Option<Picture>, Unfit> {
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
        let mut pieces = Vec::new();
        for (name, owner) in
            [("token", Player::First), ("first", Player::First), ("second", Player::Second)]
        {
            let what = format!("`{name}`");
            let vertices =
                field(name).map_or(&[][..], |it| it.list("").unwrap_or(std::slice::from_ref(it)));
            for vertex in vertices {
                pieces.push((vertex.text(&what)?, owner, what.clone()));
            }
        }
        let Tree::Boolean(directed) = field("directed").unwrap_or(&Tree::Boolean(false)) else {
            return Err("as `directed` something other than true or false".to_owned());
        };
        graph(edges.list("`graph`")?, &pieces, *directed)
    } else {
        Err(format!("an unknown field `{name}`; {EXPECTED}"))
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

/// A piece is its vertex, its owner, and the field that has named it.
fn graph(
    edges: &[Tree],
    pieces: &[(String, Player, String)],
    directed: bool,
) -> Result<Option<Picture>, Unfit> {
    if edges.len() > 1000 {
        return Ok(None);
    }
    let mut labels = Vec::new();
    let mut links = Vec::new();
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
    if let Some((vertex, _, field)) = pieces.iter().find(|piece| !labels.contains(&piece.0)) {
        return Err(format!("as {field} {}, which is no vertex of the graph", quote(vertex)));
    }
    let vertex = |label: &String| match pieces.iter().rfind(|piece| piece.0 == *label) {
        Some(&(_, owner, _)) => Cell::piece(owner, label),
        None => Cell::new(label),
    };
    let picture = Picture::graph(labels.iter().map(vertex), links);
    Ok(picture.map(|picture| if directed { picture.directed_from(0) } else { picture }))
}

/// The number of the cell that `value` names in `picture`.
pub(super) fn cell(picture: &Picture, value: &Value) -> Result<usize, Unfit> {
    find_cell(picture, &value.tree())
        .ok_or_else(|| format!("{value:?}, which is no cell of the picture"))
}

fn find_cell(picture: &Picture, tree: &Tree) -> Option<usize> {
    let below = |tree: &Tree, count: usize| match *tree {
        Tree::Integer(place @ 1..) => usize::try_from(place - 1).ok().filter(|&it| it < count),
        _ => None,
    };
    let count = picture.cell_count();
    match (&picture.shape, tree.list("")) {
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
                _ => vertex(tree),
            }
        }
        _ => below(tree, count),
    }
}
