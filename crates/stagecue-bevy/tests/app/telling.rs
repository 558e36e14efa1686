//! A told cue reaches the game's systems once, wherever they run and whenever it saves.

use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::{Fixed, Time};

use crate::rig::*;

#[derive(Serialize, Deserialize)]
struct Gift(u32);
cue!(Gift = "gift");

#[derive(Resource)]
struct Gold(u32);

async fn reward(cx: Cx) -> SceneResult {
    cx.tell(Gift(5));
    cx.run_system(|mut commands: Commands| commands.save(keep)).await?;
    cx.say("Mara", "Keep it.").await?;
    cx.say("Mara", "Go.").await
}

fn game(schedule: InternedScheduleLabel) -> App {
    let take = |gift: Single<&Request<Gift>, Added<Request<Gift>>>, mut gold: ResMut<Gold>| {
        gold.0 += gift.cue().0;
    };
    let mut app = app_with(StagecuePlugin::default().with_rewind(Stage::main(), 8));
    app.insert_resource(Gold(0))
        .insert_resource(Time::<Fixed>::from_duration(FRAME * 5))
        .add_scene("reward", reward)
        .add_cue::<Line>()
        .add_cue::<Gift>()
        .add_systems(schedule, take)
        .add_snapshot(|gold: Res<Gold>| gold.0, |In(n), mut gold: ResMut<Gold>| gold.0 = n);
    app
}

fn gold(app: &App) -> u32 {
    app.world().resource::<Gold>().0
}

#[test]
fn a_save_and_a_rewind_hold_what_any_system_makes_of_it() {
    for schedule in [First.intern(), FixedUpdate.intern(), Last.intern()] {
        let [mut before, mut after] = [game(schedule), game(schedule)];
        before.play("reward");
        before.frames(9);
        after.load(before.take_save().unwrap());
        after.frames(9);
        assert_eq!((gold(&before), gold(&after)), (5, 5), "{schedule:?}");

        before.answer::<Line>(());
        before.order(|commands| commands.rewind(1));
        before.frames(9);
        assert_eq!((gold(&before), before.lines()), (5, vec!["Keep it.".to_owned()]));
    }
}

#[test]
fn a_scene_that_tells_in_every_frame_does_not_keep_a_save_waiting() {
    async fn shower(cx: Cx) -> SceneResult {
        for _ in 0..20 {
            cx.tell(Gift(1));
            cx.next_frame().await;
        }
        Ok(())
    }
    let answer = |mut gift: Single<&mut Request<Gift>>| gift.respond(());
    for is_answered in [false, true] {
        let [mut before, mut after] = [(); 2].map(|()| game(First.intern()));
        before.add_systems(PreUpdate, answer.run_if(move || is_answered));
        before.add_scene("shower", shower).play("shower");
        before.order(|commands| commands.save(keep));
        before.frames(6);
        after.add_scene("shower", shower).load(before.take_save().unwrap());
        [&mut before, &mut after].into_iter().for_each(|app| app.frames(30));
        assert_eq!((gold(&before), gold(&after)), (20, 20));
    }
}

#[test]
fn a_waiting_save_is_made_before_the_app_exits() {
    let mut app = game(Last.intern());
    app.add_systems(Last, |mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success));
    app.play("reward");
    let save = app.take_save().unwrap();
    app.insert_resource(Gold(0)).load(save);
    assert_eq!(gold(&app), 5);
}

#[test]
#[cfg(feature = "harness")]
fn the_harness_saves_when_a_game_would() {
    async fn gift(cx: Cx) -> SceneResult {
        cx.next_frame().await;
        cx.tell(Gift(5));
        cx.wait(secs(0.05)).await;
        Ok(())
    }
    let make = || {
        let mut app = game(First.intern());
        app.add_scene("gift", gift);
        app
    };
    stagecue_bevy::harness::<u32>(make, "gift").check_saving().unwrap();
}
