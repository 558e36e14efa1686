//! The game's side of `EXTERNAL` functions.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use stagecue::{Result, Scene, Step};

use super::value::Value;

/// The functions that a story declares `EXTERNAL`. Each gets the game and the call's arguments, and
/// returns a value or nothing. An error fails the run.
///
/// ```
/// use stagecue_ink::Functions;
///
/// struct Game { gold: i32, gate_open: bool }
///
/// let mut functions = Functions::<Game>::new();
/// functions.add_pure("gold", |game, _| Ok(Some(game.gold.into())));
/// functions.add("open_gate", |game, _| {
///     game.gate_open = true;
///     Ok(None)
/// });
/// ```
pub struct Functions<G = ()>(BTreeMap<String, Function<G>>);

type Body<G> = dyn Fn(&mut G, &[Value]) -> Result<Option<Value>>;
type Begin<G> = dyn Fn(&Scene<G>, Vec<Value>) -> Step<Result<Option<Value>>>;

pub(crate) enum Function<G> {
    /// It may run while ink looks past the end of a line for glue.
    Reads(Rc<Body<G>>),
    Acts(Rc<Body<G>>),
    Awaits(Rc<Begin<G>>),
}

impl<G> Clone for Function<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Reads(body) => Self::Reads(body.clone()),
            Self::Acts(body) => Self::Acts(body.clone()),
            Self::Awaits(begin) => Self::Awaits(begin.clone()),
        }
    }
}

impl<G> Functions<G> {
    /// No functions yet.
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Adds a function that acts, in place of any other of that name. It runs once for each call,
    /// after the line before it is dismissed, whether the story is watched, skipped or loaded.
    pub fn add(
        &mut self,
        name: impl Into<String>,
        function: impl Fn(&mut G, &[Value]) -> Result<Option<Value>> + 'static,
    ) {
        self.0.insert(name.into(), Function::Acts(Rc::new(function)));
    }

    /// Adds a function that only reads. Glue works across its call, so it may run a line early, and
    /// more than once.
    pub fn add_pure(
        &mut self,
        name: impl Into<String>,
        function: impl Fn(&G, &[Value]) -> Result<Option<Value>> + 'static,
    ) {
        let body = Rc::new(move |game: &mut G, args: &[Value]| function(game, args));
        self.0.insert(name.into(), Function::Reads(body));
    }

    /// Adds a function that the story waits for. It is a [part](Scene::part) of the story's run, so
    /// it is saved, skipped and cancelled with it. It begins when one that [acts](Self::add) would.
    ///
    /// ```
    /// use std::time::Duration;
    /// use stagecue::Scene;
    /// use stagecue_ink::Functions;
    ///
    /// struct Game { light: f32 }
    ///
    /// let mut functions = Functions::new();
    /// functions.add_async("fade_in", async |cx: Scene<Game>, _args| {
    ///     cx.tween(Duration::from_secs(2), |game, t| game.light = t).await;
    ///     Ok(None)
    /// });
    /// ```
    pub fn add_async<F>(
        &mut self,
        name: impl Into<String>,
        function: impl Fn(Scene<G>, Vec<Value>) -> F + 'static,
    ) where
        G: 'static,
        F: Future<Output = Result<Option<Value>>> + 'static,
    {
        let function = Rc::new(function);
        let begin = move |cx: &Scene<G>, args| {
            let function = function.clone();
            cx.part(move |cx| function(cx, args))
        };
        self.0.insert(name.into(), Function::Awaits(Rc::new(begin)));
    }

    pub(crate) fn get(&self, name: &str) -> Option<Function<G>> {
        self.0.get(name).cloned()
    }
}

impl<G> Clone for Functions<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G> Default for Functions<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> fmt::Debug for Functions<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
