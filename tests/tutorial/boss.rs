use serde::{Deserialize, Serialize};
use stagecue::{Choice, Ease, Line, Result, Scene, cue, join3, secs, signal, try_join};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Game { hero: f32, boss: f32, camera: f32, dead: bool, hurt: bool, locked: bool }

/// A cue is something that the scene asks of the game. This one is answered when its clip ends.
#[derive(Serialize, Deserialize)]
struct Voice(String);
cue!(Voice = "voice");

/// A signal is something that the game tells the scene.
#[derive(Clone, Serialize, Deserialize)]
struct Dodged;
signal!(Dodged = "dodged");

async fn boss(cx: Scene<Game>) -> Result {
    cx.apply(|game| game.locked = true);
    let _unlock = cx.defer(|game| game.locked = false); // runs however the scene ends

    // If the hero dies, the entrance is dropped, which stops its work and withdraws its cues.
    cx.unless(|game| game.dead, entrance(&cx)).await.unwrap_or(Ok(()))
}

async fn entrance(cx: &Scene<Game>) -> Result {
    let (hero, boss, camera) = join3(
        cx.tween_to(secs(1), Ease::Linear, |game| Some(&mut game.hero), 4.0),
        cx.tween_to(secs(2), Ease::Out, |game| Some(&mut game.boss), 6.0),
        cx.tween_to(secs(2), Ease::InOut, |game| Some(&mut game.camera), 10.0),
    )
    .await;
    hero.and(boss).and(camera)?; // a tween fails if what it moves is gone

    try_join(cx.say("Boss", "You dare?"), cx.ask(Voice("dare".into()))).await?;

    let choice = Choice::new().option("taunt", "I do.").option("wait", "…");
    if cx.choose(choice.time_limit(secs(3), "wait")).await? == "wait" {
        return cx.ask(Line::new("The silence stretches.")).await;
    }
    if cx.timeout(secs(1), cx.signal::<Dodged>()).await.is_err() {
        cx.apply(|game| game.hurt = true);
    }
    Ok(())
}
