//! The director, and how a game sets it up.

use std::convert::identity;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::scene_fn::{SceneFn, erase};
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::base::shared::Name;
use crate::codec::decode;
use crate::cue::mailbox::Listener;
use crate::cue::request::{Notice, Request};
use crate::cue::subscription::Subscription;
use crate::cue::traits::Cue;
use crate::dialogue::backlog::Backlog;
use crate::dialogue::read::ReadLines;
use crate::engine::core::Engine;
use crate::engine::registry::Registered;
use crate::inspect::trace::StepTrace;
use crate::run::handle::Run;
use crate::run::play::SceneKey;
use crate::save::format::SavedDirector;
use crate::scene::handle::typed;
use crate::state::dice::{Draw, Rig};
use crate::state::slots::{State, States};

/// Registers scenes, connects listeners, plays, ticks, saves and loads. `G` is the game's type.
///
/// Keep it beside the game, not inside it, as each tick borrows both. Dropping it withdraws every
/// request but runs no cleanup, since it has no game to run that on. What has been told can still
/// be read.
pub struct Director<G = ()> {
    pub(super) engine: Box<Engine>,
    game: PhantomData<fn(&mut G)>,
}

/// Apart from the game's type, so that it is not compiled again in each game.
fn new_engine(seed: u64) -> Box<Engine> {
    let states = States::new().with::<Backlog>().with::<ReadLines>();
    Box::new(Engine::new(&SavedDirector::new_game(seed), states, Limits::default(), Rig::default()))
}

/// # Setting up
impl<G: 'static> Director<G> {
    /// A director whose random draws are the same every time.
    pub fn new() -> Self {
        Self::with_seed(0)
    }

    /// A director whose random draws follow from `seed`.
    pub fn with_seed(seed: u64) -> Self {
        Self { engine: new_engine(seed), game: PhantomData }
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
        let (name, check) = (Name::from(name), |args: &_| decode::<A>(args).map(drop));
        let scene = Registered { name: name.clone(), version, check, start: erase(scene) };
        self.engine.registry.register(scene).map(|()| SceneKey::new(name))
    }

    /// Adds a [`State`] slot, unless it is there already.
    ///
    /// # Errors
    ///
    /// If another type has its name, or a save that is already loaded holds something else in it.
    pub fn register_state<S: State>(&mut self) -> Result {
        self.engine.parts.states.register::<S>()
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
        self.engine.parts.rig = Rig(Some(Arc::new(decide)));
    }

    /// Has skip call `systems` before each of its virtual frames, with that frame's length. Run
    /// there what a scene's outcome depends on, such as physics, so that a skipped scene leaves the
    /// game as a watched one does.
    ///
    /// Skip then takes every frame in turn, where it would jump to the end of a wait. Two runs that
    /// are skipped at once each have frames of their own.
    pub fn on_virtual_frame(&mut self, mut systems: impl FnMut(&mut G, Duration) + 'static) {
        self.engine.virtual_frame = Some(Box::new(move |game, dt| systems(typed(game), dt)));
    }

    /// Has skip call `refresh` wherever a frame would have ended: before it passes a line or another
    /// cue, and before a virtual frame. Work out there what the game derives once a frame, such as
    /// positions in a hierarchy. Skip still jumps to the end of a wait.
    pub fn on_skip_step(&mut self, mut refresh: impl FnMut(&mut G) + 'static) {
        self.engine.skip_step = Some(Box::new(move |game| refresh(typed(game))));
    }

    /// Calls `hook` as each step begins and ends, for a log or a debugger. A replay is not traced.
    ///
    /// With the `tracing` feature there is also a span for each run and each step.
    pub fn on_step(&mut self, hook: impl FnMut(&StepTrace<'_>) + 'static) {
        self.engine.tracer.hook = Some(Box::new(hook));
    }

    /// The bounds on its work and memory, to change them.
    pub fn limits_mut(&mut self) -> &mut Limits {
        &mut self.engine.parts.limits
    }
}

impl<G: 'static> Default for Director<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G: 'static> fmt::Debug for Director<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = Vec::from_iter(self.engine.parts.roll.iter().map(Run::<()>::new));
        f.debug_struct("Director").field("runs", &runs).finish_non_exhaustive()
    }
}
