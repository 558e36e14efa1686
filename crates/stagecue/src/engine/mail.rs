//! What comes in from outside: listeners, their replies, foreign results and signals.

use super::core::Engine;
use super::parts::queue::{Ready, Release};
use super::parts::reprise::{Repeat, Repeated};
use crate::base::error::Result;
use crate::base::time::Lag;
use crate::cue::mailbox::Listener;
use crate::cue::subscription::Subscription;
use crate::cue::switchboard::To;

impl Engine {
    /// It is sent the lasting cues, or straight after a load, its share of all that that sent.
    pub(crate) fn connect<M: 'static>(&mut self, new: Subscription<M>) -> Result<Listener<M>> {
        let post = &mut self.parts.post;
        let (routes, listener) = post.connect(new)?;
        let (to, stage) = (To::Newcomer(&routes), routes.first().and_then(|it| it.stage.as_ref()));
        match &mut post.reprise {
            Some(reprise) => {
                reprise.sent_on(stage).into_iter().try_for_each(|index| self.repeat(index, to))?;
            }
            None => {
                post.lasting_on(stage).into_iter().try_for_each(|it| post.repeat_lasting(it, to))?
            }
        }
        Ok(listener)
    }

    /// Sends one cue of the reprise. Nobody gets an open or an unread one twice.
    pub(super) fn repeat(&mut self, index: usize, to: To<'_>) -> Result {
        let Some(mut reprise) = self.parts.post.reprise.take() else { return Ok(()) };
        let was_sent = reprise.was_sent(index) && !to.is_newcomer();
        let sent = match reprise.get_mut(index) {
            Some(Repeat { what: Repeated::Open(step), .. })
                if self.tree.step(*step).is_some_and(|step| step.wait().is_some()) =>
            {
                self.consult(*step, Lag::NONE, |wait, reach| wait.repeat(to, reach));
                Ok(())
            }
            Some(Repeat { what: Repeated::Unread(cue, sent), .. }) => {
                self.parts.post.repeat_unread(cue, sent, to)
            }
            Some(Repeat { serial, .. }) if !was_sent => self.parts.post.repeat_lasting(*serial, to),
            _ => Ok(()),
        };
        self.parts.post.reprise = Some(reprise);
        sent
    }

    /// It gives nothing to any scene, so a save can do it too.
    #[inline]
    pub(super) fn collect(&mut self) {
        self.collect_answers();
        if !self.parts.foreign.is_quiet() {
            for (step, result) in self.parts.foreign.collect() {
                self.consult(step, Lag::NONE, |_, reach| {
                    reach.release = Release::AfterReplies(reach.serial);
                    result.map(Some)
                });
            }
        }
        self.collect_nudges();
    }

    #[inline]
    pub(super) fn collect_answers(&mut self) {
        if !self.parts.post.inbox().is_empty() {
            let mut answers = self.parts.post.take_answers();
            for (seat, answer) in answers.drain(..) {
                self.consult(seat.step, Lag::NONE, |wait, reach| wait.answer(seat, answer, reach));
            }
            self.parts.post.give_back(answers);
        }
    }

    /// A wake that the engine did not cause waits its turn like any result.
    #[inline]
    pub(super) fn collect_nudges(&mut self) {
        if self.poller.has_nudges() {
            self.queue_nudges();
        }
    }

    #[cold]
    fn queue_nudges(&mut self) {
        for key in self.poller.take_nudges() {
            let Some(strand) = self.tree.strand(key) else { continue };
            if strand.coroutine().is_some_and(|coroutine| coroutine.task.has_been_nudged()) {
                strand.context.run.moved.set(true);
                self.queue.push(Ready::Strand(key), Lag::NONE, Release::Soon);
            }
        }
    }

    /// Offers each signal of this tick to the steps that are waiting already.
    pub(super) fn pass_on_signals(&mut self) {
        for index in 0..self.parts.signals.current().len() {
            for step in self.parts.signals.waiting_for(index) {
                self.consult(step, Lag::NONE, |wait, reach| wait.signal(index, reach));
            }
        }
    }
}
