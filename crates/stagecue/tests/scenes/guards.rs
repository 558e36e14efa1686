//! When a guard's cleanup runs, around failures and loads.

use stagecue::{OnMismatch, Outcome, Result, secs};

use crate::rig::{Cx, FRAME, Rig, assert_mentions, failure, lock_input, note, note_on_exit};

#[test]
fn a_guard_that_the_scene_never_reached_does_not_clean_up() {
    let (rig, run) = Rig::playing(async |cx: Cx| {
        let _reached = note_on_exit(&cx, "reached");
        cx.apply(|_| panic!("no such door"));
        let _unreached = note_on_exit(&cx, "unreached");
        cx.say("A", "Open").await
    });
    assert_mentions(&failure(&run), &["no such door"]);
    assert_eq!(rig.game.log, ["reached"]);
}

/// The guard goes into a closure that only the live scene runs.
async fn hands_over_its_guard(cx: Cx) -> Result {
    let guard = note_on_exit(&cx, "released");
    let _loading = cx.foreign(move |_| async move {
        drop(guard);
        std::future::pending::<()>().await;
    });
    cx.wait(FRAME * 3).await;
    Ok(())
}

#[test]
fn a_guard_that_was_moved_cleans_up_once_wherever_the_save_falls() {
    for frames in 0..3 {
        let (mut rig, _) = Rig::playing(hands_over_its_guard);
        rig.frames(frames);
        let mut rig = Rig::with(hands_over_its_guard).loading(&rig.save());
        rig.frames(4);
        assert_eq!(rig.game.log, ["released"], "saved after {frames} frames");
    }
}

async fn vault(cx: Cx, patch: &'static str) -> Result {
    drop(note_on_exit(&cx, "released long ago"));
    let _lock = lock_input(&cx);
    cx.part(async move |cx| {
        let _inner = note_on_exit(&cx, "inner");
        if patch == "ends early" {
            return Ok(());
        }
        cx.wait(secs(if patch == "retimed" { 2 } else { 1 })).await;
        Ok(())
    })
    .await
}

#[test]
fn a_run_that_a_load_leaves_out_cleans_up_in_the_first_tick() -> Result {
    let (save, game) = Rig::playing(|cx| vault(cx, "")).0.save();
    for patch in ["retimed", "ends early"] {
        let mut rig = Rig::with(move |cx| vault(cx, patch));
        assert_eq!(rig.director.load_with(&save, OnMismatch::Drop)?.len(), 1);
        rig.game = game.clone();
        assert_mentions(&rig.director.save().unwrap_err(), &["cleanup", "tick"]);
        rig.settle();
        assert_eq!(rig.game.log, ["released long ago", "inner"], "{patch}");
        assert!(!rig.game.locked && rig.director.save().is_ok());
    }
    Ok(())
}

#[test]
fn a_part_s_error_that_nobody_looks_at_fails_the_run() {
    let scene = |looks: bool| {
        move |cx: Cx| async move {
            let errand = cx.part(async |_| Result::<()>::Err(stagecue::Error::failed("lost")));
            cx.wait(FRAME).await;
            if looks {
                note(&cx, errand.await.is_err());
            }
            Ok(())
        }
    };
    let ((mut careful, handled), (mut careless, ignored)) =
        (Rig::playing(scene(true)), Rig::playing(scene(false)));
    careful.frames(1);
    careless.frames(1);
    assert_eq!(handled.outcome(), Some(Outcome::Finished(())));
    assert_mentions(&failure(&ignored), &["lost"]);
}
