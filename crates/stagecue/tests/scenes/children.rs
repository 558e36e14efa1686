//! Work in the background, and runs that other runs play.

use stagecue::{Error, ErrorKind, Outcome, Play, Result, RunStatus, Skip, secs};

use crate::rig::{Cx, FRAME, Rig, Script, assert_mentions, drain, failure, note, note_on_exit};

/// With `nap`, which sleeps for so many seconds, and `bark`, which says a line.
fn rig(scene: impl Script) -> Rig {
    let mut rig = Rig::with(scene);
    let nap = async |cx: Cx, seconds: u32| {
        let _up = note_on_exit(&cx, "nap over");
        cx.wait(secs(seconds)).await;
        Ok(seconds)
    };
    rig.director.register("nap", nap).unwrap();
    rig.director.register("bark", |cx: Cx, text: String| cx.say("Guard", text)).unwrap();
    rig
}

fn nap(seconds: u32) -> Play<u32> {
    Play::named("nap", seconds).on("side").returning()
}

#[test]
fn a_spawned_failure_is_its_parent_s_at_once() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let inner = cx.part(async |cx| {
            let _fuse = cx.spawn(async |cx| -> Result {
                cx.wait(FRAME).await;
                Err(Error::failed("bang"))
            });
            cx.say("A", "Is that a fuse?").await
        });
        note(&cx, inner.await.unwrap_err().kind());
        note(&cx, cx.spawn(async |_| Ok(7)).await);
        Ok(())
    });
    let line = rig.line();
    rig.frames(1);
    assert!(line.is_withdrawn() && run.outcome() == Some(Outcome::Finished(())));
    assert_eq!(rig.game.log, ["bang", "7"]);
}

#[test]
fn an_attached_run_is_paused_and_cancelled_with_its_parent_across_a_load() -> Result {
    async fn scene(cx: Cx) -> Result {
        cx.play(nap(1).attached()).await?;
        cx.play(nap(9).on("free")).await?;
        cx.say("A", "Shh").await
    }
    let mut old = rig(scene);
    old.play::<()>().pause();
    old.frames(1);
    let mut rig = rig(scene).loading(&old.save());
    rig.frames(20);
    let statuses = Vec::from_iter(rig.director.inspect().runs.iter().map(|run| run.status));
    assert_eq!(statuses, [RunStatus::Paused, RunStatus::Paused, RunStatus::Running]);

    let runs = rig.director.runs();
    runs[0].resume();
    rig.advance();
    assert_eq!((runs[1].outcome(), runs[2].outcome()), (Some(Outcome::Cancelled), None));
    assert_eq!(rig.game.log, ["nap over"]);
    Ok(())
}

#[test]
fn a_scene_can_await_another_run_even_one_that_is_over() {
    async fn scene(cx: Cx) -> Result {
        let sleeper = cx.play(nap(1)).await?;
        cx.ended(sleeper).await;
        cx.ended(sleeper).await;
        note(&cx, "both");
        Ok(())
    }
    let mut old = rig(scene);
    old.play::<()>();
    old.frames(9);
    let mut rig = rig(scene).loading(&old.save());
    rig.frames(1);
    assert_eq!(rig.game.log, ["nap over", "both"]);
}

#[test]
fn a_call_on_another_stage_plays_there_and_ends_with_its_step() {
    async fn scene(cx: Cx) -> Result {
        note(&cx, cx.call(nap(1)).await?);
        note(&cx, cx.timeout(FRAME, cx.call(nap(9))).await.is_err());
        cx.call(nap(9)).await.map(drop)
    }
    let mut old = rig(scene);
    old.play::<()>();
    assert_eq!(old.director.runs_on("side").len(), 1);
    let mut rig = rig(scene).loading(&old.save());
    rig.frames(11);
    assert_eq!(rig.game.log, ["nap over", "1", "true", "nap over"]);

    let runs = rig.director.runs();
    runs[1].cancel();
    rig.settle();
    assert_eq!(failure(&runs[0]).kind(), &ErrorKind::Cancelled { run: runs[1].id() });
}

#[test]
fn a_run_from_a_skipped_scene_follows_its_time_only_while_the_skip_lasts() {
    let mut rig = rig(async |cx: Cx| {
        cx.play(nap(2)).await?;
        cx.wait(secs(3)).await;
        cx.play(nap(5)).await?;
        cx.play(nap(1).on("main").queued()).await?;
        cx.wait(secs(4)).await;
        Ok(())
    });
    let run = rig.play::<()>();
    run.skip(Skip::All);
    rig.settle();
    assert_eq!((run.outcome(), rig.game.log.len()), (Some(Outcome::Finished(())), 1));
    for report in rig.director.inspect().runs {
        let left = report.waits[0].time_left.unwrap().as_secs_f32();
        assert!(report.status == RunStatus::Running && (left - 1.0).abs() < 0.02, "{report:?}");
    }
    assert_eq!(rig.director.runs().len(), 2);
}

#[test]
fn skip_passes_an_attached_run_s_lines_and_queues_behind_those_of_another() {
    let mut rig = rig(async |cx: Cx| {
        cx.call::<()>(Play::named("bark", "attached").on("side").returning()).await?;
        for text in ["first", "second"] {
            cx.play(Play::named("bark", text).on("side")).await?;
            cx.wait(secs(30)).await;
        }
        Ok(())
    });
    let run = rig.play::<()>();
    run.skip(Skip::All);
    rig.settle();
    assert_eq!(run.outcome(), Some(Outcome::Finished(())));
    assert_eq!([rig.advance(), rig.advance()], ["first", "second"]);
}

#[test]
fn skip_is_refused_a_stage_that_watching_is_refused() {
    let mut rig = rig(async |cx: Cx| {
        cx.play(nap(9)).await?;
        cx.wait(secs(1)).await;
        cx.play(nap(9)).await.map(drop)
    });
    let run = rig.play::<()>();
    run.skip(Skip::All);
    rig.settle();
    assert_mentions(&failure(&run), &["stage `side` is held"]);
}

#[test]
fn skip_runs_ahead_to_the_end_of_a_child_unless_that_waits_for_the_player() {
    let mut rig = rig(async |cx: Cx| {
        cx.ended(cx.play(nap(600)).await?).await;
        let bark = cx.play(Play::named("bark", "Halt").on("side")).await?;
        cx.timeout(secs(5), cx.ended(bark)).await
    });
    let run = rig.play::<()>();
    run.skip(Skip::All);
    rig.frames(2);
    assert_mentions(&rig.director.inspect(), &["ended (run 3) for 0.1s, holding up the skip"]);
    drain(&rig.lines).into_iter().for_each(|line| line.respond(()));
    rig.settle();
    assert_eq!(run.outcome(), Some(Outcome::Finished(())));
}

#[test]
fn a_follower_s_choice_shows_the_time_that_the_skip_has_left_it() -> Result {
    let mut rig = rig(async |cx: Cx| {
        cx.play(Play::named("dare", ()).on("side")).await?;
        cx.wait(secs(2)).await;
        cx.until(|_| false).await;
        Ok(())
    });
    let dare = stagecue::Choice::from([("go", "Go")]).time_limit(secs(5), "go");
    rig.director.register("dare", move |cx: Cx| cx.choose(dare.clone()))?;
    rig.play::<()>().skip(Skip::All);
    rig.frames(1);
    assert_eq!(rig.choice().time_left(), Some(secs(3)));
    Ok(())
}
