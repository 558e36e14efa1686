//! The cards of a story's map, whatever its format: its outermost places, and the ways between them.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use emath::Rect;
use stagecue_graph::editing::Role;
use stagecue_story::wording::shorten;
use stagecue_story::{Link, LinkKind, PlaceKind};

use super::layout::{self, Memory};
use super::{
    Board, Card, CardKey, Content, Door, Edge, LINE, Look, PAD, Part, Ruler, Strand, Tone, WIDTH,
};
use crate::model::files::Workspace;
use crate::model::graph::sheet::Port;
use crate::model::work::analysis::Chart;

const CAPTION_CHARS: usize = 110;

/// A story's map.
#[derive(Debug, Default)]
pub(crate) struct Map {
    /// Its cards.
    pub board: Board,
    /// The card of each place, by where that starts.
    places: BTreeMap<(Arc<str>, usize), usize>,
}

impl Map {
    pub(crate) fn new(chart: &Chart, workspace: &Workspace, ruler: &mut dyn Ruler) -> Self {
        let (outline, mut map) = (&chart.outline, Self::default());
        let has_several_files =
            outline.places.windows(2).any(|it| it[0].location.path != it[1].location.path);
        let mut card_of = Vec::<usize>::with_capacity(outline.places.len());
        for (id, place) in outline.iter() {
            let (outer, spot) = (
                place.parent.and_then(|it| card_of.get(it.index())),
                chart.snapshot.spot_of(&place.location),
            );
            card_of.push(outer.copied().unwrap_or(map.board.cards.len()));
            map.places.extend(
                workspace.locate(&spot).map(|at| ((spot.path.clone(), at), card_of[id.index()])),
            );
            if card_of[id.index()] < map.board.cards.len() {
                continue;
            }
            let title = place.caption.first().or(place.name.as_ref()).unwrap_or(&place.label);
            let mut card = Card::new(
                CardKey::Place(map.board.cards.len()),
                Tone::Place(place.kind),
                title,
                WIDTH,
            );
            card.icon =
                if place.kind == PlaceKind::Section { "book-open" } else { "map-pin" }.to_owned();
            card.subtitle = if has_several_files { spot.path.to_string() } else { String::new() };
            (card.gist, card.is_start, card.door) =
                (title.clone(), Some(id) == chart.start, Some(Door::Spot(spot)));
            card.grow(6.0);
            for line in place.caption.iter().skip(1) {
                card.label(&shorten(line, CAPTION_CHARS), Look::Prose, [PAD, PAD], ruler);
                card.grow(3.0);
            }
            map.board.cards.push(card);
        }
        let (mut ways, mut seen) = (vec![Vec::new(); map.board.cards.len()], HashSet::new());
        for link in &outline.links {
            let (from, to) = (card_of[link.from.index()], link.to.map(|to| card_of[to.index()]));
            let is_inner = to == Some(from)
                && link.to.is_some_and(|it| outline.places[it.index()].parent.is_some());
            if !is_inner && seen.insert((from, to, &link.label)) {
                ways[from].push((link, to));
            }
        }
        ways.iter().enumerate().for_each(|(card, ways)| map.add_ways(card, ways, ruler));
        layout::arrange(&mut map.board, &mut Memory::default());
        map
    }

    /// One way that needs no words leaves by the bottom. Each other has a row.
    fn add_ways(&mut self, from: usize, ways: &[(&Link, Option<usize>)], ruler: &mut dyn Ruler) {
        let is_plain = |(link, to): &(&Link, Option<usize>)| {
            link.kind == LinkKind::Jump
                && matches!(&*link.label, "" | "otherwise")
                && to.is_some_and(|to| to != from)
        };
        let plain = ways.iter().rposition(is_plain);
        let mut strands = Vec::new();
        for (_, &(link, to)) in ways.iter().enumerate().filter(|(at, _)| Some(*at) != plain) {
            let label = match to {
                None if link.label.is_empty() => continue,
                Some(to) if link.label.is_empty() => format!("to {}", self.board.cards[to].title),
                _ => shorten(&link.label, CAPTION_CHARS),
            };
            let card = &mut self.board.cards[from];
            card.grow(3.0);
            let output = card.socket(Edge::Right, Port::entrance(from), Role::Exit, to.is_some());
            let rect = Rect::from_x_y_ranges(PAD..=WIDTH - PAD, card.end()..=card.end() + LINE);
            card.parts.push(Part { rect, content: Content::Icon("corner-down-right".to_owned()) });
            card.label(&label, Look::Aside, [PAD + LINE, PAD], ruler);
            strands.extend(to.map(|to| (to, output, link.kind == LinkKind::Call)));
        }
        let card = &mut self.board.cards[from];
        card.grow(if card.parts.is_empty() { -6.0 } else { 8.0 });
        if let Some(to) = plain.and_then(|at| ways[at].1) {
            strands.push((
                to,
                card.socket(Edge::Bottom, Port::entrance(from), Role::Exit, true),
                false,
            ));
        }
        let strand =
            |(to, output, is_dashed)| Strand { is_dashed, ..Strand::new(from, to, output) };
        self.board.strands.extend(strands.into_iter().map(strand));
    }

    /// The card of the place in which a byte lies.
    pub(crate) fn card_at(&self, path: &Arc<str>, offset: usize) -> Option<usize> {
        let mut before = self.places.range((path.clone(), 0)..=(path.clone(), offset));
        before.next_back().map(|(_, &card)| card)
    }
}
