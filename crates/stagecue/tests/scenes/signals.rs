//! Awaiting signals, and giving up when something happens in the game.

use serde::{Deserialize, Serialize};
use stagecue::{Outcome, Play, Result, Skip, join, secs};

use crate::rig::{Cx, FRAME, Rig, assert_mentions, note, note_on_exit};

#[derive(Serialize, Deserialize)]
struct Jump(u32);
stagecue::signal!(Jump = "jump");

async fn counter(cx: Cx) -> Result {
    cx.wait(FRAME).await;
    loop {
        note(&cx, cx.signal_if(|Jump(height)| *height > 0).await.0);
    }
}

#[test]
fn a_step_catches_each_signal_of_the_frame_in_which_it_opens_once_and_no_older_one() -> Result {
    let (mut rig, _) = Rig::playing(counter);
    rig.director.signal(Jump(9))?;
    rig.settle();
    [1, 0, 2].into_iter().try_for_each(|height| rig.director.signal(Jump(height)))?;
    rig.frames(2);
    assert_eq!(rig.game.log, ["1", "2"]);
    let upcoming = rig.director.upcoming();
    assert!(!upcoming.frames && !upcoming.ready);
    Ok(())
}

#[test]
fn every_step_that_waits_gets_a_signal_and_a_paused_run_keeps_it() -> Result {
    let (mut rig, paused) = Rig::playing(async |cx: Cx| {
        let (Jump(a), Jump(b)) = join(cx.signal(), cx.signal()).await;
        Ok(a + b)
    });
    let other = rig.director.play(Play::named("scene", ()).on("side").returning::<u32>())?;
    paused.pause();
    rig.settle();
    rig.director.signal(Jump(2))?;
    rig.frames(2);
    assert_eq!((paused.outcome(), other.outcome()), (None, Some(Outcome::Finished(4))));
    paused.resume();
    rig.settle();
    assert_eq!(paused.outcome(), Some(Outcome::Finished(4)));
    Ok(())
}

#[test]
fn a_signal_that_was_sent_before_a_save_is_caught_after_the_load() -> Result {
    let (mut old, _) = Rig::playing(counter);
    old.director.signal(Jump(1))?;
    old.frames(1);
    old.director.signal(Jump(2))?;
    let mut rig = Rig::with(counter).loading(&old.save());
    assert_eq!(rig.director.inspect().runs[0].waits[0].signal, Some("jump"));
    rig.settle();
    assert_eq!(rig.game.log, ["1", "2"]);
    Ok(())
}

async fn speech(cx: Cx) -> Result<Option<()>> {
    let body = async {
        let _bow = note_on_exit(&cx, "bow");
        cx.say("A", "Friends").await?;
        note(&cx, "reward");
        cx.wait(secs(3600)).await;
        Ok(())
    };
    cx.unless(|game| game.locked, body).await.transpose()
}

#[test]
fn unless_does_not_begin_its_body_if_the_condition_holds_already() {
    let mut rig = Rig::with(speech);
    rig.game.locked = true;
    assert_eq!(rig.play().outcome(), Some(Outcome::Finished(None::<()>)));
    assert!(rig.game.log.is_empty());
}

#[test]
fn unless_comes_before_a_reply_of_the_same_frame() {
    let mut rig = Rig::with(speech).loading(&Rig::playing(speech).0.save());
    rig.line().respond(());
    rig.game.locked = true;
    rig.frames(1);
    assert_eq!((rig.director.runs().len(), rig.game.log), (0, vec!["bow".to_owned()]));
}

#[test]
fn unless_does_not_hold_a_skip_up_and_is_still_checked_in_it() {
    let (mut rig, run) = Rig::playing(speech);
    run.skip(Skip::All);
    rig.frames(1);
    assert_eq!(run.outcome(), Some(Outcome::Finished(Some(()))));

    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let fall = async {
            cx.wait(secs(60)).await;
            cx.apply(|game| game.locked = true);
            cx.wait(secs(60)).await;
        };
        Ok(cx.unless(|game| game.locked, fall).await)
    });
    run.skip(Skip::All);
    rig.frames(1);
    assert_eq!(run.outcome(), Some(Outcome::Finished(None)));
}

#[test]
fn until_some_gives_what_it_found_and_inspect_says_that_it_holds_a_skip() {
    let (mut rig, run) =
        Rig::playing(async |cx: Cx| Ok(cx.until_some(|game| game.log.pop()).await));
    run.skip(Skip::All);
    rig.frames(2);
    assert_mentions(&rig.director.inspect(), &["until_some for 0.2s, holding up the skip"]);
    rig.game.log.push("key".into());
    rig.frames(1);
    assert_eq!((run.outcome(), rig.game.log.len()), (Some(Outcome::Finished("key".into())), 0));
}

#[test]
fn with_the_game_s_systems_in_each_virtual_frame_a_skip_ends_as_watching_does() {
    let play = |skip: bool| {
        let (mut rig, run) = Rig::playing(async |cx: Cx| {
            cx.wait(secs(2)).await;
            note(&cx, cx.with(|game| game.x).await);
            cx.each_frame(|game, _| game.x > 30.0).await;
            Ok(())
        });
        let fall = |game: &mut crate::rig::Game, dt: std::time::Duration| {
            game.x += dt.as_secs_f32() * 10.0
        };
        rig.director.on_virtual_frame(fall);
        skip.then(|| run.skip(Skip::All));
        while !run.has_ended() {
            fall(&mut rig.game, FRAME);
            rig.frames(1);
        }
        (rig.game, rig.director.time())
    };
    let ((skipped, took), (watched, _)) = (play(true), play(false));
    assert_eq!((skipped, took), (watched, FRAME));
}
