//! What graphs remember between runs, and how the game reads and writes it.

mod copies;
mod listing;
mod patch;
mod round;
mod runs;
mod saved;
mod tally;
mod values;
mod watch;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::rc::Rc;

use stagecue::{ErrorKind, Result, RunId};
use stagecue_story::Value;
use stagecue_story::wording::quoted;

use crate::document::problem::{Cause, Problem};
use crate::document::{Scope, limits};
use crate::program::{GraphId, Library, Slot};

pub(crate) use copies::Copies;
pub(crate) use patch::forecast::forecast;
pub(crate) use patch::only;
pub(crate) use patch::options::OnceOptions;
pub(crate) use saved::revive;
pub(crate) use tally::Tally;
pub use watch::Watch;

/// The story's graphs as they now are. A reload swaps them.
pub(crate) type Current = Rc<RefCell<Rc<Library>>>;

/// One run's variables of scope `run`. Each is empty until a graph that declares it is entered.
pub(crate) type RunValues = RefCell<Vec<Option<Value>>>;

/// The variables, visit counts and `once` marks of a [`Story`](crate::Story). It is a state slot
/// of the director, so it is saved, loaded and reset with it.
///
/// ```
/// use stagecue::Director;
/// use stagecue_graph::{Blocks, Files, Story, Variables};
///
/// let inn = r#"{ "vars": { "gold": { "value": 3, "scope": "global" } }, "nodes": [] }"#;
/// let story = Story::load(Files::embedded([("inn.json", inn)]), &["inn.json"], Blocks::new())?;
/// let mut director: Director = Director::new();
/// story.register(&mut director)?;
///
/// let variables = director.states_mut().get_mut::<Variables>()?;
/// variables.set("gold", 10)?;
/// assert_eq!(variables.get("gold")?.get::<i64>(), Some(10));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Variables {
    current: Option<Current>,
    library: Rc<Library>,
    /// One for each of the library's kept variables.
    values: Vec<Value>,
    /// How long their strings are in all.
    text_bytes: usize,
    pub(crate) held_by_runs: Rc<Cell<usize>>,
    /// One for each of its graphs.
    pub(crate) tallies: Vec<Tally>,
    /// What a save held for graphs and shared variables that this story lacks.
    dormant: saved::Saved,
    /// The graphs that have moved since that save, by their paths in it.
    moved: BTreeMap<String, GraphId>,
    runs: runs::Tracked,
    /// A search makes countless saves that no patch will ever meet, so they note nothing for one.
    pub(crate) is_searched: bool,
    /// The paths that this director has as scenes of the story.
    pub(crate) scenes: Rc<HashSet<String>>,
}

/// Names a variable.
///
/// A bare `&str` names the `level` or `global` variable of that name, or else the only graph's
/// variable that has it.
#[derive(Clone, Copy, Debug)]
pub struct Var<'a> {
    owner: Owner<'a>,
    name: &'a str,
}

#[derive(Clone, Copy, Debug)]
enum Owner<'a> {
    Anyone,
    Graph(&'a str),
    Run(RunId),
}

impl<'a> Var<'a> {
    /// The variable that the graph at `path` declares under this name.
    pub fn of_graph(path: &'a str, name: &'a str) -> Self {
        Self { owner: Owner::Graph(path), name }
    }

    /// A variable of scope `run`. It can be reached from the run's first tick, or the first after a
    /// load, until the run ends.
    pub fn of_run(run: RunId, name: &'a str) -> Self {
        Self { owner: Owner::Run(run), name }
    }
}

impl<'a> From<&'a str> for Var<'a> {
    fn from(name: &'a str) -> Self {
        Self { owner: Owner::Anyone, name }
    }
}

enum Found {
    Kept(usize),
    Run(RunId, Rc<RunValues>, usize),
}

impl Variables {
    /// A variable's value.
    ///
    /// # Errors
    ///
    /// Fails unless exactly one variable is meant. One that is bound to the game is not held here.
    pub fn get<'a>(&self, variable: impl Into<Var<'a>>) -> Result<Value> {
        Ok(match self.find(variable.into())? {
            Found::Kept(index) => self.values[index].clone(),
            Found::Run(_, values, index) => values.borrow()[index]
                .clone()
                .unwrap_or_else(|| self.library.per_run[index].first.clone()),
        })
    }

    /// Changes a variable, and the copy that any call has of it.
    ///
    /// # Errors
    ///
    /// Fails as [`get`](Self::get) does, for a constant, and for a value of another type.
    pub fn set<'a>(&mut self, variable: impl Into<Var<'a>>, value: impl Into<Value>) -> Result {
        let fitted = |slot: &Slot| {
            if slot.constant {
                return Err(Cause::Constant(slot.name.clone()).into());
            }
            let fitted = value.into().fit(slot.first.ty());
            fitted.map_err(|why| Problem::about(why, format!("cannot set {}", quoted(&slot.name))))
        };
        match self.find(variable.into())? {
            Found::Kept(index) => self.overrule(index, fitted(&self.library.kept[index])?),
            Found::Run(run, _, index) => {
                self.overrule_in_run(run, index, fitted(&self.library.per_run[index])?)
            }
        }
        Ok(())
    }

    /// Gives every variable of scope `level` its first value again.
    pub fn clear_level(&mut self) {
        self.dormant.level = values::Values::default();
        for (index, slot) in self.library.clone().kept.iter().enumerate() {
            if slot.scope == Scope::Level {
                self.overrule(index, slot.first.clone());
            }
        }
    }

    /// How often the node with this id has been entered.
    ///
    /// # Errors
    ///
    /// Fails if there is no such graph or node.
    pub fn visits(&self, path: &str, node: &str) -> Result<u64> {
        let graph = self.library.find(path)?;
        let node = self.library[graph].graph.entry(Some(node))?;
        Ok(self.tallies[graph.0].visits(node))
    }

    /// Every variable that outlives a run: the path of its graph unless it is shared, its name, and
    /// its value.
    pub fn iter(&self) -> impl Iterator<Item = (Option<&str>, &str, &Value)> {
        self.library.kept.iter().zip(&self.values).map(|(slot, value)| {
            let path = (slot.scope == Scope::Graph).then(|| &*self.library[slot.graph].graph.path);
            (path, slot.name.as_str(), value)
        })
    }

    /// The name and value of each variable of scope `run` that this run has come to.
    pub fn iter_run(&self, run: RunId) -> impl Iterator<Item = (&str, Value)> {
        let values = self.runs.values(run).map(|it| it.borrow().clone());
        let slots = self.library.per_run.iter().zip(values.unwrap_or_default());
        slots.filter_map(|(slot, value)| Some((slot.name.as_str(), value?)))
    }

    fn find(&self, Var { owner, name }: Var<'_>) -> Result<Found, Problem> {
        let library = &self.library;
        let named = library.kept_by_name.get(name).map_or(&[][..], Vec::as_slice);
        let found = match owner {
            Owner::Run(run) => {
                let values = self.runs.values(run);
                let index = library.per_run_by_name.get(name).ok_or_else(|| {
                    let known = library.per_run_by_name.keys().map(String::as_str);
                    Problem::unknown("the story", "variable of scope `run` called", name, known)
                })?;
                return Ok(Found::Run(run, values.ok_or(Cause::NotPlaying(run))?, *index));
            }
            Owner::Graph(path) => {
                let program = &library[library.find(path)?];
                program.graph.variable(name).and_then(|(index, _)| program.heap[index].home.kept())
            }
            Owner::Anyone if named.len() > 1 && library.shared(name).is_none() => {
                return Err(Cause::Ambiguous(name.to_owned()).into());
            }
            Owner::Anyone => library.shared(name).or(named.first().copied()),
        };
        found.map(Found::Kept).ok_or_else(|| {
            let others = library.kept_by_name.keys().map(String::as_str).filter(|it| *it != name);
            Problem::unknown("the story", "lasting variable", name, others)
        })
    }

    /// Makes these the variables of a story, taking up whatever was loaded before it came.
    pub(crate) fn attach(&mut self, current: &Current) -> Result {
        if self.current.is_some() {
            let what = "the director already has a story; load all graphs into one".to_owned();
            return Err(ErrorKind::Taken { what }.into());
        }
        *self = Self::from_saved(self.to_saved(), current)?;
        Ok(())
    }

    #[inline]
    pub(crate) fn kept(&self, index: usize) -> &Value {
        &self.values[index]
    }

    #[inline]
    pub(crate) fn keep(&mut self, index: usize, value: Value) {
        self.text_bytes += text_bytes(&value);
        self.text_bytes -= text_bytes(&std::mem::replace(&mut self.values[index], value));
    }

    /// Fails unless the story may hold this many bytes more.
    #[inline]
    pub(crate) fn make_room(&self, bytes: usize) -> Result<(), Problem> {
        let held = self.text_bytes + self.held_by_runs.get() + bytes;
        if held > limits::HELD_BYTES { Err(Cause::HoldsTooMuch.into()) } else { Ok(()) }
    }
}

#[inline]
fn text_bytes(value: &Value) -> usize {
    value.as_str().map_or(0, str::len)
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
