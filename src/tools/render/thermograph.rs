//! A thermograph as SVG. As is usual, values grow to the left and temperatures upwards.

use super::svg;
use crate::engine::partizan::{Dyadic, Side, Thermograph};

const PLOT: f64 = 360.0;
const FONT: f64 = 13.0;

pub(crate) fn draw(thermograph: &Thermograph, title: &str) -> String {
    let walls = [Side::Left, Side::Right].map(|side| thermograph.wall(side).collect::<Vec<_>>());
    let mean = thermograph.mean();
    let foot = thermograph.temperature().max(Dyadic::ZERO);
    // Distances from the mast are exact before they are rounded, however large the mean.
    let offset = |value: Dyadic| {
        value.checked_add(-mean).map_or(value.to_f64() - mean.to_f64(), Dyadic::to_f64)
    };
    let (left, right) = (offset(walls[0][0].1), offset(walls[1][0].1));
    let unit =
        Some((left - right).max(foot.to_f64())).filter(|&it| it > 0.0).map_or(0.0, |it| PLOT / it);
    let widest = walls
        .iter()
        .flatten()
        .map(|corner| svg::width(&corner.0.to_string(), FONT))
        .fold(0.0, f64::max);
    let axis = widest + 24.0;
    let top = 64.0;
    let base = top + 70.0 + foot.to_f64() * unit;
    let width = axis + PLOT + 120.0;
    let x = |value| axis + 60.0 + PLOT / 2.0 + ((left + right) / 2.0 - offset(value)) * unit;
    let y = |temperature: Dyadic| base - temperature.to_f64() * unit;

    let mut body =
        format!(r#"<path d="M{axis:.1} {top}V{base:.1}H{:.1}" class="edge"/>"#, width - 16.0);
    let mut labelled: [Vec<f64>; 2] = Default::default();
    let mut has_room = |axis: usize, at: f64, room: f64| {
        let free = labelled[axis].iter().all(|other| (other - at).abs() >= room);
        labelled[axis].extend(free.then_some(at));
        free
    };
    for (temperature, value) in
        [(foot, mean), walls[0][0], walls[1][0]].into_iter().chain(walls.concat())
    {
        let x = x(value);
        let y = y(temperature);
        let text = value.to_string();
        body += &format!(r#"<path d="M{axis:.1} {y:.1}H{x:.1}V{base:.1}" class="edge cut"/>"#);
        if has_room(0, x, svg::width(&text, FONT) + 10.0) {
            body += &svg::text((x, base + 16.0), FONT, "", &text);
        }
        if has_room(1, y, FONT + 2.0) {
            body += &svg::text((axis - 8.0, y), FONT, "end", &temperature.to_string());
        }
    }
    for (wall, colour) in walls.iter().zip(["first", "second"]) {
        let corners: Vec<_> = wall
            .iter()
            .map(|&(temperature, value)| format!("{:.1} {:.1}", x(value), y(temperature)))
            .collect();
        body += &format!("\n<path d=\"M{}\" class=\"link {colour}\"/>", corners.join("L"));
    }
    body += &format!(
        "\n<path d=\"M{:.1} {:.1}V{:.1}\" class=\"edge best\"/>",
        x(mean),
        y(foot),
        top + 6.0
    );
    body += &svg::arrowhead((x(mean), top), false, "head best");
    let short: String = title.chars().take(48).collect();
    let heading = if short == title { short } else { short + "..." };
    body += &svg::text((width / 2.0, 20.0), 15.0, "bold", &heading);
    let numbers = format!("temperature {}, mean {mean}", thermograph.temperature());
    body += &svg::text((width / 2.0, 42.0), FONT, "name", &numbers);
    let key = "Left's stop is on the left, and Right's on the right. Temperature goes up.";
    body += &svg::text((width / 2.0, base + 42.0), 11.0, "name", key);
    svg::document((width, base + 58.0), title, &(body + "\n"))
}
