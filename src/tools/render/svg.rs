//! What the SVG writers share.

use unicode_width::UnicodeWidthStr;

use crate::base::text::printable;

/// The look of every drawing, in files and in the browser.
pub(crate) const STYLE: &str = include_str!("style.css");

pub(super) type Point = (f64, f64);

/// `text` as the content of an element or an attribute.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => escaped.extend(c.escape_default()),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// About how wide `text` is in a font of `size`.
pub(super) fn width(text: &str, size: f64) -> f64 {
    printable(text).width() as f64 * size * 0.62
}

/// `text`, centred on a point.
pub(super) fn text((x, y): Point, size: f64, class: &str, text: &str) -> String {
    let y = y + size * 0.35;
    format!(
        r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" class="{class}">{}</text>"#,
        escape(text)
    )
}

/// A rectangle, centred on a point.
pub(super) fn rectangle((x, y): Point, (width, height): Point, radius: f64, class: &str) -> String {
    let (x, y) = (x - width / 2.0, y - height / 2.0);
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{radius:.1}" class="{class}"/>"#
    )
}

pub(super) fn circle((x, y): Point, radius: f64, class: &str) -> String {
    format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" class="{class}"/>"#)
}

/// The head of an arrow that ends at a point, going down or up.
pub(super) fn arrowhead((x, y): Point, down: bool, class: &str) -> String {
    let back = if down { -8 } else { 8 };
    format!(r#"<path d="M{x:.1} {y:.1}l-4.5 {back}h9z" class="{class}"/>"#)
}

/// A whole file.
pub(super) fn document((width, height): Point, title: &str, body: &str) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"drawing\" width=\"{width:.0}\" height=\"{height:.0}\" \
         viewBox=\"0 0 {width:.0} {height:.0}\" role=\"img\">\n<title>{}</title>\n<style>\n{STYLE}</style>\n\
         <rect width=\"100%\" height=\"100%\" class=\"paper\"/>\n{body}</svg>\n",
        escape(title)
    )
}
