//! A survey as SVG: a bar for the positions of each ply, and a tile for each opening.

use super::svg;
use crate::Outcome;

const WIDTH: f64 = 640.0;
const TALL: f64 = 200.0;
/// The most bars, and the most tiles.
const MOST: usize = 200;

pub(crate) fn draw(
    title: &str,
    plies: &[u64],
    complete: bool,
    openings: &[(&str, Outcome)],
) -> String {
    // In a long game, a bar has several plies.
    let span = plies.len().div_ceil(MOST).max(1);
    let bars: Vec<u64> = plies.chunks(span).map(|some| some.iter().sum()).collect();
    let most = bars.iter().copied().max().unwrap_or(1);
    let step = (WIDTH / bars.len() as f64).min(48.0);
    let left = svg::width(&most.to_string(), 12.0) + 24.0;
    let base = 64.0 + TALL;
    let heading = format!(
        "Positions first reached at each ply{}",
        if complete { "" } else { ", as far as they were listed" }
    );
    let mut body = svg::text((12.0, 18.0), 16.0, "bold start", title)
        + &svg::text((12.0, 44.0), 14.0, "start", &heading);
    body += &svg::text((left - 8.0, base - TALL), 12.0, "name end", &most.to_string());
    body += &svg::text((left - 8.0, base), 12.0, "name end", "0");
    for (place, &count) in bars.iter().enumerate() {
        let x = left + (place as f64 + 0.5) * step;
        let height = (TALL * count as f64 / most as f64).max(1.0);
        let bar = svg::rectangle((x, base - height / 2.0), (step * 0.85, height), 0.0, "first");
        body += &format!("\n<g><title>ply {}: {count}</title>{bar}</g>", place * span);
        if place % (40.0 / step).ceil() as usize == 0 {
            body += &svg::text((x, base + 14.0), 12.0, "name", &(place * span).to_string());
        }
    }
    body +=
        &svg::text((12.0, base + 50.0), 14.0, "start", "Openings, for the player who makes them");
    let openings = &openings[..openings.len().min(MOST)];
    let wide = openings.iter().map(|it| svg::width(it.0, 13.0) + 16.0).fold(76.0, f64::max);
    let across = (((left + WIDTH) / wide) as usize).max(1);
    let mut bottom = base + 70.0;
    for (place, (name, outcome)) in openings.iter().enumerate() {
        let x = 12.0 + ((place % across) as f64 + 0.5) * wide;
        let y = base + 90.0 + (place / across) as f64 * 46.0;
        body += &svg::rectangle((x, y), (wide - 6.0, 40.0), 6.0, &format!("node {outcome}"));
        body += &(svg::text((x, y - 8.0), 13.0, "bold", name)
            + &svg::text((x, y + 9.0), 12.0, "name", &outcome.to_string()));
        bottom = y + 32.0;
    }
    svg::document(
        ((left + WIDTH).max(wide).max(svg::width(title, 16.0)) + 24.0, bottom),
        title,
        &body,
    )
}
