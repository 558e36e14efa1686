//! A game that is written in Rust, with an entry point of its own.

use godot::prelude::*;
use stagecue::{CommandEnd, Line, Priority, Result, Scene, secs};
use stagecue_godot::{Game, Scenes, StagecueDirector};
use stagecue_graph::Start;
use stagecue_story::Action;

async fn entrance(cx: Scene<Game>, door: f32) -> Result<f32> {
    let hero = |game: &Game| game.node::<Node2D>("../Hero");
    let _shown = cx.defer(move |game| hero(game).set_visible(true));
    cx.apply(move |game| hero(game).set_visible(false));
    cx.tween(secs(1), move |game, along| hero(game).set_position(Vector2::RIGHT * door * along))
        .await;
    cx.say("Hero", "Here.").await?;
    Ok(cx.with(move |game| hero(game).get_position().x).await)
}

async fn mingle(cx: Scene<Game>) -> Result {
    cx.call(Start::graph("aside.json")).await?;
    cx.ask(Action::new("bow", [])).await?;
    cx.ask_all(Line::new("To all")).await?;
    cx.tell(Line::new("Told"));
    Ok(())
}

async fn celebrate(cx: Scene<Game>) -> Result<CommandEnd> {
    let _pose = cx.hold(|game| game.arbiter("../Arbiter"), "pose".to_variant(), Priority(1));
    cx.say("Hero", "Ready?").await?;
    Ok(cx.command(|game| game.arbiter("../Arbiter"), "cheer".to_variant(), Priority(2)).await)
}

#[derive(GodotClass)]
#[class(no_init)]
struct RustGame;

#[godot_api]
impl RustGame {
    #[func]
    fn register(director: Gd<StagecueDirector>) -> bool {
        director.set_up(|director| {
            director.limits_mut().backlog = 1;
            Ok(())
        });
        director.register("entrance", entrance).is_ok()
            && director.register("mingle", mingle).is_ok()
            && director.register("celebrate", celebrate).is_ok()
    }

    #[func]
    fn enter(director: Gd<StagecueDirector>, door: f32) -> String {
        let played =
            director.register("entrance", entrance).and_then(|it| director.play(it.with(door)));
        played.err().map(|error| error.to_string()).unwrap_or_default()
    }

    #[func]
    fn count_runs(director: Gd<StagecueDirector>) -> i64 {
        director.with_director(|director| director.runs().len() as i64).unwrap_or(-1)
    }
}

#[cfg(not(feature = "entry-point"))]
#[expect(unsafe_code, reason = "Godot enters a library through C")]
mod entry_point {
    use godot::prelude::{ExtensionLibrary, gdextension};

    #[gdextension]
    unsafe impl ExtensionLibrary for super::RustGame {}
}
