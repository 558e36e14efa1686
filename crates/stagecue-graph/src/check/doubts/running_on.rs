//! Branches that run on into their siblings, only because those stand below them in the file.
//!
//! A join that is meant shows: a `next` names it, or several ways lead to it, or it is where the
//! story asks again or ends.

use foldhash::HashMap;
use stagecue_story::{Code, Fault, Faults};

use crate::catalog::{Kind, Role};
use crate::document::graph::Graph;
use crate::document::{Block, BlockId, Cell};

struct Layout<'a> {
    graph: &'a Graph,
    /// For each block, the first node from which a run falls down to it with no `next`.
    tops: Vec<BlockId>,
    /// For each block, how many exits name it.
    mentions: Vec<u32>,
}

pub(super) fn check(graph: &Graph, faults: &mut Faults) {
    let has_branches = |block: &Block| block.shape.essential_rows().is_some();
    let mut branching = graph.script.nodes().filter(|(_, block)| has_branches(block)).peekable();
    if branching.peek().is_some() {
        let layout = Layout::of(graph);
        branching.for_each(|(node, block)| layout.check(node, block, faults));
    }
}

impl<'a> Layout<'a> {
    fn of(graph: &'a Graph) -> Self {
        let tops = graph.script.iter().map(|(id, _)| id).collect();
        let mut layout = Self { graph, tops, mentions: vec![0; graph.script.blocks.len()] };
        for (node, block) in graph.script.nodes() {
            for (_, exit) in block.fields().filter(|(field, _)| field.role == Role::Exit) {
                layout.named_by(exit).into_iter().for_each(|to| layout.mentions[to.index()] += 1);
            }
            let next = block.get("next");
            if let [below] = next.pushes()
                && layout.is_implied(next)
                && (block.can_fall_through()
                    || layout.branches(block).any(|it| layout.is_implied(it)))
            {
                layout.tops[graph.through_jump(*below).index()] = layout.tops[node.index()];
            }
        }
        layout
    }

    /// An exit that is not written has the span of its whole JSON object.
    fn is_implied(&self, exit: &Cell) -> bool {
        self.graph.source.text().as_bytes().get(exit.span.range().start) == Some(&b'{')
    }

    fn named_by(&self, exit: &Cell) -> Option<BlockId> {
        exit.pushes()
            .first()
            .filter(|_| !self.is_implied(exit))
            .map(|to| self.graph.through_jump(*to))
    }

    fn branches<'b>(&self, block: &'b Block) -> impl Iterator<Item = &'b Cell> + use<'b> {
        let cells = block.rows().flat_map(|row| row.iter());
        cells.filter(|(field, _)| field.role == Role::Exit).map(|(_, cell)| cell)
    }

    fn check(&self, node: BlockId, block: &Block, faults: &mut Faults) {
        let is_parallel = matches!(block.kind(), Kind::Parallel);
        let afterwards = self.named_by(block.get("next"));
        let mut starts =
            Vec::from_iter(self.branches(block).filter_map(|exit| self.named_by(exit)));
        starts.extend(afterwards.filter(|_| is_parallel));
        starts.sort_unstable();
        starts.dedup();
        let mut latest_under = HashMap::default();
        for start in starts {
            let Some(earlier) = latest_under.insert(self.tops[start.index()], start) else {
                continue;
            };
            let is_meant = match self.graph.script[start].kind() {
                _ if (earlier..=start).contains(&node) => true,
                Kind::End => true,
                _ if is_parallel => Some(earlier) == afterwards,
                Kind::Choice | Kind::Repeat | Kind::Event => true,
                _ => self.mentions[start.index()] > 1,
            };
            if !is_meant {
                self.warn(block, earlier, start, faults);
            }
        }
    }

    fn warn(&self, branching: &Block, earlier: BlockId, start: BlockId, faults: &mut Faults) {
        let (graph, script) = (self.graph, &self.graph.script);
        let (last, start) = (&script[graph.node_list()[graph.position(start) - 1]], &script[start]);
        let (what, help) = match branching.kind() {
            Kind::Parallel => {
                ("branch", "put an `end` after this node, or what follows runs twice".to_owned())
            }
            kind => {
                let id = start.name.as_deref().unwrap_or_default();
                let help = format!(
                    "give this node a `next`, or put an `end` after it; if it is meant, write `\"next\": {id:?}`"
                );
                (if matches!(kind, Kind::Choice) { "option" } else { "branch" }, help)
            }
        };
        let message = format!(
            "the {what} that starts at {} runs on into {}, where {} leads another",
            script[earlier].label(),
            start.label(),
            branching.label()
        );
        last.warn(Fault::warning(last.span, message).code(Code::RUNS_ON).help(help), faults);
    }
}
