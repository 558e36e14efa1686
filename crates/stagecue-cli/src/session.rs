//! One play-through: a director, its game, and the player's listeners.

use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use stagecue::{Director, Event, Listener, Notice, Outcome, Play, RunId, Save, Skip, Timestamp};

use crate::args::PlayOptions;
use crate::canvas::Canvas;
use crate::failure::Failure;
use crate::language::Language;
use crate::progress::{Game, Progress};
use crate::save_file;
use crate::shown::Shown;
use crate::watch::Reload;

pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);

/// What there is to play.
pub(crate) struct Story<G, T = Value> {
    pub(crate) director: Director<G>,
    pub(crate) game: G,
    pub(crate) opening: Play<T>,
    /// Read in this order.
    pub(crate) listeners: Vec<Listener<Shown>>,
    pub(crate) extras: Extras<G>,
}

type DrawStage<G> = dyn Fn(&G, &mut Canvas<'_>);
type ListVariables<G> = dyn Fn(&Director<G>) -> Vec<String>;
type NewGame<G> = dyn Fn(&mut Director<G>) -> stagecue::Result<(G, RunId)>;

/// What the full-screen player uses if a story has it.
pub(crate) struct Extras<G> {
    pub(crate) stage: Option<Box<DrawStage<G>>>,
    /// Rows for the debug pane.
    pub(crate) variables: Option<Box<ListVariables<G>>>,
    pub(crate) reload: Option<Box<dyn Reload<G>>>,
}

impl<G> Default for Extras<G> {
    fn default() -> Self {
        Self { stage: None, variables: None, reload: None }
    }
}

pub(crate) struct Session<G> {
    pub(crate) director: Director<G>,
    pub(crate) progress: Progress<G>,
    pub(crate) language: Language,
    pub(crate) extras: Extras<G>,
    listeners: Vec<Listener<Shown>>,
    events: Listener<Notice<Event>>,
    new_game: Box<NewGame<G>>,
}

impl<G: Game, T: 'static> Story<G, T> {
    pub(crate) fn begin(self, options: &PlayOptions) -> Result<Session<G>, Failure> {
        let Self { mut director, game, opening, listeners, extras } = self;
        if options.watch && extras.reload.is_none() && options.lang.is_none() {
            let why = "--watch follows graph files and translations, and here there are neither";
            return Err(Failure::Usage(why.to_owned()));
        }
        let (language, events) = (options.language()?, director.observe()?);
        let progress = Progress::new(game.clone(), director.play(opening.clone())?.id());
        let seed = options.seed;
        let new_game = Box::new(move |director: &mut Director<G>| {
            director.reset(seed)?;
            Ok((game.clone(), director.play(opening.clone())?.id()))
        });
        let mut session =
            Session { director, progress, language, extras, listeners, events, new_game };
        options.load.iter().try_for_each(|path| session.load_from(path))?;
        Ok(session)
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

    pub(crate) fn settle(&mut self) {
        self.director.settle(&mut self.progress.game);
    }

    /// Goes straight to the next thing that happens, in virtual time.
    pub(crate) fn jump_ahead(&mut self) -> Result<(), Failure> {
        let (upcoming, calendar) = (self.director.upcoming(), self.progress.calendar);
        if upcoming.ready {
            self.settle();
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

    pub(crate) fn save(&mut self) -> stagecue::Result<Save> {
        self.progress.save(&mut self.director)
    }

    pub(crate) fn load(&mut self, save: &Save) -> stagecue::Result {
        self.progress.load(&mut self.director, save)
    }

    pub(crate) fn save_to(&mut self, path: &Path) -> Result<(), Failure> {
        save_file::write(path, &self.save()?)
    }

    pub(crate) fn load_from(&mut self, path: &Path) -> Result<(), Failure> {
        save_file::read(path, |save| self.load(save))
    }

    /// Swaps in the story's files as they now are. A story that is over starts again.
    pub(crate) fn reload(&mut self) -> Result<(), Failure> {
        self.extras.reload.iter_mut().try_for_each(|story| story.reload(&mut self.director))?;
        if self.director.runs().is_empty() {
            let (game, main_run) = (self.new_game)(&mut self.director)?;
            self.progress = Progress::new(game, main_run);
        }
        Ok(())
    }

    /// What each run waits for, then the variables and the game.
    pub(crate) fn debug(&self) -> String {
        let mut rows =
            Vec::from_iter(self.extras.variables.iter().flat_map(|it| it(&self.director)));
        // By way of text, an `f32` keeps its short spelling.
        match serde_json::to_string(&self.progress.game).and_then(|it| serde_json::from_str(&it)) {
            Ok(Value::Null) => {}
            Ok(Value::Object(fields)) => {
                rows.extend(fields.iter().map(|(name, value)| format!("{name} = {value}")));
            }
            Ok(game) => rows.push(format!("game = {game}")),
            Err(error) => rows.push(format!("the game cannot be shown: {error}")),
        }
        format!("{}\n{}", self.director.inspect(), rows.join("\n"))
    }
}
