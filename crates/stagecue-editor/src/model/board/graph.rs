//! The cards of a graph.

use foldhash::{HashMap, HashMapExt, HashSet};
use stagecue_graph::Files;
use stagecue_story::wording::shorten;

use super::content::{Builder, digests};
use super::{
    Board, Card, CardKey, Content, Door, GIST_CHARS, LINE, Look, NodeKey, PAD, Ruler, Strand, Tone,
};
use crate::model::graph::sheet::{Node, Port, Sheet};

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
    let (runs, start) = (runs(sheet), sheet.start());
    let cards = Vec::with_capacity(runs.len() + sheet.comments.len());
    let mut board =
        Board { cards, card_of_node: vec![None; sheet.nodes.len()], strands: Vec::new() };
    let places = HashMap::from_iter(earlier.iter().enumerate().map(|(at, card)| (card.key, at)));
    let mut earlier = Vec::from_iter(earlier.into_iter().map(Some));
    let (digests, key_of) = (digests(sheet, pinned, &runs), |first| CardKey::Node(keys[first]));
    let (mut kept, mut is_changed) = (Vec::with_capacity(runs.len()), vec![false; keys.len()]);
    for (run, &digest) in runs.iter().zip(&digests) {
        let place = places.get(&key_of(run[0])).copied();
        let place = place.filter(|&at| earlier[at].as_ref().is_some_and(|it| it.digest == digest));
        run.iter().for_each(|&node| is_changed[node] = place.is_none());
        kept.push(place);
    }
    let ends = sheet.wires.iter().flat_map(|wire| [wire.from, wire.to]);
    let wired = ends.filter(|port| is_changed[port.node]).collect();
    let mut builder = Builder { sheet, wired, pinned, ruler };
    for ((run, digest), kept) in runs.into_iter().zip(digests).zip(kept) {
        run.iter().for_each(|&node| board.card_of_node[node] = Some(board.cards.len()));
        let (first, key) = (run[0], key_of(run[0]));
        let mut card = kept.and_then(|at| earlier[at].take()).unwrap_or_else(|| Card {
            digest,
            door: door(path, &sheet.nodes[first]),
            ..builder.card(key, run)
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
    let cards = board.cards.iter().enumerate();
    let sockets =
        cards.flat_map(|(index, card)| card.sockets.iter().map(move |it| (it.port, (index, it))));
    let wired = sockets.filter(|(port, (_, it))| it.is_wired && port.slot.is_some());
    let mut sockets = HashMap::with_capacity(2 * sheet.wires.len());
    sockets.extend(wired);
    let strands = sheet.wires.iter().filter_map(|wire| {
        let (from, output) = *sockets.get(&wire.from)?;
        let input = sockets.get(&wire.to).map(|(_, socket)| **socket);
        let strand = Strand::new(from, board.card_of_node[wire.to.node]?, *output);
        Some(Strand { input, is_dashed: wire.is_implied, ..strand })
    });
    board.strands = strands.collect();
    board
}

/// The nodes of each card. A line joins the one before it if that is the only way to it, and it
/// has no place of its own.
fn runs(sheet: &Sheet) -> Vec<Vec<usize>> {
    let mut ways_in = vec![0; sheet.nodes.len()];
    let entrances = sheet.wires.iter().filter(|it| it.to.slot.is_none()).map(|it| it.to.node);
    entrances.chain(sheet.start()).for_each(|node| ways_in[node] += 1);
    let jumps = sheet.nodes.iter().filter(|node| node.is("Jump"));
    let jumped_to = HashSet::<&str>::from_iter(jumps.filter_map(|jump| jump.get(None, "to")));
    let follower = |node: usize| {
        let next =
            Some(node).filter(|&it| sheet.nodes[it].is("Say")).and_then(|it| sheet.after(it));
        let next = next.filter(|_| sheet.wires_from(node).len() == 1)?;
        let line = &sheet.nodes[next];
        let is_entered =
            ways_in[next] > 1 || line.name.as_deref().is_some_and(|it| jumped_to.contains(it));
        (line.is("Say") && !is_entered && line.position.is_none()).then_some(next)
    };
    let shown = (0..sheet.nodes.len()).filter(|&node| !sheet.nodes[node].is_stop);
    let followers = Vec::from_iter((0..sheet.nodes.len()).map(follower));
    let follows = HashSet::from_iter(followers.iter().flatten().copied());
    let mut is_taken = vec![false; sheet.nodes.len()];
    // Lines that go round in a ring all follow one, and come last.
    let firsts = shown.clone().filter(|node| !follows.contains(node)).chain(shown);
    let run_from = |first| {
        let run = std::iter::successors(Some(first), |&node: &usize| followers[node]);
        Vec::from_iter(run.take_while(|&node| !std::mem::replace(&mut is_taken[node], true)))
    };
    firsts.map(run_from).filter(|run| !run.is_empty()).collect()
}

fn door(path: &str, node: &Node) -> Option<Door> {
    let entry = node.get(None, "entry").or(node.get(None, "to")).map(str::to_owned);
    match node.get(None, "graph") {
        _ if !["Call", "Schedule", "Jump"].iter().any(|kind| node.is(kind)) => None,
        Some(graph) => Some(Door::Call(Files::resolve(path, graph).ok()?.into(), entry)),
        None => entry.is_some().then(|| Door::Call(path.into(), entry)),
    }
}
