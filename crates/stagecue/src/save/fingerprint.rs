//! Telling whether two saves stand at the same point of a story, however they came there.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use serde::Serialize;

use super::envelope::Save;
use super::format::{
    Progress, SavedCue, SavedDirector, SavedRun, SavedStep, SavedStrand, Turn, UnreadCue,
};
use crate::base::error::Result;
use crate::base::hash::write_words;
use crate::base::ids::RunId;
use crate::base::mix::mix;
use crate::base::time::{Mark, Nanos};
use crate::codec::{AsPacked, encode};
use crate::cue::lasting::LastingCue;
use crate::cue::roster::{Member, Standing};
use crate::journal::transcript::StepResult;
use crate::run::cell::Phase;

impl Save {
    /// A hash of this save and of `game` that leaves out how they came about, so that a tool can
    /// tell when a story has come back to where it has been.
    ///
    /// It leaves out both clocks, the random generators, the ids of runs, the backlog and the read
    /// lines. Journals, deadlines and the time left on timers count. Compare only saves that
    /// [`Director::save`](crate::Director::save) gave in one process.
    ///
    /// # Errors
    ///
    /// If `game` fails to serialise.
    pub fn fingerprint(&self, game: &impl Serialize) -> Result<u128> {
        let SavedDirector { time, runs, lasting, unread, signals, states, .. } = &*self.0;
        let steps = runs.iter().flat_map(|run| &run.strands).flat_map(|strand| &strand.open);
        let arrivals = runs.iter().filter_map(|run| run.phase.serial());
        let mut serials: Vec<_> = steps.map(SavedStep::serial).chain(arrivals).collect();
        serials.sort_unstable();
        let ids = runs.iter().map(|run| run.id).collect();

        let mut print = Print { halves: [0, 1], now: *time, serials, ids };
        print.add((runs.len(), lasting.len(), unread.len(), signals.len(), states.len()));
        print.add(AsPacked(&encode(game)?));
        runs.iter().for_each(|run| print.add_run(run));
        for LastingCue { serial: _, cue, slot, stage, content } in lasting.iter() {
            print.add((cue, slot, stage, AsPacked(content)));
        }
        for UnreadCue { serial: _, run: _, cue, stage, participant, content } in unread {
            print.add((cue, stage, participant, AsPacked(content)));
        }
        signals.iter().for_each(|(name, signal)| print.add((name, AsPacked(signal))));
        states.iter().for_each(|(name, state)| print.add((name, AsPacked(state))));
        Ok(u128::from(print.halves[0]) << 64 | u128::from(print.halves[1]))
    }
}

/// A fingerprint in the making. Structs are spelled out, so that a new field has to be thought
/// about here.
struct Print {
    halves: [u64; 2],
    now: Nanos,
    /// Those in use, sorted. Only their order has any effect.
    serials: Vec<u64>,
    ids: Vec<RunId>,
}

impl Print {
    fn add(&mut self, part: impl Hash) {
        part.hash(self);
    }

    fn rank(&self, serial: u64) -> u64 {
        self.serials.partition_point(|other| *other < serial) as u64
    }

    fn rank_of_run(&self, id: RunId) -> Option<usize> {
        self.ids.binary_search(&id).ok()
    }

    fn ranked(&self, turn: Turn) -> Turn {
        let Turn::Held(run, place) = turn else { return turn };
        Turn::Held(RunId(self.rank_of_run(run).unwrap_or_default() as u64), place)
    }

    fn left(&self, deadline: &Mark) -> Nanos {
        deadline.ahead_of(self.now)
    }

    fn add_run(&mut self, run: &SavedRun) {
        let SavedRun {
            id: _,
            dice: _,
            scene,
            stage,
            phase,
            args,
            priority,
            parent,
            wishes,
            paused,
            skipped,
            strands,
        } = run;
        let mut phase = *phase;
        if let Phase::Scheduled { serial, .. } | Phase::Queued { serial, .. } = &mut phase {
            *serial = self.rank(*serial);
        }
        let parent = parent.map(|parent| (discriminant(&parent), self.rank_of_run(parent.id())));
        self.add((scene, stage, phase, AsPacked(args), priority, parent, wishes, paused, skipped));
        self.add(strands.len());
        for SavedStrand { parent, version, journal, state, begins, open } in strands {
            self.add((parent.map(|it| self.rank(it)), version, journal, AsPacked(state)));
            self.add(begins.map(|turn| self.ranked(turn)));
            self.add(open.len());
            open.iter().for_each(|step| self.add_step(step));
        }
    }

    fn add_step(&mut self, SavedStep(serial, address, _since, progress): &SavedStep) {
        self.add((self.rank(*serial), address, discriminant(progress)));
        match progress {
            Progress::Settled(result, turn) => self.add((hashable(result), self.ranked(*turn))),
            Progress::Timer(deadline) => self.add(self.left(deadline)),
            Progress::Calendar(time) => self.add(time),
            Progress::Frames(state) => self.add(AsPacked(state)),
            Progress::Tween(elapsed, from) => self.add((elapsed, AsPacked(from))),
            Progress::Cue(cue) => {
                let SavedCue { members, began: _, deadline, memo } = &**cue;
                self.add((members.len(), deadline.map(|it| self.left(&it)), AsPacked(memo)));
                for Member { listener, standing } in members {
                    self.add((listener, discriminant(standing)));
                    if let Standing::Replied(reply) = standing {
                        self.add(AsPacked(reply));
                    }
                }
            }
            Progress::Command { playing } => self.add(playing),
            Progress::Loan(stage) => self.add(stage),
            Progress::Run { id, kin } => self.add((self.rank_of_run(*id), kin)),
            Progress::Child | Progress::Armed | Progress::Signal | Progress::Foreign => {}
        }
    }
}

fn hashable(result: &StepResult) -> impl Hash {
    result.as_ref().map(AsPacked).map_err(|error| serde_json::to_string(error).ok())
}

impl Hasher for Print {
    fn write(&mut self, bytes: &[u8]) {
        write_words(self, bytes);
    }

    fn write_u64(&mut self, word: u64) {
        let [first, second] = self.halves;
        self.halves = [mix(second ^ word), mix(first.wrapping_add(word)) ^ second];
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.halves[0]
    }
}

#[cfg(test)]
mod tests {
    use crate::{Director, Lap, Result, Scene, secs};

    async fn bell(cx: Scene) -> Result<u8> {
        cx.laps(0, |cx, hour| async move {
            cx.wait(secs(2)).await;
            Ok(Lap::Again((hour + 1) % 2))
        })
        .await
    }

    #[test]
    fn a_fingerprint_repeats_when_the_story_does_and_only_then() -> Result {
        let mut director = Director::new();
        let bell = director.register("bell", bell)?;
        director.play(&bell)?;
        let mut prints = Vec::new();
        for _ in 0..8 {
            director.tick(secs(1), &mut ());
            prints.push(director.save()?.fingerprint(&())?);
        }
        assert_eq!(prints[..4], prints[4..]);
        assert!((1..4).all(|later| !prints[..later].contains(&prints[later])));
        assert_ne!(director.save()?.fingerprint(&1)?, director.save()?.fingerprint(&2)?);
        Ok(())
    }
}
