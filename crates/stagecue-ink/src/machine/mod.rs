//! The interpreter: it runs a story from one line or choice to the next.
//!
//! A line break ends a line only if no glue follows, and to know that, the story must run on. So at
//! each line break the machine begins a *trial*. If glue comes, all that the trial did stands. If
//! words, a choice, a fault or a function that acts comes first, it is all taken back. A run that
//! shows a line thus stands right after that line's break, and has done nothing of what follows.

mod chance;
mod control;
mod fault;
mod flow;
mod limits;
mod memory;
mod operators;
mod output;
mod rework;
mod step;
mod value;
mod variables;

use std::collections::BTreeSet;

pub(crate) use self::fault::{Fault, Result};
pub(crate) use self::flow::{Call, Draw, Flow, Offer, Thread};
pub(crate) use self::limits::DEFAULT_STEP_LIMIT;
use self::limits::{BYTES_PER_STEP, ITEM, LARGEST_STATE, STEPS_PER_CHECK};
use self::memory::Undo;
pub(crate) use self::memory::{Cycle, Generator, Horizons, LARGEST_COUNT, Memory};
pub(crate) use self::output::{Kind, Output, Written, tidy_line};
pub(crate) use self::value::{Reference, Val};
pub(crate) use self::variables::assign;
use crate::export::{ExternalId, Op, Pc, Program, Refusal, Shape};

/// What a machine needs of the game.
pub(crate) trait Host {
    /// How the game supplies an `EXTERNAL`, if it does.
    fn supply(&self, function: ExternalId) -> Option<Supply>;
    fn call(&mut self, function: ExternalId, arguments: &[Val]) -> Result<Val>;
    /// A number from 0 to `last`.
    fn draw(&mut self, last: u32) -> u32;
    /// Takes tags that have no line.
    fn tell(&mut self, tags: Vec<String>);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Supply {
    Reads,
    Acts,
    Awaits,
}

/// Follows a run, for a probe.
pub(crate) trait Watcher {
    /// The run is about to do the instruction at `pc`, perhaps only on trial.
    fn arrive(&mut self, pc: Pc);
    /// The arrivals so far have really happened. Gives whether the run is to pause.
    fn confirm(&mut self) -> bool;
    /// They have not.
    fn retract(&mut self);
}

/// What a machine stops at.
pub(crate) enum Beat {
    Line(Written),
    Choice,
    /// It goes on once it is [given](Machine::give) the result.
    Await(ExternalId, Vec<Val>),
    Pause,
    End,
}

/// A fault, and the instruction that met it.
pub(crate) struct Failure {
    pub fault: Box<Fault>,
    pub pc: Pc,
}

/// Buffers that a run keeps from line to line, only so as not to allocate them again.
#[derive(Default)]
pub(crate) struct Scratch {
    undo: Vec<Undo>,
    printed: String,
}

/// All that a run has of its own.
#[derive(Default)]
pub(crate) struct Run {
    pub flow: Flow,
    /// It is empty at a line or a choice.
    pub output: Output,
    pub scratch: Scratch,
    /// The options that an edit has put beside those gathered, until they are worked out.
    pub unseen: BTreeSet<Pc>,
}

pub(crate) struct Machine<'a> {
    program: &'a Program,
    memory: &'a mut Memory,
    flow: &'a mut Flow,
    output: &'a mut Output,
    scratch: &'a mut Scratch,
    host: &'a mut dyn Host,
    pub watcher: Option<&'a mut dyn Watcher>,
    pub horizons: Option<&'a Horizons>,
    pub step_limit: u64,
    steps: u64,
    trial: Option<Trial>,
    awaited: Option<(ExternalId, Vec<Val>)>,
}

struct Trial {
    /// As it was when the trial began.
    flow: Flow,
    /// The piece of the output that is in question. A trial of an option has none.
    line_break: Option<usize>,
}

/// How far the machine goes before anyone looks at it.
#[derive(Clone, Copy, PartialEq)]
enum Stride {
    OneStep,
    ToNextCheck,
}

/// What follows an instruction.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Step,
    Line,
    Choice,
    Await,
    End,
}

impl<'a> Machine<'a> {
    pub(crate) fn new(
        program: &'a Program,
        memory: &'a mut Memory,
        run: &'a mut Run,
        host: &'a mut dyn Host,
    ) -> Self {
        let Run { flow, output, scratch, .. } = run;
        let (watcher, horizons, steps, trial, awaited) = Default::default();
        let step_limit = DEFAULT_STEP_LIMIT;
        Self {
            program,
            memory,
            flow,
            output,
            scratch,
            host,
            watcher,
            horizons,
            step_limit,
            steps,
            trial,
            awaited,
        }
    }

    pub(crate) fn run(&mut self) -> std::result::Result<Beat, Failure> {
        let mut next_check = STEPS_PER_CHECK.min(self.step_limit);
        let stride = if self.watcher.is_some() { Stride::OneStep } else { Stride::ToNextCheck };
        loop {
            if let Some(watcher) = &mut self.watcher {
                watcher.arrive(self.flow.pc);
                if self.trial.is_none() && watcher.confirm() {
                    return self.stop(self.flow.pc, Beat::Pause);
                }
            }
            let (pc, next) = self.advance(stride, &mut next_check);
            let beat = match next {
                Ok(Next::Step) => continue,
                // The line is shown first, and the fault is met again after it.
                Err(_) if self.trial.is_some() => self.end_line(),
                Err(fault) => return Err(Failure { fault, pc }),
                Ok(Next::Line) => self.end_line(),
                Ok(Next::Await) => self.awaited.take().map(|(it, args)| Beat::Await(it, args)),
                Ok(Next::End) => return Ok(Beat::End),
                Ok(Next::Choice) => {
                    self.output.clear();
                    (self.flow.pc, self.flow.in_expression) = (Pc::HALT, false);
                    Some(Beat::Choice)
                }
            };
            if let Some(beat) = beat {
                return self.stop(pc, beat);
            }
        }
    }

    /// Gives the last instruction that it came to, and what follows that.
    fn advance(&mut self, stride: Stride, next_check: &mut u64) -> (Pc, Result<Next>) {
        if self.steps >= *next_check {
            if let Err(fault) = self.check_limits() {
                return (self.flow.pc, Err(fault));
            }
            *next_check = self.steps.saturating_add(STEPS_PER_CHECK).min(self.step_limit);
        }
        let until = if stride == Stride::OneStep { 0 } else { *next_check };
        loop {
            let pc = self.flow.pc;
            self.flow.pc = pc.next();
            self.steps += 1;
            match self.step(pc) {
                Ok(Next::Step) if self.steps < until => {}
                next => return (pc, next),
            }
        }
    }

    /// A save may be made here, so it must be able to hold the flow.
    fn stop(&self, pc: Pc, beat: Beat) -> std::result::Result<Beat, Failure> {
        let fault = if self.flow.size() > LARGEST_STATE {
            Fault::StateTooLarge
        } else if !self.flow.operands.iter().all(Val::is_finite) {
            Fault::NotFinite
        } else {
            return Ok(beat);
        };
        Err(Failure { fault: fault.into(), pc })
    }

    #[cold]
    fn check_limits(&mut self) -> Result {
        self.count_rereads();
        let globals = self.memory.globals.values().iter().map(Val::weight).sum::<usize>();
        if self.output.is_in_string() && self.output.size() > LARGEST_STATE {
            return Fault::StringTooLong.raise();
        }
        if self.flow.size().max(self.output.size()).max(globals) > LARGEST_STATE {
            return Fault::StateTooLarge.raise();
        }
        if self.steps >= self.step_limit {
            return Fault::TooManySteps(self.step_limit).raise();
        }
        Ok(())
    }

    fn count_rereads(&mut self) {
        let pieces = std::mem::take(&mut self.output.rereads);
        self.work_on(pieces.saturating_mul(ITEM));
    }

    fn work_on(&mut self, bytes: usize) {
        self.steps += (bytes / BYTES_PER_STEP) as u64;
    }

    /// Called after what may have been a line break.
    fn look_past_line(&mut self) -> Next {
        if self.trial.is_some() {
            return Next::Step;
        }
        let Some(line_break) = self.output.line_end() else { return Next::Step };
        match self.program.ops[self.flow.pc] {
            Op::Text(_, Shape::Words) if !self.flow.in_expression => Next::Line,
            _ => {
                self.begin_trial(Some(line_break));
                Next::Step
            }
        }
    }

    /// Called after what may have taken a line break back.
    fn after_trim(&mut self) -> Next {
        match self.trial {
            Some(Trial { line_break: Some(piece), .. })
                if self.output.kind_at(piece) != Some(Kind::LineBreak) =>
            {
                self.keep_trial();
                self.look_past_line()
            }
            _ => Next::Step,
        }
    }

    /// Whether anything that is shown now belongs to the next line.
    fn is_past_line(&self) -> bool {
        self.trial.is_some() && !self.output.is_in_string()
    }

    /// Gives nothing if the line is blank.
    fn end_line(&mut self) -> Option<Beat> {
        let pieces = self.undo_trial().map_or(self.output.len(), |line_break| line_break + 1);
        let line = self.output.take_line(pieces.min(self.output.len()));
        self.count_rereads();
        if !line.text.is_empty() {
            return Some(Beat::Line(line));
        }
        if !line.tags.is_empty() {
            self.host.tell(line.tags);
        }
        None
    }

    fn begin_trial(&mut self, line_break: Option<usize>) {
        self.work_on(self.flow.unshared_size());
        self.trial = Some(Trial { flow: self.flow.clone(), line_break });
    }

    fn note(&mut self, undo: Undo) {
        if self.trial.is_some() {
            if let Undo::Global(_, value) = &undo {
                self.work_on(value.weight());
            }
            self.scratch.undo.push(undo);
        }
    }

    fn keep_trial(&mut self) {
        self.trial = None;
        self.scratch.undo.clear();
    }

    /// Gives the line break that it began at.
    fn undo_trial(&mut self) -> Option<usize> {
        let Trial { flow, line_break } = self.trial.take()?;
        self.flow.go_back_to(flow);
        self.scratch.undo.drain(..).rev().for_each(|undo| self.memory.undo(undo));
        self.watcher.iter_mut().for_each(|watcher| watcher.retract());
        line_break
    }
}

/// Runs the declarations, and gives the memory that a story begins with.
pub(crate) fn first_memory(program: &Program) -> std::result::Result<Memory, Refusal> {
    let (mut memory, mut run) = (Memory::blank(program), Run::default());
    let Some(declarations) = program.declarations() else { return Ok(memory) };
    run.flow.pc = program.start_of(declarations);
    let mut host = NoHost;
    let mut machine = Machine::new(program, &mut memory, &mut run, &mut host);
    machine.step_limit += program.elements(declarations).len() as u64;
    match machine.run() {
        Ok(Beat::End) => Ok(memory),
        Ok(_) => Err(program.damage(run.flow.pc, "there is text among the `VAR`s")),
        Err(Failure { fault, pc }) => Err(program.damage(pc, fault)),
    }
}

/// The declarations have been checked to ask nothing of a host.
struct NoHost;

impl Host for NoHost {
    fn supply(&self, _: ExternalId) -> Option<Supply> {
        None
    }

    fn call(&mut self, _: ExternalId, _: &[Val]) -> Result<Val> {
        Ok(Val::Void)
    }

    fn draw(&mut self, _: u32) -> u32 {
        0
    }

    fn tell(&mut self, _: Vec<String>) {}
}
