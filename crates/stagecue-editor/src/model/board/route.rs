//! The way that a strand takes between its cards: along the gutters, where no card hides it.

use emath::{Pos2, Rect, pos2};

use super::{Edge, HEADER, Strand};

/// How far a strand goes before it first turns.
const STUB: f32 = 16.0;
/// Strands to different cards run side by side in a gutter, and those to one card merge.
const LANE: f32 = 8.0;
const LANES: usize = 4;

/// The corners of a strand between cards that stand at `from` and `to`.
pub(crate) fn corners(strand: &Strand, from: Rect, to: Rect) -> Vec<Pos2> {
    let start = from.min + strand.output.at;
    let lane = STUB + LANE * (strand.to % LANES) as f32;
    let level = to.top() + strand.input.map_or(HEADER / 2.0, |socket| socket.at.y);
    let leaves_below = strand.output.edge == Edge::Bottom;
    let drop = to.top() - start.y;
    if leaves_below
        && strand.input.is_none()
        && drop > 4.0
        && (strand.is_clear || drop < 6.0 * STUB)
    {
        let (end, turn) = (to.center_top(), to.top() - (drop / 2.0).min(STUB + 4.0));
        return vec![start, pos2(start.x, turn), pos2(end.x, turn), end];
    }
    let is_ahead = to.left() > start.x + STUB;
    let is_behind = if leaves_below { to.right() < start.x - STUB } else { !is_ahead };
    let (end, gutter) = match is_behind && strand.input.is_none() {
        true if leaves_below => (pos2(to.right(), level), to.right() + lane),
        true => (pos2(to.right(), level), to.right().max(start.x) + lane),
        false if is_ahead => {
            (pos2(to.left(), level), (to.left() - lane).max((start.x + to.left()) / 2.0))
        }
        false if leaves_below => (pos2(to.left(), level), to.left().min(from.left()) - lane),
        false => (pos2(to.left(), level), to.left() - lane),
    };
    let mut corners = vec![start];
    if leaves_below {
        corners.push(pos2(start.x, start.y + STUB));
    } else if gutter < start.x {
        corners.extend([pos2(start.x + STUB, start.y), pos2(start.x + STUB, from.bottom() + STUB)]);
    }
    corners.extend([pos2(gutter, corners[corners.len() - 1].y), pos2(gutter, level), end]);
    corners
}
