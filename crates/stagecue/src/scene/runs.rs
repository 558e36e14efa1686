//! A scene's dealings with other scenes and stages.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::handle::Scene;
use super::step::{Fallible, Guard, Ignored, Returned, Spawned, Step};
use crate::base::error::Result;
use crate::base::ids::{RunId, Stage};
use crate::codec::encode;
use crate::engine::order::{Body, Effect, Exit, Work};
use crate::engine::wait::ending::{Ending, Interest};
use crate::engine::wait::loan::Loan;
use crate::journal::identity::{Identity, Kind, StepName};
use crate::run::play::{PlayRequest, Playable};

fn child<G: 'static, T: Serialize, F>(body: impl FnOnce(Scene<G>) -> F + 'static) -> Work
where
    F: Future<Output = Result<T>> + 'static,
{
    Work::Child(Body::Async(Box::new(|context| {
        Box::pin(async { encode(&body(Scene::new(context)).await?).map(Exit::Done) })
    })))
}

fn asking_for<T>(
    scene: impl Playable<T>,
    kind: &'static Kind,
    work: fn(Box<PlayRequest>) -> Work,
) -> (StepName, Work) {
    let scene = scene.into_play();
    let name = StepName::new(kind, Identity::id(scene.scene()));
    (name, scene.into_request().map(Box::new).map_or_else(Work::Refused, work))
}

/// # Other scenes
impl<G: 'static> Scene<G> {
    /// Runs `body` with a journal of its own, which is thrown away when it ends.
    ///
    /// A save then holds only the result, so a patch may change a finished part freely. A load
    /// does not run a finished part again: pass values out by returning them, never through
    /// shared memory.
    ///
    /// If it fails and the step is dropped without being awaited, the run fails.
    #[track_caller]
    pub fn part<T, F>(&self, body: impl FnOnce(Scene<G>) -> F + 'static) -> Step<Result<T>>
    where
        T: Serialize + DeserializeOwned + 'static,
        F: Future<Output = Result<T>> + 'static,
    {
        self.step::<_, Returned>(
            StepName::new(&Kind("part", None), Identity::giving::<T>()),
            child(body),
        )
    }

    /// Runs `body` in the background, as a [part](Self::part) whose failure is this scene's, at
    /// once. It is paused, skipped and saved with the run.
    ///
    /// Await the step for its result, or just keep it: dropping it stops the work.
    ///
    /// ```
    /// # use stagecue::{Result, Scene, secs};
    /// # struct Game { flashes: u32 }
    /// async fn storm(cx: Scene<Game>) -> Result {
    ///     let _lightning = cx.spawn(async |cx| -> Result {
    ///         loop {
    ///             cx.wait(secs(3)).await;
    ///             cx.apply(|game| game.flashes += 1);
    ///         }
    ///     });
    ///     cx.say("Mara", "What a night.").await
    /// }
    /// ```
    #[track_caller]
    pub fn spawn<T, F>(&self, body: impl FnOnce(Scene<G>) -> F + 'static) -> Step<T>
    where
        T: Serialize + DeserializeOwned + 'static,
        F: Future<Output = Result<T>> + 'static,
    {
        self.step::<_, Spawned>(
            StepName::new(&Kind("spawn", None), Identity::giving::<T>()),
            child(body),
        )
    }

    /// Runs a registered scene as a [part](Self::part) of this run, and gives its result. This is
    /// for a scene known by name, such as a graph; an async fn can simply be awaited.
    ///
    /// If `scene` is [`on`](crate::Play::on) another stage, it is played there with all its options,
    /// [attached](crate::Play::attached) to this run, and is cancelled if the step is dropped.
    /// Otherwise only its arguments count.
    #[track_caller]
    pub fn call<T: DeserializeOwned + 'static>(&self, scene: impl Playable<T>) -> Step<Result<T>> {
        let (name, work) = asking_for(scene, &Kind("call", None), Work::Call);
        self.step::<_, Returned>(name, work)
    }

    /// Starts, queues or schedules another run, as [`Director::play`](crate::Director::play)
    /// does. This one does not wait for it, and takes it along only if it is
    /// [attached](crate::Play::attached).
    ///
    /// While this run is being skipped, time passes as quickly for the other.
    #[track_caller]
    pub fn play<T>(&self, scene: impl Playable<T>) -> Step<Result<RunId>> {
        let (name, work) = asking_for(scene, &Kind("play", None), Work::Play);
        self.step::<_, Fallible>(name, work)
    }

    /// Waits until a run has ended, in whatever way. For its result, [`call`](Self::call) it.
    #[track_caller]
    pub fn ended(&self, run: RunId) -> Step<()> {
        let name = StepName::new(&Kind("ended", None), Identity::NONE);
        self.waiting::<_, Ignored>(name, Ending::new(run, Interest::End))
    }

    /// Cancels a run, whether it is running, queued or scheduled. If it has ended, this does nothing.
    #[track_caller]
    pub fn cancel(&self, run: RunId) {
        self.effect(StepName::new(&Kind("cancel", None), Identity::NONE), Effect::Cancel(run));
    }

    /// Borrows another stage, such as an agent's, until the guard is dropped. The scene that is
    /// running there is paused. Its queue waits, and so does a scene that would interrupt or
    /// replace it.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Busy`](crate::ErrorKind) if another run has borrowed it, or it is this run's own.
    #[track_caller]
    pub fn borrow_stage<S: Into<Stage>>(
        &self,
        stage: S,
    ) -> impl Future<Output = Result<Guard>> + use<G, S> {
        let stage = stage.into();
        let name = |kind| StepName::new(kind, Identity::id(stage.name()));
        let loan =
            self.waiting::<_, Ignored>(name(&Kind("loan", None)), Loan::Hold(Some(stage.clone())));
        let report = Loan::Report(stage.clone());
        let granted = self.waiting::<_, Fallible>(name(&Kind("borrow_stage", None)), report);
        async { granted.await.map(|()| Guard::new(loan)) }
    }
}
