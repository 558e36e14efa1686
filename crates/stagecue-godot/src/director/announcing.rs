//! Telling the game what the stories have sent.

use std::rc::Rc;
use std::time::Duration;

use godot::prelude::*;
use stagecue::{Notice, Outcome};
use stagecue_story::Tags;

use super::conductor::Conductor;
use super::run::StagecueRun;
use super::showing::OnShow;
use crate::cues::changes::Cause;
use crate::cues::open::Open;
use crate::engine::emit;
use crate::engine::error::show_error;
use crate::engine::values::strings;

/// Enough of a tween to show what it moves, and too little for a player to see.
const SAMPLE: Duration = Duration::from_millis(1);

pub(super) enum News {
    Cue(Rc<Open>),
    Tags(Notice<Tags>),
    Started(Gd<StagecueRun>),
    Ended(Gd<StagecueRun>, Outcome),
}

impl Conductor {
    /// Tells whether the game answered anything meanwhile.
    pub(super) fn announce(&self) -> bool {
        self.fill_points();
        self.announce_withdrawals();
        self.announce_variables();
        self.follow_locale();
        while let Some(news) = self.next_news() {
            match news {
                News::Cue(open) if open.is_waiting() => self.offer(&open),
                News::Cue(_) => {}
                News::Tags(it) => {
                    self.emit("tags_reached", vslice![strings(&it.tags), it.stage().name()])
                }
                News::Started(run) => self.emit("run_started", vslice![run]),
                News::Ended(mut run, outcome) => {
                    self.announce_end(&mut run, outcome);
                    let result = run.bind().get_result();
                    emit(&run, "ended", &[result]);
                }
            }
        }
        self.deliver_answers();
        self.on_show.borrow().iter().any(|it| it.open.asked().is_none())
    }

    fn next_news(&self) -> Option<News> {
        self.news.borrow_mut().pop_front()
    }

    /// Drops the news, and gives the ends among it, which someone may be awaiting.
    pub(super) fn take_unheard_ends(&self) -> Vec<(Gd<StagecueRun>, Outcome)> {
        let ends = self.news.take().into_iter().filter_map(|news| match news {
            News::Ended(run, outcome) => Some((run, outcome)),
            _ => None,
        });
        ends.collect()
    }

    pub(super) fn announce_end(&self, run: &mut Gd<StagecueRun>, outcome: Outcome) {
        if let Outcome::Failed(error) = &outcome {
            show_error(error);
        }
        run.bind_mut().end(outcome);
        self.emit("run_ended", &[run.to_variant()]);
    }

    pub(super) fn announce_withdrawals(&self) {
        let (mut withdrawn, mut skipped) = (Vec::new(), Vec::new());
        self.on_show.borrow_mut().retain(|OnShow { open, .. }| {
            let is_waiting = open.is_waiting();
            if is_waiting {
                skipped.extend(open.notice_skip())
            } else {
                withdrawn.extend(open.release())
            }
            is_waiting
        });
        self.follow_runs();
        for (responders, signal) in [(withdrawn, "withdrawn"), (skipped, "skipped")] {
            responders.iter().for_each(|it| emit(it, signal, &[]));
        }
    }

    /// A tween's callback may save or load, so each is out of the list only for its own turn.
    fn follow_runs(&self) {
        let count = self.running.borrow().len();
        for _ in 0..count {
            let Some(mut running) = self.running.borrow_mut().pop_front() else { return };
            running.follow_run();
            if self.tracks(&running.open) && running.take_turn_to_sample() {
                self.track(&running.open, Cause::Tween, || running.step(SAMPLE));
            }
            self.running.borrow_mut().push_back(running);
        }
    }

    /// Hands the core every answer that is complete, so that a save holds it.
    pub(super) fn deliver_answers(&self) {
        let mut running = self.running.take();
        running.retain_mut(|it| it.goes_on(&self.holds, &self.waiters));
        self.running.borrow_mut().append(&mut running);
        self.on_show.borrow().iter().for_each(|it| it.open.deliver());
    }
}
