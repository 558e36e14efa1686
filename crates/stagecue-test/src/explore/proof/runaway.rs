//! A run that goes on too long without waiting fails. The model does not count steps, so a proof must
//! show that no run comes near that limit.

use std::collections::BTreeMap;

use stagecue_story::Outline;
use stagecue_story::model::Obstacle;

use super::map::{Kind, Move, MoveId, StopId};
use super::reach::Reach;
use super::schedule::ranks;
use super::sets::{Halt, Set, Step};
use super::space::Space;

pub(super) fn rule_out(space: &mut Space<'_>, reach: &Reach, outline: &Outline) -> Step {
    let (map, limit) = (space.map, space.model.step_limit);
    let follows_wait = |it: &Move| !matches!(map.stops[it.from].kind, Kind::Junction | Kind::Draw);
    let is_restless =
        |id: &MoveId| !follows_wait(&map.moves[*id]) && map.moves[*id].waits.is_empty();
    let edges = reach.taken().filter(is_restless).map(|id| (map.moves[id].from, map.moves[id].to));
    let ranks = ranks(map.stops.len(), edges);
    // The most steps since the last wait, on coming into each circle.
    let mut steps = vec![0; map.stops.len()];
    let mut circles = BTreeMap::<usize, Vec<MoveId>>::new();
    for id in reach.taken() {
        let step = &map.moves[id];
        steps[ranks[step.to]] = step.steps.max(steps[ranks[step.to]]);
        circles.entry(ranks[step.from]).or_default().push(id);
    }
    for (rank, moves) in circles {
        let is_inside = |id: &MoveId| is_restless(id) && ranks[map.moves[*id].to] == rank;
        let inside = Vec::from_iter(moves.iter().copied().filter(is_inside));
        let longest = inside.iter().map(|id| map.moves[*id].steps.max(1)).max();
        let runaway = |moves: &[MoveId]| {
            let place = moves.iter().find_map(|id| map.moves[*id].places.first());
            let location = place.map(|it| outline.places[it.index()].location.clone());
            Halt::Obstacle(Obstacle::new(
                "a stretch that may go on too long without waiting",
                location,
            ))
        };
        let mut so_far = steps[rank];
        if let Some(longest) = longest {
            let rounds = rounds(space, reach, &inside, limit / longest)?;
            so_far += rounds.ok_or_else(|| runaway(&inside))? * longest;
        }
        for id in moves {
            let step = &map.moves[id];
            let after = step.steps + if follows_wait(step) { 0 } else { so_far };
            if after > limit {
                return Err(runaway(&[id]));
            }
            if is_restless(&id) {
                steps[ranks[step.to]] = after.max(steps[ranks[step.to]]);
            }
        }
    }
    Ok(())
}

/// How many of these moves can be made in a row, unless that is over `most`.
fn rounds(space: &mut Space<'_>, reach: &Reach, moves: &[MoveId], most: u64) -> Step<Option<u64>> {
    let (map, sets) = (space.map, space.sets);
    let stops = moves.iter().map(|id| map.moves[*id].from);
    let mut going: BTreeMap<StopId, Set> = stops.map(|it| (it, reach.states[it].clone())).collect();
    for round in 0..=most {
        let mut next: BTreeMap<_, _> = going.keys().map(|stop| (*stop, sets.nothing())).collect();
        for &id in moves {
            let (after, to) =
                (space.after_move(id, &going[&map.moves[id].from])?, map.moves[id].to);
            next.insert(to, sets.or(&next[&to], &after)?);
        }
        if next.values().all(Set::is_empty) {
            return Ok(Some(round));
        }
        if next.values().zip(going.values()).all(|(now, before)| now.is_laid_out_like(before)) {
            break;
        }
        going = next;
    }
    Ok(None)
}
