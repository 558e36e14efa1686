//! Work that runs once a frame until it is done.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::contract::{Game, Reach, Verdict, WAITING, Wait, misfit};
use crate::base::error::Result;
use crate::base::time::Mark;
use crate::codec::{Encoded, decode, encode};
use crate::engine::parts::clocks::Alarm;
use crate::engine::parts::queue::Release;
use crate::engine::parts::track::Nature;
use crate::save::format::Progress;

/// It brings about its own end. Its result is its state.
pub(crate) struct Frames<S, F> {
    pub(crate) state: S,
    pub(crate) frame: F,
}

impl<S, F> Wait for Frames<S, F>
where
    S: Serialize + DeserializeOwned,
    F: Fn(Game<'_>, &mut S, Duration) -> bool,
{
    fn nature(&self) -> Nature {
        Nature::Time
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        reach.alarm.set(Alarm::EveryFrame);
        WAITING
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        encode(&self.state)?.readable_as::<S>().map(Progress::Frames)
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        self.state = decode(restored(saved, reach)?)?;
        Ok(())
    }

    fn frame(&mut self, game: Game<'_>, dt: Duration) -> Result<bool> {
        Ok((self.frame)(game, &mut self.state, dt))
    }

    fn ring(&mut self, _: &mut Reach<'_>) -> Verdict {
        encode(&self.state).map(Some)
    }
}

/// It looks for something that the rest of the game brings about. Its result is what it finds.
pub(crate) struct Until<F> {
    look: F,
    nature: Nature,
    found: Encoded,
}

impl<T: Serialize, F: Fn(Game<'_>) -> Option<T>> Until<F> {
    pub(crate) fn new(nature: Nature, look: F) -> Self {
        Self { look, nature, found: Encoded::Null }
    }
}

impl<T: Serialize, F: Fn(Game<'_>) -> Option<T>> Wait for Until<F> {
    fn nature(&self) -> Nature {
        self.nature
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        reach.alarm.set(Alarm::EveryFrame);
        WAITING
    }

    fn save(&self, deadline: Option<Mark>) -> Result<Progress> {
        NextFrame.save(deadline)
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        restored(saved, reach).map(drop)
    }

    fn frame(&mut self, game: Game<'_>, _: Duration) -> Result<bool> {
        let Some(found) = (self.look)(game) else { return Ok(false) };
        self.found = encode(&found)?;
        Ok(true)
    }

    fn ring(&mut self, reach: &mut Reach<'_>) -> Verdict {
        // What it watches over must not take another step, even on a reply from the same frame.
        if self.nature == Nature::Watch {
            reach.release = Release::First;
        }
        Ok(Some(std::mem::take(&mut self.found)))
    }
}

/// It has no size, so it takes no allocation.
pub(crate) struct NextFrame;

impl Wait for NextFrame {
    fn nature(&self) -> Nature {
        Nature::Time
    }

    fn begin(&mut self, reach: &mut Reach<'_>, _: Game<'_>) -> Verdict {
        reach.alarm.set(Alarm::NextFrame);
        WAITING
    }

    fn save(&self, _: Option<Mark>) -> Result<Progress> {
        Ok(Progress::Frames(Encoded::Null))
    }

    fn restore(&mut self, saved: &Progress, reach: &mut Reach<'_>) -> Result {
        restored(saved, reach).map(|_| reach.alarm.set(Alarm::NextFrame))
    }
}

fn restored<'a>(saved: &'a Progress, reach: &mut Reach<'_>) -> Result<&'a Encoded> {
    reach.alarm.set(Alarm::EveryFrame);
    if let Progress::Frames(state) = saved { Ok(state) } else { Err(misfit()) }
}
