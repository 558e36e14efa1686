//! Saves a running async fn after every single frame, throws the director away, and loads a new one
//! from the text. The story comes out just as it does without stopping.

use std::error::Error;

use serde::{Deserialize, Serialize};
use stagecue::{Choice, Director, Line, Listener, Request, Result, Save, Scene, secs};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Game {
    gold: u32,
    bucket_depth: f32,
    heard: Vec<String>,
}

/// The game's own save file holds the director's.
#[derive(Serialize, Deserialize)]
struct SaveFile {
    game: Game,
    cutscenes: Save,
}

async fn wishing_well(cx: Scene<Game>) -> Result {
    // An ordinary local variable, in an ordinary loop.
    let mut haul = 0;
    for attempt in 1..=3 {
        cx.tween(secs(0.5), |game, along| game.bucket_depth = along).await;
        let coins = cx.random(1..=9).await;
        haul += coins;
        cx.say("Well", format!("Bucket {attempt} holds {coins}, which makes {haul}.")).await?;
    }
    let choice = Choice::from([("keep", "Keep them"), ("toss", "Toss them back")]);
    if cx.choose(choice.time_limit(secs(1), "keep")).await? == "keep" {
        cx.apply(move |game| game.gold += haul);
    }
    cx.say("Well", "Other people's wishes, those.").await
}

struct App {
    director: Director<Game>,
    game: Game,
    lines: Listener<Request<Line>>,
    /// Never read: this player lets the choice time out.
    _choices: Listener<Request<Choice>>,
}

impl App {
    fn start(save_file: Option<&str>) -> Result<Self, Box<dyn Error>> {
        let mut director = Director::with_seed(7);
        let well = director.register("wishing_well", wishing_well)?;
        let (lines, _choices) = (director.listen()?, director.listen()?);
        let game = match save_file {
            None => director.play(well).map(|_| Game::default())?,
            Some(text) => {
                let SaveFile { game, cutscenes } = serde_json::from_str(text)?;
                director.load(&cutscenes)?;
                game
            }
        };
        Ok(Self { director, game, lines, _choices })
    }

    fn frame(&mut self) {
        self.director.tick(secs(0.05), &mut self.game);
        while let Some(line) = self.lines.try_next() {
            self.game.heard.push(line.cue().to_string());
            line.respond(());
        }
    }

    fn save_and_quit(mut self) -> Result<String, Box<dyn Error>> {
        Ok(serde_json::to_string(&SaveFile { cutscenes: self.director.save()?, game: self.game })?)
    }
}

fn play(restart_every_frame: bool) -> Result<(Game, usize), Box<dyn Error>> {
    let (mut app, mut frames) = (App::start(None)?, 0);
    while !app.director.runs().is_empty() {
        app.frame();
        frames += 1;
        if restart_every_frame {
            app = App::start(Some(&app.save_and_quit()?))?;
        }
    }
    Ok((app.game, frames))
}

fn main() -> Result<(), Box<dyn Error>> {
    let (game, frames) = play(true)?;
    game.heard.iter().for_each(|line| println!("{line}"));
    println!("\n{} gold, after {frames} frames with a save and a load after each.", game.gold);
    println!("The same as without stopping: {}", (game, frames) == play(false)?);
    Ok(())
}

#[test]
fn restarting_after_every_frame_changes_nothing() -> Result<(), Box<dyn Error>> {
    let (game, frames) = play(true)?;
    assert!(game.gold >= 3 && game.heard.len() == 4 && frames > 50);
    assert_eq!((game, frames), play(false)?);
    Ok(())
}
