//! Moving things.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::ease::Ease;
use super::handle::{Scene, typed};
use super::lerp::Lerp;
use super::step::{Fallible, Ignored, Step};
use crate::base::error::{ErrorKind, Result};
use crate::codec::{Encoded, decode, encode};
use crate::engine::wait::contract::Game;
use crate::engine::wait::tween::{Motion, Tween};
use crate::journal::identity::{Identity, Kind, StepName};

/// # Tweens
///
/// A tween first moves in the tick after it is made. Like a [wait](Self::wait), it counts from the
/// deadline of the one before it.
impl<G: 'static> Scene<G> {
    /// Calls `frame` with a fraction that rises evenly over `duration`. The last is exactly 1.
    #[track_caller]
    pub fn tween(&self, duration: Duration, frame: impl Fn(&mut G, f32) + 'static) -> Step<()> {
        let motion = move |game: Game<'_>, fraction| frame(typed(game), fraction);
        let name = StepName::new(&Kind("tween", None), Identity::lasting(duration));
        self.waiting::<_, Ignored>(name, Tween::new(duration, motion))
    }

    /// Moves the value that `field` picks from the game, from what it is now to exactly `target`.
    ///
    /// The output is [`ErrorKind::Missing`] as soon as `field` finds nothing.
    ///
    /// ```
    /// # use stagecue::{Ease, Result, Scene, secs};
    /// struct Game {
    ///     zoom: f32,
    ///     guards: Vec<[f32; 2]>,
    /// }
    ///
    /// async fn close_in(cx: Scene<Game>) -> Result {
    ///     let zoom = cx.tween_to(secs(2), Ease::InOut, |game| Some(&mut game.zoom), 1.5);
    ///     cx.tween_to(secs(1), Ease::Linear, |game| game.guards.get_mut(0), [4.0, 2.0]).await?;
    ///     zoom.await
    /// }
    /// ```
    #[track_caller]
    pub fn tween_to<V, How>(
        &self,
        duration: Duration,
        ease: Ease,
        field: impl Fn(&mut G) -> Option<&mut V> + 'static,
        target: V,
    ) -> Step<Result>
    where
        V: Lerp<How> + Clone + Serialize + DeserializeOwned + 'static,
    {
        let motion =
            Towards { field, from: target.clone(), target, ease, lerp: V::lerp, game: typed };
        let name = StepName::new(&Kind("tween_to", None), Identity::lasting(duration));
        self.waiting::<_, Fallible>(name, Tween::new(duration, motion))
    }

    /// Like [`tween`](Self::tween), for a move that may fail. `start` reads where it begins, which is
    /// saved and given to each `frame`. An error from either ends the tween, and is its output.
    #[track_caller]
    pub fn try_tween<V: Serialize + DeserializeOwned + 'static>(
        &self,
        duration: Duration,
        start: impl Fn(&mut G) -> Result<V> + 'static,
        frame: impl Fn(&mut G, &V, f32) -> Result + 'static,
    ) -> Step<Result> {
        let start = move |game: Game<'_>| start(typed(game));
        let frame = move |game: Game<'_>, from: &V, fraction| frame(typed(game), from, fraction);
        let name = StepName::new(&Kind("try_tween", None), Identity::lasting(duration));
        let motion = Tried { start, frame, from: None };
        self.waiting::<_, Fallible>(name, Tween::new(duration, motion))
    }
}

#[cold]
fn missing() -> ErrorKind {
    ErrorKind::Missing { what: "what the tween moves".to_owned() }
}

struct Tried<V, S, F> {
    start: S,
    frame: F,
    from: Option<V>,
}

impl<V, S, F> Motion for Tried<V, S, F>
where
    V: Serialize + DeserializeOwned,
    S: Fn(Game<'_>) -> Result<V>,
    F: Fn(Game<'_>, &V, f32) -> Result,
{
    fn start(&mut self, game: Game<'_>) -> Result {
        (self.start)(game).map(|from| self.from = Some(from))
    }

    fn show(&mut self, game: Game<'_>, fraction: f32) -> Result {
        (self.frame)(game, self.from.as_ref().ok_or_else(missing)?, fraction)
    }

    fn save(&self) -> Result<Encoded> {
        encode(&self.from)?.readable_as::<Option<V>>()
    }

    fn restore(&mut self, from: &Encoded) -> Result {
        decode(from).map(|from| self.from = from)
    }
}

struct Towards<G, V, F> {
    field: F,
    from: V,
    target: V,
    ease: Ease,
    lerp: fn(&V, &V, f32) -> V,
    game: fn(Game<'_>) -> &mut G,
}

impl<G: 'static, V, F> Motion for Towards<G, V, F>
where
    V: Clone + Serialize + DeserializeOwned,
    F: Fn(&mut G) -> Option<&mut V>,
{
    fn start(&mut self, game: Game<'_>) -> Result {
        self.from = (self.field)((self.game)(game)).ok_or_else(missing)?.clone();
        Ok(())
    }

    fn show(&mut self, game: Game<'_>, fraction: f32) -> Result {
        *(self.field)((self.game)(game)).ok_or_else(missing)? = match fraction < 1.0 {
            true => (self.lerp)(&self.from, &self.target, self.ease.at(fraction)),
            false => self.target.clone(),
        };
        Ok(())
    }

    fn save(&self) -> Result<Encoded> {
        encode(&self.from)?.readable_as::<V>()
    }

    fn restore(&mut self, from: &Encoded) -> Result {
        decode(from).map(|from| self.from = from)
    }
}
