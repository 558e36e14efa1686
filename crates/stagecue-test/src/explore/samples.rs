//! The random walks that go on from where a search stopped.

use serde::Serialize;

use super::searcher::Searcher;
use super::visits::Visit;
use crate::harness::games::GameCopier;
use crate::world::random;

const TURNS_PER_SAMPLE: u64 = 100;

impl<G: 'static, K: GameCopier<G, Copy: Serialize>> Searcher<'_, G, K> {
    pub(super) fn sample(&mut self) {
        let starts =
            self.unexplored.drain(..).filter_map(|(id, at)| Some((id, self.visits.take(at)?)));
        let starts: Vec<_> = starts.collect();
        self.budget.begin_samples();
        for sample in (0..self.search.samples).take_while(|_| !starts.is_empty()) {
            self.show_progress();
            if self.budget.exceeded(0).is_some() {
                return;
            }
            let seed = (self.world.plan.seed, sample);
            let (id, Visit { checkpoint, .. }) = &starts[random::index(starts.len(), seed)];
            let Some(mut moves) = self.return_to(*id, checkpoint) else { continue };
            let mut played = Vec::new();
            for turn in 0..TURNS_PER_SAMPLE {
                if moves.is_empty() || self.budget.exceeded(0).is_some() {
                    break;
                }
                let first = moves[random::index(moves.len(), (seed, turn))];
                self.dice.begin_turn(move |at, draw| random::up_to(draw.last, (seed, turn, at)));
                if !self.take_turn(*id, first, &mut played) {
                    break;
                }
                moves = self.moves();
                // A walk can prove nothing of a loop, but a dead end is certain.
                let unscripted = self.world.open.iter().any(|open| open.role.is_manual());
                if moves.is_empty()
                    && !unscripted
                    && self.world.awaited_signals().is_empty()
                    && self.world.outcome.is_none()
                {
                    self.list_stuck((*id, &played), self.place(), false);
                }
            }
        }
    }
}
