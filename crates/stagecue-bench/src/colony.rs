//! A crowd of agents as scenes. `peers::by_hand` has the same crowd as a state machine.

use stagecue::{Director, Lap, Result, Save, Scene, secs};

use crate::contest::{time_each, weigh_each};
use crate::scenes::{crowd, director};
use crate::work::{CROWD_FRAMES, FRAME};

/// The steps that all agents have walked.
type Steps = u64;

/// Walks for a while and rests for a while, about once a second.
async fn agent(cx: Scene<Steps>) -> Result {
    cx.laps((), async |cx, ()| {
        let (walk, rest) = (cx.random(0.1..0.9).await, cx.random(0.1..0.9).await);
        cx.tween(secs(walk), |steps, _| *steps += 1).await;
        cx.wait(secs(rest)).await;
        Ok(Lap::Again(()))
    })
    .await
}

/// A second into their day, so that they are out of step.
fn colony(size: usize) -> Director<Steps> {
    let mut director = director(agent);
    crowd(&mut director, size, &mut 0);
    (0..5).for_each(|_| director.tick(secs(0.2), &mut 0));
    director
}

pub(crate) fn frames(size: usize, count: usize) -> Vec<f64> {
    let (mut director, mut steps) = (colony(size), 0);
    let times = (0..count).map(|_| time_each(1, || director.tick(FRAME, &mut steps))).collect();
    assert!(steps > (size * count / 4) as Steps);
    times
}

pub(crate) fn tick(size: usize) -> f64 {
    frames(size, CROWD_FRAMES).iter().sum::<f64>() / (size * CROWD_FRAMES) as f64
}

pub(crate) fn save_text<G: 'static>(director: &mut Director<G>) -> String {
    director.save().expect("it awaits only steps").to_json()
}

pub(crate) fn load_text<G: 'static>(director: &mut Director<G>, text: &str) -> usize {
    director.load(&Save::from_json(text).expect("the save is whole")).expect("it fits").len()
}

pub(crate) fn save(size: usize) -> f64 {
    let (mut director, mut text) = (colony(size), String::new());
    let took = time_each(size, || text = save_text(&mut director));
    assert_eq!(text.matches("\"agent ").count(), size);
    took
}

pub(crate) fn load(size: usize) -> f64 {
    let (text, mut director) = (save_text(&mut colony(size)), director(agent));
    time_each(size, || assert_eq!(load_text(&mut director, &text), size))
}

pub(crate) fn agent_bytes(size: usize) -> f64 {
    let mut kept = None;
    let bytes = weigh_each(size, || kept = Some(colony(size)));
    assert_eq!(kept.map(|director| director.runs().len()), Some(size));
    bytes
}

/// The bytes of an agent in a save.
pub(crate) fn save_bytes(size: usize) -> f64 {
    save_text(&mut colony(size)).len() as f64 / size as f64
}
