//! Saying which scene to play, where and when.

use std::fmt;
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::ids::{Priority, Stage};
use crate::base::shared::Name;
use crate::base::timestamp::Timestamp;
use crate::codec::{Encoded, encode};

/// A registered scene that takes `A` and returns `T`.
pub struct SceneKey<A = (), T = ()> {
    name: Name,
    types: PhantomData<fn(A) -> T>,
}

impl<A, T> SceneKey<A, T> {
    pub(crate) fn new(name: Name) -> Self {
        Self { name, types: PhantomData }
    }

    /// The name under which it was registered.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// This scene with its arguments, ready to play or to be given options.
    pub fn with(&self, args: A) -> Play<T>
    where
        A: Serialize,
    {
        Play::new(self.name.clone(), encode(&args))
    }
}

impl<A, T> Clone for SceneKey<A, T> {
    fn clone(&self) -> Self {
        Self::new(self.name.clone())
    }
}

impl<A, T> fmt::Debug for SceneKey<A, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SceneKey").field(&self.name).finish()
    }
}

/// What a run does about a stage that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entrance {
    Refuse,
    Replace,
    Queue,
    Interrupt,
}

#[derive(Clone, Debug)]
pub(crate) struct PlayRequest {
    pub(crate) scene: Name,
    pub(crate) args: Encoded,
    pub(crate) stage: Option<Stage>,
    pub(crate) priority: Priority,
    pub(crate) entrance: Entrance,
    pub(crate) once: bool,
    pub(crate) attached: bool,
    pub(crate) at: Option<Timestamp>,
}

impl PlayRequest {
    pub(crate) fn is_elsewhere(&self, here: &Stage) -> bool {
        self.stage.as_ref().is_some_and(|stage| stage != here)
    }
}

/// A scene that returns `T`, its arguments, and where and when to play it.
///
/// By default it plays on the main stage, and is refused if that is taken.
///
/// ```
/// # use stagecue::{Director, Result, Scene};
/// # async fn eat(_: Scene, _: usize) -> Result { Ok(()) }
/// # let mut director = Director::new();
/// let eat = director.register("eat", eat)?;
/// director.play(eat.with(7).on("colonist 7").priority(2).queued().once())?;
/// # Result::<()>::Ok(())
/// ```
#[derive(Debug)]
#[must_use = "pass it to `play`"]
pub struct Play<T = Value> {
    request: PlayRequest,
    bad_args: Option<Error>,
    output: PhantomData<fn() -> T>,
}

impl Play {
    /// A scene by its name, for where its key is not at hand. Pass `()` for no arguments.
    ///
    /// The name and the arguments are checked when it is played. Its result is untyped, unless you
    /// say what it is [`returning`](Self::returning).
    pub fn named(scene: &str, args: impl Serialize) -> Self {
        Self::new(scene.into(), encode(&args))
    }
}

impl<T> Play<T> {
    fn new(scene: Name, args: Result<Encoded>) -> Self {
        let bad_args = args.as_ref().err().map(|error| error.clone().in_scene(&scene));
        let request = PlayRequest {
            scene,
            args: args.unwrap_or_default(),
            stage: None,
            priority: Priority::default(),
            entrance: Entrance::Refuse,
            once: false,
            attached: false,
            at: None,
        };
        Self { request, bad_args, output: PhantomData }
    }

    /// The same, with a result of this type.
    pub fn returning<U>(self) -> Play<U> {
        Play { request: self.request, bad_args: self.bad_args, output: PhantomData }
    }

    /// Plays on this stage. Stages run side by side.
    pub fn on(mut self, stage: impl Into<Stage>) -> Self {
        self.request.stage = Some(stage.into());
        self
    }

    /// Its rank in the stage's queue, and against a scene that would interrupt it.
    pub fn priority(mut self, priority: impl Into<Priority>) -> Self {
        self.request.priority = priority.into();
        self
    }

    /// Waits its turn if the stage is taken: the highest priority first, then in order of arrival.
    pub fn queued(self) -> Self {
        self.entering(Entrance::Queue)
    }

    /// Like [`queued`](Self::queued), and cancels the running scene if that has a lower priority.
    pub fn interrupting(self) -> Self {
        self.entering(Entrance::Interrupt)
    }

    /// Cancels the running scene, and plays as soon as its cleanup is done, ahead of the queue.
    pub fn replacing(self) -> Self {
        self.entering(Entrance::Replace)
    }

    /// If this scene is already running, queued or scheduled on the stage, with any arguments,
    /// gives that run and adds no other. One that has yet to start is raised to this priority.
    pub fn once(mut self) -> Self {
        self.request.once = true;
        self
    }

    /// Ties it to the scene that plays it: it is paused and skipped with that run, and cancelled
    /// when that ends.
    pub fn attached(mut self) -> Self {
        self.request.attached = true;
        self
    }

    /// Waits until the calendar reaches `time`. If the stage is taken then, it is not refused: it
    /// queues, interrupts or replaces.
    pub fn at(mut self, time: Timestamp) -> Self {
        self.request.at = Some(time);
        self
    }

    fn entering(mut self, entrance: Entrance) -> Self {
        self.request.entrance = entrance;
        self
    }

    /// The name of its scene.
    pub fn scene(&self) -> &str {
        &self.request.scene
    }

    pub(crate) fn into_request(self) -> Result<PlayRequest> {
        self.bad_args.map_or(Ok(self.request), Err)
    }
}

impl<T> Clone for Play<T> {
    fn clone(&self) -> Self {
        Self { request: self.request.clone(), bad_args: self.bad_args.clone(), output: PhantomData }
    }
}

impl<T> From<&SceneKey<(), T>> for Play<T> {
    fn from(scene: &SceneKey<(), T>) -> Self {
        scene.with(())
    }
}

impl<T> From<SceneKey<(), T>> for Play<T> {
    fn from(scene: SceneKey<(), T>) -> Self {
        scene.with(())
    }
}

/// What can be played: a [`Play`], or whatever converts into one, such as the key of a scene that
/// takes no arguments.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be played",
    note = "play the key that `Director::register` gave: `&key`, or `key.with(args)` if the scene \
            takes arguments",
    note = "to play a scene by its name, use `Play::named(name, args)`"
)]
pub trait Playable<T>: sealed::IntoPlay<T> {}

#[diagnostic::do_not_recommend]
impl<T, S: Into<Play<T>>> Playable<T> for S {}

mod sealed {
    use super::Play;

    pub trait IntoPlay<T> {
        fn into_play(self) -> Play<T>;
    }

    #[diagnostic::do_not_recommend]
    impl<T, S: Into<Play<T>>> IntoPlay<T> for S {
        fn into_play(self) -> Play<T> {
            self.into()
        }
    }
}
