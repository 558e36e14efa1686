//! The two traits that a format implements.

pub(crate) mod edit;
pub(crate) mod tags;
pub(crate) mod translate;
pub(crate) mod variable;

use std::fmt;

use stagecue::{Director, Error, Play, Run};

use self::edit::Edit;
use self::translate::Translate;
use self::variable::{SetError, Variable, VariableId};
use crate::files::Files;
use crate::model::{Model, Premises};
use crate::outline::flow::Flow;
use crate::outline::{Outline, PlaceId};
use crate::probe::{Probe, Purpose};
use crate::report::Report;

/// A kind of story file. It owns whatever the game gives such stories, such as functions.
pub trait StoryFormat<G = ()> {
    /// What messages call the format, such as `ink`.
    fn name(&self) -> &str;

    /// Whether the file is meant to be of this format, even if it is faulty. `text` is empty if the
    /// file could not be read.
    fn claims(&self, path: &str, text: &str) -> bool;

    /// Whether several files can be loaded as one story. If not, [`load`](Self::load) is given one
    /// path at a time.
    fn joins_files(&self) -> bool {
        true
    }

    /// Reads and checks the files at `paths`, and every file that they name.
    ///
    /// # Errors
    ///
    /// Gives every fault, unless all of them are [warnings](AnyStory::warnings).
    fn load(&self, files: &Files, paths: &[&str]) -> Result<Box<dyn AnyStory<G>>, Report>;

    /// Sorts the files of a folder that it claims into stories, and leaves out those that are none.
    fn stories_among<'a>(&self, files: &Files, paths: Vec<&'a str>) -> Vec<Vec<&'a str>> {
        let _ = files;
        if self.joins_files() {
            vec![paths]
        } else {
            paths.into_iter().map(|path| vec![path]).collect()
        }
    }

    /// The outline to draw for one file. A format whose files make sense alone leaves the others
    /// unread.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    fn outline(&self, files: &Files, path: &str) -> Result<Outline, Report> {
        self.load(files, &[path]).map(|story| story.outline())
    }
}

/// A story that has been read and checked, whatever its format.
///
/// It sends [`Line`](stagecue::Line), [`Choice`](stagecue::Choice), [`Action`](crate::Action) and
/// [`Tags`](crate::Tags).
/// A load shows an open line or choice as the player saw it, and keeps a pick that was made; it is
/// worked out again only if its source was edited.
pub trait AnyStory<G = ()> {
    /// Gives a director the story's scenes and its state. Do it before loading a save. One story
    /// may be registered with any number of directors.
    ///
    /// # Errors
    ///
    /// If a name is taken, or the story needs something that the game has not given it.
    fn register(&self, director: &mut Director<G>) -> stagecue::Result;

    /// The story from its start, or from the [place](crate::Place::name) named `entry`. If there is
    /// no such place, the run fails.
    fn start(&self, entry: Option<&str>) -> Play;

    /// The story from a place of its [`outline`](Self::outline), if a run can start there.
    fn start_at(&self, place: PlaceId) -> Option<Play> {
        Some(self.start(Some(self.outline().places.get(place.index())?.name.as_deref()?)))
    }

    /// The path of every file that it was read from. These are the files to watch for edits.
    fn paths(&self) -> Vec<String>;

    /// What the check found that does not stop it from playing.
    fn warnings(&self) -> &Report;

    /// Its places, links, texts and actions. It is worked out at each call.
    fn outline(&self) -> Outline;

    /// The order in which its lines can come. It is empty in a format that has no speakers.
    fn flow(&self) -> Flow {
        Flow::default()
    }

    /// The edits that give an id to all that lacks one, such that saves and translations still fit.
    /// Nothing, in a format that has no ids.
    fn missing_ids(&self) -> Option<Vec<Edit>> {
        None
    }

    /// Where a save made with this story would be refused by the one at `paths` of `patched`, or lose
    /// something. Nothing, in a format that can tell only by trying saves.
    fn check_patch(&self, patched: &Files, paths: &[&str]) -> Option<Report> {
        let _ = (patched, paths);
        None
    }

    /// The tags of the languages that its format has translations for, apart from Fluent files.
    fn languages(&self) -> Vec<String> {
        Vec::new()
    }

    /// Reads the translation into one of its [`languages`](Self::languages). For any other tag it
    /// gives nothing.
    fn translation(&self, language: &str) -> Option<Result<Box<dyn Translate>, Report>> {
        let _ = language;
        None
    }

    /// Its variables as they now are. On a director that it is not registered with, it has none.
    fn variables(&self, director: &Director<G>) -> Vec<Variable>;

    /// Changes one of its [`variables`](Self::variables). It works before the first tick too.
    ///
    /// # Errors
    ///
    /// See [`SetError`].
    fn set_variable(
        &self,
        director: &mut Director<G>,
        variable: &VariableId,
        to: serde_json::Value,
    ) -> Result<(), SetError>;

    /// Reads the files again and swaps them in while they play. It works by saving and loading the
    /// director, and gives the handles that replace those of the runs from before.
    ///
    /// # Errors
    ///
    /// If the files have errors, or a save would be refused by them, the old story plays on.
    fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError>;

    /// Begins to follow its runs, in place of any earlier probe. A reload ends the probe.
    fn probe(&self, purpose: Purpose) -> Probe;

    /// What it does, as guarded moves over variables. Without a model, it is searched state by state.
    fn model(&self, premises: &Premises) -> Option<Model> {
        let _ = premises;
        None
    }
}

impl<G> fmt::Debug for dyn StoryFormat<G> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("StoryFormat").field(&self.name()).finish()
    }
}

impl<G> fmt::Debug for dyn AnyStory<G> + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyStory").field(&self.paths()).finish()
    }
}

/// Why a reload left the old story playing.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReloadError {
    /// The edited files have errors.
    Faulty(Report),
    /// They are sound, but what is playing cannot go on in them.
    Refused(Error),
}

impl fmt::Display for ReloadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Faulty(report) => report.fmt(f),
            Self::Refused(error) => write!(f, "the edit cannot be swapped in: {error}"),
        }
    }
}

impl std::error::Error for ReloadError {}
