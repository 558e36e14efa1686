//! Setting the text of cards, only so much in each frame.
//!
//! egui keeps a text that it has laid out for as long as it is drawn in every frame, at that one size.
//! So after a zoom, a card that has not had its turn is drawn at its earlier size, scaled.

use egui::emath::TSTransform;
use egui::epaint::TextShape;
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Ui};
use foldhash::HashMap;

use super::camera::Detail;
use crate::model::CardKey;

/// Once a frame has set this much text anew, the other cards wait.
const BYTES_PER_FRAME: usize = 500;

#[derive(Debug, Default)]
pub(super) struct Typesetter {
    /// The zoom at which each card was set in the frame before, and in this one.
    earlier: HashMap<CardKey, f32>,
    now: HashMap<CardKey, f32>,
    /// The number of this frame, and what else its texts depend on: the detail, and a dark theme.
    frame: Option<(u64, Detail, bool)>,
    bytes_set: usize,
}

/// Paints the text of one card. Its places and sizes are those of the board, from the card's corner.
pub(super) struct Lettering<'a> {
    painter: Painter,
    corner: Pos2,
    zoom: f32,
    /// Nothing, while a card that has just come into view waits.
    set_at: Option<f32>,
    bytes_set: Option<&'a mut usize>,
}

impl Typesetter {
    pub(super) fn begin_frame(&mut self, ui: &Ui, detail: Detail) {
        let (number, is_dark) = (ui.ctx().cumulative_pass_nr(), ui.visuals().dark_mode);
        let before = self.frame.replace((number, detail, is_dark));
        (self.earlier, self.bytes_set) = (std::mem::take(&mut self.now), 0);
        if before != Some((number.wrapping_sub(1), detail, is_dark)) {
            self.earlier.clear();
        }
    }

    pub(super) fn lettering(
        &mut self,
        ui: &Ui,
        card: CardKey,
        corner: Pos2,
        zoom: f32,
    ) -> Lettering<'_> {
        let earlier = self.earlier.get(&card).copied();
        let set_at = if self.bytes_set < BYTES_PER_FRAME { Some(zoom) } else { earlier };
        self.now.extend(set_at.map(|zoom| (card, zoom)));
        if set_at != Some(zoom) {
            ui.ctx().request_repaint();
        }
        let bytes_set = (set_at != earlier).then_some(&mut self.bytes_set);
        Lettering { painter: ui.painter().clone(), corner, zoom, set_at, bytes_set }
    }
}

impl Lettering<'_> {
    /// `job` gives the text for a zoom. This gives the width that it takes.
    pub(super) fn put(
        &mut self,
        room: Rect,
        align: Align2,
        job: impl FnOnce(f32) -> LayoutJob,
    ) -> f32 {
        let Some((job, set_at)) = self.set_at.map(|zoom| (job(zoom), zoom)) else { return 0.0 };
        self.bytes_set.iter_mut().for_each(|bytes| **bytes += job.text.len());
        let galley = self.painter.layout_job(job);
        let size = galley.size() / set_at;
        let at = self.corner + align.align_size_within_rect(size, room).min.to_vec2() * self.zoom;
        let mut text = TextShape::new(Pos2::ZERO, galley, Color32::PLACEHOLDER);
        if set_at != self.zoom {
            text.transform(TSTransform::from_scaling(self.zoom / set_at));
        }
        self.painter.add(TextShape { pos: at, ..text });
        size.x
    }

    /// One line, which is cut short to fit.
    pub(super) fn line(
        &mut self,
        room: Rect,
        align: Align2,
        text: impl ToString,
        font: FontId,
        colour: Color32,
    ) -> f32 {
        let text = text.to_string();
        if text.is_empty() || room.width() < font.size {
            return 0.0;
        }
        self.put(room, align, |zoom| LayoutJob {
            wrap: TextWrapping::truncate_at_width(room.width() * zoom),
            ..LayoutJob::simple_singleline(text, FontId::new(font.size * zoom, font.family), colour)
        })
    }
}
