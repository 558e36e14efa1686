//! The part of a load that comes in its first tick.

use std::mem;

use crate::base::arena::StepKey;
use crate::base::time::Lag;
use crate::cue::switchboard::To;
use crate::engine::core::Engine;
use crate::engine::jobs::apply;
use crate::engine::order::Order;
use crate::engine::wait::contract::Game;

impl Engine {
    pub(crate) fn revive(&mut self, game: Game<'_>) {
        for cleanup in mem::take(&mut self.revival().cleanups) {
            // Its run is gone, so there is only the panic hook to tell.
            let _reported = apply(cleanup, game);
        }
        self.do_orders(game);
        while let Some((strand, new_steps)) = self.revival().snapshots.pop_front() {
            new_steps.into_iter().for_each(|issue| self.outbox.push(Order::Issue(issue)));
            self.do_orders(game);
            self.resume(strand, None, game);
            self.do_orders(game);
            let dormant = self.revival().dormant.remove(&strand);
            self.close_later(dormant.map(|dormant| dormant.left(&self.tree)).unwrap_or_default());
            self.do_orders(game);
        }

        for index in 0..self.parts.post.reprise.as_ref().map_or(0, |it| it.list().len()) {
            // The load, or the connecting of their listener, has found that they can be read.
            let _checked = self.repeat(index, To::Everyone);
        }
        self.parts.post.reprise = None;
        self.collect_answers();
        for step in self.revival.take().map(|revival| revival.restored).unwrap_or_default() {
            if self.tracer.is_on() {
                self.trace_restored(step);
            }
            self.consult(step, Lag::NONE, |wait, reach| wait.revive(reach, game));
        }
    }

    fn trace_restored(&mut self, key: StepKey) {
        if let Some(step) = self.tree.step(key) {
            self.tracer.began(&step.source, &step.label(), Some(step.serial.get()));
        }
    }
}
