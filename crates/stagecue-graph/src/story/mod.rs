//! A set of graphs, ready to be played by a director.

pub(crate) mod format;
pub(crate) mod start;

use std::fmt;
use std::rc::Rc;

use stagecue::{Director, Error, Run, Scene};
use stagecue_story::{Files, ReloadError, Report};

use self::start::Arguments;
use crate::catalog::CatalogError;
use crate::catalog::blocks::Blocks;
use crate::program::Library;
use crate::run::variables::Variables;
use crate::run::{Machine, Shared};

/// Graphs that have been read and checked, with the blocks that they may use.
///
/// Each graph becomes a scene, named by its path. A director has at most one story, so that all of
/// its graphs share the same global variables.
pub struct Story<G = ()> {
    shared: Rc<Shared<G>>,
    files: Files,
    paths: Vec<String>,
    warnings: Report,
}

impl<G: 'static> Story<G> {
    /// Reads and checks the graphs at `paths`, and every graph that they call.
    ///
    /// # Errors
    ///
    /// Gives every fault, unless all of them are [warnings](Self::warnings).
    pub fn load(
        files: Files,
        paths: &[impl AsRef<str>],
        blocks: Blocks<G>,
    ) -> Result<Self, Report> {
        Self::with_blocks(files, paths, Rc::new(blocks))
    }

    fn with_blocks(
        files: Files,
        paths: &[impl AsRef<str>],
        blocks: Rc<Blocks<G>>,
    ) -> Result<Self, Report> {
        let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let (library, warnings) = Library::load(&files, &paths, blocks.catalog(), &blocks.bound)?;
        Ok(Self { shared: Rc::new(Shared::new(blocks, library)), files, paths, warnings })
    }

    /// Gives a director the graphs as scenes, and their [`Variables`]. Do it before loading a save.
    ///
    /// # Errors
    ///
    /// Fails if the director already has a story, or a scene with the name of a graph.
    pub fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        director.register_state::<Variables>()?;
        director.states_mut().get_mut::<Variables>()?.attach(&self.shared.current)?;
        self.register_new_graphs(director)
    }

    /// Reads the files again and swaps them in while they play. Each run stays on its node, and an
    /// open line or choice is sent again: as it was shown, or as it now is if it was edited.
    ///
    /// It works by saving and loading the director, so listeners see what they see after a load,
    /// and it gives the handles that replace those of the runs from before.
    ///
    /// # Errors
    ///
    /// If the files have errors, or a save would be refused by them, the old graphs play on.
    pub fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        let blocks = &self.shared.blocks;
        let (library, warnings) =
            Library::load(&self.files, &self.paths, blocks.catalog(), &blocks.bound)
                .map_err(ReloadError::Faulty)?;
        let save = director.save().map_err(ReloadError::Refused)?;
        let old = self.shared.current.replace(Rc::new(library));
        let runs = self.register_new_graphs(director).and_then(|()| director.load(&save));
        match runs {
            Ok(_) => {
                self.warnings = warnings;
                self.shared.detach_probe();
            }
            Err(_) => drop(self.shared.current.replace(old)),
        }
        runs.map_err(ReloadError::Refused)
    }

    /// What the check found that does not stop the graphs from playing.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// The path of every graph, the called ones included. These are the files to watch for edits.
    pub fn paths(&self) -> Vec<String> {
        self.shared.current.borrow().programs.iter().map(|it| it.graph.path.clone()).collect()
    }

    /// How many nodes a run may enter without waiting, before it fails as an endless loop. The
    /// default is 1,000,000.
    pub fn set_step_limit(&mut self, steps: u64) {
        self.shared.step_limit.set(steps);
    }

    fn register_new_graphs(&self, director: &mut Director<G>) -> stagecue::Result {
        for path in self.paths() {
            if !director.states().get::<Variables>()?.scenes.contains(&path) {
                self.register_graph(director, &path)?;
                Rc::make_mut(&mut director.states_mut().get_mut::<Variables>()?.scenes)
                    .insert(path);
            }
        }
        Ok(())
    }

    fn register_graph(&self, director: &mut Director<G>, path: &str) -> stagecue::Result {
        let (shared, own_path) = (self.shared.clone(), Rc::<str>::from(path));
        let scene = move |cx: Scene<G>, arguments: Option<Arguments>| {
            cx.snapshot(Machine::new(
                shared.clone(),
                own_path.clone(),
                arguments.unwrap_or_default(),
            ))
        };
        director.register(path, scene).map(drop)
    }
}

impl<G> fmt::Debug for Story<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut story = f.debug_struct("Story");
        story.field("files", &self.files).field("paths", &self.paths).finish_non_exhaustive()
    }
}

// This lets a game's setup use `?` throughout.

impl From<CatalogError> for Error {
    fn from(error: CatalogError) -> Self {
        Self::failed(error)
    }
}
