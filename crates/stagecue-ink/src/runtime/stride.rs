//! Running a story from one line or choice to the next.

use bladeink::value_type::ValueType;

use super::Loaded;
use super::convert::{from_ink, to_ink};
use super::hooks::Request;
use super::interpreter::Interpreter;
use crate::export::{Export, knot_of, shown_knot};
use crate::flow::Flow;
use crate::memory::Memory;
use crate::start::Entry;
use crate::value::Stored;

/// The size of the state is checked after this many steps, and then at growing intervals.
const FIRST_PAUSE: u64 = 512;

/// What a check of the references counts for, so that the limit still bounds the time.
const STEPS_PER_CHECK: u64 = 50;

/// How a stride begins.
pub(crate) enum Move<'a> {
    Enter(&'a Entry),
    GoOn(&'a Flow),
    /// With an index among the flow's offers.
    Pick(&'a Flow, usize),
}

/// What it ends at.
pub(crate) enum Beat {
    Line { text: String, tags: Vec<String> },
    Choice,
    End,
}

pub(crate) struct Stride<'a, G> {
    pub story: &'a Loaded<G>,
    pub game: &'a mut G,
    /// Takes the tags that have no line.
    pub on_tags: &'a mut dyn FnMut(Vec<String>),
}

impl<G> Stride<'_, G> {
    pub(crate) fn take(
        mut self,
        first: Move<'_>,
        memory: &mut Memory,
    ) -> Result<(Beat, Flow), String> {
        let export = &self.story.export;
        // An edit may have removed a place that the memory names.
        forget_unread(memory, export);
        self.story.runtime.lend(|ink| {
            self.begin(ink, first, memory)?;
            let start = ink.place();
            let (beat, flow, after) = self.run(ink).map_err(|why| match ink.place().or(start) {
                Some(at) => format!("in {}, at `{at}`: {why}", shown_knot(knot_of(&at))),
                None => why,
            })?;
            *memory = after;
            forget_unread(memory, export);
            Ok((beat, flow))
        })
    }

    fn begin(&self, ink: &mut Interpreter, first: Move<'_>, memory: &Memory) -> Result<(), String> {
        let Entry { knot, args } = match first {
            Move::Enter(entry) => entry,
            Move::GoOn(flow) => return ink.load(Some(flow), memory),
            Move::Pick(flow, offer) => {
                return ink.load(Some(flow), memory).and_then(|()| ink.pick(offer));
            }
        };
        let (export, knot) = (&self.story.export, knot.as_deref().unwrap_or_default());
        let parameters = export.containers.parameters(knot);
        let parameters = parameters.ok_or_else(|| format!("the story has no knot `{knot}`"))?;
        if parameters != args.len() {
            let (knot, given) = (shown_knot(knot), args.len());
            return Err(format!("the number of arguments for {knot} is {parameters}, not {given}"));
        }
        let args = args.iter().map(|value| to_ink(value.clone(), &export.items));
        let args = args.collect::<Result<_, _>>()?;
        ink.load(None, memory)?;
        if knot.is_empty() { Ok(()) } else { ink.enter(knot, &args) }
    }

    fn run(&mut self, ink: &mut Interpreter) -> Result<(Beat, Flow, Memory), String> {
        ink.desk.steps.set(0);
        ink.desk.pause_at.set(FIRST_PAUSE.min(self.story.step_limit.get()));
        loop {
            let line = self.next_line(ink)?;
            let (flow, mut memory) = ink.unload()?;
            let beat = match line {
                Some(line) => line,
                None if flow.offers.is_empty() => Beat::End,
                None if flow.visible(&self.story.export).next().is_some() => Beat::Choice,
                // The runtime has forgotten that a fallback from before the last line is one. To
                // take it is no turn.
                None => {
                    memory.turns_taken -= 1;
                    ink.load(Some(&flow), &memory)?;
                    ink.pick(0)?;
                    continue;
                }
            };
            return Ok((beat, flow, memory));
        }
    }

    fn next_line(&mut self, ink: &mut Interpreter) -> Result<Option<Beat>, String> {
        while ink.can_go_on() {
            match ink.go_on()? {
                Some((text, tags)) if !text.is_empty() => {
                    return Ok(Some(Beat::Line { text, tags }));
                }
                Some((_, tags)) if !tags.is_empty() => (self.on_tags)(tags),
                _ => {}
            }
            self.attend(ink)?;
        }
        Ok(None)
    }

    /// Deals with whatever made the interpreter pause.
    fn attend(&mut self, ink: &Interpreter) -> Result<(), String> {
        let (desk, limit) = (&ink.desk, self.story.step_limit.get());
        match desk.request.take() {
            Some(Request::Fail(why)) => return Err(why),
            Some(Request::Call(name, args)) => {
                let result = self.call(&name, &args);
                desk.kept
                    .set(result.map_err(|why| format!("the function `{name}` failed: {why}"))?);
            }
            Some(Request::CheckReferences) => {
                desk.steps.update(|steps| steps + STEPS_PER_CHECK);
                let (flow, memory) = ink.unload()?;
                flow.check_references()?;
                if memory.variables.values().any(|it| matches!(it, Stored::Reference { .. })) {
                    return Err("a global variable is set to a `ref`".to_owned());
                }
            }
            None => {}
        }
        let steps = desk.steps.get();
        if steps >= limit {
            return Err(format!(
                "it has run {limit} steps with no line or choice; it may be a loop"
            ));
        }
        if steps >= desk.pause_at.get() {
            desk.pause_at.set(steps.saturating_add(steps / 2).min(limit));
            ink.check_size()?;
        }
        Ok(())
    }

    fn call(&mut self, name: &str, args: &[ValueType]) -> Result<Option<ValueType>, String> {
        let args = args.iter().map(|arg| Ok(from_ink(arg)?.to_value()));
        let args = args.collect::<Result<Vec<_>, String>>()?;
        let function = &self.story.functions.by_name()[name];
        let result = (function.body)(self.game, &args).map_err(|error| error.to_string())?;
        result.map(|value| to_ink(value, &self.story.export.items)).transpose()
    }
}

/// Drops the history that cannot change what happens.
fn forget_unread(memory: &mut Memory, export: &Export) {
    memory.visits.retain(|path, _| export.counted.contains(path));
    memory.last_turns.retain(|path, _| export.reads_turns && export.counted.contains(path));
    if !export.reads_turns {
        memory.turns_taken = 0;
    }
    if !export.draws {
        memory.random = None;
    }
}
