//! A chart as Mermaid source.

use super::{Arrow, Chart, Drawing, at_most, style};
use crate::outline::PlaceKind::{Effect, Logic, Question, Speech, Terminal};

/// Mermaid's `maxTextSize` and `maxEdges`, which a diagram cannot raise for itself.
const MOST_CHARS: usize = 50_000;
const MOST_ARROWS: usize = 500;

pub(super) fn write(chart: &Chart) -> Drawing {
    let mut text = String::from("flowchart TD\n");
    for (index, card) in chart.cards.iter().enumerate() {
        let lines: String =
            card.lines.iter().map(|line| format!("<br/>{}", escape(line))).collect();
        let [class, ..] = style(card.kind);
        text += &format!("    n{index}[\"<b>{}</b>{lines}\"]:::{class}\n", escape(&card.title));
    }
    for Arrow { from, to, label } in &chart.arrows {
        let label =
            if label.is_empty() { String::new() } else { format!("|\"{}\"|", escape(label)) };
        text += &format!("    n{from} -->{label} n{to}\n");
    }
    for [class, fill, outline] in [Speech, Question, Logic, Effect, Terminal].map(style) {
        text += &format!("    classDef {class} fill:{fill},stroke:{outline},color:#1c1c1c\n");
    }
    let over_limit = at_most(text.encode_utf16().count(), "characters", MOST_CHARS).and(at_most(
        chart.arrows.len(),
        "arrows",
        MOST_ARROWS,
    ));
    Drawing { text, over_limit: over_limit.err() }
}

/// Writes as entity codes whatever Mermaid would read as syntax, HTML, Markdown or mathematics.
fn escape(text: &str) -> String {
    let list_marker = text.find(|c: char| !c.is_ascii_digit() && c != ' ');
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let is_special = match c {
            '-' | '+' | '.' | ')' => Some(at) == list_marker,
            '(' => text[..at].ends_with(']'),
            // Mermaid finds `direction TB` anywhere in a line, even within quotes.
            _ if c.is_whitespace() => text[..at].ends_with("direction"),
            _ => "\"#&<>`|*_$%:~\\".contains(c),
        };
        if is_special { escaped += &format!("#{};", c as u32) } else { escaped.push(c) }
    }
    escaped
}
