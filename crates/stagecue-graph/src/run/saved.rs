//! A run in a save: its cursors, its call stacks and its own variables, all by name.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use stagecue::Scene;
use stagecue_story::Value;
use stagecue_story::wording::quoted;

use super::machine::Machine;
use super::strands::{Frame, Strand, StrandId};
use super::waiting::{Site, Wait, Waiting};
use crate::document::Output;
use crate::document::identity::{Fingerprint, NodeRef, step_name};
use crate::document::problem::{Cause, Problem};
use crate::program::{Address, Home, Program, Task};
use crate::run::variables::{Copies, Variables, revive};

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
    /// The graph's content, by which it is found if it has moved. A save of format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    content: Option<Fingerprint>,
    at: NodeRef,
    /// What its open step is named after, if that is not `graph` and `at`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<Fingerprint>,
    /// The call's own copies of its arguments.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    args: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pending: Vec<NodeRef>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    latest_choice: Option<NodeRef>,
    /// A node, the name of its output, and the value there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    outputs: Vec<(NodeRef, String, Value)>,
}

/// What a loaded run has yet to agree with the story's variables, which a load cannot reach.
#[derive(Default)]
pub(super) struct Unsettled {
    /// The variables of scope `run` that it has come to, but that had another scope in the save.
    newly_per_run: BTreeSet<usize>,
    /// Those that it saved as its own, but that now outlive it.
    newly_kept: BTreeMap<usize, Value>,
}

fn damaged() -> Problem {
    Cause::Damaged.into()
}

impl<G: 'static> Machine<G> {
    pub(super) fn to_saved(&self) -> SavedRun {
        let values = self.run_values.borrow();
        let unsettled = self.unsettled.as_deref();
        let is_known = |index| unsettled.is_none_or(|it| !it.newly_per_run.contains(&index));
        let own = self.library.per_run.iter().zip(values.iter()).enumerate();
        let own = own.filter(|(index, (slot, _))| !slot.constant && is_known(*index));
        let newly_kept = unsettled.into_iter().flat_map(|it| &it.newly_kept);
        let vars = (own.filter_map(|(_, (slot, value))| Some((slot.name.clone(), value.clone()?))))
            .chain(
                newly_kept
                    .map(|(&index, value)| (self.library.kept[index].name.clone(), value.clone())),
            );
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
                wait: strand
                    .waiting
                    .to_saved(&self.library[strand.frame.graph].graph, strand.frame.at),
            });
        }
        SavedRun { vars: vars.collect(), strands }
    }

    pub(super) fn take_up(&mut self, mut saved: SavedRun, cx: &Scene<G>) -> Result<(), Problem> {
        self.start = None;
        let values =
            self.library.per_run.iter().map(|slot| revive(slot, saved.vars.remove(&slot.name)));
        self.run_values.replace(values.collect::<Result<_, _>>()?);
        let unsaved = Vec::from_iter(self.run_values.borrow().iter().map(Option::is_none));
        for strand in saved.strands {
            self.take_up_strand(strand, cx)?;
        }
        let has_come_to =
            |index: &usize| unsaved[*index] && self.run_values.borrow()[*index].is_some();
        let mut unsettled = Unsettled {
            newly_per_run: (0..unsaved.len()).filter(has_come_to).collect(),
            ..Unsettled::default()
        };
        for (name, value) in saved.vars {
            self.follow_variable(&name, value, &mut unsettled)?;
        }
        self.unsettled = Some(unsettled.into());
        let stalled =
            |strand: &Strand| matches!(&strand.waiting, Waiting::Branches(it) if it.is_empty());
        let stalls = self.strands.ids().filter_map(|id| self.strands.get(id)).any(stalled);
        if stalls || self.strands.get(StrandId::ROOT).is_none() { Err(damaged()) } else { Ok(()) }
    }

    /// Finds the home of a variable of scope `run` that has been renamed or given another scope.
    fn follow_variable(
        &self,
        name: &str,
        value: Value,
        unsettled: &mut Unsettled,
    ) -> Result<(), Problem> {
        let strands = self.strands.ids().filter_map(|id| self.strands.get(id));
        let entered =
            strands.flat_map(|it| it.callers.iter().chain([&it.frame])).map(|it| it.graph);
        let mut programs = entered.chain(self.library.ids()).map(|id| &self.library[id]);
        match programs.find_map(|it| Some(it.heap[it.graph.variable_since(name)?].home)) {
            Some(Home::Run(index)) => {
                let slot = &self.library.per_run[index];
                self.run_values.borrow_mut()[index] =
                    revive(slot, Some(value))?.or(Some(slot.first.clone()));
                unsettled.newly_per_run.remove(&index);
            }
            Some(Home::Kept(index)) => {
                let value = revive(&self.library.kept[index], Some(value))?;
                unsettled.newly_kept.extend(value.map(|value| (index, value)));
            }
            _ => {}
        }
        Ok(())
    }

    /// The first turn after a load begins with this.
    #[inline(never)]
    pub(super) fn settle_in(
        &mut self,
        cx: &Scene<G>,
        variables: &mut Variables,
    ) -> Result<(), Problem> {
        let Unsettled { newly_per_run, newly_kept } = *self.unsettled.take().unwrap_or_default();
        for (index, slot) in
            newly_per_run.into_iter().map(|index| (index, &self.library.per_run[index]))
        {
            if let Some(value) = revive(slot, variables.before_it_was_per_run(&slot.name).cloned())?
            {
                self.run_values.borrow_mut()[index] = Some(value);
            }
        }
        for (index, value) in newly_kept {
            if *variables.kept(index) == self.library.kept[index].first {
                variables.keep(index, value);
            }
        }
        let follower = self.story.follower(&self.library);
        for strand in self.strands.ids().filter_map(|id| self.strands.get(id)) {
            let frames =
                strand.callers.iter().chain([&strand.frame]).filter(|it| it.has_own_copies);
            frames.flat_map(|it| &it.copies).for_each(|copies| variables.track_loaded(copies));
            if !matches!(strand.waiting, Waiting::Arrival) {
                let place = || self.library.place(strand.frame.graph, strand.frame.at);
                follower.iter().for_each(|it| it.probe.touch(cx.run_id(), place()));
            }
        }
        if !self.library.per_run.is_empty() {
            variables.track(cx.run_id(), &self.run_values);
        }
        self.count_holdings(variables)
    }

    fn take_up_strand(&mut self, saved: SavedStrand, cx: &Scene<G>) -> Result<(), Problem> {
        let SavedStrand { id, parent, calls, wait } = saved;
        if self.strands.get(id).is_some() || parent.is_none() != (id == StrandId::ROOT) {
            return Err(damaged());
        }
        let (mut depth, mut copies) = (0, None);
        if let Some(parent) = parent {
            let parent = self.strands.get_mut(parent).ok_or_else(damaged)?;
            (depth, copies) = (parent.deeper()?, parent.frame.copies.clone());
            let Waiting::Branches(branches) = &mut parent.waiting else { return Err(damaged()) };
            branches.insert(id);
        }
        let mut calls = calls.into_iter();
        let first = self.take_up_frame(calls.next().ok_or_else(damaged)?, copies, cx)?;
        let mut strand = Strand::new(parent, depth, first);
        for call in calls {
            self.still_is(&strand.frame, "call", |task| matches!(task, Task::Call(..)))?;
            strand.deeper()?;
            let callee = self.take_up_frame(call, strand.frame.copies.clone(), cx)?;
            strand.callers.push(std::mem::replace(&mut strand.frame, callee));
        }
        let Frame { graph, at, saved_step, .. } = strand.frame;
        let program = &self.library[graph];
        strand.waiting = match wait {
            Some(wait) => {
                Site { cx, blocks: &self.story.blocks, program, node: at, strand: id, saved_step }
                    .take_up(wait)
                    .map_err(|why| Problem::about(why, program.describe(at)))?
            }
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

    fn take_up_frame(
        &self,
        saved: SavedFrame,
        copies: Option<Rc<Copies>>,
        cx: &Scene<G>,
    ) -> Result<Frame, Problem> {
        let id = self.library.find(&saved.graph).or_else(|why| {
            let moved = saved.content.and_then(|it| self.library.find_by_content(it, &saved.graph));
            moved.ok_or_else(|| {
                Problem::about(why, format!("the run is at node {}", quoted(saved.at.about())))
            })
        })?;
        let program = &self.library[id];
        let graph = &program.graph;
        let mut frame = self.frame(id, graph.find(&saved.at)?, copies);
        let step = saved.step.unwrap_or_else(|| step_name(&saved.graph, saved.at.identity()));
        frame.saved_step = Some(step).filter(|step| *step != graph.step_name(frame.at));
        let mut own = Vec::new();
        for (name, value) in saved.args {
            let Some(index) = graph.variable_since(&name) else { continue };
            let home = program.heap[index].home;
            let slot = match home {
                Home::Kept(slot) => &self.library.kept[slot],
                Home::Run(slot) => &self.library.per_run[slot],
                Home::Game(_) | Home::Temporary(_) => continue,
            };
            own.extend(revive(slot, Some(value))?.map(|value| (home, Address(index), value)));
        }
        if !own.is_empty() {
            frame.keep_copies(cx.run_id(), own);
        }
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
                let ty = program.heap[graph.script.variables.len() + index].ty;
                frame.temporaries[index] = Some(value.fit(ty)?);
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
            content: Some(graph.content_print()),
            step: frame.saved_step,
            args: frame
                .own_copies()
                .into_iter()
                .map(|(address, value)| (graph.script.variables[address.0].name.clone(), value))
                .collect(),
            at: graph.refer_to(frame.at),
            pending: frame.pending.iter().map(|&node| graph.refer_to(node)).collect(),
            latest_choice: frame.latest_choice.map(|node| graph.refer_to(node)),
            outputs: outputs.collect(),
        }
    }
}
