//! The arbiter as a component.

use stagecue::CommandEnd;

use crate::rig::*;

type Pose = &'static str;

async fn cheer(cx: Cx) -> SceneResult<CommandEnd> {
    let hero = cx.actor("hero");
    let _pose = hero.hold("proud", Priority(1)).await?;
    cx.say("Hero", "A key!").await?;
    hero.command("jump", Priority(2)).await
}

fn walk(mut poses: Query<&mut Arbiter<Pose>>) {
    poses.iter_mut().for_each(|mut pose| pose.submit("movement", "walk", Priority(0)));
}

fn game() -> (App, Entity) {
    let mut app = app();
    app.add_plugins(ArbiterPlugin::<Pose>::default()).add_systems(Update, walk);
    let hero = app.world_mut().spawn((Actor::new("hero"), Arbiter::<Pose>::default())).id();
    app.add_scene("cheer", cheer).add_cue::<Line>();
    (app, hero)
}

#[test]
fn a_scene_outranks_a_system_through_a_load_and_then_gives_way() {
    let (mut app, hero) = game();
    let changes = app.record::<ArbiterChanged<Pose>>();
    app.frames(2);
    app.play("cheer");
    let save = app.save();
    app.load(save);
    app.frames(2);
    app.answer::<Line>(());
    app.world_mut().get_mut::<Arbiter<Pose>>(hero).unwrap().complete();
    app.frames(2);
    let changes = Vec::from_iter(changes.lock().unwrap().iter().map(|it| it.change));
    let (set, play) = (Change::Set, Change::Play);
    assert_eq!(changes, [set("walk"), set("proud"), play("jump"), set("walk")]);
    assert_eq!(app.result(), json!(CommandEnd::Completed));
}

#[test]
fn a_despawn_before_or_during_a_claim_is_an_error() {
    for steps_before in 0..3 {
        let (mut app, hero) = game();
        let steps: [fn(&mut App); 2] = [|app| _ = app.play("cheer"), |app| app.answer::<Line>(())];
        steps.iter().take(steps_before).for_each(|step| step(&mut app));
        app.world_mut().despawn(hero);
        steps.iter().skip(steps_before).take(1).for_each(|step| step(&mut app));
        app.frames(1);
        assert_mentions(app.failure(), &["the actor `hero` is not in the game"]);
    }
}

#[test]
fn a_claim_that_nothing_would_resolve_names_the_plugin() {
    let mut app = app();
    app.world_mut().spawn((Actor::new("hero"), Arbiter::<Pose>::default()));
    app.add_scene("cheer", cheer);
    for _ in 0..2 {
        app.play("cheer");
        assert_mentions(app.failure(), &["ArbiterPlugin::<&str, "]);
    }
}

#[test]
fn a_claim_on_an_actor_that_a_load_lacks_does_not_hang() {
    let [(mut before, _), (mut after, hero)] = [game(), game()];
    before.play("cheer");
    before.answer::<Line>(());
    after.world_mut().despawn(hero);
    after.load(before.save());
    after.frames(2);
    assert!(matches!(after.failure().kind(), ErrorKind::Missing { .. }));
}
