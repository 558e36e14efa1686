//! Scenes that would not replay are refused at the save, and sound ones never are.

use std::cell::Cell;
use std::collections::HashSet;
use std::pin::pin;
use std::rc::Rc;

use futures::channel::oneshot;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt, select};
use stagecue::{Error, ErrorKind, Lap, Line, Result, Scene, secs};

use crate::rig::{Cx, FRAME, Game, Rig, Script, assert_mentions, note};

fn playing(scene: impl Script, check_replay: bool) -> Rig {
    let mut rig = Rig::with(scene);
    rig.director.limits_mut().check_replay = check_replay;
    rig.play::<()>();
    rig.frames(2);
    rig
}

#[track_caller]
fn refusal(scene: impl Script) -> Error {
    let mut rig = playing(scene, true);
    let (error, game) = (rig.director.save().unwrap_err(), rig.game.clone());
    assert!(rig.director.save().is_err(), "it is refused again");
    rig.settle();
    assert_eq!((&rig.game, rig.director.runs().len()), (&game, 1), "the check has touched it");
    error
}

/// Another number at each call.
fn outside() -> u32 {
    thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });
    CALLS.replace(CALLS.get() + 1)
}

async fn linger(cx: &Cx, what: impl ToString) -> Result {
    cx.wait(secs(1)).await;
    note(cx, what);
    Ok(())
}

#[test]
fn an_outside_value_is_caught_where_it_reaches_a_step_even_one_with_an_id() {
    let plain = refusal(async |cx: Cx| cx.say("A", outside().to_string()).await);
    let named = refusal(async |cx: Cx| cx.ask(Line::new(outside().to_string()).id("roll")).await);
    let timed = refusal(|cx: Cx| cx.wait(secs(9 + outside())).id("nap").map(Ok));
    for error in [plain, named, timed] {
        assert!(matches!(error.kind(), ErrorKind::WillNotReplay { .. }), "{error}");
        assert_mentions(&error, &["step 1", "replay_check.rs:", "content", "through `cx`"]);
    }
}

#[test]
fn the_same_step_from_another_line_is_caught() {
    let error = refusal(async |cx: Cx| {
        match outside() % 2 {
            0 => cx.apply(|game| game.x += 1.0),
            _ => cx.apply(|game| game.x -= 1.0),
        }
        linger(&cx, "").await
    });
    assert_mentions(&error, &["step 1", "is made at", "replay_check.rs:"]);
}

#[test]
fn the_order_of_a_hash_set_is_caught() {
    let error = refusal(async |cx: Cx| {
        HashSet::<u8>::from_iter(0..9)
            .iter()
            .for_each(|guest| cx.tell(Line::new(guest.to_string())));
        linger(&cx, "").await
    });
    assert_mentions(&error, &["tell line", "BTreeMap"]);
}

#[test]
fn memory_that_a_closure_shares_is_caught_inside_a_lap_of_a_part() {
    let error = refusal(async |cx: Cx| {
        let lap = async |cx: Cx, lap: u8| {
            let shared = Rc::new(Cell::new(1));
            let written = shared.clone();
            cx.with(move |_| written.set(lap * 50)).await;
            cx.wait(FRAME * shared.get().into()).await;
            Ok(Lap::Again(1))
        };
        cx.part(move |cx| cx.laps(0, lap)).await.map(drop)
    });
    assert_mentions(&error, &["step 2", "of 5s", "of 100ms"]);
}

#[test]
fn a_foreign_future_that_is_pending_beside_a_step_is_seen() {
    let error = refusal(async |cx: Cx| {
        let (_sender, receiver) = oneshot::channel::<()>();
        cx.timeout(secs(9), receiver).await.map(drop)
    });
    assert_eq!((error.kind(), error.scene()), (&ErrorKind::ForeignAwait, Some("scene")));
}

#[test]
fn combinators_that_keep_a_waker_are_not_taken_for_foreign_futures() -> Result {
    async fn crowd(cx: Scene<Game>) -> Result {
        let naps =
            |count: u32| FuturesUnordered::from_iter((1..=count).map(|n| cx.wait(FRAME * n)));
        let mut spent = naps(1);
        while spent.next().await.is_some() {}
        let nested = FuturesUnordered::from_iter([naps(2).count(), naps(5).count()]);
        let many = futures::future::join_all((0..40).map(|n| cx.wait(FRAME * (n % 6))));
        note(&cx, format!("{:?}", futures::join!(nested.collect::<Vec<_>>(), many).0));
        Ok(())
    }
    let mut rig = playing(crowd, true);
    while !rig.director.runs().is_empty() {
        rig.director.save()?;
        rig.frames(1);
    }
    assert_eq!(rig.game.log, ["[2, 5]"]);
    Ok(())
}

/// Many times over, since each goes one way or the other by chance.
fn assert_loads_exactly_without_the_check(scene: impl Script) {
    let mut seen = HashSet::new();
    for _ in 0..60 {
        let mut original = playing(scene, false);
        let mut loaded = Rig::with(scene).loading(&original.save());
        original.frames(40);
        loaded.frames(40);
        assert_eq!(loaded.game.log, original.game.log);
        seen.insert(original.game.log);
    }
    assert!(seen.len() > 1, "it always went the same way");
}

async fn selects_among_ready_steps(cx: Cx) -> Result {
    let [mut a, mut b, mut c] = [1, 2, 3].map(|n| cx.with(move |_| n).fuse());
    cx.wait(FRAME).await;
    let mut order = 0;
    for _ in 0..2 {
        order = order * 10 + select! { n = a => n, n = b => n, n = c => n };
    }
    linger(&cx, order).await
}

#[test]
fn select_over_steps_that_are_ready_goes_the_way_that_it_went() {
    assert_loads_exactly_without_the_check(selects_among_ready_steps);
    assert!(playing(selects_among_ready_steps, true).director.save().is_ok());
}

#[test]
fn select_between_a_step_and_a_future_that_is_ready_goes_the_way_that_it_went() {
    assert_loads_exactly_without_the_check(async |cx: Cx| {
        let mut step = cx.with(|_| "step".to_owned()).fuse();
        cx.wait(FRAME).await;
        let won =
            select! { it = step => it, it = futures::future::ready("other".to_owned()) => it };
        linger(&cx, won).await
    });
}

async fn selects_among_async_fns(cx: Cx) -> Result {
    let walk = async {
        note(&cx, "walk");
        linger(&cx, "walked").await
    };
    let (mut walk, mut pan) = (
        pin!(walk.fuse()),
        pin!(
            async {
                cx.next_frame().await;
                note(&cx, "pan")
            }
            .fuse()
        ),
    );
    let mut first = pin!(
        async {
            cx.tell(Line::new("Go"));
            note(&cx, "go");
            std::future::pending::<()>().await
        }
        .fuse()
    );
    loop {
        select! { walked = walk => return walked, () = pan => {}, () = first => {} }
    }
}

#[test]
fn select_over_async_fns_is_refused_by_the_check_and_tried_again_by_a_load() {
    assert_mentions(&refusal(selects_among_async_fns), &["`race` for `select!`"]);
    assert_loads_exactly_without_the_check(selects_among_async_fns);
}

#[test]
fn a_patch_may_still_await_a_step_later_than_it_did() {
    let scene = |patched: bool| {
        move |cx: Cx| async move {
            let mut gold = Some(cx.with(|_| 5));
            cx.wait(FRAME).await;
            let early = futures::future::OptionFuture::from(gold.take_if(|_| !patched)).await;
            cx.wait(secs(1)).await;
            note(&cx, format!("{:?}", early.or(futures::future::OptionFuture::from(gold).await)));
            Ok(())
        }
    };
    for (before, after) in [(false, true), (true, false)] {
        let (mut old, _) = Rig::playing(scene(before));
        old.frames(2);
        let mut rig = Rig::with(scene(after)).loading(&old.save());
        rig.frames(10);
        assert_eq!(rig.game.log, ["Some(5)"]);
    }
}

#[test]
fn saving_at_every_line_does_not_play_the_scene_again_from_its_start() -> Result {
    thread_local!(static LINES: Cell<usize> = const { Cell::new(0) });
    let mut rig = playing(
        async |cx: Cx| loop {
            LINES.set(LINES.get() + 1);
            cx.say("A", "Again").await?;
        },
        true,
    );
    for _ in 0..200 {
        rig.director.save()?;
        rig.advance();
    }
    assert!(LINES.get() < 450, "200 lines took {} passes", LINES.get());
    Ok(())
}
