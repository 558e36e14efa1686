//! A story's memory as a save holds it: by name, and only where it differs from the first.

use serde::{Deserialize, Serialize};

use super::Script;
use super::value::Stored;
use crate::entries::Entries;
use crate::export::{CounterId, Id, NameId};
use crate::machine::{Generator, LARGEST_COUNT, Memory, Val};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedMemory {
    #[serde(skip_serializing_if = "Entries::is_empty")]
    variables: Entries<Stored>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    visits: Entries<i32>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    last_turns: Entries<i32>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    dealt: Entries<Vec<u16>>,
    turns_taken: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    random: Option<Generator>,
}

impl SavedMemory {
    pub(crate) fn check(&self) -> Result<(), String> {
        for (name, value) in self.variables.iter() {
            match value.as_reference() {
                Some(_) => Err("it refers to another variable".to_owned()),
                None => value.check(),
            }
            .map_err(|why| format!("the variable `{name}`: {why}"))?;
        }
        let outside = |least| move |count: &&i32| !(least..=LARGEST_COUNT).contains(*count);
        let mut counts = self.visits.iter().map(|(_, count)| count).chain([&self.turns_taken]);
        // Only the number of a turn begins at -1.
        let mut turns = self.last_turns.iter().map(|(_, turn)| turn);
        match counts.find(outside(0)).or_else(|| turns.find(outside(-1))) {
            Some(count) => Err(format!("{count} is not a count of visits or turns")),
            None => Ok(()),
        }
    }

    /// One global, as [`Script::load_memory`] would give it.
    pub(crate) fn global(&self, script: &Script, global: NameId) -> Val {
        let saved =
            self.variables.get(&script.program.names[global]).and_then(|it| script.fetch(it));
        saved.unwrap_or_else(|| script.first.globals[global].clone())
    }
}

impl Script {
    pub(crate) fn save_memory(&self, memory: &Memory) -> SavedMemory {
        let changed =
            memory.globals.iter().filter(|(id, value)| self.first.globals[*id] != **value);
        let variable = |(id, value)| (&self.program.names[id], self.store(value));
        let name = |counter: CounterId| self.lasting_name(self.program.counters[counter]);
        let counts = memory.counts.iter();
        let visited = counts.clone().filter(|(_, count)| count.visits != 0);
        let timed = counts.filter_map(|(id, count)| count.last_turn.map(|turn| (name(id), turn)));
        let dealt = memory.dealt.iter().filter(|(_, parts)| !parts.is_empty());
        SavedMemory {
            variables: changed.map(variable).collect(),
            visits: Entries::sorted(visited.map(|(id, count)| (name(id), count.visits))),
            last_turns: Entries::sorted(timed),
            dealt: Entries::sorted(dealt.map(|(id, parts)| (name(*id), parts.clone()))),
            turns_taken: memory.turns_taken,
            random: memory.generator,
        }
    }

    /// It leaves out what the story no longer has, or no longer reads.
    pub(crate) fn load_memory(&self, saved: &SavedMemory) -> Memory {
        let (program, mut memory) = (&self.program, self.first.clone());
        // Both are in the order of their names, so the next is often the one.
        let mut next = 0;
        for (name, value) in saved.variables.iter() {
            let is_next = program.globals().get(next).is_some_and(|it| **it == *name);
            let global = if is_next { Some(NameId::new(next)) } else { program.global(name) };
            if let Some((global, value)) = global.zip(self.fetch(value)) {
                (memory.globals[global], next) = (value, global.index() + 1);
            }
        }
        for (counter, visits) in self.by_counter(&saved.visits) {
            memory.counts[counter].visits = *visits;
        }
        for (counter, turn) in self.by_counter(&saved.last_turns) {
            let is_timed = program.containers[program.counters[counter]].is_timed;
            memory.counts[counter].last_turn = is_timed.then_some(*turn);
        }
        for (counter, parts) in self.by_counter(&saved.dealt) {
            let parts = std::collections::BTreeSet::from_iter(parts.iter().copied());
            memory.dealt.insert(counter, Vec::from_iter(parts));
        }
        memory.turns_taken = if program.uses.turns { saved.turns_taken } else { 0 };
        memory.generator = saved.random.filter(|_| program.uses.seed);
        memory
    }

    fn by_counter<'a, T>(&self, saved: &'a Entries<T>) -> impl Iterator<Item = (CounterId, &'a T)> {
        let containers = self.containers(&Vec::from_iter(saved.iter().map(|(name, _)| name)));
        containers.into_iter().zip(saved.iter()).filter_map(|(container, (_, value))| {
            Some((self.program.containers[container?].counter?, value))
        })
    }
}
