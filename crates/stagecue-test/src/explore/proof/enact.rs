//! Playing a route on the real interpreter, which gives its trace and shows that the model is right.

use super::routes::Decision;
use crate::explore::trouble::contain;
use crate::world::World;
use crate::world::moves::Croupier;
use crate::world::trace::{Item, Move, Trace};

/// Only a wrong model goes on this long with nothing to decide.
const MOST_FORCED_TURNS: usize = 100_000;

/// Plays the decisions, and then the forced moves until `has_arrived`. It gives nothing if they do not fit.
pub(super) fn enact<G: 'static>(
    world: &mut World<G>,
    mut decisions: &[Decision],
    has_arrived: impl Fn(&World<G>) -> bool,
) -> Option<Trace> {
    let (dice, mut items, mut forced_turns) = (Croupier::of(&mut world.director), Vec::new(), 0);
    let mut first = None;
    if let [Decision::Enter(way), rest @ ..] = decisions {
        (first, decisions) = (Some(Move::Enter(*way)), rest);
    }
    loop {
        let drawn =
            |it: &Decision| if let Decision::Draw(outcome) = it { Some(*outcome) } else { None };
        let outcomes = Vec::from_iter(decisions.iter().map_while(drawn));
        let planned = outcomes.clone();
        // A turn may go on past a place that was asked for.
        dice.begin_turn(move |index, draw| planned.get(index).copied().unwrap_or(draw.outcome));
        contain(|| world.take_turn(first, &dice)).ok()?;
        let draws = dice.draws();
        decisions = &decisions[draws.len().min(outcomes.len())..];
        let is_as_planned = draws.iter().zip(&outcomes).all(|(draw, it)| draw.outcome == *it);
        (is_as_planned && (draws.len() <= outcomes.len() || decisions.is_empty())).then_some(())?;
        items.extend(
            first.map(Item::Move).into_iter().chain(draws.iter().map(|it| Item::Draw(it.outcome))),
        );
        if decisions.is_empty() && has_arrived(world) {
            return Some(Trace::of(items));
        }
        first = Some(match world.moves()[..] {
            [only] if forced_turns < MOST_FORCED_TURNS => {
                forced_turns += 1;
                only
            }
            _ => {
                let next = match *decisions.split_off_first()? {
                    Decision::Answer(reply) => Move::Answer { cue: 0, reply },
                    Decision::Lapse => Move::Wait,
                    Decision::Again(way) => Move::Again(way),
                    Decision::Enter(_) | Decision::Draw(_) => return None,
                };
                (world.failure.is_none() && world.allows(next)).then_some(next)?
            }
        });
    }
}
