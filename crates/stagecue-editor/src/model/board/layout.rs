//! Finding room for the cards that the file does not place.
//!
//! A sequence runs down a column, as a script does, and a branch opens in the column to its right.
//! Branches that meet again go on in the leftmost of their columns.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Index;

use emath::{Pos2, Rect, Vec2, pos2, vec2};
use foldhash::HashMap;

use super::taken::{CLEARANCE, Taken};
use super::{Board, CardKey, Edge, HEADER, Strand, Tone, WIDTH, route};

pub(crate) const GUTTER: f32 = 116.0;
pub(crate) const ROW_GAP: f32 = 40.0;
const COLUMN: f32 = WIDTH + GUTTER;

/// Where cards were, so that an edit moves no others.
#[derive(Debug, Default)]
pub(crate) struct Memory(HashMap<CardKey, Pos2>);

pub(crate) fn arrange(board: &mut Board, memory: &mut Memory) {
    let mut taken = Taken::for_cards(board.cards.len());
    board.cards.iter().filter(|card| card.is_placed).for_each(|card| taken.add(card.rect));
    let mut is_settled = Vec::from_iter(board.cards.iter().map(|card| card.is_placed));
    let mut wishes = Vec::from_iter(
        board.cards.iter().map(|it| memory.0.get(&it.key).copied().filter(|_| !it.is_placed)),
    );
    let known =
        is_settled.iter().zip(&wishes).filter(|(placed, wish)| **placed || wish.is_some()).count();
    let flow = (known < board.cards.len()).then(|| Flow::of(board));
    if let Some(flow) = flow.as_ref().filter(|_| 2 * known < board.cards.len()) {
        let fresh = flow.columns(board).into_iter().zip(&mut wishes).zip(&board.cards);
        fresh.filter(|(_, card)| !card.is_placed).for_each(|((at, wish), _)| *wish = wish.or(at));
    }
    let mut wished =
        Vec::from_iter(wishes.into_iter().enumerate().filter_map(|(card, at)| Some((card, at?))));
    wished.sort_by(|a, b| a.1.y.total_cmp(&b.1.y));
    for (card, at) in wished {
        settle(board, &mut taken, card, at);
        is_settled[card] = true;
    }
    if let Some(flow) = flow {
        settle_new(board, &flow, is_settled, &mut taken);
    }
    for strand in board.strands.iter_mut().filter(|it| it.output.edge == Edge::Bottom) {
        let (from, to) = (
            board.cards[strand.from].rect.center_bottom(),
            board.cards[strand.to].rect.center_top(),
        );
        let way = Rect::from_two_pos(from, to).shrink2(vec2(-1.0, CLEARANCE + 1.0));
        strand.is_clear = to.y > from.y
            && way.area() < 4e6
            && way.size().max_elem() < 4e3
            && taken.obstacle(way).is_none();
    }
    route::share_gutters(board);
    memory.0.extend(
        board
            .cards
            .iter()
            .filter(|it| matches!(it.key, CardKey::Node(_)) && !it.is_placed)
            .map(|it| (it.key, it.rect.min)),
    );
}

/// Puts each card that is not settled beside one that is.
fn settle_new(board: &mut Board, flow: &Flow, mut is_settled: Vec<bool>, taken: &mut Taken) {
    let mut top = taken.bounds.left_top();
    for card in flow.order.iter().copied().chain(flow.values.iter().copied()) {
        if std::mem::replace(&mut is_settled[card], true) {
            continue;
        }
        let from_settled =
            flow.incoming[card].iter().find(|it| flow.is_forward(it) && is_settled[it.from]);
        let to_settled = flow.outgoing[card].iter().find(|it| it.to != card && is_settled[it.to]);
        let at = match (from_settled, to_settled) {
            (Some(strand), _) => beyond(board.cards[strand.from].rect, strand),
            (None, Some(strand)) if strand.output.edge == Edge::Bottom => {
                board.cards[strand.to].rect.min
                    - vec2(0.0, board.cards[card].rect.height() + ROW_GAP)
            }
            (None, Some(strand)) => {
                let beside = vec2(
                    -board.cards[card].rect.width() - GUTTER * 0.6,
                    strand.input.map_or(0.0, |it| it.at.y - HEADER),
                );
                board.cards[strand.to].rect.min + beside
            }
            (None, None) if top.is_finite() => top - vec2(COLUMN, 0.0),
            (None, None) => Pos2::ZERO,
        };
        settle(board, taken, card, at);
        top = top.min(pos2(top.x.min(at.x + COLUMN), at.y));
    }
}

/// Where every card would go if none had a place.
pub(crate) fn tidy(board: &mut Board) {
    board.cards.iter_mut().for_each(|card| card.is_placed = card.tone == Tone::Comment);
    arrange(board, &mut Memory::default());
}

/// Where the card that a strand leads to belongs.
fn beyond(from: Rect, strand: &Strand) -> Pos2 {
    match strand.output.edge {
        Edge::Bottom => from.left_bottom() + vec2(0.0, ROW_GAP),
        _ => from.right_top() + vec2(GUTTER, strand.output.at.y - HEADER / 2.0),
    }
}

fn settle(board: &mut Board, taken: &mut Taken, card: usize, at: Pos2) {
    let at = taken.free(at, board.cards[card].rect.size());
    board.cards[card].put_at(at);
    taken.add(board.cards[card].rect);
}

/// The first place at or below `at` where a card of this size covers none of `board`.
pub(crate) fn free_place(board: &Board, at: Pos2, size: Vec2) -> Pos2 {
    let mut taken = Taken::for_cards(board.cards.len());
    board.cards.iter().for_each(|card| taken.add(card.rect));
    taken.free(at, size)
}

struct Flow {
    incoming: ByCard,
    outgoing: ByCard,
    /// The cards that runs pass through, each after those that lead to it, loops aside.
    order: Vec<usize>,
    /// The position of each card in that.
    rank: Vec<usize>,
    /// The others, each after a card that it feeds.
    values: Vec<usize>,
}

/// Strands, by the card at one of their ends.
struct ByCard {
    strands: Vec<Strand>,
    /// Where those of each card start, and where the last end.
    starts: Vec<usize>,
}

impl ByCard {
    fn new(board: &Board, card: fn(&Strand) -> usize) -> Self {
        let mut starts = vec![0; board.cards.len() + 1];
        board.strands.iter().for_each(|strand| starts[card(strand)] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut strands = board.strands.clone();
        for strand in board.strands.iter().rev() {
            starts[card(strand)] -= 1;
            strands[starts[card(strand)]] = *strand;
        }
        Self { strands, starts }
    }
}

impl Index<usize> for ByCard {
    type Output = [Strand];

    fn index(&self, card: usize) -> &[Strand] {
        &self.strands[self.starts[card]..self.starts[card + 1]]
    }
}

impl Flow {
    fn of(board: &Board) -> Self {
        let count = board.cards.len();
        let (incoming, outgoing) =
            (ByCard::new(board, |it| it.to), ByCard::new(board, |it| it.from));
        let is_aside = |card: usize| {
            let feeds = outgoing[card].iter().any(|it: &Strand| it.input.is_some());
            let is_passed = board.cards[card].sockets.iter().any(|it| it.edge == Edge::Top);
            board.cards[card].tone == Tone::Comment || (feeds && !is_passed)
        };
        let (mut is_seen, mut order) = (Vec::from_iter((0..count).map(is_aside)), Vec::new());
        let starts = (0..count).filter(|&card| board.cards[card].is_start);
        for root in
            starts.chain((0..count).filter(|&card| incoming[card].is_empty())).chain(0..count)
        {
            let first = order.len();
            let mut path =
                Vec::from_iter((!std::mem::replace(&mut is_seen[root], true)).then_some((root, 0)));
            while let Some((card, turn)) = path.pop() {
                let Some(strand) = outgoing[card].iter().rev().nth(turn) else {
                    order.push(card);
                    continue;
                };
                path.push((card, turn + 1));
                if strand.input.is_none() && !std::mem::replace(&mut is_seen[strand.to], true) {
                    path.push((strand.to, 0));
                }
            }
            order[first..].reverse();
        }
        let (mut is_listed, mut all) = (vec![false; count], order.clone());
        order.iter().for_each(|&card| is_listed[card] = true);
        let mut at = 0;
        while let Some(&card) = all.get(at) {
            let feeders = incoming[card].iter().map(|strand| strand.from);
            all.extend(feeders.filter(|&it| !std::mem::replace(&mut is_listed[it], true)));
            at += 1;
        }
        all.extend((0..count).filter(|&card| !is_listed[card]));
        let mut rank = vec![usize::MAX; count];
        order.iter().enumerate().for_each(|(at, &card)| rank[card] = at);
        Self { values: all.split_off(order.len()), incoming, outgoing, order, rank }
    }

    /// Whether a run takes it, other than to go back.
    fn is_forward(&self, strand: &Strand) -> bool {
        strand.input.is_none() && self.rank[strand.from] < self.rank[strand.to]
    }

    fn columns(&self, board: &Board) -> Vec<Option<Pos2>> {
        let count = board.cards.len();
        let is_forward = |it: &&Strand| self.is_forward(it);
        let mut awaited = Vec::from_iter(
            (0..count).map(|it| self.incoming[it].iter().filter(is_forward).count()),
        );
        let (mut places, mut ends) = (vec![None; count], HashMap::<i32, f32>::default());
        // The column and the height that each card asks for.
        let mut wishes = vec![(i32::MAX, 0); count];
        // A script needs room on the left of each block for what feeds it.
        let pitch = if self.values.iter().any(|&it| board.cards[it].tone != Tone::Comment) {
            1.6 * COLUMN
        } else {
            COLUMN
        };
        let roots = Vec::from_iter(self.order.iter().copied().filter(|&card| awaited[card] == 0));
        for root in roots {
            let below = ends.values().fold(0.0, |lowest, end| f32::max(lowest, end + ROW_GAP));
            let mut ready = BinaryHeap::from([Reverse(((0, below as i64), root))]);
            // A sequence goes on before any other branch gets into its column.
            let mut sequel = None;
            while let Some(Reverse(((column, height), card))) =
                sequel.take().or_else(|| ready.pop())
            {
                let end = ends.entry(column).or_default();
                let at = pos2(column as f32 * pitch, end.max(height as f32));
                let rect = Rect::from_min_size(at, board.cards[card].rect.size());
                (places[card], *end) = (Some(at), rect.bottom() + ROW_GAP);
                for strand in self.outgoing[card].iter().filter(is_forward) {
                    let (wish, is_branch) =
                        (&mut wishes[strand.to], strand.output.edge != Edge::Bottom);
                    *wish = (
                        wish.0.min(column + i32::from(is_branch)),
                        wish.1.max(beyond(rect, strand).y as i64),
                    );
                    awaited[strand.to] -= 1;
                    let entry = (awaited[strand.to] == 0).then_some(Reverse((*wish, strand.to)));
                    if !is_branch && wish.0 == column && sequel.is_none() {
                        sequel = entry;
                    } else {
                        ready.extend(entry);
                    }
                }
            }
        }
        places
    }
}
