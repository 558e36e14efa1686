//! Easing curves.

use std::f32::consts::PI;

/// How a tween speeds up and slows down.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Ease {
    /// At an even speed.
    #[default]
    Linear,
    /// Starts slowly (cubic).
    In,
    /// Ends slowly (cubic).
    Out,
    /// Starts and ends slowly (cubic).
    InOut,
    /// Like `InOut`, but gentler: half a cosine wave.
    Sine,
    /// Overshoots its target by a tenth, and comes back.
    Back,
    /// Springs about its target.
    Elastic,
    /// Falls onto its target, and bounces three times.
    Bounce,
    /// A curve of your own, from 0 to 1.
    Custom(fn(f32) -> f32),
}

impl Ease {
    /// How far along it is when `fraction` of the time has passed. It is exactly 0 and 1 at the ends.
    ///
    /// ```
    /// assert_eq!(stagecue::Ease::In.at(0.5), 0.125);
    /// ```
    pub fn at(self, fraction: f32) -> f32 {
        let (t, left) = (fraction, 1.0 - fraction);
        match self {
            _ if t <= 0.0 => 0.0,
            _ if t >= 1.0 => 1.0,
            Self::Linear => t,
            Self::In => t * t * t,
            Self::Out => 1.0 - left * left * left,
            Self::InOut if t < 0.5 => 4.0 * t * t * t,
            Self::InOut => 1.0 - 4.0 * left * left * left,
            Self::Sine => (1.0 - (PI * t).cos()) / 2.0,
            Self::Back => 1.0 + left * left * (OVERSHOOT - (OVERSHOOT + 1.0) * left),
            Self::Elastic => 1.0 - (-10.0 * t).exp2() * (t * 20.0 * PI / 3.0).cos(),
            Self::Bounce => bounce(t),
            Self::Custom(curve) => curve(t),
        }
    }
}

/// What makes `Back` pass its target by a tenth.
const OVERSHOOT: f32 = 1.70158;

/// A fall that takes one unit of time, then arcs that each take half as long as the one before.
fn bounce(fraction: f32) -> f32 {
    let time = fraction * 2.75;
    let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    let (top, half) = arcs.into_iter().find(|(top, half)| time <= top + half).unwrap_or(arcs[3]);
    1.0 - (half * half - (time - top) * (time - top))
}

#[cfg(test)]
mod tests {
    use super::Ease::{Back, Bounce, Elastic, In, InOut, Linear, Out, Sine};

    #[test]
    fn every_curve_goes_from_0_to_1_without_a_jump() {
        for ease in [Linear, In, Out, InOut, Sine, Back, Elastic, Bounce] {
            let points: Vec<_> = (0..=1000).map(|step| ease.at(step as f32 / 1000.0)).collect();
            assert_eq!((points[0], points[1000]), (0.0, 1.0), "{ease:?}");
            assert!(points.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.02), "{ease:?}");
            let peak = points.into_iter().fold(0.0, f32::max);
            let expected = if let Back = ease {
                1.1
            } else if let Elastic = ease {
                1.37
            } else {
                1.0
            };
            assert!((peak - expected).abs() < 0.01, "{ease:?} peaks at {peak}");
        }
    }
}
