//! A run in a save: its cursors, its call stacks and its own variables, all by name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use stagecue::Scene;
use stagecue_story::Value;
use stagecue_story::wording::quoted;

use super::machine::Machine;
use super::strands::{Frame, Strand, StrandId};
use super::waiting::{Site, Wait, Waiting};
use crate::document::Output;
use crate::document::identity::NodeRef;
use crate::document::problem::{Cause, Problem};
use crate::program::{Program, Task};
use crate::run::variables::revive;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedRun {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    vars: BTreeMap<String, Value>,
    /// Each after its parent. A list rather than a tree, so that a save nests no deeper for them.
    strands: Vec<SavedStrand>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedStrand {
    id: StrandId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<StrandId>,
    /// The innermost call last.
    calls: Vec<SavedFrame>,
    /// Nothing, if it waits for its branches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    wait: Option<Wait>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedFrame {
    graph: String,
    at: NodeRef,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pending: Vec<NodeRef>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    latest_choice: Option<NodeRef>,
    /// A node, the name of its output, and the value there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<(NodeRef, String, Value)>,
}

fn damaged() -> Problem {
    Cause::Damaged.into()
}

impl<G: 'static> Machine<G> {
    pub(super) fn to_saved(&self) -> SavedRun {
        let values = self.run_values.borrow();
        let vars = (self.library.per_run.iter().zip(values.iter()))
            .filter(|(slot, _)| !slot.constant)
            .filter_map(|(slot, value)| Some((slot.name.clone(), value.clone()?)));
        let (mut strands, mut unsaved) = (Vec::new(), vec![StrandId::ROOT]);
        while let Some(id) = unsaved.pop() {
            let Some(strand) = self.strands.get(id) else { continue };
            if let Waiting::Branches(branches) = &strand.waiting {
                unsaved.extend(branches.iter().rev());
            }
            let frames = strand.callers.iter().chain([&strand.frame]);
            let calls =
                frames.map(|frame| SavedFrame::new(frame, &self.library[frame.graph])).collect();
            strands.push(SavedStrand {
                id,
                parent: strand.parent,
                calls,
                wait: strand.waiting.to_saved(),
            });
        }
        SavedRun { vars: vars.collect(), strands }
    }

    pub(super) fn take_up(&mut self, mut saved: SavedRun, cx: &Scene<G>) -> Result<(), Problem> {
        self.start = None;
        let values =
            self.library.per_run.iter().map(|slot| revive(slot, saved.vars.remove(&slot.name)));
        self.run_values.replace(values.collect::<Result<_, _>>()?);
        for strand in saved.strands {
            self.take_up_strand(strand, cx)?;
        }
        let stalled =
            |strand: &Strand| matches!(&strand.waiting, Waiting::Branches(it) if it.is_empty());
        let stalls = self.strands.ids().filter_map(|id| self.strands.get(id)).any(stalled);
        if stalls || self.strands.get(StrandId::ROOT).is_none() { Err(damaged()) } else { Ok(()) }
    }

    fn take_up_strand(&mut self, saved: SavedStrand, cx: &Scene<G>) -> Result<(), Problem> {
        let SavedStrand { id, parent, calls, wait } = saved;
        if self.strands.get(id).is_some() || parent.is_none() != (id == StrandId::ROOT) {
            return Err(damaged());
        }
        let mut depth = 0;
        if let Some(parent) = parent {
            let parent = self.strands.get_mut(parent).ok_or_else(damaged)?;
            depth = parent.deeper()?;
            let Waiting::Branches(branches) = &mut parent.waiting else { return Err(damaged()) };
            branches.insert(id);
        }
        let mut calls = calls.into_iter();
        let mut strand =
            Strand::new(parent, depth, self.take_up_frame(calls.next().ok_or_else(damaged)?)?);
        for call in calls {
            self.still_is(&strand.frame, "call", |task| matches!(task, Task::Call(..)))?;
            strand.deeper()?;
            strand.callers.push(std::mem::replace(&mut strand.frame, self.take_up_frame(call)?));
        }
        let (program, at) = (&self.library[strand.frame.graph], strand.frame.at);
        strand.waiting = match wait {
            Some(wait) => Site { cx, blocks: &self.story.blocks, program, node: at, strand: id }
                .take_up(wait)
                .map_err(|why| Problem::about(why, program.describe(at)))?,
            None => {
                self.still_is(&strand.frame, "parallel", |task| {
                    matches!(task, Task::Parallel(..))
                })?;
                Waiting::Branches(BTreeSet::new())
            }
        };
        self.strands.insert(id, strand)
    }

    fn still_is(
        &self,
        frame: &Frame,
        kind: &'static str,
        test: fn(&Task) -> bool,
    ) -> Result<(), Problem> {
        let program = &self.library[frame.graph];
        if test(program.node(frame.at).0) {
            return Ok(());
        }
        Err(Cause::NoLonger { node: program.describe(frame.at), kind }.into())
    }

    fn take_up_frame(&self, saved: SavedFrame) -> Result<Frame, Problem> {
        let id = self.library.find(&saved.graph).map_err(|why| match &saved.at {
            NodeRef::Id(node) => {
                Problem::about(why, format!("the run is at node {}", quoted(node)))
            }
            NodeRef::Unnamed(_) => why,
        })?;
        let program = &self.library[id];
        let graph = &program.graph;
        let mut frame = self.frame(id, graph.find(&saved.at)?);
        frame.pending =
            saved.pending.iter().map(|node| graph.find(node)).collect::<Result<_, _>>()?;
        // The run has left these nodes, and may never need them again.
        frame.latest_choice = saved.latest_choice.and_then(|node| graph.find(&node).ok());
        for (node, port, value) in saved.outputs {
            let output = graph.find(&node).ok().and_then(|block| {
                Some(Output { block, cell: graph.script[block].shape.position(&port)? })
            });
            if let Some(index) =
                output.and_then(|it| program.temporaries.iter().position(|own| *own == it))
            {
                frame.temporaries[index] = Some(value);
            }
        }
        Ok(frame)
    }
}

impl SavedFrame {
    fn new(frame: &Frame, program: &Program) -> Self {
        let graph = &program.graph;
        let outputs =
            program.temporaries.iter().zip(&frame.temporaries).filter_map(|(output, value)| {
                let (value, port) =
                    (value.clone()?, &graph.script[output.block].shape.field(output.cell).name);
                Some((graph.refer_to(output.block), port.clone(), value))
            });
        Self {
            graph: graph.path.clone(),
            at: graph.refer_to(frame.at),
            pending: frame.pending.iter().map(|&node| graph.refer_to(node)).collect(),
            latest_choice: frame.latest_choice.map(|node| graph.refer_to(node)),
            outputs: outputs.collect(),
        }
    }
}
