//! A boss's entrance, with no terminal and no window: `cargo run --example boss_intro`.
//!
//! Two actors walk while the camera pans, a line waits for its voice and its portrait, the crowd
//! barks on a stage of its own, a quick-time event awaits a signal, and the hero may die at any
//! point.

use serde::{Deserialize, Serialize};
use stagecue::{Director, Ease, Line, Play, Result, Scene, cue, join3, secs, signal, try_join};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Game {
    hero: [f32; 2],
    /// `None` once it has left the game.
    boss: Option<[f32; 2]>,
    camera: f32,
    health: i32,
    locked: bool,
    prompt: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct Speak(String);
cue!(Speak = "speak");

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Dodged;
signal!(Dodged = "dodged");

/// Tells whether the hero lived to see the end of it.
async fn boss_intro(cx: Scene<Game>, hero: String) -> Result<bool> {
    cx.apply(|game| game.locked = true);
    let _unlock = cx.defer(|game| game.locked = false);
    let entrance = async {
        cx.play(Play::named("crowd", ()).on("barks").attached()).await?;
        let (hero_walk, boss_walk, pan) = join3(
            cx.tween_to(secs(1.5), Ease::Linear, |game| Some(&mut game.hero), [4.0, 0.0]),
            cx.tween_to(secs(2), Ease::Out, |game| game.boss.as_mut(), [6.0, 0.0]),
            cx.tween_to(secs(2), Ease::InOut, |game| Some(&mut game.camera), 5.0),
        )
        .await;
        hero_walk.and(boss_walk).and(pan)?;

        let line = Line::new("So you are {name}.").speaker("Boss").id("greet").arg("name", hero);
        try_join(cx.ask(line), cx.ask_all(Speak("greet".into()))).await?;

        cx.apply(|game| game.prompt = true);
        let _prompt = cx.defer(|game| game.prompt = false);
        let _hidden = cx.on_pause(|game| game.prompt = false, |game| game.prompt = true);
        if cx.timeout(secs(1), cx.signal::<Dodged>()).await.is_err() {
            cx.apply(|game| game.health -= 1);
        }
        Ok(())
    };
    let ended: Option<Result> = cx.unless(|game| game.health <= 0, entrance).await;
    Ok(ended.transpose()?.is_some())
}

async fn crowd(cx: Scene<Game>) -> Result {
    for bark in ["It's him!", "Run!"] {
        cx.tell(Line::new(bark).speaker("Crowd"));
        cx.wait(secs(0.8)).await;
    }
    Ok(())
}

fn new_game() -> Game {
    Game { boss: Some([12.0, 0.0]), health: 3, ..Game::default() }
}

fn main() -> Result {
    let (mut director, mut game) = (Director::new(), new_game());
    director.register("crowd", crowd)?;
    let intro = director.register("boss_intro", boss_intro)?;
    let lines = director.listen::<Line>()?;
    let voice = director.participate::<Speak>("voice")?;
    let portrait = director.participate::<Speak>("portrait")?;

    let run = director.play(intro.with("Wren [the Bold]".to_owned()))?;
    while !run.has_ended() {
        director.tick(secs(1.0 / 60.0), &mut game);
        let now = director.time().as_secs_f32();
        while let Some(line) = lines.try_next() {
            let shown = stagecue::markup::strip(&line.to_string()).into_owned();
            println!("{now:.2} s  {:5}  {shown}", line.stage());
            line.respond(());
        }
        for (who, request) in [("voice", voice.try_next()), ("portrait", portrait.try_next())] {
            if let Some(request) = request {
                println!("{now:.2} s  the {who} plays {:?}", request.cue().0);
                request.respond(());
            }
        }
        if game.prompt {
            println!("{now:.2} s  the player dodges");
            director.signal(Dodged)?;
        }
    }
    println!("{:?}\n{game:?}", run.outcome());
    Ok(())
}

#[cfg(test)]
mod tests {
    use stagecue_test::{Harness, Script};

    use super::*;

    fn harness() -> Harness<Game, bool> {
        let setup = |director: &mut Director<Game>| {
            director.register("crowd", crowd)?;
            Ok(director.register("boss_intro", boss_intro)?.with("Wren".to_owned()))
        };
        Harness::with_setup(new_game(), setup)
            .participant::<Speak>("voice", Script::reply(()).after(secs(2)))
            .participant::<Speak>("portrait", Script::reply(()))
            .signals([Dodged])
    }

    #[test]
    fn it_passes_the_three_checks_and_the_explorer() {
        harness().check_saving().unwrap();
        harness().check_skipping().unwrap();
        harness().check_cancelling(|game| !game.locked && !game.prompt).unwrap();
        harness().explore().assert_sound();
    }

    #[test]
    fn a_hero_who_dies_on_the_way_ends_it_and_its_barks() {
        harness().run(async |t| {
            t.wait(secs(0.5)).await;
            t.game_mut().health = 0;
            assert!(!t.end().await);
            assert!(!t.game().locked && t.director().runs().is_empty());
        });
    }

    #[test]
    fn it_plays_to_its_end() -> Result {
        main()
    }
}
