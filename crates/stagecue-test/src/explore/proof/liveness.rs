//! Which variables can still matter at each stop. A set of states there leaves the others out, so the
//! chapters of a story cost their sum and not their product.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;
use stagecue_story::model::{Term, Terms, VarId};

use super::map::{Change, ENDED, FAILED, Map};

/// Gives the variables of each stop, and drops the changes that cannot matter.
pub(super) fn prune(map: &mut Map, terms: &Terms, variables: usize) -> Vec<FixedBitSet> {
    let mut live = vec![FixedBitSet::with_capacity(variables); map.stops.len()];
    live[ENDED].extend([map.latest.0, map.result.0]);
    live[FAILED].insert(map.latest.0);
    let (mut arriving, mut reads) = (vec![Vec::new(); map.stops.len()], Vec::new());
    for (id, step) in map.moves.iter_mut().enumerate() {
        step.changes.retain(|variable, change| terms[change.term] != Term::Variable(*variable));
        let tested = terms.variables(step.conditions.iter().copied());
        live[step.from].extend(tested.iter().map(|it| it.0));
        arriving[step.to].push(id);
        let read =
            |(variable, change): (&VarId, &Change)| (*variable, terms.variables([change.term]));
        reads.push(Vec::from_iter(step.changes.iter().map(read)));
    }
    let mut changed = BTreeSet::from_iter(0..map.stops.len());
    while let Some(stop) = changed.pop_last() {
        for &id in &arriving[stop] {
            let mut needed = live[stop].clone();
            reads[id].iter().for_each(|(variable, _)| needed.remove(variable.0));
            let used = reads[id].iter().filter(|(variable, _)| live[stop].contains(variable.0));
            needed.extend(used.flat_map(|(_, read)| read).map(|it| it.0));
            let from = map.moves[id].from;
            if !needed.is_subset(&live[from]) {
                live[from].union_with(&needed);
                changed.insert(from);
            }
        }
    }
    for step in &mut map.moves {
        step.changes.retain(|variable, _| live[step.to].contains(variable.0));
    }
    live
}
