//! The plugin, its commands and the events of runs.

use std::sync::{Arc, Mutex};

use bevy_time::{Fixed, Time, Virtual};
use stagecue::Timestamp;

use crate::rig::*;

async fn nap(cx: Cx) -> SceneResult<u32> {
    cx.wait(secs(1)).await;
    Ok(7)
}

fn frames_of_a_nap(mut app: App, prepare: impl FnOnce(&mut App)) -> Option<usize> {
    app.add_scene("nap", nap).frames(1);
    prepare(&mut app);
    app.play("nap");
    (1..=40).find(|_| {
        app.frames(1);
        !app.outcomes().is_empty()
    })
}

#[test]
fn scenes_go_by_the_chosen_schedule_and_clock() {
    let slow =
        |app: &mut App| app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.5);
    let pause = |app: &mut App| app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let short_steps =
        |app: &mut App| _ = app.insert_resource(Time::<Fixed>::from_duration(FRAME / 4));
    let real = || StagecuePlugin::default().with_clock(Clock::Real);

    assert_eq!(frames_of_a_nap(app(), |_| {}), Some(10));
    assert_eq!(frames_of_a_nap(app(), slow), Some(20));
    assert_eq!(frames_of_a_nap(app(), pause), None);
    assert_eq!(frames_of_a_nap(app_with(real()), pause), Some(10));
    let fixed = StagecuePlugin::default().in_schedule(FixedUpdate);
    assert_eq!(frames_of_a_nap(app_with(fixed), short_steps), Some(10));
    assert_eq!(frames_of_a_nap(app_with(real().in_schedule(FixedUpdate)), short_steps), Some(10));
}

#[test]
fn a_run_condition_on_the_set_stops_scenes() {
    let stop = |app: &mut App| _ = app.configure_sets(Update, StagecueSystems.run_if(|| false));
    assert_eq!(frames_of_a_nap(app(), stop), None);
}

#[test]
fn a_run_is_an_entity_that_hears_of_its_life() {
    let mut app = app();
    let heard = Arc::new(Mutex::new(Vec::new()));
    let [a, b, c, d] = [(); 4].map(|()| heard.clone());
    let run = app.add_scene("nap", nap).order(|commands| {
        commands
            .play("nap")
            .observe(move |it: On<RunStarted>| {
                a.lock().unwrap().push(format!("{} began", it.scene))
            })
            .observe(move |_: On<RunPaused>| b.lock().unwrap().push("paused".to_owned()))
            .observe(move |_: On<RunResumed>| c.lock().unwrap().push("resumed".to_owned()))
            .observe(move |it: On<RunEnded>| d.lock().unwrap().push(format!("{:?}", it.outcome)))
            .id()
    });
    app.frames(1);
    assert_eq!(app.world().get::<Run>(run).unwrap().stage(), &Stage::main());
    app.order(|commands| commands.pause(run));
    app.frames(20);
    app.order(|commands| commands.resume("nap"));
    app.frames(11);
    assert_eq!(*heard.lock().unwrap(), ["nap began", "paused", "resumed", "Finished(Number(7))"]);
    assert!(!app.exists(run));
}

#[test]
fn despawning_a_run_cancels_it_and_runs_its_cleanup() {
    async fn lock(cx: Cx) -> SceneResult {
        let _unlock = cx.defer(|world| _ = world.spawn(Actor::new("unlocked")));
        cx.wait(secs(60)).await;
        Ok(())
    }
    let mut app = app();
    let run = app.add_scene("lock", lock).play("lock");
    app.world_mut().despawn(run);
    app.frames(1);
    assert_eq!((app.outcomes(), app.all::<Actor>().len()), (vec![Outcome::Cancelled], 1));
}

#[test]
fn a_refused_play_is_logged_and_reaches_an_observer_added_after_it() {
    let (log, mut app) = (Log::new(), app());
    app.add_scene("nap", nap).play("nap");
    let mark = |refused: On<RunRefused>, mut commands: Commands| {
        commands.spawn(Actor::new(refused.error.to_string()));
    };
    let refused =
        app.order(|commands| ["nap", "npa"].map(|it| commands.play(it).observe(mark).id()));
    app.frames(1);
    assert_eq!((app.all::<Actor>().len(), app.all::<Run>().len()), (2, 1));
    assert!(!app.exists(refused[0]) && !app.exists(refused[1]));
    assert_mentions(log.text(), &["WARN", "`main`", "ERROR", "`npa`"]);
}

#[test]
fn a_play_takes_arguments_and_options() {
    async fn echo(cx: Cx, word: String) -> SceneResult<String> {
        cx.next_frame().await;
        Ok(word)
    }
    let mut app = app();
    app.add_scene("echo", echo).order(|commands| {
        commands.play(Play::named("echo", "one"));
        commands
            .play(Play::named("echo", "again").once())
            .observe(|_: On<RunEnded>| -> () { panic!("it is no run") });
        commands.play(Play::named("echo", "two").queued());
    });
    assert_eq!(app.all::<Run>().len(), 2);
    app.frames(4);
    assert_eq!(app.outcomes(), [json!("one"), json!("two")].map(Outcome::Finished));
}

#[test]
fn a_stage_means_the_run_that_has_it_and_not_one_that_waits() {
    let mut app = app();
    app.add_scene("nap", nap).order(|commands| {
        commands.play(Play::named("nap", ()).at(Timestamp::default() + secs(3600)));
        commands.cancel(Stage::main());
        commands.play("nap");
        commands.play(Play::named("nap", ()).queued());
        commands.skip(Stage::main(), Skip::All);
    });
    app.frames(2);
    assert_eq!((app.outcomes().len(), app.result(), app.all::<Run>().len()), (1, json!(7), 2));
    app.order(|commands| commands.cancel(Runs::All));
    app.frames(1);
    assert!(app.all::<Run>().is_empty());
}

#[test]
fn an_observer_that_a_scene_triggers_can_command_the_director() {
    #[derive(Event)]
    struct Alarm;
    async fn sneak(cx: Cx) -> SceneResult {
        cx.apply(|world| world.trigger(Alarm));
        cx.wait(secs(60)).await;
        Ok(())
    }
    let mut app = app();
    app.add_scene("sneak", sneak).add_scene("nap", nap).add_observer(
        |_: On<Alarm>, mut commands: Commands| {
            commands.cancel("sneak");
            commands.play("nap");
            commands.skip("nap", Skip::All);
        },
    );
    app.play("sneak");
    app.frames(1);
    assert_eq!(app.outcomes(), [Outcome::Cancelled, Outcome::Finished(json!(7))]);
}

#[test]
fn a_run_that_a_scene_plays_gets_an_entity_too() {
    async fn parent(cx: Cx) -> SceneResult {
        cx.play(Play::named("nap", ()).on("bed")).await.map(drop)
    }
    let mut app = app();
    app.add_scene("parent", parent).add_scene("nap", nap).play("parent");
    let stage = app.system(|run: Single<&Run>| run.stage().clone());
    assert_eq!(stage, "bed".into());
}

#[test]
fn a_new_game_despawns_the_old_runs_and_not_the_next() {
    let mut app = app();
    let old = app.add_scene("nap", nap).play("nap");
    let new = app.order(|commands| {
        commands.direct(|director, _| director.reset(0));
        commands.play("nap").id()
    });
    app.frames(1);
    assert!(!app.exists(old) && app.exists(new));
    app.frames(10);
    assert_eq!(app.outcomes(), [Outcome::Finished(json!(7))]);
}

#[test]
#[should_panic = "`StagecuePlugin` has not been added"]
fn a_scene_added_before_the_plugin_says_so() {
    App::new().add_scene("nap", nap);
}
