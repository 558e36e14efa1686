//! One request, and the answers that it still waits for.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use godot::prelude::*;

use super::asked::{Asked, Reply, Status};
use super::changes::Changes;
use super::responder::StagecueResponder;
use crate::engine::error::{Error, Result};

/// It keeps its responders alive, as a Callable such as `responder.respond` does not.
#[derive(Debug)]
pub(crate) struct Open {
    /// Gone once it is answered or withdrawn.
    asked: RefCell<Option<Asked>>,
    pub name: String,
    last_status: Cell<Status>,
    responders: RefCell<Vec<Gd<StagecueResponder>>>,
    owed: Cell<usize>,
    reply: RefCell<Reply>,
    /// While its signal is going round, a later listener may still join.
    is_offered: Cell<bool>,
    /// Nothing for a line or a choice, nor for an action that sees to a second call itself.
    changes: RefCell<Option<Changes>>,
}

impl Open {
    pub(crate) fn new(asked: Asked) -> Rc<Self> {
        let (name, last_status) = (asked.describe(), asked.status().into());
        let (responders, owed, reply, is_offered) = Default::default();
        let is_text = asked.call().is_none();
        let (asked, changes) = (Some(asked).into(), (!is_text).then(Changes::default).into());
        Rc::new(Self { asked, name, last_status, responders, owed, reply, is_offered, changes })
    }

    pub(crate) fn asked(&self) -> Option<Ref<'_, Asked>> {
        Ref::filter_map(self.asked.borrow(), Option::as_ref).ok()
    }

    pub(crate) fn status(&self) -> Status {
        self.asked().map_or(self.last_status.get(), |asked| asked.status())
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.asked().is_some_and(|asked| !asked.status().is_withdrawn)
    }

    /// Whether a save has to leave out what it has changed.
    pub(crate) fn is_tracked(&self) -> bool {
        self.is_waiting() && self.changes.borrow().is_some()
    }

    pub(crate) fn with_changes(&self, work: impl FnOnce(&mut Changes)) {
        self.changes.borrow_mut().iter_mut().find(|_| self.is_waiting()).map(work);
    }

    pub(crate) fn stop_tracking(&self) {
        self.changes.take();
    }

    /// A responder that has to be answered this many times.
    pub(crate) fn responder(self: &Rc<Self>, answers: usize) -> Gd<StagecueResponder> {
        let responder = StagecueResponder::new(self.clone(), answers);
        if self.asked().is_some() {
            self.owed.set(self.owed.get() + answers);
            self.responders.borrow_mut().push(responder.clone());
        }
        responder
    }

    /// That which its signal had, once it has been offered.
    pub(crate) fn first_responder(&self) -> Option<Gd<StagecueResponder>> {
        self.responders.borrow().first().cloned()
    }

    /// Keeps any answer back until `offer` has told every listener.
    pub(crate) fn while_offered(&self, offer: impl FnOnce()) {
        self.is_offered.set(true);
        offer();
        self.is_offered.set(false);
        self.deliver();
    }

    /// Of several values or picks, the first counts.
    pub(crate) fn answer(&self, reply: Reply) -> Result {
        self.check(&reply)?;
        if let kept @ Reply::Nothing = &mut *self.reply.borrow_mut() {
            *kept = reply;
        }
        self.owed.set(self.owed.get().saturating_sub(1));
        if !self.is_offered.get() {
            self.deliver();
        }
        Ok(())
    }

    fn check(&self, reply: &Reply) -> Result {
        let Some(asked) = self.asked() else { return Ok(()) };
        let is_last = self.owed.get() == 1 && matches!(*self.reply.borrow(), Reply::Nothing);
        let why = match (&*asked, reply) {
            (Asked::Choice(choice), Reply::Pick(key)) => {
                let keys = Vec::from_iter(choice.pickable().map(|option| option.key.as_str()));
                if keys.contains(&key.as_str()) {
                    return Ok(());
                }
                format!("has no enabled option `{key}`; pick one of `{}`", keys.join("`, `"))
            }
            (Asked::Choice(_), Reply::Nothing) if !is_last => return Ok(()),
            (Asked::Choice(_), _) => "needs `pick` or `pick_index`".to_owned(),
            (_, Reply::Pick(_)) => "has nothing to pick; call `respond`".to_owned(),
            (Asked::Line(_), Reply::Value(_)) => "takes no value; call `respond`".to_owned(),
            _ => return Ok(()),
        };
        Err(Error::misuse(format!("{} {why}", self.name)))
    }

    /// Lets the story go on, if every answer is in.
    pub(crate) fn deliver(&self) {
        let is_complete = self.owed.get() == 0 && !self.responders.borrow().is_empty();
        if let Some(asked) = (is_complete && self.is_waiting()).then(|| self.close()).flatten() {
            asked.respond(self.reply.take());
        }
    }

    /// Those that have yet to answer are told that it is withdrawn.
    pub(crate) fn fail(&self, why: impl std::fmt::Display) {
        if let Some(asked) = self.is_waiting().then(|| self.close()).flatten() {
            self.mark_withdrawn();
            asked.fail(why);
        }
    }

    /// Lets go of its responders, and gives those that have to be told of a withdrawal. An answer
    /// cannot do this: it would free a responder in the middle of its own method.
    pub(crate) fn release(&self) -> Vec<Gd<StagecueResponder>> {
        if self.close().is_some() {
            self.mark_withdrawn();
        }
        let mut responders = self.responders.take();
        responders.retain(|_| self.status().is_withdrawn);
        responders
    }

    /// Gives the responders that have to be told, if a skip has begun since the last look.
    pub(crate) fn notice_skip(&self) -> Vec<Gd<StagecueResponder>> {
        let status = self.status();
        let has_begun = !self.last_status.replace(status).is_skipping && status.is_skipping;
        if has_begun { self.responders.borrow().clone() } else { Vec::new() }
    }

    /// Takes the place of its own request from before a reload, or gives `again` back.
    pub(crate) fn adopt(&self, again: Asked) -> Option<Asked> {
        match &mut *self.asked.borrow_mut() {
            Some(old) if old.status().is_withdrawn && old.is_same_as(&again) => *old = again,
            _ => return Some(again),
        }
        None
    }

    fn close(&self) -> Option<Asked> {
        self.last_status.set(self.status());
        self.asked.take()
    }

    fn mark_withdrawn(&self) {
        self.last_status.update(|status| Status { is_withdrawn: true, ..status });
    }
}
