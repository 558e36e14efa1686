//! The handle through which a scene does everything.

use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;
use std::rc::Rc;

use super::step::{Reader, Step, reading};
use crate::base::ids::{RunId, Stage};
use crate::engine::order::{Context, Effect, Order, Source, State, StepRecord, Work};
use crate::engine::wait::any::AnyWait;
use crate::engine::wait::contract::{Game, Wait};
use crate::journal::identity::StepName;

/// A `Scene<G>` comes only from a `Director<G>`, which ticks only with a `G`.
#[inline]
pub(crate) fn typed<G: 'static>(game: Game<'_>) -> &mut G {
    game.downcast_mut().expect("a director has one type of game")
}

/// A scene's only contact with the outside, by convention named `cx`. `G` is the game's type.
///
/// Everything that goes through it is journalled, which is what lets a running scene be saved.
/// Pass `&cx` to other async fns; a clone is cheap.
///
/// A closure given to it runs inside the tick, and never in the replay of a load. That is why it
/// cannot borrow the scene's variables: move what it needs into it.
pub struct Scene<G = ()> {
    pub(super) context: Rc<Context>,
    game: PhantomData<fn(&mut G)>,
}

impl<G: 'static> Scene<G> {
    pub(crate) fn new(context: Rc<Context>) -> Self {
        Self { context, game: PhantomData }
    }

    /// The [version](crate::Director::register_versioned) that the scene had when this run began.
    ///
    /// Put a patch's new steps under `if cx.version() >= 2`, and older saves still load.
    pub fn version(&self) -> u32 {
        self.context.version
    }

    /// The id of this run.
    pub fn run_id(&self) -> RunId {
        self.context.run.id
    }

    /// The stage that this run is on.
    pub fn stage(&self) -> &Stage {
        &self.context.run.stage
    }

    /// A `cx` whose steps are shown under `scope` by [`inspect`](crate::Director::inspect) and in
    /// traces, so that four calls of one helper can be told apart. Saves do not hold it.
    ///
    /// ```
    /// # use stagecue::{Scene, join, secs};
    /// async fn walk(cx: Scene) {
    ///     cx.wait(secs(2)).await;
    /// }
    ///
    /// async fn patrol(cx: Scene) {
    ///     join(walk(cx.named("guard")), walk(cx.named("dog"))).await;
    /// }
    /// ```
    #[must_use]
    pub fn named(&self, scope: &str) -> Self {
        Self::new(self.context.within(scope))
    }

    #[inline]
    #[track_caller]
    pub(super) fn issue<T, R: Reader<T>>(&self, name: StepName, state: State) -> Rc<StepRecord> {
        StepRecord::issue(&self.context, Location::caller(), reading::<T, R>(), name, state)
    }

    #[track_caller]
    pub(super) fn step<T, R: Reader<T>>(&self, name: StepName, work: Work) -> Step<T> {
        Step::new::<R>(self.issue::<T, R>(name, State::Ordered(work)))
    }

    #[inline]
    #[track_caller]
    pub(super) fn awaiting<T, R: Reader<T>>(&self, name: StepName, wait: AnyWait) -> Step<T> {
        Step::new::<R>(self.issue::<T, R>(name, State::Waiting(wait)))
    }

    #[inline]
    #[track_caller]
    pub(super) fn waiting<T, R: Reader<T>>(
        &self,
        name: StepName,
        wait: impl Wait + 'static,
    ) -> Step<T> {
        self.awaiting::<T, R>(name, AnyWait::Boxed(Box::new(wait)))
    }

    #[track_caller]
    pub(super) fn effect(&self, name: StepName, effect: Effect) {
        let (context, strand) = (self.context.clone(), self.context.outbox.driven.get());
        let source = Source { context, strand, site: Location::caller() };
        self.context.outbox.push(Order::Effect(source, name, effect));
    }
}

impl<G> Clone for Scene<G> {
    fn clone(&self) -> Self {
        Self { context: self.context.clone(), game: PhantomData }
    }
}

impl<G> fmt::Debug for Scene<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut scene, run) = (f.debug_struct("Scene"), &self.context.run);
        scene.field("run", &run.id).field("stage", &run.stage).finish_non_exhaustive()
    }
}
