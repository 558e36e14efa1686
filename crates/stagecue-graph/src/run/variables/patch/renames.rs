//! Following a variable that has been renamed without a `was`.
//!
//! A save that has been through a node which sets a variable would have that variable. If it has not,
//! and has a value that nothing claims, the node used to set that one. A node may well have gained
//! its `result` since, so that is only a reason for doubt.

use std::collections::BTreeMap;

use foldhash::HashMap;
use stagecue_story::wording::quoted;
use stagecue_story::{Type, Value};

use super::files::Moves;
use super::scopes::Rehoming;
use crate::catalog::Kind;
use crate::document::problem::{Cause, Problem};
use crate::program::Program;
use crate::program::manifest::Entry;
use crate::run::variables::saved::SavedGraph;

impl Rehoming<'_> {
    /// Call it once every name that is known has been followed.
    pub(in crate::run::variables) fn follow_renamed(
        &mut self,
        moves: &Moves,
    ) -> Result<(), Problem> {
        let Self { library, found, saved, graphs } = self;
        let before = HashMap::from_iter(Entry::all(&saved.story).map(|it| (it.path, it)));
        for (id, memory) in library.ids().zip(*graphs) {
            let program = &library[id];
            let path = moves.get(&id).unwrap_or(&program.graph.path);
            let shared = before.get(&**path).into_iter().flat_map(|it| it.shared());
            let shared =
                shared.filter_map(|it| Some((it, saved.global.get(it).or(saved.level.get(it))?)));
            let mut gone = Vec::from_iter(memory.vars.iter().chain(shared));
            gone.retain(|(name, _)| program.graph.variable_since(name).is_none());
            if gone.is_empty() {
                continue;
            }
            let mut new = already_set(program, memory);
            new.retain(|slot, _| found[*slot].is_none());
            for ty in [Type::Bool, Type::Int, Type::Float, Type::String] {
                let gone = Vec::from_iter(gone.iter().filter(|(_, value)| value.ty() == ty));
                let new = Vec::from_iter(
                    new.iter().filter(|(slot, _)| library.kept[**slot].first.ty() == ty),
                );
                let is_news =
                    |value: &Value| new.iter().any(|it| library.kept[*it.0].first != *value);
                match (&gone[..], &new[..]) {
                    ([(_, value)], [(slot, (_, Kind::Set))]) => {
                        found[**slot] = Some((*value).clone())
                    }
                    (_, [(_, (heir, _)), ..]) => {
                        let Some((name, _)) = gone.iter().find(|(_, value)| is_news(value)) else {
                            continue;
                        };
                        let what = format!("the variable {}", quoted(name));
                        let (candidate, former) = (quoted(heir), (*name).to_owned());
                        return Err(Cause::Uncertain { what, candidate, former }.into());
                    }
                    (_, []) => {}
                }
            }
        }
        Ok(())
    }
}

/// The lasting variables that the visited nodes set, by their slots. A block's number is no proof that
/// it is the block that was visited.
fn already_set<'a>(program: &'a Program, memory: &SavedGraph) -> BTreeMap<usize, (&'a str, Kind)> {
    let graph = &program.graph;
    let visited = memory.visits.keys().filter_map(|id| Some(&graph.script[graph.node_since(id)?]));
    let set = visited.filter(|block| !block.is_numbered()).filter_map(|block| {
        let field = if matches!(block.kind(), Kind::Set) { "var" } else { "result" };
        let (index, variable) = graph.variable(block.get(field).word()?)?;
        Some((program.heap[index].home.kept()?, (variable.name.as_str(), block.kind())))
    });
    set.collect()
}
