//! Which lines the player has read.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::line::Line;
use crate::base::hash::QuickSet;
use crate::codec;
use crate::state::slots::State;

/// The digests of the lines that the player has answered, oldest first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct ReadLines {
    order: VecDeque<u64>,
    #[serde(skip)]
    known: QuickSet<u64>,
}

fn digest(line: &Line) -> u64 {
    line.id.as_ref().map_or_else(|| codec::digest(&line.unfilled()), codec::digest)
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

    pub(crate) fn remember(&mut self, digest: u64) {
        if self.known.insert(digest) {
            self.order.push_back(digest);
        }
    }

    pub(crate) fn digests(&self) -> Vec<u64> {
        self.order.clone().into()
    }
}

impl State for ReadLines {
    const NAME: &str = "stagecue.read";
}
