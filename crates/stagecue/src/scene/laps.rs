//! Loops whose saves do not grow: one strand, whose journal is cleared at each lap.

use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::handle::Scene;
use super::step::{Returned, Step};
use crate::base::error::Result;
use crate::codec::{Encoded, decode, encode};
use crate::engine::order::{Body, Exit, Laps, StrandFuture, Work};
use crate::journal::identity::{Identity, Kind, StepName};

/// How a lap of [`Scene::laps`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lap<S> {
    /// Run another lap, from this state.
    Again(S),
    /// Leave the loop with this state.
    Done(S),
}

/// # Endless scenes
impl<G: 'static> Scene<G> {
    /// A loop in which each lap is a [part](Self::part), so that a save holds only `state` and the
    /// current lap. Gives the final state.
    ///
    /// ```
    /// # use stagecue::{Lap, Result, Scene, secs};
    /// async fn clock_tower(cx: Scene) -> Result<u64> {
    ///     cx.laps(1, |cx, hour| async move {
    ///         cx.say("Bell", format!("{hour} o'clock")).await?;
    ///         cx.wait(secs(3600)).await;
    ///         Ok(Lap::Again(hour % 12 + 1))
    ///     })
    ///     .await
    /// }
    /// ```
    #[track_caller]
    pub fn laps<S, F>(&self, state: S, lap: impl Fn(Scene<G>, S) -> F + 'static) -> Step<Result<S>>
    where
        S: Clone + Serialize + DeserializeOwned + 'static,
        F: Future<Output = Result<Lap<S>>> + 'static,
    {
        let lap = Rc::new(lap);
        let lap = move |context, state: Encoded| -> StrandFuture {
            let lap = lap.clone();
            // Through the codec, so that each lap sees the state that a load would give it.
            Box::pin(async move {
                match lap(Scene::new(context), decode(&state)?).await? {
                    Lap::Again(state) => encode(&state).map(Exit::Again),
                    Lap::Done(state) => encode(&state).map(Exit::Done),
                }
            })
        };
        let laps = |state| Work::Child(Body::Laps(Box::new(Laps { state, lap })));
        // Saves hold this name.
        let name = StepName::new(&Kind("snapshot", Some("laps")), Identity::NONE);
        self.step::<_, Returned>(name, encode(&state).map_or_else(Work::Refused, laps))
    }
}
