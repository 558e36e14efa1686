//! Your own scenes in the terminal player, with its saves, rewind, skip and debug pane.
//!
//! `cargo run --example terminal_player`; add `-- --help` for its flags.

use std::process::ExitCode;

use serde::{Deserialize, Serialize};
use stagecue::{Choice, Result, Scene, secs};
use stagecue_cli::Player;

const GATE: i32 = 30;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Road {
    hero: f32,
}

async fn the_gate(cx: Scene<Road>) -> Result<&'static str> {
    cx.tween(secs(2), |road, along| road.hero = along * (GATE - 2) as f32).await;
    cx.say("Guard", "[b]Halt![/b][pause=0.5/] Who goes there?").await?;
    let answer = Choice::from([("friend", "A friend"), ("nobody", "Nobody")]);
    if cx.choose(answer.time_limit(secs(10), "nobody")).await? == "friend" {
        cx.say("Guard", "I have no friends.").await?;
        return Ok("turned away");
    }
    cx.say("Guard", "Good. Nobody may pass.").await?;
    cx.tween(secs(1), |road, along| road.hero = (GATE - 2) as f32 + along * 12.0).await;
    Ok("let in")
}

fn main() -> ExitCode {
    Player::new(Road::default(), the_gate)
        .scenery(|road, canvas| {
            canvas.write(GATE, 3, "[color=red]G[/color]");
            canvas.write(road.hero as i32, 4, "[color=yellow]@[/color]");
            canvas.write(0, 5, &"=".repeat(canvas.width() as usize));
        })
        .run()
}
