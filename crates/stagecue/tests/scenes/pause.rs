//! What a pause, a loan and a queue do to each other, and who is told.

use stagecue::{Choice, Event, Outcome, Play, Result, Skip, secs};

use crate::rig::{Cx, FRAME, Rig, drain, note, note_on_exit};

async fn hint(cx: Cx) -> Result {
    let _hint =
        cx.on_pause(|game| game.log.push("hide".into()), |game| game.log.push("show".into()));
    cx.choose(Choice::from([("a", "A")]).time_limit(secs(1), "a").skip_answer("a")).await.map(drop)
}

#[test]
fn the_scene_its_listener_and_observers_are_told_of_a_pause_once_even_across_a_load() -> Result {
    let (mut rig, run) = Rig::playing(hint);
    let (events, choice) = (rig.director.observe::<Event>()?, rig.choice());
    rig.frames(2);
    run.pause();
    rig.frames(3);
    assert_eq!((choice.is_paused(), choice.elapsed()), (true, FRAME * 2));
    assert_eq!(drain(&events)[0].to_string(), "`scene` was paused");

    let saved = rig.save();
    let mut rig = rig.loading(&saved);
    let choice = rig.choice();
    rig.frames(3);
    assert_eq!((choice.is_paused(), choice.elapsed()), (true, FRAME * 2));
    rig.director.runs()[0].resume();
    rig.frames(1);
    assert_eq!((choice.is_paused(), choice.elapsed()), (false, FRAME * 3));
    assert_eq!(choice.time_left(), Some(FRAME * 7));
    let told = Vec::from_iter(drain(&events).iter().map(|event| event.to_string()));
    assert_eq!(told, ["loaded", "`scene` was resumed"]);
    assert_eq!(rig.game.log, ["hide", "show"]);
    Ok(())
}

#[test]
fn skip_answers_nothing_of_a_paused_run_until_it_resumes() {
    let (mut rig, run) = Rig::playing(hint);
    let choice = rig.choice();
    run.pause();
    run.skip(Skip::All);
    rig.frames(1);
    assert!(!choice.is_withdrawn());
    run.resume();
    rig.frames(1);
    assert!(choice.is_withdrawn() && run.has_ended());
}

/// With `chore`, which notes its name and takes a second.
fn colony() -> Rig {
    let mut rig = Rig::with(async |cx: Cx| {
        let _loan = cx.borrow_stage("ann").await?;
        cx.say("A", "Come here").await
    });
    let chore = async |cx: Cx, name: String| {
        note(&cx, name);
        let _tools = note_on_exit(&cx, "tidied");
        cx.wait(secs(1)).await;
        Ok(())
    };
    rig.director.register("chore", chore).unwrap();
    rig.director.register("eat", chore).unwrap();
    rig
}

fn chore(name: &str) -> Play {
    Play::named("chore", name).on("ann")
}

#[test]
fn a_paused_run_in_a_queue_is_passed_over_and_keeps_its_place() -> Result {
    let mut rig = colony();
    let first = rig.director.play(chore("first").queued())?;
    rig.director.play(chore("second").queued())?;
    rig.director.play(chore("third").queued())?;
    first.pause();
    rig.frames(2);
    first.resume();
    rig.frames(9);
    assert_eq!(rig.game.log, ["second", "tidied", "first"]);
    Ok(())
}

#[test]
fn what_would_push_off_a_borrowed_scene_waits_until_it_is_handed_back() -> Result {
    for urgent in [chore("flee").interrupting().priority(5), chore("flee").replacing()] {
        let mut rig = colony();
        let id = rig.director.play(chore("dig"))?.id();
        rig.play::<()>();
        rig.director.play(urgent)?;
        rig.frames(2);
        assert_eq!(rig.game.log, ["dig"]);
        let mut rig = colony().loading(&rig.save());
        let dig = rig.director.run(id).unwrap();
        rig.advance();
        assert_eq!(rig.game.log, ["dig", "tidied", "flee"]);
        assert_eq!(dig.outcome(), Some(Outcome::Cancelled));
    }
    Ok(())
}

#[test]
fn once_raises_the_run_that_is_queued_already() -> Result {
    let mut rig = colony();
    let eat = Play::named("eat", "eat").on("ann").once();
    rig.director.play(chore("dig").priority(3))?;
    let queued = rig.director.play(eat.clone().queued().priority(1))?;
    rig.director.play(chore("sweep").queued().priority(2))?;
    rig.settle();
    assert_eq!(rig.director.play(eat.interrupting().priority(4))?.id(), queued.id());
    rig.settle();
    assert_eq!(
        (rig.director.runs().len(), &rig.game.log[1..]),
        (2, &["tidied", "eat"].map(String::from)[..])
    );
    Ok(())
}
