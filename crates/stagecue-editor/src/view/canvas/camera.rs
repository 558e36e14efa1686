//! Which part of a board is in view.

use std::ops::RangeInclusive;

use egui::{Pos2, Rect, Vec2, vec2};

use crate::model::Board;

const ZOOMS: RangeInclusive<f32> = 0.004..=2.0;
/// Each size of text needs its glyphs drawn anew, so the zoom goes in steps.
const STEPS_PER_DOUBLING: f32 = 10.0;
/// The least zoom at which a board is opened. One that needs less opens on its start.
const LEGIBLE: f32 = 0.7;
const FULL_DETAIL: f32 = 0.5;
const SOME_DETAIL: f32 = 0.24;
const READING: f32 = 0.82;
const NARROW: f32 = 500.0;
const MINIMAP: Vec2 = vec2(132.0, 112.0);
const MARGIN: f32 = 44.0;

/// How much of a card a zoom shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Detail {
    /// A plain box.
    Box,
    /// Its first words.
    Gist,
    /// All of it, to be typed in.
    Full,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::view) struct Camera {
    /// The point of the board at the top left of the view.
    origin: Pos2,
    /// The zoom before it is rounded to a step, so that small turns of a wheel add up.
    wanted: f32,
    pub zoom: f32,
    pub view: Rect,
}

impl Camera {
    pub(super) fn opening(board: &Board, view: Rect) -> Self {
        let mut camera = Self { origin: Pos2::ZERO, wanted: 1.0, zoom: 1.0, view };
        camera.fit(board.bounds());
        let Some(start) = board.cards.iter().find(|it| it.is_start).or(board.cards.first()) else {
            return camera;
        };
        // A narrow view is a map beside its text, which is there to give the whole picture.
        if camera.zoom < if view.width() < NARROW { FULL_DETAIL } else { LEGIBLE } {
            camera.set_zoom(READING);
            let room = view.size() / camera.zoom;
            let left = board.bounds().left().max(start.rect.right() - room.x * 0.75);
            camera.origin = Pos2::new(left, start.rect.top()) - vec2(1.4, 1.0) * MARGIN;
        } else if board.cards.len() == 1 {
            // A scene grows down and to the right.
            camera.origin = start.rect.min - Vec2::splat(1.4 * MARGIN);
        }
        camera
    }

    pub(in crate::view) fn on_screen(&self, point: Pos2) -> Pos2 {
        self.view.min + (point - self.origin) * self.zoom
    }

    pub(super) fn detail(&self) -> Detail {
        match self.zoom {
            ..SOME_DETAIL => Detail::Box,
            SOME_DETAIL..FULL_DETAIL => Detail::Gist,
            _ => Detail::Full,
        }
    }

    pub(in crate::view) fn rect_on_screen(&self, rect: Rect) -> Rect {
        Rect::from_min_size(self.on_screen(rect.min), rect.size() * self.zoom)
    }

    pub(in crate::view) fn on_board(&self, point: Pos2) -> Pos2 {
        self.origin + (point - self.view.min) / self.zoom
    }

    pub(in crate::view) fn visible(&self) -> Rect {
        Rect::from_min_size(self.origin, self.view.size() / self.zoom)
    }

    /// The part of the view that the minimap covers.
    pub(super) fn corner(&self) -> Rect {
        Rect::from_min_size(self.view.max - MINIMAP - Vec2::splat(12.0), MINIMAP)
    }

    pub(super) fn pan(&mut self, on_screen: Vec2) {
        self.origin -= on_screen / self.zoom;
    }

    pub(super) fn centre(&mut self, point: Pos2) {
        self.origin += point - self.visible().center();
    }

    fn set_zoom(&mut self, zoom: f32) {
        self.wanted = zoom.clamp(*ZOOMS.start(), *ZOOMS.end());
        self.zoom =
            ((self.wanted.log2() * STEPS_PER_DOUBLING + 0.01).floor() / STEPS_PER_DOUBLING).exp2();
    }

    /// The point of the screen `around` stays on the same point of the board.
    pub(in crate::view) fn zoom_by(&mut self, factor: f32, around: Pos2) {
        let fixed = self.on_board(around);
        self.set_zoom(self.wanted * factor);
        self.origin += fixed - self.on_board(around);
    }

    pub(in crate::view) fn reset_zoom(&mut self) {
        self.zoom_by(1.0 / self.wanted, self.view.center());
    }

    pub(in crate::view) fn fit(&mut self, rect: Rect) {
        if rect.is_positive() {
            let margins = Vec2::splat(2.0 * MARGIN).min(self.view.size() / 10.0);
            self.set_zoom(((self.view.size() - margins) / rect.size()).min_elem().min(1.0));
            self.centre(rect.center());
        }
    }

    /// Moves as little as shows `rect`, at a zoom that can be read. A far one goes to the middle.
    pub(super) fn reveal(&mut self, rect: Rect) {
        if self.zoom < FULL_DETAIL {
            self.set_zoom(READING);
            self.centre(rect.center());
        } else if !self.visible().expand(200.0).intersects(rect) {
            self.centre(rect.center());
        }
        let room = self.visible().shrink(MARGIN / self.zoom);
        self.origin += (rect.max - room.max).max(Vec2::ZERO).min(rect.min - room.min);
        let (shown, corner) = (self.rect_on_screen(rect), self.corner().expand(12.0));
        if shown.intersects(corner) {
            let headroom = (shown.top() - self.view.top() - MARGIN).max(0.0);
            self.pan(vec2(0.0, -(shown.bottom() - corner.top()).min(headroom)));
        }
    }
}
