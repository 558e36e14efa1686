//! Turns markup into styled rows that fit a width. All of a story's text passes through here.

use std::collections::HashSet;

use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use stagecue::markup::{Markup, Tag, escape};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// One grapheme as it is drawn.
pub(crate) struct Glyph<'a> {
    pub(crate) symbol: &'a str,
    pub(crate) style: Style,
    pub(crate) width: usize,
    /// Where it starts in the text.
    start: usize,
    ends_row: bool,
}

pub(crate) fn glyphs(markup: &Markup) -> impl Iterator<Item = Glyph<'_>> {
    let (mut tags, mut open) = (markup.tags().iter().peekable(), Vec::<&Tag>::new());
    markup.text().grapheme_indices(true).map(move |(start, grapheme)| {
        open.extend(std::iter::from_fn(|| tags.next_if(|tag| tag.range().start <= start)));
        open.retain(|tag| tag.range().end > start);
        let ends_row = grapheme.ends_with('\n');
        let symbol = match grapheme {
            _ if ends_row => "",
            "\t" => " ",
            // The terminal would take it as a command.
            _ if grapheme.contains(char::is_control) => "\u{fffd}",
            _ => grapheme,
        };
        let style = open.iter().fold(Style::new(), |style, tag| style.patch(style_of(tag)));
        Glyph { symbol, style, width: symbol.width(), start, ends_row }
    })
}

fn style_of(tag: &Tag) -> Style {
    let colour = tag.value().and_then(|name| name.parse::<Color>().ok());
    match (tag.name(), colour) {
        ("b", _) => Modifier::BOLD.into(),
        ("i", _) => Modifier::ITALIC.into(),
        ("u", _) => Modifier::UNDERLINED.into(),
        ("s", _) => Modifier::CROSSED_OUT.into(),
        ("color" | "colour", Some(colour)) => colour.into(),
        _ => Style::new(),
    }
}

/// The rows of text that is not markup.
pub(crate) fn plain_rows(text: &str, width: u16) -> Vec<Line<'static>> {
    rows(&escape(text), width)
}

pub(crate) fn rows(source: &str, width: u16) -> Vec<Line<'static>> {
    rows_until(&Markup::parse_or_plain(source), usize::MAX, width)
}

/// The rows of the first `shown` bytes. They break as the whole text does, so no word jumps.
pub(crate) fn rows_until(markup: &Markup, shown: usize, width: u16) -> Vec<Line<'static>> {
    let glyphs: Vec<_> = glyphs(markup).collect();
    let breaks: HashSet<_> = unicode_linebreak::linebreaks(markup.text()).map(|it| it.0).collect();
    let (mut rest, mut rows) = (&glyphs[..], Vec::new());
    while rest.first().is_some_and(|glyph| glyph.start < shown) {
        let row;
        (row, rest) = rest.split_at(row_length(rest, &breaks, width.into()));
        let visible = row.iter().take_while(|glyph| glyph.start < shown);
        rows.push(
            visible.map(|glyph| Span::styled(glyph.symbol.to_owned(), glyph.style)).collect(),
        );
    }
    rows
}

/// How many of the glyphs go on the next row: at least one.
fn row_length(glyphs: &[Glyph<'_>], breaks: &HashSet<usize>, width: usize) -> usize {
    let (mut used, mut last_break) = (0, None);
    for (index, glyph) in glyphs.iter().enumerate() {
        if glyph.ends_row {
            return index + 1;
        }
        if index > 0 && breaks.contains(&glyph.start) {
            last_break = Some(index);
        }
        used += glyph.width;
        // A space may hang over the edge.
        if used > width && index > 0 && glyph.symbol != " " {
            return last_break.unwrap_or(index);
        }
    }
    glyphs.len()
}
