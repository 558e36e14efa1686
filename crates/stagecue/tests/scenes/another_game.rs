//! Loading into a director, or beside an arbiter, that has seen other things since.

use stagecue::{Arbiter, Change, Play, Priority, Result, Timestamp};

use crate::rig::{Cx, Rig, note};

#[test]
fn a_load_puts_the_calendar_back() {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        cx.sleep_until(Timestamp::from_unix_secs(50)).await;
        note(&cx, "harvest");
        Ok(())
    });
    let saved = rig.save();
    rig.director.set_calendar(Timestamp::from_unix_secs(80));
    rig.settle();
    assert_eq!(rig.game.log, ["harvest"]);
    let mut rig = rig.loading(&saved);
    rig.frames(2);
    assert!(rig.game.log.is_empty());
}

#[test]
fn a_hold_that_was_rescinded_stays_gone() {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        let _bow = cx.hold(|game| &mut game.pose, "bow".into(), Priority(1));
        cx.say("A", "Rise").await
    });
    rig.game.pose.rescind("scene");
    let saved = rig.save();
    let mut rig = rig.loading(&saved);
    rig.frames(1);
    assert_eq!(rig.game.pose.resolve(), None);
    assert_eq!(rig.advance(), "Rise");
}

fn gesturing(clip: &str) -> Rig {
    let mut rig = Rig::new();
    let gesture =
        async |cx: Cx, clip| Ok(cx.command(|game| &mut game.pose, clip, Priority(1)).await);
    rig.director.register::<String, _, _>("gesture", gesture).unwrap();
    rig.director.play(Play::named("gesture", clip)).unwrap();
    rig.settle();
    rig.game.pose.resolve();
    rig
}

#[test]
fn an_arbiter_that_is_not_restored_plays_the_loaded_command_only_if_that_is_another() -> Result {
    for (clip, is_new) in [("nod", false), ("shrug", true)] {
        let mut rig = gesturing("nod");
        rig.director.load(&gesturing(clip).save().0)?;
        rig.settle();
        assert_eq!(rig.game.pose.resolve(), is_new.then_some(Change::Play(&clip.to_owned())));
    }
    Ok(())
}

#[test]
fn a_command_that_was_playing_keeps_its_tie_on_a_new_arbiter() {
    let mut rig = gesturing("nod");
    let saved = rig.save();
    let mut rig = rig.loading(&saved);
    rig.game.pose = Arbiter::new();
    rig.settle();
    rig.game.pose.submit("a first name", "idle".into(), Priority(1));
    assert_eq!(rig.game.pose.resolve(), Some(Change::Play(&"nod".to_owned())));
}

#[cfg(feature = "reveal")]
#[test]
fn a_rewind_goes_back_to_a_line_that_was_heckled_and_gives_its_events_only_once() -> Result {
    use stagecue::{History, Line};

    let mut rig = Rig::with(async |cx: Cx| {
        let speech = cx.say("A", "Hear [bell/]me");
        cx.tell(Line::new("No!"));
        speech.await?;
        cx.say("A", "Please").await
    });
    let mut history = History::new(&mut rig.director, "main", 9)?;
    let rings = |line: &stagecue::Request<Line>| {
        let mut typewriter = stagecue::reveal::Typewriter::for_line(line, stagecue::secs(0.1));
        typewriter.hurry();
        (typewriter.shown().to_owned(), typewriter.next_event().is_some())
    };
    rig.play::<()>();
    history.record(&mut rig.director, || ())?;
    let (speech, _heckle) = (rig.line(), rig.line());
    assert_eq!(rings(&speech), ("Hear me".to_owned(), true));
    speech.respond(());
    rig.settle();
    history.record(&mut rig.director, || ())?;
    assert_eq!(history.rewind(&mut rig.director, 1)?, Some(()));
    assert_eq!(rings(&rig.line()), ("Hear me".to_owned(), false));
    Ok(())
}
