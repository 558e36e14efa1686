//! Reading and writing the game and the state slots, drawing random numbers, and foreign futures.

use std::ops::RangeBounds;
use std::panic::Location;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Scene;
use super::order::{ForeignKind, Issue, Order, Outbox, StartForeign, Work};
use super::snapshot::Turn;
use super::step::{Guard, Step, plain};
use crate::codec::encode;
use crate::dice::Number;
use crate::error::Result;
use crate::identity::{Identity, Kind, StepName};
use crate::state::State;

/// # The game
impl<G: 'static> Scene<G> {
    /// Changes the game, in this tick and in order with the scene's other steps.
    #[track_caller]
    pub fn apply(&self, effect: impl FnOnce(&mut G) + 'static) {
        self.issue(
            StepName::new(&Kind("apply", None), Identity::NONE),
            Work::Apply(Box::new(effect)),
            None,
        );
    }

    /// Reads or changes the game, and gives the closure's result. It costs no frame.
    #[track_caller]
    pub fn with<T>(&self, query: impl FnOnce(&mut G) -> T + 'static) -> Step<T>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        self.query(StepName::new(&Kind("with", None), Identity::NONE), |turn| Ok(query(turn.game)))
    }

    /// Runs `cleanup` when the guard is dropped: at the end of its block, or on failure, cancel or
    /// panic. A load does not run it, since the loaded game already holds the right values.
    #[track_caller]
    pub fn defer(&self, cleanup: impl FnOnce(&mut G) + 'static) -> Guard {
        self.issue(StepName::new(&Kind("defer", None), Identity::NONE), Work::Nothing, None);
        let cleanup = Issue {
            run: self.run,
            name: StepName::new(&Kind("defer", None), Identity::NONE),
            site: Location::caller(),
            port: None,
            work: Work::Cleanup(Box::new(cleanup)),
        };
        Guard::new(Deferred { outbox: self.outbox.clone(), cleanup: Some(cleanup) })
    }

    /// Like [`with`](Self::with), for a [`State`] slot. The run fails if it is not registered.
    #[track_caller]
    pub fn state<S: State, T>(&self, query: impl FnOnce(&mut S) -> T + 'static) -> Step<T>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let name = StepName::new(&Kind("state", Some(S::NAME)), Identity::NONE);
        self.query(name, |turn| turn.states.get_mut().map(query))
    }

    /// Draws a number from `range`, such as `1..=6` or `0.0..1.0`. An empty range fails the run.
    #[track_caller]
    pub fn random<T: Number>(&self, range: impl RangeBounds<T>) -> Step<T> {
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        let name = StepName::new(&Kind("random", None), Identity::content(&bounds));
        self.query(name, move |turn| turn.dice.range(bounds))
    }

    /// Draws `true` with the given probability, from 0 to 1.
    #[track_caller]
    pub fn chance(&self, probability: f64) -> Step<bool> {
        let name = StepName::new(&Kind("chance", None), Identity::content(&probability));
        self.query(name, move |turn| Ok(turn.dice.chance(probability)))
    }

    /// Awaits a future that is not a step, such as an asset load, and journals its output.
    ///
    /// If a save is taken before it ends, the load calls `start` again. Skip waits for it.
    #[track_caller]
    pub fn foreign<F>(&self, start: impl FnOnce(&mut G) -> F + 'static) -> Step<F::Output>
    where
        F: Future<Output: Serialize + DeserializeOwned> + 'static,
    {
        let start: StartForeign<G> = Box::new(|game, _| {
            let future = start(game);
            Box::pin(async { encode(&future.await) })
        });
        let work = Work::Foreign(start, ForeignKind::Future);
        self.step(StepName::new(&Kind("foreign", None), Identity::NONE), work, plain)
    }

    #[track_caller]
    pub(super) fn query<T: Serialize + DeserializeOwned + 'static>(
        &self,
        name: StepName,
        query: impl FnOnce(&mut Turn<'_, G>) -> Result<T> + 'static,
    ) -> Step<T> {
        self.step(name, Work::Query(Box::new(|turn| encode(&query(turn)?))), plain)
    }
}

struct Deferred<G> {
    outbox: Rc<Outbox<G>>,
    cleanup: Option<Issue<G>>,
}

impl<G> Drop for Deferred<G> {
    fn drop(&mut self) {
        if let Some(cleanup) = self.cleanup.take() {
            self.outbox.push(Order::Issue(cleanup));
        }
    }
}
