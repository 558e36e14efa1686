//! What a player can hear just before each line, which is an actor's cue.

use std::collections::{HashSet, VecDeque};

use super::Text;

/// How many points are looked at for one line, which keeps a whole script linear.
const LOOKED_AT: usize = 10_000;

/// The order in which a story's lines and picks can come, going by its links and not by its
/// conditions. A format adds a [`Point`] for wherever a run can be, and links them.
#[derive(Clone, Debug, Default)]
pub struct Flow {
    heard: Vec<Option<Heard>>,
    sources: Vec<Vec<Point>>,
}

/// A position in a [`Flow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(usize);

/// What the player meets at a [`Point`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Heard {
    /// A run starts.
    Start,
    /// A line.
    Line(Box<Text>),
    /// The player picks the option with this text, as [`Text::spelled`] gives it.
    Pick(String),
}

impl Flow {
    /// Adds a point, at which something is heard or not.
    pub fn add(&mut self, heard: Option<Heard>) -> Point {
        self.heard.push(heard);
        self.sources.push(Vec::new());
        Point(self.heard.len() - 1)
    }

    /// Adds a point that a run can come to from `from`.
    pub fn add_after(&mut self, from: Point, heard: Heard) -> Point {
        let point = self.add(Some(heard));
        self.link(from, point);
        point
    }

    /// Says that a run can go from one point to another.
    pub fn link(&mut self, from: Point, to: Point) {
        if let Some(sources) = self.sources.get_mut(to.0) {
            sources.push(from);
        }
    }

    /// Each line, in the order in which they were added.
    pub fn lines(&self) -> impl Iterator<Item = (Point, &Text)> {
        self.heard.iter().enumerate().filter_map(|(at, heard)| match heard {
            Some(Heard::Line(text)) => Some((Point(at), &**text)),
            _ => None,
        })
    }

    /// What can be the last thing heard before any of `points`, the nearest first.
    pub fn before(&self, points: &[Point]) -> impl Iterator<Item = &Heard> {
        let sources =
            |point: Point| self.sources.get(point.0).into_iter().flatten().copied().take(LOOKED_AT);
        let mut pending = VecDeque::from_iter(points.iter().flat_map(|point| sources(*point)));
        let mut seen = HashSet::new();
        std::iter::from_fn(move || {
            while let Some(point) = pending.pop_front().filter(|_| seen.len() < LOOKED_AT) {
                match self.heard.get(point.0).filter(|_| seen.insert(point)) {
                    Some(Some(heard)) => return Some(heard),
                    Some(None) => pending.extend(sources(point)),
                    None => {}
                }
            }
            None
        })
    }
}
