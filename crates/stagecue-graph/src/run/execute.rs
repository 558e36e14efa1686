//! What each node does when it is entered, and when what it waited for has ended.

use std::collections::BTreeMap;

use stagecue_story::{Action, Value};

use super::eval::{Evaluator, duration};
use super::holding::weigh;
use super::survey::Follower;
use super::waiting::{Reply, Site, Wait, Waiting};
use crate::catalog::blocks::{Done, Inputs};
use crate::document::BlockId;
use crate::document::problem::{Cause, Problem};
use crate::document::value::compare;
use crate::program::{Address, Custom, Draw, Exit, GraphId, Invocation, Operand, Order, Task};
use crate::story::start::{Start, Target};

/// What a strand does after a node.
pub(super) enum Flow<'p> {
    Follow(&'p [BlockId]),
    Repeat,
    Wait(Waiting),
    Call { graph: GraphId, entry: BlockId, args: Vec<(Address, Value)> },
    Fork(&'p [Exit]),
    Return(Option<Value>),
    EndRun(Option<Value>),
}

impl<'p, G: 'static> Evaluator<'_, 'p, G> {
    /// Goes from node to node for as long as that takes nothing but this call.
    #[inline]
    pub(super) fn go_on(
        &mut self,
        mut flow: Flow<'p>,
        follower: Option<&Follower>,
    ) -> Result<Flow<'p>, Problem> {
        loop {
            let next = match flow {
                Flow::Follow(exit) => {
                    self.space.taken_on += size_of_val(exit);
                    self.frame.follow(exit)?
                }
                Flow::Repeat => Some(self.frame.latest_choice.ok_or(Cause::NothingToRepeat)?),
                _ => return Ok(flow),
            };
            let Some(node) = next else { return Ok(Flow::Return(None)) };
            (self.frame.at, self.frame.saved_step, self.frame.sent_bytes) = (node, None, 0);
            flow = match follower {
                Some(follower) => self.approach(node, follower)?,
                None => self.visit(node)?,
            };
        }
    }

    #[inline]
    pub(super) fn visit(&mut self, node: BlockId) -> Result<Flow<'p>, Problem> {
        self.space.step()?;
        self.count_visit(node);
        self.enter(node)
    }

    /// Only a node with an id can be asked about, so only such a node is counted.
    #[inline]
    pub(super) fn count_visit(&mut self, node: BlockId) {
        if self.program.graph.script[node].name.is_some() {
            self.variables.tallies[self.frame.graph.0].add_visits(node, 1);
        }
    }

    #[inline]
    pub(super) fn site(&self, node: BlockId) -> Site<'_, G> {
        let (Self { cx, blocks, program, strand, .. }, saved_step) = (self, self.frame.saved_step);
        Site { cx, blocks, program, node, strand: *strand, saved_step }
    }

    /// Notes what the step that is about to be made holds.
    #[inline]
    fn send(&mut self, bytes: usize) -> Result<(), Problem> {
        self.frame.sent_bytes += bytes;
        self.take_on(bytes)
    }

    /// The values of arguments that go to the game or to another run.
    fn arguments<'o>(
        &mut self,
        operands: impl IntoIterator<Item = &'o Operand>,
    ) -> Result<Vec<Value>, Problem> {
        let values: Vec<_> =
            operands.into_iter().map(|it| self.value(it)).collect::<Result<_, _>>()?;
        self.send(weigh(&values)).map(|()| values)
    }

    pub(super) fn enter(&mut self, node: BlockId) -> Result<Flow<'p>, Problem> {
        let (task, next) = self.program.node(node);
        let wait = match task {
            Task::Nothing => return Ok(Flow::Follow(next)),
            Task::Say(say) => {
                if say.condition.is_some() && !self.holds(say.condition.as_ref())? {
                    return Ok(Flow::Follow(next));
                }
                let values = self.line_values(say)?;
                self.send(say.text_bytes + weigh(&values))?;
                return self.site(node).say(say, values).map(Flow::Wait);
            }
            Task::Choice(choice) => {
                let Some(values) = self.choice_values(node, choice)? else {
                    return Ok(Flow::Follow(next));
                };
                self.send(choice.text_bytes + weigh(&values))?;
                self.frame.latest_choice = Some(node);
                return self.site(node).choose(choice, values).map(Flow::Wait);
            }
            Task::If(branches) => {
                let taken = first(branches, |test| self.holds(Some(test)))?;
                return Ok(Flow::Follow(taken.unwrap_or(next)));
            }
            Task::Match(subject, cases) => {
                let subject = self.value(subject)?;
                self.space.spend(cases.len())?;
                let equal = |case: &Value| Ok(compare(case, &subject).is_some_and(|it| it.is_eq()));
                return Ok(Flow::Follow(first(cases, equal)?.unwrap_or(next)));
            }
            Task::Random(order, draws) => {
                return Ok(Flow::Follow(self.draw(node, *order, draws)?.unwrap_or(next)));
            }
            Task::Set(address, value) => {
                let value = self.value(value)?;
                return self.write(*address, value).map(|()| Flow::Follow(next));
            }
            Task::Parallel(_, branches) if branches.is_empty() => return Ok(Flow::Follow(next)),
            Task::Parallel(_, branches) => return Ok(Flow::Fork(branches)),
            Task::Repeat => return Ok(Flow::Repeat),
            Task::End { value, whole_run } => {
                let value = value.as_ref().map(|value| self.value(value)).transpose()?;
                return Ok(if *whole_run { Flow::EndRun(value) } else { Flow::Return(value) });
            }
            Task::Call(what, _) => match &**what {
                &Invocation::Graph { graph, entry, ref args } => {
                    let args =
                        args.iter().map(|(address, value)| Ok((*address, self.value(value)?)));
                    return Ok(Flow::Call {
                        graph,
                        entry,
                        args: args.collect::<Result<_, Problem>>()?,
                    });
                }
                scene => Wait::Call(self.target(scene)?),
            },
            Task::Action(action) => {
                let cue = Action::new(&action.name, self.arguments(&action.args)?);
                Wait::Action { cue, all: action.all }
            }
            Task::Wait(seconds) => Wait::Seconds(duration(&self.value(seconds)?)?),
            Task::WaitUntil(time) => Wait::Until(self.timestamp(time)?),
            Task::Schedule(schedule) => Wait::Schedule {
                target: self.target(&schedule.what)?,
                at: schedule.at.as_ref().map(|at| self.timestamp(at)).transpose()?,
                stage: schedule.stage.as_deref().map(Into::into),
            },
            Task::Custom(custom) => {
                let shape = &self.program.graph.script[node].shape;
                let inputs = Inputs::in_order(shape, &self.arguments(&custom.inputs)?)?;
                let inputs = inputs.iter().map(|(port, value)| (port.to_owned(), value.clone()));
                Wait::Block { name: shape.name.clone(), inputs: inputs.collect() }
            }
        };
        self.site(node).issue(wait).map(Flow::Wait)
    }

    pub(super) fn leave(&mut self, node: BlockId, reply: Reply) -> Result<Flow<'p>, Problem> {
        let (task, next) = self.program.node(node);
        match (task, reply) {
            (Task::Choice(choice), Reply::Picked(picked)) if !picked.key().is_empty() => {
                let key = picked.key();
                let picked =
                    choice.options.iter().enumerate().find(|(_, option)| option.key == key);
                let (index, option) = picked.ok_or_else(|| {
                    Problem::unknown("the choice", "option", key, std::iter::empty())
                })?;
                if option.once {
                    self.variables.tallies[self.frame.graph.0].spent.insert((node, index));
                }
                return Ok(Flow::Follow(&option.next));
            }
            (Task::Custom(custom), Reply::Done(done)) => return self.done(custom, &done),
            (Task::Action(action), Reply::Value(value)) => {
                self.store(&action.result, value.as_ref())?
            }
            (Task::Call(_, result), Reply::Value(value)) => self.store(result, value.as_ref())?,
            (Task::Call(_, result), Reply::Json(json)) if !result.is_empty() => {
                let value: Option<Value> = serde::Deserialize::deserialize(&json)
                    .map_err(|_| Cause::OddResult(json.clone()))?;
                self.store(result, value.as_ref())?;
            }
            _ => {}
        }
        Ok(Flow::Follow(next))
    }

    fn draw(
        &mut self,
        node: BlockId,
        order: Order,
        draws: &'p [Draw],
    ) -> Result<Option<&'p [BlockId]>, Problem> {
        let weight = |draw: &Draw| {
            if !self.holds(draw.condition.as_ref())? {
                return Ok(0.0);
            }
            let weight: f64 = self.value(&draw.weight)?.expect()?;
            if weight < 0.0 {
                Err(Cause::Negative("a weight", weight.into()).into())
            } else {
                Ok(weight)
            }
        };
        let weights: Vec<_> = draws.iter().map(weight).collect::<Result<_, Problem>>()?;
        self.space.spend(weights.len())?;
        let rounds = &mut self.variables.tallies[self.frame.graph.0].rounds;
        let drawn = match order {
            Order::Independent => self.dice.weighted(&weights),
            Order::Shuffle => rounds.entry(node).or_default().shuffle(weights, self.dice),
            Order::Cycle => rounds.entry(node).or_default().cycle(&weights),
        };
        Ok(drawn.map(|index| &*draws[index].next))
    }

    /// What to play through the director, rather than in this machine.
    fn target(&mut self, what: &Invocation) -> Result<Target, Problem> {
        match what {
            Invocation::Graph { graph, entry, args } => {
                let graph = &self.library[*graph].graph;
                let mut start = Start::graph(&graph.path);
                if *entry != graph.start {
                    start = graph.script[*entry]
                        .name
                        .iter()
                        .fold(start, |start, id| start.entry(&**id));
                }
                for ((address, _), value) in
                    args.iter().zip(self.arguments(args.iter().map(|it| &it.1))?)
                {
                    start = start.arg(&graph.script.variables[address.0].name, value);
                }
                Ok(start.into_target())
            }
            Invocation::Scene { name, args } => {
                let (mut named, mut listed) = (BTreeMap::new(), Vec::new());
                for ((name, _), value) in
                    args.iter().zip(self.arguments(args.iter().map(|it| &it.1))?)
                {
                    match name {
                        Some(name) => drop(named.insert(name.to_string(), value)),
                        None => listed.push(value),
                    }
                }
                let args = match &listed[..] {
                    [] if named.is_empty() => serde_json::Value::Null,
                    [] => serde_json::json!(named),
                    [only] => serde_json::json!(only),
                    several => serde_json::json!(several),
                };
                Ok(Target { scene: name.clone(), args })
            }
        }
    }

    fn done(&mut self, block: &'p Custom, done: &Done) -> Result<Flow<'p>, Problem> {
        let lacking = |kind, port: &str| Problem::from(Cause::NoSuchPort(kind, port.to_owned()));
        if let Some((port, _)) =
            done.outputs.iter().find(|(port, _)| !block.outputs.iter().any(|it| it.0 == *port))
        {
            return Err(lacking("value", port));
        }
        for (port, ty, store) in &block.outputs {
            let value =
                done.outputs.iter().rfind(|it| it.0 == *port).map(|it| it.1.clone().fit(*ty));
            let value = value
                .transpose()
                .map_err(|why| Problem::about(why, format!("the output `{port}`")))?;
            self.store(store, value.as_ref())?;
        }
        let exit = block.exits.iter().find(|(port, _)| *port == done.exit);
        exit.map(|(_, exit)| Flow::Follow(exit)).ok_or_else(|| lacking("event", &done.exit))
    }
}

fn first<T>(
    branches: &[(T, Exit)],
    mut applies: impl FnMut(&T) -> Result<bool, Problem>,
) -> Result<Option<&[BlockId]>, Problem> {
    for (test, exit) in branches {
        if applies(test)? {
            return Ok(Some(exit));
        }
    }
    Ok(None)
}
