//! The game's own state. It knows nothing of cutscenes.

use std::time::Duration;

use macroquad::math::{Vec2, vec2};
use serde::{Deserialize, Serialize};

pub(crate) const FIELD: Vec2 = vec2(1600.0, 450.0);
pub(crate) const KEY: Vec2 = vec2(520.0, 230.0);
pub(crate) const GATE: Vec2 = vec2(1250.0, 200.0);

const SPEED: f32 = 220.0;
const REACH: f32 = 44.0;
const WALL_FOOT: f32 = GATE.y + 20.0;

#[derive(Serialize, Deserialize)]
pub(crate) struct Game {
    pub hero: Vec2,
    pub input_locked: bool,
    pub has_key: bool,
    /// These three go from 0 to 1. The camera pans from the hero to the gate.
    pub pan: f32,
    pub letterbox: f32,
    pub gate_raised: f32,
}

impl Default for Game {
    fn default() -> Self {
        let hero = vec2(260.0, KEY.y);
        Self {
            hero,
            input_locked: false,
            has_key: false,
            pan: 0.0,
            letterbox: 0.0,
            gate_raised: 0.0,
        }
    }
}

impl Game {
    /// Tells whether the hero has just come within reach of the key.
    pub(crate) fn walk(&mut self, direction: Vec2, dt: Duration) -> bool {
        if self.input_locked {
            return false;
        }
        let (was_at_key, step) = (self.is_at_key(), SPEED * dt.as_secs_f32());
        let hero = self.hero + direction.normalize_or_zero() * step;
        self.hero = hero.clamp(vec2(20.0, WALL_FOOT), FIELD - 20.0);
        self.is_at_key() && !was_at_key
    }

    fn is_at_key(&self) -> bool {
        !self.has_key && self.hero.distance(KEY) < REACH
    }
}
