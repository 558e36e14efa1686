//! Scenes with one fault each. Each is caught, and its mended twin passes everything.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use futures::{FutureExt, future, select, select_biased};
use serde::Serialize;
use stagecue::{Line, Priority, Result, SceneFn, secs};
use stagecue_test::{FindingKind, Harness, Script};

use self::Twin::{Faulty, Mended};
use crate::{Cx, Fade, Game, assert_says, failure_of, only_finding};

#[derive(Clone, Copy, PartialEq, Serialize, serde::Deserialize)]
enum Twin {
    Faulty,
    Mended,
}

/// The faulty twin, once the mended one has passed all three checks and the explorer.
#[track_caller]
fn planted<Shape>(
    scene: impl SceneFn<Game, Twin, (), Shape> + Clone,
    cast: impl Fn(Harness<Game>) -> Harness<Game>,
) -> Harness<Game> {
    let harness = |twin| {
        let scene = scene.clone();
        cast(Harness::with_setup(Game::default(), move |director| {
            Ok(director.register("planted", scene.clone())?.with(twin))
        }))
    };
    let mended = harness(Mended);
    mended.check_saving().unwrap();
    mended.check_skipping().unwrap();
    mended.check_cancelling(is_released).unwrap();
    mended.explore().assert_sound();
    harness(Faulty)
}

fn is_released(game: &Game) -> bool {
    !game.locked && game.pose.value().is_none()
}

#[test]
fn a_lock_without_cleanup_is_caught_by_cancelling() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        cx.say("Hero", "What is this?").await?;
        cx.apply(|game| game.locked = true);
        let _unlock = (twin == Mended).then(|| cx.defer(|game| game.locked = false));
        cx.say("Hero", "A key!").await?;
        cx.apply(|game| game.locked = false);
        Ok(())
    }
    let fault = planted(scene, |it| it).check_cancelling(is_released).unwrap_err();
    assert_says(fault, &["cancelling after `Hero: A key!` leaves a lock", "locked: true"]);
}

#[test]
fn a_claim_that_outlives_its_run_is_caught_by_cancelling() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        let _pose = (twin == Mended).then(|| cx.hold(|game| &mut game.pose, 7, Priority(1)));
        if twin == Faulty {
            cx.apply(|game| std::mem::forget(game.pose.hold("scene", 7, Priority(1))));
        }
        cx.wait(secs(0.1)).await;
        cx.apply(|game| game.pose.rescind("scene"));
        Ok(())
    }
    let faulty = planted(scene, |it| it.system(|game, _| _ = game.pose.resolve()));
    assert_says(faulty.check_cancelling(is_released).unwrap_err(), &["value: Some(7)"]);
}

#[test]
fn an_effect_lost_on_skip_is_caught_by_skipping() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        cx.say("Smith", "Wait here.").await?;
        let line = Line::new("Take these coins.");
        if twin == Faulty {
            return cx.ask(line.tag("pay")).await;
        }
        cx.apply(|game| game.gold += 5);
        cx.ask(line).await
    }
    let text_box =
        || Script::with(|line: &Line, game: &mut Game| game.gold += 5 * line.tags.len() as i32);
    let fault = planted(scene, |it| it.handler(text_box())).check_skipping().unwrap_err();
    assert_says(fault, &["skipping at the start changes the game", "gold: 5", "gold: 0"]);
}

#[test]
fn a_branch_on_select_is_caught_by_saving() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        let (mut left, mut right) = (future::ready("Left").fuse(), future::ready("Right").fuse());
        let way = match twin {
            Faulty => select! { way = left => way, way = right => way },
            Mended => select_biased! { way = left => way, way = right => way },
        };
        cx.say("Guide", way).await
    }
    assert_says(planted(scene, |it| it).check_saving().unwrap_err(), &["select!"]);
}

#[test]
fn the_order_of_a_hash_map_is_caught_by_saving_even_after_the_last_await() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        cx.say("Host", "Come in.").await?;
        let guests = ["Ann", "Bo", "Cy"].map(|name| (name.to_owned(), ()));
        let order = match twin {
            Faulty => HashMap::from(guests).into_keys().collect(),
            Mended => BTreeMap::from(guests).into_keys().collect(),
        };
        cx.apply(|game| game.arrived = order);
        Ok(())
    }
    assert_says(planted(scene, |it| it).check_saving().unwrap_err(), &["changes the game"]);
}

#[test]
fn the_system_clock_is_caught_by_saving() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        let now = match twin {
            Faulty => format!("{:?}", SystemTime::now()),
            Mended => cx.now().await.to_string(),
        };
        cx.say("Clock", now).await
    }
    assert_says(planted(scene, |it| it).check_saving().unwrap_err(), &["content is now", "step 1"]);
}

#[test]
fn a_count_that_only_replay_disturbs_is_caught_by_saving_and_by_the_explorer() {
    static STARTS: AtomicU32 = AtomicU32::new(0);
    async fn scene(cx: Cx, twin: Twin) -> Result {
        let starts = if twin == Faulty { STARTS.fetch_add(1, Ordering::Relaxed) } else { 0 };
        cx.say("Host", format!("Visit {starts}")).await?;
        cx.choose([("stay", "Stay"), ("go", "Go")]).await.map(drop)
    }
    let faulty = planted(scene, |it| it);
    assert_says(faulty.check_saving().unwrap_err(), &["content is now"]);
    only_finding(&faulty.explore(), FindingKind::Unsaveable);
}

#[test]
fn a_foreign_await_is_caught_by_saving() {
    /// Starts to load something, and gives the call that finishes it.
    fn load_asset() -> (impl Future<Output = ()>, impl FnOnce()) {
        let (sender, receiver) = futures::channel::oneshot::channel();
        (receiver.map(drop), || sender.send(()).unwrap())
    }
    async fn scene(cx: Cx, twin: Twin) -> Result {
        if twin == Faulty {
            let (loaded, finish) = load_asset();
            cx.apply(|_| finish());
            loaded.await;
        } else {
            let loaded = cx.foreign(|_| {
                let (loaded, finish) = load_asset();
                finish();
                loaded
            });
            loaded.await;
        }
        cx.say("Hero", "There it is.").await
    }
    assert_says(planted(scene, |it| it).check_saving().unwrap_err(), &["wrap that future"]);
}

#[test]
fn a_soft_lock_behind_three_particular_picks_is_found_with_its_trace() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        let mut picks = String::new();
        for _ in 0..3 {
            picks += cx.choose([("n", "North"), ("e", "East"), ("s", "South")]).await?.key();
        }
        let has_key = picks != "sne" || twin == Mended;
        cx.apply(move |game| game.gold = has_key.into());
        cx.until(|game| game.gold > 0).await;
        Ok(())
    }
    let faulty = planted(scene, |it| it);
    let report = faulty.explore();
    let finding = only_finding(&report, FindingKind::Stuck);
    assert!(report.is_exhaustive());
    let trace = finding.trace().to_string();
    assert_eq!(trace, "3,1,2");
    assert_says(finding, &["until for", "planted.rs", "> South", "> North", "> East"]);

    let message = failure_of(|| {
        faulty.tick_limit(20_000).run(async move |t| {
            t.follow(&trace).await;
            t.end().await
        })
    });
    assert_says(message, &["expected the scene to finish, but still going"]);
}

#[test]
fn a_join_that_depends_on_the_order_of_replies_is_found_with_its_trace() {
    async fn scene(cx: Cx, twin: Twin) -> Result {
        cx.ask_all(Fade).await?;
        let mut arrived = cx.with(|game| game.arrived.clone()).await;
        if twin == Mended {
            arrived.sort();
        }
        cx.apply(move |game| game.gold -= i32::from(arrived == ["cy", "ann", "bo"]));
        Ok(())
    }
    let faulty = planted(scene, |harness| {
        let harness = harness.invariant("no debt", |game, _| game.gold >= 0);
        ["ann", "bo", "cy"].into_iter().fold(harness, |harness, name| {
            let arrive = move |_: &Fade, game: &mut Game| game.arrived.push(name.to_owned());
            harness.participant(name, Script::with(arrive))
        })
    });
    let report = faulty.explore();
    let finding = only_finding(&report, FindingKind::Invariant);
    assert_says(finding.transcript(), &["< cy\n< ann\n< bo\n"]);
    assert_says(faulty.replay(finding.trace()).unwrap_err(), &["`no debt` does not hold"]);
}
