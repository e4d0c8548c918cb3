//! Pictures, game graphs and tables as text, SVG and DOT. Users' text stays text in each.

pub(crate) mod bars;
pub(crate) mod board;
pub(crate) mod chart;
pub(crate) mod dot;
mod layers;
pub(crate) mod mosaic;
mod plan;
mod svg;
pub(crate) mod text;
pub(crate) mod thermograph;

pub(crate) use svg::STYLE;
