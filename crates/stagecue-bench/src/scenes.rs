//! The executor workloads as saveable scenes.

use serde::{Deserialize, Serialize};
use stagecue::{Cue, Director, Play, Result, Scene, SceneFn};

use crate::contest::{time_each, weigh_each};
use crate::work::*;

/// A director that knows one scene.
pub(crate) fn director<G: 'static, Shape>(scene: impl SceneFn<G, (), (), Shape>) -> Director<G> {
    let mut director = Director::new();
    director.register("scene", scene).expect("the name is free");
    director
}

/// Starts that scene on `size` stages.
pub(crate) fn crowd<G: 'static>(director: &mut Director<G>, size: usize, game: &mut G) {
    for agent in 0..size {
        let play = Play::named("scene", ()).on(format!("agent {agent}"));
        director.play(play).expect("the stage is free");
    }
    director.settle(game);
}

pub(crate) fn resume() -> f64 {
    async fn count_frames(cx: Scene, resumed: Tally) -> Result {
        loop {
            cx.next_frame().await;
            resumed.add(1);
        }
    }
    let (total, resumed) = (RESUMING * RESUME_FRAMES, Tally::default());
    let tally = resumed.clone();
    let mut director = director(move |cx: Scene| count_frames(cx, tally.clone()));
    crowd(&mut director, RESUMING, &mut ());
    let took = time_each(total, || (0..RESUME_FRAMES).for_each(|_| director.tick(FRAME, &mut ())));
    assert_eq!(resumed.get(), total);
    took
}

pub(crate) fn play() -> f64 {
    let (mut director, mut finished) = (Director::new(), 0);
    let blink = async |cx: Scene<usize>| {
        cx.apply(|finished| *finished += 1);
        Ok(())
    };
    let blink = director.register("blink", blink).expect("the name is free");
    let total = SPAWNS_PER_FRAME * SPAWN_FRAMES;
    let took = time_each(total, || {
        for _ in 0..total {
            director.play(&blink).expect("the stage is free");
            director.settle(&mut finished);
        }
    });
    assert_eq!((finished, director.runs().len()), (total, 0));
    took
}

pub(crate) fn parked_bytes() -> f64 {
    let mut director = director(async |cx: Scene| {
        cx.wait(AGES).await;
        Ok(())
    });
    let bytes = weigh_each(PARKED, || crowd(&mut director, PARKED, &mut ()));
    assert_eq!(director.runs().len(), PARKED);
    bytes
}

pub(crate) fn each_frame() -> f64 {
    let mut director = director(async |cx: Scene<usize>| {
        let work = |stepped: &mut usize, _| {
            *stepped += 1;
            false
        };
        cx.each_frame(work).await;
        Ok(())
    });
    let (total, mut stepped) = (RESUMING * RESUME_FRAMES, 0);
    crowd(&mut director, RESUMING, &mut stepped);
    let took =
        time_each(total, || (0..RESUME_FRAMES).for_each(|_| director.tick(FRAME, &mut stepped)));
    assert_eq!(stepped, total);
    took
}

#[derive(Serialize, Deserialize)]
struct Increment(usize);

impl Cue for Increment {
    const NAME: &str = "increment";
    type Reply = usize;
}

pub(crate) fn cue() -> f64 {
    let answered = Tally::default();
    let tally = answered.clone();
    let mut director = director(move |cx: Scene| ask_for_ever(cx, tally.clone()));
    let listener = director.listen::<Increment>().expect("the cue has no handler");
    crowd(&mut director, CUES_IN_FLIGHT, &mut ());
    let total = CUES_IN_FLIGHT * CUE_FRAMES;
    let took = time_each(total, || {
        for _ in 0..CUE_FRAMES {
            while let Some(request) = listener.try_next() {
                let reply = request.cue().0 + 1;
                request.respond(reply);
            }
            director.tick(FRAME, &mut ());
        }
    });
    assert_eq!(answered.get(), total);
    took
}

async fn ask_for_ever(cx: Scene, answered: Tally) -> Result {
    loop {
        answered.add(cx.ask(Increment(0)).await?);
    }
}
