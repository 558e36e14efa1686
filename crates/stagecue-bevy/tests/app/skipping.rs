//! Skip leaves the world as watching would.

use bevy_time::Time;

use crate::rig::*;

fn global(cx: &Cx, id: &'static str) -> stagecue::Step<SceneResult<Vec3>> {
    cx.actor(id).with(|it| it.get::<GlobalTransform>().map_or(Vec3::NAN, |it| it.translation()))
}

/// Drops a marker where the torch is: straight after a move, after a line, and after a wait.
async fn carry(cx: Cx) -> SceneResult<[Vec3; 3]> {
    let cart = cx.actor("cart");
    cart.turn_to(Quat::from_rotation_z(1.0), secs(1), EaseFunction::BackOut).await?;
    cart.move_to(Vec3::Y * 10.0, secs(1), LINEAR).await?;
    let moving = global(&cx, "torch").await?;
    cx.say("Hero", "Here.").await?;
    let arrived = global(&cx, "torch").await?;
    cx.actor("hero").insert(Transform::from_xyz(5.0, 0.0, 0.0)).await?;
    cx.wait(secs(3)).await;
    let shifted = global(&cx, "torch").await?;
    cx.actor("marker").move_to(shifted, secs(1), LINEAR).await?;
    Ok([moving, arrived, shifted])
}

fn after_carrying(
    skip_at: Option<usize>,
) -> (serde_json::Value, Vec<(Transform, GlobalTransform)>) {
    let mut app = app();
    let actors = ["cart", "hero", "torch", "marker"].map(|id| app.spawn_actor(id, 1.0));
    app.world_mut().entity_mut(actors[1]).insert(ChildOf(actors[0])).add_child(actors[2]);
    let read = |mut line: Single<&mut Request<Line>>| line.respond(());
    app.add_scene("carry", carry).add_cue::<Line>().add_systems(Last, read).play("carry");
    if let Some(frames) = skip_at {
        app.frames(frames);
        app.order(|commands| commands.skip("carry", Skip::All));
        app.frames(1);
    } else {
        app.frames_until(|app| !app.outcomes().is_empty());
    }
    let place = |it| (*app.world().get(it).unwrap(), *app.world().get(it).unwrap());
    let places = actors.map(place).to_vec();
    (app.result(), places)
}

#[test]
fn transforms_and_global_ones_are_the_same_wherever_the_skip_begins() {
    let watched = after_carrying(None);
    assert!(watched.0[0] != watched.0[1] && watched.0[1] != watched.0[2]);
    for frames in [0, 1, 9, 10, 19, 20, 21, 30, 55] {
        assert_eq!(after_carrying(Some(frames)), watched, "from frame {frames}");
    }
}

#[test]
fn the_systems_of_a_skipped_frame_run_with_its_time() {
    fn fall(mut rock: Single<&mut Transform>, time: Res<Time>) {
        rock.translation.y -= time.delta_secs();
    }
    async fn drop(cx: Cx) -> SceneResult<f32> {
        cx.wait(secs(2)).await;
        Ok(global(&cx, "rock").await?.y)
    }
    let [watched, skipped] = [false, true].map(|skips| {
        let mut app = app();
        app.spawn_actor("rock", 0.0);
        app.add_systems(Update, fall.before(StagecueSystems)).add_systems(SkippedFrame, fall);
        app.add_scene("drop", drop).play("drop");
        if skips {
            app.order(|commands| commands.skip(Runs::All, Skip::All));
        }
        app.frames(if skips { 1 } else { 20 });
        (app.result(), app.transform("rock"))
    });
    assert!(watched.1.translation.y < -1.9);
    assert_eq!(skipped, watched);
}
