//! The snapshot scene that plays a graph: it moves each strand on until that has to wait.

use std::rc::Rc;
use std::task::{Poll, Waker};

use stagecue::{Error, ErrorKind, Result, Scene, Snapshot, State, Turn};
use stagecue_story::Value;
use stagecue_story::wording::quoted;

use super::eval::{Evaluator, Workspace};
use super::execute::Flow;
use super::holding::Share;
use super::saved::{SavedRun, Unsettled};
use super::shared::Shared;
use super::strands::{Frame, Strand, StrandId, Strands};
use super::waiting::{Reply, Waiting};
use super::wakes::Woken;
use crate::document::BlockId;
use crate::document::problem::{Cause, Problem};
use crate::program::{Address, GraphId, Home, Library, Task, Until};
use crate::run::variables::{Copies, RunValues, Variables};
use crate::story::start::Arguments;

/// Setting up this many places of a call's heap counts as computing one block.
const PLACES_PER_WORK: usize = 16;

pub(crate) struct Machine<G> {
    pub(super) story: Rc<Shared<G>>,
    pub(super) library: Rc<Library>,
    /// The graph's path and its arguments, until the first turn.
    pub(super) start: Option<(Rc<str>, Arguments)>,
    pub(super) strands: Strands,
    pub(super) run_values: Rc<RunValues>,
    /// What a load has left for the next turn.
    pub(super) unsettled: Option<Box<Unsettled>>,
    pub(super) share: Share,
    woken: Option<Woken>,
    /// The strands that can move in this turn, the next one last.
    ready: Vec<(StrandId, Move)>,
    pub(super) space: Workspace,
}

/// The next thing for a strand to do.
enum Move {
    /// Enter its next pending node, or return if it has none.
    Advance,
    /// Enter its node once more after a load, which is not another visit.
    Reenter,
    /// Go on from a breakpoint.
    Enter,
    Leave(Reply),
}

/// What came of a move.
enum Progress {
    Then(Move),
    Paused,
    RunEnded(Option<Value>),
}

impl<G: 'static> Snapshot<G> for Machine<G> {
    const NAME: &str = "graph";
    type State = Option<SavedRun>;
    type Output = Option<Value>;

    fn save(&self) -> Result<Self::State> {
        Ok(self.start.is_none().then(|| self.to_saved()))
    }

    fn restore(&mut self, saved: Self::State, cx: &Scene<G>) -> Result {
        saved.map_or(Ok(()), |saved| Ok(self.take_up(saved, cx)?))
    }

    fn resume(&mut self, cx: &Scene<G>, turn: &mut Turn<'_, G>) -> Result<Poll<Option<Value>>> {
        self.space.refill(self.story.step_limit.get());
        let was_loaded = self.unsettled.is_some();
        if was_loaded {
            self.settle_in(cx, turn.states.get_mut()?)?;
        }
        if let Some((path, arguments)) = self.start.take() {
            self.begin(&path, &arguments, cx, turn)?;
        }
        // The run's own line of control is always asked, and a branch only once its step has ended.
        let woken = self.woken.as_ref().filter(|_| !was_loaded).map(Woken::take);
        let asked_anyway = self.strands.ids().take(if was_loaded { usize::MAX } else { 1 });
        let mut unpolled = asked_anyway.chain(woken.into_iter().flatten());
        loop {
            let Some((id, mut next)) = self.next_move(&mut unpolled)? else {
                return Ok(Poll::Pending);
            };
            loop {
                let progress =
                    self.make(id, next, cx, turn).map_err(|why| self.failure(id, why))?;
                if self.is_due_a_count() {
                    self.count_holdings(turn.states.get()?).map_err(|why| self.failure(id, why))?;
                }
                match progress {
                    Progress::Then(then) => next = then,
                    Progress::Paused => break,
                    Progress::RunEnded(value) => return Ok(Poll::Ready(value)),
                }
            }
        }
    }
}

impl<G: 'static> Machine<G> {
    pub(crate) fn new(story: Rc<Shared<G>>, path: Rc<str>, arguments: Arguments) -> Self {
        let library = story.library();
        let run_values = Rc::new(vec![None; library.per_run.len()].into());
        let (strands, unsettled, share, woken, ready, space) = Default::default();
        Self {
            story,
            library,
            start: Some((path, arguments)),
            strands,
            run_values,
            unsettled,
            share,
            woken,
            ready,
            space,
        }
    }

    #[inline(never)]
    fn begin(
        &mut self,
        path: &str,
        arguments: &Arguments,
        cx: &Scene<G>,
        turn: &mut Turn<'_, G>,
    ) -> Result<(), Problem> {
        let library = self.library.clone();
        let variables = turn.states.get_mut::<Variables>()?;
        if !library.per_run.is_empty() {
            self.space.taken_on += size_of::<Value>() * library.per_run.len();
            variables.track(cx.run_id(), &self.run_values);
        }
        let id = library.find(path).or_else(|why| {
            let moved = variables.scene_now(path).and_then(|now| library.find_exactly(now));
            moved.ok_or(why)
        })?;
        let graph = &library[id].graph;
        let entry = match &arguments.node {
            Some(node) => graph.find(node)?,
            None => graph.entry(arguments.entry.as_deref())?,
        };
        let args = arguments.args.iter().map(|(name, value)| match graph.variable_since(name) {
            Some(index) if !graph.script.variables[index].constant => {
                Ok((Address(index), value.clone()))
            }
            Some(_) => Err(Cause::Constant(name.clone()).into()),
            None => {
                Err(Problem::unknown(quoted(&graph.path), "variable", name, graph.variable_names()))
            }
        });
        let args = args.collect::<Result<_, _>>()?;
        let frame = self.frame(id, entry, None);
        let root = self.strands.add(Strand::new(None, 0, frame))?;
        self.ready.push((root, Move::Advance));
        self.pass(root, args, cx, turn)
    }

    /// A call that is about to enter `entry`.
    pub(super) fn frame(
        &self,
        graph: GraphId,
        entry: BlockId,
        copies: Option<Rc<Copies>>,
    ) -> Frame {
        let program = &self.library[graph];
        let mut run_values = self.run_values.borrow_mut();
        for (place, variable) in program.heap.iter().zip(&program.graph.script.variables) {
            if let Home::Run(index) = place.home
                && run_values[index].is_none()
            {
                run_values[index].clone_from(&variable.first);
            }
        }
        Frame::new(graph, entry, program.temporaries.len(), copies)
    }

    fn pass(
        &mut self,
        id: StrandId,
        args: Vec<(Address, Value)>,
        cx: &Scene<G>,
        turn: &mut Turn<'_, G>,
    ) -> Result<(), Problem> {
        let library = self.library.clone();
        self.space.taken_on += self.strands[id].frame.weight();
        self.evaluator(id, &library, cx, turn)?.take_arguments(args)
    }

    #[inline]
    fn next_move(
        &mut self,
        unpolled: &mut impl Iterator<Item = StrandId>,
    ) -> Result<Option<(StrandId, Move)>> {
        if let Some(ready) = self.ready.pop() {
            return Ok(Some(ready));
        }
        for id in unpolled {
            let waker = self.waker(id);
            let Some(strand) = self.strands.get_mut(id) else { continue };
            let next = match strand.waiting.poll(waker.as_ref()) {
                Some(Ok(_)) if matches!(strand.waiting, Waiting::Breakpoint(_)) => Move::Enter,
                Some(Ok(reply)) => Move::Leave(reply),
                // The game can act on these by their kind, and no graph could mend them.
                Some(Err(error))
                    if matches!(
                        error.kind(),
                        ErrorKind::NoListener { .. } | ErrorKind::Unanswered { .. }
                    ) =>
                {
                    return Err(error);
                }
                Some(Err(error)) => return Err(self.failure(id, error)),
                None if matches!(strand.waiting, Waiting::Reentry) => Move::Reenter,
                None if matches!(strand.waiting, Waiting::Arrival) => {
                    strand.frame.pending.push(strand.frame.at);
                    Move::Advance
                }
                None => continue,
            };
            return Ok(Some((id, next)));
        }
        Ok(None)
    }

    #[inline]
    fn waker(&mut self, id: StrandId) -> Option<Waker> {
        (id != StrandId::ROOT).then(|| self.woken.get_or_insert_default().waker(id))
    }

    #[cold]
    fn failure(&self, id: StrandId, why: impl std::fmt::Display) -> Error {
        match self.strands.get(id).map(|strand| &strand.frame) {
            Some(frame) => {
                Error::failed(format!("{}: {why}", self.library[frame.graph].describe(frame.at)))
            }
            None => Error::failed(why),
        }
    }

    #[inline]
    fn evaluator<'a, 'p>(
        &'a mut self,
        strand: StrandId,
        library: &'p Library,
        cx: &'a Scene<G>,
        turn: &'a mut Turn<'_, G>,
    ) -> Result<Evaluator<'a, 'p, G>, Problem> {
        let frame = &mut self.strands[strand].frame;
        Ok(Evaluator {
            library,
            program: &library[frame.graph],
            blocks: &self.story.blocks,
            cx,
            strand,
            frame,
            game: turn.game,
            dice: turn.dice,
            variables: turn.states.get_mut()?,
            run_values: &self.run_values,
            now: turn.now,
            space: &mut self.space,
        })
    }

    #[inline]
    fn make(
        &mut self,
        id: StrandId,
        next: Move,
        cx: &Scene<G>,
        turn: &mut Turn<'_, G>,
    ) -> Result<Progress, Problem> {
        let library = self.library.clone();
        let follower = self.story.follower(&library);
        let mut evaluator = self.evaluator(id, &library, cx, turn)?;
        let at = evaluator.frame.at;
        let flow = match next {
            Move::Advance => Flow::Follow(&[]),
            Move::Enter => match &follower {
                Some(follower) => evaluator.visit_followed(at, follower)?,
                None => evaluator.visit(at)?,
            },
            Move::Reenter => {
                evaluator.space.forget();
                evaluator.enter(at)?
            }
            Move::Leave(reply) => {
                follower.iter().for_each(|it| evaluator.note_reply(at, &reply, &it.probe));
                evaluator.leave(at, reply)?
            }
        };
        let flow = evaluator.go_on(flow, follower.as_ref())?;
        if let Some(follower) = follower.filter(|_| self.space.has_read_calendar.take()) {
            follower.probe.note_calendar_reading();
        }
        match flow {
            Flow::Wait(mut waiting) => {
                // A step cannot end within the turn that made it, so this only leaves the waker.
                self.waker(id).and_then(|waker| waiting.poll(Some(&waker)));
                self.strands[id].waiting = waiting;
                Ok(Progress::Paused)
            }
            flow => self.change_course(id, flow, cx, turn),
        }
    }

    /// Does what takes more than one call.
    #[inline(never)]
    fn change_course(
        &mut self,
        id: StrandId,
        flow: Flow<'_>,
        cx: &Scene<G>,
        turn: &mut Turn<'_, G>,
    ) -> Result<Progress, Problem> {
        let strand = &mut self.strands[id];
        strand.waiting = Waiting::Nothing;
        match flow {
            Flow::Follow(_) | Flow::Repeat | Flow::Wait(_) => {}
            Flow::Call { graph, entry, args } => {
                strand.deeper()?;
                self.space.spend(self.library[graph].heap.len() / PLACES_PER_WORK)?;
                let callee = self.frame(graph, entry, self.strands[id].frame.copies.clone());
                let strand = &mut self.strands[id];
                strand.callers.push(std::mem::replace(&mut strand.frame, callee));
                self.pass(id, args, cx, turn)?;
            }
            Flow::Fork(exits) => {
                let depth = strand.deeper()?;
                let first = self.ready.len();
                for exit in exits {
                    let frame = self.strands[id].frame.branch(exit)?;
                    self.space.taken_on += frame.weight();
                    turn.states.get::<Variables>()?.make_room(self.space.taken_on)?;
                    self.ready.push((
                        self.strands.add(Strand::new(Some(id), depth, frame))?,
                        Move::Advance,
                    ));
                }
                self.space.spend(exits.len())?;
                self.strands[id].waiting =
                    Waiting::Branches(self.ready[first..].iter().map(|it| it.0).collect());
                self.ready[first..].reverse();
                return Ok(Progress::Paused);
            }
            Flow::Return(value) => return Ok(self.return_from(id, value)),
            Flow::EndRun(value) => return Ok(Progress::RunEnded(value)),
        }
        Ok(Progress::Then(Move::Advance))
    }

    fn return_from(&mut self, id: StrandId, value: Option<Value>) -> Progress {
        let strand = &mut self.strands[id];
        if let Some(caller) = strand.callers.pop() {
            strand.frame = caller;
            return Progress::Then(Move::Leave(Reply::Value(value)));
        }
        let Some(parent_id) = strand.parent else { return Progress::RunEnded(value) };
        let Strand { frame, waiting, .. } = &mut self.strands[parent_id];
        let first_wins =
            matches!(self.library[frame.graph].node(frame.at).0, Task::Parallel(Until::First, _));
        match waiting {
            Waiting::Branches(branches) if branches.len() > 1 && !first_wins => {
                branches.remove(&id);
                self.strands.remove(vec![id]);
            }
            Waiting::Branches(branches) => {
                let branches = std::mem::take(branches);
                self.strands.remove(branches.into_iter().collect());
                // The cancelled branches that had not started yet are the latest to have been readied.
                while self.ready.pop_if(|(id, _)| self.strands.get(*id).is_none()).is_some() {}
                self.ready.push((parent_id, Move::Leave(Reply::Nothing)));
            }
            _ => {}
        }
        Progress::Paused
    }
}
