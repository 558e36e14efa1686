use std::collections::{HashSet, VecDeque};

use serde::{Deserialize, Serialize};

use super::Line;
use crate::identity::content_digest;
use crate::{Result, State};

/// The digests of the lines that the player has answered, oldest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ReadLines {
    order: VecDeque<u64>,
    #[serde(skip)]
    known: HashSet<u64>,
}

fn digest(line: &Line) -> u64 {
    line.id.as_ref().map_or_else(|| content_digest(line), content_digest)
}

impl ReadLines {
    pub(super) fn contains(&self, line: &Line) -> bool {
        self.known.contains(&digest(line))
    }

    pub(super) fn insert(&mut self, line: &Line, limit: usize) {
        self.remember(digest(line));
        for oldest in self.order.drain(..self.order.len().saturating_sub(limit)) {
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
