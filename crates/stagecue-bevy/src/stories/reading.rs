//! Reading each story once its files have come, and again when they change.

use std::rc::Rc;

use bevy_app::{App, PreUpdate};
use bevy_asset::{AssetApp, AssetPath, AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use stagecue_graph::{Blocks, GraphFormat};
use stagecue_host::Formats;
use stagecue_ink::{Functions, InkFormat};
use stagecue_story::{AnyStory, Files, Report, StoryFormat};
use stagecue_yarn::{Library, YarnFormat};
use tracing::{error, info, warn};

use super::files::{Listing, Shelf, StoryFile, StoryFileLoader};
use super::{Loaded, SharedStory, Stories, StoryFailed, StoryLoaded};
use crate::backstage::{self, Backstage};
use crate::{Director, saving};

pub(crate) struct Reading {
    formats: Formats<World>,
    shelves: Vec<Shelf>,
    books: Vec<Book>,
}

/// One story, and where it stands.
struct Book {
    shelf: Shelf,
    starts: Vec<Start>,
    kind: Kind,
    story: Option<SharedStory>,
    state: State,
}

/// A file with which a story was added.
#[derive(Clone)]
struct Start {
    /// As the game wrote it.
    name: String,
    /// From the root of its asset source.
    path: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unknown,
    /// A director takes one story of graphs, so they are all read together.
    Graphs,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unread,
    Edited,
    Sound,
    Faulty,
}

#[track_caller]
fn reading(app: &mut App) -> &mut Reading {
    if !app.world().contains_non_send::<Reading>() {
        let has_assets = app.world().contains_resource::<AssetServer>();
        assert!(has_assets, "stories need Bevy's `AssetPlugin`, which has not been added yet");
        // The standard formats stand in for a missing function, which in a game is a fault.
        let formats = Formats::standard()
            .with(YarnFormat::new(Library::new()))
            .with(InkFormat::new(Functions::new()));
        app.init_asset::<StoryFile>()
            .init_asset::<Listing>()
            .register_asset_loader(StoryFileLoader)
            .init_non_send::<Stories>()
            .insert_non_send(Reading { formats, shelves: Vec::new(), books: Vec::new() })
            .add_systems(PreUpdate, read_stories.after(AssetTrackingSystems));
    }
    app.world_mut().non_send_mut::<Reading>().into_inner()
}

#[track_caller]
pub(crate) fn add_format(app: &mut App, format: impl StoryFormat<World> + 'static) {
    let reading = reading(app);
    reading.formats = reading.formats.clone().with(format);
}

#[track_caller]
pub(crate) fn add_story(app: &mut App, name: &str) {
    reading(app);
    if Stories::has(app.world(), name) {
        return;
    }
    let world = app.world_mut();
    Backstage::of(world).awaits_stories = true;
    world.non_send_mut::<Stories>().0.insert(name.to_owned(), None);

    let (asset, server) = (AssetPath::parse(name), world.resource::<AssetServer>().clone());
    let (source, path) = (asset.source().clone_owned(), asset.path().to_string_lossy());
    let path = Files::resolve("", &path).unwrap_or_else(|_| path.into_owned());
    let Reading { shelves, books, .. } = reading(app);
    let known = shelves.iter().find(|shelf| shelf.source() == source).cloned();
    let shelf = known.unwrap_or_else(|| shelves.push_mut(Shelf::new(server, source)).clone());
    let starts = vec![Start { name: name.to_owned(), path }];
    books.push(Book { shelf, starts, kind: Kind::Unknown, story: None, state: State::Unread });
}

pub(crate) fn read_stories(world: &mut World) {
    let Some(mut reading) = world.remove_non_send::<Reading>() else { return };
    reading.note_edits(world);
    if reading.books.iter().any(|book| matches!(book.state, State::Unread | State::Edited)) {
        backstage::exclusively(world, |world| {
            reading.read_due(world);
            let is_unread = |book: &Book| book.state == State::Unread;
            Backstage::of(world).awaits_stories = reading.books.iter().any(is_unread);
        });
    }
    world.insert_non_send(reading);
}

impl Reading {
    fn note_edits(&mut self, world: &World) {
        for shelf in &self.shelves {
            let edited = shelf.refresh(world);
            let books = self.books.iter_mut().filter(|_| !edited.is_empty());
            for book in books.filter(|book| book.shelf.source() == shelf.source()) {
                let paths = book.story.iter().flat_map(|story| story.borrow().paths());
                // What a faulty story lacks may be in a file that its sound version never read.
                if book.state == State::Faulty || { paths }.any(|path| edited.contains(&path)) {
                    book.state = State::Edited;
                }
            }
        }
    }

    fn read_due(&mut self, world: &mut World) {
        if !self.sort_out_graphs() {
            return;
        }
        for book in &mut self.books {
            if matches!(book.state, State::Unread | State::Edited) && !book.shelf.is_fetching() {
                book.read(&self.formats, world);
            }
        }
    }

    /// Tells whether the first file of every story has come, which it takes to know their formats.
    fn sort_out_graphs(&mut self) -> bool {
        let unknown = self.books.iter().filter(|book| book.kind == Kind::Unknown);
        let is_ready = unknown.fold(true, |is_ready, book| {
            let _asked_for = book.shelf.files().read(&book.starts[0].path);
            is_ready && !book.shelf.is_fetching()
        });
        if !is_ready {
            return false;
        }
        let graphs = GraphFormat::<World>::new(Blocks::new());
        for mut book in std::mem::take(&mut self.books) {
            if book.kind == Kind::Unknown {
                let (files, path) = (book.shelf.files(), &book.starts[0].path);
                let format = self.formats.claimant(&files, path).map(StoryFormat::name);
                let is_graph = files.read(path).is_ok() && format == Some(graphs.name());
                book.kind = if is_graph { Kind::Graphs } else { Kind::Other };
            }
            let joins = |other: &&mut Book| {
                [&book, other].iter().all(|it| it.kind == Kind::Graphs && it.state == State::Unread)
                    && other.shelf.source() == book.shelf.source()
            };
            match self.books.iter_mut().find(joins) {
                Some(first) => first.starts.append(&mut book.starts),
                None => self.books.push(book),
            }
        }
        true
    }

    /// A story of its own for a harness, which starts in the file that was added as `name`.
    #[cfg(feature = "harness")]
    pub(crate) fn copy_of(&self, name: &str) -> Option<Result<Box<dyn AnyStory<World>>, Report>> {
        let book = self.books.iter().find(|it| it.starts.iter().any(|it| it.name == name))?;
        let mut starts = book.starts.clone();
        starts.sort_by_key(|start| start.name != name);
        Some(load(&self.formats, &book.shelf, &starts))
    }
}

fn load(
    formats: &Formats<World>,
    shelf: &Shelf,
    starts: &[Start],
) -> Result<Box<dyn AnyStory<World>>, Report> {
    let (files, paths) = (shelf.files(), Vec::from_iter(starts.iter().map(|it| it.path.as_str())));
    let story = formats.of(&files, paths[0]).load(&files, &paths)?;
    // So that their files are at hand when the game asks for one.
    story.languages().iter().for_each(|language| drop(story.translation(language)));
    Ok(story)
}

impl Book {
    fn read(&mut self, formats: &Formats<World>, world: &mut World) {
        // A reload reads the files too, but must not be tried with some of them missing.
        let read = load(formats, &self.shelf, &self.starts);
        if self.shelf.is_fetching() {
            return;
        }
        let story = read.map_err(|report| report.to_string()).and_then(|new| match &self.story {
            Some(story) => reload(story, world).map(|()| story.clone()),
            None => match new.register(&mut world.non_send_mut::<Director>()) {
                Ok(()) => Ok(Rc::new(new.into())),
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
    let reloaded = story.borrow_mut().reload(&mut world.non_send_mut::<Director>());
    reloaded.map_err(|error| error.to_string())?;
    Backstage::of(world).roll.keeps_entities = true;
    saving::go_on(world, None).map_err(|error| error.to_string())
}
