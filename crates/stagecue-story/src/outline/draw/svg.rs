//! A chart laid out in layers and written as SVG.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{LabelPos, Point};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Arrow, Card, Chart, DrawError, at_most, style};

/// Layout takes far more than linear time, and nobody could read a larger picture.
const MOST_CARDS: usize = 1_000;
const MOST_ARROWS: usize = 2_000;
const MOST_ROWS_SPANNED: usize = 5_000;

/// Text is set in a fixed-width font, so that it can be measured without loading one.
const COLUMN: f64 = 7.3;
const LINE: f64 = 16.0;
const PADDING: f64 = 8.0;
const MARGIN: f64 = 16.0;
const CARD_COLUMNS: usize = 34;
const ARROW_COLUMNS: usize = 22;

/// Wrapped text, and the box that it needs.
struct Paragraph {
    lines: Vec<String>,
    width: f64,
    height: f64,
}

impl Paragraph {
    fn new(lines: Vec<String>, padding: f64) -> Self {
        let columns = lines.iter().map(|line| line.width()).max().unwrap_or(0);
        let padding = if lines.is_empty() { 0.0 } else { 2.0 * padding };
        Self {
            width: columns as f64 * COLUMN + padding,
            height: lines.len() as f64 * LINE + padding,
            lines,
        }
    }

    fn of_card(card: &Card) -> Self {
        let body = card.lines.iter().flat_map(|line| wrap(line, CARD_COLUMNS));
        Self::new([card.title.clone()].into_iter().chain(body).collect(), PADDING)
    }

    fn write(&self, centre: &Point, class: &str, frame: &str) -> String {
        let Self { width, height, .. } = self;
        let (x, y) = (centre.x - width / 2.0, centre.y - height / 2.0);
        let mut svg = format!(
            r#"<g class="{class}"><rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="5" {frame}/>"#
        );
        let first_baseline = centre.y - (self.lines.len() as f64 - 1.0) * LINE / 2.0 + 4.0;
        for (index, line) in self.lines.iter().enumerate() {
            let weight = if index == 0 && class != "label" { r#" font-weight="bold""# } else { "" };
            let (x, y) = (centre.x, first_baseline + index as f64 * LINE);
            svg += &format!(r#"<text x="{x:.1}" y="{y:.1}"{weight}>{}</text>"#, escape(line));
        }
        svg + "</g>\n"
    }
}

pub(super) fn write(chart: &Chart) -> Result<String, DrawError> {
    at_most(chart.cards.len(), "nodes for one SVG", MOST_CARDS)?;
    at_most(chart.arrows.len(), "arrows for one SVG", MOST_ARROWS)?;
    at_most(rows_spanned(chart), "rows spanned by arrows in one SVG", MOST_ROWS_SPANNED)?;
    let cards: Vec<_> = chart.cards.iter().map(Paragraph::of_card).collect();
    let labels: Vec<_> =
        chart.arrows.iter().map(|it| Paragraph::new(wrap(&it.label, ARROW_COLUMNS), 2.0)).collect();
    let layout = lay_out(&cards, &chart.arrows, &labels);

    let (mut lines, mut boxes, mut corner) = (String::new(), String::new(), Point::new(0.0, 0.0));
    let mut include = |at: &Point, width: f64, height: f64| {
        corner = Point::new(corner.x.max(at.x + width / 2.0), corner.y.max(at.y + height / 2.0));
    };
    for (index, (arrow, label)) in chart.arrows.iter().zip(&labels).enumerate() {
        let (from, to, name) = (arrow.from.to_string(), arrow.to.to_string(), index.to_string());
        let edge = layout.edge(&from, &to, Some(&name)).ok_or(DrawError::Layout)?;
        edge.points.iter().for_each(|point| include(point, 0.0, 0.0));
        lines += &format!("<path d=\"{}\" marker-end=\"url(#head)\"/>\n", curve(&edge.points));
        if let (Some(x), Some(y), false) = (edge.x, edge.y, label.lines.is_empty()) {
            include(&Point::new(x, y), label.width, label.height);
            boxes += &label.write(&Point::new(x, y), "label", r#"fill="white""#);
        }
    }
    for (index, (card, text)) in chart.cards.iter().zip(&cards).enumerate() {
        let centre =
            layout.node(&index.to_string()).and_then(|node| Some(Point::new(node.x?, node.y?)));
        let centre = centre.ok_or(DrawError::Layout)?;
        include(&centre, text.width, text.height);
        let [class, fill, outline] = style(card.kind);
        boxes += &text.write(&centre, class, &format!(r#"fill="{fill}" stroke="{outline}""#));
    }
    let (width, height) = ((corner.x + MARGIN).ceil(), (corner.y + MARGIN).ceil());
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<defs><marker id="head" viewBox="0 0 10 10" refX="10" refY="5" markerWidth="7" markerHeight="7" orient="auto"><path d="M0 0L10 5L0 10z" fill="#555555"/></marker></defs>
<rect width="{width}" height="{height}" fill="white"/>
<g fill="none" stroke="#555555" stroke-width="1.2">
{lines}</g>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12" text-anchor="middle" fill="#1c1c1c">
{boxes}</g>
</svg>
"##
    ))
}

/// Estimates the length of all arrows in rows of boxes. The layout places a point for each.
fn rows_spanned(chart: &Chart) -> usize {
    let mut onward = vec![Vec::new(); chart.cards.len()];
    chart.arrows.iter().for_each(|arrow| onward[arrow.from].push(arrow.to));
    // A box's height above the bottom row, ignoring the arrows that close a loop.
    let mut heights = vec![None; onward.len()];
    let mut entered = vec![false; onward.len()];
    let mut pending: Vec<_> = (0..onward.len()).rev().map(|card| (card, false)).collect();
    while let Some((card, leaving)) = pending.pop() {
        if leaving {
            let below = onward[card].iter().filter_map(|&to| heights[to]).max();
            heights[card] = Some(below.map_or(0_usize, |height| height + 1));
        } else if !std::mem::replace(&mut entered[card], true) {
            pending.push((card, true));
            pending.extend(onward[card].iter().rev().map(|&to| (to, false)));
        }
    }
    let height = |card: usize| heights[card].unwrap_or(0);
    chart.arrows.iter().map(|arrow| height(arrow.from).abs_diff(height(arrow.to)).max(1)).sum()
}

fn lay_out(
    cards: &[Paragraph],
    arrows: &[Arrow],
    labels: &[Paragraph],
) -> Graph<NodeLabel, EdgeLabel> {
    let mut graph =
        Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
    for (index, &Paragraph { width, height, .. }) in cards.iter().enumerate() {
        graph
            .set_node(index.to_string(), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    for (index, (arrow, &Paragraph { width, height, .. })) in arrows.iter().zip(labels).enumerate()
    {
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(
            arrow.from.to_string(),
            arrow.to.to_string(),
            Some(label),
            Some(&index.to_string()),
        );
    }
    let options = LayoutOptions {
        nodesep: 28.0,
        ranksep: 32.0,
        marginx: MARGIN,
        marginy: MARGIN,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));
    graph
}

/// A path through the first and last points that rounds the corners between them.
fn curve(points: &[Point]) -> String {
    let [first, .., last] = points else { return String::new() };
    let mut path = format!("M{:.1} {:.1}", first.x, first.y);
    for window in points.windows(3) {
        let corner = &window[1];
        let toward = |other: &Point| {
            let share = (24.0 / (other.x - corner.x).hypot(other.y - corner.y)).min(0.5);
            format!(
                "{:.1} {:.1}",
                corner.x + (other.x - corner.x) * share,
                corner.y + (other.y - corner.y) * share
            )
        };
        path += &format!(
            "L{}Q{:.1} {:.1} {}",
            toward(&window[0]),
            corner.x,
            corner.y,
            toward(&window[2])
        );
    }
    path + &format!("L{:.1} {:.1}", last.x, last.y)
}

/// Breaks at spaces, and inside a word that is too long, as in scripts that have no spaces.
fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.width() + 1 + word.width() <= columns) {
            Some(line) => line.extend([" ", word]),
            None => {
                let mut line = String::new();
                for c in word.chars() {
                    if line.width() + c.width().unwrap_or(0) > columns {
                        lines.push(std::mem::take(&mut line));
                    }
                    line.push(c);
                }
                lines.push(line);
            }
        }
    }
    lines
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
