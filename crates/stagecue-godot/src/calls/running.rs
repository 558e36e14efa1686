//! An action or a block that has been called, and what it waits for.

use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;

use super::callee::{Callee, FREED};
use super::signature::Kind;
use super::waiter::{Waiter, Waiters};
use crate::arbiter::claim::StagecueClaim;
use crate::arbiter::holds::Holds;
use crate::cues::asked::{Asked, Reply};
use crate::cues::open::Open;
use crate::cues::responder::StagecueResponder;
use crate::engine::error::{Error, Result};
use crate::engine::values::to_value;

/// It lasts for as long as the action does, even if the story has gone on, so that a load can stop it.
pub(crate) struct Running {
    callee: Rc<Callee>,
    pub open: Rc<Open>,
    responder: Gd<StagecueResponder>,
    observer: Callable,
    wait: Wait,
}

enum Wait {
    Over(Variant),
    Coroutine(Waiter),
    Signal(Waiter),
    Tween(Waiter),
    Command(Gd<StagecueClaim>),
    Hold(Gd<StagecueClaim>),
}

impl Running {
    pub(crate) fn new(
        callee: Rc<Callee>,
        open: Rc<Open>,
        responder: Gd<StagecueResponder>,
        returned: Variant,
        observer: Callable,
        waiters: &Waiters,
    ) -> Self {
        let wait = Wait::new(returned, waiters, &observer);
        Self { callee, open, responder, observer, wait }
    }

    /// Moves on the tween that it waits for, if any. That may call the game's scripts.
    pub(crate) fn step(&self, time: Duration) {
        self.waiter().inspect(|it| it.step(time));
    }

    /// Whether it is time to look at what its tween moves.
    pub(crate) fn take_turn_to_sample(&self) -> bool {
        self.waiter().is_some_and(Waiter::take_turn_to_sample)
    }

    fn waiter(&self) -> Option<&Waiter> {
        match &self.wait {
            Wait::Coroutine(waiter) | Wait::Signal(waiter) | Wait::Tween(waiter) => Some(waiter),
            _ => None,
        }
    }

    /// Does to the wait what was done to the run. That may call the game's scripts.
    pub(crate) fn follow_run(&mut self) {
        let (status, is_open) = (self.open.status(), self.responder.bind().is_open());
        let is_skipping = status.is_skipping && is_open;
        match &mut self.wait {
            // A coroutine runs on after a cancel, which puts nothing back that it has half done.
            Wait::Tween(_) | Wait::Command(_) | Wait::Hold(_) if status.is_withdrawn => self.stop(),
            Wait::Tween(waiter) if is_skipping => {
                waiter.hurry();
                // One that loops for ever has no end to jump to.
                waiter.stop();
            }
            Wait::Coroutine(waiter) | Wait::Signal(waiter) if is_skipping => waiter.hurry(),
            Wait::Coroutine(waiter) | Wait::Signal(waiter) | Wait::Tween(waiter) => {
                waiter.set_paused(status.is_paused && is_open);
            }
            Wait::Command(claim) if is_skipping => claim.bind_mut().complete(),
            _ => {}
        }
    }

    /// Keeps it from doing anything more.
    pub(crate) fn stop(&mut self) {
        match &mut self.wait {
            Wait::Coroutine(waiter) | Wait::Signal(waiter) | Wait::Tween(waiter) => waiter.stop(),
            Wait::Command(claim) | Wait::Hold(claim) => claim.bind_mut().rescind(),
            Wait::Over(_) => {}
        }
    }

    /// Answers the story if the wait is over, and tells whether there is more to wait for.
    pub(crate) fn goes_on(&mut self, holds: &Holds, waiters: &Waiters) -> bool {
        let is_open = self.responder.bind().is_open();
        match self.look(holds, waiters) {
            Ok(None) => return true,
            Ok(Some(returned)) if is_open => match self.reply(&returned) {
                Ok(reply) => drop(self.responder.bind().answer(|| Ok(reply))),
                Err(why) => self.open.fail(why),
            },
            Ok(Some(_)) => {}
            Err(why) => {
                self.stop();
                if is_open {
                    self.open.fail(why);
                }
            }
        }
        false
    }

    /// What it has come to, if it is over.
    fn look(&mut self, holds: &Holds, waiters: &Waiters) -> Result<Option<Variant>> {
        let lost = |what| Err(Error::misuse(format!("the object that it {what} has been freed")));
        let is_freed = !self.callee.callable.is_valid();
        let is_block = self.callee.signature.kind == Kind::Block;
        match &mut self.wait {
            Wait::Over(returned) => Ok(Some(returned.clone())),
            Wait::Hold(claim) => {
                match self.open.asked().filter(|_| self.open.is_waiting()).and_then(|it| it.run()) {
                    Some(run) => holds.keep(run, claim.clone())?,
                    None => claim.bind_mut().rescind(),
                }
                Ok(Some(Variant::nil()))
            }
            Wait::Command(claim) if claim.clone().bind_mut().has_ended() => {
                Ok(Some(Variant::nil()))
            }
            Wait::Coroutine(waiter) if waiter.result().is_some() => {
                self.wait = Wait::new(waiter.result().unwrap_or_default(), waiters, &self.observer);
                self.look(holds, waiters)
            }
            // A signal may well carry what is no use to a story.
            Wait::Signal(waiter) | Wait::Tween(waiter) if waiter.result().is_some() => {
                let is_result = |it: &Variant| match is_block {
                    true => it.get_type() == VariantType::DICTIONARY,
                    false => to_value(it).is_ok(),
                };
                Ok(Some(waiter.result().filter(is_result).unwrap_or_default()))
            }
            _ if is_freed => Err(Error::misuse(FREED)),
            Wait::Coroutine(waiter) if waiter.is_lost() => lost("awaits"),
            Wait::Signal(waiter) if waiter.is_lost() => lost("waits for"),
            Wait::Tween(waiter) if waiter.is_lost() => Ok(Some(Variant::nil())),
            _ => Ok(None),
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
    fn new(returned: Variant, waiters: &Waiters, observer: &Callable) -> Self {
        if let Ok(signal) = returned.try_to::<Signal>() {
            return Self::Signal(waiters.for_signal(&signal, observer));
        }
        let Ok(object) = returned.try_to::<Gd<Object>>() else { return Self::Over(returned) };
        let own =
            |signal| waiters.for_signal(&Signal::from_object_signal(&object, signal), observer);
        if object.is_class("GDScriptFunctionState") {
            Self::Coroutine(waiters.for_coroutine(returned, observer))
        } else if object.is_class("Tween") || object.is_class("Tweener") {
            Self::Tween(own("finished"))
        } else if object.is_class("SceneTreeTimer") {
            Self::Signal(own("timeout"))
        } else {
            match object.try_cast::<StagecueClaim>() {
                Ok(claim) if claim.bind().hold.is_some() => Self::Hold(claim),
                Ok(claim) => Self::Command(claim),
                Err(_) => Self::Over(returned),
            }
        }
    }
}
