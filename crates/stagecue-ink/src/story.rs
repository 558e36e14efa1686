//! An export, ready to be played by a director.

use std::fmt;
use std::rc::Rc;

use stagecue::{Director, ErrorKind, Scene};

use crate::export::{Export, LoadError};
use crate::functions::Functions;
use crate::runtime::{Loaded, Runtime};
use crate::scene::Telling;
use crate::start::Entry;
use crate::variables::Variables;

const DEFAULT_STEP_LIMIT: u64 = 1_000_000;

/// An ink story that has been read and checked, with the game's functions. A clone is cheap.
pub struct Story<G = ()>(pub(crate) Rc<Loaded<G>>);

impl<G> Story<G> {
    /// Reads the JSON that Inky or inklecate exports, or Inky's `story.js`. `name` is the name of
    /// its scene and its variables in a save, so keep it for good.
    ///
    /// # Errors
    ///
    /// If it is ink source, an export of a version that cannot be played, or damaged.
    pub fn load(name: &str, export: &str, functions: Functions<G>) -> Result<Self, LoadError> {
        let (export, document) = Export::read(export)?;
        let runtime = Runtime::new(&export, document, &functions)?;
        let first_values = runtime.first_values().map_err(LoadError::damaged)?;
        let (name, step_limit) = (name.to_owned(), DEFAULT_STEP_LIMIT.into());
        Ok(Self(Rc::new(Loaded { name, export, functions, first_values, runtime, step_limit })))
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
        if let Some(function) = self.missing_functions().next() {
            let what = format!("the function `{function}` of the ink story `{}`", self.name());
            return Err(ErrorKind::NotRegistered { what }.into());
        }
        director.register_state::<Variables>()?;
        let story = self.0.clone();
        let scene = move |cx: Scene<G>, entry: Option<Entry>| {
            cx.snapshot(Telling::new(story.clone(), entry.unwrap_or_default()))
        };
        director.register(self.name(), scene).map(drop)
    }

    /// The name that it was loaded under.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The names of its `VAR`s and `LIST`s, sorted.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.0.first_values.keys().map(String::as_str)
    }

    /// The `EXTERNAL`s that it calls, and that neither the game nor an ink function stands for.
    pub fn missing_functions(&self) -> impl Iterator<Item = &str> {
        let needed = self.0.export.needed_functions.iter().map(String::as_str);
        needed.filter(|name| !self.0.functions.by_name().contains_key(*name))
    }

    /// How many instructions may run without a line or a choice, before the run fails as an endless
    /// loop. The default is 1,000,000.
    pub fn set_step_limit(&mut self, steps: u64) {
        self.0.step_limit.set(steps);
    }
}

impl<G> Clone for Story<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G> fmt::Debug for Story<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut story = f.debug_struct("Story");
        story.field("name", &self.name()).field("functions", &self.0.functions);
        story.finish_non_exhaustive()
    }
}
