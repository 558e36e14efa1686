use serde::{Deserialize, Serialize};
use stagecue::{Choice, Cue, Line, Result, Scene, Winner, join3, race, secs, try_join};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Game { hero: f32, boss: f32, camera: f32, dead: bool, enraged: bool, locked: bool }

/// A cue of our own. Whoever handles it answers when the clip has ended.
#[derive(Serialize, Deserialize)]
struct Voice { clip: String }

impl Cue for Voice {
    const NAME: &str = "voice";
    type Reply = ();
}

async fn boss(cx: Scene<Game>) -> Result {
    cx.apply(|game| game.locked = true);
    let _unlock = cx.defer(|game| game.locked = false); // runs however the scene ends

    // The loser of a race is dropped, which stops its work and withdraws its cues.
    match race(entrance(&cx), cx.until(|game| game.dead)).await {
        Winner::First(result) => result,
        Winner::Second(()) => Ok(()),
    }
}

async fn entrance(cx: &Scene<Game>) -> Result {
    let pan = cx.tween(secs(2), |game, along| game.camera = 10.0 * along);
    join3(walk(cx, |game| &mut game.hero, 4.0), walk(cx, |game| &mut game.boss, 6.0), pan).await;

    try_join(cx.say("Boss", "You dare?"), cx.ask(Voice { clip: "dare".into() })).await?;

    let choice = Choice::new().option("taunt", "I do.").option("wait", "…");
    match cx.choose(choice.time_limit(secs(3), "wait")).await?.key() {
        "taunt" => cx.apply(|game| game.enraged = true),
        _ => cx.ask(Line::new("The silence stretches.")).await?,
    }
    Ok(())
}

async fn walk(cx: &Scene<Game>, who: fn(&mut Game) -> &mut f32, to: f32) {
    cx.each_frame(move |game, dt| {
        *who(game) = to.min(*who(game) + 4.0 * dt.as_secs_f32());
        *who(game) == to // `true` ends it
    })
    .await
}
