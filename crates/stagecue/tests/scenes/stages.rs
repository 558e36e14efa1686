//! The guard.

use stagecue::{ErrorKind, Event, Notice, Outcome, Play, Result, Subscription};

use crate::rig::{Cx, Rig, assert_mentions, drain, lock_input, note, note_on_exit};

async fn greeting(cx: Cx) -> Result {
    let _lock = lock_input(&cx);
    let _exit = note_on_exit(&cx, "exit");
    note(&cx, "enter");
    cx.say("A", "Hello").await
}

fn again() -> Play {
    Play::named("scene", ())
}

#[test]
fn a_refused_start_names_the_holder_and_leaves_everything_untouched() -> Result {
    let (mut rig, run) = Rig::playing(greeting);
    let before = rig.director.save()?;
    let error = rig.director.play(again()).unwrap_err();
    let (stage, holder) = ("main".into(), "scene".to_owned());
    assert_eq!(*error.kind(), ErrorKind::Busy { stage, holder, run: run.id() });
    assert_eq!(rig.director.save()?, before);
    assert!(!rig.line().is_withdrawn());
    Ok(())
}

#[test]
fn a_stage_is_taken_from_the_moment_of_play() -> Result {
    let mut rig = Rig::with(greeting);
    rig.director.play(again())?;
    assert_mentions(&rig.director.play(again()).unwrap_err(), &["`main`", "`scene`", "replacing"]);
    Ok(())
}

#[test]
fn background_chatter_runs_during_a_cutscene() -> Result {
    let (mut rig, _) = Rig::playing(greeting);
    rig.director.play(again().on("street"))?;
    rig.settle();
    let stages: Vec<_> = drain(&rig.lines).iter().map(|line| line.stage().to_string()).collect();
    assert_eq!(stages, ["main", "street"]);
    Ok(())
}

#[test]
fn replacing_or_cancel_then_play_cleans_up_before_the_next_scene_starts() -> Result {
    for explicit in [true, false] {
        let (mut rig, old) = Rig::playing(greeting);
        if !explicit {
            old.cancel();
        }
        rig.director.play(if explicit { again().replacing() } else { again() })?;
        rig.settle();
        assert_eq!(old.outcome(), Some(Outcome::Cancelled));
        assert_eq!(rig.game.log, ["enter", "exit", "enter"]);
        assert!(rig.game.locked);
    }
    Ok(())
}

#[test]
fn cleanup_and_release_of_the_stage_come_before_the_ended_event() -> Result {
    struct Bow(Cx);
    impl Drop for Bow {
        fn drop(&mut self) {
            self.0.tell(crate::rig::Fade);
        }
    }
    let mut rig = Rig::with(async |cx: Cx| {
        let _bow = Bow(cx.clone());
        greeting(cx).await
    });
    let log = Subscription::new("log").observe(|event: Notice<Event>| event.to_string());
    let log = rig.director.connect(log.observe(|_: Notice<crate::rig::Fade>| "bow".to_owned()))?;
    rig.play::<()>().cancel();
    rig.settle();
    assert_eq!(drain(&log), ["`scene` started", "bow", "`scene` was cancelled"]);
    assert!(!rig.game.locked);
    rig.director.play(again()).map(drop)
}

#[test]
fn a_wrong_name_or_wrong_arguments_are_refused_at_play() {
    let mut rig = Rig::with(greeting);
    assert_mentions(&rig.director.play(Play::named("secne", ())).unwrap_err(), &["`secne`"]);
    assert_mentions(&rig.director.play(Play::named("scene", 3)).unwrap_err(), &["arguments", "3"]);
    assert_mentions(
        &rig.director.register("scene", greeting).unwrap_err(),
        &["already registered"],
    );
    assert!(rig.director.runs().is_empty());
}
