//! What a probe changes about playing: it is told of each node, may stop a run before one, and in
//! a search keeps the story from counting what cannot matter.

use std::rc::Rc;

use stagecue_story::{Probe, Purpose, Value};

use super::counters;
use super::eval::Evaluator;
use super::execute::Flow;
use super::waiting::{Reply, Waiting};
use crate::document::BlockId;
use crate::document::problem::Problem;
use crate::program::{Library, Task};

/// What is worked out once for a probe. Outside a search, both lists are empty.
pub(crate) struct Survey {
    library: Rc<Library>,
    /// For each block of each graph, the most visits that are counted.
    ceilings: Vec<Vec<u64>>,
    /// For each block of each graph, whether it only counts in a variable that nothing reads.
    frozen: Vec<Vec<bool>>,
}

/// A probe that is attached just now.
pub(super) struct Follower {
    pub probe: Probe,
    pub survey: Rc<Survey>,
}

impl Survey {
    pub(crate) fn new(library: Rc<Library>, purpose: Purpose) -> Self {
        let (mut ceilings, mut frozen) = Default::default();
        if let Purpose::Search { game_reads_variables } = purpose {
            ceilings = library.programs.iter().map(counters::visit_ceilings).collect();
            if !game_reads_variables {
                frozen = counters::unread_counters(&library);
            }
        }
        Self { library, ceilings, frozen }
    }

    /// Whether it was made for these graphs, which a reload may have replaced since.
    pub(super) fn is_of(&self, library: &Rc<Library>) -> bool {
        Rc::ptr_eq(&self.library, library)
    }
}

impl<'p, G: 'static> Evaluator<'_, 'p, G> {
    pub(super) fn touch(&self, node: BlockId, probe: &Probe) {
        probe.touch(self.cx.run_id(), self.library.place(self.frame.graph, node));
    }

    pub(super) fn note_reply(&self, node: BlockId, reply: &Reply, probe: &Probe) {
        self.touch(node, probe);
        if let (Some(choice), Reply::Picked(picked)) = (self.program.choice(node), reply)
            && let Some(option) = choice.options.iter().position(|it| it.key == picked.key())
        {
            probe.note_pick(self.library.place(self.frame.graph, node), option);
        }
    }

    /// Stops before a node if the probe asks for that, and otherwise visits it.
    #[inline(never)]
    pub(super) fn approach(
        &mut self,
        node: BlockId,
        follower: &Follower,
    ) -> Result<Flow<'p>, Problem> {
        match follower.probe.breakpoint(self.library.place(self.frame.graph, node)) {
            Some(cue) => Ok(Flow::Wait(Waiting::Breakpoint(self.site(node).ask(cue)))),
            None => self.visit_followed(node, follower),
        }
    }

    pub(super) fn visit_followed(
        &mut self,
        node: BlockId,
        follower: &Follower,
    ) -> Result<Flow<'p>, Problem> {
        let (graph, Survey { ceilings, frozen, .. }) = (self.frame.graph.0, &*follower.survey);
        let may_be_left_out = self.program.may_be_left_out(node);
        match may_be_left_out {
            true => {
                follower.probe.come_by(self.cx.run_id(), self.library.place(self.frame.graph, node))
            }
            false => self.touch(node, &follower.probe),
        }
        self.variables.is_searched = !ceilings.is_empty();
        self.space.step()?;
        let visits = self.variables.tallies[graph].visits(node);
        if ceilings.get(graph).is_none_or(|ceilings| visits < ceilings[node.index()]) {
            self.count_visit(node);
        }
        // A counter that has been set high may yet overflow, so it goes on counting.
        if frozen.get(graph).is_some_and(|frozen| frozen[node.index()])
            && let (Task::Set(_, value), next) = self.program.node(node)
            && matches!(self.value(value)?, Value::Int(count) if i32::try_from(count).is_ok())
        {
            return Ok(Flow::Follow(next));
        }
        let flow = self.enter(node)?;
        if may_be_left_out && matches!(flow, Flow::Wait(_)) {
            self.touch(node, &follower.probe);
        }
        Ok(flow)
    }
}
