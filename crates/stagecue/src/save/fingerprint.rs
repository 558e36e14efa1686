//! Telling whether two saves stand at the same point of a story, however they came there.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use serde::Serialize;

use super::Save;
use super::format::{
    Address, Memory, Phase, Progress, SavedCue, SavedDirector, SavedRun, SavedStep, SavedStrand,
};
use crate::codec::{AsPacked, encode};
use crate::cue::lasting::LastingCue;
use crate::cue::roster::{Member, Standing};
use crate::dialogue::{Backlog, ReadLines};
use crate::error::Result;
use crate::mix::mix;
use crate::scene::order::StepResult;
use crate::state::State;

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
        let SavedDirector { runs, lasting, states, .. } = &*self.0;
        let mut print = Print { halves: [0, 1], serials: serials(runs) };
        print.add((runs.len(), lasting.len(), states.len(), AsPacked(&encode(game)?)));
        runs.iter().for_each(|run| print.add_run(run));
        for LastingCue { cue, slot, stage, content } in lasting {
            print.add((cue, slot, stage, AsPacked(content)));
        }
        let is_history = |name: &str| [Backlog::NAME, ReadLines::NAME].contains(&name);
        for (name, state) in states.iter().filter(|(name, _)| !is_history(name)) {
            print.add((name, AsPacked(state)));
        }
        Ok(u128::from(print.halves[0]) << 64 | u128::from(print.halves[1]))
    }
}

fn serials(runs: &[SavedRun]) -> Vec<u64> {
    let steps = runs.iter().flat_map(|run| &run.strands).flat_map(|strand| &strand.open);
    let arrivals = runs.iter().filter_map(|run| match run.phase {
        Phase::Scheduled { serial, .. } | Phase::Queued { serial, .. } => Some(serial),
        Phase::Running => None,
    });
    let mut serials: Vec<_> = steps.map(|step| step.serial).chain(arrivals).collect();
    serials.sort_unstable();
    serials
}

/// A fingerprint in the making. Structs are spelled out, so that a new field has to be thought
/// about here.
struct Print {
    halves: [u64; 2],
    /// Those in use, sorted. Only their order has any effect.
    serials: Vec<u64>,
}

impl Print {
    fn add(&mut self, part: impl Hash) {
        part.hash(self);
    }

    fn rank(&self, serial: u64) -> u64 {
        self.serials.partition_point(|other| *other < serial) as u64
    }

    fn add_run(&mut self, run: &SavedRun) {
        let SavedRun { id: _, dice: _, scene, stage, phase, args, priority, wishes, strands } = run;
        let mut phase = *phase;
        if let Phase::Scheduled { serial, .. } | Phase::Queued { serial, .. } = &mut phase {
            *serial = self.rank(*serial);
        }
        self.add((scene, stage, phase, AsPacked(args), priority, wishes, strands.len()));
        for SavedStrand { parent, version, memory, open } in strands {
            self.add((parent.map(|it| self.rank(it)), version, discriminant(memory), open.len()));
            self.add_memory(memory);
            open.iter().for_each(|step| self.add_step(step));
        }
    }

    fn add_memory(&mut self, memory: &Memory) {
        match memory {
            Memory::Snapshot(state) => self.add(AsPacked(state)),
            Memory::Journal(journal) => {
                self.add((journal.steps.len(), journal.results.len()));
                journal.steps.iter().for_each(|label| self.add(label.text()));
                journal
                    .results
                    .iter()
                    .for_each(|(step, result)| self.add((step, hashable(result))));
            }
        }
    }

    fn add_step(&mut self, SavedStep { serial, address, since: _, progress }: &SavedStep) {
        self.add((self.rank(*serial), discriminant(progress)));
        match address {
            Address::Number(number) => self.add(number),
            Address::Label(label) => self.add(label.text()),
        }
        match progress {
            Progress::Settled { result, turn } => self.add((hashable(result), turn)),
            Progress::Timer { left } => self.add(left),
            Progress::Calendar(time) => self.add(time),
            Progress::Frames(state) => self.add(AsPacked(state)),
            Progress::Cue(SavedCue { members, left, memo }) => {
                self.add((members.len(), left, AsPacked(memo)));
                for Member { listener, standing } in members {
                    self.add((listener, discriminant(standing)));
                    if let Standing::Replied(reply) = standing {
                        self.add(AsPacked(reply));
                    }
                }
            }
            Progress::Loan(stage) => self.add(stage),
            Progress::Foreign | Progress::Strand => {}
        }
    }
}

fn hashable(result: &StepResult) -> impl Hash {
    result.as_ref().map(AsPacked).map_err(|error| serde_json::to_string(error).ok())
}

impl Hasher for Print {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        // The leading one tells how many bytes there were.
        self.write_u64(rest.iter().fold(1, |word, byte| word << 8 | u64::from(*byte)));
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
