//! Getting control back from bladeink in the middle of a line.
//!
//! It calls external functions, which cannot borrow the game, and it reads a clock after each
//! instruction. So a hook leaves a request, the clock then says that time is up, and whoever is
//! driving deals with the request and goes on.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use bladeink::story::Story;
use bladeink::story::error::StoryError;
use bladeink::value_type::ValueType;
use serde_json::{Value as Json, json};

use super::marks::mark;
use super::operands::{Operator, measure};

/// No ink name has a colon.
pub(super) const PREFIX: &str = "stagecue:";

/// An external function that the program calls though the story does not.
#[derive(Clone, Copy)]
pub(super) enum Hook {
    /// Takes an operator's operands, gives the first back, and keeps the second.
    Vet(Operator),
    /// Gives what was kept: that operand, or the result of one of the game's functions.
    Recall,
    /// Takes a string and gives it back.
    Measure,
    CheckReferences,
}

pub(super) enum Request {
    Call(String, Vec<ValueType>),
    CheckReferences,
    Fail(String),
}

/// What the hooks, the clock and the driver share.
#[derive(Default)]
pub(super) struct Desk {
    pub request: RefCell<Option<Request>>,
    pub kept: Cell<Option<ValueType>>,
    pub steps: Cell<u64>,
    /// The count of steps at which time is up even without a request.
    pub pause_at: Cell<u64>,
    clock: Cell<Duration>,
}

impl Hook {
    /// The instruction that calls it.
    pub(super) fn call(self) -> Json {
        let arguments = match self {
            Self::Vet(operator) => operator.operands(),
            Self::Measure => 1,
            Self::Recall | Self::CheckReferences => 0,
        };
        json!({ "x()": self.name(), "exArgs": arguments })
    }

    fn name(self) -> String {
        match self {
            Self::Vet(operator) => format!("{PREFIX}vet{}", operator as u8),
            Self::Recall => format!("{PREFIX}recall"),
            Self::Measure => format!("{PREFIX}measure"),
            Self::CheckReferences => format!("{PREFIX}references"),
        }
    }

    fn run(self, desk: &Desk, args: &[ValueType]) -> Result<Option<ValueType>, Request> {
        match self {
            Self::Vet(operator) => {
                let mut operands = operator.vet(args).map_err(Request::Fail)?.into_iter();
                let first = operands.next();
                desk.kept.set(operands.next());
                Ok(first)
            }
            Self::Recall => Ok(desk.kept.take()),
            Self::Measure => {
                args.iter().try_for_each(measure).map_err(Request::Fail)?;
                Ok(args.first().cloned())
            }
            Self::CheckReferences => Err(Request::CheckReferences),
        }
    }
}

impl Desk {
    /// `functions` are the game's, with whether each is pure.
    pub(super) fn attach(
        story: &mut Story,
        functions: &[(String, bool)],
    ) -> Result<Rc<Self>, StoryError> {
        let desk = Rc::new(Self::default());
        let vets = Operator::ALL.map(|(operator, _)| Hook::Vet(operator));
        for hook in vets.into_iter().chain([Hook::Recall, Hook::Measure, Hook::CheckReferences]) {
            let desk = desk.clone();
            let run = move |_: &str, args: &[ValueType]| {
                Ok(hook.run(&desk, args).unwrap_or_else(|request| desk.ask(request)))
            };
            story.bind_external_function(&hook.name(), run, true)?;
        }
        for (name, is_pure) in functions {
            let (desk, own_name) = (desk.clone(), name.clone());
            let call = move |_: &str, args: &[ValueType]| {
                Ok(desk.ask(Request::Call(own_name.clone(), args.to_vec())))
            };
            story.bind_external_function(&mark(name.clone()), call, *is_pure)?;
        }
        story.set_allow_external_function_fallbacks(true);
        let clock = desk.clone();
        story.set_time_source(move || clock.count_step());
        Ok(desk)
    }

    /// Gives the hook's result, which is none.
    fn ask(&self, request: Request) -> Option<ValueType> {
        self.request.replace(Some(request));
        None
    }

    fn count_step(&self) -> Duration {
        self.steps.update(|steps| steps + 1);
        if self.request.borrow().is_some() || self.steps.get() >= self.pause_at.get() {
            self.clock.update(|time| time + Duration::from_secs(1));
        }
        self.clock.get()
    }
}
