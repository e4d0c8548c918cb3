//! A solved game graph in Graphviz's language.

use crate::Outcome;
use crate::base::text::printable_lines;
use crate::tools::chart::Chart;

pub(crate) fn draw(chart: &Chart, title: &str) -> String {
    let mut dot = format!(
        "digraph {} {{\n  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];\n  \
         edge [color=\"#a3acba\", fontname=\"sans-serif\", fontsize=11];\n",
        quoted(title)
    );
    for (number, node) in chart.nodes.iter().enumerate() {
        let outcome = node.bounds.outcome();
        let colour = match outcome {
            Outcome::Win => "#dff3e4",
            Outcome::Loss => "#fde3df",
            Outcome::Draw => "#fdf3d0",
            Outcome::Unknown => "#f1f3f6",
        };
        let label = quoted(&format!("{}\n{}", node.text, node.verdict()));
        let cut = if node.cut { ", style=\"rounded,filled,dashed\"" } else { "" };
        dot += &format!(
            "  n{number} [label={label}, class={outcome}, fillcolor=\"{colour}\"{cut}];\n"
        );
    }
    for edge in &chart.edges {
        let best = if edge.best { ", class=best, color=\"#1f2733\", penwidth=2.6" } else { "" };
        dot += &format!(
            "  n{} -> n{} [label={}{best}];\n",
            edge.ends[0],
            edge.ends[1],
            quoted(&edge.label)
        );
    }
    dot + "}\n"
}

/// Graphviz reads backslashes in a label as commands, and `&name;` as a character.
fn quoted(text: &str) -> String {
    let text = printable_lines(text);
    let mut quoted = String::from('"');
    let is_entity = |rest: &str| {
        rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
    };
    for (at, c) in text.char_indices() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            '&' if is_entity(&text[at + 1..]) => quoted += "&amp;",
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
