//! What stories remember between runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::{ErrorKind, Result, State};

use crate::memory::Memory;

/// The global variables and visit counts of a director's ink stories. All runs of a story share
/// them, and they outlast those runs.
///
/// It is a [`State`] slot: reach it with `director.states()`, or from a scene with `cx.state`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Variables(pub(crate) BTreeMap<String, Memory>);

impl Variables {
    pub(crate) fn memory(&mut self, story: &str) -> &mut Memory {
        self.0.entry(story.to_owned()).or_default()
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
