//! One play-through: a director, its game, and the player's listeners.

use std::path::Path;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use stagecue::{Director, Event, Listener, Notice, Outcome, Play, RunId, Save, Skip, Timestamp};

use crate::args::PlayOptions;
use crate::failure::Failure;
use crate::save_file;
use crate::shown::Shown;

pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);

pub(crate) trait Game: Serialize + DeserializeOwned + 'static {}

impl<G: Serialize + DeserializeOwned + 'static> Game for G {}

/// What there is to play.
pub(crate) struct Story<G, T = Value> {
    pub(crate) director: Director<G>,
    pub(crate) game: G,
    pub(crate) opening: Play<T>,
    /// Read in this order.
    pub(crate) listeners: Vec<Listener<Shown>>,
}

/// What the player saves beside the director.
#[derive(Serialize, Deserialize)]
struct Progress<G> {
    game: G,
    calendar: Timestamp,
    main_run: RunId,
    /// What the main run returned, while runs that it began are still going.
    result: Value,
}

pub(crate) struct Session<G> {
    director: Director<G>,
    progress: Progress<G>,
    listeners: Vec<Listener<Shown>>,
    events: Listener<Notice<Event>>,
}

impl<G: Game, T> Story<G, T> {
    pub(crate) fn begin(self, options: &PlayOptions) -> Result<Session<G>, Failure> {
        let Self { mut director, game, opening, listeners } = self;
        let events = director.observe()?;
        let progress = match &options.load {
            Some(path) => save_file::read(path, |save: &Save| director.load(save).map(drop))?,
            None => {
                let main_run = director.play(opening)?.id();
                Progress { game, calendar: Timestamp::default(), main_run, result: Value::Null }
            }
        };
        Ok(Session { director, progress, listeners, events })
    }
}

impl<G: Game> Session<G> {
    pub(crate) fn next_cue(&self) -> Option<Shown> {
        self.listeners.iter().find_map(Listener::try_next)
    }

    /// The main run's result, once every run has ended.
    pub(crate) fn ending(&mut self) -> Result<Option<Value>, Failure> {
        while let Some(event) = self.events.try_next() {
            match event.cue() {
                Event::Ended { outcome: Outcome::Failed(error), .. } => {
                    return Err(error.clone().into());
                }
                Event::Ended { run, outcome: Outcome::Finished(value), .. }
                    if *run == self.progress.main_run =>
                {
                    self.progress.result = value.clone();
                }
                _ => {}
            }
        }
        Ok(self.director.runs().is_empty().then(|| self.progress.result.clone()))
    }

    /// Skipping stops at each choice, and a save remembers it, so this is said anew every frame.
    pub(crate) fn set_skipping(&self, skipping: bool) {
        for run in self.director.runs().iter().filter(|run| run.is_skipping() != skipping) {
            if skipping { run.skip(Skip::All) } else { run.stop_skipping() }
        }
    }

    pub(crate) fn tick(&mut self, dt: Duration, calendar: Timestamp) {
        self.progress.calendar = calendar;
        self.director.set_calendar(calendar);
        self.director.tick(dt, &mut self.progress.game);
    }

    /// Goes straight to the next thing that happens, in virtual time.
    pub(crate) fn jump_ahead(&mut self) -> Result<(), Failure> {
        let (upcoming, calendar) = (self.director.upcoming(), self.progress.calendar);
        if upcoming.ready {
            self.director.settle(&mut self.progress.game);
            return Ok(());
        }
        let alarm = upcoming.calendar.map(|at| at.since(calendar));
        let next = [upcoming.frames.then_some(FRAME), upcoming.timer, alarm].into_iter().flatten();
        let Some(dt) = next.min() else {
            return Err(self.failure("the story is stuck"));
        };
        self.tick(dt, calendar + dt);
        Ok(())
    }

    /// A failure that shows what each run is waiting for.
    pub(crate) fn failure(&self, what: &str) -> Failure {
        Failure::Story(format!("{what}:\n{}", self.director.inspect()))
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.director.upcoming().ready
    }

    pub(crate) fn save(&mut self, path: &Path) -> Result<(), Failure> {
        save_file::write(path, &self.director.save()?, &self.progress)
    }
}
