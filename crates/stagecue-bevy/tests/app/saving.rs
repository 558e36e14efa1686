//! Saving, loading and rewinding with the game's snapshot.

use stagecue::OnMismatch;
use stagecue_bevy::History;

use crate::rig::*;

pub(crate) type Places = Vec<(Actor, Vec3)>;

pub(crate) fn capture(actors: Query<(&Actor, &Transform)>) -> Places {
    let mut places = Vec::from_iter(actors.iter().map(|(id, at)| (id.clone(), at.translation)));
    places.sort_by(|a, b| a.0.cmp(&b.0));
    places
}

pub(crate) fn restore(
    In(places): In<Places>,
    old: Query<Entity, With<Actor>>,
    mut commands: Commands,
) {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    for (id, at) in places {
        commands.spawn((id, Transform::from_translation(at)));
    }
}

async fn stroll(cx: Cx) -> SceneResult {
    for (line, x) in [("One.", 10.0), ("Two.", 20.0), ("Three.", 30.0)] {
        cx.say("Hero", line).await?;
        cx.actor("hero").move_to(Vec3::X * x, secs(1), LINEAR).await?;
    }
    Ok(())
}

fn game() -> App {
    let mut app = app_with(StagecuePlugin::default().with_rewind(Stage::main(), 8));
    app.spawn_actor("hero", 0.0);
    app.add_scene("stroll", stroll).add_cue::<Line>().add_snapshot(capture, restore).frames(1);
    app
}

fn x(app: &mut App) -> f32 {
    app.transform("hero").translation.x
}

#[test]
fn a_save_in_mid_move_goes_on_in_a_new_app_and_in_the_same_one() {
    let mut first = game();
    let old_run = first.play("stroll");
    first.answer::<Line>(());
    first.frames(5);
    let save = first.save();
    first.frames(5);
    first.answer::<Line>(());
    for mut app in [first, game()] {
        let loads = app.record::<GameLoaded>();
        let old_runs = app.all::<Run>();
        app.load(save.clone());
        assert_eq!((x(&mut app), loads.lock().unwrap().len(), app.all::<Run>().len()), (5.0, 1, 1));
        assert!(!old_runs.contains(&old_run) || !app.exists(old_run));
        app.frames(5);
        assert_eq!((x(&mut app), app.lines()), (10.0, vec!["Two.".to_owned()]));
    }
}

#[test]
fn a_loaded_request_finds_the_loaded_world() {
    let mut app = game();
    app.play("stroll");
    let save = app.save();
    app.add_observer(
        |line: On<Add<Request<Line>>>, actors: Res<Actors>, mut commands: Commands| {
            commands.entity(line.entity).insert(ChildOf(actors.get("hero").unwrap()));
        },
    );
    app.load(save);
    assert_eq!((app.lines().len(), app.all::<ChildOf>().len()), (1, 1));
}

#[test]
fn a_refused_save_changes_nothing() {
    let mut other_snapshot = app();
    other_snapshot.add_snapshot(|| true, |_: In<bool>| {});
    let mut other_scene = app();
    let only_waits = async |cx: Cx| {
        cx.wait(secs(9)).await;
        Ok(())
    };
    other_scene.add_scene("stroll", only_waits).play("stroll");

    let mut app = game();
    let (failures, run) = (app.record::<LoadFailed>(), app.play("stroll"));
    let entities = (app.all::<Actor>(), app.all::<Request<Line>>());
    app.load(other_snapshot.save());
    app.load(other_scene.save());
    app.frames(1);
    assert_eq!(failures.lock().unwrap().len(), 2);
    assert!(app.exists(run) && entities == (app.all::<Actor>(), app.all::<Request<Line>>()));

    let (loads, save) = (app.record::<GameLoaded>(), other_scene.save());
    app.order(|commands| commands.load_with(save, OnMismatch::Drop));
    assert_eq!((loads.lock().unwrap()[0].misfits.len(), app.all::<Run>().len()), (1, 0));
}

#[test]
fn a_scene_can_set_off_a_save_of_itself() {
    async fn checkpoint(cx: Cx) -> SceneResult {
        cx.run_system(|mut commands: Commands| commands.save(keep)).await?;
        cx.say("Hero", "Saved.").await
    }
    let [mut before, mut after] = [game(), game()];
    before.add_scene("checkpoint", checkpoint).play("checkpoint");
    after.add_scene("checkpoint", checkpoint).load(before.take_save().unwrap());
    assert_eq!(after.lines(), ["Saved."]);
    assert!(!after.world().contains_resource::<Saved>());
}

#[test]
fn a_rewind_puts_the_world_back_and_keeps_the_entity_of_the_run() {
    let mut app = game();
    let run = app.play("stroll");
    for _ in 0..2 {
        app.answer::<Line>(());
        app.frames(10);
    }
    assert_eq!(app.world().non_send::<History>().moments().count(), 2);
    for (line, at) in [("Two.", 10.0), ("One.", 0.0), ("One.", 0.0)] {
        app.order(|commands| commands.rewind(1));
        assert_eq!((app.lines(), x(&mut app)), (vec![line.to_owned()], at));
    }
    assert_eq!(app.all::<Run>(), [run]);
}

#[test]
fn a_run_whose_entity_goes_with_the_restored_world_is_not_cancelled() {
    let mut app = game();
    let (run, hero) = (app.play("stroll"), app.all::<Actor>()[0]);
    app.world_mut().entity_mut(run).insert(ChildOf(hero));
    app.answer::<Line>(());
    app.order(|commands| commands.rewind(1));
    app.frames(2);
    assert_eq!((app.lines(), app.all::<Run>().len()), (vec!["One.".to_owned()], 1));
}

#[test]
fn rewinding_without_a_history_says_what_to_add() {
    let (log, mut app) = (Log::new(), app());
    app.order(|commands| commands.rewind(1));
    assert_mentions(log.text(), &["with_rewind"]);
}

#[test]
fn a_load_whose_restore_fails_halfway_is_taken_back() {
    fn place(
        In(places): In<Places>,
        actors: Res<Actors>,
        mut all: Query<&mut Transform>,
    ) -> Result {
        for (id, at) in places {
            all.get_mut(actors.get(id.as_str())?)?.translation = at;
        }
        Ok(())
    }
    let mut old = game();
    old.spawn_actor("rat", 0.0);
    old.play("stroll");

    let mut app = app_with(StagecuePlugin::default().with_rewind(Stage::main(), 8));
    app.spawn_actor("hero", 0.0);
    let run = app
        .add_scene("stroll", stroll)
        .add_cue::<Line>()
        .add_snapshot(capture, place)
        .play("stroll");
    app.answer::<Line>(());
    app.frames(10);
    let failures = app.record::<LoadFailed>();
    app.load(old.save());
    assert_mentions(&failures.lock().unwrap()[0].error, &["not restored", "`rat`"]);
    assert_eq!(
        (x(&mut app), app.lines(), app.all::<Run>()),
        (10.0, vec!["Two.".to_owned()], vec![run])
    );
    app.answer::<Line>(());
    app.frames(10);
    assert_eq!((x(&mut app), app.lines()), (20.0, vec!["Three.".to_owned()]));

    let hero = app.all::<Actor>()[0];
    app.world_mut().entity_mut(hero).insert(Actor::new("ghost"));
    app.order(|commands| commands.rewind(1));
    assert_eq!((failures.lock().unwrap().len(), app.lines()), (2, vec!["Three.".to_owned()]));
    app.world_mut().entity_mut(hero).insert(Actor::new("hero"));
    for line in ["Two.", "One."] {
        app.order(|commands| commands.rewind(1));
        assert_eq!(app.lines(), [line]);
    }
}

#[test]
fn a_save_that_ends_a_scene_holds_the_scene_that_its_end_plays() {
    async fn chapter(cx: Cx) -> SceneResult {
        cx.run_system(|mut commands: Commands| commands.save(keep)).await
    }
    let [mut before, mut after] = [game(), game()];
    before.add_observer(|_: On<RunEnded>, mut commands: Commands| _ = commands.play("stroll"));
    before.add_scene("chapter", chapter).play("chapter");
    after.load(before.take_save().unwrap());
    assert_eq!(after.lines(), ["One."]);
}

#[test]
fn a_rewind_keeps_what_observers_did_in_the_tick_of_its_line() {
    async fn knock(_: Cx) -> SceneResult {
        Ok(())
    }
    let mut app = game();
    app.add_scene("knock", knock).add_observer(|_: On<RunEnded>, mut commands: Commands| {
        commands.spawn((Actor::new("porter"), Transform::default()));
    });
    app.order(|commands| _ = commands.play("knock"));
    app.play(Play::named("stroll", ()).queued());
    app.answer::<Line>(());
    app.frames(10);
    app.order(|commands| commands.rewind(1));
    assert_eq!((app.lines(), app.all::<Actor>().len()), (vec!["One.".to_owned()], 2));
}

#[test]
fn a_patched_scene_takes_its_new_steps_only_in_new_runs() {
    async fn patched(cx: Cx) -> SceneResult {
        if cx.version() >= 2 {
            cx.say("Hero", "Zero.").await?;
        }
        stroll(cx).await
    }
    let (mut old, mut app) = (game(), app());
    old.play("stroll");
    app.add_scene_versioned("stroll", 2, patched).add_cue::<Line>().play("stroll");
    assert_eq!(app.lines(), ["Zero."]);
    app.load(old.save());
    assert_eq!(app.lines(), ["One."]);
}

#[test]
#[cfg(feature = "stories")]
fn a_save_goes_through_a_file_and_a_bad_file_is_refused() {
    let (log, folder) = (Log::new(), tempfile::tempdir().unwrap());
    let [slot, lost, notes] =
        ["saves/one.json", "lost.json", "notes.txt"].map(|it| folder.path().join(it));
    let [mut before, mut after] = [game(), game()];
    let (saves, failures) = (before.record::<GameSaved>(), after.record::<LoadFailed>());
    std::fs::write(&notes, "Buy milk.").unwrap();
    before.play("stroll");
    before.order(|commands| [&slot, &notes].map(|file| commands.save_file(file)));
    assert_eq!(saves.lock().unwrap().len(), 1);
    assert_mentions(before.take_save().unwrap_err(), &["notes.txt"]);
    assert_eq!(std::fs::read_to_string(&notes).unwrap(), "Buy milk.");

    after.order(|commands| [&slot, &lost, &notes].map(|file| commands.load_file(file)));
    assert_eq!((after.lines(), failures.lock().unwrap().len()), (vec!["One.".to_owned()], 2));
    assert_mentions(log.text(), &["lost.json was not loaded", "notes.txt was not loaded"]);
}

#[cfg(feature = "stories")]
#[test]
fn a_save_that_did_not_load_is_copied_before_the_game_saves_over_it() {
    let folder = tempfile::tempdir().unwrap();
    let [slot, copy] = ["one.json", "one.json.bak"].map(|it| folder.path().join(it));
    let (mut before, mut patched) = (game(), app());
    before.play("stroll");
    before.order(|commands| commands.save_file(&slot));
    let progress = std::fs::read_to_string(&slot).unwrap();

    patched.order(|commands| commands.load_file(&slot));
    for _ in 0..2 {
        patched.frames(1);
        patched.order(|commands| commands.save_file(&slot));
    }
    assert_ne!(std::fs::read_to_string(&slot).unwrap(), progress);
    assert_eq!(std::fs::read_to_string(copy).unwrap(), progress);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
