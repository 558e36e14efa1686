//! The way that a strand takes between its cards: along the gutters, where no card hides it.

use arrayvec::ArrayVec;
use emath::{Pos2, Rangef, Rect, pos2};

use super::{Board, Edge, HEADER, Strand};

/// How far a strand goes before it first turns.
const STUB: f32 = 16.0;
/// Strands to different cards run side by side in a gutter, and those to one card merge.
const LANE: f32 = 8.0;
const LANES: u8 = 6;

/// Where one strand runs along a gutter, on its way to a card.
struct Passage {
    gutter: i64,
    to: usize,
    stretch: Rangef,
    strand: usize,
}

/// Gives the strands that share a stretch of a gutter different lanes, while there are any left.
pub(super) fn share_gutters(board: &mut Board) {
    let passage = |(index, strand): (usize, &Strand)| {
        let corners = corners(strand, board.cards[strand.from].rect, board.cards[strand.to].rect);
        let [.., enters, leaves, _] = corners[..] else { return None };
        let stretch = Rangef::new(enters.y, leaves.y).as_positive();
        Some(Passage { gutter: leaves.x.round() as i64, to: strand.to, stretch, strand: index })
    };
    let mut passages = Vec::with_capacity(board.strands.len());
    passages.extend(board.strands.iter().enumerate().filter_map(passage));
    passages.sort_unstable_by_key(|it| (it.gutter, it.to));
    for gutter in passages.chunk_by(|a, b| a.gutter == b.gutter) {
        let widened = |all: Rangef, it: &Passage| {
            Rangef::new(all.min.min(it.stretch.min), all.max.max(it.stretch.max))
        };
        let merged = gutter.chunk_by(|a, b| a.to == b.to);
        let mut stretches =
            Vec::from_iter(merged.map(|it| (it.iter().fold(Rangef::NOTHING, widened), it)));
        // What ends first lies nearest to the cards, and so crosses none of the others.
        stretches.sort_by(|a, b| a.0.max.total_cmp(&b.0.max));
        let mut ends = [f32::NEG_INFINITY; LANES as usize];
        for (stretch, merged) in stretches {
            let taken_until = |lane: &u8| ends[usize::from(*lane)].max(stretch.min - STUB);
            let lane = (0..LANES).min_by(|a, b| taken_until(a).total_cmp(&taken_until(b)));
            let lane = lane.unwrap_or_default();
            ends[usize::from(lane)] = stretch.max;
            merged.iter().for_each(|it| board.strands[it.strand].lane = lane);
        }
    }
}

/// The corners of a strand between cards that stand at `from` and `to`.
pub(crate) fn corners(strand: &Strand, from: Rect, to: Rect) -> ArrayVec<Pos2, 6> {
    let start = from.min + strand.output.at;
    let lane = STUB + LANE * f32::from(strand.lane);
    let level = to.top() + strand.input.map_or(HEADER / 2.0, |socket| socket.at.y);
    let leaves_below = strand.output.edge == Edge::Bottom;
    let drop = to.top() - start.y;
    if leaves_below
        && strand.input.is_none()
        && drop > 4.0
        && (strand.is_clear || drop < 6.0 * STUB)
    {
        let (end, turn) = (to.center_top(), to.top() - (drop / 2.0).min(STUB + 4.0));
        return ArrayVec::from_iter([start, pos2(start.x, turn), pos2(end.x, turn), end]);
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
    let mut corners = ArrayVec::from_iter([start]);
    if leaves_below {
        corners.push(pos2(start.x, start.y + STUB));
    } else if gutter < start.x {
        corners.extend([pos2(start.x + STUB, start.y), pos2(start.x + STUB, from.bottom() + STUB)]);
    }
    corners.extend([pos2(gutter, corners[corners.len() - 1].y), pos2(gutter, level), end]);
    corners
}
