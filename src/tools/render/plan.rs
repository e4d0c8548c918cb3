//! Boards of hexagons, and of points and lines, for the terminal and as SVG.

use super::board::{Board, UNIT, class, colour};
use super::svg;
use crate::Picture;
use crate::game::picture::{Cell, Look, Plan};

/// A place on the page, in half cells from the left and in rows from the top.
type Spot = [usize; 2];

/// Each cell's spot, and the names of the columns and rows with theirs.
fn arrange(plan: &Plan) -> (Vec<Spot>, Vec<(Spot, String)>) {
    let is_slanted = plan.links.is_none();
    // There is a row and a column of names before the first.
    let spot = |[column, row]: Spot| [2 * column + row * usize::from(is_slanted), row];
    let places: Vec<_> = plan.places.iter().map(|[column, row]| [column + 1, row + 1]).collect();
    let mut names = Vec::new();
    for (at, &[column, row]) in places.iter().enumerate() {
        let [left, top] = if is_slanted { [column - 1, row - 1] } else { [0, 0] };
        if places[..at].iter().all(|it| it[0] != column) {
            names.push((spot([column, top]), Picture::column_name(column - 1)));
        }
        if places[..at].iter().all(|it| it[1] != row) {
            names.push((spot([left, row]), row.to_string()));
        }
    }
    let margin = names.iter().map(|it| it.0[0]).min().unwrap_or(0);
    names.iter_mut().for_each(|it| it.0[0] -= margin);
    (places.into_iter().map(spot).map(|[x, y]| [x - margin, y]).collect(), names)
}

pub(super) fn text(cells: &[Cell], plan: &Plan) -> Vec<String> {
    let (spots, names) = arrange(plan);
    // Points leave a row and three columns between them for their lines.
    let tall = 1 + usize::from(plan.links.is_some());
    let place = |[x, y]: Spot| [2 * x + 1, (tall * y + 1).saturating_sub(tall)];
    let mut canvas: Vec<Vec<char>> = Vec::new();
    let mut write = |[x, y]: Spot, text: &str| {
        canvas.resize(canvas.len().max(y + 1), Vec::new());
        let (row, count) = (&mut canvas[y], text.chars().count());
        row.resize(row.len().max(x + 1), ' ');
        row.splice(x + 1 - count..=x, text.chars());
    };
    for link in plan.links.iter().flatten() {
        let [[x, y], [to_x, to_y]] = link.map(|end| place(spots[end]).map(|it| it as isize));
        let (across, down) = (to_x - x, to_y - y);
        let (steps, mark) = match (across.signum() * down.signum(), down) {
            (_, 0) => (across.abs(), "-"),
            (0, _) => (down.abs(), "|"),
            (1, _) => (down.abs(), "\\"),
            _ => (down.abs(), "/"),
        };
        for step in 1..steps {
            write([x + across * step / steps, y + down * step / steps].map(|it| it as usize), mark);
        }
    }
    names.iter().for_each(|(spot, name)| write(place(*spot), name));
    spots.iter().zip(cells).for_each(|(&spot, cell)| write(place(spot), &cell.text));
    canvas.into_iter().map(String::from_iter).collect()
}

impl Board {
    pub(super) fn plan(&mut self, cells: &[Cell], plan: &Plan, has_names: bool) {
        let (spots, names) = arrange(plan);
        let (step, hidden) =
            (if plan.links.is_some() { UNIT } else { UNIT * 0.866 }, usize::from(!has_names));
        let left = if has_names { 0 } else { spots.iter().map(|it| it[0]).min().unwrap_or(0) };
        let at =
            |[x, y]: Spot| ((x - left + 1) as f64 * UNIT / 2.0, (y - hidden) as f64 * step + 28.0);
        for (spot, name) in names.iter().filter(|_| has_names) {
            self.body += &svg::text(at(*spot), 14.0, "name", name);
        }
        for link in plan.links.iter().flatten() {
            let [(x, y), (to_x, to_y)] = link.map(|end| at(spots[end]));
            self.body += &format!(r#"<path d="M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}" class="link"/>"#);
        }
        for (number, (&spot, cell)) in spots.iter().zip(cells).enumerate() {
            let centre @ (x, y) = at(spot);
            let class = class(cell);
            let mut elements = match plan.links {
                Some(_) => svg::circle(centre, 22.0, &class),
                None => format!(
                    r#"<path d="M{x:.1} {y:.1}m0 -26l22.5 13v26l-22.5 13l-22.5 -13v-26z" class="{class}"/>"#
                ),
            };
            elements += &match cell.look {
                Look::Piece(owner) => {
                    svg::circle(centre, 18.0, &colour(owner))
                        + &svg::text(centre, 20.0, "light", &cell.text)
                }
                Look::Plain => svg::text(centre, 19.0, "bold", &cell.text),
                _ => String::new(),
            };
            self.cell(number, cell, &elements);
            let covers_text = matches!(cell.look, Look::Plain | Look::Piece(_));
            self.spots.push(if covers_text { (x + 14.0, y - 14.0) } else { centre });
            self.size = (self.size.0.max(x + UNIT / 2.0), self.size.1.max(y + 28.0));
        }
    }
}
