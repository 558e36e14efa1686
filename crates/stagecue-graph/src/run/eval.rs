//! Pulls values through pure blocks, and reads and writes the heap.

use std::cell::Cell;
use std::time::Duration;

use foldhash::HashMap;
use stagecue::{Dice, Scene, Timestamp};
use stagecue_story::wording::quoted;
use stagecue_story::{Type, Value};

use super::shown::join;
use super::strands::{Frame, StrandId};
use crate::catalog::Pure;
use crate::catalog::blocks::{Blocks, Inputs};
use crate::document::BlockId;
use crate::document::problem::{Cause, Problem};
use crate::program::{Address, Detail, Formula, Home, Library, Op, Operand, Program};
use crate::run::variables::{RunValues, Variables};

/// How many pure blocks may be computed for each step that a run is allowed.
const WORK_PER_STEP: u64 = 32;
/// Handling this many bytes of a string counts as computing one block.
const BYTES_PER_WORK: usize = 16;

/// What a run may still do before it has to wait, and room to do it in.
#[derive(Default)]
pub(super) struct Workspace {
    step_limit: u64,
    steps: u64,
    work: u64,
    /// About how many bytes it has come to hold since they were last counted.
    pub taken_on: usize,
    /// Whether it has read the calendar, other than for a time to wait for or to schedule at.
    pub has_read_calendar: Cell<bool>,
    /// The pure blocks that wait for an input, each with where its inputs start in `values`.
    pulling: Vec<(BlockId, usize)>,
    values: Vec<Value>,
    /// The shared pure blocks computed for the node that is running.
    computed: HashMap<BlockId, Value>,
}

impl Workspace {
    pub(super) fn refill(&mut self, step_limit: u64) {
        (self.step_limit, self.steps, self.work) = (step_limit, 0, 0);
    }

    #[inline]
    pub(super) fn forget(&mut self) {
        if !self.computed.is_empty() {
            self.computed.clear();
        }
    }

    /// Begins one node's execution.
    #[inline]
    pub(super) fn step(&mut self) -> Result<(), Problem> {
        self.forget();
        self.steps += 1;
        if self.steps > self.step_limit { Err(self.runaway("it passed")) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn spend(&mut self, work: usize) -> Result<(), Problem> {
        self.work += work as u64;
        if self.work / WORK_PER_STEP > self.step_limit {
            return Err(self.runaway("its expressions used up"));
        }
        Ok(())
    }

    #[cold]
    fn runaway(&self, what: &'static str) -> Problem {
        Cause::Runaway(what, self.step_limit).into()
    }
}

/// Everything that one call's nodes and expressions can reach.
pub(super) struct Evaluator<'a, 'p, G> {
    pub library: &'p Library,
    pub program: &'p Program,
    pub blocks: &'a Blocks<G>,
    pub cx: &'a Scene<G>,
    pub strand: StrandId,
    pub frame: &'a mut Frame,
    pub game: &'a mut G,
    pub dice: &'a mut Dice,
    pub variables: &'a mut Variables,
    pub run_values: &'a RunValues,
    pub now: Timestamp,
    pub space: &'a mut Workspace,
}

impl<G: 'static> Evaluator<'_, '_, G> {
    #[inline]
    pub(super) fn value(&mut self, operand: &Operand) -> Result<Value, Problem> {
        self.space.spend(1)?;
        match operand {
            Operand::Literal(value) => Ok(value.clone()),
            Operand::Heap(address) => self.read(*address),
            Operand::Pull(block) => self.pull(*block),
        }
    }

    /// A condition that is left out holds.
    pub(super) fn holds(&mut self, condition: Option<&Operand>) -> Result<bool, Problem> {
        condition.map_or(Ok(true), |operand| Ok(self.value(operand)?.expect()?))
    }

    pub(super) fn timestamp(&mut self, operand: &Operand) -> Result<Timestamp, Problem> {
        let had_read = self.space.has_read_calendar.get();
        let seconds: f64 = self.value(operand)?.expect()?;
        self.space.has_read_calendar.set(had_read);
        Ok(Timestamp::from_unix_millis((seconds * 1000.0).round() as i64))
    }

    #[inline]
    fn read(&mut self, address: Address) -> Result<Value, Problem> {
        let place = self.program.heap[address.0];
        if let Some(copy) = self.frame.copies.as_ref().and_then(|copies| copies.get(place.home)) {
            return Ok(copy);
        }
        let value = match place.home {
            Home::Kept(index) => return Ok(self.variables.kept(index).clone()),
            Home::Run(index) => self.run_values.borrow()[index].clone(),
            Home::Temporary(index) => self.frame.temporaries[index].clone(),
            Home::Game(index) => {
                let value = (self.blocks.accessors[index].read)(self.game).fit(place.ty);
                Some(value.map_err(|why| self.cannot("read", address, why))?)
            }
        };
        value.ok_or_else(|| Cause::NoValue(self.name(address)).into())
    }

    pub(super) fn write(&mut self, address: Address, value: Value) -> Result<(), Problem> {
        let place = self.program.heap[address.0];
        let value = value.fit(place.ty).map_err(|why| self.cannot("set", address, why))?;
        if let Value::String(text) = &value {
            self.take_on(text.len())?;
        }
        if let Some(copies) = &self.frame.copies {
            copies.set(place.home, &value);
        }
        match place.home {
            Home::Kept(index) => self.variables.keep(index, value),
            Home::Run(index) => self.run_values.borrow_mut()[index] = Some(value),
            Home::Temporary(index) => self.frame.temporaries[index] = Some(value),
            Home::Game(index) => (self.blocks.accessors[index].write)(self.game, &value)
                .ok_or_else(|| self.cannot("set", address, Cause::OutOfRange(value)))?,
        }
        Ok(())
    }

    /// Fails if the story may not hold this many bytes more.
    #[inline]
    pub(super) fn take_on(&mut self, bytes: usize) -> Result<(), Problem> {
        self.space.taken_on += bytes;
        self.variables.make_room(bytes)
    }

    /// Gives the call that has just begun its own copy of each argument, and sets the variables too.
    /// One that is bound stays the game's alone.
    pub(super) fn take_arguments(&mut self, args: Vec<(Address, Value)>) -> Result<(), Problem> {
        let copies = args
            .iter()
            .map(|(address, value)| (self.program.heap[address.0].home, *address, value.clone()));
        let copies: Vec<_> = copies.filter(|(home, ..)| !matches!(home, Home::Game(_))).collect();
        if !copies.is_empty() {
            self.space.taken_on += size_of_val(&copies[..]);
            self.variables.track_copies(self.frame.keep_copies(self.cx.run_id(), copies));
        }
        args.into_iter().try_for_each(|(address, value)| self.write(address, value))
    }

    /// Without a value, a variable keeps what it had, but a link does not offer an earlier one.
    pub(super) fn store(
        &mut self,
        store: &[Address],
        value: Option<&Value>,
    ) -> Result<(), Problem> {
        for &address in store {
            match (value, self.program.heap[address.0].home) {
                (Some(value), _) => self.write(address, value.clone())?,
                (None, Home::Temporary(index)) => self.frame.temporaries[index] = None,
                (None, _) => {}
            }
        }
        Ok(())
    }

    #[cold]
    fn cannot(&self, verb: &str, address: Address, why: impl Into<Problem>) -> Problem {
        Problem::about(why, format!("cannot {verb} {}", self.name(address)))
    }

    #[cold]
    fn name(&self, address: Address) -> String {
        let script = &self.program.graph.script;
        let Some(index) = address.0.checked_sub(script.variables.len()) else {
            return quoted(&script.variables[address.0].name);
        };
        let output = self.program.temporaries[index];
        let block = &script[output.block];
        format!("the output `{}` of {}", block.shape.field(output.cell).name, block.label())
    }

    /// Most expressions are like `gold < 3`, which needs no stack.
    fn pull(&mut self, block: BlockId) -> Result<Value, Problem> {
        let is_at_hand = |operand: &Operand| !matches!(operand, Operand::Pull(_));
        if let Op::Formula(Formula {
            pure: Pure::Function(function), inputs, shared: false, ..
        }) = &self.program.ops[block.index()]
            && let [a, b] = &inputs[..]
            && is_at_hand(a)
            && is_at_hand(b)
        {
            let inputs = [self.value(a)?, self.value(b)?];
            let value = (function.compute)(&inputs)?;
            return self.space.spend(work(&inputs, &value)).map(|()| value);
        }
        self.pull_chain(block)
    }

    /// Keeps its own stack, since a chain of pure blocks can be of any length.
    #[inline(never)]
    fn pull_chain(&mut self, root: BlockId) -> Result<Value, Problem> {
        if let Some(value) = self.space.computed.get(&root) {
            return Ok(value.clone());
        }
        let program = self.program;
        self.space.values.clear();
        self.space.pulling.clear();
        let (mut block, mut first) = (root, 0);
        loop {
            let Op::Formula(formula) = &program.ops[block.index()] else {
                return Err(Cause::NoValue(program.describe(block)).into());
            };
            let have = &self.space.values[first..];
            let decided = matches!(
                (formula.pure, have),
                (Pure::And, [Value::Bool(false)]) | (Pure::Or, [Value::Bool(true)])
            );
            let value = match formula.inputs.get(have.len()).filter(|_| !decided) {
                Some(&Operand::Pull(input)) if !self.space.computed.contains_key(&input) => {
                    self.space.pulling.push((block, first));
                    (block, first) = (input, self.space.values.len());
                    continue;
                }
                Some(ready) => self.value(ready)?,
                None => {
                    let value = self.finish(block, formula, first)?;
                    let Some(waiting) = self.space.pulling.pop() else { return Ok(value) };
                    (block, first) = waiting;
                    value
                }
            };
            self.space.values.push(value);
        }
    }

    /// Computes a block from the values from `first` on, and takes those off the stack.
    fn finish(
        &mut self,
        block: BlockId,
        formula: &Formula,
        first: usize,
    ) -> Result<Value, Problem> {
        let inputs = &self.space.values[first..];
        let value = self.compute(block, formula, inputs)?;
        self.space.spend(work(inputs, &value))?;
        self.space.values.truncate(first);
        if formula.shared {
            self.space.computed.insert(block, value.clone());
        }
        Ok(value)
    }

    fn compute(
        &self,
        block: BlockId,
        formula: &Formula,
        inputs: &[Value],
    ) -> Result<Value, Problem> {
        match (formula.pure, &formula.detail) {
            (Pure::Function(function), _) => (function.compute)(inputs),
            (_, Detail::Pieces(pieces)) => {
                join(pieces, inputs.iter().map(Ok), |text| text.into()).map(Value::from)
            }
            (_, &Detail::Node(node)) => {
                let visits = self.variables.tallies[self.frame.graph.0].visits(node);
                Ok(Value::Int(visits.try_into().unwrap_or(i64::MAX)))
            }
            (Pure::Now, _) => {
                self.space.has_read_calendar.set(true);
                Ok(Value::Int(self.now.unix_millis().div_euclid(1000)))
            }
            (Pure::Custom(index), _) => {
                let shape = &self.program.graph.script[block].shape;
                let gives = shape.fields.last().map_or(Type::Any, |output| output.ty());
                Inputs::in_order(shape, inputs)
                    .and_then(|inputs| {
                        Ok((self.blocks.pure[index])(self.game, &inputs)?.fit(gives)?)
                    })
                    .map_err(|why| Problem::about(why, format!("`{}` failed", shape.name)))
            }
            // `and` and `or`: the last input that was pulled is the answer.
            _ => Ok(Value::Bool(inputs.iter().try_fold(false, |_, it| it.expect())?)),
        }
    }
}

/// What it counts for to have computed `value`.
#[inline]
fn work(inputs: &[Value], value: &Value) -> usize {
    let length = |value: &Value| value.as_str().map_or(0, str::len);
    1 + (inputs.iter().map(length).sum::<usize>() + length(value)) / BYTES_PER_WORK
}

pub(crate) fn duration(seconds: &Value) -> Result<Duration, Problem> {
    let seconds: f64 = seconds.expect()?;
    Duration::try_from_secs_f64(seconds).map_err(|_| Cause::CannotWait(seconds).into())
}
