//! An action or a block that has been called, and what it waits for.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use stagecue::CommandEnd;

use super::callee::{Callee, FREED};
use crate::arbiter::claim::StagecueClaim;
use crate::cues::asked::{Asked, Reply};
use crate::cues::open::Open;
use crate::cues::responder::StagecueResponder;
use crate::engine::error::{Error, Result};

/// Longer than any tween, in seconds.
const FOREVER: f64 = 1e9;

pub(crate) struct Running {
    callee: Rc<Callee>,
    open: Rc<Open>,
    responder: Gd<StagecueResponder>,
    wait: Wait,
}

enum Wait {
    Over(Variant),
    Coroutine(Emission),
    Signal(Emission),
    Tween { tween: Gd<Object>, finished: Emission, is_paused: bool },
    Claim(Gd<StagecueClaim>),
}

/// The next emission of a signal. It does not keep the object alive, and so learns of its end.
struct Emission {
    object: Option<InstanceId>,
    first_argument: Rc<OnceCell<Variant>>,
}

impl Running {
    pub(crate) fn new(
        callee: Rc<Callee>,
        open: Rc<Open>,
        responder: Gd<StagecueResponder>,
        returned: Variant,
    ) -> Self {
        Self { callee, open, responder, wait: Wait::new(returned) }
    }

    /// Does to a tween or a claim what was done to the run. A tween may call the game's scripts.
    pub(crate) fn follow_run(&mut self) {
        let (status, is_open) = (self.open.status(), self.responder.bind().is_open());
        match &mut self.wait {
            Wait::Tween { tween, is_paused, finished }
                if !finished.has_come() && is_playing(tween) =>
            {
                if status.is_skipping
                    && is_open
                    && tween.call("get_loops_left", &[]).to::<i64>() >= 0
                {
                    tween.call("custom_step", vslice![FOREVER]);
                }
                if status.is_withdrawn || status.is_skipping {
                    tween.call("kill", &[]);
                } else if std::mem::replace(is_paused, status.is_paused) != status.is_paused {
                    tween.call(if status.is_paused { "pause" } else { "play" }, &[]);
                }
            }
            Wait::Claim(claim) if status.is_withdrawn => claim.bind_mut().rescind(),
            Wait::Claim(claim) if status.is_skipping => {
                claim.bind_mut().end_as(CommandEnd::Completed)
            }
            _ => {}
        }
    }

    /// Answers the story if the wait is over, and tells whether there is more to wait for.
    pub(crate) fn goes_on(&mut self) -> bool {
        if !self.responder.bind().is_open() {
            // What was withdrawn has yet to be stopped.
            return match &mut self.wait {
                Wait::Tween { tween, finished, .. } => {
                    self.open.status().is_withdrawn && !finished.has_come() && is_playing(tween)
                }
                Wait::Claim(claim) => {
                    self.open.status().is_withdrawn && !claim.bind_mut().has_ended()
                }
                _ => false,
            };
        }
        match self.look() {
            Ok(None) => return true,
            Ok(Some(reply)) => drop(self.responder.bind().answer(|| Ok(reply))),
            Err(why) => self.open.fail(why),
        }
        false
    }

    fn look(&mut self) -> Result<Option<Reply>> {
        let lost = |what| Err(Error::misuse(format!("the object that it {what} has been freed")));
        let is_freed = !self.callee.callable.is_valid();
        match &mut self.wait {
            Wait::Over(returned) => {
                let returned = returned.clone();
                self.reply(&returned).map(Some)
            }
            Wait::Coroutine(end) if end.has_come() => {
                self.wait = Wait::new(end.first_argument.get().cloned().unwrap_or_default());
                self.look()
            }
            Wait::Signal(end) | Wait::Tween { finished: end, .. } if end.has_come() => {
                Ok(Some(Reply::Nothing))
            }
            _ if is_freed => Err(Error::misuse(FREED)),
            Wait::Coroutine(end) if end.is_lost() => lost("awaits"),
            Wait::Signal(end) if end.is_lost() => lost("waits for"),
            Wait::Coroutine(_) | Wait::Signal(_) => Ok(None),
            Wait::Tween { tween, .. } => Ok((!is_playing(tween)).then_some(Reply::Nothing)),
            Wait::Claim(claim) => Ok(claim.bind_mut().has_ended().then_some(Reply::Nothing)),
        }
    }

    fn reply(&self, returned: &Variant) -> Result<Reply> {
        match self.open.asked().as_deref() {
            Some(Asked::Block(_)) => self.callee.done(returned).map(Reply::Done),
            _ => self.callee.reply(returned),
        }
    }
}

impl Wait {
    fn new(returned: Variant) -> Self {
        if let Ok(signal) = returned.try_to::<Signal>() {
            return Self::Signal(Emission::of(&signal));
        }
        let Ok(object) = returned.try_to::<Gd<Object>>() else { return Self::Over(returned) };
        let emission = |signal: &str| Emission::of(&Signal::from_object_signal(&object, signal));
        if object.is_class("GDScriptFunctionState") {
            Self::Coroutine(emission("completed"))
        } else if object.is_class("Tween") {
            Self::Tween { finished: emission("finished"), tween: object, is_paused: false }
        } else {
            object.try_cast().map_or(Self::Over(returned), Self::Claim)
        }
    }
}

impl Emission {
    fn of(signal: &Signal) -> Self {
        let first_argument = Rc::new(OnceCell::new());
        let noted = first_argument.clone();
        let note = Callable::from_fn("stagecue", move |args| {
            noted.get_or_init(|| args.first().map(|it| (*it).clone()).unwrap_or_default());
        });
        if signal.object().is_some() {
            signal.connect_flags(&note, ConnectFlags::ONE_SHOT);
        }
        Self { object: signal.object_id(), first_argument }
    }

    fn has_come(&self) -> bool {
        self.first_argument.get().is_some()
    }

    fn is_lost(&self) -> bool {
        !self.object.is_some_and(InstanceId::lookup_validity)
    }
}

fn is_playing(tween: &Gd<Object>) -> bool {
    tween.clone().call("is_valid", &[]).booleanize()
}
