//! Playing scenes, ticking, and looking on.

use std::time::Duration;

use super::host::Director;
use crate::base::error::Result;
use crate::base::ids::{RunId, Stage};
use crate::base::timestamp::Timestamp;
use crate::codec::{Encoded, encode};
use crate::cue::traits::{Cue, Signal};
use crate::inspect::report::{Inspection, Upcoming};
use crate::run::handle::Run;
use crate::run::play::Playable;
use crate::state::slots::States;

/// # Playing
impl<G: 'static> Director<G> {
    /// Starts a scene in the next tick. Pass its key, `key.with(args)`, or any other [`Play`](crate::Play).
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Busy`](crate::ErrorKind) if the stage is taken, which disturbs nothing. Also
    /// if the scene is not registered or its arguments do not fit.
    pub fn play<T>(&mut self, scene: impl Playable<T>) -> Result<Run<T>> {
        Ok(Run::new(&self.engine.play(scene.into_play().into_request()?, None)?))
    }

    /// Runs one frame of `dt` game time. To slow or stop game time, pass a smaller `dt` or zero.
    ///
    /// In order, it:
    ///
    /// 1. takes in replies and signals, then cancels, pauses and skips as handles have asked;
    /// 2. runs per-frame work in the order in which it began, then notes the timers that are due;
    /// 3. gives scenes those results one at a time, then starts the scenes whose stage is free;
    /// 4. fires what is due on the calendar, in timestamp order;
    /// 5. runs ahead for the runs that are being skipped.
    pub fn tick(&mut self, dt: Duration, game: &mut G) {
        self.engine.tick(Some(dt), game);
    }

    /// A [`tick`](Self::tick) without step 2: scenes react, but no frame or time passes.
    pub fn settle(&mut self, game: &mut G) {
        self.engine.tick(None, game);
    }

    /// Tells scenes that something has happened in the game. Those that [await](crate::Scene::signal)
    /// it get it in the next tick or settle, after which it is forgotten.
    ///
    /// # Errors
    ///
    /// If it fails to serialise.
    pub fn signal<S: Signal>(&mut self, signal: S) -> Result {
        let signal = encode(&signal).and_then(Encoded::readable_as::<S>);
        let signal =
            signal.map_err(|error| error.about(format_args!("the signal `{}`", S::NAME)))?;
        self.engine.parts.signals.send(S::NAME.into(), signal);
        Ok(())
    }

    /// Forgets the lasting `C` in `slot`, as [`Scene::clear_slot`](crate::Scene::clear_slot) does.
    pub fn clear_slot<C: Cue>(&mut self, slot: &str) {
        self.engine.parts.post.clear_slot(C::NAME, slot);
    }

    /// Sets the calendar clock, which is apart from game time. It may jump either way, and nothing
    /// fires twice. It begins at zero, and a load puts it back to the saved time, so set
    /// it again after that.
    pub fn set_calendar(&mut self, now: Timestamp) {
        self.engine.parts.clocks.calendar.set(now);
    }

    /// The run with this id, unless it has ended.
    pub fn run(&self, id: RunId) -> Option<Run> {
        self.engine.parts.roll.get(id).map(Run::new)
    }

    /// Every run that is running, queued or scheduled, oldest first.
    pub fn runs(&self) -> Vec<Run> {
        self.engine.parts.roll.iter().map(Run::new).collect()
    }

    /// The runs of one stage: the running one, the queue in order, then those that are scheduled.
    pub fn runs_on(&self, stage: impl Into<Stage>) -> Vec<Run> {
        self.engine.parts.stages.runs_on(&stage.into()).map(Run::new).collect()
    }

    /// Game time: the sum of every tick's `dt`. It is saved.
    pub fn time(&self) -> Duration {
        self.engine.parts.clocks.now().duration()
    }

    /// The [`State`](crate::State) slots, among them the [`Backlog`](crate::Backlog).
    pub fn states(&self) -> &States {
        &self.engine.parts.states
    }

    /// The [`State`](crate::State) slots, to change them.
    pub fn states_mut(&mut self) -> &mut States {
        &mut self.engine.parts.states
    }

    /// What each run is waiting for, since when and from which listener, and why the latest
    /// failed runs did.
    pub fn inspect(&self) -> Inspection {
        self.engine.inspect()
    }

    /// When it next has something to do.
    pub fn upcoming(&self) -> Upcoming {
        self.engine.upcoming()
    }
}
