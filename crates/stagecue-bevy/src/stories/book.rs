//! One story: reading it, and swapping an edit in.

use std::rc::Rc;

use bevy_ecs::prelude::*;
use stagecue::ErrorKind;
use stagecue_host::{Formats, ProjectFile};
use stagecue_story::{AnyStory, Report};
use tracing::{error, info, warn};

use super::shelf::Shelf;
use super::{Loaded, SharedStory, Stories, StoryFailed, StoryLoaded};
use crate::backstage::{self, Continuity, listening};
use crate::{Director, History, saving};

/// One story, and where it stands.
pub(super) struct Book {
    pub(super) shelf: Shelf,
    pub(super) starts: Vec<Start>,
    pub(super) kind: Kind,
    pub(super) story: Option<SharedStory>,
    pub(super) state: State,
}

/// A file with which a story was added.
#[derive(Clone)]
pub(super) struct Start {
    /// As the game wrote it.
    pub(super) name: String,
    /// From its root.
    pub(super) path: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Unknown,
    /// A director takes one story of graphs, so they are all read together.
    Graphs,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Unread,
    Edited,
    Sound,
    Faulty,
}

pub(crate) type Read = Result<Box<dyn AnyStory<World>>, Report>;

pub(super) fn load(formats: &Formats<World>, shelf: &Shelf, starts: &[Start]) -> Read {
    let (files, paths) = (shelf.files(), Vec::from_iter(starts.iter().map(|it| it.path.as_str())));
    let story = formats.of(&files, paths[0]).load(&files, &paths)?;
    // So that their files are at hand when the game asks for one.
    story.languages().iter().for_each(|language| drop(story.translation(language)));
    Ok(story)
}

impl Book {
    pub(super) fn new(shelf: Shelf, start: Start) -> Self {
        Self { shelf, starts: vec![start], kind: Kind::Unknown, story: None, state: State::Unread }
    }

    pub(super) fn is_due(&self) -> bool {
        matches!(self.state, State::Unread | State::Edited)
    }

    pub(super) fn read(&mut self, formats: &Formats<World>, world: &mut World) {
        // A reload reads the files too, but must not be tried with some of them missing.
        let read = load(formats, &self.shelf, &self.starts);
        if self.shelf.is_fetching() {
            return;
        }
        let story = read.map_err(|report| report.to_string()).and_then(|new| match &self.story {
            Some(story) => reload(story, world).map(|()| story.clone()),
            None => match new.register(&mut world.non_send_mut::<Director>()) {
                Ok(()) => Ok(Rc::new(new.into())),
                Err(error) if self.kind == Kind::Graphs && matches!(error.kind(), ErrorKind::Taken { .. }) => Err(format!(
                    "{error}\nGraphs share one root: put a `{}` in a folder that holds them all.",
                    ProjectFile::PATH
                )),
                Err(error) => Err(error.to_string()),
            },
        });
        match story {
            Ok(story) => self.accept(story, world),
            Err(report) => self.refuse(&report, world),
        }
        world.flush();
    }

    fn accept(&mut self, story: SharedStory, world: &mut World) {
        if self.story.replace(story.clone()).is_some() {
            info!("the story `{}` was reloaded", self.starts[0].name);
        }
        if !story.borrow().warnings().diagnostics().is_empty() {
            warn!(
                "the story `{}` has warnings\n{}",
                self.starts[0].name,
                story.borrow().warnings()
            );
        }
        self.state = State::Sound;
        for Start { name, path } in &self.starts {
            let graph = (self.kind == Kind::Graphs).then(|| path.clone());
            let loaded = Some(Loaded { story: story.clone(), graph });
            world.non_send_mut::<Stories>().0.insert(name.clone(), loaded);
            world.trigger(StoryLoaded { path: name.clone() });
        }
    }

    fn refuse(&mut self, report: &str, world: &mut World) {
        let so = if self.story.is_some() { "plays on as it was" } else { "did not load" };
        error!("the story `{}` {so}\n{report}", self.starts[0].name);
        self.state = State::Faulty;
        for Start { name, .. } in &self.starts {
            world.trigger(StoryFailed { path: name.clone(), report: report.to_owned() });
        }
    }
}

fn reload(story: &SharedStory, world: &mut World) -> Result<(), String> {
    backstage::prepare_to_save(world);
    listening::deliver(world);
    let reloaded = backstage::lend(world, |director, world| {
        let mut reload = || story.borrow_mut().reload(director);
        match world.get_non_send_mut::<History>() {
            Some(mut history) => history.0.across_reload(reload),
            None => reload(),
        }
    });
    reloaded.map_err(|error| error.to_string())?;
    saving::go_on(world, Continuity::SameMoment);
    Ok(())
}
