//! A story, ready to be played by a director.

mod compiled;
mod flow;
mod format;
mod ids;
mod outline;
mod patch;
mod start;
mod texts;

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

pub(crate) use compiled::Compiled;
pub use format::YarnFormat;
use stagecue::{Director, Run, Scene};
use stagecue_story::{Files, NamedBy, ProbeSocket, ReloadError, Report};
pub use start::Start;

use crate::game::{Library, Saliency, Variables};
use crate::machine::{Entry, Telling};
use crate::program::limits;
use crate::project::{self, StringTable};

/// Yarn files that have been read and checked, with what the game gives them.
pub struct Story<G = ()> {
    shared: Rc<Shared<G>>,
    files: Files,
    paths: Vec<String>,
    warnings: Report,
}

/// What the runs of a story have in common.
pub(crate) struct Shared<G> {
    pub name: Rc<str>,
    pub library: Rc<Library<G>>,
    pub current: Rc<RefCell<Rc<Compiled>>>,
    pub step_limit: Cell<u64>,
    pub saliency: Cell<Saliency>,
    pub socket: ProbeSocket,
}

impl<G: 'static> Story<G> {
    /// Reads and checks `.yarn` files, or a `.yarnproject` and the files that it lists. `name` is the
    /// name of its scene and its variables in a save, so keep it for good.
    ///
    /// # Errors
    ///
    /// Gives every fault, unless all of them are [warnings](Self::warnings).
    pub fn load(
        name: &str,
        files: Files,
        paths: &[impl AsRef<str>],
        library: Library<G>,
    ) -> Result<Self, Report> {
        Self::with_shared_library(name, files, paths, Rc::new(library))
    }

    fn with_shared_library(
        name: &str,
        files: Files,
        paths: &[impl AsRef<str>],
        library: Rc<Library<G>>,
    ) -> Result<Self, Report> {
        let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let (compiled, warnings) = Compiled::load(&files, &paths, &library.catalog)?;
        let (current, step_limit) =
            (Rc::new(RefCell::new(Rc::new(compiled))), limits::DEFAULT_STEPS.into());
        let (saliency, socket) = Default::default();
        let shared =
            Rc::new(Shared { name: name.into(), library, current, step_limit, saliency, socket });
        Ok(Self { shared, files, paths, warnings })
    }

    /// Gives a director the story as a scene, and its [`Variables`]. Do it before loading a save.
    ///
    /// # Errors
    ///
    /// If a scene already has its name.
    pub fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        director.register_state::<Variables>()?;
        let shared = self.shared.clone();
        director.register(self.name(), move |cx: Scene<G>, entry: Option<Entry>| {
            cx.snapshot(Telling::new(shared.clone(), entry.unwrap_or_default()))
        })?;
        director
            .states_mut()
            .get_mut::<Variables>()?
            .attach(&self.shared.name, &self.shared.current)
    }

    /// Reads the files again and swaps them in while they play. Each run keeps its place, and an
    /// open line or choice is sent again, as it now is if it was edited.
    ///
    /// It works by saving and loading the director, so listeners see what they see after a load,
    /// and it gives the handles that replace those of the runs from before.
    ///
    /// # Errors
    ///
    /// If the files have errors, or a save would be refused by them, the old story plays on.
    pub fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        let loaded = Compiled::load(&self.files, &self.paths, &self.shared.library.catalog);
        let (compiled, warnings) = loaded.map_err(ReloadError::Faulty)?;
        let save = director.save().map_err(ReloadError::Refused)?;
        let old = self.shared.current.replace(Rc::new(compiled));
        let runs = director.load(&save).inspect_err(|_| drop(self.shared.current.replace(old)));
        let runs = runs.map_err(ReloadError::Refused)?;
        self.warnings = warnings;
        self.shared.socket.detach();
        Ok(runs)
    }

    /// The name that it was loaded under.
    pub fn name(&self) -> &str {
        &self.shared.name
    }

    /// What the check found that does not stop the story from playing.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    /// The path of every file that it was read from. These are the files to watch for edits.
    pub fn paths(&self) -> Vec<String> {
        let story = self.compiled();
        let sources = story.program.source.files().iter().map(|file| file.source.path().to_owned());
        story.settings.paths.iter().cloned().chain(sources).collect()
    }

    /// Whatever a run can start at: each title, and each `Title.Subtitle`.
    pub fn nodes(&self) -> Vec<String> {
        self.compiled().program.node_names().map(str::to_owned).collect()
    }

    /// The value of a node's header, such as `tags`. In a node group, it is that of the first node
    /// that has the header.
    pub fn header(&self, node: &str, key: &str) -> Option<String> {
        let program = &self.compiled().program;
        let nodes = &program.titles[program.title_named(node)?].nodes;
        let mut headers = nodes.iter().flat_map(|node| program.headers(&program.nodes[*node]));
        headers.find(|(known, _)| *known == key).map(|(_, value)| value.to_owned())
    }

    /// The languages for which the project names a string table.
    pub fn languages(&self) -> Vec<String> {
        self.compiled().settings.tables.keys().cloned().collect()
    }

    /// Reads the string table of one of its [`languages`](Self::languages). For any other it gives
    /// nothing.
    pub fn translation(&self, language: &str) -> Option<Result<StringTable, Report>> {
        let story = self.compiled();
        let (language, path) =
            story.settings.tables.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(language))?;
        Some(path.clone().and_then(|path| {
            let source = self.files.reader().read(&path, NamedBy::Story);
            let source = source.map_err(|error| error.into_report(&self.files, &path))?;
            StringTable::read(&story.program, language, &source)
        }))
    }

    /// Its lines as a string table in CSV, for a translator to start from.
    pub fn to_csv(&self) -> String {
        let story = self.compiled();
        project::export(&story.program, story.settings.language())
    }

    /// Changes how line groups and node groups pick, from the next pick on.
    pub fn set_saliency(&mut self, saliency: Saliency) {
        self.shared.saliency.set(saliency);
    }

    /// How many statements, operands and operators a run may go through without waiting, before it
    /// fails as an endless loop. The default is 1,000,000.
    pub fn set_step_limit(&mut self, steps: u64) {
        self.shared.step_limit.set(steps);
    }

    fn compiled(&self) -> Rc<Compiled> {
        self.shared.current.borrow().clone()
    }
}

impl<G> fmt::Debug for Story<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut story = f.debug_struct("Story");
        story.field("name", &self.shared.name).field("paths", &self.paths).finish_non_exhaustive()
    }
}
