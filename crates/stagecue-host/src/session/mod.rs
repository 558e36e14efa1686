//! One play-through: a director, its game, and the story that it plays.

pub(crate) mod progress;
mod runs;
pub(crate) mod save_file;
pub(crate) mod save_slots;
mod variables;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;
use stagecue::{Director, History, Play, Result, RunId, Save, Timestamp};
use stagecue_story::{AnyStory, Files, ReloadError};

use self::progress::{Game, Progress};
use self::runs::Runs;

/// A play-through, whose saves, rewinds and restarts cover the game and the calendar too.
///
/// It has no listeners of its own: connect yours to its [director](Self::director_mut). Tick, save
/// and load through the session.
pub struct Session<G = ()> {
    director: Director<G>,
    progress: Progress<G>,
    story: Option<Box<dyn AnyStory<G>>>,
    new_game: NewGame<G>,
    runs: Runs,
    history: Option<History<Progress<G>>>,
    /// The files that kept the latest edit out, which may be new to the story.
    faulty_paths: Vec<String>,
}

struct NewGame<G> {
    opening: Play,
    game: G,
    seed: u64,
}

/// # Playing
impl<G: Game> Session<G> {
    /// Plays a story from its start, or from the place named `entry`, in the next tick.
    ///
    /// # Errors
    ///
    /// If the story cannot be registered.
    pub fn of_story(
        story: Box<dyn AnyStory<G>>,
        entry: Option<&str>,
        game: G,
        seed: u64,
    ) -> Result<Self> {
        let opening = story.start(entry);
        Self::of_story_at(story, opening, game, seed)
    }

    /// Like [`of_story`](Self::of_story), from what the story's
    /// [`start_at`](AnyStory::start_at) gave.
    ///
    /// # Errors
    ///
    /// If the story cannot be registered.
    pub fn of_story_at(
        story: Box<dyn AnyStory<G>>,
        opening: Play,
        game: G,
        seed: u64,
    ) -> Result<Self> {
        let mut director = Director::with_seed(seed);
        story.register(&mut director)?;
        let session = Self::new(director, opening, game, seed)?;
        Ok(Self { story: Some(story), ..session })
    }

    /// Plays `opening`, a scene that `director` has, in the next tick. A restart uses `seed`.
    ///
    /// # Errors
    ///
    /// If the director refuses to play it.
    pub fn new(mut director: Director<G>, opening: Play, game: G, seed: u64) -> Result<Self> {
        let runs = Runs::new(&mut director)?;
        let progress = Progress::new(game.clone(), director.play(opening.clone())?.id());
        let new_game = NewGame { opening, game, seed };
        Ok(Self {
            director,
            progress,
            story: None,
            new_game,
            runs,
            history: None,
            faulty_paths: Vec::new(),
        })
    }

    /// Its director.
    pub fn director(&self) -> &Director<G> {
        &self.director
    }

    /// Its director, to connect listeners and play more scenes.
    pub fn director_mut(&mut self) -> &mut Director<G> {
        &mut self.director
    }

    /// The game as it now is.
    pub fn game(&self) -> &G {
        &self.progress.game
    }

    /// Its story, unless it plays Rust scenes alone.
    pub fn story(&self) -> Option<&dyn AnyStory<G>> {
        self.story.as_deref()
    }

    /// The calendar as of the latest tick, or of the save that was loaded since.
    pub fn calendar(&self) -> Timestamp {
        self.progress.calendar
    }

    /// Sets the calendar, and runs one frame.
    pub fn tick(&mut self, dt: Duration, calendar: Timestamp) {
        self.progress.calendar = calendar;
        self.director.set_calendar(calendar);
        self.director.tick(dt, &mut self.progress.game);
        self.catch_up();
    }

    /// Lets the scenes react, with no time passing.
    pub fn settle(&mut self) {
        self.director.settle(&mut self.progress.game);
        self.catch_up();
    }

    /// Goes straight to the next thing that happens, in virtual time. It gives `false` if only a
    /// reply could make anything happen.
    pub fn jump_ahead(&mut self) -> bool {
        let (upcoming, calendar) = (self.director.upcoming(), self.progress.calendar);
        if upcoming.ready {
            self.settle();
            return true;
        }
        upcoming.stride(calendar).map(|dt| self.tick(dt, calendar + dt)).is_some()
    }

    /// Skips every run that has a stage, or none. A run stops skipping at each choice, so say it
    /// anew before each tick.
    pub fn set_skipping(&mut self, skipping: bool) {
        self.runs.set_skipping(self.director.run(self.progress.main_run), skipping);
    }

    /// The main run's result, once every run has ended.
    ///
    /// # Errors
    ///
    /// Gives the failure of any run, once.
    pub fn ending(&mut self) -> Result<Option<Value>> {
        match self.runs.failures.pop_front() {
            Some(error) => Err(error),
            None => Ok(self.runs.are_over(&self.director).then(|| self.progress.result.clone())),
        }
    }

    fn catch_up(&mut self) {
        self.runs.catch_up(&self.director, &mut self.progress);
        if let Some(history) = &mut self.history {
            // A scene that cannot be saved still plays; a save would say why it cannot.
            let _unsaved = history.record(&mut self.director, || self.progress.clone());
        }
    }
}

/// # Going back, and taking up edits
impl<G: Game> Session<G> {
    /// Saves the director, the game and the calendar.
    ///
    /// # Errors
    ///
    /// As for [`Director::save`].
    pub fn save(&mut self) -> Result<Save> {
        self.progress.save(&mut self.director)
    }

    /// Goes on from what [`save`](Self::save) gave.
    ///
    /// # Errors
    ///
    /// As for [`Director::load`]. The session is then as it was.
    pub fn load(&mut self, save: &Save) -> Result {
        self.progress.load(&mut self.director, save)?;
        self.after_load();
        Ok(())
    }

    /// Goes on from the save of another director that has the same story, such as the harness's.
    /// The game stays as it is.
    ///
    /// # Errors
    ///
    /// As for [`Director::load`]. The session is then as it was.
    pub fn take_over(&mut self, save: &Save, main_run: RunId, calendar: Timestamp) -> Result {
        self.director.load(save)?;
        self.progress =
            Progress { calendar, ..Progress::new(self.progress.game.clone(), main_run) };
        self.after_load();
        Ok(())
    }

    /// From now on, keeps the latest `depth` lines and choices of the main stage to go back to.
    ///
    /// # Errors
    ///
    /// As for [`History::new`].
    pub fn keep_history(&mut self, depth: usize) -> Result {
        self.history = Some(History::new(&mut self.director, "main", depth)?);
        Ok(())
    }

    /// Goes back by a line or a choice, and tells whether there was one.
    ///
    /// # Errors
    ///
    /// As for [`History::rewind`].
    pub fn rewind(&mut self) -> Result<bool> {
        let Some(history) = &mut self.history else { return Ok(false) };
        let Some(earlier) = history.rewind(&mut self.director, 1)? else { return Ok(false) };
        self.progress = earlier;
        self.after_load();
        Ok(true)
    }

    /// Begins a new game.
    ///
    /// # Errors
    ///
    /// If the director refuses to play the opening.
    pub fn restart(&mut self) -> Result {
        let NewGame { opening, game, seed } = &self.new_game;
        self.director.reset(*seed)?;
        self.progress = Progress::new(game.clone(), self.director.play(opening.clone())?.id());
        self.after_load();
        Ok(())
    }

    /// Like [`restart`](Self::restart), with other random draws from now on.
    ///
    /// # Errors
    ///
    /// As for [`restart`](Self::restart).
    pub fn restart_with_seed(&mut self, seed: u64) -> Result {
        self.new_game.seed = seed;
        self.restart()
    }

    /// Swaps in the story's files as they now are. A story that is over starts again. Rewinding
    /// still goes back to each line and choice that fits them.
    ///
    /// # Errors
    ///
    /// As for [`AnyStory::reload`].
    pub fn reload(&mut self) -> Result<(), ReloadError> {
        self.faulty_paths.clear();
        let Some(story) = &mut self.story else { return Ok(()) };
        let mut reload = || story.reload(&mut self.director);
        let reloaded = match &mut self.history {
            Some(history) => history.across_reload(reload),
            None => reload(),
        };
        if let Err(ReloadError::Faulty(report)) = &reloaded {
            let faults = report.diagnostics().iter();
            self.faulty_paths.extend(faults.map(|fault| fault.location().path.to_string()));
        }
        if reloaded?.is_empty() {
            return self.restart().map_err(ReloadError::Refused);
        }
        self.after_load();
        Ok(())
    }

    /// The files and folders in which a change calls for a [`reload`](Self::reload), for a story that
    /// was loaded from `files`.
    pub fn watched(&self, files: &Files) -> Vec<PathBuf> {
        let on_disk = |path: &String| files.on_disk(path);
        let own = self.story().map(AnyStory::paths).unwrap_or_default();
        let faulty = self.faulty_paths.iter().filter_map(on_disk);
        // A folder changes when the file that a story lacks is made in it.
        let folders = faulty.clone().filter_map(|file| Some(file.parent()?.join(".")));
        own.iter().filter_map(on_disk).chain(faulty).chain(folders).collect()
    }

    fn after_load(&mut self) {
        self.director.set_calendar(self.progress.calendar);
        self.runs.catch_up(&self.director, &mut self.progress);
    }
}

impl<G: 'static> fmt::Debug for Session<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut session = f.debug_struct("Session");
        session
            .field("story", &self.story)
            .field("director", &self.director)
            .finish_non_exhaustive()
    }
}
