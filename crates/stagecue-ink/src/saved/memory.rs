//! A story's memory as a save holds it: by name, and only where it differs from the first.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Script;
use super::marks::MARK_SIGN;
use super::value::Stored;
use crate::entries::Entries;
use crate::export::{CounterId, Id, NameId};
use crate::machine::{Generator, LARGEST_COUNT, Memory, Val};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedMemory {
    #[serde(skip_serializing_if = "Entries::is_empty")]
    variables: Entries<Stored>,
    /// The [sign](super::signs) of each of those, in the order of their names.
    #[serde(skip_serializing_if = "String::is_empty")]
    signs: String,
    /// That of each knot in which something is counted.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    knots: Entries<String>,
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
        let saved = self.variables.get(&script.program.names[global]);
        let saved = saved.or_else(|| self.under_former_name(script, global));
        saved
            .and_then(|it| script.fetch(it))
            .unwrap_or_else(|| script.first.globals[global].clone())
    }

    /// The value of a variable that is gone, and that was used just as `global` now is.
    fn under_former_name(&self, script: &Script, global: NameId) -> Option<&Stored> {
        if self.variables.get(&script.program.names[global]).is_some() {
            return None;
        }
        let at = script.signs().find_global(global, &self.signs)?;
        let mut sorted = Vec::from_iter(self.variables.iter());
        sorted.sort_by_key(|(name, _)| *name);
        let (name, value) = *sorted.get(at)?;
        script.program.global(name).is_none().then_some(value)
    }

    /// The present name of each knot that is gone, and whose first words another now has.
    fn renamed_knots<'a>(&'a self, script: &'a Script) -> BTreeMap<&'a str, &'a str> {
        let gone = self.knots.iter().filter(|(name, _)| script.program.knot(name).is_none());
        let found = gone.filter_map(|(name, sign)| {
            Some((name, script.program.name_of(script.signs().knot(sign)?)))
        });
        found.filter(|(_, now)| !now.is_empty() && self.knots.get(now).is_none()).collect()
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
        let counted = visited.clone().map(|(id, _)| id).chain(dealt.clone().map(|(id, _)| *id));
        let knots = counted.map(|id| self.program.containers[self.program.counters[id]].knot);
        let knots = BTreeSet::from_iter(knots).into_iter().filter_map(|knot| {
            let name = Some(self.program.name_of(knot)).filter(|name| !name.is_empty())?;
            Some((name, self.signs().of_knot(knot)?.to_owned()))
        });
        SavedMemory {
            signs: changed.clone().map(|(id, _)| self.signs().of_global(id)).collect(),
            knots: Entries::sorted(knots),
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
        let (mut next, mut has_strays) = (0, false);
        for (name, value) in saved.variables.iter() {
            let is_next = program.globals().get(next).is_some_and(|it| **it == *name);
            let global = if is_next { Some(NameId::new(next)) } else { program.global(name) };
            has_strays |= global.is_none();
            if let Some((global, value)) = global.zip(self.fetch(value)) {
                (memory.globals[global], next) = (value, global.index() + 1);
            }
        }
        for global in (0..program.globals().len()).filter(|_| has_strays).map(NameId::new) {
            let value = saved.under_former_name(self, global).and_then(|it| self.fetch(it));
            value.into_iter().for_each(|value| memory.globals[global] = value);
        }
        let renamed = saved.renamed_knots(self);
        for (counter, visits) in self.by_counter(&saved.visits, &renamed) {
            memory.counts[counter].visits = *visits;
        }
        for (counter, turn) in self.by_counter(&saved.last_turns, &renamed) {
            let is_timed = program.containers[program.counters[counter]].is_timed;
            memory.counts[counter].last_turn = is_timed.then_some(*turn);
        }
        for (counter, parts) in self.by_counter(&saved.dealt, &renamed) {
            let parts = BTreeSet::from_iter(parts.iter().copied());
            memory.dealt.insert(counter, Vec::from_iter(parts));
        }
        memory.turns_taken = if program.uses.turns { saved.turns_taken } else { 0 };
        memory.generator = saved.random.filter(|_| program.uses.seed);
        memory
    }

    fn by_counter<'a, T>(
        &self,
        saved: &'a Entries<T>,
        renamed_knots: &BTreeMap<&str, &str>,
    ) -> impl Iterator<Item = (CounterId, &'a T)> {
        let names = Vec::from_iter(saved.iter().map(|(name, _)| {
            let (knot, rest) = name.split_at(name.find(['.', MARK_SIGN]).unwrap_or(name.len()));
            renamed_knots.get(knot).map_or(Cow::Borrowed(name), |now| format!("{now}{rest}").into())
        }));
        let containers = self.containers(&Vec::from_iter(names.iter().map(|name| &**name)));
        containers.into_iter().zip(saved.iter()).filter_map(|(container, (_, value))| {
            Some((self.program.containers[container?].counter?, value))
        })
    }
}
