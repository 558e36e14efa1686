//! Variables in a save: by name and sorted, so that they survive edits and equal states save alike.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stagecue::State;
use stagecue_story::Value;

use super::patch::files::{Moves, find_moves};
use super::patch::options::{self, Trace};
use super::patch::scopes::Rehoming;
use super::patch::visits;
use super::round::Round;
use super::values::Values;
use super::{Current, Tally, Variables, text_bytes};
use crate::document::Scope;
use crate::document::identity::{Likeness, NodeRef};
use crate::document::problem::{Cause, Problem};
use crate::program::manifest::Entry;
use crate::program::{Library, Program, Slot};

/// Each graph may have few of the story's variables.
const MOST_RESERVED: usize = 128;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Saved {
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub global: Values,
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub level: Values,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub graphs: BTreeMap<String, SavedGraph>,
    /// What variables held before they were given the scope `run`, for the runs that were under way.
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub for_runs: Values,
    /// The story's [manifest](crate::program::manifest). A save of format 1 has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub story: String,
    /// The same for the graphs of earlier stories that are still remembered.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub others: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SavedGraph {
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub vars: Values,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub visits: BTreeMap<String, u64>,
    /// The nodes whose visits the graph asks for, if any of them has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counted: Vec<String>,
    /// The content of each block in `visits` that has only a number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub blocks: BTreeMap<String, Likeness>,
    /// Choices, each with the key of a `once` option that has been picked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub once: Vec<(NodeRef, String)>,
    /// One for each of `once`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub traces: Vec<Trace>,
    /// A word for each `once` option that the graph had, if any is spent.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub offered: String,
    /// What each `random` with an `order` has drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rounds: Vec<(NodeRef, Round)>,
}

impl Variables {
    pub(super) fn to_saved(&self) -> Saved {
        let mut saved = self.dormant.clone();
        let programs = &self.library.programs;
        let remember = |(program, tally)| {
            let saved = SavedGraph::new(program, tally);
            if self.is_searched { saved } else { saved.ready_for_patches(program, tally) }
        };
        let mut graphs: Vec<_> = programs.iter().zip(&self.tallies).map(remember).collect();
        if self.current.is_some() && !self.is_searched {
            saved.story = self.library.manifest().to_owned();
        }
        for &index in &self.library.kept_in_order {
            let (slot, value) = (&self.library.kept[index], &self.values[index]);
            if slot.constant {
                continue;
            }
            let values = match slot.scope {
                Scope::Global => &mut saved.global,
                Scope::Level => &mut saved.level,
                Scope::Graph | Scope::Run => &mut graphs[slot.graph.0].vars,
            };
            if values.is_empty() {
                values.reserve(self.library.kept.len().min(MOST_RESERVED));
            }
            values.insert(&slot.name, value.clone());
        }
        let graphs = programs.iter().zip(graphs).filter(|(_, it)| !it.is_empty());
        saved.graphs.extend(graphs.map(|(program, graph)| (program.graph.path.clone(), graph)));
        saved
    }

    pub(super) fn from_saved(mut saved: Saved, current: &Current) -> Result<Self, Problem> {
        let library = current.borrow().clone();
        let is_patched = saved.story != library.manifest();
        // Without a manifest, only a graph or a value that is left over shows that anything has changed.
        let has_strays = || saved.graphs.keys().any(|path| library.find_exactly(path).is_none());
        let may_have_moved = is_patched && (!saved.story.is_empty() || has_strays());
        let moves = if may_have_moved { find_moves(&saved, &library)? } else { Moves::new() };
        let take = |id| {
            saved
                .graphs
                .remove(moves.get(&id).unwrap_or(&library[id].graph.path))
                .unwrap_or_default()
        };
        let mut graphs: Vec<_> = library.ids().map(take).collect();
        let mut found = vec![None; library.kept.len()];
        saved.level.move_into(&mut found, |name| library.shared(name));
        saved.global.move_into(&mut found, |name| library.shared(name));
        for (graph, program) in graphs.iter_mut().zip(&library.programs) {
            graph.vars.move_into(&mut found, |name| {
                let index = program.heap[program.graph.variable(name)?.0].home.kept()?;
                (library.kept[index].scope == Scope::Graph).then_some(index)
            });
        }
        let may_have_shared = is_patched
            && !(saved.story.is_empty() && saved.global.is_empty() && saved.level.is_empty());
        let mut rehoming =
            Rehoming { library: &library, found: &mut found, saved: &mut saved, graphs: &graphs };
        if may_have_shared {
            rehoming.follow_shared(&moves);
        }
        rehoming.follow_private()?;
        if is_patched {
            rehoming.follow_renamed(&moves)?;
        }
        saved.for_runs.retain(|name| library.per_run_by_name.contains_key(name));
        if is_patched {
            saved.others = saved.dormant_entries(&library, &moves);
        }
        saved.story = String::new();
        let mut values = Vec::with_capacity(found.len());
        for (slot, value) in library.kept.iter().zip(found) {
            values.push(revive(slot, value)?.unwrap_or_else(|| slot.first.clone()));
        }
        let tallies = graphs
            .iter()
            .zip(&library.programs)
            .map(|(it, program)| it.tally(program))
            .collect::<Result<_, _>>()?;
        Ok(Self {
            current: Some(current.clone()),
            text_bytes: values.iter().map(text_bytes).sum(),
            moved: moves.into_iter().map(|(graph, path)| (path, graph)).collect(),
            library,
            values,
            tallies,
            dormant: saved,
            ..Self::default()
        })
    }
}

impl Saved {
    /// The manifest of the graphs that the library lacks.
    fn dormant_entries(&self, library: &Library, moves: &Moves) -> String {
        let moved: BTreeSet<_> = moves.values().map(String::as_str).collect();
        let entries = Entry::all(&self.story).chain(Entry::all(&self.others));
        let dormant = entries
            .filter(|it| library.find_exactly(it.path).is_none() && !moved.contains(it.path));
        dormant.map(|entry| entry.to_string()).collect()
    }
}

/// The saved value that a variable takes up again. One of another type refuses the load, but a
/// whole number fits a float: many JSON tools write 2.0 as 2.
#[inline]
pub(crate) fn revive(slot: &Slot, saved: Option<Value>) -> Result<Option<Value>, Problem> {
    let Some(value) = saved.filter(|_| !slot.constant) else { return Ok(None) };
    let (was, is) = (value.ty(), slot.first.ty());
    if !is.accepts(was) {
        return Err(Cause::Retyped { name: slot.name.clone(), was, is }.into());
    }
    Ok(Some(value.fit(is)?))
}

impl SavedGraph {
    /// The memory of a player who has been everywhere, picked everything, and changed every variable.
    pub(super) fn of_everything(program: &Program) -> Self {
        let (graph, mut tally) = (&program.graph, Tally::default());
        graph.nodes.values().for_each(|node| tally.add_visits(*node, 1));
        tally.spent.extend(program.once_options().all().map(|(option, _)| option));
        let mut saved = Self::new(program, &tally).ready_for_patches(program, &tally);
        for variable in
            graph.script.variables.iter().filter(|it| it.scope == Scope::Graph && !it.constant)
        {
            saved.vars.insert(&variable.name, "changed".into());
        }
        saved
    }

    fn new(program: &Program, tally: &Tally) -> Self {
        let graph = &program.graph;
        let visits = tally.visited().filter_map(|(node, count)| {
            Some((graph.script[node].name.as_deref()?.to_owned(), count))
        });
        let once = tally.spent.iter().filter_map(|&(node, option)| {
            Some((graph.refer_to(node), program.choice(node)?.options[option].key.clone()))
        });
        let rounds =
            tally.rounds.iter().map(|(&node, round)| (graph.refer_to(node), round.clone()));
        Self {
            visits: visits.collect(),
            once: once.collect(),
            rounds: rounds.collect(),
            ..Self::default()
        }
    }

    /// Adds what it takes to find the nodes and options again after an edit.
    fn ready_for_patches(mut self, program: &Program, tally: &Tally) -> Self {
        let graph = &program.graph;
        let numbered = tally.visited().filter(|(node, _)| graph.script[*node].is_numbered());
        self.blocks.extend(numbered.filter_map(|(node, _)| {
            Some((graph.script[node].name.as_deref()?.to_owned(), graph.likeness(node)))
        }));
        if graph.counted_nodes().any(|id| self.visits.contains_key(id)) {
            self.counted = graph.counted_nodes().map(str::to_owned).collect();
        }
        if !tally.spent.is_empty() {
            let options = program.once_options();
            self.traces
                .extend(tally.spent.iter().filter_map(|&option| options.trace(option).cloned()));
            self.offered.clone_from(&options.words);
        }
        self
    }

    fn is_empty(&self) -> bool {
        self.vars.is_empty()
            && self.visits.is_empty()
            && self.once.is_empty()
            && self.rounds.is_empty()
    }

    fn tally(&self, program: &Program) -> Result<Tally, Problem> {
        let mut tally = Tally::default();
        visits::count(self, &program.graph, &mut tally)?;
        tally.spent = options::spent(self, program)?;
        // A node that cannot be found again begins a new round, which costs the player nothing.
        let round = |(node, round): &(NodeRef, Round)| {
            Some((program.graph.find(node).ok()?, round.clone()))
        };
        tally.rounds = self.rounds.iter().filter_map(round).collect();
        Ok(tally)
    }
}

impl State for Variables {
    const NAME: &'static str = "stagecue.graph";

    fn scene_now(&self, saved: &str) -> Option<&str> {
        let graph = self.library.find(saved).ok().or_else(|| self.moved.get(saved).copied())?;
        Some(&self.library[graph].graph.path)
    }

    fn loaded(&mut self, previous: &Self) -> stagecue::Result {
        if let Some(current) = &previous.current {
            let saved = std::mem::take(&mut self.dormant);
            *self = Self::from_saved(saved, current)?;
            (self.scenes, self.is_searched) = (previous.scenes.clone(), previous.is_searched);
        }
        Ok(())
    }
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_saved().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { dormant: Saved::deserialize(deserializer)?, ..Self::default() })
    }
}
