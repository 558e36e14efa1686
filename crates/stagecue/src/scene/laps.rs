//! Loops whose saves do not grow: a snapshot scene that runs one part a lap.

use std::rc::Rc;
use std::task::Poll;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Scene;
use super::snapshot::{Snapshot, Turn};
use super::step::Step;
use crate::codec::{decode, encode};
use crate::error::Result;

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
        self.snapshot(Laps { state, lap: Rc::new(lap), running: None })
    }
}

struct Laps<S, L> {
    /// As it was when the current lap began.
    state: S,
    lap: Rc<L>,
    running: Option<Step<Result<Lap<S>>>>,
}

impl<S: Clone + Serialize + DeserializeOwned + 'static, L: 'static> Laps<S, L> {
    fn begin<G: 'static, F>(&mut self, state: S, cx: &Scene<G>)
    where
        L: Fn(Scene<G>, S) -> F,
        F: Future<Output = Result<Lap<S>>> + 'static,
    {
        let lap = self.lap.clone();
        self.state = state.clone();
        self.running = Some(cx.part(move |cx| lap(cx, state)));
    }
}

impl<G: 'static, S, L, F> Snapshot<G> for Laps<S, L>
where
    S: Clone + Serialize + DeserializeOwned + 'static,
    L: Fn(Scene<G>, S) -> F + 'static,
    F: Future<Output = Result<Lap<S>>> + 'static,
{
    const NAME: &str = "laps";
    type State = S;
    type Output = S;

    fn resume(&mut self, cx: &Scene<G>, _: &mut Turn<'_, G>) -> Result<Poll<S>> {
        match self.running.as_mut().map(Step::try_take) {
            // Through the codec, so that the first lap sees the state that a load would give it.
            None => self.begin(decode(&encode(&self.state)?)?, cx),
            Some(None) => {}
            Some(Some(ended)) => match ended? {
                Lap::Again(state) => self.begin(state, cx),
                Lap::Done(state) => return Ok(Poll::Ready(state)),
            },
        }
        Ok(Poll::Pending)
    }

    fn save(&self) -> Result<S> {
        Ok(self.state.clone())
    }

    fn restore(&mut self, state: S, cx: &Scene<G>) -> Result {
        self.begin(state, cx);
        Ok(())
    }
}
