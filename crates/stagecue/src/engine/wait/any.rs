//! A wait of any kind, as a step's record holds it.

use std::ops::{Deref, DerefMut};

use super::ask::{Ask, Sent};
use super::contract::Wait;
use super::timer::Timer;
use crate::base::error::{contain, discard};

/// The commonest kinds take no allocation.
pub(crate) enum AnyWait {
    Timer(Timer),
    Ask(Ask),
    Boxed(Box<dyn Wait>),
}

impl AnyWait {
    /// Drops all of it that anyone could notice.
    #[inline]
    pub(crate) fn end(self) -> Option<Sent> {
        match self {
            Self::Timer(_) => {}
            Self::Ask(ask) => return contain(|| Ok(ask.end())).unwrap_or_default(),
            Self::Boxed(other) => discard(other),
        }
        None
    }
}

impl Deref for AnyWait {
    type Target = dyn Wait;

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Timer(timer) => timer,
            Self::Ask(ask) => ask,
            Self::Boxed(other) => &**other,
        }
    }
}

impl DerefMut for AnyWait {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Timer(timer) => timer,
            Self::Ask(ask) => ask,
            Self::Boxed(other) => &mut **other,
        }
    }
}
