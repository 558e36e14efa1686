//! Finding out what an action changes, by asking for the game's data before and after its code runs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::Engine;
use godot::prelude::*;
use stagecue::Timestamp;

use super::conductor::Conductor;
use super::node::StagecueDirector;
use crate::calls::waiter::Moment;
use crate::cues::changes::Cause;
use crate::cues::open::Open;

#[derive(Default)]
pub(super) struct Tracker {
    /// The actions whose code is running, each set off by the one before it.
    acting: RefCell<Vec<(Rc<Open>, Cause)>>,
    /// The game's data when the last of those took over.
    seen: Cell<Option<Variant>>,
}

impl Conductor {
    /// Puts what `work` changes down to the action `open`.
    pub(super) fn track(&self, open: &Rc<Open>, cause: Cause, work: impl FnOnce()) {
        self.enter(open, cause);
        work();
        self.leave();
    }

    /// Whether there is any data of the game's for it to change.
    pub(super) fn tracks(&self, open: &Open) -> bool {
        open.is_tracked() && self.listeners("saving") > 0
    }

    /// What a waiter calls with each `Moment` of the action `open`.
    pub(super) fn observer(&self, open: &Rc<Open>) -> Callable {
        let (node, open) = (self.node.get().copied(), open.clone());
        Callable::from_fn("stagecue", move |args| {
            let node = node.and_then(|it| Gd::try_from_instance_id(it).ok());
            if let (Some(node), [moment]) = (node, args) {
                StagecueDirector::conductor(&node).observe(&open, moment.to());
            }
        })
    }

    fn observe(&self, open: &Rc<Open>, moment: Moment) {
        match moment {
            Moment::Resuming => self.enter(open, Cause::Code),
            Moment::Resumed => {
                // One that has ended needs no look, and may have left no level to look at.
                if self.tracks(open) {
                    self.deliver_answers();
                }
                self.leave();
            }
            Moment::Stepped if self.tracks(open) && self.tracker.acting.borrow().is_empty() => {
                let frame = Engine::singleton().get_process_frames();
                if let Some(game) = self.look() {
                    open.with_changes(|it| it.note_step(frame, game));
                }
            }
            Moment::Stepped => {}
        }
    }

    fn enter(&self, open: &Rc<Open>, cause: Cause) {
        self.take_stock(Some(open));
        self.tracker.acting.borrow_mut().push((open.clone(), cause));
    }

    fn leave(&self) {
        let outer = self.tracker.acting.borrow().iter().nth_back(1).cloned();
        self.take_stock(outer.as_ref().map(|(open, _)| &**open));
        self.tracker.acting.borrow_mut().pop();
    }

    /// Notes what the running action has changed, as `next` is about to take over.
    pub(super) fn take_stock(&self, next: Option<&Open>) {
        let actor = self.actor().filter(|(open, _)| self.tracks(open));
        let is_wanted = actor.is_some() || next.is_some_and(|it| self.tracks(it));
        let (before, now) = (self.tracker.seen.take(), is_wanted.then(|| self.look()).flatten());
        if let (Some((open, cause)), Some(before), Some(now)) = (actor, &before, &now) {
            open.with_changes(|it| it.note(cause, before, now));
        }
        self.tracker.seen.set(now);
    }

    pub(super) fn actor(&self) -> Option<(Rc<Open>, Cause)> {
        self.tracker.acting.borrow().last().cloned()
    }

    /// Data that cannot be saved is for `save` to report.
    fn look(&self) -> Option<Variant> {
        let may_ask = !self.is_loading.get() && self.built().is_ok();
        may_ask.then(|| self.gather().ok()).flatten()
    }

    pub(super) fn note_calendar(&self, before: Timestamp, after: Timestamp) {
        let moved = after.unix_millis().wrapping_sub(before.unix_millis());
        if let Some((open, _)) = self.actor() {
            open.with_changes(|it| it.calendar_millis = it.calendar_millis.wrapping_add(moved));
        }
    }

    /// What it would be without the actions under way.
    pub(super) fn calendar_before_actions(&self) -> Timestamp {
        let mut millis = self.calendar().unix_millis();
        for shown in self.on_show.borrow().iter() {
            shown.open.with_changes(|it| millis = millis.wrapping_sub(it.calendar_millis));
        }
        Timestamp::from_unix_millis(millis)
    }

    /// Takes out of `game` what the actions under way have changed, and gives the values that
    /// the variables would have without them.
    pub(super) fn take_back(&self, game: &Variant) -> BTreeMap<String, Variant> {
        let opens = Vec::from_iter(self.on_show.borrow().iter().map(|it| it.open.clone()));
        let mut variables = BTreeMap::new();
        for open in opens.iter().rev() {
            open.with_changes(|changes| {
                changes.take_back(game);
                changes.take_back_variables(&mut variables, |name| self.variable_now(name));
            });
        }
        variables
    }
}
