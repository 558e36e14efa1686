//! Game time, as the engine counts it.

use std::ops::{Add, Sub};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A moment or a length of game time. It is signed, as a wait may begin overdue, and so wide that
/// time still passes after a frame of `Duration::MAX`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(Rust, packed(8))]
pub(crate) struct Nanos(i128);

const PER_SECOND: i128 = 1_000_000_000;

impl Nanos {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const NEVER: Self = Self(1 << 126);

    /// What is negative becomes zero, and what is too long the longest.
    pub(crate) fn duration(self) -> Duration {
        let nanos = self.0.max(0);
        u64::try_from(nanos / PER_SECOND)
            .map_or(Duration::MAX, |seconds| Duration::new(seconds, (nanos % PER_SECOND) as u32))
    }

    /// The whole frames that it takes for this to pass; at least one.
    pub(crate) fn in_whole_frames(self, frame: Self) -> Self {
        let (time, frame) = (self.0.max(1), frame.0.max(1));
        Self(time + (frame - time % frame) % frame)
    }

    /// From 0 to 1.
    #[inline]
    pub(crate) fn share_of(self, whole: Self) -> f32 {
        if self >= whole {
            return 1.0;
        }
        // The processor converts 64 bits in one instruction.
        let float = |Self(wide)| i64::try_from(wide).map_or_else(|_| wide as f64, |it| it as f64);
        (float(self) / float(whole)).max(0.0) as f32
    }
}

impl From<Duration> for Nanos {
    #[inline]
    fn from(duration: Duration) -> Self {
        Self(duration.as_nanos().cast_signed())
    }
}

/// Wrapping, as no clock gets near the end: that takes 2³² frames of `Duration::MAX`.
impl Add for Nanos {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Sub for Nanos {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }
}

/// A number, or its digits as text where some JSON tools would round it.
impl Serialize for Nanos {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(nanos) = *self;
        match nanos {
            exact if exact.unsigned_abs() < 1 << 53 => serializer.serialize_i64(exact as i64),
            long => serializer.collect_str(&long),
        }
    }
}

impl<'de> Deserialize<'de> for Nanos {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Digits;

        impl de::Visitor<'_> for Digits {
            type Value = Nanos;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a number of nanoseconds")
            }

            fn visit_u64<E>(self, nanos: u64) -> Result<Nanos, E> {
                Ok(Nanos(nanos.into()))
            }

            fn visit_i64<E>(self, nanos: i64) -> Result<Nanos, E> {
                Ok(Nanos(nanos.into()))
            }

            fn visit_str<E: de::Error>(self, digits: &str) -> Result<Nanos, E> {
                let nanos = digits.parse().ok().filter(|it: &i128| it.unsigned_abs() < 1 << 120);
                nanos.map(Nanos).ok_or_else(|| E::invalid_value(de::Unexpected::Str(digits), &self))
            }
        }
        deserializer.deserialize_any(Digits)
    }
}

/// A moment on a clock, which a pause can freeze at its distance from the present.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    At(Nanos),
    Frozen(Nanos),
}

impl Mark {
    /// How far ahead of `now` it lies.
    #[inline]
    pub(crate) fn ahead_of(self, now: Nanos) -> Nanos {
        match self {
            Self::At(moment) => moment - now,
            Self::Frozen(distance) => distance,
        }
    }

    pub(crate) fn frozen(self, now: Nanos) -> Self {
        Self::Frozen(self.ahead_of(now))
    }

    pub(crate) fn thawed(self, now: Nanos) -> Self {
        Self::At(now + self.ahead_of(now))
    }
}

/// How far into a frame a deadline has been passed. The next wait counts from the deadline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lag(u64);

impl Lag {
    pub(crate) const NONE: Self = Self(0);

    #[inline]
    pub(crate) fn new(overshoot: Nanos, frame: Nanos) -> Self {
        Self(u64::try_from(overshoot.min(frame).0).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn nanos(self) -> Nanos {
        Nanos(self.0.into())
    }
}
