//! Following visit counts to nodes that have been renamed or numbered anew.

use foldhash::HashSet;
use stagecue_story::wording::quoted;

use crate::document::graph::Graph;
use crate::document::problem::{Cause, Problem};
use crate::run::variables::Tally;
use crate::run::variables::saved::SavedGraph;

/// The counts of nodes that are gone are dropped, unless the graph may ask for one by another name.
pub(in crate::run::variables) fn count(
    saved: &SavedGraph,
    graph: &Graph,
    tally: &mut Tally,
) -> Result<(), Problem> {
    let mut distinct = saved.blocks.iter().filter(|(_, (_, _, twins))| *twins == 1);
    let is_renumbered =
        distinct.any(|(number, (content, ..))| graph.is_renumbered(number, *content));
    let mut lost = None;
    for (id, &count) in &saved.visits {
        let node = match saved.blocks.get(id).filter(|_| is_renumbered) {
            Some(&likeness) => graph.find_like(likeness).or_else(|| {
                lost = Some(id);
                None
            }),
            None => graph.node_since(id),
        };
        node.into_iter().for_each(|node| tally.add_visits(node, count));
    }
    let may_be_it = |id| {
        graph.node(id).is_some_and(|it| graph.script[it].is_numbered() && tally.visits(it) == 0)
    };
    match lost.filter(|_| graph.counted_nodes().any(may_be_it)) {
        Some(number) => {
            Err(Cause::VisitsLost { number: number.clone(), path: graph.path.clone() }.into())
        }
        None if is_renumbered => Ok(()),
        None => rule_out_renaming(saved, graph, tally),
    }
}

fn rule_out_renaming(saved: &SavedGraph, graph: &Graph, tally: &Tally) -> Result<(), Problem> {
    let is_lost = |id: &&String| saved.visits.contains_key(*id) && graph.node_since(id).is_none();
    let Some(former) = saved.counted.iter().find(is_lost) else { return Ok(()) };
    let known = HashSet::from_iter(saved.counted.iter().filter_map(|id| graph.node_since(id)));
    let is_new =
        |id: &&str| graph.node(id).is_some_and(|it| tally.visits(it) == 0 && !known.contains(&it));
    graph.counted_nodes().find(is_new).map_or(Ok(()), |heir| {
        let (what, candidate) = (format!("the visited node {}", quoted(former)), quoted(heir));
        Err(Cause::Uncertain { what, candidate, former: former.clone() }.into())
    })
}
