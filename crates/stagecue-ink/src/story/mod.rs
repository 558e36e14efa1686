//! An export as a game holds it, ready to be played by a director.

mod functions;
mod host;
mod scene;
mod start;
mod value;
mod variables;

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::Rc;

use stagecue::{Director, ErrorKind, Scene};
use stagecue_story::ProbeSocket;

use self::functions::Function;
pub use self::functions::Functions;
use self::scene::Telling;
use self::start::Entry;
pub use self::start::Start;
pub use self::value::Value;
pub use self::variables::Variables;
use crate::export::{ExternalId, LoadError, Table};
use crate::machine::DEFAULT_STEP_LIMIT;
use crate::saved::Script;
use crate::tools::Chart;

/// An ink story that has been read and checked, with the game's functions. A clone is cheap.
///
/// It is also an [`AnyStory`](stagecue_story::AnyStory), so it can be explored and translated.
pub struct Story<G = ()>(Rc<Loaded<G>>);

struct Loaded<G> {
    name: String,
    script: Rc<Script>,
    functions: Table<ExternalId, Option<Function<G>>>,
    step_limit: Cell<u64>,
    socket: ProbeSocket,
    chart: OnceCell<Chart>,
}

impl<G> Story<G> {
    /// Reads the JSON that Inky or inklecate exports, or Inky's `story.js`. `name` is the name of
    /// its scene and its variables in a save, so keep it for good.
    ///
    /// # Errors
    ///
    /// If it is ink source, an export of a version that cannot be played, or damaged.
    pub fn load(name: &str, export: &str, functions: Functions<G>) -> Result<Self, LoadError> {
        let script = Script::read(export).map_err(|refusal| refusal.locate(export))?;
        Ok(Self::new(name, script, &functions))
    }

    pub(crate) fn new(name: &str, script: Script, functions: &Functions<G>) -> Self {
        Self(Rc::new(Loaded {
            name: name.to_owned(),
            functions: script.program.externals.map(|external| functions.get(&external.name)),
            script: Rc::new(script),
            step_limit: DEFAULT_STEP_LIMIT.into(),
            socket: ProbeSocket::default(),
            chart: OnceCell::new(),
        }))
    }

    /// Gives a director the story as a scene, and its [`Variables`]. Do it before loading a save.
    ///
    /// # Errors
    ///
    /// If a function is [missing](Self::missing_functions), or a scene already has the name.
    pub fn register(&self, director: &mut Director<G>) -> stagecue::Result
    where
        G: 'static,
    {
        let story = self.clone();
        self.register_as(director, move || story.clone())
    }

    /// Each run is of the story that `current` gives when the run begins or is loaded.
    pub(crate) fn register_as(
        &self,
        director: &mut Director<G>,
        current: impl Fn() -> Self + 'static,
    ) -> stagecue::Result
    where
        G: 'static,
    {
        if let Some(function) = self.missing_functions().next() {
            let what = format!("the function `{function}` of the ink story `{}`", self.name());
            return Err(ErrorKind::NotRegistered { what }.into());
        }
        director.register_state::<Variables>()?;
        let scene = move |cx: Scene<G>, entry: Option<Entry>| {
            cx.snapshot(Telling::new(current(), entry.unwrap_or_default()))
        };
        director.register(self.name(), scene).map(drop)
    }

    /// The name that it was loaded under.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of its `VAR`s and `LIST`s, sorted.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.0.script.program.globals().iter().map(|name| &**name)
    }

    /// The `EXTERNAL`s that it calls, and that neither the game nor an ink function stands for.
    pub fn missing_functions(&self) -> impl Iterator<Item = &str> {
        let externals = self.0.script.program.externals.iter();
        let missing = externals.filter(|(id, it)| it.fallback.is_none() && !self.supplies(*id));
        std::collections::BTreeSet::from_iter(missing.map(|(_, it)| &*it.name)).into_iter()
    }

    /// How many instructions may run without a line or a choice, before the run fails as an endless
    /// loop. The default is 1,000,000.
    pub fn set_step_limit(&mut self, steps: u64) {
        self.0.step_limit.set(steps);
    }

    pub(crate) fn script(&self) -> &Rc<Script> {
        &self.0.script
    }

    pub(crate) fn socket(&self) -> &ProbeSocket {
        &self.0.socket
    }

    pub(crate) fn chart(&self) -> &Chart {
        self.0.chart.get_or_init(|| Chart::new(&self.0.script.program, |id| self.supplies(id)))
    }

    fn supplies(&self, function: ExternalId) -> bool {
        self.0.functions[function].is_some()
    }
}

impl<G> Clone for Story<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G> fmt::Debug for Story<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Story").field("name", &self.name()).finish_non_exhaustive()
    }
}
