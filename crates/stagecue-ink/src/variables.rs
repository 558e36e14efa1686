//! What stories remember between runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::{Error, ErrorKind, Result, State};

use crate::story::Story;
use crate::value::{Stored, Value};

/// Far beyond any play, and far enough from overflow.
const LARGEST_COUNT: i32 = 1 << 30;

/// The global variables and visit counts of a director's ink stories. All runs of a story share
/// them, and they outlast those runs.
///
/// It is a [`State`] slot: reach it with `director.states()`, or from a scene with `cx.state`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables(BTreeMap<String, Memory>);

/// What one story remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Memory {
    /// Those that differ from their first value.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, Stored>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub visits: BTreeMap<String, i32>,
    /// For each place, the turn of its last visit. The first turn is -1.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub last_turns: BTreeMap<String, i32>,
    pub turns_taken: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub random: Option<Random>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Random {
    pub seed: u16,
    pub previous: i32,
}

impl Variables {
    /// The value of a `VAR` or a `LIST`, unless the story declares none of that name.
    pub fn get<G>(&self, story: &Story<G>, name: &str) -> Option<Value> {
        let first = story.first_value(name)?;
        let changed = self.0.get(story.name()).and_then(|memory| memory.variables.get(name));
        Some(changed.unwrap_or(first).to_value())
    }

    /// Sets a `VAR` or a `LIST`. A running story sees it once its open line or choice is answered.
    ///
    /// # Errors
    ///
    /// If the story has no such variable or list item, or the value is not a finite number.
    pub fn set<G>(&mut self, story: &Story<G>, name: &str, value: impl Into<Value>) -> Result {
        let refuse = |why: String| {
            let reason = format!("cannot set `{name}` in the story `{}`: {why}", story.name());
            Error::from(ErrorKind::BadValue { reason })
        };
        let first = story.first_value(name).ok_or_else(|| refuse("it is not declared".into()))?;
        let mut value = Stored::of(value.into(), &story.export().items).map_err(refuse)?;
        let variables = &mut self.memory(story.name()).variables;
        keep_origins(variables.get(name).unwrap_or(first), &mut value);
        variables.insert(name.to_owned(), value);
        Ok(())
    }

    /// Gives a story its first values again, and forgets what was visited and picked in it.
    pub fn clear<G>(&mut self, story: &Story<G>) {
        self.0.remove(story.name());
    }

    pub(crate) fn memory(&mut self, story: &str) -> &mut Memory {
        self.0.entry(story.to_owned()).or_default()
    }
}

/// As in ink, a list that is emptied still knows which items it could hold.
fn keep_origins(old: &Stored, new: &mut Stored) {
    if let (Stored::List { list: held, origins: known }, Stored::List { list, origins }) =
        (old, new)
        && list.is_empty()
    {
        let of_items = held.keys().filter_map(|item| Some(item.split_once('.')?.0.to_owned()));
        *origins = of_items.chain(known.iter().cloned()).collect();
        origins.dedup();
    }
}

impl Memory {
    fn check(&self) -> Result<(), String> {
        for (name, value) in &self.variables {
            match value {
                Stored::Reference { .. } => Err("it refers to another variable".to_owned()),
                value => value.check(),
            }
            .map_err(|why| format!("the variable `{name}`: {why}"))?;
        }
        let mut counts =
            self.visits.values().chain(self.last_turns.values()).chain([&self.turns_taken]);
        match counts.find(|count| !(-1..LARGEST_COUNT).contains(count)) {
            Some(count) => Err(format!("{count} is not a count of visits or turns")),
            None => Ok(()),
        }
    }
}

impl State for Variables {
    const NAME: &'static str = "stagecue.ink";

    fn loaded(&mut self, _: &Self) -> Result {
        self.0.iter().try_for_each(|(story, memory)| {
            let reason = |why| format!("in the ink story `{story}`, {why}");
            memory.check().map_err(|why| ErrorKind::CorruptSave { reason: reason(why) }.into())
        })
    }
}
