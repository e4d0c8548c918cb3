//! A picture as SVG.

use super::layers::{self, Edge};
use super::svg::{self, Point};
use crate::Player;
use crate::game::picture::{Cell, Look, Picture, Shape};

/// The side of a square.
pub(super) const UNIT: f64 = 48.0;
const FONT: f64 = 17.0;

#[derive(Default)]
pub(crate) struct Board {
    pub size: Point,
    /// The elements. Those of each cell are in a group with its number as `data-cell`.
    pub body: String,
    /// For each cell, where a mark about a move on it belongs.
    pub spots: Vec<Point>,
}

pub(super) fn colour(owner: Player) -> String {
    owner.to_string()
}

impl Board {
    /// Without `names`, rows, columns and heaps go unnamed.
    pub fn new(picture: &Picture, names: bool) -> Self {
        let (mut board, cells) = (Board::default(), &picture.cells);
        match &picture.shape {
            Shape::Grid { columns, column_names, row_names, lattice } => {
                let names = [column_names, row_names].map(|all| if names { &all[..] } else { &[] });
                board.grid(cells, *columns, names, *lattice);
            }
            Shape::Heaps(sizes) => board.heaps(sizes),
            Shape::Cards => board.cards(cells),
            Shape::Graph { ends, directed, root } => board.graph(cells, ends, *root, *directed),
            Shape::Plan(plan) => board.plan(cells, plan, names),
        }
        if !picture.caption.is_empty() {
            board.body += &svg::text((2.0, board.size.1 + 14.0), 16.0, "start", &picture.caption);
            board.size =
                (board.size.0.max(svg::width(&picture.caption, 16.0)), board.size.1 + 28.0);
        }
        board
    }

    pub(super) fn cell(&mut self, number: usize, elements: &str) {
        if !elements.is_empty() {
            self.body += &format!(r#"<g data-cell="{number}">{elements}</g>"#);
        }
    }

    fn grid(
        &mut self,
        cells: &[Cell],
        columns: usize,
        [column_names, row_names]: [&[String]; 2],
        lattice: bool,
    ) {
        let left = row_names.iter().map(|name| svg::width(name, 14.0) + 14.0).fold(0.0, f64::max);
        let top = if column_names.is_empty() { 0.0 } else { 24.0 };
        let (step, rim) = if lattice { (UNIT * 0.75, 16.0) } else { (UNIT, UNIT / 2.0) };
        let at = |column: usize, row: usize| {
            (left + rim + column as f64 * step, top + rim + row as f64 * step)
        };
        let last = at(columns - 1, cells.len() / columns - 1);
        self.size = (last.0 + rim, last.1 + rim);
        let name = |point, name: &String| svg::text(point, 14.0, "name", name);
        self.body.extend(
            column_names.iter().enumerate().map(|(column, it)| name((at(column, 0).0, 11.0), it)),
        );
        self.body.extend(
            row_names
                .iter()
                .enumerate()
                .map(|(row, it)| name((left / 2.0 - 2.0, at(0, row).1), it)),
        );
        for (number, cell) in cells.iter().enumerate() {
            let (column, row) = (number % columns, number / columns);
            let centre = at(column, row);
            let ink = if cell.look == Look::Empty { "square" } else { "blocked" };
            let elements = match (column % 2, row % 2) {
                (0, 0) if lattice => svg::circle(centre, 6.0, "dot"),
                (1, 0) if lattice => svg::rectangle(centre, (2.0 * step - 16.0, 9.0), 4.5, ink),
                (0, 1) if lattice => svg::rectangle(centre, (9.0, 2.0 * step - 16.0), 4.5, ink),
                _ => square(centre, cell),
            };
            self.cell(number, &elements);
            let covers_text = matches!(cell.look, Look::Plain | Look::Piece(_));
            self.spots.push(if covers_text { (centre.0 + 14.0, centre.1 - 14.0) } else { centre });
        }
    }

    fn heaps(&mut self, sizes: &[usize]) {
        const IN_A_ROW: usize = 20;
        const STEP: f64 = 44.0;
        let (left, mut y) = (76.0, 0.0);
        for (place, &size) in sizes.iter().enumerate() {
            self.body += &svg::text(
                (2.0, y + UNIT / 2.0),
                14.0,
                "name start",
                &format!("heap {}", place + 1),
            );
            for stone in 0..size {
                let (column, row) = ((stone % IN_A_ROW) as f64, (stone / IN_A_ROW) as f64);
                let centre = (left + (column + 0.5) * STEP, y + UNIT / 2.0 + row * STEP);
                self.cell(self.spots.len(), &svg::circle(centre, 18.0, "stone"));
                self.spots.push(centre);
            }
            y += UNIT + 4.0 + (size.saturating_sub(1) / IN_A_ROW) as f64 * STEP;
        }
        let longest = sizes.iter().copied().max().unwrap_or(0).clamp(5, IN_A_ROW);
        self.size = (left + longest as f64 * STEP, y);
    }

    fn cards(&mut self, cards: &[Cell]) {
        const IN_A_ROW: usize = 12;
        let width =
            cards.iter().map(|card| svg::width(&card.text, 20.0) + 16.0).fold(52.0, f64::max);
        let step = (width + 8.0, 104.0);
        for (number, card) in cards.iter().enumerate() {
            let (column, row) = ((number % IN_A_ROW) as f64, (number / IN_A_ROW) as f64);
            let centre = ((column + 0.5) * step.0, row * step.1 + 42.0);
            self.cell(
                number,
                &(svg::rectangle(centre, (width, 76.0), 8.0, "plain")
                    + &svg::text(centre, 20.0, "bold", &card.text)),
            );
            self.spots.push((centre.0, centre.1 + 40.0));
        }
        self.size = (
            cards.len().min(IN_A_ROW) as f64 * step.0,
            cards.len().div_ceil(IN_A_ROW) as f64 * step.1,
        );
    }

    fn graph(&mut self, cells: &[Cell], ends: &[[usize; 2]], root: usize, directed: bool) {
        let (vertices, edges) = cells.split_at(cells.len() - ends.len());
        let sizes: Vec<_> = vertices
            .iter()
            .map(|it| ((svg::width(&it.text, FONT) + 18.0).max(40.0), 40.0))
            .collect();
        let label = |cell: &Cell| svg::width(cell.text.trim(), 13.0);
        let links: Vec<_> = ends
            .iter()
            .zip(edges)
            .map(|(&ends, cell)| Edge {
                ends,
                label: label(cell).max(if directed { 0.0 } else { 22.0 }),
            })
            .collect();
        let layout = layers::lay_out(&sizes, &links, root, directed);
        for (place, (route, cell)) in layout.routes.iter().zip(edges).enumerate() {
            let class = match cell.look {
                Look::Nothing => continue,
                Look::Piece(owner) => format!("link {}", colour(owner)),
                _ => "link".to_owned(),
            };
            let mut elements = format!(
                r#"<path d="{0}" class="{class}"/><path d="{0}" class="reach"/>"#,
                route.path
            );
            if directed {
                elements += &svg::arrowhead(route.end, route.ends_downwards, "link-head");
            }
            if label(cell) > 0.0 {
                elements += &svg::rectangle(route.label, (label(cell) + 4.0, 16.0), 4.0, "paper");
                elements += &svg::text(route.label, 13.0, "name", &cell.text);
            }
            self.cell(vertices.len() + place, &elements);
        }
        for (number, ((&centre, &size), cell)) in
            layout.centres.iter().zip(&sizes).zip(vertices).enumerate()
        {
            let elements = match cell.look {
                Look::Nothing => String::new(),
                Look::Piece(owner) => {
                    svg::rectangle(centre, size, 20.0, &colour(owner))
                        + &svg::text(centre, FONT, "light", &cell.text)
                }
                _ => {
                    svg::rectangle(centre, size, 20.0, "plain")
                        + &svg::text(centre, FONT, "", &cell.text)
                }
            };
            self.cell(number, &elements);
            self.spots.push((centre.0 + size.0 / 2.0 - 4.0, centre.1 - 18.0));
        }
        self.spots.extend(layout.routes.iter().map(|route| route.label));
        self.size = layout.size;
    }
}

fn square(centre: Point, cell: &Cell) -> String {
    let side = (UNIT - 4.0, UNIT - 4.0);
    let text = |class, font: f64| {
        svg::text(
            centre,
            font.min(font * (UNIT - 10.0) / svg::width(&cell.text, font)),
            class,
            &cell.text,
        )
    };
    match cell.look {
        Look::Nothing => String::new(),
        Look::Empty => svg::rectangle(centre, side, 8.0, "square"),
        Look::Blocked => svg::rectangle(centre, side, 8.0, "blocked"),
        Look::Label => text("name", 14.0),
        Look::Plain => svg::rectangle(centre, side, 8.0, "plain") + &text("bold", 19.0),
        Look::Piece(owner) => {
            svg::rectangle(centre, side, 8.0, "square")
                + &svg::circle(centre, 19.0, &colour(owner))
                + &text("light", 20.0)
        }
    }
}
