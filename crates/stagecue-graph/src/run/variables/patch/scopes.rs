//! Following variables that have been renamed, or given another scope.

use foldhash::{HashMap, HashSet};
use stagecue_story::Value;

use super::files::Moves;
use crate::document::Scope;
use crate::document::problem::{Cause, Problem};
use crate::document::renames::Named;
use crate::program::manifest::Entry;
use crate::program::{Home, Library};
use crate::run::variables::saved::{Saved, SavedGraph};
use crate::run::variables::values::Values;

/// The values that have found their variable so far, and those of the save that have not.
pub(in crate::run::variables) struct Rehoming<'a> {
    pub library: &'a Library,
    pub found: &'a mut [Option<Value>],
    pub saved: &'a mut Saved,
    pub graphs: &'a [SavedGraph],
}

impl Rehoming<'_> {
    /// What the graphs had as their own, and now share, keep for each run, or call otherwise.
    pub(in crate::run::variables) fn follow_private(&mut self) -> Result<(), Problem> {
        for (program, memory) in self.library.programs.iter().zip(self.graphs) {
            for (name, value) in memory.vars.iter() {
                let Some(index) = program.graph.variable_since(name) else { continue };
                let variable = &program.graph.script.variables[index];
                match program.heap[index].home {
                    Home::Run(_) => self.saved.for_runs.insert(&variable.name, value.clone()),
                    Home::Kept(slot) => {
                        let is_untouched = |it: &Value| {
                            *it == self.library.kept[slot].first
                                || Some(it) == variable.first.as_ref()
                        };
                        match &self.found[slot] {
                            Some(other) if other == value || is_untouched(value) => {}
                            Some(other) if !is_untouched(other) => {
                                return Err(Cause::Merged(variable.name.clone()).into());
                            }
                            _ => self.found[slot] = Some(value.clone()),
                        }
                    }
                    Home::Game(_) | Home::Temporary(_) => {}
                }
            }
        }
        Ok(())
    }

    /// What was shared, and is now a graph's own, kept for each run, or called otherwise.
    pub(in crate::run::variables) fn follow_shared(&mut self, moves: &Moves) {
        let Self { library, found, saved, graphs } = self;
        let before: HashMap<_, _> = Entry::all(&saved.story)
            .chain(Entry::all(&saved.others))
            .map(|it| (it.path, it))
            .collect();
        let mut taken = HashSet::default();
        for (id, memory) in library.ids().zip(*graphs) {
            let (program, script) = (&library[id], &library[id].graph.script);
            let path = moves.get(&id).unwrap_or(&program.graph.path);
            let shared: HashSet<_> =
                before.get(&**path).into_iter().flat_map(|it| it.shared()).collect();
            // A save of format 1 does not say who shared what, and may be of another chapter.
            let may_have_shared =
                saved.story.is_empty() && (saved.graphs.is_empty() || !memory.visits.is_empty());
            for (index, variable) in script.variables.iter().enumerate() {
                let is_shared = matches!(variable.scope, Scope::Level | Scope::Global);
                let former = script.renames.of(Named::Variable(index)).iter().map(|it| &it.text);
                let had = [&variable.name].into_iter().chain(former).find_map(|name| {
                    let in_use = library.shared(name).and_then(|slot| found[slot].as_ref());
                    let left = saved.global.get(name).or(saved.level.get(name));
                    let value = if shared.contains(&**name) {
                        left.or(in_use)
                    } else {
                        left.filter(|_| is_shared || may_have_shared)
                    };
                    Some((name, value?.clone()))
                });
                let Some((name, value)) = had else { continue };
                match program.heap[index].home {
                    Home::Kept(slot) if found[slot].is_none() => found[slot] = Some(value),
                    Home::Run(_) => saved.for_runs.insert(&variable.name, value),
                    _ => continue,
                }
                taken.insert(name.as_str());
            }
        }
        // It has a new home, unless another chapter still needs it in the old one.
        let is_elsewhere = |entry: &&Entry<'_>| {
            library.find_exactly(entry.path).is_none() && library.has_file(entry.path)
        };
        if !taken.is_empty() && !saved.story.is_empty() {
            for name in before.values().filter(is_elsewhere).flat_map(|it| it.shared()) {
                taken.remove(name);
            }
            let keep = |values: &mut Values| values.retain(|name| !taken.contains(name));
            [&mut saved.global, &mut saved.level].into_iter().for_each(keep);
        }
    }
}
