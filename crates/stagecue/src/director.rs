//! The object that a game owns and ticks.

use std::convert::identity;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cue::Cue;
use crate::cue::mailbox::Listener;
use crate::cue::request::{Notice, Request};
use crate::cue::subscription::Subscription;
use crate::dialogue::{Backlog, ReadLines};
use crate::dice::{Dice, Draw, Rig};
use crate::engine::Engine;
use crate::engine::load::{Misfit, OnMismatch};
use crate::error::Result;
use crate::ids::{RunId, Stage};
use crate::inspect::{Inspection, Upcoming};
use crate::limits::Limits;
use crate::play::{Playable, SceneKey};
use crate::registry::{Registry, SceneFn};
use crate::run::Run;
use crate::save::Save;
use crate::save::format::SavedDirector;
use crate::state::{State, States};
use crate::timestamp::Timestamp;

/// Registers scenes, connects listeners, plays, ticks, saves and loads. `G` is the game's type.
///
/// Keep it beside the game, not inside it, as each tick borrows both. Dropping it withdraws every
/// cue but runs no cleanup, since it has no game to run that on.
pub struct Director<G = ()> {
    engine: Engine<G>,
}

/// # Setting up
impl<G: 'static> Director<G> {
    /// A director whose random draws are the same every time.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// A director whose random draws follow from `seed`.
    pub fn with_seed(seed: u64) -> Self {
        let states = States::new().with::<Backlog>().with::<ReadLines>();
        Self { engine: Engine::new(Registry::new(), Limits::default(), states, Dice::new(seed)) }
    }

    /// Makes a scene known by `name`, which saves use, so keep it for good. Its version is 1.
    ///
    /// A load must be able to make its argument again, so that owns its data: a `String`, not a
    /// `&str`. Otherwise the compiler says that `Deserialize` is "not general enough".
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Taken`](crate::ErrorKind) if the name is in use.
    pub fn register<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &mut self,
        name: &str,
        scene: impl SceneFn<G, A, T, Shape>,
    ) -> Result<SceneKey<A, T>> {
        self.register_versioned(name, 1, scene)
    }

    /// Like [`register`](Self::register), for a patched scene. See
    /// [`Scene::version`](crate::Scene::version).
    ///
    /// # Errors
    ///
    /// As for `register`.
    pub fn register_versioned<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &mut self,
        name: &str,
        version: u32,
        scene: impl SceneFn<G, A, T, Shape>,
    ) -> Result<SceneKey<A, T>> {
        self.engine.registry.register(name, version, scene)
    }

    /// Adds a [`State`] slot, unless it is there already.
    ///
    /// # Errors
    ///
    /// If another type has its name, or a save that is already loaded holds something else in it.
    pub fn register_state<S: State>(&mut self) -> Result {
        self.engine.states.register::<S>()
    }

    /// Connects the handler of `C`: the one listener that answers [`ask`](crate::Scene::ask).
    ///
    /// # Errors
    ///
    /// As for [`connect`](Self::connect).
    pub fn listen<C: Cue>(&mut self) -> Result<Listener<Request<C>>> {
        self.connect(Subscription::new(&format!("{} handler", C::NAME)).handle(identity))
    }

    /// Connects one of the listeners that [`ask_all`](crate::Scene::ask_all) waits for. A save
    /// knows it by `name`.
    ///
    /// # Errors
    ///
    /// As for [`connect`](Self::connect).
    pub fn participate<C: Cue>(&mut self, name: &str) -> Result<Listener<Request<C>>> {
        self.connect(Subscription::new(name).participate(identity))
    }

    /// Connects a listener that sees every `C` and never holds a scene up.
    ///
    /// # Errors
    ///
    /// As for [`connect`](Self::connect).
    pub fn observe<C: Cue>(&mut self) -> Result<Listener<Notice<C>>> {
        self.connect(Subscription::new(&format!("{} observer", C::NAME)).observe(identity))
    }

    /// Connects a listener for several types of cue, or for one stage. It stays across loads.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Taken`](crate::ErrorKind) if a cue already has a handler, a participant of the
    /// same name, or another type with its name. A mismatch if a lasting cue from a loaded save
    /// does not fit its type.
    pub fn connect<M: 'static>(&mut self, subscription: Subscription<M>) -> Result<Listener<M>> {
        self.engine.connect(subscription)
    }

    /// Has `decide` give the outcome of every random draw, for a test, a replay or a debug menu.
    ///
    /// An outcome past [`Draw::last`] counts as that. The generator moves on as it would have, and
    /// the rig stays across loads.
    pub fn rig_dice(&mut self, decide: impl Fn(Draw) -> u64 + Send + Sync + 'static) {
        self.engine.rig = Rig(Some(Arc::new(decide)));
    }

    /// The bounds on its work and memory, to change them.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.engine.limits
    }
}

/// # Playing
impl<G: 'static> Director<G> {
    /// Starts a scene in the next tick. Pass its key, `key.with(args)`, or any other [`Play`](crate::Play).
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Busy`](crate::ErrorKind) if the stage is taken, which disturbs nothing. Also
    /// if the scene is not registered or its arguments do not fit.
    pub fn play<T>(&mut self, scene: impl Playable<T>) -> Result<Run<T>> {
        Ok(Run::new(&self.engine.play(scene.into_play().into_request()?)?))
    }

    /// Runs one frame of `dt` game time. To slow or stop game time, pass a smaller `dt` or zero.
    ///
    /// In order, it:
    ///
    /// 1. takes in replies, then cancels, pauses and skips as handles have asked;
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

    /// Sets the calendar clock, which is apart from game time. It may jump either way, and nothing
    /// fires twice. Until it is set, it reads as in the loaded save, or else zero.
    pub fn set_calendar(&mut self, now: Timestamp) {
        self.engine.host_calendar = Some(now);
    }

    /// The run with this id, unless it has ended.
    pub fn run(&self, id: RunId) -> Option<Run> {
        self.engine.cell(id).map(Run::new)
    }

    /// Every run that is running, queued or scheduled, oldest first.
    pub fn runs(&self) -> Vec<Run> {
        self.engine.cells().map(Run::new).collect()
    }

    /// The runs of one stage: the running one, the queue in order, then those that are scheduled.
    pub fn runs_on(&self, stage: impl Into<Stage>) -> Vec<Run> {
        self.engine.cells_on(&stage.into()).map(Run::new).collect()
    }

    /// Game time: the sum of every tick's `dt`. It is saved.
    pub fn time(&self) -> Duration {
        self.engine.time()
    }

    /// The [`State`] slots, among them the [`Backlog`].
    pub fn states(&self) -> &States {
        &self.engine.states
    }

    /// The [`State`] slots, to change them.
    pub fn states_mut(&mut self) -> &mut States {
        &mut self.engine.states
    }

    /// What each run is waiting for, since when, and from which listener.
    pub fn inspect(&self) -> Inspection {
        self.engine.inspect()
    }

    /// When it next has something to do.
    pub fn upcoming(&self) -> Upcoming {
        self.engine.upcoming()
    }
}

/// # Saving
impl<G: 'static> Director<G> {
    /// Saves everything that the director owns. Save the game at the same moment.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::ForeignAwait`](crate::ErrorKind) if a run awaits something that is not a step,
    /// or an error from encoding some state. Either names the scene, and no run is harmed.
    pub fn save(&mut self) -> Result<Save> {
        Ok(Save(Arc::new(self.engine.save()?)))
    }

    /// Replaces every run with those in `save`, and gives their handles. Restore the game too.
    ///
    /// Register the scenes and state slots first. Listeners stay connected: they get
    /// [`Event::Loaded`](crate::Event), the lasting cues, and the cues that were open. The old runs
    /// end as cancelled, without their cleanup.
    ///
    /// # Errors
    ///
    /// If the save is damaged or no longer fits the scenes. The director is then as it was.
    pub fn load(&mut self, save: &Save) -> Result<Vec<Run>> {
        self.load_with(save, OnMismatch::Refuse)?;
        Ok(self.runs())
    }

    /// Like [`load`](Self::load), but can restart or drop the runs that no longer fit, and tells
    /// which those were. Get the handles from [`runs`](Self::runs).
    ///
    /// # Errors
    ///
    /// As for `load`, except for what `on_mismatch` forgives.
    pub fn load_with(&mut self, save: &Save, on_mismatch: OnMismatch) -> Result<Vec<Misfit>> {
        self.engine.load(&save.0, on_mismatch)
    }

    /// Begins a new game, as if an empty save were loaded: no runs, no backlog, fresh state slots.
    ///
    /// # Errors
    ///
    /// Only if a slot's [`State::loaded`] refuses.
    pub fn reset(&mut self, seed: u64) -> Result {
        self.engine.load(&SavedDirector::new_game(seed), OnMismatch::Refuse).map(drop)
    }
}

impl<G: 'static> Default for Director<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: 'static> fmt::Debug for Director<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Director").field("runs", &self.runs()).finish_non_exhaustive()
    }
}
