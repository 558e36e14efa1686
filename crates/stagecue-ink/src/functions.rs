//! The game's side of `EXTERNAL` functions.

use std::collections::BTreeMap;
use std::fmt;

use stagecue::Result;

use crate::value::Value;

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

pub(crate) struct Function<G> {
    pub body: Box<Body<G>>,
    /// Whether it may run while ink looks past the end of a line for glue.
    pub is_pure: bool,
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
        self.0.insert(name.into(), Function { body: Box::new(function), is_pure: false });
    }

    /// Adds a function that only reads. Glue works across its call, so it may run a line early, and
    /// more than once.
    pub fn add_pure(
        &mut self,
        name: impl Into<String>,
        function: impl Fn(&G, &[Value]) -> Result<Option<Value>> + 'static,
    ) {
        let body = Box::new(move |game: &mut G, args: &[Value]| function(game, args));
        self.0.insert(name.into(), Function { body, is_pure: true });
    }

    pub(crate) fn by_name(&self) -> &BTreeMap<String, Function<G>> {
        &self.0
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
