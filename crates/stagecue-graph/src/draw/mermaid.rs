//! A chart as Mermaid source.

use super::{Arrow, Chart, Tone};

pub(super) fn write(chart: &Chart) -> String {
    let mut text = String::from("flowchart TD\n");
    for (index, card) in chart.cards.iter().enumerate() {
        let lines: String =
            card.lines.iter().map(|line| format!("<br/>{}", escape(line))).collect();
        let [class, ..] = card.tone.style();
        text += &format!("    n{index}[\"<b>{}</b>{lines}\"]:::{class}\n", escape(&card.title));
    }
    for Arrow { from, to, label } in &chart.arrows {
        let label =
            if label.is_empty() { String::new() } else { format!("|\"{}\"|", escape(label)) };
        text += &format!("    n{from} -->{label} n{to}\n");
    }
    for [class, fill, outline] in Tone::ALL.map(Tone::style) {
        text += &format!("    classDef {class} fill:{fill},stroke:{outline},color:#1c1c1c\n");
    }
    text
}

/// Writes as entity codes whatever Mermaid would read as syntax, HTML, Markdown or mathematics.
fn escape(text: &str) -> String {
    let special = |c| "\"#&<>`|*_$%\\".contains(c);
    text.chars()
        .map(|c| if special(c) { format!("#{};", c as u32) } else { c.to_string() })
        .collect()
}
