//! Work that runs once a frame and adds nothing to the journal until it ends.

use std::rc::Rc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue_executor::{Winner, race};

use super::handle::{Scene, typed};
use super::step::{Ignored, Plain, Step};
use crate::engine::parts::track::Nature;
use crate::engine::wait::contract::Game;
use crate::engine::wait::frames::{Frames, NextFrame, Until};
use crate::journal::identity::{Identity, Kind, StepName};

/// # Frames
///
/// Per-frame work first runs in the tick after it is made. Its closure is `Fn`, because what a
/// closure remembers cannot be saved.
impl<G: 'static> Scene<G> {
    /// Calls `frame` with the game and the tick's `dt` until it returns `true`.
    ///
    /// Skip runs it many times in a tick, so it should bring about its own end. To wait for the
    /// rest of the game, use [`until`](Self::until).
    #[track_caller]
    pub fn each_frame(&self, frame: impl Fn(&mut G, Duration) -> bool + 'static) -> Step<()> {
        self.each_frame_with((), move |game, (), dt| frame(game, dt))
    }

    /// Like [`each_frame`](Self::each_frame), with state of its own that is saved. Gives the
    /// final state.
    #[track_caller]
    pub fn each_frame_with<S: Serialize + DeserializeOwned + 'static>(
        &self,
        state: S,
        frame: impl Fn(&mut G, &mut S, Duration) -> bool + 'static,
    ) -> Step<S> {
        let name = StepName::new(&Kind("each_frame", None), Identity::giving::<S>());
        let frame = move |game: Game<'_>, state: &mut S, dt| frame(typed(game), state, dt);
        self.waiting::<_, Plain>(name, Frames { state, frame })
    }

    /// Checks `condition` once a frame until it holds. Skip waits for it, in real time.
    ///
    /// For something that is true for only a moment, such as a jump, await a
    /// [signal](Self::signal).
    #[track_caller]
    pub fn until(&self, condition: impl Fn(&G) -> bool + 'static) -> Step<()> {
        let look = move |game: Game<'_>| condition(typed(game)).then_some(());
        let name = StepName::new(&Kind("until", None), Identity::NONE);
        self.waiting::<_, Ignored>(name, Until::new(Nature::Outside, look))
    }

    /// Like [`until`](Self::until), but it may change the game, and gives what it has found.
    #[track_caller]
    pub fn until_some<T: Serialize + DeserializeOwned + 'static>(
        &self,
        look: impl Fn(&mut G) -> Option<T> + 'static,
    ) -> Step<T> {
        let name = StepName::new(&Kind("until_some", None), Identity::giving::<T>());
        self.waiting::<_, Plain>(name, Until::new(Nature::Outside, move |game| look(typed(game))))
    }

    /// Runs `body`, unless or until `condition` holds. Then it drops `body`, which runs its cleanup
    /// and withdraws its cues, and gives `None`.
    ///
    /// The condition is checked first, and then once a frame, before `body` goes on. It never holds
    /// a skip up.
    ///
    /// ```
    /// # use stagecue::{Result, Scene};
    /// # struct Game { health: i32 }
    /// async fn taunt(cx: Scene<Game>) -> Result {
    ///     let speech = async {
    ///         cx.say("Ogre", "You again?").await?;
    ///         cx.say("Ogre", "Run home.").await
    ///     };
    ///     cx.unless(|game| game.health <= 0, speech).await.unwrap_or(Ok(()))
    /// }
    /// ```
    #[track_caller]
    pub fn unless<C, F>(
        &self,
        condition: C,
        body: F,
    ) -> impl Future<Output = Option<F::Output>> + use<G, C, F>
    where
        C: Fn(&G) -> bool + 'static,
        F: Future,
    {
        let (condition, name) = (Rc::new(condition), |kind| StepName::new(kind, Identity::NONE));
        let first = condition.clone();
        let already =
            self.query(name(&Kind("check", None)), move |access| Ok(first(typed(access.game))));
        let look = move |game: Game<'_>| condition(typed(game)).then_some(());
        let later = self
            .waiting::<_, Ignored>(name(&Kind("unless", None)), Until::new(Nature::Watch, look));
        async {
            if already.await {
                return None;
            }
            if let Winner::Second(output) = race(later, body).await { Some(output) } else { None }
        }
    }

    /// Waits for the next frame. Each call adds to the journal, so for a loop prefer
    /// [`each_frame`](Self::each_frame).
    #[track_caller]
    pub fn next_frame(&self) -> Step<()> {
        self.waiting::<_, Ignored>(
            StepName::new(&Kind("next_frame", None), Identity::NONE),
            NextFrame,
        )
    }
}
