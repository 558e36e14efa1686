//! Faults in a scene end that run, name their place, and leave the game running.

use std::task::Poll;

use stagecue::{Error, ErrorKind, Lap, Outcome, Play, Result, Run, SceneFn, State, Timestamp};

use crate::rig::{Cx, Game, Rig, assert_mentions, failure, lock_input};

/// Plays `scene` beside another, which must come to no harm.
fn fails_alone<Shape>(scene: impl SceneFn<Game, (), (), Shape>) -> Error {
    let mut rig = Rig::with(scene);
    rig.director.limits_mut().steps_per_tick = 1000;
    let bystander = rig.director.register("bystander", |cx: Cx| cx.say("B", "Still here")).unwrap();
    let bystander = rig.director.play(bystander.with(()).on("street")).unwrap();
    let run: Run<()> = rig.play();
    rig.frames(2);
    rig.advance();
    assert_eq!(bystander.outcome(), Some(Outcome::Finished(())));
    assert!(!rig.game.locked);
    failure(&run)
}

#[test]
fn a_loop_that_never_waits_ends_in_an_error_naming_the_place() {
    let error = fails_alone(async |cx: Cx| {
        let _lock = lock_input(&cx);
        while !cx.with(|game| game.x > 0.0).await {}
        Ok(())
    });
    assert_eq!(*error.kind(), ErrorKind::Runaway { limit: 1000 });
    assert_mentions(&error, &["scene `scene`", "with at", "failures.rs:", "add a wait"]);
}

#[test]
fn every_other_way_of_never_waiting_is_stopped_too() {
    let errors = [
        fails_alone(|cx: Cx| cx.laps((), async |_, ()| Ok(Lap::Again(())))),
        fails_alone(async |cx: Cx| {
            loop {
                cx.sleep_until(Timestamp::default()).await;
            }
        }),
        fails_alone(async |cx: Cx| {
            let spin = |task: &mut std::task::Context<'_>| {
                task.waker().wake_by_ref();
                Poll::Pending
            };
            while cx.part(move |_| std::future::poll_fn::<Result, _>(spin)).await.is_err() {}
            Ok(())
        }),
    ];
    errors.iter().for_each(|error| assert_eq!(*error.kind(), ErrorKind::Runaway { limit: 1000 }));
}

#[test]
fn scenes_that_only_play_each_other_are_stopped() -> Result {
    for next in
        [Play::named("scene", ()).queued(), Play::named("scene", ()).at(Timestamp::default())]
    {
        let mut rig = Rig::with(move |cx: Cx| cx.play(next.clone()));
        rig.director.limits_mut().steps_per_tick = 100;
        let events = rig.director.observe::<stagecue::Event>()?;
        rig.play::<()>();
        assert!(rig.director.runs().is_empty());
        assert_mentions(crate::rig::drain(&events).last().unwrap().cue(), &["never waits"]);
    }
    Ok(())
}

#[test]
fn a_panic_in_any_closure_fails_only_its_run() {
    let errors = [
        fails_alone(async |cx: Cx| {
            let _lock = lock_input(&cx);
            cx.apply(|_| panic!("torn page"));
            cx.until(|_| false).await;
            Ok(())
        }),
        fails_alone(async |cx: Cx| cx.with(|_| panic!("torn page")).await),
        fails_alone(async |cx: Cx| {
            cx.each_frame(|_, _| panic!("torn page")).await;
            Ok(())
        }),
        fails_alone(async |cx: Cx| cx.foreign(|_| async { panic!("torn page") }).await),
        fails_alone(async |cx: Cx| cx.part(async |_| panic!("torn page")).await.or(Ok(()))),
    ];
    for error in errors {
        assert_eq!(*error.kind(), ErrorKind::Panicked { message: "torn page".into() });
        assert_eq!(error.scene(), Some("scene"));
    }
}

#[test]
fn a_panic_in_a_cue_s_identity_fails_only_its_run() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Torn;
    impl stagecue::Cue for Torn {
        const NAME: &str = "torn";
        type Reply = ();
        fn identity(&self) -> stagecue::Identity {
            panic!("torn page")
        }
    }
    let error = fails_alone(async |cx: Cx| cx.ask(Torn).await);
    assert_eq!(*error.kind(), ErrorKind::Panicked { message: "torn page".into() });
}

#[test]
fn a_scene_s_own_error_is_placed_after_its_latest_step() {
    let error = fails_alone(async |cx: Cx| {
        cx.next_frame().await;
        Err(Error::failed("the door is broken"))
    });
    assert_mentions(&error, &["step 1 (after next_frame at", "the door is broken"]);
}

#[test]
fn endless_recursion_is_an_error() {
    let error = fails_alone(|cx: Cx| cx.call(Play::named("scene", ()).returning::<()>()));
    assert_eq!(*error.kind(), ErrorKind::TooDeep { limit: 256 });
}

#[test]
fn a_step_made_inside_a_closure_is_an_error() {
    let error = fails_alone(async |cx: Cx| {
        let inner = cx.clone();
        cx.with(move |_| std::mem::forget(inner.next_frame())).await;
        Ok(())
    });
    assert_eq!(*error.kind(), ErrorKind::StrayStep);
}

#[test]
fn an_empty_range_and_an_unregistered_slot_are_errors() {
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Visits;
    impl State for Visits {
        const NAME: &str = "visits";
    }
    let empty = fails_alone(async |cx: Cx| {
        cx.random(0..0).await;
        Ok(())
    });
    assert_mentions(&empty, &["random at", "empty"]);
    let missing = fails_alone(async |cx: Cx| cx.state(|_: &mut Visits| Ok(())).await);
    assert_mentions(&missing, &["`visits`", "not registered"]);
}

#[test]
fn an_unknown_scene_s_error_suggests_one_with_a_like_name() {
    let mut rig = Rig::with(async |_: Cx| Ok(()));
    let refused = rig.director.play(stagecue::Play::named("scene.json", ())).unwrap_err();
    assert_mentions(&refused, &["`scene.json`", "did you mean `scene`?"]);
}
