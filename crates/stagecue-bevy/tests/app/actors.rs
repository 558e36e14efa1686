//! Naming, moving and losing actors.

use std::f32::consts::PI;

use bevy_ecs::entity::EntityHashMap;

use crate::rig::*;

async fn walk(cx: Cx, who: Actor) -> SceneResult {
    cx.actor(who).move_to(Vec3::X * 10.0, secs(1), LINEAR).await
}

#[test]
fn an_actor_moves_turns_and_scales_with_easing_to_exactly_its_target() {
    const TURN: f32 = 1.5 * PI;
    async fn twirl(cx: Cx) -> SceneResult {
        let (hero, ease) = (cx.actor("hero"), EaseFunction::QuadraticIn);
        let moved = hero.move_to(Vec3::X * 8.0, secs(1), ease);
        let scaled = hero.scale_to(Vec3::splat(5.0), secs(1), ease);
        hero.turn_to(Quat::from_rotation_z(TURN), secs(1), LINEAR).await?;
        try_join(moved, scaled).await.map(drop)
    }
    let mut app = app();
    app.spawn_actor("hero", 0.0);
    app.add_scene("twirl", twirl).play("twirl");
    app.frames(5);
    let half = app.transform("hero");
    assert_eq!((half.translation.x, half.scale.x), (2.0, 2.0));
    assert!(half.rotation.is_normalized());
    assert!(half.rotation.angle_between(Quat::from_rotation_z(-PI / 4.0)) < 0.001);
    app.frames(5);
    let end = Transform::from_xyz(8.0, 0.0, 0.0).with_rotation(Quat::from_rotation_z(TURN));
    assert_eq!(
        (app.transform("hero"), app.result()),
        (end.with_scale(Vec3::splat(5.0)), json!(null))
    );
}

#[test]
fn a_despawn_in_mid_tween_is_an_error_that_the_scene_can_handle() {
    async fn escort(cx: Cx) -> SceneResult<bool> {
        let walked = walk(cx.clone(), "guard".into()).await;
        cx.say("Hero", "He is gone.").await?;
        Ok(matches!(walked.unwrap_err().kind(), ErrorKind::Missing { .. }))
    }
    let mut app = app();
    let guard = app.spawn_actor("guard", 0.0);
    app.add_scene("escort", escort).add_cue::<Line>().play("escort");
    app.frames(3);
    app.world_mut().despawn(guard);
    app.frames(1);
    let save = app.save();
    app.load(save);
    app.answer::<Line>(());
    assert_eq!(app.result(), json!(true));
}

#[test]
fn an_error_names_the_actor_and_what_is_wrong_with_it() {
    let mut app = app();
    app.add_scene("walk", walk).play(Play::named("walk", "gaurd"));
    assert_mentions(app.failure(), &["the actor `gaurd` is not in the game", "actors.rs:"]);

    app.world_mut().spawn(Actor::new("ghost"));
    app.play(Play::named("walk", "ghost"));
    assert_mentions(app.failure(), &["Transform` of the actor `ghost`"]);

    app.spawn_actor("ghost", 0.0);
    app.play(Play::named("walk", "ghost"));
    assert_mentions(app.failure(), &["2 entities are the actor `ghost`"]);
}

#[test]
fn an_id_follows_a_respawn_in_either_order_and_a_renaming() {
    let mut app = app();
    let first = app.spawn_actor("guard", 0.0);
    app.add_scene("walk", walk).play(Play::named("walk", "guard"));
    let second = app.spawn_actor("guard", 0.0);
    app.world_mut().despawn(first);
    app.frames(2);
    app.world_mut().entity_mut(second).insert(Actor::new("retired"));
    app.spawn_actor("guard", 0.0);
    app.frames(8);
    let x = ["retired", "guard"].map(|id| app.transform(id).translation.x);
    assert_eq!(x, [2.0, 10.0]);
}

#[test]
fn an_actor_from_before_the_plugin_is_found() {
    let mut app = App::new();
    let early = app.spawn_actor("early", 0.0);
    app.add_plugins(StagecuePlugin::default());
    assert_eq!(app.world().resource::<Actors>().get("early"), Ok(early));
}

#[derive(Component)]
struct Boss;

#[test]
fn a_load_despawns_the_boss_and_not_the_chest_that_has_its_old_entity() {
    async fn slay(cx: Cx) -> SceneResult {
        let boss = cx.run_system(|boss: Single<&Actor, With<Boss>>| boss.clone()).await?;
        cx.say("Hero", "Begone.").await?;
        cx.actor(boss).despawn().await
    }
    let game = |order: [&'static str; 2]| {
        let mut app = app();
        let entities = order.map(|id| app.spawn_actor(id, 0.0));
        let boss = app.world().resource::<Actors>().get("boss").unwrap();
        app.world_mut().entity_mut(boss).insert(Boss);
        app.add_scene("slay", slay).add_cue::<Line>();
        (app, entities)
    };
    let (mut before, [old_boss, _]) = game(["boss", "chest"]);
    before.play("slay");
    let (mut after, [chest, boss]) = game(["chest", "boss"]);
    assert_eq!(chest, old_boss);
    after.load(before.save());
    after.answer::<Line>(());
    assert!(after.exists(chest) && !after.exists(boss));
}

#[test]
fn an_entity_is_refused_on_every_way_into_a_save() {
    #[derive(Serialize, Deserialize)]
    struct Aim {
        at: Vec<Option<Entity>>,
    }
    cue!(Aim = "aim", slot = |_| "turret");
    const ANY: Entity = Entity::PLACEHOLDER;
    async fn keep(cx: Cx, way: u32) -> SceneResult {
        match way {
            0 => _ = cx.with(|world| world.spawn_empty().id()).await,
            1 => _ = cx.run_system(|| Aim { at: vec![Some(ANY)] }).await,
            2 => _ = cx.until_some(|_| Some(EntityHashMap::from([(ANY, 1)]))).await,
            3 => _ = cx.actor("hero").with(|hero| Box::new(hero.id())).await,
            4 => _ = cx.call(Play::named("keep", ANY)).await?,
            _ => cx.ask(Aim { at: vec![Some(ANY)] }).await?,
        }
        Ok(())
    }
    let mut app = app();
    app.spawn_actor("hero", 0.0);
    app.add_scene("keep", keep).add_cue::<Aim>();
    for way in 0..6 {
        app.play(Play::named("keep", way));
        app.frames(1);
        assert_eq!(app.outcomes().len(), way + 1);
        assert_mentions(app.failure(), &["Entity` would name something else", "`Actor`"]);
    }

    let mut app = crate::rig::app();
    app.add_snapshot(|| ANY, |_: In<Entity>| {});
    assert_mentions(app.try_save().unwrap_err(), &["Entity` would name something else"]);
}
