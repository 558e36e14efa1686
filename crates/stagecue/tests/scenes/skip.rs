use stagecue::{Choice, Lap, Line, Outcome, Play, Result, Skip, join, secs};

use crate::rig::{Cx, FRAME, Fade, Game, Music, Rig, drain, lock_input, note};

async fn entrance(cx: Cx) -> Result {
    let _lock = lock_input(&cx);
    cx.say("A", "Who goes there?").await?;
    let walk = cx.each_frame(|game, dt| {
        game.x += dt.as_secs_f32();
        game.x >= 1.0
    });
    let (arrived, said) = join(cx.timeout(secs(1.5), walk), cx.say("B", "Only me.")).await;
    note(&cx, format!("{arrived:?} {said:?} {}", cx.random(0..1000).await));
    note(&cx, cx.timeout(secs(0.45), cx.each_frame(|_, _| false)).await.is_err());
    cx.wait(secs(0.25)).await;
    cx.tween(secs(0.5), |game, along| game.x += along).await;
    cx.say("A", "Oh.").await
}

/// Answers each line three frames after the last, and skips from frame `skip_at`.
fn play_entrance(skip_at: usize) -> (Game, usize) {
    let (mut rig, run) = Rig::playing(entrance);
    let mut frames = 0;
    while !run.has_ended() {
        if frames == skip_at {
            run.skip(Skip::All);
        }
        if frames % 3 == 2 {
            drain(&rig.lines).into_iter().for_each(|line| line.respond(()));
        }
        rig.frames(1);
        frames += 1;
    }
    assert_eq!(run.outcome(), Some(Outcome::Finished(())));
    (rig.game, frames)
}

#[test]
fn skipping_from_any_point_leaves_the_world_as_watching_would_within_a_tick() {
    let (watched, length) = play_entrance(usize::MAX);
    assert!(!watched.locked && length > 25);
    for frame in 0..length {
        assert_eq!(play_entrance(frame), (watched.clone(), frame + 1));
    }
}

#[test]
fn skip_stops_at_a_choice_unless_it_has_a_skip_answer() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        cx.say("A", "Before").await?;
        let trivial = Choice::from([("nod", "Nod"), ("shrug", "Shrug")]).skip_answer("shrug");
        note(&cx, cx.choose(trivial).await?.key());
        cx.choose(Choice::from([("fight", "Fight")]).time_limit(secs(1), "fight")).await?;
        cx.say("A", "After").await
    });
    let line = rig.line();
    run.skip(Skip::All);
    rig.frames(1);
    let choice = rig.choice();
    assert!(line.is_withdrawn() && !run.is_skipping() && !choice.is_skipping());
    assert_eq!((rig.game.log.join(" "), choice.time_left()), ("shrug".into(), Some(secs(1))));
    choice.pick("fight").unwrap();
    rig.frames(1);
    assert_eq!(rig.advance(), "After");
}

#[test]
fn a_delivered_cue_says_that_it_is_skipped_and_time_does_not_run_ahead_of_it() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        cx.timeout(secs(1), cx.ask(Fade)).await??;
        cx.timeout(secs(1), cx.until(|game| game.x > 0.0)).await?;
        cx.wait(secs(3600)).await;
        Ok(())
    });
    let fades = rig.director.listen::<Fade>()?;
    let run = rig.play::<()>();
    let fade = fades.try_next().unwrap();
    assert!(!fade.is_skipping());
    run.skip(Skip::All);
    rig.frames(5);
    assert!(fade.is_skipping() && !rig.director.upcoming().ready);
    fade.respond(0);
    rig.frames(5);
    rig.game.x = 1.0;
    rig.frames(1);
    assert_eq!(run.outcome(), Some(Outcome::Finished(())));
    Ok(())
}

#[test]
fn skipped_lines_reach_only_observers_and_skipped_lasting_cues_still_arrive() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        cx.ask(Music("calm".into())).await?;
        cx.say("A", "Unseen").await?;
        cx.ask(Music("storm".into())).await
    });
    let (music, log) = (rig.director.listen::<Music>()?, rig.director.observe::<Line>()?);
    rig.play::<()>().skip(Skip::All);
    rig.settle();
    assert!(rig.lines.try_next().is_none() && log.try_next().unwrap().is_skipping());
    assert_eq!(Vec::from_iter(drain(&music).iter().map(|it| it.0.clone())), ["calm", "storm"]);
    Ok(())
}

#[test]
fn skip_belongs_to_its_run_alone() -> Result {
    let (mut rig, skipped) = Rig::playing(async |cx: Cx| {
        cx.wait(secs(5)).await;
        Ok(())
    });
    let other = rig.director.play(Play::named("scene", ()).on("street"))?;
    rig.settle();
    skipped.skip(Skip::All);
    rig.frames(1);
    assert!(skipped.has_ended() && !other.has_ended());
    assert_eq!((rig.director.time(), rig.director.upcoming().timer), (FRAME, Some(FRAME * 49)));
    Ok(())
}

#[test]
fn skipping_an_endless_scene_cannot_freeze_a_frame_and_can_be_stopped() {
    let mut rig = Rig::with(|cx: Cx| {
        cx.laps((), async |cx, ()| {
            cx.say("A", "And another thing").await?;
            cx.apply(|game| game.x += 1.0);
            Ok(Lap::Again(()))
        })
    });
    (rig.director.limits_mut().skip_per_tick, rig.director.limits_mut().steps_per_tick) = (100, 20);
    let run = rig.play::<()>();
    run.skip(Skip::All);
    rig.frames(3);
    assert_eq!((rig.game.x, run.has_ended()), (300.0, false));
    run.stop_skipping();
    rig.frames(1);
    assert!(!rig.line().is_skipping());
}

async fn tale(cx: Cx) -> Result {
    for text in ["one", "two", "three"] {
        cx.say("A", text).await?;
    }
    Ok(())
}

#[test]
fn skip_read_stops_at_the_first_unread_line_and_remembers_across_a_save() {
    let (mut rig, run) = Rig::playing(tale);
    rig.advance();
    run.skip(Skip::All);
    rig.settle();

    let mut loaded = Rig::with(tale).loading(&rig.save());
    let run = loaded.play::<()>();
    run.skip(Skip::Read);
    loaded.settle();
    assert_eq!((loaded.advance(), run.is_skipping()), ("two".into(), false));
}

#[test]
fn a_skipped_line_that_loses_a_race_costs_no_budget() {
    let mut rig = Rig::with(|cx: Cx| {
        cx.laps((), async |cx, ()| {
            let _ = stagecue::race(cx.say("A", "Me first"), cx.say("B", "No, me")).await;
            cx.apply(|game| game.x += 1.0);
            Ok(Lap::Again(()))
        })
    });
    rig.director.limits_mut().skip_per_tick = 10;
    rig.play::<()>().skip(Skip::All);
    rig.frames(1);
    assert_eq!(rig.game.x, 10.0);
}
