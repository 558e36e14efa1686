//! Where a game draws its scenery.

use std::fmt;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use stagecue::markup::Markup;

use super::text::glyphs;

/// The stage above the text: a grid of characters, counted from the top left. See
/// [`Player::scenery`](crate::Player::scenery).
pub struct Canvas<'a> {
    pub(crate) buffer: &'a mut Buffer,
    pub(crate) area: Rect,
}

impl Canvas<'_> {
    /// How many columns it has, which follows the window.
    pub fn width(&self) -> i32 {
        self.area.width.into()
    }

    /// How many rows it has.
    pub fn height(&self) -> i32 {
        self.area.height.into()
    }

    /// Writes one row of text, which may have markup such as `[color=red]@[/color]`. Whatever
    /// falls outside is left out.
    pub fn write(&mut self, column: i32, row: i32, markup: &str) {
        let Some(row) = u16::try_from(row).ok().filter(|row| *row < self.area.height) else {
            return;
        };
        let mut column = i64::from(column);
        for glyph in glyphs(&Markup::parse_or_plain(markup)) {
            let end = column + glyph.width as i64;
            if let Ok(column) = u16::try_from(column)
                && end <= self.area.width.into()
            {
                let (x, y) = (self.area.x + column, self.area.y + row);
                self.buffer.set_string(x, y, glyph.symbol, Style::reset().patch(glyph.style));
            }
            column = end;
        }
    }
}

impl fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Canvas({} by {})", self.width(), self.height())
    }
}
