use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use stagecue_bevy::prelude::*;

async fn hello(cx: Cx) -> SceneResult {
    cx.say("Mara", "Press Space.").await?;
    cx.wait(secs(0.5)).await;
    cx.say("Mara", "That is all there is to it.").await
}

fn main() {
    let go_on = |mut line: Single<&mut Request<Line>>| line.respond(());
    App::new()
        .add_plugins((DefaultPlugins, StagecuePlugin::default()))
        .add_scene("hello", hello)
        .add_cue_with(|line: &Line| Text::new(line.to_string()))
        .add_systems(Update, go_on.run_if(input_just_pressed(KeyCode::Space)))
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn(Camera2d);
            commands.play("hello");
        })
        .run();
}
