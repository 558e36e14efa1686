use std::time::Duration;

use stagecue::{Choice, ErrorKind, Outcome, Result, secs};

use crate::rig::{Cx, FRAME, Rig, failure, note};

async fn timed_choice(cx: Cx) -> Result<bool> {
    let choice = Choice::from([("duck", "Duck"), ("freeze", "Freeze")]);
    let picked = cx.choose(choice.time_limit(secs(1), "freeze")).await?;
    note(&cx, picked.key());
    Ok(picked.timed_out())
}

#[test]
fn a_timed_choice_shows_its_time_left_keeps_it_across_a_save_and_takes_its_default() {
    let (mut rig, _) = Rig::playing(timed_choice);
    let choice = rig.choice();
    assert_eq!(choice.time_left(), Some(secs(1)));
    rig.frames(4);
    assert_eq!(choice.time_left(), Some(FRAME * 6));

    let mut loaded = Rig::with(timed_choice).loading(&rig.save());
    let (choice, run) = (loaded.choice(), loaded.director.runs()[0].returning());
    assert_eq!(choice.time_left(), Some(FRAME * 6));
    loaded.frames(5);
    assert!(!choice.is_withdrawn());
    loaded.frames(1);
    assert!(choice.is_withdrawn());
    assert_eq!(
        (loaded.game.log, run.outcome()),
        (vec!["freeze".into()], Some(Outcome::Finished(true)))
    );
}

#[test]
fn a_pick_in_the_last_frame_beats_the_default() {
    let (mut rig, run) = Rig::playing(timed_choice);
    rig.frames(9);
    rig.choice().pick("duck").unwrap();
    rig.frames(1);
    assert_eq!(run.outcome(), Some(Outcome::Finished(false)));
}

#[test]
fn pause_freezes_waits_tweens_and_choice_timers_and_keeps_replies() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let _tween = cx.tween(secs(1), |game, along| game.x = along);
        let wait = async {
            cx.wait(secs(0.3)).await;
            note(&cx, "waited");
        };
        let line = async { note(&cx, format!("{:?}", cx.say("A", "Hi").await)) };
        futures::join!(timed_choice(cx.clone()), wait, line).0
    });
    let choice = rig.choice();
    rig.frames(2);
    run.pause();
    rig.line().respond(());
    rig.frames(50);
    assert_eq!((rig.game.x, rig.game.log.len(), choice.time_left()), (0.2, 0, Some(FRAME * 8)));

    run.resume();
    rig.frames(1);
    assert_eq!((rig.game.x, choice.time_left()), (0.3, Some(FRAME * 7)));
    assert_eq!(rig.game.log, ["Ok(())", "waited"]);
}

#[test]
fn game_time_follows_the_dt_that_the_host_gives() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        cx.wait(secs(1)).await;
        Ok(())
    });
    (0..100).for_each(|_| rig.director.tick(Duration::ZERO, &mut rig.game));
    (0..19).for_each(|_| rig.director.tick(FRAME / 2, &mut rig.game));
    assert!(!run.has_ended());
    rig.director.tick(FRAME / 2, &mut rig.game);
    assert!(run.has_ended());
}

#[test]
fn a_tween_ends_on_exactly_one_even_with_no_length() {
    for (length, expected) in [(0.25, "0.4 0.8 1"), (0.0, "1")] {
        let (mut rig, _) = Rig::playing(move |cx: Cx| async move {
            cx.tween(secs(length), |game, along| game.log.push(along.to_string())).await;
            Ok(())
        });
        rig.frames(5);
        assert_eq!(rig.game.log.join(" "), expected);
    }
}

#[test]
fn arriving_on_the_deadline_is_in_time_and_a_frame_later_is_not() {
    for distance in [3.0, 4.0] {
        let (mut rig, run) = Rig::playing(move |cx: Cx| {
            let walk = cx.each_frame(move |game, _| {
                game.x += 1.0;
                game.x >= distance
            });
            cx.timeout(FRAME * 3, walk)
        });
        rig.frames(9);
        assert_eq!(rig.game.x, 3.0);
        match distance {
            3.0 => assert_eq!(run.outcome(), Some(Outcome::Finished(()))),
            _ => assert_eq!(*failure(&run).kind(), ErrorKind::TimedOut { after: FRAME * 3 }),
        }
    }
}

#[test]
fn reading_and_writing_the_game_cost_no_frame_and_keep_their_order() {
    let (_, run) = Rig::playing(async |cx: Cx| {
        cx.apply(|game| game.x = 2.0);
        let read = cx.with(|game| game.x);
        cx.apply(|game| game.x *= 10.0);
        Ok((read.await, cx.with(|game| game.x).await))
    });
    assert_eq!(run.outcome(), Some(Outcome::Finished((2.0, 20.0))));
}

#[test]
fn random_draws_follow_from_the_seed() -> Result {
    let draw = |seed| {
        let mut rig = Rig::with(async |cx: Cx| Ok(cx.random(0..u64::MAX).await));
        rig.director.reset(seed).map(|()| [0, 1].map(|_| rig.play::<u64>().outcome()))
    };
    assert_eq!(draw(1)?, draw(1)?);
    assert_ne!(draw(1)?, draw(2)?);
    assert_ne!(draw(1)?[0], draw(1)?[1]);
    Ok(())
}
