//! The board's cells, and what may be on them.

use super::expr::Cells;
use crate::game::picture::Plan;
use crate::{Cell, Picture, Player};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Equipment {
    pub style: Style,
    /// Holes count.
    pub rows: usize,
    pub columns: usize,
    /// The cells, row by row from the top left.
    pub points: Vec<Point>,
    /// The pairs of cells that are neighbours.
    pub links: Vec<[usize; 2]>,
    pub planes: Vec<Plane>,
    pub counters: Vec<Counter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Squares,
    /// Each row lies half a cell to the right of the one above.
    Hexagons,
    /// Points and lines, at the places that their names give.
    Points,
    /// Points and lines that have no places. They are all in one row.
    Graph,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub name: String,
    pub column: usize,
    pub row: usize,
}

/// A set of cells that play changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Plane {
    pub name: String,
    /// How a piece is typed and shown. A marker has none: it may share a cell with anything.
    pub mark: Option<char>,
    /// 0 for X's pieces, and 1 for O's.
    pub owner: Option<usize>,
}

/// Each side's counter of one name comes after X's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub name: String,
    pub most: i64,
}

impl Equipment {
    /// The planes of which a cell is in one at most.
    pub fn pieces(&self) -> impl Iterator<Item = usize> {
        (0..self.planes.len()).filter(|&plane| self.planes[plane].mark.is_some())
    }

    pub fn owned(&self, side: usize) -> impl Iterator<Item = usize> {
        (0..self.planes.len()).filter(move |&plane| self.planes[plane].owner == Some(side))
    }

    pub fn neighbours(&self) -> Vec<Cells> {
        let mut neighbours = vec![0; self.points.len()];
        for &[a, b] in self.links.iter().filter(|[a, b]| a != b) {
            neighbours[a] |= 1 << b;
            neighbours[b] |= 1 << a;
        }
        neighbours
    }

    /// The cells as they are typed. A square board has a place for each of its holes.
    pub fn rows(&self) -> Vec<Vec<Option<usize>>> {
        let cells: Vec<_> = (0..self.points.len()).collect();
        if self.style != Style::Squares {
            let rows = cells.chunk_by(|&a, &b| self.points[a].row == self.points[b].row);
            return rows.map(|row| row.iter().copied().map(Some).collect()).collect();
        }
        let mut rows = vec![vec![None; self.columns]; self.rows];
        for (cell, point) in self.points.iter().enumerate() {
            rows[point.row][point.column] = Some(cell);
        }
        rows
    }

    /// The piece on a cell.
    pub fn piece(&self, planes: &[Cells], cell: usize) -> Option<&Plane> {
        self.pieces().find(|&plane| planes[plane] >> cell & 1 == 1).map(|plane| &self.planes[plane])
    }

    /// A cell's number in the picture.
    pub fn place(&self, cell: usize) -> usize {
        match self.style {
            Style::Squares => {
                self.rows().concat().iter().position(|&it| it == Some(cell)).unwrap_or(0)
            }
            _ => cell,
        }
    }

    pub fn picture(&self, planes: &[Cells]) -> Option<Picture> {
        let look = |cell: usize| match self.piece(planes, cell) {
            Some(&Plane { owner: Some(side), mark: Some(mark), .. }) => {
                Cell::piece([Player::First, Player::Second][side], mark)
            }
            piece => piece.and_then(|it| it.mark).unwrap_or('.').into(),
        };
        let cells = (0..self.points.len()).map(look);
        let places = self.points.iter().map(|point| [point.column, point.row]).collect();
        match self.style {
            Style::Squares => {
                let rows = self.rows();
                Picture::grid(
                    rows[0].len(),
                    rows.concat().iter().map(|it| it.map_or(' '.into(), look)),
                )
            }
            Style::Hexagons => Some(Picture::plan(cells.collect(), Plan { places, links: None })),
            Style::Points => Some(Picture::plan(
                cells.collect(),
                Plan { places, links: Some(self.links.clone()) },
            )),
            Style::Graph => {
                let named = |(mut cell, point): (Cell, &Point)| {
                    cell.text =
                        format!("{} {}", point.name, cell.text).trim_end_matches(" .").to_owned();
                    cell
                };
                let edges = self.links.iter().map(|&[a, b]| (a, b, Cell::new("")));
                Picture::graph(cells.zip(&self.points).map(named), edges)
            }
        }
    }
}
