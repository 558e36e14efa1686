//! What stories remember between runs, and how the game reads and writes it.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stagecue::{Error, ErrorKind, Result, State};

use super::Story;
use super::value::Value;
use crate::export::NameId;
use crate::machine::{Memory, Val, assign};
use crate::saved::{SavedMemory, Script};

/// The global variables and visit counts of a director's ink stories. All runs of a story share
/// them, and they outlast those runs.
///
/// It is a [`State`] slot: reach it with `director.states()`, or from a scene with `cx.state`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables(BTreeMap<String, Slot>);

/// A load does not know the story, so a memory stays as it was saved until the story needs it.
enum Slot {
    Saved(SavedMemory),
    Live(Rc<Script>, Memory),
}

impl Variables {
    /// The value of a `VAR` or a `LIST`, unless the story declares none of that name.
    pub fn get<G>(&self, story: &Story<G>, name: &str) -> Option<Value> {
        let global = story.script().program.global(name)?;
        Some(Value::of(&self.global(story, global), &story.script().program))
    }

    /// Sets a `VAR` or a `LIST`. A running story sees it once its open line or choice is answered.
    ///
    /// # Errors
    ///
    /// If the story has no such variable or list item, or the value is not a finite number.
    pub fn set<G>(&mut self, story: &Story<G>, name: &str, value: impl Into<Value>) -> Result {
        let refuse = |why: &dyn fmt::Display| {
            let reason = format!("cannot set `{name}` in the story `{}`: {why}", story.name());
            Error::from(ErrorKind::BadValue { reason })
        };
        let program = &story.script().program;
        let global = program.global(name).ok_or_else(|| refuse(&"it is not declared"))?;
        let value = value.into().to_val(program).map_err(|why| refuse(&why))?;
        self.set_global(story, global, value);
        Ok(())
    }

    /// Gives a story its first values again, and forgets what was visited and picked in it.
    pub fn clear<G>(&mut self, story: &Story<G>) {
        self.0.remove(story.name());
    }

    pub(crate) fn global<G>(&self, story: &Story<G>, global: NameId) -> Val {
        let script = story.script();
        match self.0.get(story.name()) {
            None => script.first.globals[global].clone(),
            Some(Slot::Live(own, memory)) if Rc::ptr_eq(own, script) => {
                memory.globals[global].clone()
            }
            Some(slot) => slot.with_saved(|saved| saved.global(script, global)),
        }
    }

    pub(crate) fn set_global<G>(&mut self, story: &Story<G>, global: NameId, value: Val) {
        self.with_memory(story, |memory| {
            assign(&mut memory.globals[global], value, &story.script().program.lists);
        });
    }

    pub(super) fn with_memory<G, T>(
        &mut self,
        story: &Story<G>,
        work: impl FnOnce(&mut Memory) -> T,
    ) -> T {
        let script = story.script();
        let memory = match self.0.get_mut(story.name()) {
            Some(Slot::Live(own, memory)) if Rc::ptr_eq(own, script) => return work(memory),
            Some(slot) => slot.with_saved(|saved| script.load_memory(saved)),
            None => script.first.clone(),
        };
        self.0.insert(story.name().to_owned(), Slot::Live(script.clone(), memory));
        self.with_memory(story, work)
    }
}

impl State for Variables {
    const NAME: &'static str = "stagecue.ink";

    fn loaded(&mut self, _: &Self) -> Result {
        self.0.iter().try_for_each(|(story, slot)| {
            let reason = |why| format!("in the ink story `{story}`, {why}");
            let checked = slot.with_saved(SavedMemory::check);
            checked.map_err(|why| ErrorKind::CorruptSave { reason: reason(why) }.into())
        })
    }
}

impl Slot {
    fn with_saved<T>(&self, read: impl FnOnce(&SavedMemory) -> T) -> T {
        match self {
            Self::Saved(saved) => read(saved),
            Self::Live(script, memory) => read(&script.save_memory(memory)),
        }
    }
}

impl Serialize for Slot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_saved(|saved| saved.serialize(serializer))
    }
}

impl<'de> Deserialize<'de> for Slot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedMemory::deserialize(deserializer).map(Self::Saved)
    }
}

impl fmt::Debug for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with_saved(|saved| saved.fmt(f))
    }
}
