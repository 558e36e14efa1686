//! The async body of a test, and the loop that drives the world beneath it.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use serde::de::DeserializeOwned;
use stagecue::{Choice, Cue, Director, Line, Notice, Outcome, Run};
use stagecue_executor::Executor;

use crate::fault::Fault;
use crate::harness::Harness;
use crate::script::answer;
use crate::trace::Trace;
use crate::transcript::{Transcript, pickable};
use crate::world::{Halt, Open, World};

/// What the body of a test works with. See [`Harness::run`].
///
/// Time passes only while the body awaits, and only as far as it must. An expectation fails at once
/// if some other cue waits for the test.
pub struct Test<G = (), T = ()> {
    shared: Rc<Shared<G>>,
    output: PhantomData<fn() -> T>,
}

struct Shared<G> {
    world: RefCell<World<G>>,
    /// What the body awaits, in the order in which it began to.
    awaited: RefCell<BTreeMap<u64, Expectation>>,
    expectations_made: Cell<u64>,
    failure: RefCell<Option<Fault>>,
    outcome_seen: Cell<bool>,
    /// Whether the body has changed the game since its last expectation ended.
    game_changed: Cell<bool>,
}

struct Expectation {
    what: String,
    site: &'static Location<'static>,
    /// The game time that it waits for.
    deadline: Option<Duration>,
    waker: Option<Waker>,
}

/// Takes an expectation off the list, also when it loses a race.
struct Listed<G>(Rc<Shared<G>>, u64);

impl<G> Drop for Listed<G> {
    fn drop(&mut self) {
        self.0.awaited.borrow_mut().remove(&self.1);
    }
}

/// Why an expectation cannot be met, worded to follow "but".
type Unmet = String;

impl<G: 'static, T: 'static> Harness<G, T> {
    /// Plays the scene against an async `body`, in virtual time, and gives what that returns.
    ///
    /// # Panics
    ///
    /// With the transcript so far, if the body panics, an expectation or invariant fails, the body
    /// awaits when nothing can move, or the scene has failed without the body asking for its
    /// [outcome](Test::outcome).
    #[track_caller]
    pub fn run<R: 'static>(self, body: impl AsyncFnOnce(Test<G, T>) -> R + 'static) -> R {
        match self.try_run(body) {
            Ok(output) => output,
            Err(fault) => panic!("{fault}"),
        }
    }

    fn try_run<R: 'static>(
        self,
        body: impl AsyncFnOnce(Test<G, T>) -> R + 'static,
    ) -> Result<R, Fault> {
        let shared = Rc::new(Shared {
            world: RefCell::new(World::new(self.plan, self.game)?),
            awaited: RefCell::default(),
            expectations_made: Cell::new(0),
            failure: RefCell::default(),
            outcome_seen: Cell::new(false),
            game_changed: Cell::new(false),
        });
        let test = Test { shared: shared.clone(), output: PhantomData };
        let mut executor = Executor::new();
        let mut task = executor.spawn(async move { body(test).await });
        loop {
            let settled = executor.settle();
            if let Some(fault) = shared.failure.take() {
                return Err(fault);
            }
            let Some(ended) = task.try_take() else {
                shared.advance(settled)?;
                continue;
            };
            let world = shared.world.borrow();
            let output = ended.map_err(|error| world.fault(format_args!("the test {error}")))?;
            return match &world.outcome {
                Some(Outcome::Failed(error)) if !shared.outcome_seen.get() => {
                    Err(world.fault(format_args!("the scene failed: {error}")))
                }
                _ => Ok(output),
            };
        }
    }
}

impl<G: 'static> Shared<G> {
    /// Makes one thing happen, and has the body look again.
    fn advance(&self, body_settled: bool) -> Result<(), Fault> {
        let Ok(mut world) = self.world.try_borrow_mut() else {
            let advice = "the test holds the game or the director across an await; drop it first";
            return Err(Fault::new(advice, &Transcript::default()));
        };
        let mut awaited = self.awaited.borrow_mut();
        let left =
            awaited.values().filter_map(|it| it.deadline?.checked_sub(world.director.time()));
        let limit = left.filter(|left| !left.is_zero()).min();
        let moved = match world.director.upcoming().ready || world.scripted_due().is_some() {
            true => world.catch_up().map(|()| true),
            false if body_settled => world.pass_time(limit),
            // A body that keeps waking itself must still use up its ticks.
            false => world.tick(Duration::ZERO).map(|()| true),
        };
        let why = match moved {
            Ok(true) => {
                awaited.values_mut().filter_map(|it| it.waker.take()).for_each(Waker::wake);
                return Ok(());
            }
            Ok(false) => "nothing can move".to_owned(),
            Err(halt) => halt.to_string(),
        };
        let expected = awaited.values().map(|it| format!("{}: expected {}", it.site, it.what));
        let expected = expected.reduce(|all, next| format!("{all}\n{next}"));
        let expected = expected.as_deref().unwrap_or("the test awaits a future of its own");
        Err(world.stalled(format_args!("{expected}, but {why}")))
    }
}

impl<G: 'static> World<G> {
    fn scripted_due(&self) -> Option<usize> {
        self.due().into_iter().find(|(_, open)| !open.role.is_manual()).map(|(index, _)| index)
    }

    /// Lets scenes and scripted listeners do all that needs no time.
    fn catch_up(&mut self) -> Result<(), Halt> {
        self.settle()?;
        while let Some(index) = self.scripted_due() {
            self.respond(index, 0);
            self.settle()?;
        }
        Ok(())
    }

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
        self.shared.outcome_seen.set(true);
        self.expect("the scene to end".to_owned(), None, |world| world.outcome_as())
    }

    /// Plays a [`Trace`] from the explorer, such as `"2,1,t"`. It must be the test's first await.
    #[track_caller]
    pub fn follow(&self, trace: &str) -> impl Future<Output = ()> + use<G, T> {
        let parsed = trace.parse::<Trace>().map_err(|fault| fault.to_string());
        let followed = parsed.and_then(|trace| match self.shared.world.borrow_mut() {
            world if world.ticks > 0 => Err("the scene has already begun".to_owned()),
            mut world => world.follow(&trace).map_err(|stray| stray.to_string()),
        });
        self.expect(format!("to follow `{trace}`"), None, move |_| followed.clone().map(Some))
    }

    /// Saves, and goes on in a new director that has loaded the save.
    #[track_caller]
    pub fn reload(&self) -> impl Future<Output = ()> + use<G, T> {
        self.expect("to save and load".to_owned(), None, |world| {
            world.reload(|_| ()).map(Some).map_err(|fault| fault.message().to_owned())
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
                choice.flat_map(|it| pickable(it)).map(|it| it.key.clone()).collect();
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

    /// Tries `attempt` whenever the world has moved, until it gives something or fails the test.
    #[track_caller]
    fn expect<R, F: FnMut(&mut World<G>) -> Result<Option<R>, Unmet>>(
        &self,
        what: String,
        deadline: Option<Duration>,
        mut attempt: F,
    ) -> impl Future<Output = R> + use<G, T, R, F> {
        let id = self.shared.expectations_made.replace(self.shared.expectations_made.get() + 1);
        let expectation = Expectation { what, site: Location::caller(), deadline, waker: None };
        self.shared.awaited.borrow_mut().insert(id, expectation);
        let listed = Listed(self.shared.clone(), id);
        std::future::poll_fn(move |cx| {
            let Listed(shared, id) = &listed;
            // If the body holds the world, the loop says so.
            let Ok(mut world) = shared.world.try_borrow_mut() else { return Poll::Pending };
            let catch_up = |world: &mut World<G>| world.catch_up().map_err(|halt| halt.to_string());
            let attempted = catch_up(&mut world)
                .and_then(|()| attempt(&mut world))
                .or_else(|why| {
                    if !shared.game_changed.take() || !world.director.upcoming().frames {
                        return Err(why);
                    }
                    world.pass_time(None).map_err(|halt| halt.to_string())?;
                    catch_up(&mut world).and_then(|()| attempt(&mut world))
                })
                .and_then(|output| catch_up(&mut world).map(|()| output));
            let mut awaited = shared.awaited.borrow_mut();
            match (attempted, awaited.get_mut(id)) {
                (Ok(Some(output)), _) => {
                    awaited.remove(id);
                    shared.game_changed.set(false);
                    // What this did may be what another expectation waits for.
                    awaited.values_mut().filter_map(|it| it.waker.take()).for_each(Waker::wake);
                    return Poll::Ready(output);
                }
                (Ok(None), Some(expectation)) => expectation.waker = Some(cx.waker().clone()),
                (Err(why), Some(Expectation { site, what, .. })) => {
                    let fault = world.stalled(format_args!("{site}: expected {what}, but {why}"));
                    shared.failure.borrow_mut().get_or_insert(fault);
                }
                (_, None) => {}
            }
            Poll::Pending
        })
    }
}

/// # Looking and steering
///
/// Do not keep a borrow of the game or the director across an await.
impl<G: 'static, T> Test<G, T> {
    /// The game.
    pub fn game(&self) -> Ref<'_, G> {
        Ref::map(self.shared.world.borrow(), |world| &world.game)
    }

    /// The game, to change it. Before the next expectation fails, scenes get a frame to notice.
    pub fn game_mut(&self) -> RefMut<'_, G> {
        self.shared.game_changed.set(true);
        RefMut::map(self.shared.world.borrow_mut(), |world| &mut world.game)
    }

    /// The director, for its time, its state slots and its runs.
    pub fn director(&self) -> Ref<'_, Director<G>> {
        Ref::map(self.shared.world.borrow(), |world| &world.director)
    }

    /// The director, to play other scenes or to rig the dice.
    pub fn director_mut(&self) -> RefMut<'_, Director<G>> {
        RefMut::map(self.shared.world.borrow_mut(), |world| &mut world.director)
    }

    /// The run under test, to cancel, pause or skip it. That takes effect at the next await.
    pub fn run(&self) -> Run<T> {
        self.shared.world.borrow().run.returning()
    }

    /// All that has happened so far.
    pub fn transcript(&self) -> Transcript {
        self.shared.world.borrow().transcript.clone()
    }
}

impl<G, T> fmt::Debug for Test<G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Test").finish_non_exhaustive()
    }
}
