//! The order in which a story's lines can come, through its calls and branches too.

use foldhash::{HashMap, HashSet};
use stagecue_story::{Flow, Heard, PlaceId, Point, Text, Words};

use super::outline;
use crate::catalog::{Kind, Role};
use crate::document::{Block, BlockId};
use crate::program::{GraphId, Invocation, Library, Task};

type Node = (GraphId, BlockId);

struct Builder<'a> {
    library: &'a Library,
    flow: Flow,
    /// By place: where a run comes to the node, and where its call ends if it ends there.
    points: Vec<(Point, Point)>,
    /// Where each call or branch ends, by where it starts.
    returns: HashMap<PlaceId, Point>,
}

pub(crate) fn of(library: &Library) -> Flow {
    let (outline, mut flow) = (outline::of(library), Flow::default());
    let points = outline.places.iter().map(|_| (flow.add(None), flow.add(None))).collect();
    let mut builder = Builder { library, flow, points, returns: HashMap::default() };
    let mut texts = HashMap::from_iter(outline.texts.into_iter().map(|text| (text.place, text)));
    let nodes = || {
        library
            .ids()
            .flat_map(|id| library[id].graph.script.nodes().map(move |(node, _)| (id, node)))
    };
    for node in nodes() {
        builder.add(node, texts.remove(&builder.place(node)));
    }
    let start = builder.flow.add(Some(Heard::Start));
    for node in
        nodes().filter(|(id, node)| matches!(library[*id].graph.script[*node].kind(), Kind::Event))
    {
        if !builder.returns.contains_key(&builder.place(node)) {
            builder.flow.link(start, builder.entry(node));
        }
    }
    builder.flow
}

/// The exits that a run can take, with a choice's in the order of its options. An empty one ends the call.
fn exits(block: &Block) -> impl Iterator<Item = &[BlockId]> {
    let rows =
        block.rows().flat_map(|row| row.iter()).filter(|_| !matches!(block.kind(), Kind::Parallel));
    let own =
        block.head().iter().filter(|(field, _)| field.name != "next" || block.can_fall_through());
    let exits = rows
        .chain(own)
        .filter(|(field, _)| field.role == Role::Exit)
        .map(|(_, cell)| cell.pushes());
    exits.chain(matches!(block.kind(), Kind::End).then_some(&[][..]))
}

impl Builder<'_> {
    fn place(&self, (id, node): Node) -> PlaceId {
        self.library.place(id, self.library[id].graph.through_jump(node))
    }

    fn entry(&self, node: Node) -> Point {
        self.points[self.place(node).index()].0
    }

    fn add(&mut self, (id, node): Node, text: Option<Text>) {
        let (program, (entry, end)) =
            (&self.library[id], self.points[self.place((id, node)).index()]);
        let (mut lasts, mut picks) = (vec![entry], Vec::new());
        match (program.node(node).0, text) {
            (Task::Say(say), Some(text)) => {
                lasts.retain(|_| say.condition.is_some());
                lasts.push(self.flow.add_after(entry, Heard::Line(text.into())));
            }
            (_, Some(ref text @ Text { words: Words::Choice(ref choice), .. })) => {
                let options = choice.options.iter().map(|it| text.spelled(Some(&it.key), &it.text));
                picks.extend(options.map(|it| self.flow.add_after(entry, Heard::Pick(it))));
                self.link_repeats((id, node));
            }
            (Task::Call(what, _), _) => {
                if let Invocation::Graph { graph, entry: first, .. } = **what {
                    lasts = vec![self.call(entry, (graph, first))];
                }
            }
            (Task::Schedule(schedule), _) => {
                if let Invocation::Graph { graph, entry: first, .. } = schedule.what {
                    let start = self.flow.add(Some(Heard::Start));
                    self.call(start, (graph, first));
                }
            }
            (Task::Parallel(_, branches), _) if !branches.is_empty() => {
                lasts =
                    branches.iter().flatten().map(|first| self.call(entry, (id, *first))).collect();
            }
            _ => {}
        }
        for (index, exit) in exits(&program.graph.script[node]).enumerate() {
            let targets = Vec::from_iter(
                exit.iter().map(|to| self.entry((id, *to))).chain(exit.is_empty().then_some(end)),
            );
            for &from in picks.get(index..=index).unwrap_or(&lasts) {
                targets.iter().for_each(|to| self.flow.link(from, *to));
            }
        }
    }

    /// Gives the point at which the call ends.
    fn call(&mut self, from: Point, first: Node) -> Point {
        self.flow.link(from, self.entry(first));
        if let Some(known) = self.returns.get(&self.place(first)) {
            return *known;
        }
        let back = self.flow.add(None);
        for node in self.reached(first, |_| true) {
            self.flow.link(self.points[self.place(node).index()].1, back);
        }
        self.returns.insert(self.place(first), back);
        back
    }

    fn link_repeats(&mut self, choice: Node) {
        let script = &self.library[choice.0].graph.script;
        for node in self.reached(choice, |node| {
            node == choice.1 || !matches!(script[node].kind(), Kind::Choice)
        }) {
            if matches!(script[node.1].kind(), Kind::Repeat) {
                self.flow.link(self.entry(node), self.entry(choice));
            }
        }
    }

    /// The nodes that one call can come to, going on only from those that it may `pass`.
    fn reached(&self, (id, first): Node, pass: impl Fn(BlockId) -> bool) -> Vec<Node> {
        let graph = &self.library[id].graph;
        let (mut seen, mut pending, mut reached) = (HashSet::default(), vec![first], Vec::new());
        while let Some(node) = pending.pop().map(|node| graph.through_jump(node)) {
            if seen.insert(node) && pass(node) {
                reached.push((id, node));
                pending.extend(exits(&graph.script[node]).flatten());
            }
        }
        reached
    }
}
