use futures::FutureExt;
use stagecue::{Error, Event, Lap, Outcome, Play, Result, join, secs};

use crate::rig::{Cx, Rig, assert_mentions, drain, failure, lock_input, note, note_on_exit};

#[test]
fn every_way_out_releases_the_lock() {
    type Exit = fn() -> Result;
    let exits: [Exit; 3] = [|| Ok(()), || Err(Error::failed("no")), || panic!("torn page")];
    for (exit, cancel) in exits.into_iter().flat_map(|exit| [(exit, false), (exit, true)]) {
        let (mut rig, run) = Rig::playing(move |cx: Cx| async move {
            let _lock = lock_input(&cx);
            cx.next_frame().await;
            exit()
        });
        assert!(rig.game.locked);
        if cancel {
            run.cancel();
        }
        rig.frames(1);
        assert!(run.has_ended() && !rig.game.locked);
    }
}

#[test]
fn cleanup_runs_innermost_first_across_parts_and_laps() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let (_first, _second) = (note_on_exit(&cx, "first"), note_on_exit(&cx, "second"));
        let lap = async |cx: Cx, ()| {
            let _lap = note_on_exit(&cx, "lap");
            cx.wait(secs(1)).await;
            Ok(Lap::Again(()))
        };
        cx.part(async move |cx| {
            let _part = note_on_exit(&cx, "part");
            cx.laps((), lap).await
        })
        .await
    });
    run.cancel();
    rig.settle();
    assert_eq!(rig.game.log, ["lap", "part", "second", "first"]);
}

#[test]
fn cancel_ends_timers_and_children_and_is_reported_once_never_as_completion() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        let child = cx.part(async |cx| {
            cx.wait(secs(0.2)).await;
            note(&cx, "child woke");
            Ok(())
        });
        join(child, cx.tween(secs(1), |game, along| game.x = along)).await.0
    });
    let events = rig.director.observe::<Event>()?;
    let run = rig.play::<()>();
    rig.frames(1);
    run.cancel();
    run.cancel();
    rig.frames(20);
    run.cancel();
    rig.frames(1);

    assert_eq!((rig.game.x, rig.game.log.len()), (0.1, 0));
    assert_eq!(run.now_or_never(), Some(Outcome::Cancelled));
    let told: Vec<_> = drain(&events).iter().map(|event| event.to_string()).collect();
    assert_eq!(told, ["`scene` started", "`scene` was cancelled"]);
    assert_eq!(rig.director.upcoming().timer, None);
    Ok(())
}

#[test]
fn cancel_beats_a_reply_from_the_same_frame() {
    let (mut rig, run) = Rig::playing(|cx: Cx| cx.say("A", "last words"));
    rig.line().respond(());
    run.cancel();
    rig.settle();
    assert_eq!(run.outcome(), Some(Outcome::Cancelled));
}

#[test]
fn whoever_shows_a_cue_learns_that_it_was_withdrawn() {
    let (mut rig, run) = Rig::playing(|cx: Cx| cx.say("A", "Hello"));
    let line = rig.line();
    run.cancel();
    rig.settle();
    assert!(line.is_withdrawn());

    rig.play::<()>();
    let line = rig.line();
    drop(rig.director);
    assert!(line.is_withdrawn());
}

#[test]
fn a_guard_of_the_user_s_own_can_apply_while_it_is_dropped() {
    struct Curtain(Cx);
    impl Drop for Curtain {
        fn drop(&mut self) {
            note(&self.0, "curtain");
        }
    }
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let _curtain = Curtain(cx.clone());
        cx.say("A", "Hello").await
    });
    run.cancel();
    rig.settle();
    assert_eq!((rig.game.log, run.outcome()), (vec!["curtain".into()], Some(Outcome::Cancelled)));
}

#[test]
fn a_panic_in_cleanup_is_reported_and_the_other_cleanup_still_runs() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let _lock = lock_input(&cx);
        let _bad = cx.defer(|_| panic!("stuck lever"));
        cx.say("A", "Hello").await
    });
    run.cancel();
    rig.settle();
    assert!(!rig.game.locked);
    assert_mentions(&failure(&run), &["stuck lever", "defer at", "cancel.rs:"]);
}

#[test]
fn a_run_can_be_awaited_on_the_executor() -> Result {
    let mut rig = Rig::with(async |cx: Cx| cx.say("A", "Hello").await.map(|()| 5));
    let mut executor = stagecue_executor::Executor::new();
    let mut task = executor.spawn(rig.director.play(Play::named("scene", ()).returning::<u8>())?);
    executor.settle();
    rig.settle();
    rig.advance();
    executor.settle();
    assert_eq!(task.try_take(), Some(Ok(Outcome::Finished(5))));
    Ok(())
}
