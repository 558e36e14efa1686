//! The saved random generator.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::error::{ErrorKind, Result};
use crate::base::mix::{GAMMA, mix};

/// A run's random generator (SplitMix64). It is saved, and gives the same draws on every platform.
///
/// Each run has its own, seeded from the director's when the run is played, so skipping or
/// pausing one run does not change what another draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice {
    state: Seed,
    #[serde(skip)]
    rig: Rig,
}

/// A generator's state. In halves, since some JSON tools round large numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Seed([u32; 2]);

impl Seed {
    pub(crate) fn new(state: u64) -> Self {
        Self([(state >> 32) as u32, state as u32])
    }

    pub(crate) fn fork(&mut self) -> Self {
        Self::new(self.bits())
    }

    fn bits(&mut self) -> u64 {
        let state = u64::from(self.0[0]) << 32 | u64::from(self.0[1]);
        *self = Self::new(state.wrapping_add(GAMMA));
        mix(state)
    }

    /// Lends the dice that draw from this.
    #[inline]
    pub(crate) fn roll<T>(&mut self, rig: &Rig, draw: impl FnOnce(&mut Dice) -> T) -> T {
        let mut dice = Dice { state: *self, rig: rig.clone() };
        let drawn = draw(&mut dice);
        *self = dice.state;
        drawn
    }
}

/// One random draw, as [`Director::rig_dice`](crate::Director::rig_dice) sees it.
///
/// Its outcomes are numbered from 0: a range from its low end, a chance as `false` and then `true`,
/// and weights in their order, leaving out those that cannot come up. A range of floats has 2⁵³.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// The outcome that the generator gave.
    pub outcome: u64,
    /// The highest outcome. It is at least 1, since a certainty is not a draw.
    pub last: u64,
}

/// The host's say in every draw, if it wants one.
#[derive(Clone, Default)]
pub(crate) struct Rig(pub(crate) Option<Arc<dyn Fn(Draw) -> u64 + Send + Sync>>);

impl Rig {
    fn decide(&self, outcome: u64, last: u64) -> u64 {
        match &self.0 {
            Some(decide) if last > 0 => decide(Draw { outcome, last }).min(last),
            _ => outcome,
        }
    }
}

/// It is no part of the generator's state.
impl PartialEq for Rig {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "rigged" } else { "fair" })
    }
}

/// How many fractions there are to draw.
const FRACTIONS: u64 = 1 << 53;

impl Dice {
    #[cfg(test)]
    fn new(seed: u64) -> Self {
        Self { state: Seed::new(seed), rig: Rig::default() }
    }

    fn bits(&mut self) -> u64 {
        self.state.bits()
    }

    fn fraction(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / FRACTIONS as f64
    }

    /// A [`fraction`](Self::fraction) that is itself the outcome of a draw.
    fn rigged_fraction(&mut self) -> f64 {
        let outcome = self.bits() >> 11;
        self.rig.decide(outcome, FRACTIONS - 1) as f64 / FRACTIONS as f64
    }

    /// Evenly from 0 to `last`, inclusive.
    fn up_to(&mut self, last: u64) -> u64 {
        let mask = u64::MAX.checked_shr(last.leading_zeros()).unwrap_or(0);
        loop {
            let draw = self.bits() & mask;
            if draw <= last {
                return self.rig.decide(draw, last);
            }
        }
    }

    /// A number from `range`, each as likely as the next.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::BadValue`] if the range is empty, or is of floats and not finite.
    pub fn range<T: Number>(&mut self, range: impl RangeBounds<T>) -> Result<T> {
        T::draw(self, range.start_bound().cloned(), range.end_bound().cloned()).ok_or_else(|| {
            let reason = "the range to draw from is empty or not finite".to_owned();
            ErrorKind::BadValue { reason }.into()
        })
    }

    /// `true` with the given probability: never at 0 or below, always at 1 or above.
    pub fn chance(&mut self, probability: f64) -> bool {
        let outcome = self.fraction() < probability;
        let uncertain = 0.0 < probability && probability < 1.0;
        self.rig.decide(outcome.into(), uncertain.into()) == 1
    }

    /// An index into `weights`, drawn in proportion to them. Only positive, finite weights count,
    /// and with none of those there is no index.
    pub fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let eligible = weights.iter().enumerate().filter(|(_, w)| w.is_finite() && **w > 0.0);
        // Scaled, so that the sum cannot overflow.
        let largest = eligible.clone().map(|(_, weight)| *weight).reduce(f64::max)?;
        let shares = eligible.clone().map(|(_, weight)| weight / largest);
        let mut point = self.fraction() * shares.clone().sum::<f64>();
        let last = shares.clone().count() - 1;
        let found = shares.into_iter().position(|share| {
            point -= share;
            point < 0.0
        });
        let outcome = self.rig.decide(found.unwrap_or(last) as u64, last as u64);
        eligible.map(|(index, _)| index).nth(outcome as usize)
    }
}

/// A type that can be drawn at random: the floats, and the integers of up to 64 bits.
pub trait Number: sealed::Draw + Copy + Serialize + DeserializeOwned + 'static {}

mod sealed {
    use super::{Bound, Dice};

    pub trait Draw: Sized {
        fn draw(dice: &mut Dice, start: Bound<Self>, end: Bound<Self>) -> Option<Self>;
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl sealed::Draw for $type {
            fn draw(dice: &mut Dice, start: Bound<Self>, end: Bound<Self>) -> Option<Self> {
                let inclusive = |bound, inward, extreme| match bound {
                    Bound::Included(value) => value as i128,
                    Bound::Excluded(value) => value as i128 + inward,
                    Bound::Unbounded => extreme as i128,
                };
                let (first, last) = (inclusive(start, 1, Self::MIN), inclusive(end, -1, Self::MAX));
                let span = u64::try_from(last - first).ok()?;
                Self::try_from(first + i128::from(dice.up_to(span))).ok()
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Number for $type {}

        impl sealed::Draw for $type {
            fn draw(dice: &mut Dice, start: Bound<Self>, end: Bound<Self>) -> Option<Self> {
                let inclusive = |bound, inward: fn(Self) -> Self| match bound {
                    Bound::Included(value) => value,
                    Bound::Excluded(value) if Self::is_finite(value) => inward(value),
                    _ => Self::NAN,
                };
                let first = inclusive(start, Self::next_up);
                let last = inclusive(end, Self::next_down);
                (first.is_finite() && last.is_finite() && first <= last).then(|| {
                    let along = dice.rigged_fraction() as Self;
                    (first * (1.0 - along) + last * along).clamp(first, last)
                })
            }
        }
    )*};
}

floats!(f32, f64);

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{Dice, Rig};

    #[test]
    fn a_rig_decides_each_kind_of_draw_but_cannot_make_the_impossible_happen() {
        let mut dice = Dice::new(1);
        dice.rig = Rig(Some(Arc::new(|_| u64::MAX)));
        assert_eq!(dice.range(1..=6), Ok(6));
        assert!(dice.range(0.0..1.0).unwrap() > 0.999);
        assert_eq!([dice.chance(1e-9), dice.chance(0.0)], [true, false]);
        assert_eq!(dice.weighted(&[0.0, 9e9, 1.0, 0.0]), Some(2));
        dice.rig = Rig(Some(Arc::new(|_| 0)));
        assert_eq!([dice.chance(0.999), dice.chance(1.0)], [false, true]);
    }

    #[test]
    fn a_rig_that_agrees_with_every_draw_changes_nothing() {
        let roll = |dice: &mut Dice| {
            (dice.range(0..99), dice.range(0.0..1.0), dice.chance(0.5), dice.weighted(&[1.0, 2.0]))
        };
        let (mut fair, mut watched) = (Dice::new(1), Dice::new(1));
        watched.rig = Rig(Some(Arc::new(|draw| draw.outcome)));
        (0..100).for_each(|_| assert_eq!(roll(&mut fair), roll(&mut watched)));
    }

    #[test]
    fn draws_follow_the_splitmix64_sequence() {
        let mut dice = Dice::new(0);
        assert_eq!([dice.bits(), dice.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn a_range_gives_each_of_its_values_about_equally_and_no_other() {
        let mut dice = Dice::new(1);
        let mut counts = [0; 6];
        (0..6000).for_each(|_| counts[(dice.range(-3..3).unwrap() + 3) as usize] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }

    #[test]
    fn extreme_ranges_work_and_empty_ones_are_refused() {
        let mut dice = Dice::new(1);
        assert_eq!(dice.range(u64::MAX..=u64::MAX), Ok(u64::MAX));
        assert!(dice.range::<i64>(..).is_ok());
        assert!(dice.range(f64::MIN..f64::MAX).unwrap().is_finite());
        assert_eq!(dice.range(1.0..1.0f32.next_up()), Ok(1.0));
        assert!(dice.range(0..0).is_err());
        assert!(dice.range(0.0..f64::INFINITY).is_err());
        assert!(dice.range(f64::NAN..1.0).is_err());
    }

    #[test]
    fn weights_are_kept_in_proportion_and_zero_is_never() {
        let mut dice = Dice::new(1);
        let mut counts = [0; 4];
        (0..4000).for_each(|_| counts[dice.weighted(&[1.0, 0.0, 3.0, f64::NAN]).unwrap()] += 1);
        assert!(matches!(counts, [900..1100, 0, _, 0]), "{counts:?}");
        assert_eq!(dice.weighted(&[0.0, -1.0]), None);
    }
}
