//! Which room is free on a board.

use std::iter::successors;

use emath::{Pos2, Rect, Vec2};
use foldhash::{HashMap, HashMapExt};

use super::layout::ROW_GAP;

/// The least room between two cards.
pub(super) const CLEARANCE: f32 = 16.0;

/// A square of the grid is two to the power of this wide.
const SQUARE_BITS: u32 = 9;

/// The room that cards take, by the squares of a grid that each touches.
pub(super) struct Taken {
    /// The latest entry of each square.
    squares: HashMap<(i32, i32), u32>,
    /// A card's room, and the entry before it in that square.
    entries: Vec<(Rect, Option<u32>)>,
    pub bounds: Rect,
}

impl Taken {
    pub(super) fn for_cards(count: usize) -> Self {
        let entries = Vec::with_capacity(3 * count);
        Self { squares: HashMap::with_capacity(count), entries, bounds: Rect::NOTHING }
    }

    fn squares(rect: Rect) -> impl Iterator<Item = (i32, i32)> {
        let [left, top, right, bottom] =
            [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|at| at as i32 >> SQUARE_BITS);
        (left..right + 1).flat_map(move |x| (top..bottom + 1).map(move |y| (x, y)))
    }

    pub(super) fn add(&mut self, rect: Rect) {
        self.bounds = self.bounds.union(rect);
        let rect = rect.expand(CLEARANCE);
        Self::squares(rect).for_each(|square| {
            let before = self.squares.insert(square, self.entries.len() as u32);
            self.entries.push((rect, before));
        });
    }

    pub(super) fn obstacle(&self, rect: Rect) -> Option<Rect> {
        let entry = |at: Option<u32>| Some(self.entries[at? as usize]);
        Self::squares(rect).find_map(|square| {
            let entries = successors(entry(self.squares.get(&square).copied()), |it| entry(it.1));
            entries.map(|(other, _)| other).find(|other| other.intersects(rect))
        })
    }

    pub(super) fn free(&self, mut at: Pos2, size: Vec2) -> Pos2 {
        while let Some(other) = self.obstacle(Rect::from_min_size(at, size)) {
            at.y = (other.bottom() + ROW_GAP - CLEARANCE).max(at.y.next_up());
        }
        at
    }
}
