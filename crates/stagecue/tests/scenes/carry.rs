//! A wait counts from the deadline of the one before it.

use std::time::Duration;

use futures::FutureExt;
use stagecue::{Lap, Result, Skip, join, secs};

use crate::rig::{Cx, FRAME, Rig, Script, note};

/// The game time that `scene` takes at `rate` frames a second.
fn length(scene: impl Script, rate: u32) -> Duration {
    let (mut rig, run) = Rig::playing(scene);
    while !run.has_ended() {
        rig.director.tick(secs(1) / rate, &mut rig.game);
    }
    rig.director.time()
}

#[track_caller]
fn assert_lasts(millis: u64, scene: impl Script) {
    for rate in [12, 30, 60, 144] {
        let (least, took) = (Duration::from_millis(millis), length(scene, rate));
        assert!((least..least + secs(1) / rate).contains(&took), "{took:?} at {rate} a second");
    }
}

#[test]
fn waits_and_tweens_keep_time_through_queries_parts_and_laps() {
    assert_lasts(20 * (110 + 90 + 130), async |cx: Cx| {
        let lap = async |cx: Cx, lap: u32| {
            cx.wait(Duration::from_millis(110)).await;
            cx.with(|game| game.x).await;
            cx.tween(Duration::from_millis(90), |_, _| {}).await;
            cx.part(|cx| cx.wait(Duration::from_millis(130)).map(Ok)).await?;
            Ok(if lap < 20 { Lap::Again(lap + 1) } else { Lap::Done(lap) })
        };
        cx.laps(1, lap).await.map(drop)
    });
}

#[test]
fn waits_that_are_shorter_than_a_frame_keep_time() {
    assert_lasts(700, async |cx: Cx| {
        for _ in 0..100 {
            cx.wait(Duration::from_millis(7)).await;
        }
        Ok(())
    });
}

#[test]
fn a_wait_after_a_join_counts_from_the_last_of_its_deadlines() {
    assert_lasts(30 * 107, async |cx: Cx| {
        for _ in 0..30 {
            let quick = async {
                cx.wait(Duration::from_millis(101)).await;
                cx.with(|_| ()).await;
            };
            join(cx.tween(Duration::from_millis(107), |_, _| {}), quick).await;
        }
        Ok(())
    });
}

async fn drum(cx: Cx, beat: Duration) -> Result {
    loop {
        cx.wait(beat).await;
        note(&cx, "beat");
    }
}

#[test]
fn a_hitch_carries_over_for_one_wait_only() {
    let (mut rig, _) = Rig::playing(|cx| drum(cx, secs(1)));
    rig.director.tick(secs(60), &mut rig.game);
    assert_eq!(rig.game.log.len(), 1);
    rig.frames(9);
    assert_eq!(rig.game.log.len(), 2);
}

#[test]
fn a_loop_of_waits_of_next_to_no_length_goes_round_once_a_frame() {
    for beat in [Duration::ZERO, Duration::from_nanos(1)] {
        let (mut rig, _) = Rig::playing(move |cx| drum(cx, beat));
        rig.frames(5);
        assert_eq!(rig.game.log.len(), 5);
    }
}

#[test]
fn a_timeout_and_a_wait_after_a_reply_get_all_their_time() {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        cx.wait(FRAME / 10).await;
        note(&cx, cx.timeout(FRAME * 3 / 2, cx.say("A", "Quick!")).await.is_ok());
        cx.wait(FRAME * 3 / 2).await;
        note(&cx, "end");
        Ok(())
    });
    rig.frames(2);
    rig.advance();
    rig.frames(1);
    assert_eq!(rig.game.log, ["true"]);
}

#[test]
fn a_skip_draws_the_very_frames_that_watching_does() {
    let play = |skip: bool| {
        let (mut rig, run) = Rig::playing(async |cx: Cx| {
            cx.wait(secs(1.03)).await;
            cx.tween(secs(0.35), |game, along| game.log.push(along.to_string())).await;
            Ok(())
        });
        skip.then(|| run.skip(Skip::All));
        rig.frames(if skip { 1 } else { 14 });
        assert!(run.has_ended());
        rig.game.log
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn time_still_passes_after_endless_frames_and_in_their_saves() {
    let scene = |cx| drum(cx, FRAME * 3);
    let mut rig = Rig::with(scene);
    (0..3).for_each(|_| rig.director.tick(Duration::MAX, &mut rig.game));
    rig.play::<()>();
    rig.frames(2);
    let mut rig = Rig::with(scene).loading(&rig.save());
    assert_eq!((rig.game.log.len(), rig.director.upcoming().timer), (0, Some(FRAME)));
    rig.frames(3);
    assert_eq!((rig.game.log.len(), rig.director.time()), (1, Duration::MAX));
}
