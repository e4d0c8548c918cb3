//! A solved game graph as SVG.

use super::board::{Board, Screen};
use super::layers::{self, Edge};
use super::svg::{self, Point};
use crate::tools::chart::{Chart, ChartNode};

const FONT: f64 = 14.0;
const SMALL: f64 = 11.0;
/// The size of a board in a node, as a part of its size on the page.
const SCALE: f64 = 0.36;
/// The most characters in a line of a node; longer text goes on in the next.
const LINE: usize = 48;

/// What a node shows above its verdict.
enum Face {
    Board(Board),
    Lines(Vec<String>),
}

impl Face {
    fn new(node: &ChartNode) -> Self {
        if let Some(picture) = node.picture.as_ref().filter(|it| it.is_board()) {
            return Face::Board(Board::new(picture, Screen::Node));
        }
        let wrap = |line: &str| {
            line.chars().collect::<Vec<_>>().chunks(LINE).map(String::from_iter).collect::<Vec<_>>()
        };
        Face::Lines(node.text.lines().flat_map(wrap).collect())
    }

    fn size(&self) -> Point {
        match self {
            Face::Board(board) => (board.size.0 * SCALE, board.size.1 * SCALE),
            Face::Lines(lines) => (
                lines.iter().map(|line| svg::width(line, FONT)).fold(0.0, f64::max),
                lines.len() as f64 * (FONT + 4.0),
            ),
        }
    }

    fn draw(&self, x: f64, top: f64) -> String {
        match self {
            Face::Board(board) => {
                let size = self.size();
                let left = x - self.size().0 / 2.0;
                let paper = svg::rectangle(
                    (x, top + size.1 / 2.0),
                    (size.0 + 2.0, size.1 + 2.0),
                    4.0,
                    "paper",
                );
                format!(
                    r#"{paper}<g transform="translate({left:.1} {top:.1}) scale({SCALE})">{}</g>"#,
                    board.body
                )
            }
            Face::Lines(lines) => {
                let line = |(row, line): (usize, &String)| {
                    svg::text((x, top + (row as f64 + 0.5) * (FONT + 4.0)), FONT, "bold", line)
                };
                lines.iter().enumerate().map(line).collect()
            }
        }
    }
}

pub(crate) fn draw(chart: &Chart, title: &str) -> String {
    let faces: Vec<_> = chart.nodes.iter().map(Face::new).collect();
    let size = |(face, node): (&Face, &ChartNode)| {
        let (width, height) = face.size();
        (width.max(svg::width(&node.verdict(), SMALL)) + 14.0, height + SMALL + 17.0)
    };
    let sizes: Vec<_> = faces.iter().zip(&chart.nodes).map(size).collect();
    let edges: Vec<_> = chart
        .edges
        .iter()
        .map(|it| Edge { ends: it.ends, label: svg::width(&it.label, SMALL) })
        .collect();
    let placed = layers::lay_out(&sizes, &edges, 0, true);
    let mut lines = String::new();
    let mut labels = String::new();
    // The best moves are drawn last, over the others.
    for best in [false, true] {
        for ((edge, route), link) in
            chart.edges.iter().zip(&placed.routes).zip(&edges).filter(|it| it.0.0.best == best)
        {
            let [line, head, text] =
                if best { ["edge best", "head best", "bold"] } else { ["edge", "head", "name"] };
            lines += &format!(r#"<path d="{}" class="{line}"/>"#, route.path);
            lines += &(svg::arrowhead(route.end, route.ends_downwards, head) + "\n");
            if link.label > 0.0 {
                labels += &svg::rectangle(route.label, (link.label + 4.0, 14.0), 4.0, "paper");
                labels += &(svg::text(route.label, SMALL, text, &edge.label) + "\n");
            }
        }
    }
    let mut body = lines + &labels;
    for (((node, face), &size), &(x, y)) in
        chart.nodes.iter().zip(&faces).zip(&sizes).zip(&placed.centres)
    {
        let class = format!("node {}{}", node.bounds.outcome(), if node.cut { " cut" } else { "" });
        body += &format!(
            "<g><title>{}</title>{}{}{}</g>\n",
            svg::escape(&node.text),
            svg::rectangle((x, y), size, 8.0, &class),
            face.draw(x, y - size.1 / 2.0 + 6.0),
            svg::text((x, y + size.1 / 2.0 - 11.0), SMALL, "", &node.verdict()),
        );
    }
    let cut = if chart.nodes.iter().any(|node| node.cut) {
        " Play goes on from dashed positions."
    } else {
        ""
    };
    let key = format!("Values are for the player to move. Bold arrows are best moves.{cut}");
    let width = placed.size.0.max(svg::width(&key, SMALL));
    let height = placed.size.1 + 20.0;
    let body = format!(
        "<g transform=\"translate({:.1} 0)\">\n{body}</g>\n{}\n",
        (width - placed.size.0) / 2.0,
        svg::text((width / 2.0, height - 14.0), SMALL, "name", &key)
    );
    svg::document((width, height), title, &body)
}
