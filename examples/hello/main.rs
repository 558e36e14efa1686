//! A first cutscene: one line, one choice, and a loop that answers them.

use stagecue::{Choice, Director, Line, Outcome, Result, Scene, markup, secs};

async fn hello(cx: Scene) -> Result {
    cx.say("Mara", "Hello, traveller.").await?;
    let pick = cx.choose([("wave", "Wave"), ("bow", "Bow")]).await?;
    cx.wait(secs(1)).await;
    cx.say("Mara", if pick == "bow" { "How formal." } else { "Come on in." }).await
}

fn main() -> Result {
    let mut director = Director::new();
    let hello = director.register("hello", hello)?;
    let (lines, choices) = (director.listen::<Line>()?, director.listen::<Choice>()?);
    let run = director.play(&hello)?;

    while !run.has_ended() {
        director.tick(secs(1.0 / 60.0), &mut ());
        if let Some(line) = lines.try_next() {
            let speaker = line.speaker.as_deref().unwrap_or_default();
            println!("{speaker}: {}", markup::strip(&line.text));
            line.respond(());
        }
        if let Some(choice) = choices.try_next() {
            println!("> {}", markup::strip(&choice.options[0].text));
            choice.pick_index(0)?;
        }
    }
    match run.outcome() {
        Some(Outcome::Failed(error)) => Err(error),
        _ => Ok(()),
    }
}
