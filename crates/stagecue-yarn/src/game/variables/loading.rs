//! Giving each story its part of a save, though stories have been renamed, joined or split since.

use stagecue::{ErrorKind, Result};
use stagecue_story::wording::quoted;

use super::{Kept, Variables, refused};
use crate::machine::Memory;
use crate::program;
use crate::saved::{Newness, SavedMemory};
use crate::story::Compiled;

impl Variables {
    /// Opens what has just been read, for the stories that are `registered`.
    pub(super) fn hand_out(&mut self, registered: &Self) -> Result {
        let moved = self.moved(registered)?;
        for Kept { name, current, .. } in &registered.kept {
            let formers = self.former_names(name, &current.borrow(), registered);
            self.attach(name, current)?;
            for former in formers {
                let saved = self.unclaimed.remove(&former).unwrap_or_default();
                self.kept_mut(name)?.take_in(&former, &saved)?;
                self.renamed.insert(former, name.clone());
            }
        }
        for (former, heir, memory) in moved {
            self.unclaimed.remove(&former);
            self.kept[heir].fill_in(memory)?;
        }
        Ok(())
    }

    /// What has gone from one saved story to another that is registered, by its position there.
    fn moved(&self, registered: &Self) -> Result<Vec<(String, usize, Memory)>> {
        let stories = Vec::from_iter(registered.kept.iter().map(|it| it.current.borrow().clone()));
        let mut moved = Vec::new();
        for (former, saved) in &self.unclaimed {
            let namesake = registered.kept.iter().position(|kept| *kept.name == **former);
            let rest = namesake.or_else(|| stories.iter().position(|story| saved.is_of(story)));
            let may_have_moved = match rest {
                Some(rest) => !saved.is_unedited(&stories[rest]),
                None => saved.is_spread_over(stories.iter().map(|story| &**story)),
            };
            let is_copy = || self.unclaimed.iter().any(|it| it.0 != former && saved.is_like(it.1));
            if !may_have_moved || is_copy() {
                continue;
            }
            for (at, kept) in registered.kept.iter().enumerate().filter(|it| Some(it.0) != rest) {
                let is_known = self.unclaimed.contains_key(&*kept.name);
                let newness = if is_known { Newness::Known } else { Newness::New };
                let memory = saved.moved_to(&stories[at], newness, rest.map(|it| &*stories[it]))?;
                moved.extend(memory.map(|memory| (former.clone(), at, memory)));
            }
        }
        Ok(moved)
    }

    /// The saved stories that are no longer registered, and whose text is now in `story`. Copies of
    /// one text are left alone, as the game may yet register them.
    fn former_names(&self, name: &str, story: &Compiled, registered: &Self) -> Vec<String> {
        let has_joined = |former: &str, saved: &SavedMemory| {
            registered.kept(former).is_none() && saved.is_of(story)
        };
        let rivals =
            self.unclaimed.iter().filter(|(it, saved)| *it == name || has_joined(it, saved));
        let rivals = Vec::from_iter(rivals);
        let is_sole = |(former, saved): &&(&String, &SavedMemory)| {
            *former != name
                && rivals.iter().all(|(it, rival)| it == former || !saved.is_like(rival))
        };
        rivals.iter().filter(is_sole).map(|(former, _)| (*former).clone()).collect()
    }
}

impl Kept {
    /// Adds the memory of a story that has become this one, or a part of it.
    fn take_in(&mut self, former: &str, saved: &SavedMemory) -> Result {
        let other = saved.open(&self.story)?;
        for (at, value) in other.values().iter().enumerate().filter(|(_, it)| it.is_some()) {
            let id = program::VariableId::at(at);
            let own = &self.memory.values()[at];
            if own.is_some() && own != value {
                let (name, former) =
                    (quoted(&self.story.program.variables[id].name), quoted(former));
                let reason =
                    format!("{name} had another value in {former}, which has joined this story");
                return Err(ErrorKind::Mismatch { reason }.into());
            }
            self.memory.store(id, value.clone()).map_err(refused)?;
        }
        self.memory.visits.extend(other.visits);
        self.memory.uses.extend(other.uses);
        Ok(())
    }

    /// Adds what has come with nodes from another story. What it had of its own stays.
    fn fill_in(&mut self, mut other: Memory) -> Result {
        for (at, value) in other.values().iter().enumerate() {
            if self.memory.values()[at].is_none() {
                self.memory.store(program::VariableId::at(at), value.clone()).map_err(refused)?;
            }
        }
        other.visits.append(&mut self.memory.visits);
        other.uses.append(&mut self.memory.uses);
        (self.memory.visits, self.memory.uses) = (other.visits, other.uses);
        Ok(())
    }
}
