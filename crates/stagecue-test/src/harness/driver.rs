//! The loop that moves the world beneath the async body of a test.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::panic::Location;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use stagecue::Outcome;
use stagecue_executor::Executor;

use crate::harness::fault::Fault;
use crate::harness::transcript::Transcript;
use crate::world::{Halt, World};

pub(crate) struct Driver<G> {
    pub(crate) world: RefCell<World<G>>,
    /// What the body awaits, in the order in which it began to.
    awaited: RefCell<BTreeMap<u64, Expectation>>,
    expectations_made: Cell<u64>,
    failure: RefCell<Option<Fault>>,
    pub(crate) outcome_seen: Cell<bool>,
    /// Whether the body has changed the game since its last expectation ended.
    pub(crate) game_changed: Cell<bool>,
}

struct Expectation {
    what: String,
    site: &'static Location<'static>,
    /// The game time that it waits for.
    deadline: Option<Duration>,
    waker: Option<Waker>,
}

/// Takes an expectation off the list, also when it loses a race.
struct Listed<G>(Rc<Driver<G>>, u64);

impl<G> Drop for Listed<G> {
    fn drop(&mut self) {
        self.0.awaited.borrow_mut().remove(&self.1);
    }
}

/// Why an expectation cannot be met, worded to follow "but".
pub(crate) type Unmet = String;

impl<G: 'static> Driver<G> {
    pub(crate) fn new(world: World<G>) -> Rc<Self> {
        Rc::new(Self {
            world: RefCell::new(world),
            awaited: RefCell::default(),
            expectations_made: Cell::new(0),
            failure: RefCell::default(),
            outcome_seen: Cell::new(false),
            game_changed: Cell::new(false),
        })
    }

    /// Moves the world until `body` has ended.
    pub(crate) fn drive<R: 'static>(
        &self,
        body: impl Future<Output = R> + 'static,
    ) -> Result<R, Fault> {
        let mut executor = Executor::new();
        let mut task = executor.spawn(body);
        loop {
            let settled = executor.settle();
            if let Some(fault) = self.failure.take() {
                return Err(fault);
            }
            let Some(ended) = task.try_take() else {
                self.advance(settled)?;
                continue;
            };
            let world = self.world.borrow();
            let output = ended.map_err(|error| world.fault(format_args!("the test {error}")))?;
            return match &world.outcome {
                Some(Outcome::Failed(error)) if !self.outcome_seen.get() => {
                    Err(world.fault(format_args!("the scene failed: {error}")))
                }
                _ => Ok(output),
            };
        }
    }

    /// Tries `attempt` whenever the world has moved, until it gives something or fails the test.
    #[track_caller]
    pub(crate) fn expect<R, F: FnMut(&mut World<G>) -> Result<Option<R>, Unmet>>(
        self: &Rc<Self>,
        what: String,
        deadline: Option<Duration>,
        mut attempt: F,
    ) -> impl Future<Output = R> + use<G, R, F> {
        let id = self.expectations_made.replace(self.expectations_made.get() + 1);
        let expectation = Expectation { what, site: Location::caller(), deadline, waker: None };
        self.awaited.borrow_mut().insert(id, expectation);
        let listed = Listed(self.clone(), id);
        std::future::poll_fn(move |cx| {
            let Listed(driver, id) = &listed;
            // If the body holds the world, the loop says so.
            let Ok(mut world) = driver.world.try_borrow_mut() else { return Poll::Pending };
            let catch_up = |world: &mut World<G>| world.catch_up().map_err(|halt| halt.to_string());
            let attempted = catch_up(&mut world)
                .and_then(|()| attempt(&mut world))
                .or_else(|why| {
                    if !driver.game_changed.take() || !world.director.upcoming().frames {
                        return Err(why);
                    }
                    world.pass_time(None).map_err(|halt| halt.to_string())?;
                    catch_up(&mut world).and_then(|()| attempt(&mut world))
                })
                .and_then(|output| catch_up(&mut world).map(|()| output));
            let mut awaited = driver.awaited.borrow_mut();
            match (attempted, awaited.get_mut(id)) {
                (Ok(Some(output)), _) => {
                    awaited.remove(id);
                    driver.game_changed.set(false);
                    // What this did may be what another expectation waits for.
                    awaited.values_mut().filter_map(|it| it.waker.take()).for_each(Waker::wake);
                    return Poll::Ready(output);
                }
                (Ok(None), Some(expectation)) => expectation.waker = Some(cx.waker().clone()),
                (Err(why), Some(Expectation { site, what, .. })) => {
                    let fault = world.stalled(format_args!("{site}: expected {what}, but {why}"));
                    driver.failure.borrow_mut().get_or_insert(fault);
                }
                (_, None) => {}
            }
            Poll::Pending
        })
    }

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
    pub(crate) fn catch_up(&mut self) -> Result<(), Halt> {
        self.settle()?;
        while let Some(index) = self.scripted_due() {
            self.respond(index, 0);
            self.settle()?;
        }
        Ok(())
    }
}
