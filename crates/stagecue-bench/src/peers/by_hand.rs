//! The crowd of `colony` as a game would write it without coroutines, saved with serde.

use serde::{Deserialize, Serialize};

use crate::contest::time_each;
use crate::work::{CROWD_FRAMES, FRAME};

#[derive(Serialize, Deserialize)]
struct Agent {
    name: String,
    seed: u64,
    state: State,
}

#[derive(Serialize, Deserialize)]
enum State {
    Walking { elapsed: f64, length: f64, rest: f64 },
    Resting { left: f64 },
}

impl Agent {
    fn update(&mut self, dt: f64, steps: &mut u64) {
        match &mut self.state {
            State::Walking { elapsed, length, rest } => {
                (*elapsed, *steps) = (*elapsed + dt, *steps + 1);
                if elapsed >= length {
                    self.state = State::Resting { left: *rest };
                }
            }
            State::Resting { left } if *left > dt => *left -= dt,
            State::Resting { .. } => {
                let mut random = fastrand::Rng::with_seed(self.seed);
                let mut draw = || 0.1 + 0.8 * random.f64();
                self.state = State::Walking { elapsed: 0.0, length: draw(), rest: draw() };
                self.seed = random.get_seed();
            }
        }
    }
}

fn colony(size: usize) -> Vec<Agent> {
    let agent = |number: u64| {
        let (name, state) = (format!("agent {number}"), State::Resting { left: 0.0 });
        let mut agent = Agent { name, seed: fastrand::Rng::with_seed(number).u64(..), state };
        (0..6).for_each(|_| agent.update(0.2, &mut 0));
        agent
    };
    (0..size as u64).map(agent).collect()
}

fn text(agents: &[Agent]) -> String {
    serde_json::to_string(agents).expect("it is plain data")
}

pub(crate) fn tick(size: usize) -> f64 {
    let (mut agents, mut steps, dt) = (colony(size), 0, FRAME.as_secs_f64());
    let mut frame = |_| agents.iter_mut().for_each(|agent| agent.update(dt, &mut steps));
    let took = time_each(size * CROWD_FRAMES, || (0..CROWD_FRAMES).for_each(&mut frame));
    assert!(steps > (size * CROWD_FRAMES / 4) as u64);
    took
}

pub(crate) fn save(size: usize) -> f64 {
    let (agents, mut saved) = (colony(size), String::new());
    let took = time_each(size, || saved = text(&agents));
    assert_eq!(saved.matches("\"agent ").count(), size);
    took
}

pub(crate) fn load(size: usize) -> f64 {
    let (saved, mut agents) = (text(&colony(size)), Vec::<Agent>::new());
    let took = time_each(size, || agents = serde_json::from_str(&saved).expect("it is whole"));
    assert_eq!(agents.len(), size);
    took
}

pub(crate) fn save_bytes(size: usize) -> f64 {
    text(&colony(size)).len() as f64 / size as f64
}
