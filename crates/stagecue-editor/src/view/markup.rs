//! A text with markup, as the preview shows it.

use egui::text::LayoutJob;
use egui::{Color32, FontId, Stroke, TextFormat};
use stagecue::markup::Markup;

use super::fonts;
use super::theme::Colours;

/// A game decides what markup means. This shows the tags that nearly all agree on.
pub(super) fn styled(source: &str, size: f32, colour: Color32, colours: &Colours) -> LayoutJob {
    let (markup, mut job) = (Markup::parse_or_plain(source), LayoutJob::default());
    let edges = markup.tags().iter().flat_map(|tag| [tag.range().start, tag.range().end]);
    let edges = Vec::from_iter(std::collections::BTreeSet::from_iter(
        edges.chain([0, markup.text().len()]),
    ));
    for piece in edges.windows(2) {
        let mut format = TextFormat {
            line_height: Some(size * 1.4),
            ..TextFormat::simple(FontId::proportional(size), colour)
        };
        for tag in markup.tags().iter().filter(|tag| tag.range().contains(&piece[0])) {
            match (tag.name(), tag.value()) {
                ("b", _) => format.font_id = fonts::strong(size),
                ("i", _) => format.italics = true,
                ("u", _) => format.underline = Stroke::new(1.0, format.color),
                ("color", Some(name)) => {
                    let named = [
                        ("red", colours.red),
                        ("green", colours.green),
                        ("blue", colours.blue),
                        ("yellow", colours.amber),
                    ];
                    let found = named.iter().find(|it| it.0 == name).map(|it| it.1);
                    format.color = found.or(Color32::from_hex(name).ok()).unwrap_or(colours.violet);
                }
                _ => {}
            }
        }
        job.append(&markup.text()[piece[0]..piece[1]], 0.0, format);
    }
    job
}
