//! What the async body of a test can expect, and look at.

use std::cell::{Ref, RefMut};
use std::fmt;
use std::marker::PhantomData;
use std::rc::Rc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use stagecue::{Choice, Cue, Director, Line, Notice, Outcome, Run, Signal};

use crate::harness::Harness;
use crate::harness::driver::{Driver, Unmet};
use crate::harness::fault::Fault;
use crate::harness::games::GameSource;
use crate::harness::script::answer;
use crate::harness::transcript::Transcript;
use crate::world::signals::Sample;
use crate::world::trace::Trace;
use crate::world::{Open, World};

/// What the body of a test works with. See [`Harness::run`].
///
/// Time passes only while the body awaits, and only as far as it must. An expectation fails at once
/// if some other cue waits for the test.
pub struct Test<G = (), T = ()> {
    driver: Rc<Driver<G>>,
    output: PhantomData<fn() -> T>,
}

impl<G: 'static, T: 'static, K: GameSource<G>> Harness<G, T, K> {
    /// Plays the scene against an async `body`, in virtual time, and gives what that returns.
    ///
    /// # Panics
    ///
    /// With the transcript so far, if the body panics, an expectation or invariant fails, the body
    /// awaits when nothing can move, or the scene has failed without the body asking for its
    /// [outcome](Test::outcome).
    #[track_caller]
    pub fn run<R: 'static>(self, body: impl AsyncFnOnce(Test<G, T>) -> R + 'static) -> R {
        let ran =
            World::new(self.plan, self.game.into_game()).map_err(Fault::from).and_then(|world| {
                let driver = Driver::new(world);
                let test = Test { driver: driver.clone(), output: PhantomData };
                driver.drive(async move { body(test).await })
            });
        match ran {
            Ok(output) => output,
            Err(fault) => panic!("{fault}"),
        }
    }
}

impl<G: 'static> World<G> {
    /// The first cue that waits for the test and `fits`, or `None` if one may yet come.
    fn find(&self, fits: impl Fn(&Open<G>) -> bool) -> Result<Option<usize>, Unmet> {
        let mut waiting = self.open.iter().enumerate().filter(|(_, open)| open.role.is_manual());
        if let Some((index, _)) = waiting.clone().find(|(_, open)| fits(open)) {
            return Ok(Some(index));
        }
        match (waiting.next(), &self.outcome) {
            (Some((_, other)), _) => Err(format!("got `{}`", other.request.entry())),
            (None, Some(Outcome::Failed(error))) => Err(format!("the scene failed: {error}")),
            (None, Some(_)) if self.director.runs().is_empty() => Err("the scene has ended".into()),
            (None, _) => Ok(None),
        }
    }

    fn outcome_as<T: DeserializeOwned>(&self) -> Result<Option<Outcome<T>>, Unmet> {
        if self.outcome.is_some() {
            return Ok(self.run.returning().outcome());
        }
        let own = |open: &&Open<G>| open.request.run() == Some(self.run.id());
        match self.open.iter().filter(own).find(|open| open.role.is_manual()) {
            Some(open) => Err(format!("got `{}`", open.request.entry())),
            None => Ok(None),
        }
    }
}

/// # Expectations
impl<G: 'static, T: 'static> Test<G, T> {
    /// Awaits the line that prints as `expected`, such as `"Hero: A key!"`, and dismisses it.
    #[track_caller]
    pub fn line(&self, expected: &str) -> impl Future<Output = ()> + use<G, T> {
        let expected = expected.to_owned();
        self.expect(format!("the line `{expected}`"), None, move |world| {
            let fits = |open: &Open<G>| {
                open.request.of::<Line>().is_some_and(|line| line.cue().to_string() == expected)
            };
            Ok(world.find(fits)?.map(|index| world.respond(index, 0)))
        })
    }

    /// Dismisses lines until another kind of cue waits for the test, or the scene ends.
    #[track_caller]
    pub fn lines(&self) -> impl Future<Output = ()> + use<G, T> {
        self.expect("lines and then something else".to_owned(), None, |world| {
            while let Ok(Some(index)) = world.find(|open| open.request.of::<Line>().is_some()) {
                world.respond(index, 0);
                world.catch_up().map_err(|halt| halt.to_string())?;
            }
            let asked = world.open.iter().any(|open| open.role.is_manual());
            Ok((asked || world.outcome.is_some()).then_some(()))
        })
    }

    /// Awaits a choice in which just these keys can be picked, in this order, and leaves it open.
    #[track_caller]
    pub fn choice(&self, keys: &[&str]) -> impl Future<Output = ()> + use<G, T> {
        let keys: Vec<_> = keys.iter().map(|&key| key.to_owned()).collect();
        self.at_choice(format!("a choice of {keys:?}"), move |_, _, offered| offered == keys)
    }

    /// Awaits a choice, and picks the option with this key.
    #[track_caller]
    pub fn pick(&self, key: &str) -> impl Future<Output = ()> + use<G, T> {
        let key = key.to_owned();
        self.at_choice(format!("to pick {key:?}"), move |world, index, offered| {
            let reply = offered.iter().position(|offered| *offered == key);
            reply.map(|reply| world.respond(index, reply)).is_some()
        })
    }

    /// Awaits a line, a choice or a [manual](crate::Script::manual) cue, and leaves it open.
    #[track_caller]
    pub fn peek<C: Cue>(&self) -> impl Future<Output = Notice<C>> + use<G, T, C> {
        self.expect(format!("the cue `{}`", C::NAME), None, |world| {
            let index = world.find(|open| open.request.of::<C>().is_some())?;
            Ok(index.and_then(|index| Some(Notice::clone(world.open[index].request.of::<C>()?))))
        })
    }

    /// Awaits a [manual](crate::Script::manual) cue, answers it as its handler, and gives the cue.
    #[track_caller]
    pub fn answer<C: Cue>(
        &self,
        reply: C::Reply,
    ) -> impl Future<Output = Notice<C>> + use<G, T, C> {
        self.answer_for(format!("the cue `{}`", C::NAME), None, reply)
    }

    /// Like [`answer`](Self::answer), as one participant of a join-N.
    #[track_caller]
    pub fn answer_as<C: Cue>(
        &self,
        participant: &str,
        reply: C::Reply,
    ) -> impl Future<Output = Notice<C>> + use<G, T, C> {
        let what = format!("the cue `{}` for `{participant}`", C::NAME);
        self.answer_for(what, Some(participant.to_owned()), reply)
    }

    /// Awaits a scene that waits for the signal `S`, and sends it this one.
    #[track_caller]
    pub fn signal<S: Signal + Clone>(&self, signal: S) -> impl Future<Output = ()> + use<G, T, S> {
        let sample = Sample::of(signal);
        self.expect(format!("a wait for the signal `{}`", S::NAME), None, move |world| {
            if !world.awaited_signals().contains(&S::NAME) {
                return world.find(|_| false).map(|_| None);
            }
            world.send(&sample).map(Some).map_err(|halt| halt.to_string())
        })
    }

    /// Lets exactly this much game time pass. Cues that wait for the test stay open, or time out.
    #[track_caller]
    pub fn wait(&self, duration: Duration) -> impl Future<Output = ()> + use<G, T> {
        let deadline = self.director().time().saturating_add(duration);
        self.expect(format!("{duration:?} to pass"), Some(deadline), move |world| {
            Ok((world.director.time() >= deadline).then_some(()))
        })
    }

    /// Awaits the end of the scene, and gives what it returned.
    #[track_caller]
    pub fn end(&self) -> impl Future<Output = T> + use<G, T>
    where
        T: DeserializeOwned,
    {
        self.expect("the scene to finish".to_owned(), None, |world| match world.outcome_as()? {
            Some(Outcome::Finished(output)) => Ok(Some(output)),
            Some(Outcome::Failed(error)) => Err(format!("it failed: {error}")),
            Some(Outcome::Cancelled) => Err("it was cancelled".to_owned()),
            None => Ok(None),
        })
    }

    /// Like [`end`](Self::end), for a scene that may fail or be cancelled.
    #[track_caller]
    pub fn outcome(&self) -> impl Future<Output = Outcome<T>> + use<G, T>
    where
        T: DeserializeOwned,
    {
        self.driver.outcome_seen.set(true);
        self.expect("the scene to end".to_owned(), None, |world| world.outcome_as())
    }

    /// Plays a [`Trace`] from the explorer, such as `"2,1,t"`. It must be the test's first await.
    #[track_caller]
    pub fn follow(&self, trace: &str) -> impl Future<Output = ()> + use<G, T> {
        let parsed = trace.parse::<Trace>().map_err(|fault| fault.to_string());
        let followed = parsed.and_then(|trace| match self.driver.world.borrow_mut() {
            world if world.ticks > 0 => Err("the scene has already begun".to_owned()),
            mut world => world.follow(&trace).map_err(|stray| stray.to_string()),
        });
        self.expect(format!("to follow `{trace}`"), None, move |_| followed.clone().map(Some))
    }

    /// Saves, and goes on in a new director that has loaded the save, and in a game that is
    /// [rebuilt](Harness::rebuilt_by) if the harness knows how.
    #[track_caller]
    pub fn reload(&self) -> impl Future<Output = ()> + use<G, T> {
        self.expect("to save and load".to_owned(), None, |world| {
            let rebuild = world.plan.rebuild.clone();
            world
                .reload(|game| rebuild.iter().for_each(|rebuild| rebuild(game)))
                .map(Some)
                .map_err(|fault| fault.message().to_owned())
        })
    }

    /// `act` gets the choice's index and the keys on offer, and tells whether they suit it.
    #[track_caller]
    fn at_choice<F: Fn(&mut World<G>, usize, &[String]) -> bool>(
        &self,
        what: String,
        act: F,
    ) -> impl Future<Output = ()> + use<G, T, F> {
        self.expect(what, None, move |world| {
            let Some(index) = world.find(|open| open.request.of::<Choice>().is_some())? else {
                return Ok(None);
            };
            let choice = world.open[index].request.of::<Choice>().into_iter();
            let keys: Vec<_> =
                choice.flat_map(|it| it.pickable()).map(|it| it.key.clone()).collect();
            act(world, index, &keys).then_some(Some(())).ok_or(format!("the choice is of {keys:?}"))
        })
    }

    #[track_caller]
    fn answer_for<C: Cue>(
        &self,
        what: String,
        participant: Option<String>,
        reply: C::Reply,
    ) -> impl Future<Output = Notice<C>> + use<G, T, C> {
        let mut reply = Some(reply);
        self.expect(what, None, move |world| {
            let fits = |it: &Open<G>| it.role.cue == C::NAME && it.role.participant == participant;
            let Some(index) = world.find(fits)? else { return Ok(None) };
            let Open { request, role, .. } = world.open.remove(index);
            Ok(request.into_request::<C>().zip(reply.take()).map(|(request, reply)| {
                let notice = Notice::clone(&request);
                world.note_reply(&role, Some(answer(request, reply)));
                notice
            }))
        })
    }

    #[track_caller]
    fn expect<R, F: FnMut(&mut World<G>) -> Result<Option<R>, Unmet>>(
        &self,
        what: String,
        deadline: Option<Duration>,
        attempt: F,
    ) -> impl Future<Output = R> + use<G, T, R, F> {
        self.driver.expect(what, deadline, attempt)
    }
}

/// # Looking and steering
///
/// Do not keep a borrow of the game or the director across an await.
impl<G: 'static, T> Test<G, T> {
    /// The game.
    pub fn game(&self) -> Ref<'_, G> {
        Ref::map(self.driver.world.borrow(), |world| &world.game)
    }

    /// The game, to change it. Before the next expectation fails, scenes get a frame to notice.
    pub fn game_mut(&self) -> RefMut<'_, G> {
        self.driver.game_changed.set(true);
        RefMut::map(self.driver.world.borrow_mut(), |world| &mut world.game)
    }

    /// The director, for its time, its state slots and its runs.
    pub fn director(&self) -> Ref<'_, Director<G>> {
        Ref::map(self.driver.world.borrow(), |world| &world.director)
    }

    /// The director, to play other scenes or to rig the dice.
    pub fn director_mut(&self) -> RefMut<'_, Director<G>> {
        RefMut::map(self.driver.world.borrow_mut(), |world| &mut world.director)
    }

    /// The run under test, to cancel, pause or skip it. That takes effect at the next await.
    pub fn run(&self) -> Run<T> {
        self.driver.world.borrow().run.returning()
    }

    /// All that has happened so far.
    pub fn transcript(&self) -> Transcript {
        self.driver.world.borrow().transcript.clone()
    }
}

impl<G, T> fmt::Debug for Test<G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Test").finish_non_exhaustive()
    }
}
