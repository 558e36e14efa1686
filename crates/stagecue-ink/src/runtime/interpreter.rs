//! bladeink's interpreter, with our types and our errors.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use bladeink::story::Story;
use bladeink::story::error::StoryError;
use bladeink::value_type::ValueType;

use super::convert::from_ink;
use super::hooks::{self, Desk};
use super::marks::{mark, unmark};
use super::state::InkState;
use crate::flow::Flow;
use crate::memory::Memory;
use crate::value::Stored;

/// A flow that gathers calls, threads, options or text without end is stopped at this size.
const LARGEST_STATE: usize = 2 << 20;

pub(super) struct Interpreter {
    story: Story,
    pub desk: Rc<Desk>,
    pub first_values: BTreeMap<String, Stored>,
}

impl Interpreter {
    pub(super) fn new(program: &str, functions: &[(String, bool)]) -> Result<Self, String> {
        let mut story = contain(|| Story::new_with_seed(program, 0))?;
        let desk = contain(|| Desk::attach(&mut story, functions))?;
        let mut first_values = BTreeMap::new();
        for name in story.get_global_variables() {
            let value = story.get_variable(&name).as_ref().map(from_ink).transpose()?;
            first_values.extend(value.map(|value| (unmark(name), value)));
        }
        Ok(Self { story, desk, first_values })
    }

    /// Without a flow, it stands at the top of the story.
    pub(super) fn load(&mut self, flow: Option<&Flow>, memory: &Memory) -> Result<(), String> {
        // Loading alone would leave the last run's glue and unfinished tags in place.
        contain(|| self.story.reset_state())?;
        let flow =
            flow.map_or_else(|| Ok::<_, String>(self.unload()?.0), |flow| Ok(flow.clone()))?;
        let state = serde_json::to_string(&InkState::join(flow, memory.clone()));
        let state = mark(state.map_err(|error| error.to_string())?);
        contain(|| self.story.load_state(&state))
    }

    pub(super) fn unload(&self) -> Result<(Flow, Memory), String> {
        let state = serde_json::from_str::<InkState>(&unmark(self.save()?));
        // Such a number is written as `null`, and nothing else that it writes fails to be read.
        let state = state.map_err(|_| "a number has become infinite, or is not a number")?;
        let (flow, mut memory) = state.split()?;
        // Its save forgets which items an empty list could hold.
        for (name, first) in &self.first_values {
            if let Stored::List { .. } = memory.variables.get(name).unwrap_or(first)
                && let Some(list) = self.story.get_variable(&mark(name.clone()))
                && let list = from_ink(&list)?
                && list != *first
            {
                memory.variables.insert(name.clone(), list);
            }
        }
        Ok((flow, memory))
    }

    pub(super) fn check_size(&self) -> Result<(), String> {
        self.save().map(drop)
    }

    fn save(&self) -> Result<String, String> {
        match contain(|| self.story.save_state())? {
            state if state.len() > LARGEST_STATE => Err(format!(
                "its calls, options and text grow past {} MiB with nothing to show",
                LARGEST_STATE >> 20
            )),
            state => Ok(state),
        }
    }

    pub(super) fn enter(&mut self, knot: &str, args: &Vec<ValueType>) -> Result<(), String> {
        contain(|| self.story.choose_path_string(&mark(knot.to_owned()), true, Some(args)))
    }

    pub(super) fn pick(&mut self, offer: usize) -> Result<(), String> {
        contain(|| self.story.choose_choice_index(offer))
    }

    pub(super) fn can_go_on(&self) -> bool {
        self.story.can_continue() || self.story.is_async_continue_active()
    }

    /// Gives the text and the tags of a line, or nothing if the [`Desk`] paused it first.
    pub(super) fn go_on(&mut self) -> Result<Option<(String, Vec<String>)>, String> {
        contain(|| {
            self.story.continue_async(1.0)?;
            if self.story.is_async_continue_active() {
                return Ok(None);
            }
            let text = unmark(self.story.get_current_text()?).trim().to_owned();
            Ok(Some((text, self.story.get_current_tags()?.into_iter().map(unmark).collect())))
        })
    }

    /// The path of the next instruction or, after an error, of the last.
    pub(super) fn place(&self) -> Option<String> {
        let next = contain(|| Ok(self.story.get_current_path())).ok().flatten().map(unmark);
        next.or_else(|| self.unload().ok()?.0.threads.pop()?.previous)
    }
}

/// Exports, saves and operands are checked for the panics that are known. This is for any other.
fn contain<T>(work: impl FnOnce() -> Result<T, StoryError>) -> Result<T, String> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(describe),
        Err(_) => Err("the ink runtime broke down".to_owned()),
    }
}

fn describe(error: StoryError) -> String {
    let message = match error {
        StoryError::InvalidStoryState(message)
        | StoryError::BadJson(message)
        | StoryError::BadArgument(message) => message,
        error => error.to_string(),
    };
    if message.contains("ran out of content") {
        "the story runs out of content; end it with `-> END` or `-> DONE`, or add a fallback choice"
            .to_owned()
    } else if message.contains(hooks::PREFIX) {
        "it computes with the result of a function that returned nothing".to_owned()
    } else {
        unmark(message)
    }
}
