//! A table on two ranges as SVG: a tile for each position, dark where the mover loses.

use std::ops::RangeInclusive;

use super::svg;
use crate::Outcome;

/// The most tiles on a side that show their numbers.
const NUMBERED: usize = 48;

/// `tiles` go row by row, each with its number if it has one to show. The last may be missing.
pub(crate) fn draw(
    title: &str,
    [rows, columns]: [&RangeInclusive<u64>; 2],
    tiles: &[(Outcome, Option<i128>)],
) -> String {
    let (down, across) = (rows.clone().count(), columns.clone().count());
    let numbered = down.max(across) <= NUMBERED;
    let side =
        if numbered { 26.0 } else { (900.0 / down.max(across) as f64).clamp(2.0, 18.0).floor() };
    let left = svg::width(&rows.end().to_string(), 11.0) + 18.0;
    let top = 28.0;
    let centre = |row: usize, column: usize| {
        (left + (column as f64 + 0.5) * side, top + (row as f64 + 0.5) * side)
    };
    let mut body = String::new();
    let room = svg::width(&columns.end().max(rows.end()).to_string(), 11.0) + 6.0;
    let every =
        [1, 2, 5, 10, 20, 50].into_iter().find(|&it| it as f64 * side >= room).unwrap_or(100);
    for (place, row) in rows.clone().enumerate().filter(|(_, row)| row % every == 0) {
        body += &svg::text((left - 6.0, centre(place, 0).1), 11.0, "name end", &row.to_string());
    }
    for (place, column) in columns.clone().enumerate().filter(|(_, column)| column % every == 0) {
        body += &svg::text((centre(0, place).0, top - 10.0), 11.0, "name", &column.to_string());
    }
    let gap = if side >= 8.0 { 1.0 } else { 0.0 };
    for (row, tiles) in tiles.chunks(across).enumerate() {
        // One strip stands for all the wins of a row, which are most of a large table.
        let length = tiles.len() as f64 * side;
        body += "\n";
        let middle = (left + length / 2.0, centre(row, 0).1);
        body += &svg::rectangle(middle, (length - gap, side - gap), 0.0, "tile win");
        for (column, &(outcome, number)) in tiles.iter().enumerate() {
            let at = centre(row, column);
            if outcome != Outcome::Win {
                let class = format!("tile {outcome}");
                body += &svg::rectangle(at, (side - gap, side - gap), 0.0, &class);
            }
            if let Some(text) = number.filter(|_| numbered).map(|number| number.to_string()) {
                let font = (side - 4.0) / svg::width(&text, 1.0).max(2.0);
                let class = if outcome == Outcome::Loss { "light" } else { "" };
                body += &svg::text(at, font, class, &text);
            }
        }
    }
    let key = "For the player to move, dark is a loss, yellow a draw and pale a win.";
    let size = (
        (left + across as f64 * side).max(svg::width(key, 11.0)) + 14.0,
        top + down as f64 * side + 32.0,
    );
    body += &svg::text((14.0, size.1 - 14.0), 11.0, "name start", key);
    svg::document(size, title, &(body + "\n"))
}
