//! The five shapes of board: their cells, directions and edges.

use std::collections::HashMap;

use crate::plain::{AROUND, AROUND_HEXAGON, ORTHOGONAL, Point, add, name, point};

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Square,
    Rhombus,
    Triangle,
    Hexagon,
    Graph,
}

pub struct Shape {
    pub family: Family,
    /// The Lua that makes it.
    pub call: String,
    pub rows: i32,
    pub columns: i32,
    /// In reading order. A cell is an index of this.
    pub points: Vec<Point>,
    index: HashMap<Point, usize>,
    lines: Vec<Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Step(Point),
    Line { line: usize, forward: bool },
}

impl Direction {
    /// A step that is given as X or O sees it. X faces south, so its right is the west.
    pub fn relative((right, ahead): Point, side: usize) -> Self {
        Direction::Step(if side == 0 { (-right, ahead) } else { (right, -ahead) })
    }

    pub fn reversed(self) -> Self {
        match self {
            Direction::Step((x, y)) => Direction::Step((-x, -y)),
            Direction::Line { line, forward } => Direction::Line { line, forward: !forward },
        }
    }
}

impl Shape {
    fn new(
        family: Family,
        call: String,
        rows: i32,
        columns: i32,
        has: impl Fn(Point) -> bool,
    ) -> Self {
        let all = (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row)));
        let points: Vec<_> = all.filter(|&point| has(point)).collect();
        let index = points.iter().copied().zip(0..).collect();
        Shape { family, call, rows, columns, points, index, lines: Vec::new() }
    }

    pub fn square(rows: i32, columns: i32) -> Self {
        Self::new(Family::Square, format!("game.square({rows}, {columns})"), rows, columns, |_| {
            true
        })
    }

    pub fn drawn(drawing: &str) -> Self {
        let rows: Vec<_> = drawing.split('|').map(str::as_bytes).collect();
        let has = |(column, row): Point| rows[row as usize][column as usize] != b'#';
        let call = format!("game.square '{drawing}'");
        Self::new(Family::Square, call, rows.len() as i32, rows[0].len() as i32, has)
    }

    pub fn rhombus(rows: i32, columns: i32) -> Self {
        Self::new(
            Family::Rhombus,
            format!("game.rhombus '{rows}x{columns}'"),
            rows,
            columns,
            |_| true,
        )
    }

    pub fn triangle(side: i32) -> Self {
        Self::new(Family::Triangle, format!("game.triangle({side})"), side, side, |(x, y)| {
            x + y < side
        })
    }

    pub fn hexagon(side: i32) -> Self {
        let has = |(x, y): Point| (side - 1..=3 * (side - 1)).contains(&(x + y));
        Self::new(Family::Hexagon, format!("game.hexagon({side})"), 2 * side - 1, 2 * side - 1, has)
    }

    pub fn graph(lines: &[impl AsRef<str>]) -> Self {
        let lines: Vec<_> = lines.iter().map(AsRef::as_ref).collect();
        let call = format!("game.graph {{ '{}' }}", lines.join("', '"));
        let lines: Vec<Vec<_>> =
            lines.iter().map(|line| line.split(' ').map(point).collect()).collect();
        let all = lines.concat();
        let (columns, rows) =
            all.iter().fold((0, 0), |most, at| (most.0.max(at.0 + 1), most.1.max(at.1 + 1)));
        let shape = Self::new(Family::Graph, call, rows, columns, |point| all.contains(&point));
        let cells = |line: &Vec<Point>| line.iter().map(|point| shape.index[point]).collect();
        Shape { lines: lines.iter().map(cells).collect(), ..shape }
    }

    pub fn size(&self) -> usize {
        self.points.len()
    }

    pub fn name(&self, cell: usize) -> String {
        name(self.points[cell])
    }

    /// The board as it is typed, with these marks on its cells.
    pub fn typed(&self, marks: &[char]) -> String {
        let hole = (self.family == Family::Square).then_some('#');
        let mark = |point| self.index.get(&point).map(|&cell| marks[cell]).or(hole);
        let row = |row| (0..self.columns).filter_map(|column| mark((column, row))).collect();
        (0..self.rows).map(row).collect::<Vec<String>>().join("|")
    }

    pub fn next(&self, cell: usize, direction: Direction) -> Option<usize> {
        match direction {
            Direction::Step(step) => self.index.get(&add(self.points[cell], step)).copied(),
            Direction::Line { line, forward } => {
                let at = self.lines[line].iter().position(|&other| other == cell)?;
                self.lines[line].get(if forward { at + 1 } else { at.checked_sub(1)? }).copied()
            }
        }
    }

    /// The cells beyond this one, up to a hole or the edge.
    pub fn beyond(&self, cell: usize, direction: Direction) -> impl Iterator<Item = usize> {
        std::iter::successors(self.next(cell, direction), move |&at| self.next(at, direction))
    }

    pub fn directions(&self, name: &str, side: usize) -> Vec<Direction> {
        let steps = |steps: &[Point]| steps.iter().copied().map(Direction::Step).collect();
        let squares = self.family == Family::Square;
        match absolute(name, side).as_str() {
            "around" if self.family == Family::Graph => (0..self.lines.len())
                .flat_map(|line| [true, false].map(|forward| Direction::Line { line, forward }))
                .collect(),
            "around" => steps(if squares { &AROUND } else { &AROUND_HEXAGON }),
            "orthogonal" => steps(&ORTHOGONAL),
            "diagonal" => steps(&AROUND[4..]),
            "knight" => {
                steps(&[(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)])
            }
            "southeast" if !squares => steps(&[(0, 1)]),
            "northwest" if !squares => steps(&[(0, -1)]),
            compass => {
                let has = |word| i32::from(compass.contains(word));
                steps(&[(has("east") - has("west"), has("south") - has("north"))])
            }
        }
    }

    pub fn on_edge(&self, cell: usize, edge: &str, side: usize) -> bool {
        let ((x, y), radius) = (self.points[cell], self.rows / 2);
        match absolute(edge, side).as_str() {
            "north" => y == 0,
            "south" => y == self.rows - 1,
            "west" | "southwest" => x == 0,
            "east" if self.family == Family::Triangle => x + y == self.rows - 1,
            "east" | "northeast" => x == self.columns - 1,
            "northwest" => x + y == radius,
            "southeast" => x + y == 3 * radius,
            _ => unreachable!("{edge}"),
        }
    }
}

/// Turns `ahead-left` into `southeast` for X, and so on.
fn absolute(name: &str, side: usize) -> String {
    let word = |word| match word {
        "ahead" => ["south", "north"][side],
        "back" => ["north", "south"][side],
        "left" => ["east", "west"][side],
        "right" => ["west", "east"][side],
        other => other,
    };
    name.split('-').map(word).collect()
}
