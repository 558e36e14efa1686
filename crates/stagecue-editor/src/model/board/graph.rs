//! The cards of a graph.

use foldhash::{HashMap, HashSet};
use stagecue_graph::Files;
use stagecue_story::wording::shorten;

use super::content::{Builder, digester};
use super::{
    Board, Card, CardKey, Content, Door, GIST_CHARS, LINE, Look, NodeKey, PAD, Ruler, Strand, Tone,
};
use crate::model::graph::sheet::{Node, Port, Sheet, Wire};

const COMMENT_WIDTH: f32 = 240.0;

/// The cards of the file at `path`, not yet laid out. The field `pinned` is shown even if empty. Of
/// the `earlier` cards, it keeps those that have not changed.
pub(crate) fn board(
    path: &str,
    sheet: &Sheet,
    keys: &[NodeKey],
    pinned: Option<Port>,
    earlier: Vec<Card>,
    ruler: &mut dyn Ruler,
) -> Board {
    let (runs, start) = (Runs::of(sheet), sheet.start());
    let cards = Vec::with_capacity(runs.ends.len() + sheet.comments.len());
    let strands = Vec::with_capacity(sheet.wires.len());
    let mut board = Board { cards, card_of_node: vec![None; sheet.nodes.len()], strands };
    let places = earlier.iter().enumerate().map(|(at, card)| ((card.key, card.digest), at));
    let places = HashMap::from_iter(places);
    let mut earlier = Vec::from_iter(earlier.into_iter().map(Some));
    let digest = digester(sheet, pinned);
    let (mut kept, mut is_changed) = (Vec::with_capacity(runs.ends.len()), vec![false; keys.len()]);
    for run in runs.iter() {
        let (key, digest) = (CardKey::Node(keys[run[0]]), digest(run));
        let place = places.get(&(key, digest)).copied();
        run.iter().for_each(|&node| is_changed[node] = place.is_none());
        kept.push((key, digest, place));
    }
    let mut builder =
        Builder { sheet, wired: wired(sheet, |node| is_changed[node]), pinned, ruler };
    for (run, (key, digest, place)) in runs.iter().zip(kept) {
        run.iter().for_each(|&node| board.card_of_node[node] = Some(board.cards.len()));
        let first = run[0];
        let mut card = place.and_then(|at| earlier[at].take()).unwrap_or_else(|| Card {
            digest,
            door: door(path, &sheet.nodes[first]),
            ..builder.card(key, run.to_vec())
        });
        card.renumber(first);
        card.is_start = Some(first) == start;
        card.place(sheet.nodes[first].position);
        board.cards.push(card);
    }
    for (index, comment) in sheet.comments.iter().enumerate() {
        let mut card = Card::new(CardKey::Comment(index), Tone::Comment, "Comment", COMMENT_WIDTH);
        let lines = builder.ruler.lines(&comment.text, Look::Prose, COMMENT_WIDTH - 2.0 * PAD);
        card.put(Content::Comment(index), [PAD, PAD], LINE * lines as f32);
        card.grow(LINE * lines as f32 + PAD);
        (card.icon, card.gist) = ("sticky-note".into(), shorten(&comment.text, GIST_CHARS));
        card.place(comment.position);
        board.cards.push(card);
    }
    let Board { cards, card_of_node, strands } = &mut board;
    strands.extend(sheet.wires.iter().filter_map(|wire| {
        let (from, to) = (card_of_node[wire.from.node]?, card_of_node[wire.to.node]?);
        let input = wire.to.slot.and_then(|_| cards[to].socket_of(wire.to));
        let strand = Strand::new(from, to, cards[from].socket_of(wire.from)?);
        Some(Strand { input, is_dashed: wire.is_implied, ..strand })
    }));
    board
}

/// The card that one node would have by itself.
pub(crate) fn lone_card(sheet: &Sheet, node: usize, key: NodeKey, ruler: &mut dyn Ruler) -> Card {
    let wired = wired(sheet, |it| it == node);
    Builder { sheet, wired, pinned: None, ruler }.card(CardKey::Node(key), vec![node])
}

/// The ports with a wire, of some nodes.
fn wired(sheet: &Sheet, is_wanted: impl Fn(usize) -> bool) -> HashSet<Port> {
    let ends = sheet.wires.iter().flat_map(|wire| [&wire.from, &wire.to]);
    ends.filter(|port| is_wanted(port.node)).copied().collect()
}

/// The nodes of each card. A line joins the one before it if that is the only way to it, and it
/// has no place of its own.
struct Runs {
    nodes: Vec<usize>,
    /// Where in those each run ends.
    ends: Vec<usize>,
}

impl Runs {
    fn of(sheet: &Sheet) -> Self {
        let count = sheet.nodes.len();
        let mut ways_in = vec![0; count];
        let entrances = sheet.wires.iter().filter(|it| it.to.slot.is_none()).map(|it| it.to.node);
        entrances.chain(sheet.start()).for_each(|node| ways_in[node] += 1);
        let jumps = sheet.nodes.iter().filter(|node| node.is("Jump"));
        let jumped_to = HashSet::<&str>::from_iter(jumps.filter_map(|jump| jump.get(None, "to")));
        let (mut followers, mut follows) = (vec![None; count], vec![false; count]);
        for wires in sheet.wires.chunk_by(|a, b| a.from.node == b.from.node) {
            let [Wire { from, to, .. }] = wires else { continue };
            let (above, line) = (&sheet.nodes[from.node], &sheet.nodes[to.node]);
            let is_free = line.position.is_none() && ways_in[to.node] <= 1 && line.is("Say");
            let is_jumped_to = || line.name.as_deref().is_some_and(|it| jumped_to.contains(it));
            if is_free && above.is("Say") && from.slot == above.next() && !is_jumped_to() {
                (followers[from.node], follows[to.node]) = (Some(to.node), true);
            }
        }
        let mut is_taken = Vec::from_iter(sheet.nodes.iter().map(|node| node.is_stop));
        let mut runs = Self { nodes: Vec::with_capacity(count), ends: Vec::with_capacity(count) };
        // Lines that go round in a ring all follow one, and come last.
        for first in (0..count).filter(|&node| !follows[node]).chain(0..count) {
            if !is_taken[first] {
                let run = std::iter::successors(Some(first), |&node: &usize| followers[node]);
                runs.nodes
                    .extend(run.take_while(|&it| !std::mem::replace(&mut is_taken[it], true)));
                runs.ends.push(runs.nodes.len());
            }
        }
        runs
    }

    fn iter(&self) -> impl Iterator<Item = &[usize]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.nodes[std::mem::replace(start, end)..end]))
    }
}

fn door(path: &str, node: &Node) -> Option<Door> {
    let entry = node.get(None, "entry").or(node.get(None, "to")).map(str::to_owned);
    match node.get(None, "graph") {
        _ if !["Call", "Schedule", "Jump"].iter().any(|kind| node.is(kind)) => None,
        Some(graph) => Some(Door::Call(Files::resolve(path, graph).ok()?.into(), entry)),
        None => entry.is_some().then(|| Door::Call(path.into(), entry)),
    }
}
