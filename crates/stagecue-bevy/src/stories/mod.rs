//! Graphs, ink and Yarn as assets.

mod book;
mod fetch;
pub(crate) mod reading;
mod root;
mod shelf;

use std::cell::{Ref, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use bevy_ecs::prelude::*;
use stagecue::{Error, Play};
use stagecue_story::AnyStory;

use crate::run::to_play::What;
use crate::{SceneResult, ToPlay};

/// A story to [play](crate::StagecueCommands::play), where its path alone would not do.
///
/// ```
/// # use stagecue_bevy::prelude::*;
/// let gossip = Story::new("inn.yarn").entry("Gossip").with(|play| play.on("inn").queued());
/// ```
#[derive(Clone)]
#[must_use = "pass it to `play`"]
pub struct Story {
    pub(crate) path: String,
    pub(crate) entry: Option<String>,
    pub(crate) options: Option<Arc<dyn Fn(Play) -> Play + Send + Sync>>,
}

impl Story {
    /// The story that was [added](crate::StagecueApp::add_story) with this path.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: path.into(), entry: None, options: None }
    }

    /// Starts at this node, event or knot.
    pub fn entry(self, entry: impl Into<String>) -> Self {
        Self { entry: Some(entry.into()), ..self }
    }

    /// Says where and when to play it.
    pub fn with(self, options: impl Fn(Play) -> Play + Send + Sync + 'static) -> Self {
        Self { options: Some(Arc::new(options)), ..self }
    }

    pub(crate) fn start(&self, world: &World) -> SceneResult<Play> {
        let Self { path, entry, options } = self;
        let start = match world.get_non_send::<Stories>().and_then(|it| it.0.get(path)) {
            Some(Some(Loaded { graph: Some(graph), .. })) => {
                let start =
                    entry.iter().fold(stagecue_graph::Start::graph(graph), |it, at| it.entry(at));
                Play::from(start).returning()
            }
            Some(Some(Loaded { story, .. })) => story.borrow().start(entry.as_deref()),
            Some(None) => return Err(Error::failed(format!("the story `{path}` has not loaded"))),
            None => return Err(Error::failed(format!("the app has not added a story `{path}`"))),
        };
        Ok(options.iter().fold(start, |start, options| options(start)))
    }
}

impl From<Story> for ToPlay {
    fn from(story: Story) -> Self {
        Self(What::Story(story))
    }
}

impl fmt::Debug for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut story = f.debug_struct("Story");
        story.field("path", &self.path).field("entry", &self.entry).finish_non_exhaustive()
    }
}

/// The app's stories, for their variables and translations. Read it as `NonSend<Stories>`.
#[derive(Clone, Debug, Default)]
pub struct Stories(pub(crate) BTreeMap<String, Option<Loaded>>);

pub(crate) type SharedStory = Rc<RefCell<Box<dyn AnyStory<World>>>>;

#[derive(Clone, Debug)]
pub(crate) struct Loaded {
    pub(crate) story: SharedStory,
    /// All graphs are one story, so this tells which of its files is meant.
    graph: Option<String>,
}

impl Stories {
    /// The story that was added with this path, once it has loaded.
    pub fn get(&self, path: &str) -> Option<Ref<'_, dyn AnyStory<World>>> {
        Some(Ref::map(self.0.get(path)?.as_ref()?.story.borrow(), Box::as_ref))
    }

    pub(crate) fn has(world: &World, path: &str) -> bool {
        world.get_non_send::<Self>().is_some_and(|stories| stories.0.contains_key(path))
    }
}

/// A story has been read, for the first time or after an edit.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct StoryLoaded {
    /// The path with which it was added.
    pub path: String,
}

/// A story could not be read. If an earlier version was, that plays on.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct StoryFailed {
    /// The path with which it was added.
    pub path: String,
    /// Its faults, with their files and lines, as they were logged.
    pub report: String,
}
