//! Awaiting what happens in the game.

use super::handle::Scene;
use super::step::{Plain, Step};
use crate::codec::{Encoded, decode};
use crate::cue::traits::Signal;
use crate::engine::wait::signal::Listen;
use crate::journal::identity::{Identity, Kind, StepName};

/// # Signals
impl<G: 'static> Scene<G> {
    /// Waits for the game to [send](crate::Director::signal) an `S`, and gives it. It costs nothing
    /// meanwhile. Skip waits for it.
    ///
    /// It also catches one from this very frame, sent before the tick in which the step is made,
    /// unless this run has had that one.
    ///
    /// ```
    /// # use stagecue::{Director, Result, Scene};
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Jumped(f32);
    /// stagecue::signal!(Jumped = "jumped");
    ///
    /// async fn lesson(cx: Scene) -> Result<f32> {
    ///     Ok(cx.signal_if(|Jumped(height)| *height > 1.0).await.0)
    /// }
    ///
    /// let mut director = Director::new();
    /// let lesson = director.register("lesson", lesson)?;
    /// let run = director.play(&lesson)?;
    /// director.signal(Jumped(0.5))?;
    /// director.signal(Jumped(2.0))?;
    /// director.settle(&mut ());
    /// assert_eq!(run.outcome(), Some(stagecue::Outcome::Finished(2.0)));
    /// # Result::<()>::Ok(())
    /// ```
    #[track_caller]
    pub fn signal<S: Signal>(&self) -> Step<S> {
        self.signal_if(|_| true)
    }

    /// Like [`signal`](Self::signal), for the first that `filter` accepts.
    #[track_caller]
    pub fn signal_if<S: Signal>(&self, filter: impl Fn(&S) -> bool + 'static) -> Step<S> {
        let filter = move |signal: &Encoded| Ok(filter(&decode(signal)?));
        let name = StepName::new(&Kind("signal", Some(S::NAME)), Identity::NONE);
        self.waiting::<_, Plain>(name, Listen { name: S::NAME, filter })
    }
}
