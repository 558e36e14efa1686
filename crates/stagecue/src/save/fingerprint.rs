//! Telling whether two saves stand at the same point of a story, however they came there.

use std::hash::{DefaultHasher, Hasher};

use serde::Serialize;

use super::Save;
use super::format::{Phase, SavedDirector, SavedRun, SavedStep};
use crate::codec::encode;
use crate::dialogue::{Backlog, ReadLines};
use crate::error::{Error, Result};
use crate::state::State;

impl Save {
    /// A hash of this save and of `game` that leaves out how they came about, so that a tool can
    /// tell when a story has come back to where it has been.
    ///
    /// It leaves out both clocks, the random generators, the ids of runs, the backlog and the read
    /// lines. Journals, deadlines and the time left on timers count. Do not store it: it may differ
    /// between builds.
    ///
    /// # Errors
    ///
    /// If `game` fails to serialise.
    pub fn fingerprint(&self, game: &impl Serialize) -> Result<u128> {
        let SavedDirector { runs, lasting, states, .. } = &*self.0;
        let order = Order::of(runs);
        let runs: Vec<_> = runs.iter().map(|run| order.essence(run)).collect();
        let history = [Backlog::NAME, ReadLines::NAME];
        let states: Vec<_> =
            states.iter().filter(|(name, _)| !history.contains(&&***name)).collect();
        let essence = (runs, lasting, states, encode(game)?);
        let bytes = serde_json::to_vec(&essence).map_err(Error::failed)?;
        let half = |salt| {
            let mut hasher = DefaultHasher::new();
            hasher.write_u8(salt);
            hasher.write(&bytes);
            u128::from(hasher.finish())
        };
        Ok(half(0) << 64 | half(1))
    }
}

/// The serials in use, sorted. Only their order has any effect.
struct Order(Vec<u64>);

impl Order {
    fn of(runs: &[SavedRun]) -> Self {
        let steps = runs.iter().flat_map(|run| &run.strands).flat_map(|strand| &strand.open);
        let arrivals = runs.iter().filter_map(|run| match run.phase {
            Phase::Scheduled { serial, .. } | Phase::Queued { serial, .. } => Some(serial),
            Phase::Running => None,
        });
        let mut serials: Vec<_> = steps.map(|step| step.serial).chain(arrivals).collect();
        serials.sort_unstable();
        Self(serials)
    }

    fn rank(&self, serial: u64) -> u64 {
        self.0.partition_point(|other| *other < serial) as u64
    }

    fn essence<'a>(&self, run: &'a SavedRun) -> impl Serialize + use<'a> {
        // Spelled out, so that a new field has to be thought about here.
        let SavedRun { id: _, dice: _, scene, stage, phase, args, priority, wishes, strands } = run;
        let mut phase = *phase;
        if let Phase::Scheduled { serial, .. } | Phase::Queued { serial, .. } = &mut phase {
            *serial = self.rank(*serial);
        }
        let step = |SavedStep { serial, address, since: _, progress }: &'a SavedStep| {
            (self.rank(*serial), address, progress)
        };
        let strands = strands.iter().map(|strand| {
            let parent = strand.parent.map(|serial| self.rank(serial));
            (parent, strand.version, &strand.memory, Vec::from_iter(strand.open.iter().map(step)))
        });
        (scene, stage, phase, args, priority, wishes, Vec::from_iter(strands))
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
