use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};

use serde::{Deserialize, Serialize};

use super::Line;
use crate::codec;
use crate::mix::mix;
use crate::{Result, State};

/// The digests of the lines that the player has answered, oldest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ReadLines {
    order: VecDeque<u64>,
    #[serde(skip)]
    known: HashSet<u64, BuildHasherDefault<Spread>>,
}

/// A digest is a hash already, and only needs spreading over all 64 bits.
#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64((*byte).into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0 ^ word);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn digest(line: &Line) -> u64 {
    line.id.as_ref().map_or_else(|| codec::digest(line), codec::digest)
}

impl ReadLines {
    pub(super) fn contains(&self, line: &Line) -> bool {
        self.known.contains(&digest(line))
    }

    pub(super) fn insert(&mut self, line: &Line, limit: usize) {
        self.remember(digest(line));
        while self.order.len() > limit
            && let Some(oldest) = self.order.pop_front()
        {
            self.known.remove(&oldest);
        }
    }

    fn remember(&mut self, digest: u64) {
        if self.known.insert(digest) {
            self.order.push_back(digest);
        }
    }
}

impl State for ReadLines {
    const NAME: &str = "stagecue.read";

    /// A player does not unread a line by rewinding, loading or starting again.
    fn loaded(&mut self, previous: &Self) -> Result {
        let saved = std::mem::take(&mut self.order);
        saved.iter().chain(&previous.order).for_each(|digest| self.remember(*digest));
        Ok(())
    }
}
