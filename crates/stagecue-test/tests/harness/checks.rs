//! The checks raise no false alarm, and do not pass for want of looking.

use stagecue::{Choice, Lap, Priority, Result, Timestamp, join, race, secs};
use stagecue_test::{Harness, Script};

use crate::{Cx, Fade, Game, Haggle, assert_says};

async fn epilogue(cx: Cx) -> Result {
    cx.wait(secs(2)).await;
    cx.apply(|game| game.gold += 100);
    Ok(())
}

fn everything() -> Harness<Game, i32> {
    let harness = Harness::with_setup(Game::default(), |director| {
        let epilogue = director.register("epilogue", epilogue)?;
        director.register("everything", move |cx: Cx| {
            let epilogue = epilogue.clone();
            async move {
                cx.apply(|game| game.locked = true);
                let _unlock = cx.defer(|game| game.locked = false);
                let _pose = cx.hold(|game| &mut game.pose, 1, Priority(1));
                let _agent = cx.borrow_stage("agent").await?;
                cx.play(epilogue.with(()).on("credits")).await?;
                let walk = cx.tween(secs(0.3), |game, along| game.x = along);
                join(walk, cx.say("Guide", "This way.")).await.1?;
                cx.ask_all(Fade).await?;
                let way =
                    Choice::new().option("a", "A").option("b", "B").time_limit(secs(0.2), "b");
                let bonus = i32::from(cx.choose(way).await? == "a");
                let nod = Choice::new().option("no", "No").option("yes", "Yes").skip_answer("yes");
                let bonus = bonus + 10 * i32::from(cx.choose(nod).await? == "no");
                let _ = race(cx.wait(secs(0.1)), cx.wait(secs(9))).await;
                let price = cx.ask(Haggle { asking: cx.random(1..=6).await }).await?;
                cx.apply(move |game| game.gold += price + bonus);
                Ok(price)
            }
        })
    });
    harness
        .participant::<Fade>("screen", Script::reply(()).after(secs(0.1)))
        .participant::<Fade>("music", Script::reply(()))
        .handler::<Haggle>(Script::replies([1, 2]))
        .system(|game, _| _ = game.pose.resolve())
        .routes(3)
}

#[test]
fn a_sound_scene_that_uses_everything_passes_all_three() {
    everything().check_saving().unwrap();
    everything().check_skipping().unwrap();
    everything().check_cancelling(|game| !game.locked && game.pose.value().is_none()).unwrap();
}

#[test]
fn a_command_that_a_system_completes_survives_saving() {
    let scene = async |cx: Cx| Ok(cx.command(|game| &mut game.pose, 2, Priority(1)).await);
    let harness = Harness::new(Game::default(), scene).system(|game, _| {
        game.pose.resolve();
        game.gold += 1;
        if game.gold == 5 {
            game.pose.complete();
        }
    });
    harness.check_saving().unwrap();
}

#[test]
fn a_calendar_wait_passes_the_checks() {
    let scene = async |cx: Cx| {
        cx.sleep_until(Timestamp::from_unix_secs(500)).await;
        cx.say("Clock", format!("It is {}.", cx.now().await)).await
    };
    let harness = Harness::new(Game::default(), scene);
    harness.check_saving().and(harness.check_skipping()).unwrap();
}

#[test]
fn routes_reach_a_fault_behind_a_hub_and_a_timeout() {
    async fn hub(cx: Cx) -> Result {
        let menu = Choice::from([("chat", "Chat"), ("go", "Go")]);
        while cx.choose(menu.clone()).await? == "chat" {}
        if cx.choose(menu.time_limit(secs(1), "go")).await?.timed_out() {
            cx.apply(|game| game.locked = true);
            cx.say("Guard", "Too slow.").await?;
            cx.apply(|game| game.locked = false);
        }
        Ok(())
    }
    let fault = Harness::new(Game::default(), hub).check_cancelling(|game| !game.locked);
    assert_says(fault.unwrap_err(), &["cancelling after `Guard: Too slow.`", "(time runs out)"]);
}

#[test]
fn a_scene_that_fails_or_stalls_when_watched_passes_no_check() {
    let harness = || Harness::new(Game::default(), async |cx: Cx| cx.ask(Fade).await);
    assert_says(harness().check_saving().unwrap_err(), &["fails when watched", "no listener"]);
    let silent = harness().handler::<Fade>(Script::silent());
    assert_says(silent.check_skipping().unwrap_err(), &["nothing can move", "fade for"]);
}

#[test]
fn an_endless_scene_is_checked_only_as_far_as_the_test_says() {
    let patrol = |cx: Cx| {
        cx.laps((), async |cx: Cx, ()| {
            cx.wait(secs(1)).await;
            Ok(Lap::Again(()))
        })
    };
    let harness = Harness::new(Game::default(), patrol).routes(1);
    assert_says(harness.check_saving().unwrap_err(), &["has not ended", "first_awaits"]);
    let harness = harness.first_awaits(10);
    harness.check_saving().and(harness.check_cancelling(|game| !game.locked)).unwrap();
    assert_says(harness.check_skipping().unwrap_err(), &["does not end"]);
}
