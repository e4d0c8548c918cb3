//! Boards of hexagons, and of points and lines: where their cells go, and their text for the terminal.

use crate::Picture;
use crate::game::picture::{Cell, Plan};

/// A place on the page, in half cells from the left and in rows from the top.
pub(super) type Spot = [usize; 2];

/// Each cell's spot, and the names of the columns and rows with theirs.
pub(super) fn arrange(plan: &Plan) -> (Vec<Spot>, Vec<(Spot, String)>) {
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
        let row = &mut canvas[y];
        let count = text.chars().count();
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
