//! Rewind: a bounded row of saves, each with the host's snapshot of the game.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::host::Director;
use crate::base::error::Result;
use crate::base::ids::Stage;
use crate::cue::event::Event;
use crate::cue::mailbox::Listener;
use crate::cue::request::Notice;
use crate::cue::subscription::Subscription;
use crate::cue::traits::Cue;
use crate::dialogue::choice::Choice;
use crate::dialogue::line::Line;
use crate::engine::save::Purpose;
use crate::save::envelope::Save;
use crate::scene::handle::Scene;

#[derive(Serialize, Deserialize)]
struct Barrier;

impl Cue for Barrier {
    const NAME: &str = "stagecue.rewind_barrier";
    type Reply = ();
}

/// # Rewind
impl<G: 'static> Scene<G> {
    /// Marks a point that no [`History`] can go back across, such as a roll of the dice.
    #[track_caller]
    pub fn forbid_rewind(&self) {
        self.tell(Barrier);
    }
}

/// A line or a choice to which a [`History`] can go back.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Moment {
    /// A line.
    Line(Notice<Line>),
    /// A choice.
    Choice(Notice<Choice>),
}

impl Moment {
    fn is_open(&self) -> bool {
        match self {
            Self::Line(line) => line.is_open(),
            Self::Choice(choice) => choice.is_open(),
        }
    }

    fn stage(&self) -> &Stage {
        match self {
            Self::Line(line) => line.stage(),
            Self::Choice(choice) => choice.stage(),
        }
    }
}

enum Seen {
    Moment(Moment),
    Event(Notice<Event>),
    Barrier,
}

fn subscription() -> Subscription<Seen> {
    Subscription::new("history")
        .observe(|line| Seen::Moment(Moment::Line(line)))
        .observe(|choice| Seen::Moment(Moment::Choice(choice)))
        .observe(|_: Notice<Barrier>| Seen::Barrier)
        .observe(Seen::Event)
}

#[derive(Clone)]
struct Point<W> {
    moment: Moment,
    save: Save,
    world: W,
    /// Whether the scenes have been edited since, so that it may no longer load.
    predates_edit: bool,
}

/// Lets the player go back to an earlier line or choice of one stage. `W` is your snapshot of the
/// game, often the game's own type.
///
/// Rewinding is loading, so every stage goes back, and a load or reset from elsewhere clears the
/// history.
///
/// ```
/// # use stagecue::{Director, History, Line, Result, Scene};
/// async fn well(cx: Scene<u32>) -> Result {
///     cx.say("Well", "Toss a coin.").await?;
///     cx.apply(|coins| *coins -= 1);
///     cx.say("Well", "Splash.").await
/// }
///
/// let (mut director, mut coins) = (Director::new(), 5);
/// let lines = director.listen::<Line>()?;
/// let mut history = History::new(&mut director, "main", 50)?;
/// let well = director.register("well", well)?;
/// director.play(&well)?;
///
/// director.settle(&mut coins);
/// history.record(&mut director, || coins)?;
/// lines.try_next().unwrap().respond(());
/// director.settle(&mut coins);
/// history.record(&mut director, || coins)?;
///
/// coins = history.rewind(&mut director, 1)?.unwrap();
/// assert_eq!((coins, lines.try_next().unwrap().text.as_str()), (5, "Toss a coin."));
/// # Result::<()>::Ok(())
/// ```
pub struct History<W> {
    stage: Stage,
    capacity: usize,
    points: VecDeque<Point<W>>,
    seen: Listener<Seen>,
    /// The latest line or choice, if it has no point yet.
    unrecorded: Option<Moment>,
    /// Whether the next `Loaded` event is from our own rewind.
    rewinding: bool,
}

impl<W> History<W> {
    /// A history that keeps up to `capacity` earlier lines and choices of `stage`.
    ///
    /// # Errors
    ///
    /// As for [`Director::connect`].
    pub fn new<G: 'static>(
        director: &mut Director<G>,
        stage: impl Into<Stage>,
        capacity: usize,
    ) -> Result<Self> {
        Ok(Self {
            stage: stage.into(),
            capacity,
            points: VecDeque::new(),
            seen: director.connect(subscription())?,
            unrecorded: None,
            rewinding: false,
        })
    }

    /// Call this straight after each tick, before any listener answers. If a new line or choice is
    /// open, it saves the director and takes `snapshot`; otherwise it costs next to nothing.
    ///
    /// # Errors
    ///
    /// As for [`Director::save`]. That line or choice then has no point.
    pub fn record<G: 'static>(
        &mut self,
        director: &mut Director<G>,
        snapshot: impl FnOnce() -> W,
    ) -> Result {
        self.catch_up();
        if let Some(moment) = self.unrecorded.take().filter(Moment::is_open) {
            let save = Save(Arc::new(director.engine.save(Purpose::Rewind)?));
            self.points.push_back(Point { moment, save, world: snapshot(), predates_edit: false });
            // One more than the capacity, for the one that is open now.
            self.points.drain(..self.points.len().saturating_sub(self.capacity.saturating_add(1)));
        }
        Ok(())
    }

    fn catch_up(&mut self) {
        while let Some(seen) = self.seen.try_next() {
            match seen {
                Seen::Moment(moment) if *moment.stage() == self.stage && moment.is_open() => {
                    self.unrecorded = Some(moment);
                }
                Seen::Event(event) if *event == Event::Loaded => {
                    if !std::mem::take(&mut self.rewinding) {
                        self.points.clear();
                    }
                }
                Seen::Barrier => self.points.clear(),
                Seen::Moment(_) | Seen::Event(_) => {}
            }
        }
    }

    /// Runs a hot reload, which would otherwise clear the history as any load does. A rewind then
    /// passes over the points that no longer fit.
    ///
    /// # Errors
    ///
    /// That of `reload`, which must not have loaded anything then.
    pub fn across_reload<T, E>(&mut self, reload: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.catch_up();
        let past = self.points.len() - self.showing();
        let reloaded = reload()?;
        self.outlast_load(past);
        Ok(reloaded)
    }

    /// Like [`across_reload`](Self::across_reload), for a host that reloads by making another
    /// director. It loads `save`, which the present one has just made, into `next`, and follows that.
    ///
    /// # Errors
    ///
    /// As for [`Director::load`]. It then stays with the present director.
    pub fn hand_over<G: 'static>(&mut self, next: &mut Director<G>, save: &Save) -> Result {
        self.catch_up();
        let past = self.points.len() - self.showing();
        let seen = next.connect(subscription())?;
        next.load(save)?;
        self.seen = seen;
        self.outlast_load(past);
        Ok(())
    }

    /// Runs a load or a rewind that the game may yet refuse, as when a snapshot does not fit its
    /// world. If `attempt` fails, it must leave the director at the moment that it was at, by a
    /// second load if need be. The history is then as it was.
    ///
    /// # Errors
    ///
    /// That of `attempt`.
    pub fn attempt<T, E>(&mut self, attempt: impl FnOnce(&mut Self) -> Result<T, E>) -> Result<T, E>
    where
        W: Clone,
    {
        self.catch_up();
        let (points, showing) = (self.points.clone(), self.showing());
        attempt(self).inspect_err(|_| {
            self.catch_up();
            self.points = points;
            // A cue that has been restored makes its point anew.
            self.points.truncate(self.points.len() + self.showing() - showing);
        })
    }

    fn outlast_load(&mut self, past: usize) {
        // The restored cue makes its point anew.
        self.points.truncate(past);
        self.points.iter_mut().for_each(|point| point.predates_edit = true);
        self.rewinding = true;
        self.catch_up();
    }

    /// The lines and choices that it can go back to, latest first.
    pub fn moments(&self) -> impl Iterator<Item = &Moment> {
        self.points.iter().rev().skip(self.showing()).take(self.capacity).map(|point| &point.moment)
    }

    /// How many of the latest points are of what is still on screen: one or none.
    fn showing(&self) -> usize {
        usize::from(self.points.back().is_some_and(|point| point.moment.is_open()))
    }

    /// Goes back `count` lines and choices, or as far as it can, and gives the snapshot to put in
    /// the game's place. `None` if there is nowhere to go.
    ///
    /// # Errors
    ///
    /// As for [`Director::load`]. Nothing has changed then.
    pub fn rewind<G: 'static>(
        &mut self,
        director: &mut Director<G>,
        count: usize,
    ) -> Result<Option<W>>
    where
        W: Clone,
    {
        self.catch_up();
        let index = loop {
            let count = count.min(self.moments().count());
            let index = self.points.len() - self.showing() - count;
            let Some(point) = self.points.get(index).filter(|_| count > 0) else { return Ok(None) };
            match director.load(&point.save) {
                Err(_) if point.predates_edit => drop(self.points.remove(index)),
                loaded => break loaded.map(|_| index)?,
            }
        };
        let world = self.points[index].world.clone();
        // The restored cue makes this point anew.
        self.points.truncate(index);
        self.rewinding = true;
        self.catch_up();
        self.record(director, || world.clone())?;
        Ok(Some(world))
    }
}

impl<W> fmt::Debug for History<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.moments()).finish()
    }
}
