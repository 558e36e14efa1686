//! Following graph files that have been moved or renamed.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use stagecue_story::wording::quoted;

use super::only;
use crate::document::identity::Fingerprint;
use crate::document::problem::{Cause, Problem};
use crate::program::manifest::{Entry, stem};
use crate::program::{GraphId, Library, Program};
use crate::run::variables::saved::{Saved, SavedGraph};

/// Each graph that has moved, with the path that the save knows it by.
pub(in crate::run::variables) type Moves = BTreeMap<GraphId, String>;

pub(in crate::run::variables) fn find_moves(
    saved: &Saved,
    library: &Library,
) -> Result<Moves, Problem> {
    let entries = Entry::all(&saved.story).chain(Entry::all(&saved.others));
    let contents: BTreeMap<_, _> = entries.map(|entry| (entry.path, entry.content)).collect();
    let known: BTreeSet<_> =
        contents.keys().copied().chain(saved.graphs.keys().map(String::as_str)).collect();
    let is_new = |graph: &GraphId| !known.contains(&*library[*graph].graph.path);
    let gone = known.iter().copied().filter(|path| library.find_exactly(path).is_none());

    let (mut moves, mut unclaimed) = (Moves::new(), Vec::new());
    for path in gone {
        match library.find(path) {
            Ok(graph) if is_new(&graph) => drop(moves.insert(graph, path.to_owned())),
            Ok(_) => {}
            Err(_) => unclaimed.push(path),
        }
    }
    let new: Vec<_> =
        library.ids().filter(|graph| is_new(graph) && !moves.contains_key(graph)).collect();
    if new.is_empty() {
        return Ok(moves);
    }
    let candidates = may_have_moved(saved, library, &new);
    unclaimed.retain(|path| candidates.contains(path));

    let mut by_content = HashMap::<Fingerprint, (Vec<&str>, Vec<GraphId>)>::default();
    for &graph in &new {
        by_content.entry(library[graph].graph.content_print()).or_default().1.push(graph);
    }
    let mut edited = Vec::new();
    for path in unclaimed {
        match contents.get(path).and_then(|content| by_content.get_mut(content)) {
            Some((paths, _)) => paths.push(path),
            None => edited.push(path),
        }
    }
    for (paths, graphs) in by_content.values() {
        for &path in paths {
            let alone = only(graphs).filter(|_| paths.len() == 1).copied();
            let is_only_one_so_called =
                only(paths.iter().filter(|it| stem(it) == stem(path))).is_some();
            match alone.or(namesake(library, graphs, path).filter(|_| is_only_one_so_called)) {
                Some(graph) => drop(moves.insert(graph, path.to_owned())),
                None => edited.push(path),
            }
        }
    }
    edited.sort_unstable();
    for (path, memory) in
        edited.into_iter().filter_map(|path| Some((path, saved.graphs.get(path)?)))
    {
        let free = new.iter().copied().filter(|graph| !moves.contains_key(graph));
        let fitting: Vec<_> = free.filter(|&graph| fits(memory, &library[graph])).collect();
        let rival = fitting.iter().find(|&&graph| matters(memory, &library[graph]));
        match (namesake(library, &fitting, path), rival) {
            (Some(graph), _) => drop(moves.insert(graph, path.to_owned())),
            (None, Some(&graph)) => {
                let (what, candidate) =
                    (format!("the graph {}", quoted(path)), quoted(&library[graph].graph.path));
                return Err(Cause::Uncertain { what, candidate, former: path.to_owned() }.into());
            }
            (None, None) => {}
        }
    }
    Ok(moves)
}

/// A save may be of another chapter, whose graphs look like these and have not moved at all. What
/// the game named tells: either all of that is still here, or some is and the old file is gone.
fn may_have_moved<'a>(saved: &'a Saved, library: &Library, new: &[GraphId]) -> BTreeSet<&'a str> {
    let is_here = |path: &str| library.find(path).is_ok();
    let is_gone = |path: &str| !is_here(path) && !library.has_file(path);
    if saved.story.is_empty() {
        let paths = saved.graphs.keys().map(String::as_str);
        let is_related = paths.clone().any(is_here);
        return paths.filter(|path| is_related && is_gone(path)).collect();
    }
    let contents: BTreeSet<_> = new.iter().map(|&id| library[id].graph.content_print()).collect();
    let mut paths = BTreeSet::new();
    for manifest in [&saved.story, &saved.others] {
        let roots = || Entry::all(manifest).filter(|entry| entry.is_root);
        let is_renamed = |root: Entry<'_>| contents.contains(&root.content) && is_gone(root.path);
        let is_same = roots().all(|root| is_here(root.path));
        let is_related = roots().any(|root| is_here(root.path)) || roots().all(is_renamed);
        let entries = Entry::all(manifest).map(|entry| entry.path);
        paths.extend(entries.filter(|path| is_related && (is_same || is_gone(path))));
    }
    paths
}

fn namesake(library: &Library, graphs: &[GraphId], path: &str) -> Option<GraphId> {
    only(graphs.iter().copied().filter(|&graph| stem(&library[graph].graph.path) == stem(path)))
}

/// Whether the graph has most of the nodes and variables that are remembered.
fn fits(memory: &SavedGraph, Program { graph, .. }: &Program) -> bool {
    let variables = memory.vars.iter().map(|(name, _)| graph.variable_since(name).is_some());
    let nodes = memory.visits.keys().map(|id| graph.node_since(id).is_some());
    let choices = memory.once.iter().map(|(choice, _)| graph.find(choice).is_ok());
    let votes = variables.chain(nodes).chain(choices).map(|has| if has { 1 } else { -1 });
    votes.sum::<isize>() > 0
}

/// Whether the graph would play differently with that memory than without.
fn matters(memory: &SavedGraph, Program { graph, .. }: &Program) -> bool {
    let first = |name| graph.script.variables[graph.variable_since(name)?].first.as_ref();
    memory.vars.iter().any(|(name, value)| first(name).is_some_and(|first| first != value))
        || memory.once.iter().any(|(choice, _)| graph.find(choice).is_ok())
        || graph.counted_nodes().any(|id| memory.visits.contains_key(id))
}
