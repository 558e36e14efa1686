//! Describing what is under test.

mod driver;
pub(crate) mod fault;
pub(crate) mod games;
pub(crate) mod plan;
pub(crate) mod script;
mod story;
pub(crate) mod test;
pub(crate) mod transcript;

use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Duration;

use serde::Serialize;
use stagecue::{
    Choice, Cue, Director, Line, Playable, Result, Save, SceneFn, Signal, States, Timestamp,
};
use stagecue_story::{Action, Variable};

use self::games::{Cloned, GameCopier, Rebuilt};
use crate::harness::plan::{Plan, UNNAMED};
use crate::harness::script::Script;
use crate::harness::transcript::Entry;
use crate::world::signals::Sample;

/// A scene that returns `T`, the game `G` that it starts from, and its listeners.
///
/// Build it in a function of your own, and use that to [`run`](Self::run) tests, for the checks, and
/// to [`explore`](Self::explore). Lines and choices need no listener.
#[must_use = "run it, check it or explore it"]
pub struct Harness<G = (), T = (), K = Cloned<G>> {
    pub(crate) game: K,
    pub(crate) plan: Plan<G>,
    output: PhantomData<fn() -> T>,
}

impl<G: 'static, T: 'static> Harness<G, T> {
    /// Tests a scene that takes no arguments. Transcripts call it `scene`.
    pub fn new<Shape>(game: G, scene: impl SceneFn<G, (), T, Shape> + Clone) -> Self
    where
        T: Serialize,
    {
        Self::with_setup(game, move |director| director.register(UNNAMED, scene.clone()))
    }

    /// Tests the scene that `setup` returns, such as `key.with(args)`, once it has registered
    /// whatever that needs. It is called for each new director.
    pub fn with_setup<P: Playable<T>>(
        game: G,
        setup: impl Fn(&mut Director<G>) -> Result<P> + 'static,
    ) -> Self {
        let plan = Plan {
            setup: Rc::new(move |director| {
                let scene = setup(director)?;
                Ok(director.play(scene)?.returning())
            }),
            save: None,
            roles: Vec::new(),
            signals: Vec::new(),
            rebuild: None,
            tick: Rc::new(|director, game, dt| match dt {
                Some(dt) => director.tick(dt, game),
                None => director.settle(game),
            }),
            systems: Vec::new(),
            invariants: Vec::new(),
            on_cue: None,
            story: None,
            sampled_actions: Rc::default(),
            calendar: None,
            seed: 0,
            tick_limit: 1_000_000,
            routes: 16,
            first_awaits: None,
        };
        let harness = Self { game: Cloned(game), plan, output: PhantomData };
        harness.handler::<Line>(Script::manual()).handler::<Choice>(Script::manual())
    }

    /// For a game that is not `Clone`, such as an engine's world. From now on every game comes from
    /// `make`. A copy is what `capture` gives, and is put back by making a new game and calling
    /// `restore` on it, as the game's own load would. The checks compare copies, and the explorer
    /// serialises them.
    pub fn rebuilt_by<S: Clone + 'static>(
        self,
        make: impl Fn() -> G + 'static,
        capture: impl Fn(&mut G) -> S + 'static,
        restore: impl Fn(&mut G, &S) + 'static,
    ) -> Harness<G, T, Rebuilt<G, S>> {
        let game =
            Rebuilt { make: Rc::new(make), capture: Rc::new(capture), restore: Rc::new(restore) };
        let copier = game.clone();
        let rebuild = move |game: &mut G| {
            let copy = copier.capture(game);
            copier.restore(game, &copy);
        };
        Harness {
            game,
            plan: Plan { rebuild: Some(Rc::new(rebuild)), ..self.plan },
            output: PhantomData,
        }
    }
}

impl<G: 'static, T: 'static, K> Harness<G, T, K> {
    /// Has `register` prepare each new director first, as with the other scenes that this one calls.
    pub fn register(mut self, register: impl Fn(&mut Director<G>) -> Result + 'static) -> Self {
        let rest = self.plan.setup;
        self.plan.setup = Rc::new(move |director| register(director).and_then(|()| rest(director)));
        self
    }

    /// Goes on from `save` in place of the scene's start, as for a player who saved before a patch.
    /// Give the harness the game that was saved with it, and use [`with_setup`](Self::with_setup) to
    /// register the scene under the name that the save has.
    ///
    /// The run under test is the save's oldest run of the scene, or for a story with none, its
    /// oldest run. The cues that were open wait again, and are not in the transcript. If the save is
    /// refused, so is every test.
    pub fn resuming(mut self, save: Save) -> Self {
        self.plan.save = Some(save);
        self
    }

    /// Sets the handler of `C`, in place of any earlier one.
    pub fn handler<C: Cue>(self, script: Script<C, G>) -> Self {
        let mut harness = self.without_handler::<C>();
        harness.plan.roles.push(Rc::new(script.cast(None)));
        harness
    }

    /// Takes away the handler of `C`, for a game that [has its own](Self::ticked_by).
    pub fn without_handler<C: Cue>(mut self) -> Self {
        self.plan.roles.retain(|role| role.cue != C::NAME || role.participant.is_some());
        if C::NAME == Action::NAME {
            self.plan.sampled_actions = Rc::default();
        }
        self
    }

    /// Adds one of the listeners that a join-N of `C` waits for.
    pub fn participant<C: Cue>(mut self, name: &str, script: Script<C, G>) -> Self {
        self.plan.roles.push(Rc::new(script.cast(Some(name))));
        self
    }

    /// Lists values that the game may send as the signal `S`. The explorer tries each wherever a scene
    /// awaits one, and the checks send them in turn: when nothing else can move, and on some routes at once.
    pub fn signals<S: Signal + Clone>(mut self, samples: impl IntoIterator<Item = S>) -> Self {
        self.plan.signals.extend(samples.into_iter().map(Sample::of));
        self
    }

    /// Runs `system` after every frame, for the part of the game that a scene relies on, such as
    /// resolving an arbiter. Time then passes frame by frame instead of jumping.
    pub fn system(mut self, system: impl Fn(&mut G, Duration) + 'static) -> Self {
        self.plan.systems.push(Rc::new(system));
        self
    }

    /// For an engine that ticks the director itself: `tick` runs one whole frame of the given length,
    /// or with none only settles. Time then passes frame by frame, and listeners that it connects may
    /// take some frames to answer.
    pub fn ticked_by(
        mut self,
        tick: impl Fn(&mut Director<G>, &mut G, Option<Duration>) + 'static,
    ) -> Self {
        self.plan.tick = Rc::new(tick);
        self.system(|_, _| {})
    }

    /// Requires that `holds` is true after every tick, in tests, checks and exploration alike.
    pub fn invariant(mut self, name: &str, holds: impl Fn(&G, &States) -> bool + 'static) -> Self {
        self.plan.invariants.push((name.to_owned(), Rc::new(holds)));
        self
    }

    /// Calls `note` as each cue comes, with its index in the transcript, its entry, and a way to
    /// list the story's variables as they then are. A translation may choose by those.
    pub fn on_cue(
        mut self,
        note: impl Fn(usize, &Entry, &dyn Fn() -> Vec<Variable>) + 'static,
    ) -> Self {
        self.plan.on_cue = Some(Rc::new(note));
        self
    }

    /// Starts the calendar at `start`, and moves it with game time. Without this it starts at zero,
    /// and moves only while something waits for it.
    pub fn calendar(mut self, start: Timestamp) -> Self {
        self.plan.calendar = Some(start);
        self
    }

    /// Seeds random draws, the routes of the checks and the explorer's samples. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = seed;
        self
    }

    /// How many ticks a test, or one route of a check, may take before it fails as endless. The
    /// default is 1,000,000, which is over four hours of frames.
    pub fn tick_limit(mut self, ticks: u64) -> Self {
        self.plan.tick_limit = ticks;
        self
    }

    /// How many ways through the scene each check takes. The default is 16, and the least is 1.
    pub fn routes(mut self, routes: u64) -> Self {
        self.plan.routes = routes.max(1);
        self
    }

    /// Has the checks for saving and cancelling stop after this many awaits, for a scene that is
    /// meant never to end.
    pub fn first_awaits(mut self, awaits: usize) -> Self {
        self.plan.first_awaits = Some(awaits);
        self
    }
}

impl<G, T, K: fmt::Debug> fmt::Debug for Harness<G, T, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").field("game", &self.game).finish_non_exhaustive()
    }
}
