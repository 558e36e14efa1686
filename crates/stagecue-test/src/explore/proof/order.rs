//! The order of the variables, on which the size of every diagram depends.
//!
//! A diagram must tell apart, at each level, all that the variables above have to do with those below.
//! So variables that one move has together go side by side: an option's `once` mark, the flag that it
//! needs, and the flag that it sets.

use std::collections::BTreeSet;

use stagecue_story::model::{Terms, VarId};

use super::map::{Map, Move, START};

/// A condition on more than this many, such as "every flag is set", suits any order.
const LARGEST_GROUP: usize = 8;
/// A move also goes with this many of the variables that were changed on the way to it.
const REMEMBERED: usize = 2;
/// What it is worth to come next to a variable that is placed, against one that is not.
const OPENING: f64 = 0.3;

/// The variables in the order in which a walk through the story meets them, and for each the others
/// that it has to do with.
fn neighbours(map: &Map, terms: &Terms, variables: usize) -> (Vec<usize>, Vec<BTreeSet<usize>>) {
    let (mut met, mut is_met) = (Vec::new(), vec![false; variables]);
    let (mut neighbours, mut is_seen) =
        (vec![BTreeSet::new(); variables], vec![false; map.stops.len()]);
    let is_own = |variable: &VarId| ![map.latest, map.result].contains(variable);
    let mut ahead = Vec::from_iter(map.stops[START].moves.clone().rev().map(|id| (id, Vec::new())));
    while let Some((id, on_the_way)) = ahead.pop() {
        let Move { to, conditions, changes, .. } = &map.moves[id];
        let changed = Vec::from_iter(changes.keys().copied().filter(is_own));
        let small = |read: Vec<VarId>| if read.len() > LARGEST_GROUP { Vec::new() } else { read };
        let sources = changes.iter().filter(|it| is_own(it.0)).map(|(_, change)| change.term);
        let read =
            conditions.iter().copied().chain(sources).flat_map(|it| small(terms.variables([it])));
        let mut group = Vec::from_iter(read.chain(changed.iter().copied()));
        met.extend(
            group.iter().map(|it| it.0).filter(|it| !std::mem::replace(&mut is_met[*it], true)),
        );
        group.extend(&on_the_way);
        let group = BTreeSet::from_iter(group.iter().map(|it| it.0));
        if group.len() <= 2 * LARGEST_GROUP {
            for &one in &group {
                neighbours[one].extend(group.iter().filter(|other| **other != one));
            }
        }
        if !std::mem::replace(&mut is_seen[*to], true) {
            let onward = map.stops[*to].moves.clone();
            // What is picked at a hub has little to do with how the player first came there.
            let remembered = if onward.len() > LARGEST_GROUP { 0 } else { REMEMBERED };
            let latest = Vec::from_iter(changed.into_iter().chain(on_the_way).take(remembered));
            ahead.extend(onward.rev().map(|id| (id, latest.clone())));
        }
    }
    met.extend((0..variables).filter(|it| !is_met[*it]));
    (met, neighbours)
}

/// Takes, again and again, the variable that does most to finish with those that are placed.
pub(super) fn of(map: &Map, terms: &Terms, is_used: &[bool]) -> Vec<VarId> {
    let (mut waiting, neighbours) = neighbours(map, terms, is_used.len());
    waiting.retain(|it| is_used[*it]);
    let mut left = Vec::from_iter(neighbours.iter().map(BTreeSet::len));
    let (mut pull, mut is_placed) = (vec![0.0_f64; is_used.len()], vec![false; is_used.len()]);
    let mut order = Vec::new();
    loop {
        let worth = |it: usize| match pull[it] > 0.0 {
            true => 1.0 + pull[it] - if left[it] > 0 { OPENING } else { 0.0 },
            false => 0.0,
        };
        let best = (0..waiting.len())
            .rev()
            .max_by(|a, b| worth(waiting[*a]).total_cmp(&worth(waiting[*b])));
        let Some(placed) = best.map(|best| waiting.remove(best)) else { return order };
        order.push(VarId(placed));
        is_placed[placed] = true;
        for &other in &neighbours[placed] {
            left[other] -= 1;
            match is_placed[other] {
                false => pull[other] += 1.0 / left[placed] as f64,
                true if left[other] == 0 => {}
                true => {
                    let more = 1.0 / left[other] as f64 - 1.0 / (left[other] + 1) as f64;
                    neighbours[other].iter().for_each(|&it| pull[it] += more);
                }
            }
        }
    }
}
