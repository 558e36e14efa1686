//! Reading and writing the game and the state slots, drawing random numbers, and foreign futures.

use std::ops::RangeBounds;
use std::rc::Rc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::handle::{Scene, typed};
use super::step::{Guard, Ignored, Plain, Step};
use crate::base::error::Result;
use crate::codec::encode;
use crate::engine::order::{self, Apply, DEFER, Effect, Order, StepRecord};
use crate::engine::wait::any::AnyWait;
use crate::engine::wait::contract::{Access, Change, Game};
use crate::engine::wait::foreign::{Foreign, Purpose, Start};
use crate::engine::wait::guard::Armed;
use crate::engine::wait::query::Query;
use crate::journal::identity::{Identity, Kind, StepName};
use crate::state::dice::Number;
use crate::state::slots::State;

/// # The game
impl<G: 'static> Scene<G> {
    /// Changes the game, in this tick and in order with the scene's other steps.
    #[track_caller]
    pub fn apply(&self, effect: impl FnOnce(&mut G) + 'static) {
        let name = StepName::new(&Kind("apply", None), Identity::NONE);
        self.effect(name, Effect::Apply(Box::new(|game| effect(typed(game)))));
    }

    /// Reads or changes the game, and gives the closure's result. It costs no frame.
    #[track_caller]
    pub fn with<T>(&self, query: impl FnOnce(&mut G) -> T + 'static) -> Step<T>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let name = StepName::new(&Kind("with", None), Identity::giving::<T>());
        self.query(name, |access| Ok(query(typed(access.game))))
    }

    /// Runs `cleanup` when the guard is dropped: at the end of its block, or on failure, cancel or
    /// panic. A load does not run it, since the loaded game already holds the right values.
    #[track_caller]
    pub fn defer(&self, cleanup: impl FnOnce(&mut G) + 'static) -> Guard {
        let wait = AnyWait::Boxed(Box::new(Armed(|_: Game<'_>, _| {})));
        let name = StepName::new(&DEFER, Identity::NONE);
        let step = self.issue::<(), Ignored>(name, order::State::Waiting(wait));
        Guard::new(Deferred(Some((step, Box::new(|game| cleanup(typed(game)))))))
    }

    /// Until the guard is dropped, calls `hide` when this run is paused and `show` when it resumes:
    /// by its handle, with its parent, or as its stage is borrowed. A load calls neither.
    #[track_caller]
    pub fn on_pause(
        &self,
        hide: impl Fn(&mut G) + 'static,
        show: impl Fn(&mut G) + 'static,
    ) -> Guard {
        let follow = move |game: Game<'_>, change| match change {
            Change::Paused => hide(typed(game)),
            Change::Resumed => show(typed(game)),
            Change::Pace => {}
        };
        let name = StepName::new(&Kind("on_pause", None), Identity::NONE);
        Guard::new(self.waiting::<_, Ignored>(name, Armed(follow)))
    }

    /// Like [`with`](Self::with), for a [`State`] slot. The run fails if it is not registered.
    #[track_caller]
    pub fn state<S: State, T>(&self, query: impl FnOnce(&mut S) -> T + 'static) -> Step<T>
    where
        T: Serialize + DeserializeOwned + 'static,
    {
        let name = StepName::new(&Kind("state", Some(S::NAME)), Identity::giving::<T>());
        self.query(name, |access| access.states.get_mut().map(query))
    }

    /// Draws a number from `range`, such as `1..=6` or `0.0..1.0`. An empty range fails the run.
    #[track_caller]
    pub fn random<T: Number>(&self, range: impl RangeBounds<T>) -> Step<T> {
        let bounds = (range.start_bound().cloned(), range.end_bound().cloned());
        let name = StepName::new(&Kind("random", None), Identity::content(&bounds));
        self.query(name, move |access| access.dice.range(bounds))
    }

    /// Draws `true` with the given probability, from 0 to 1.
    #[track_caller]
    pub fn chance(&self, probability: f64) -> Step<bool> {
        let name = StepName::new(&Kind("chance", None), Identity::content(&probability));
        self.query(name, move |access| Ok(access.dice.chance(probability)))
    }

    /// Awaits a future that is not a step, such as an asset load, and journals its output.
    ///
    /// If a save is taken before it ends, the load calls `start` again, which is why that cannot
    /// change the game. Skip waits for it.
    #[track_caller]
    pub fn foreign<F>(&self, start: impl FnOnce(&G) -> F + 'static) -> Step<F::Output>
    where
        F: Future<Output: Serialize + DeserializeOwned> + 'static,
    {
        self.foreign_mut(|game| start(game))
    }

    /// Like [`foreign`](Self::foreign), where the game must first be set up to complete the future,
    /// as by adding a callback. Since a load calls `start` again, it must change nothing that the game
    /// saves.
    #[track_caller]
    pub fn foreign_mut<F>(&self, start: impl FnOnce(&mut G) -> F + 'static) -> Step<F::Output>
    where
        F: Future<Output: Serialize + DeserializeOwned> + 'static,
    {
        let start: Start = Box::new(|game, _| {
            let future = start(typed(game));
            Box::pin(async { encode(&future.await) })
        });
        let name = StepName::new(&Kind("foreign", None), Identity::giving::<F::Output>());
        self.waiting::<_, Plain>(name, Foreign::new(Purpose::Future, start))
    }

    #[track_caller]
    pub(super) fn query<T: Serialize + DeserializeOwned + 'static>(
        &self,
        name: StepName,
        query: impl FnOnce(Access<'_>) -> Result<T> + 'static,
    ) -> Step<T> {
        self.waiting::<_, Plain>(name, Query::new(|access| encode(&query(access)?)))
    }
}

struct Deferred(Option<(Rc<StepRecord>, Apply)>);

impl Drop for Deferred {
    fn drop(&mut self) {
        if let Some((step, cleanup)) = self.0.take() {
            step.outbox().push(Order::Cleanup(step.clone(), cleanup));
        }
    }
}
