//! Reading each story once its files have come, and again when they change.

use bevy_app::{App, PreUpdate};
use bevy_asset::{AssetApp, AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use stagecue_graph::{Blocks, GraphFormat};
use stagecue_host::Formats;
use stagecue_story::StoryFormat;

use super::Stories;
use super::book::{Book, Kind, Start, State};
use super::root::{Root, Search};
use super::shelf::{Listing, Shelf, StoryFile, StoryFileLoader};
use crate::backstage::{self, Backstage};

pub(crate) struct Reading {
    formats: Formats<World>,
    searches: Vec<Search>,
    shelves: Vec<Shelf>,
    books: Vec<Book>,
}

#[track_caller]
fn reading(app: &mut App) -> &mut Reading {
    if !app.world().contains_non_send::<Reading>() {
        let has_assets = app.world().contains_resource::<AssetServer>();
        assert!(has_assets, "stories need Bevy's `AssetPlugin`, which has not been added yet");
        let (searches, shelves, books) = Default::default();
        app.init_asset::<StoryFile>()
            .init_asset::<Listing>()
            .init_asset::<Root>()
            .register_asset_loader(StoryFileLoader)
            .init_non_send::<Stories>()
            .insert_non_send(Reading { formats: Formats::standard(), searches, shelves, books })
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
    let search = Search::new(world.resource(), name);
    reading(app).searches.push(search);
}

pub(crate) fn read_stories(world: &mut World) {
    let Some(mut reading) = world.remove_non_send::<Reading>() else { return };
    reading.open_books(world);
    reading.note_edits(world);
    if reading.books.iter().any(Book::is_due) {
        backstage::exclusively(world, |world| {
            reading.read_due(world);
            let is_unread = |book: &Book| book.state == State::Unread;
            Backstage::of(world).awaits_stories =
                !reading.searches.is_empty() || reading.books.iter().any(is_unread);
        });
    }
    world.insert_non_send(reading);
}

impl Reading {
    /// All at once, so that graphs are read together.
    fn open_books(&mut self, world: &World) {
        let found = Vec::from_iter(self.searches.iter_mut().filter_map(|it| it.outcome(world)));
        if found.len() < self.searches.len() {
            return;
        }
        for (search, (root, path)) in self.searches.drain(..).zip(found) {
            let known = self.shelves.iter().find(|shelf| shelf.is_at(&root)).cloned();
            let shelf = known.unwrap_or_else(|| {
                let server = world.resource::<AssetServer>().clone();
                self.shelves.push_mut(Shelf::new(server, root)).clone()
            });
            self.books.push(Book::new(shelf, Start { name: search.name, path }));
        }
    }

    fn note_edits(&mut self, world: &World) {
        for shelf in &self.shelves {
            let edited = shelf.refresh(world);
            let books = self.books.iter_mut().filter(|_| !edited.is_empty());
            for book in books.filter(|book| book.shelf == *shelf) {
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
            if book.is_due() && !book.shelf.is_fetching() {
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
                    && other.shelf == book.shelf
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
    pub(crate) fn copy_of(&self, name: &str) -> Option<super::book::Read> {
        let book = self.books.iter().find(|it| it.starts.iter().any(|it| it.name == name))?;
        let mut starts = book.starts.clone();
        starts.sort_by_key(|start| start.name != name);
        Some(super::book::load(&self.formats, &book.shelf, &starts))
    }
}
