//! What all the runs of a story share, and taking changes to it back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::value::Val;
use crate::export::{CounterId, NameId, Program, Table};

/// Far beyond any play, and far enough from overflow.
pub(crate) const LARGEST_COUNT: i32 = (1 << 30) - 1;

#[derive(Clone, Debug)]
pub(crate) struct Memory {
    pub globals: Table<NameId, Val>,
    pub counts: Table<CounterId, Count>,
    /// For each shuffle, the parts that it has shown in this round, in ascending order.
    pub dealt: BTreeMap<CounterId, Vec<u16>>,
    pub turns_taken: i32,
    /// There is none until the story calls `SEED_RANDOM`.
    pub generator: Option<Generator>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub visits: i32,
    /// The turn of the last visit. The first turn is -1.
    pub last_turn: Option<i32>,
}

/// A save holds it as it is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Generator {
    pub seed: i32,
    /// How many numbers and items it has given. The first release kept its latest number here.
    #[serde(alias = "previous")]
    pub draws: i32,
    /// How many parts of shuffles.
    #[serde(default)]
    pub deals: i32,
}

/// What something was before a change.
#[derive(Debug)]
pub(super) enum Undo {
    Global(NameId, Val),
    Count(CounterId, Count),
    Dealt(CounterId, Vec<u16>),
    Generator(Option<Generator>),
}

impl Memory {
    /// Before the declarations have run.
    pub(crate) fn blank(program: &Program) -> Self {
        Self {
            globals: program.globals().iter().map(|_| Val::Int(0)).collect(),
            counts: program.counters.map(|_| Count::default()),
            dealt: BTreeMap::new(),
            turns_taken: 0,
            generator: None,
        }
    }

    pub(super) fn undo(&mut self, undo: Undo) {
        match undo {
            Undo::Global(name, value) => self.globals[name] = value,
            Undo::Count(counter, count) => self.counts[counter] = count,
            Undo::Dealt(counter, dealt) => drop(self.dealt.insert(counter, dealt)),
            Undo::Generator(generator) => self.generator = generator,
        }
    }
}

/// How far a search counts: past that, the story could not tell the difference.
#[derive(Debug)]
pub(crate) struct Horizons {
    pub visits: Table<CounterId, Option<Cycle>>,
    pub turns: Option<i32>,
}

/// From `start` on, a count looks the same as it did `length` earlier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cycle {
    pub start: i32,
    pub length: i32,
}

impl Cycle {
    pub(super) fn fold(self, count: i32) -> i32 {
        if count < self.start { count } else { self.start + (count - self.start) % self.length }
    }
}
