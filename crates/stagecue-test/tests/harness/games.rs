//! A game that is not `Clone`, and is rebuilt from what it saves.

use std::cell::RefCell;
use std::time::Duration;

use stagecue::{Director, Line, Listener, Result, Scene};
use stagecue_test::{Harness, Rebuilt};

#[derive(Default)]
struct World {
    keys: u32,
    /// A load does not bring it back.
    is_lit: bool,
}

fn harness(needs_light: bool) -> Harness<World, u32, Rebuilt<World, u32>> {
    let scene = move |cx: Scene<World>| async move {
        cx.apply(|world| world.is_lit = true);
        if cx.choose([("take", "Take"), ("leave", "Leave")]).await? == "take" {
            cx.apply(move |world| world.keys += u32::from(world.is_lit || !needs_light));
        }
        cx.say("Hero", "On we go.").await?;
        Result::Ok(cx.with(|world| world.keys).await)
    };
    Harness::new(World::default(), scene).rebuilt_by(
        World::default,
        |it| it.keys,
        |it, keys| it.keys = *keys,
    )
}

#[test]
fn it_is_checked_and_explored_by_its_copies() {
    harness(false).check_saving().unwrap();
    harness(false).check_skipping().unwrap();
    harness(false).check_cancelling(|world| world.keys <= 1).unwrap();
    assert_eq!(harness(false).explore().endings().len(), 2);
    assert!(harness(true).check_saving().unwrap_err().message().contains("changes the game"));
}

#[test]
fn a_reload_rebuilds_it() {
    harness(false).run(async |t| {
        t.pick("take").await;
        t.reload().await;
        assert_eq!((t.game().keys, t.game().is_lit), (1, false));
    });
}

#[test]
fn an_engine_that_ticks_the_director_may_answer_a_cue_some_frames_later() {
    async fn greet(cx: Scene<u32>) -> Result {
        cx.say("Hero", "Hello.").await
    }
    let lines = RefCell::new(None);
    let tick = move |director: &mut Director<u32>, frames: &mut u32, dt: Option<Duration>| {
        if let Ok(listener) = director.listen::<Line>() {
            lines.replace(Some(listener));
        }
        match dt {
            Some(dt) => director.tick(dt, frames),
            None => director.settle(frames),
        }
        *frames = (*frames + u32::from(dt.is_some())).min(3);
        let due = lines.borrow().as_ref().filter(|_| *frames == 3).and_then(Listener::try_next);
        due.into_iter().for_each(|line| line.respond(()));
    };
    let report = Harness::new(0, greet).without_handler::<Line>().ticked_by(tick).explore();
    report.assert_sound();
    assert_eq!(report.endings().len(), 1);
}
