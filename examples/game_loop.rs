//! The library inside a hand-written fixed-step loop: three listeners, the guard refusing a second
//! run, and a cancel that gives input back.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stagecue::{Cue, Director, Line, Listener, Request, Result, Scene, join, secs};

const STEP: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Game {
    input_locked: bool,
    gate_raised: f32,
    log: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct FadeOut {
    seconds: f32,
}

impl Cue for FadeOut {
    const NAME: &str = "fade_out";
    type Reply = ();
}

async fn open_the_gate(cx: Scene<Game>) -> Result {
    cx.apply(|game| game.input_locked = true);
    let _unlock = cx.defer(|game| game.input_locked = false);

    let raise = cx.tween(secs(1), |game, along| game.gate_raised = along);
    join(raise, cx.say("Guard", "Stand clear!")).await.1?;
    cx.ask_all(FadeOut { seconds: 0.4 }).await?;
    cx.say("Guard", "Now, the forty rules of the city. One:").await
}

/// Shows a line for a second, as if the player were reading it.
struct TextBox {
    lines: Listener<Request<Line>>,
    showing: Option<(Request<Line>, Duration)>,
}

impl TextBox {
    fn update(&mut self, game: &mut Game) {
        self.showing = match self.showing.take() {
            Some((line, _)) if line.is_withdrawn() => {
                game.log.push("text box: the line was withdrawn".to_owned());
                None
            }
            Some((line, shown)) if shown >= secs(1) => {
                line.respond(());
                None
            }
            Some((line, shown)) => Some((line, shown + STEP)),
            None => self.lines.try_next().map(|line| {
                game.log.push(format!("text box: {}", line.cue()));
                (line, Duration::ZERO)
            }),
        };
    }
}

/// The screen and the music each fade at their own pace, and the scene waits for both.
struct Fader {
    name: &'static str,
    pace: f32,
    fades: Listener<Request<FadeOut>>,
    fading: Option<(Request<FadeOut>, f32)>,
}

impl Fader {
    fn connect(director: &mut Director<Game>, name: &'static str, pace: f32) -> Result<Self> {
        Ok(Self { name, pace, fades: director.participate(name)?, fading: None })
    }

    fn update(&mut self, game: &mut Game) {
        let fading = self.fading.take().or_else(|| Some((self.fades.try_next()?, 0.0)));
        match fading {
            Some((fade, done)) if done >= fade.seconds => {
                game.log.push(format!("{}: faded out", self.name));
                fade.respond(());
            }
            Some((fade, done)) => self.fading = Some((fade, done + STEP.as_secs_f32() * self.pace)),
            None => {}
        }
    }
}

fn play() -> Result<Game> {
    let (mut director, mut game) = (Director::new(), Game::default());
    let gate = director.register("open_the_gate", open_the_gate)?;
    let mut text_box = TextBox { lines: director.listen()?, showing: None };
    let mut faders = [
        Fader::connect(&mut director, "screen", 1.0)?,
        Fader::connect(&mut director, "music", 0.5)?,
    ];
    let run = director.play(&gate)?;

    // A real game would measure each frame; these are as uneven as real ones.
    let mut frame_times = [16, 17, 33, 9].map(Duration::from_millis).into_iter().cycle();
    let mut unspent = Duration::ZERO;
    while !run.has_ended() {
        unspent += frame_times.next().unwrap_or(STEP);
        while unspent >= STEP {
            unspent -= STEP;
            director.tick(STEP, &mut game);
            text_box.update(&mut game);
            faders.iter_mut().for_each(|fader| fader.update(&mut game));

            if director.time() == secs(0.5)
                && let Err(busy) = director.play(&gate)
            {
                game.log.push(format!("the player pulls the lever again: {busy}"));
            }
            if director.time() == secs(2.5) {
                game.log.push(format!("the player presses Escape; locked: {}", game.input_locked));
                run.cancel();
            }
        }
    }
    game.log.push(format!("{:?}; locked: {}", run.outcome(), game.input_locked));
    Ok(game)
}

fn main() -> Result {
    play()?.log.iter().for_each(|row| println!("{row}"));
    Ok(())
}

#[test]
fn the_second_run_is_refused_and_cancel_gives_input_back() -> Result {
    let game = play()?;
    let starts = [
        "text box: Guard: Stand clear!",
        "the player pulls the lever again: stage `main` is held by scene `open_the_gate`",
        "screen: faded out",
        "music: faded out",
        "text box: Guard: Now, the forty rules",
        "the player presses Escape; locked: true",
        "text box: the line was withdrawn",
        "Some(Cancelled); locked: false",
    ];
    assert_eq!((game.log.len(), game.gate_raised), (starts.len(), 1.0));
    assert!(
        game.log.iter().zip(starts).all(|(row, start)| row.starts_with(start)),
        "{:#?}",
        game.log
    );
    Ok(())
}
