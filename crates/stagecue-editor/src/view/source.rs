//! A file as text, with line numbers, breakpoints and faults.

use std::sync::Arc;

use egui::text::{CCursor, LayoutJob};
use egui::{
    Align, Align2, FontId, Frame, Galley, Id, Key, Pos2, Rect, ScrollArea, Sense, Stroke,
    TextBuffer, TextEdit, Ui, pos2, vec2,
};

use super::fonts;
use super::highlight::{self, ROW};
use super::intent::{Desk, Intent};
use super::theme::Colours;
use super::{field, widgets};
use crate::model::files::lines::{first_word, indent_of_line, newline};
use crate::model::files::patch::Splice;
use crate::model::{Mark, Marks};

/// The longest text that is edited here. All of it is laid out for each key.
const MOST_BYTES: usize = 1 << 20;
const GUTTER: f32 = 58.0;

#[derive(Debug, Default)]
pub(super) struct Source {
    /// The offset to bring into view, and whether the caret goes there.
    pub reveal: Option<(usize, bool)>,
    /// The offset at which the caret last was.
    pub caret: usize,
    shown: Shown,
    /// The latest text that was coloured, in the dark theme or the light.
    coloured: Option<(bool, LayoutJob)>,
}

/// A text with every line end as `\n`, which is all that the widget knows.
#[derive(Debug, Default)]
struct Shown {
    raw: Arc<str>,
    text: String,
    /// The offsets in `raw` of each `\r` that was left out.
    dropped: Vec<usize>,
}

impl Shown {
    fn of(raw: &Arc<str>) -> Self {
        let dropped = raw.match_indices("\r\n").map(|(at, _)| at).collect();
        Self { raw: raw.clone(), text: raw.replace("\r\n", "\n").replace('\r', "\n"), dropped }
    }

    fn to_raw(&self, offset: usize) -> usize {
        offset
            + self
                .dropped
                .iter()
                .enumerate()
                .take_while(|(count, at)| **at - count < offset)
                .count()
    }

    fn cursor(&self, raw: usize) -> CCursor {
        let offset = raw - self.dropped.partition_point(|at| *at < raw);
        CCursor::new(self.text[..self.text.floor_char_boundary(offset)].chars().count())
    }

    fn raw_of_char(&self, index: usize) -> usize {
        self.to_raw(field::byte_of_char(&self.text, index))
    }
}

impl Source {
    pub(super) fn show(&mut self, ui: &mut Ui, marks: &Marks, desk: &mut Desk<'_>) {
        let Some((path, buffer)) = desk.editor.current().zip(desk.editor.buffer()) else { return };
        let (colours, kind, id) =
            (Colours::of(ui), desk.editor.file_kind(), Id::unique(("source", path)));
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, colours.canvas);
        ui.shrink_clip_rect(ui.available_rect_before_wrap());
        if buffer.text().len() > MOST_BYTES {
            let why = "This file is over 1 MiB. Edit its text in another program, and it is followed here.";
            return drop(Frame::NONE.inner_margin(16).show(ui, |ui| widgets::note(ui, why)));
        }
        if !Arc::ptr_eq(&self.shown.raw, buffer.text()) {
            self.shown = Shown::of(buffer.text());
        }
        let reveal = self
            .reveal
            .take()
            .map(|(offset, takes_caret)| (self.shown.cursor(offset), takes_caret));
        if let Some((cursor, true)) = reveal {
            field::put_caret(ui, id, cursor.index.0);
        }
        let (mut text, height) = (self.shown.text.clone(), ui.available_height());
        ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let (left, below) = (ui.max_rect().left(), ui.painter().add(egui::Shape::Noop));
            let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
                let is_dark = ui.visuals().dark_mode;
                self.coloured
                    .take_if(|(was_dark, job)| *was_dark != is_dark || *job.text != *text.as_str());
                let mut job = self
                    .coloured
                    .get_or_insert_with(|| (is_dark, highlight::job(text.as_str(), kind, colours)))
                    .1
                    .clone();
                job.wrap.max_width = width;
                ui.fonts_mut(|fonts| fonts.layout_job(job))
            };
            let margin = egui::Margin { left: GUTTER as i8, right: 12, top: 10, bottom: 40 };
            let edit = TextEdit::multiline(&mut text)
                .id(id)
                .code_editor()
                .frame(Frame::NONE.inner_margin(margin));
            let output = edit
                .desired_width(f32::INFINITY)
                .min_size(vec2(0.0, height))
                .layouter(&mut layouter)
                .show(ui);
            let response = output.response.response.accessible_name("Text");
            if response.changed() {
                if let Some(caret) =
                    output.cursor_range.filter(|_| ui.input(|it| it.key_pressed(Key::Enter)))
                {
                    field::put_caret(ui, id, keep_indent(&mut text, caret.primary.index.0));
                }
                let Splice { range, text } = Splice::between(&self.shown.text, &text);
                let new = text.replace("\r\n", "\n").replace('\n', newline(buffer.text()));
                desk.ask(Intent::Write(
                    self.shown.to_raw(range.start)..self.shown.to_raw(range.end),
                    new,
                ));
            } else if let Some(range) = output.cursor_range {
                self.caret = self.shown.raw_of_char(range.primary.index.0);
            }
            let page =
                Page { galley: &output.galley, at: output.galley_pos, left, shown: &self.shown };
            page.numbers(ui, desk);
            let own = marks.iter().filter(|it| it.0 == *path).take(300);
            let bands = Vec::from_iter(
                own.filter_map(|(_, offset, mark)| page.mark(ui, *offset, *mark, desk)),
            );
            ui.painter().set(below, bands);
            if let Some((cursor, _)) = reveal {
                ui.scroll_to_rect(page.rect(cursor).expand(3.0 * ROW), None::<Align>);
            }
        });
    }
}

/// The text as it is laid out.
struct Page<'a> {
    galley: &'a Galley,
    at: Pos2,
    left: f32,
    shown: &'a Shown,
}

impl Page<'_> {
    fn rect(&self, cursor: CCursor) -> Rect {
        self.galley.pos_from_cursor(cursor).translate(self.at.to_vec2())
    }

    /// A click among the numbers sets a breakpoint.
    fn numbers(&self, ui: &Ui, desk: &mut Desk<'_>) {
        let (mut number, mut starts_line) = (0, true);
        for row in &self.galley.rows {
            let is_first = std::mem::replace(&mut starts_line, row.ends_with_newline);
            let at = pos2(self.left + GUTTER - 14.0, self.at.y + row.pos.y + ROW / 2.0);
            number += usize::from(is_first);
            if is_first && ui.clip_rect().expand(ROW).contains(at) {
                ui.painter().text(
                    at,
                    Align2::RIGHT_CENTER,
                    number,
                    FontId::monospace(11.5),
                    Colours::of(ui).faint,
                );
            }
        }
        let gutter =
            Rect::from_x_y_ranges(self.left..=self.left + GUTTER - 10.0, ui.clip_rect().y_range());
        let response = widgets::area(
            ui,
            gutter,
            ui.scope_id().with("gutter"),
            Sense::CLICK | Sense::DRAG,
            "Breakpoints",
        );
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let offset = self.shown.raw_of_char(self.galley.cursor_from_pos(at - self.at).index.0);
            desk.intents.extend(
                desk.editor.spot(first_word(&self.shown.raw, offset)).map(Intent::ToggleBreakpoint),
            );
        }
    }

    /// It gives the band that goes below the text.
    fn mark(&self, ui: &Ui, offset: usize, mark: Mark, desk: &Desk<'_>) -> Option<egui::Shape> {
        let (start, colours) = (self.rect(self.shown.cursor(offset)), Colours::of(ui));
        let (icon, colour) = colours.mark(mark);
        let at = pos2(self.left + 11.0, start.center().y);
        if mark == Mark::Breakpoint {
            ui.painter().circle_filled(at, 5.0, colour);
            return None;
        }
        ui.painter().text(at, Align2::CENTER_CENTER, icon, fonts::icon_font(12.0), colour);
        if let Mark::Fault(index, _) = mark {
            let fault = desk.editor.analysis().faults.get(index)?;
            let end = self.rect(self.shown.cursor(offset + fault.length));
            let right = if end.top() == start.top() {
                end.left()
            } else {
                self.at.x + self.galley.size().x
            };
            let faulty = Rect::from_x_y_ranges(
                start.left()..=right.max(start.left() + 8.0),
                start.y_range(),
            );
            ui.painter().hline(faulty.x_range(), faulty.bottom() - 1.0, Stroke::new(1.5, colour));

            ui.interact(faulty, ui.scope_id().with(index), Sense::hover())
                .on_hover_ui(|ui| widgets::say(ui, &fault.words()));
        }
        let band = Rect::from_x_y_ranges(ui.clip_rect().x_range(), start.y_range());
        Some(egui::Shape::rect_filled(band, 0, colour.gamma_multiply(0.12)))
    }
}

/// Indents a line that has just been begun as the one above it is. It gives the caret's new place.
fn keep_indent(text: &mut String, caret: usize) -> usize {
    let at = field::byte_of_char(text, caret);
    let Some(above) = text[..at].strip_suffix('\n') else { return caret };
    let indent = indent_of_line(above, above.len()).to_owned();
    text.insert_str(at, &indent);
    caret + indent.len()
}
