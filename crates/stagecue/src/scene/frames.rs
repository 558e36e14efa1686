//! Work that runs once a frame and adds nothing to the journal until it ends.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Scene;
use super::order::Work;
use super::step::{Finish, Step, plain};
use crate::codec::{Encoded, decode, encode};
use crate::error::Result;
use crate::identity::{Identity, Kind, StepName};

/// Who brings the work to its end, which tells skip whether it may run frames ahead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mover {
    Scene,
    Game,
}

pub(crate) trait FrameWork<G> {
    /// Whether it is done. The step's result is then its state.
    fn frame(&mut self, game: &mut G, dt: Duration) -> bool;
    fn state(&self) -> Result<Encoded>;
    fn restore(&mut self, state: &Encoded) -> Result;
    fn mover(&self) -> Mover;
}

struct Frames<S, F> {
    state: S,
    frame: F,
    mover: Mover,
}

impl<G, S, F> FrameWork<G> for Frames<S, F>
where
    S: Serialize + DeserializeOwned,
    F: Fn(&mut G, &mut S, Duration) -> bool,
{
    fn frame(&mut self, game: &mut G, dt: Duration) -> bool {
        (self.frame)(game, &mut self.state, dt)
    }

    fn state(&self) -> Result<Encoded> {
        encode(&self.state)
    }

    fn restore(&mut self, state: &Encoded) -> Result {
        self.state = decode(state)?;
        Ok(())
    }

    fn mover(&self) -> Mover {
        self.mover
    }
}

/// # Frames
///
/// Per-frame work first runs in the tick after it is made. Its closure is `Fn`, because what a
/// closure remembers cannot be saved.
impl<G: 'static> Scene<G> {
    /// Calls `frame` with the game and the tick's `dt` until it returns `true`.
    ///
    /// Skip runs it many times in a tick, so it should bring about its own end. To wait for the
    /// rest of the game, use [`until`](Self::until).
    #[track_caller]
    pub fn each_frame(&self, frame: impl Fn(&mut G, Duration) -> bool + 'static) -> Step<()> {
        self.each_frame_with((), move |game, (), dt| frame(game, dt))
    }

    /// Like [`each_frame`](Self::each_frame), with state of its own that is saved. Gives the
    /// final state.
    #[track_caller]
    pub fn each_frame_with<S: Serialize + DeserializeOwned + 'static>(
        &self,
        state: S,
        frame: impl Fn(&mut G, &mut S, Duration) -> bool + 'static,
    ) -> Step<S> {
        let name = StepName::new(&Kind("each_frame", None), Identity::NONE);
        self.frames(name, Frames { state, frame, mover: Mover::Scene }, plain)
    }

    /// Checks `condition` once a frame until it holds. Skip waits for it, in real time.
    #[track_caller]
    pub fn until(&self, condition: impl Fn(&G) -> bool + 'static) -> Step<()> {
        let frame = move |game: &mut G, (): &mut (), _| condition(game);
        let work = Frames { state: (), frame, mover: Mover::Game };
        self.frames(StepName::new(&Kind("until", None), Identity::NONE), work, plain)
    }

    /// Calls `frame` with a fraction that rises evenly over `duration`. The last is exactly 1.
    #[track_caller]
    pub fn tween(&self, duration: Duration, frame: impl Fn(&mut G, f32) + 'static) -> Step<()> {
        let frame = move |game: &mut G, elapsed: &mut Duration, dt| {
            *elapsed = elapsed.saturating_add(dt);
            let done = *elapsed >= duration;
            frame(game, if done { 1.0 } else { elapsed.div_duration_f64(duration) as f32 });
            done
        };
        let work = Frames { state: Duration::ZERO, frame, mover: Mover::Scene };
        let name = StepName::new(&Kind("tween", None), Identity::content(&duration));
        self.frames(name, work, |result| plain::<Duration>(result).map(drop))
    }

    /// Waits for the next frame. Each call adds to the journal, so for a loop prefer
    /// [`each_frame`](Self::each_frame).
    #[track_caller]
    pub fn next_frame(&self) -> Step<()> {
        let work =
            Frames { state: (), frame: |_: &mut G, (): &mut (), _| true, mover: Mover::Scene };
        self.frames(StepName::new(&Kind("next_frame", None), Identity::NONE), work, plain)
    }

    #[track_caller]
    fn frames<T: 'static>(
        &self,
        name: StepName,
        work: impl FrameWork<G> + 'static,
        finish: Finish<T>,
    ) -> Step<T> {
        self.step(name, Work::Frames(Box::new(work)), finish)
    }
}
