//! Graphs as a model for proofs. It mirrors `run`, and each call is written out where it is made.
//!
//! Every task and field is named here without `..`, so that a new one does not compile until the
//! model knows it or gives up at it.

mod nodes;
mod random;
mod values;

use std::rc::Rc;

use stagecue_story::PlaceId;
use stagecue_story::model::{
    BlockId as Label, Draft, Effect, Exit, Model, Obstacle, Premises, VarId, WayIn,
};

use self::values::Typed;
use crate::document::BlockId;
use crate::program::{Address, GraphId, Home, Library, Program, Store, Task};

/// Fewer than a run allows of either.
const DEEPEST_CALL: usize = 200;
const MOST_PENDING: usize = 64;

/// What the model cannot express, worded to follow "because of".
struct Beyond(String);

type Written<T = ()> = Result<T, Beyond>;

/// A position in [`Writer::calls`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct CallId(usize);

struct Call<'a> {
    graph: GraphId,
    /// The node that made it, and where that keeps the result.
    caller: Option<(At, &'a Store)>,
    /// The variables of which it has its own copy.
    copies: Vec<Home>,
}

/// A call, and the nodes that it has still to run, the next one last.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Within {
    call: CallId,
    pending: Rc<[BlockId]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct At {
    within: Within,
    node: BlockId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Spot {
    Node(At),
    /// On the way back to the latest choice.
    Repeat(Within),
    /// The call has no node left.
    RunOut(CallId),
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Memory {
    Kept(usize),
    Run(usize),
    /// Whether a graph has given that variable of the run its first value.
    IsDeclared(usize),
    Copy(CallId, usize),
    Visits(usize, BlockId),
    Spent(usize, BlockId, usize),
    LatestChoice(CallId),
    Round(usize, BlockId, random::Round),
}

struct Writer<'a> {
    library: &'a Library,
    premises: &'a Premises,
    draft: Draft<Spot, Memory>,
    calls: Vec<Call<'a>>,
    /// For each graph, whether it has a `repeat`.
    repeats: Vec<bool>,
}

/// `path` is that of the graph in which the story starts.
pub(crate) fn of(library: &Library, path: &str, premises: &Premises, step_limit: u64) -> Model {
    let has_repeat = |program: &Program| {
        program.graph.script.nodes().any(|(node, _)| matches!(program.node(node).0, Task::Repeat))
    };
    let repeats = library.programs.iter().map(has_repeat).collect();
    let mut writer =
        Writer { library, premises, draft: Draft::default(), calls: Vec::new(), repeats };
    let start = |way_in: &WayIn| match way_in {
        WayIn::Start(entry) => {
            let graph = library.find(path).ok()?;
            Some((graph, library[graph].graph.entry(entry.as_deref()).ok()?))
        }
        WayIn::At(place) => {
            let (graph, node) = library.node_at(*place)?;
            Some((library.find_exactly(&graph.path)?, node))
        }
    };
    // The runs of one graph share a call, so that its nodes are written once.
    let uncalled = library.ids().map(|graph| Call { graph, caller: None, copies: Vec::new() });
    writer.calls.extend(uncalled);
    let starts = premises.ways_in.iter().map(|way_in| writer.start(start(way_in))).collect();
    while let Some(spot) = writer.draft.next_spot() {
        writer.write(spot);
    }
    writer.draft.finish(starts, step_limit)
}

impl<'a> Writer<'a> {
    fn start(&mut self, start: Option<(GraphId, BlockId)>) -> Label {
        let label = self.draft.block();
        self.draft.begin(label);
        let Some((graph, node)) = start else {
            self.draft.exit(Exit::Fail);
            return label;
        };
        for (index, slot) in self.library.per_run.iter().enumerate() {
            let (variable, is_declared) = self.run_variable(index);
            self.draft.put(variable, slot.first.clone());
            self.draft.put(is_declared, false);
        }
        let within = Within { call: CallId(graph.0), pending: Rc::new([]) };
        let entered = self.enter(within.call).map(|()| self.go(&within, &[node]));
        self.give_up_unless(entered, &At { within, node });
        label
    }

    fn write(&mut self, spot: Spot) {
        let (written, at) = match spot {
            Spot::Node(at) => (self.node(&at), at),
            Spot::Repeat(within) => return self.repeat(&within),
            Spot::RunOut(call) => match self.calls[call.0].caller.clone() {
                Some((at, _)) => (self.leave(call, None), at),
                None => return self.draft.exit(Exit::End(None)),
            },
        };
        self.give_up_unless(written, &at);
    }

    fn give_up_unless(&mut self, written: Written, at: &At) {
        if let Err(Beyond(construct)) = written {
            let graph = &self.program(at.within.call).graph;
            let location = graph.source.locate(graph.script[at.node].span);
            self.draft.give_up(Obstacle::new(construct, location));
        }
    }

    fn program(&self, call: CallId) -> &'a Program {
        &self.library[self.calls[call.0].graph]
    }

    /// A call, and then each that it is inside.
    fn stack(&self, call: CallId) -> impl Iterator<Item = CallId> {
        let outer = |call: &CallId| Some(self.calls[call.0].caller.as_ref()?.0.within.call);
        std::iter::successors(Some(call), outer)
    }

    /// Where an exit leads.
    fn follow(&mut self, within: &Within, exit: &[BlockId]) -> Label {
        let mut pending = Vec::from_iter(within.pending.iter().chain(exit.iter().rev()).copied());
        let spot = pending.pop().map_or(Spot::RunOut(within.call), |node| {
            Spot::Node(At { within: Within { call: within.call, pending: pending.into() }, node })
        });
        self.draft.label(spot)
    }

    fn go(&mut self, within: &Within, exit: &[BlockId]) {
        let to = self.follow(within, exit);
        self.draft.exit(Exit::Go(to));
    }

    fn call(
        &mut self,
        at: &At,
        (graph, entry): (GraphId, BlockId),
        arguments: Vec<(Address, Typed)>,
        result: &'a Store,
    ) -> Written {
        let is_this = |call: CallId| {
            self.calls[call.0].caller.as_ref().is_some_and(|(made_at, _)| {
                made_at.node == at.node
                    && self.calls[made_at.within.call.0].graph == self.calls[at.within.call.0].graph
            })
        };
        if self.stack(at.within.call).any(is_this) {
            return Err(Beyond("a call that leads back to itself".to_owned()));
        }
        if self.stack(at.within.call).count() > DEEPEST_CALL {
            return Err(Beyond(format!("calls that nest over {DEEPEST_CALL} deep")));
        }
        let heap = &self.library[graph].heap;
        let copies = arguments.iter().map(|(address, _)| heap[address.0].home).collect();
        let call = CallId(self.calls.len());
        self.calls.push(Call { graph, caller: Some((at.clone(), result)), copies });
        self.draft.effect(Effect::Spend(heap.len() as u64));
        // Every argument is worked out before any of them, or a first value, is set.
        let mut copied = Vec::new();
        for (address, value) in arguments {
            let value = self.fitted(value, heap[address.0].ty);
            let copy = self.nearest_copy(call, heap[address.0].home)?;
            copy.into_iter().for_each(|copy| self.draft.effect(Effect::Set(copy, value)));
            copied.push(address);
        }
        self.enter(call)?;
        for address in copied {
            let value = self.read(call, address)?;
            self.set(call, address, value)?;
        }
        self.go(&Within { call, pending: Rc::new([]) }, &[entry]);
        Ok(())
    }

    /// What happens as a call begins.
    fn enter(&mut self, call: CallId) -> Written {
        let program = self.program(call);
        for (place, declared) in program.heap.iter().zip(&program.graph.script.variables) {
            let Home::Run(index) = place.home else { continue };
            let first = declared.first.clone();
            let first = first.ok_or_else(|| Beyond("a variable with no first value".to_owned()))?;
            let (variable, is_declared) = self.run_variable(index);
            // Until it is declared, it holds the first value that the first graph gives it.
            if first != self.library.per_run[index].first {
                let terms = &mut self.draft.terms;
                let (was_declared, old) = (terms.variable(is_declared), terms.variable(variable));
                let first = terms.constant(first);
                let value = terms.select(was_declared, old, first);
                self.draft.effect(Effect::Set(variable, value));
            }
            self.draft.put(is_declared, true);
        }
        self.note_choice(call, None);
        Ok(())
    }

    /// Ends a call, and the run if nothing made the call.
    fn leave(&mut self, call: CallId, value: Option<Typed>) -> Written {
        let Some((at, result)) = self.calls[call.0].caller.clone() else {
            self.draft.exit(Exit::End(value.map(|it| it.term)));
            return Ok(());
        };
        self.draft.touch(self.place(&at));
        self.store(at.within.call, result, value)?;
        self.go(&at.within, self.program(at.within.call).node(at.node).1);
        Ok(())
    }

    fn place(&self, at: &At) -> PlaceId {
        self.library.place(self.calls[at.within.call.0].graph, at.node)
    }

    fn latest_choice(&mut self, call: CallId) -> VarId {
        let describe = || ("the choice that `repeat` goes back to".to_owned(), (-1).into());
        self.draft.variable(Memory::LatestChoice(call), describe)
    }

    fn note_choice(&mut self, call: CallId, choice: Option<BlockId>) {
        if self.repeats[self.calls[call.0].graph.0] {
            let latest = self.latest_choice(call);
            self.draft.put(latest, choice.map_or(-1, |node| node.index() as i64));
        }
    }

    fn repeat(&mut self, within: &Within) {
        let (program, latest) = (self.program(within.call), self.latest_choice(within.call));
        let latest = self.draft.terms.variable(latest);
        for (node, _) in program.graph.script.nodes().filter(|it| program.choice(it.0).is_some()) {
            let is_it = self.equals(latest, (node.index() as i64).into());
            let to = self.follow(within, &[node]);
            self.draft.leave_if(is_it, to);
        }
        self.draft.exit(Exit::Fail);
    }
}
