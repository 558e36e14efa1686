//! Delayed events.

use std::time::Duration;

use stagecue::{Lap, Play, Result, RunStatus, Timestamp, secs};

use crate::rig::{Cx, Rig, note};

fn at(seconds: i64) -> Timestamp {
    Timestamp::from_unix_secs(seconds)
}

async fn reply(cx: Cx, (name, delays): (String, Vec<u32>)) -> Result {
    for delay in delays {
        cx.sleep_until(cx.now().await + secs(delay)).await;
        note(&cx, format!("{name}{}", cx.now().await));
    }
    Ok(())
}

fn rig() -> Rig {
    let mut rig = Rig::new();
    rig.director.register("reply", reply).unwrap();
    rig
}

fn conversation(name: &str, delays: &[u32]) -> Play {
    Play::named("reply", (name, delays)).on(name)
}

fn jump(rig: &mut Rig, seconds: i64) -> String {
    rig.director.set_calendar(at(seconds));
    rig.director.tick(Duration::ZERO, &mut rig.game);
    std::mem::take(&mut rig.game.log).join(" ")
}

#[test]
fn after_an_absence_chained_delays_fire_once_in_timestamp_order_across_conversations() -> Result {
    let mut before = rig();
    before.director.play(conversation("a", &[10, 10, 10]))?;
    before.director.play(conversation("b", &[5, 20, 1000]))?;
    before.director.play(conversation("c", &[1]).at(at(11)))?;
    assert_eq!(jump(&mut before, 0), "");

    let mut after = rig().loading(&before.save());
    assert_eq!(jump(&mut after, 500), "b5 a10 c12 a20 b25 a30");
    assert_eq!(jump(&mut after, 501), "");
    Ok(())
}

#[test]
fn a_clock_that_jumps_backward_fires_nothing_twice() -> Result {
    let mut rig = rig();
    rig.director.play(conversation("a", &[10, 10]))?;
    let fired = [0, 15, 3, 15, 20].map(|seconds| jump(&mut rig, seconds));
    assert_eq!(fired, ["", "a10", "", "", "a20"]);
    Ok(())
}

#[test]
fn the_calendar_is_apart_from_game_time() -> Result {
    let mut rig = rig();
    rig.director.play(conversation("a", &[1]))?;
    rig.frames(100);
    assert!(rig.game.log.is_empty());
    assert_eq!(jump(&mut rig, 1), "a1");
    Ok(())
}

#[test]
fn an_event_sees_the_game_as_earlier_events_of_the_same_tick_left_it() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        let seen = cx.with(|game| game.x).await;
        cx.apply(move |game| game.x = seen * 10.0 + 1.0);
        Ok(())
    });
    for (stage, time) in [("a", 2), ("b", 1), ("b", 1)] {
        rig.director.play(Play::named("scene", ()).on(stage).at(at(time)))?;
    }
    rig.game.x = 5.0;
    jump(&mut rig, 9);
    assert_eq!(rig.game.x, 5111.0);
    Ok(())
}

#[test]
fn pending_events_are_listed_and_cancelled_by_the_host_or_a_scene() -> Result {
    let mut rig = rig();
    rig.director.register("scene", async |cx: Cx| {
        let regretted = cx.play(conversation("a", &[0]).at(at(5))).await?;
        cx.play(conversation("b", &[0]).at(at(6))).await?;
        cx.play(conversation("c", &[0]).at(at(7))).await?;
        cx.cancel(regretted);
        Ok(())
    })?;
    rig.play::<()>();
    let listed: Vec<_> = rig.director.inspect().runs.iter().map(|run| run.status).collect();
    assert_eq!(listed, [RunStatus::Scheduled(at(6)), RunStatus::Scheduled(at(7))]);
    rig.director.runs_on("b")[0].cancel();
    assert_eq!(jump(&mut rig, 9), "c7");
    Ok(())
}

#[test]
fn a_very_long_catch_up_is_spread_over_ticks_and_is_not_a_runaway() {
    let mut rig = Rig::with(|cx: Cx| {
        cx.laps((), async |cx, ()| {
            cx.sleep_until(cx.now().await + secs(1)).await;
            cx.apply(|game| game.x += 1.0);
            Ok(Lap::Again(()))
        })
    });
    rig.director.limits_mut().steps_per_tick = 50;
    let run = rig.play::<()>();
    jump(&mut rig, 1000);
    assert!(rig.game.x < 1000.0 && rig.director.upcoming().ready);
    rig.frames(10);
    assert_eq!((rig.game.x, run.has_ended()), (1000.0, false));
}

#[test]
fn what_waiting_runs_hold_is_limited_exactly_through_cancels_starts_and_loads() -> Result {
    async fn fill(cx: Cx) -> Result {
        let mut played = 0;
        while cx.play(conversation("a", &[]).at(at(10))).await.is_ok() {
            played += 1;
        }
        note(&cx, played);
        Ok(())
    }
    let limited = || {
        let mut rig = rig();
        rig.director.register("fill", fill).unwrap();
        rig.director.limits_mut().waiting_bytes = 5 * 450;
        rig
    };
    let room = |rig: &mut Rig, now| {
        rig.director.play(Play::named("fill", ())).expect("the game is never refused");
        jump(rig, now)
    };
    let mut before = limited();
    assert_eq!(room(&mut before, 0), "5");
    assert_eq!(room(&mut before, 0), "0");
    before.director.runs()[0].cancel();
    assert_eq!(room(&mut before, 0), "1");

    let mut after = limited().loading(&before.save());
    assert_eq!(room(&mut after, 0), "0");
    jump(&mut after, 10);
    assert_eq!(room(&mut after, 0), "5");
    Ok(())
}
