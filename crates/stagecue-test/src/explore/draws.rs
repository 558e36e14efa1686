//! Going through every combination of the random draws in one turn.

use stagecue::Draw;

use crate::world::random;

/// A draw with more outcomes than this is tried at both ends and at a few points between.
const WIDEST: u64 = 128;
const POINTS_BETWEEN: u64 = 6;

/// Later draws of a turn are left to the dice, or a loop that draws until it wins would never end.
const DEEPEST: usize = 16;

const MOST_COMBINATIONS: usize = 4096;

/// Counts through the combinations like an odometer, whose wheels appear as draws are made.
pub(super) struct Combinations {
    /// For each draw, which of its candidates to take. A draw past these takes its first.
    wheels: Vec<u64>,
    tried: usize,
    seed: u64,
    /// Whether some outcome has been passed over.
    pub(super) sampled: bool,
}

fn candidates(draw: &Draw) -> u64 {
    if draw.last < WIDEST { draw.last + 1 } else { 2 + POINTS_BETWEEN }
}

impl Combinations {
    pub(super) fn new(seed: u64) -> Self {
        Self { wheels: Vec::new(), tried: 0, seed, sampled: false }
    }

    /// Decides the draws of the current combination.
    pub(super) fn decider(&self) -> impl FnMut(usize, Draw) -> u64 + use<> {
        let (wheels, seed) = (self.wheels.clone(), self.seed);
        move |index, draw| match wheels.get(index).copied().unwrap_or(0) {
            _ if index >= DEEPEST => draw.outcome,
            wheel if draw.last < WIDEST || wheel == 0 => wheel,
            1 => draw.last,
            wheel => random::up_to(draw.last, (seed, index, wheel)),
        }
    }

    /// Takes the draws that the current combination made, and tells whether there is another.
    pub(super) fn advance(&mut self, draws: &[Draw]) -> bool {
        self.sampled |= draws.len() > DEEPEST || draws.iter().any(|draw| draw.last >= WIDEST);
        self.wheels.resize(draws.len().min(DEEPEST), 0);
        while let Some(wheel) = self.wheels.pop() {
            if wheel + 1 < candidates(&draws[self.wheels.len()]) {
                self.wheels.push(wheel + 1);
                // A long turn counts for several, or a loop that draws for ever would cost hours.
                self.tried += draws.len().div_ceil(DEEPEST);
                self.sampled |= self.tried >= MOST_COMBINATIONS;
                return self.tried < MOST_COMBINATIONS;
            }
        }
        false
    }
}
