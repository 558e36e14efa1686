//! Scenes that save their own state instead of keeping a journal.

use std::marker::PhantomData;
use std::rc::Rc;
use std::task::Poll;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::handle::{Scene, typed};
use super::step::{Returned, Step};
use crate::base::error::Result;
use crate::base::timestamp::Timestamp;
use crate::codec::{Encoded, decode, encode};
use crate::engine::order::{AnySnapshot, Body, Context, Work};
use crate::engine::wait::contract::Access;
use crate::journal::identity::{Identity, Kind, StepName};
use crate::state::dice::Dice;
use crate::state::slots::States;

/// A scene, or a part of one, that keeps no journal: it is a state machine, and a save holds its
/// state. Interpreters are built on this, as their saves must survive edits and must not grow.
///
/// It makes [`Step`]s as any scene does, but keeps them and polls them with [`Step::try_take`].
/// After a load it makes the open ones again, in [`restore`](Self::restore) or in the first
/// [`resume`](Self::resume). A step with the same identity or [id](Step::id) as a saved one takes
/// it up, with its time left, its roster, its journal and any reply already sent. Saved steps
/// that are not taken up by then are dropped.
///
/// ```
/// use std::task::Poll;
/// use stagecue::{Director, Result, Scene, Snapshot, Step, Turn};
///
/// struct Recital {
///     next: usize,
///     showing: Option<Step<Result>>,
/// }
///
/// impl<G: 'static> Snapshot<G> for Recital {
///     const NAME: &str = "recital";
///     type State = usize;
///     type Output = ();
///
///     fn resume(&mut self, cx: &Scene<G>, _: &mut Turn<G>) -> Result<Poll<()>> {
///         if let Some(showing) = &mut self.showing {
///             let Some(shown) = showing.try_take() else { return Ok(Poll::Pending) };
///             shown?;
///             self.next += 1;
///         }
///         let Some(verse) = ["One", "Two"].get(self.next) else { return Ok(Poll::Ready(())) };
///         self.showing = Some(cx.say("Bard", *verse).id("verse"));
///         Ok(Poll::Pending)
///     }
///
///     fn save(&self) -> Result<usize> {
///         Ok(self.next)
///     }
///
///     fn restore(&mut self, next: usize, _: &Scene<G>) -> Result {
///         self.next = next;
///         Ok(())
///     }
/// }
///
/// let mut director = Director::new();
/// director.register("recital", |cx: Scene| cx.snapshot(Recital { next: 0, showing: None }))?;
/// # Result::<()>::Ok(())
/// ```
pub trait Snapshot<G>: 'static {
    /// Its name in a save. Keep it for good.
    const NAME: &'static str;

    /// What a save holds.
    type State: Serialize + DeserializeOwned;

    /// What it gives when it ends.
    type Output: Serialize + DeserializeOwned + 'static;

    /// Goes on as far as it can. Called at the start, each time one of its steps ends, and in the
    /// first tick after a load. Take what has ended into the state before returning.
    ///
    /// # Errors
    ///
    /// An error ends it, and goes to whoever awaits it.
    fn resume(&mut self, cx: &Scene<G>, turn: &mut Turn<'_, G>) -> Result<Poll<Self::Output>>;

    /// Its state. Called only when a save is taken.
    ///
    /// # Errors
    ///
    /// An error refuses the save.
    fn save(&self) -> Result<Self::State>;

    /// Takes on a saved state, during a load and in place of the start. Effects are muted.
    ///
    /// A save that [checks replays](crate::Limits) may call this on a spare instance.
    ///
    /// Make parts and calls again here, so that the load checks their journals. Leave a step that
    /// needs the game, such as a line that shows a variable, to `resume`.
    ///
    /// # Errors
    ///
    /// An error refuses the load.
    fn restore(&mut self, state: Self::State, cx: &Scene<G>) -> Result;
}

/// What a [`Snapshot`] can reach directly while it runs.
#[derive(Debug)]
#[non_exhaustive]
pub struct Turn<'a, G> {
    /// The game.
    pub game: &'a mut G,
    /// The director's state slots.
    pub states: &'a mut States,
    /// The run's random generator.
    pub dice: &'a mut Dice,
    /// The calendar time, as [`Scene::now`] gives it.
    pub now: Timestamp,
}

struct Erased<G, S>(S, PhantomData<fn(&mut G)>);

impl<G: 'static, S: Snapshot<G>> AnySnapshot for Erased<G, S> {
    fn resume(&mut self, context: &Rc<Context>, access: Access<'_>) -> Result<Poll<Encoded>> {
        let Access { game, states, dice, now } = access;
        let mut turn = Turn { game: typed(game), states, dice, now };
        match self.0.resume(&Scene::new(context.clone()), &mut turn)? {
            Poll::Ready(output) => encode(&output).map(Poll::Ready),
            Poll::Pending => Ok(Poll::Pending),
        }
    }

    fn save(&self) -> Result<Encoded> {
        encode(&self.0.save()?)?.readable_as::<S::State>()
    }

    fn restore(&mut self, state: &Encoded, context: &Rc<Context>) -> Result {
        self.0.restore(decode(state)?, &Scene::new(context.clone()))
    }
}

/// # Snapshots
impl<G: 'static> Scene<G> {
    /// Runs a [`Snapshot`] and gives its output.
    #[track_caller]
    pub fn snapshot<S: Snapshot<G>>(&self, snapshot: S) -> Step<Result<S::Output>> {
        let work = Work::Child(Body::Snapshot(Box::new(Erased(snapshot, PhantomData))));
        self.step::<_, Returned>(
            StepName::new(&Kind("snapshot", Some(S::NAME)), Identity::NONE),
            work,
        )
    }
}
