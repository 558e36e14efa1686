//! A scene's dealings with other scenes and stages.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Scene;
use super::order::{Body, Work};
use super::step::{Guard, Step, fallible, plain};
use crate::codec::encode;
use crate::error::Result;
use crate::identity::{Identity, Kind, StepName};
use crate::ids::{RunId, Stage};
use crate::play::Playable;

/// # Other scenes
impl<G: 'static> Scene<G> {
    /// Runs `body` with a journal of its own, which is thrown away when it ends.
    ///
    /// A save then holds only the result, so a patch may change a finished part freely. A load
    /// does not run a finished part again: pass values out by returning them, never through
    /// shared memory.
    #[track_caller]
    pub fn part<T, F>(&self, body: impl FnOnce(Scene<G>) -> F + 'static) -> Step<Result<T>>
    where
        T: Serialize + DeserializeOwned + 'static,
        F: Future<Output = Result<T>> + 'static,
    {
        let body = Body::Async(Box::new(|cx| Box::pin(async { encode(&body(cx).await?) })));
        self.step(StepName::new(&Kind("part", None), Identity::NONE), Work::Strand(body), fallible)
    }

    /// Runs a registered scene as a [part](Self::part) of this run, and gives its result.
    ///
    /// This is for a scene known by name, such as a graph; an async fn can simply be awaited. Only
    /// the scene and the arguments of `scene` count.
    #[track_caller]
    pub fn call<T: DeserializeOwned + 'static>(&self, scene: impl Playable<T>) -> Step<Result<T>> {
        let scene = scene.into_play();
        let name = StepName::new(&Kind("call", None), Identity::id(scene.name()));
        self.step(name, Work::Call(scene.into_request().map(Box::new)), fallible)
    }

    /// Starts, queues or schedules another run, as [`Director::play`](crate::Director::play)
    /// does. That run is on its own: this one neither waits for it nor takes it along when it ends.
    #[track_caller]
    pub fn play<T>(&self, scene: impl Playable<T>) -> Step<Result<RunId>> {
        let scene = scene.into_play();
        let name = StepName::new(&Kind("play", None), Identity::id(scene.name()));
        self.step(name, Work::Play(scene.into_request().map(Box::new)), fallible)
    }

    /// Cancels a run, whether it is running, queued or scheduled. If it has ended, this does nothing.
    #[track_caller]
    pub fn cancel(&self, run: RunId) {
        self.issue(StepName::new(&Kind("cancel", None), Identity::NONE), Work::Cancel(run), None);
    }

    /// Borrows another stage, such as an agent's, until the guard is dropped. The scene that is
    /// running there is paused, and its queue waits.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Busy`](crate::ErrorKind) if another run has borrowed it, or it is this run's own.
    #[track_caller]
    pub fn borrow_stage<S: Into<Stage>>(
        &self,
        stage: S,
    ) -> impl Future<Output = Result<Guard>> + use<G, S> {
        // A step ends when it gives its result, so one step holds the loan and another reports it.
        let stage = stage.into();
        let name = |kind| StepName::new(kind, Identity::id(stage.name()));
        let loan = self.step::<()>(name(&Kind("loan", None)), Work::Loan(stage.clone()), plain);
        let granted =
            self.step(name(&Kind("borrow_stage", None)), Work::CheckLoan(stage.clone()), fallible);
        async { granted.await.map(|()| Guard::new(loan)) }
    }
}
