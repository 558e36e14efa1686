//! The game that random scenes play in, and its cues.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Arbiter, Play, State, Timestamp};

use crate::program::STAGES;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) effects: u64,
    pub(crate) locks: i32,
    pub(crate) frames: u64,
    pub(crate) position: f64,
    pub(crate) pose: Arbiter<u64>,
    /// It comes and goes.
    pub(crate) actor: Option<[f32; 2]>,
}

impl World {
    pub(crate) fn note(&mut self, what: u64) {
        self.effects = fold(self.effects, what);
    }
}

pub(crate) fn fold(hash: u64, next: u64) -> u64 {
    (hash ^ next).wrapping_add(1).wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(29)
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Ping(pub(crate) u64);

stagecue::cue!(Ping = "ping" => u64);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Music(pub(crate) u64);

stagecue::cue!(Music = "music", slot = |music| (music.0 % 2).to_string());

/// Told to a listener that reads only now and then.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Memo(pub(crate) u64);

stagecue::cue!(Memo = "memo");

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Knock(pub(crate) u64);

stagecue::signal!(Knock = "knock");

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tally(pub(crate) u64);

impl State for Tally {
    const NAME: &str = "tally";
}

pub(crate) fn scene_name(index: usize) -> String {
    format!("scene {index}")
}

/// One of the many ways to play a scene, picked by `order`.
pub(crate) fn play_order(scene: usize, order: u64, now: Timestamp) -> Play {
    let mut rng = fastrand::Rng::with_seed(order);
    let play = Play::named(&scene_name(scene), order % 100);
    let play = play.on(STAGES[rng.usize(0..STAGES.len())]).priority(rng.i32(0..3));
    let play = match rng.u8(0..8) {
        0 => play.replacing(),
        1 | 2 => play.interrupting(),
        3 => play.queued().once(),
        4 | 5 => play.queued(),
        _ => play,
    };
    if rng.u8(0..4) == 0 { play.at(now + millis(rng.u64(0..10) * 10)) } else { play }
}

pub(crate) fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}
