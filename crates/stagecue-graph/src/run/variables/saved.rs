//! Variables in a save: by name and sorted, so that they survive edits and equal states save alike.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stagecue::State;
use stagecue_story::Value;

use super::values::Values;
use super::{Current, Tally, Variables};
use crate::document::Scope;
use crate::document::identity::NodeRef;
use crate::document::problem::{Cause, Problem};
use crate::program::{Program, Slot};

/// Each graph may have few of the story's variables.
const MOST_RESERVED: usize = 128;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Saved {
    #[serde(skip_serializing_if = "Values::is_empty")]
    global: Values,
    #[serde(skip_serializing_if = "Values::is_empty")]
    pub level: Values,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    graphs: BTreeMap<String, SavedGraph>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SavedGraph {
    #[serde(skip_serializing_if = "Values::is_empty")]
    vars: Values,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    visits: BTreeMap<String, u64>,
    /// Choices, each with the key of a `once` option that has been picked.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    once: BTreeSet<(NodeRef, String)>,
}

impl Variables {
    pub(super) fn to_saved(&self) -> Saved {
        let mut saved = self.dormant.clone();
        let programs = &self.library.programs;
        let mut graphs: Vec<_> = programs.iter().zip(&self.tallies).map(SavedGraph::new).collect();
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
        let take = |program: &Program| saved.graphs.remove(&program.graph.path).unwrap_or_default();
        let mut graphs: Vec<_> = library.programs.iter().map(take).collect();
        let mut found = vec![None; library.kept.len()];
        saved.level.move_into(&mut found, |name| library.shared(name));
        saved.global.move_into(&mut found, |name| library.shared(name));
        for (graph, program) in graphs.iter_mut().zip(&library.programs) {
            graph.vars.move_into(&mut found, |name| {
                let index = program.heap[program.graph.variable(name)?.0].home.kept()?;
                (library.kept[index].scope == Scope::Graph).then_some(index)
            });
        }
        let mut values = Vec::with_capacity(found.len());
        for (slot, value) in library.kept.iter().zip(found) {
            values.push(revive(slot, value)?.unwrap_or_else(|| slot.first.clone()));
        }
        let tallies =
            graphs.iter().zip(&library.programs).map(|(it, program)| it.tally(program)).collect();
        Ok(Self {
            current: Some(current.clone()),
            library,
            values,
            tallies,
            dormant: saved,
            ..Self::default()
        })
    }
}

/// The saved value that a variable takes up again. One of another type refuses the load.
#[inline]
pub(crate) fn revive(slot: &Slot, saved: Option<Value>) -> Result<Option<Value>, Problem> {
    let Some(value) = saved.filter(|_| !slot.constant) else { return Ok(None) };
    let (was, is) = (value.ty(), slot.first.ty());
    if was != is {
        return Err(Cause::Retyped { name: slot.name.clone(), was, is }.into());
    }
    Ok(Some(value.fit(is)?))
}

impl SavedGraph {
    fn new((program, tally): (&Program, &Tally)) -> Self {
        let graph = &program.graph;
        let visits = tally.visited().filter_map(|(node, count)| {
            Some((graph.script[node].name.as_deref()?.to_owned(), count))
        });
        let once = tally.spent.iter().filter_map(|&(node, option)| {
            Some((graph.refer_to(node), program.choice(node)?.options[option].key.clone()))
        });
        Self { vars: Values::default(), visits: visits.collect(), once: once.collect() }
    }

    fn is_empty(&self) -> bool {
        self.vars.is_empty() && self.visits.is_empty() && self.once.is_empty()
    }

    /// Counts and marks of nodes and options that are gone are dropped.
    fn tally(&self, program: &Program) -> Tally {
        let mut tally = Tally::default();
        for (id, &count) in &self.visits {
            program
                .graph
                .node_exactly(id)
                .into_iter()
                .for_each(|node| tally.add_visits(node, count));
        }
        tally.spent.extend(self.once.iter().filter_map(|(node, key)| {
            let node = program.graph.find(node).ok()?;
            Some((node, program.choice(node)?.options.iter().position(|it| it.key == *key)?))
        }));
        tally
    }
}

impl State for Variables {
    const NAME: &'static str = "stagecue.graph";

    fn loaded(&mut self, previous: &Self) -> stagecue::Result {
        if let Some(current) = &previous.current {
            let saved = std::mem::take(&mut self.dormant);
            *self = Self::from_saved(saved, current)?;
            self.scenes = previous.scenes.clone();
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
