//! Which room is free on a board.

use emath::{Pos2, Rect, Vec2};
use foldhash::HashMap;

use super::layout::ROW_GAP;

/// The least room between two cards.
pub(super) const CLEARANCE: f32 = 16.0;

/// The room that cards take, by the squares of a grid that each touches.
pub(super) struct Taken {
    squares: HashMap<(i32, i32), Vec<Rect>>,
    pub bounds: Rect,
}

impl Default for Taken {
    fn default() -> Self {
        Self { squares: HashMap::default(), bounds: Rect::NOTHING }
    }
}

impl Taken {
    fn squares(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
        let square = |at: f32| (at / 512.0).floor() as i32;
        let rows = square(rect.top())..=square(rect.bottom());
        (square(rect.left())..=square(rect.right()))
            .flat_map(move |x| rows.clone().map(move |y| (x, y)))
    }

    pub(super) fn add(&mut self, rect: Rect) {
        self.bounds = self.bounds.union(rect);
        let rect = rect.expand(CLEARANCE);
        Self::squares(rect).for_each(|square| self.squares.entry(square).or_default().push(rect));
    }

    pub(super) fn obstacle(&self, rect: Rect) -> Option<Rect> {
        let mut near = Self::squares(rect).filter_map(|square| self.squares.get(&square)).flatten();
        near.find(|other| other.intersects(rect)).copied()
    }

    pub(super) fn free(&self, mut at: Pos2, size: Vec2) -> Pos2 {
        while let Some(other) = self.obstacle(Rect::from_min_size(at, size)) {
            at.y = (other.bottom() + ROW_GAP - CLEARANCE).max(at.y.next_up());
        }
        at
    }
}
