//! A way through a story, written down.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::harness::fault::Fault;
use crate::harness::transcript::Transcript;

/// The decisions that lead to one point of a story. Play it with [`Test::follow`](crate::Test::follow)
/// or [`Harness::replay`](crate::Harness::replay).
///
/// It prints and parses as a list with commas, such as `2,r0,t,3:1`:
///
/// | Item | Meaning |
/// |---|---|
/// | `2` | The first open cue gets its second reply, or its second option that can be picked |
/// | `3:1` | The third open cue gets its first reply |
/// | `t` | Time passes, until something ends |
/// | `t2.5` | 2.5 seconds pass, in which nothing ends |
/// | `s0` | The first of the harness's [signals](crate::Harness::signals) is sent |
/// | `e1` | As the first item: the story starts at its first other way in |
/// | `a0` | The story is over and is played again, from its start or from another way in |
/// | `r0` | A random draw has the [outcome](stagecue::Draw) 0 |
///
/// Where only one thing can happen, it is mostly left out. A trace fits one version of a story.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace(pub(crate) Vec<Item>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Move(Move),
    Draw(u64),
}

/// One thing that the outside can do to a story.  The numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Move {
    Answer {
        cue: u32,
        reply: u32,
    },
    Wait,
    /// The player takes a while to answer.
    Linger(Duration),
    /// In place of the first turn.
    Enter(u32),
    Again(u32),
    Signal(u32),
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Move(Move::Answer { cue: 0, reply }) => write!(f, "{}", reply + 1),
            Self::Move(Move::Answer { cue, reply }) => write!(f, "{}:{}", cue + 1, reply + 1),
            Self::Move(Move::Wait) => f.write_str("t"),
            Self::Move(Move::Linger(time)) => write!(f, "t{}", time.as_secs_f64()),
            Self::Move(Move::Enter(way)) => write!(f, "e{way}"),
            Self::Move(Move::Again(way)) => write!(f, "a{way}"),
            Self::Move(Move::Signal(sample)) => write!(f, "s{sample}"),
            Self::Draw(outcome) => write!(f, "r{outcome}"),
        }
    }
}

impl Item {
    fn parse(text: &str) -> Option<Self> {
        match text.split_at_checked(1)? {
            ("t", "") => return Some(Self::Move(Move::Wait)),
            ("t", time) => {
                return Some(Self::Move(Move::Linger(
                    Duration::try_from_secs_f64(time.parse().ok()?).ok()?,
                )));
            }
            ("e", way) => return Some(Self::Move(Move::Enter(way.parse().ok()?))),
            ("a", way) => return Some(Self::Move(Move::Again(way.parse().ok()?))),
            ("s", sample) => return Some(Self::Move(Move::Signal(sample.parse().ok()?))),
            ("r", outcome) => return outcome.parse().ok().map(Self::Draw),
            _ => {}
        }
        let (cue, reply) = text.split_once(':').unwrap_or(("1", text));
        let index = |number: &str| number.parse::<u32>().ok()?.checked_sub(1);
        Some(Self::Move(Move::Answer { cue: index(cue)?, reply: index(reply)? }))
    }
}

impl Trace {
    /// With the whiles that follow each other made one.
    pub(crate) fn of(mut items: Vec<Item>) -> Self {
        items.dedup_by(|later, earlier| match (*later, earlier) {
            (Item::Move(Move::Linger(more)), Item::Move(Move::Linger(time))) => {
                *time += more;
                true
            }
            _ => false,
        });
        Self(items)
    }

    /// The items before the one at `index`.
    pub(crate) fn until(&self, index: usize) -> Self {
        Self(self.0[..index].to_vec())
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Item::to_string)).join(","))
    }
}

impl FromStr for Trace {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self, Fault> {
        let items = text.trim().split_terminator(',').enumerate().map(|(index, item)| {
            Item::parse(item.trim()).ok_or_else(|| {
                let (number, item) = (index + 1, item.escape_debug());
                let message = format!(
                    "item {number} of the trace, `{item}`, is not like `2`, `3:1`, `t` or `r0`"
                );
                Fault::new(message, &Transcript::default())
            })
        });
        items.collect::<Result<_, _>>().map(Self)
    }
}
